"""A GraphQL or RPC tool's name and description, and whether it is offered. Its rules are its routes'."""

from msgspec.structs import replace

from rea.engine.procedures import routes_of
from rea.learn.hints.corrections_file import CorrectionsFile
from rea.model.model import Model
from rea.model.notes import ToolNotes


def with_corrected_procedures(file: CorrectionsFile, model: Model) -> Model:
    names, notes = {name: name for name in model.procedure}, dict(model.notes)
    for key, says in file.says.tools.items():
        if key not in names:
            continue
        if rule := next((k for k in ("assume", "required", "fields", "refuse") if getattr(says, k)), None):
            routes = " or ".join(
                dict.fromkeys(tool.name for _, tool in routes_of(model, *model.procedure[key]))
            )
            raise file.mistake(
                ["tools", key, rule], f"put {rule} under the route that {key} stands for: {routes}"
            )
        if says.name and says.name != key and says.name in (*names.values(), *model.tool):
            raise file.mistake(["tools", key, "name"], f"another tool is called {says.name}")
        names[key] = says.name or key
        notes[names[key]] = ToolNotes(says.description or "", says.hide)
    endpoints = (
        replace(
            endpoint, procedures=tuple(replace(each, name=names[each.name]) for each in endpoint.procedures)
        )
        for endpoint in model.endpoints
    )
    return replace(model, endpoints=tuple(endpoints), notes=notes)
