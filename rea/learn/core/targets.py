"""What each write tool is aimed at, by its method and its path."""

from collections.abc import Iterable

from rea.learn.resources.sources import Sources
from rea.model.plans import WritePlan
from rea.model.tools import Tool
from rea.model.views import Address
from rea.values import paths


def aim_of(tool: Tool, types: Iterable[str], sources: Sources) -> WritePlan:
    """A plan with an effect and a target, and no rules yet."""
    outline = paths.outline(tool.path_template)
    sends = tool.method in ("POST", "PUT", "PATCH")
    by_outline = {paths.outline(type): type for type in types}
    if tool.method == "POST" and outline in by_outline:
        return WritePlan(tool.name, "create", address=Address(by_outline[outline], "none"))
    if outline[-1:] == ("{}",) and outline[:-1] in by_outline and (sends or tool.method == "DELETE"):
        return WritePlan(
            tool.name, "update" if sends else "delete", address=Address(by_outline[outline[:-1]])
        )
    for source in sources.by_tool.values():
        if sends and source.shape == "document" and paths.outline(source.tool.path_template) == outline:
            return WritePlan(tool.name, "document", document_tool=source.tool.name)
    return WritePlan(tool.name, "none", reason="no-state-target")
