"""The tools as an agent discovers them."""

from msgspec.structs import replace

from rea.engine import procedures
from rea.engine.answers import ToolSpec
from rea.engine.portable import portable_schema
from rea.engine.schemas import input_schema
from rea.engine.wording import core
from rea.engine.wording.manual import Manual
from rea.errors import OverLimit
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.tools import Tool
from rea.model.views import View
from rea.values import exact
from rea.values.budget import MIB

MAX_DISCOVERY_BYTES = MIB
_RESULT = "The application's reply is in `status` and `body`."


def catalog(model: Model, *, from_state: bool) -> tuple[ToolSpec, ...]:
    manual = Manual(model) if from_state and model.has_general_rules else None

    def offered(tool: Tool) -> ToolSpec | None:
        plan = model.plan.get(tool.name) if from_state else None
        view = model.view.get(tool.name) if from_state else None
        is_offered = (plan is None or plan.served) and not model.notes_on(tool.name).is_hidden
        return _spec(model, tool, view, plan, manual) if is_offered else None

    own = (offered(tool) for tool in model.tools if tool.path_template not in model.plain_routes)
    found = (*filter(None, own), *procedures.specs(model, offered))
    specs = [replace(spec, description=f"{spec.description} {_RESULT}") for spec in found]
    if len(exact.encode(specs)) > MAX_DISCOVERY_BYTES:
        raise OverLimit(
            f"the names, descriptions and schemas of these {len(specs)} tools pass the 1 MiB discovery "
            "budget; record fewer routes"
        )
    return tuple(specs)


def _spec(
    model: Model, tool: Tool, view: View | None, plan: WritePlan | None, manual: Manual | None
) -> ToolSpec:
    route = f"{tool.method} {model.spelling.spelled(tool.path_template)}"
    purpose = model.notes_on(tool.name).description
    if manual:
        called = [] if tool.path_template in model.plain_routes else [f"Calls {route}."]
        description = " ".join([purpose or manual.purpose(tool), *manual.details(tool), *called])
    else:
        description = f"{route}: {purpose and purpose + ' '}{core.describe(model, tool, view, plan)}"
    annotations = {
        "readOnlyHint": plan is None and not (view and view.read_sets),
        "destructiveHint": plan is not None and plan.effect != "create",
        "idempotentHint": plan is None or tool.method in ("PUT", "DELETE"),
        "openWorldHint": False,
    }
    return ToolSpec(
        tool.name, description, portable_schema(input_schema(model, tool, view, plan)), annotations
    )
