"""What a tool leaves unknown or only assumes, and the calls to record that would settle it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from rea.model.limited_writes import limited_members
from rea.model.model import Model
from rea.model.plans import FieldRule, Unsettled, WritePlan
from rea.model.state import Entity
from rea.model.views import View
from rea.rules.expression import Expression
from rea.rules.queries.envelopes import unexplained_places
from rea.rules.queries.plan import QueryPlan
from rea.rules.structures import Members, Table
from rea.rules.untested import Assumption, may_be_unknown
from rea.values import basis, paths, pointers

Basis = Literal["unknown", "assumed"]
_MOST_SPELLED_OUT = 5


class OpenQuestion(Struct, frozen=True):
    basis: Basis
    names: tuple[str, ...]  # of fields or arguments; `owner/email` is a member of a field
    where: str  # or when; empty for what the tool itself writes or shows
    settled_by: str  # the calls to record


def open_questions(model: Model, tool: str) -> tuple[OpenQuestion, ...]:
    """The unknown ones first."""
    if tool in model.plan:
        served = [_Write(model, branch) for branch in model.plan[tool].branches if branch.reason is None]
        found = [question for write in served for question in (*write.unknown(), *write.assumed())]
    else:
        found = list(_of_read(model, model.view[tool]))
    asked = dict.fromkeys(question for question in found if question.names)
    return tuple(sorted(asked, key=lambda question: question.basis != "unknown"))


def _question(kind: Basis, names: Iterable[str], where: str, settled_by: str) -> OpenQuestion:
    return OpenQuestion(
        kind, tuple(dict.fromkeys(name.removeprefix("/") for name in names)), where, settled_by
    )


class _Write:
    """The questions about one served branch of a write."""

    def __init__(self, model: Model, plan: WritePlan) -> None:
        self._model, self._plan, self._call = model, plan, _route(model, plan.tool)
        self._limited = limited_members(plan)
        self._rules = [r for r in plan.rules if not (r.when_sent and set(r.when_sent) <= set(self._limited))]

    def unknown(self) -> Iterator[OpenQuestion]:
        plan, again = self._plan, self._again("twice more")
        yield _question("unknown", self._limited, "with any value but the recorded ones", again)
        stored = _places({rule.field: rule.value for rule in self._rules if not rule.view}, may_be_unknown)
        own = [one for one in plan.unsettles if one.is_own and not one.only_in]
        yield _question("unknown", [*stored, *(at for one in own for at in one.pointers)], "", again)
        tabled = _places({rule.field: rule.value for rule in self._rules if not rule.view}, _is_open_table)
        yield _question("unknown", tabled, "in cases that were not recorded", again)
        if plan.reply:
            yield _question("unknown", _places(plan.reply.values, may_be_unknown), "in its answer", again)
        yield self._of_defaults(
            "unknown", [r for r in plan.rules if r.otherwise and may_be_unknown(r.otherwise)]
        )
        for view in dict.fromkeys(rule.view for rule in self._rules if rule.view):
            shown = _places({r.field: r.value for r in self._rules if r.view == view}, may_be_unknown)
            yield _elsewhere(self._model, self._call, Unsettled(tuple(shown), only_in=view))
        yield from (_elsewhere(self._model, self._call, one) for one in plan.unsettles if one not in own)

    def assumed(self) -> Iterator[OpenQuestion]:
        plan = self._plan
        if plan.is_assumed:
            yield _question("assumed", ["its effect"], "", self._again("once more"))
        yield self._of_defaults(
            "assumed", [r for r in plan.rules if r.otherwise_assumption and not r.assumption]
        )
        untried = [name for name, member in plan.members.items() if member.by_convention]
        yield _question("assumed", untried, "when sent", self._then_read(f"with {_spelled_out(untried)}"))
        tried = [
            r for r in self._rules if set(r.when_sent).isdisjoint(untried) and not may_be_unknown(r.value)
        ]
        fitted = {rule.field: Assumption(rule.value) if rule.assumption else rule.value for rule in tried}
        yield _question("assumed", _places(fitted, _is_assumed), "", self._again("once more"))
        checked = list(dict.fromkeys(r.member for r in plan.rejections if r.assumed and r.reply and r.member))
        invalid = f"{self._call} with an invalid value for {_spelled_out(checked)}, one a call"
        yield _question("assumed", checked, "when invalid", invalid)

    def _of_defaults(self, kind: Basis, rules: list[FieldRule]) -> OpenQuestion:
        members = list(dict.fromkeys(name for rule in rules for name in rule.when_sent))
        calls = self._then_read(f"without {_spelled_out(members)}") if members else self._again("once more")
        return _question(kind, (rule.field for rule in rules), "when left out", calls)

    def _again(self, times: str) -> str:
        return self._then_read(
            f"{times} {'with other values' if self._plan.members else 'for other entities'}"
        )

    def _then_read(self, how: str) -> str:
        return f"{self._call} {how}, then {_reader(self._model, self._plan.type, self._plan.document_tool)}"


def _elsewhere(model: Model, call: str, unsettled: Unsettled) -> OpenQuestion:
    if tool := unsettled.answers_of or unsettled.only_in:
        where, read = f"in {tool}", _route(model, tool)
    elif unsettled.document:
        where, read = f"in {unsettled.document}", f"GET {unsettled.document}"
    else:
        which = "that it names" if unsettled.named else "besides"
        where, read = f"in the entities of {unsettled.type} {which}", _reader(model, unsettled.type)
    names = (at or "the whole answer" for at in unsettled.pointers)
    return _question("unknown", names, where, f"{call} twice, with {read} before and after each")


def _of_read(model: Model, view: View) -> Iterator[OpenQuestion]:
    call = _route(model, view.tool)
    if view.shape in ("item", "list"):
        yield from _of_entities(model, view, "unknown", _unknown_in)
        yield from _of_entities(model, view, "assumed", _assumed_in)
    for document in (document for document in model.documents if document.tool == view.tool):
        yield _question("unknown", document.unknown, "", f"GET {document.path}, before any write")
    around = _places(view.frame, may_be_unknown)
    yield _question("unknown", around, "around the entity", f"{call} for two other entities")
    if view.query:
        yield from _of_query(view.query, call)
    if view.any_order:
        yield _question("assumed", ["the order"], "", f"{call} before and after a create")


def _of_entities(
    model: Model, view: View, kind: Basis, places_in: Callable[[View, Entity], list[str]]
) -> Iterator[OpenQuestion]:
    entities = [entity for entity in model.entities if entity.type == view.type]
    if lacking := [(entity, places) for entity in entities if (places := places_in(view, entity))]:
        where = f"for {len(lacking)} of {len(entities)} entities" if len(entities) > 1 else ""
        read = _read_of(model, view, lacking[0][0]) + (" and the others" if len(lacking) > 1 else "")
        names = (at for _, places in lacking for at in places)
        yield _question(kind, names, where, f"{read}, before any write")


def _of_query(query: QueryPlan, call: str) -> Iterator[OpenQuestion]:
    envelope = [*unexplained_places(query.body), *unexplained_places(query.headers)]
    yield _question("unknown", envelope, "around the rows", f"{call} with other arguments, and after writes")
    untried = [name for name in query.parameters() if name not in query.recorded and query.accepts(name)]
    yield _question("assumed", untried, "as arguments", f"{call} with {_spelled_out(untried)}")


def _unknown_in(view: View, entity: Entity) -> list[str]:
    held = entity.fields | entity.view_fields.get(view.tool, {})
    absent = [name for name in view.required if name not in held and name not in view.fills]
    named = [*entity.unknown, *basis.separated(basis.marked(held, view.unknown))[1].unknown]
    return [*absent, *(at for at in named if pointers.split(at)[0] in view.fields)]


def _assumed_in(view: View, entity: Entity) -> list[str]:
    filled = [name for name in view.fills if name not in entity.fields]
    return [*filled, *(at for at in entity.assumed if pointers.split(at)[0] in view.fields)]


def _places(values: Mapping[str, Expression], is_meant: Callable[[Expression], bool]) -> Iterator[str]:
    """The names of the values, or of their members, of which the test holds."""
    for name, value in values.items():
        if isinstance(value, Members):
            yield from (f"{name}/{inner}" for inner in _places(value.members, is_meant))
        elif is_meant(value):
            yield name


def _is_open_table(value: Expression) -> bool:
    return any(isinstance(part, Table) and part.is_open for part in value.walk())


def _is_assumed(value: Expression) -> bool:
    return any(isinstance(part, Assumption) for part in value.walk())


def _spelled_out(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= _MOST_SPELLED_OUT else f"each of those {len(names)}"


def _route(model: Model, tool: str) -> str:
    return f"{model.tool[tool].method} {model.tool[tool].path_template}"


def _reader(model: Model, type: str, document_tool: str = "") -> str:
    """The read that shows the most of such an entity."""
    views = sorted((view for view in model.views if view.type == type != ""), key=lambda v: v.shape != "item")
    tool = document_tool or next((view.tool for view in views), "")
    return _route(model, tool) if tool else "a read of it"


def _read_of(model: Model, view: View, entity: Entity) -> str:
    """The view's call for this very entity, where its path says which."""
    tool, address = model.tool[view.tool], view.address
    assert address
    values = list(paths.match(entity.type, entity.collection) or ()) if address.in_collection else []
    if view.shape == "item" and address.source == "path":
        values.append(paths.encode(entity.id))
    is_whole = len(values) == len(tool.params) and (view.shape == "list" or address.source == "path")
    return (
        f"{tool.method} {paths.fill(tool.path_template, values)}"
        if is_whole
        else f"{_route(model, view.tool)} for {entity.id}"
    )
