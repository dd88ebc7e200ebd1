"""Lists under an entity that never had a row, so that nothing is known of what they would hold."""

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.sources import Source
from rea.values import paths, pointers


def is_always_empty(source: Source, timeline: Timeline) -> bool:
    """Whether its answers would do for any entity that has no such rows, and no recorded write adds one."""
    tool, outline = source.tool, paths.outline(source.tool.path_template)
    if tool.method != "GET" or not tool.params or paths.ends_in_parameter(tool.path_template):
        return False
    writes = (other for other in timeline.tools if other.changes_state)
    if any(paths.outline(write.path_template)[: len(outline)] == outline for write in writes):
        return False
    reads = [read for read in timeline.of_tool[tool.name] if read.ok]
    return bool(reads) and all(_is_empty(read, source.noun) for read in reads)


def _is_empty(read: Event, noun: str) -> bool:
    """Also of anything that is particular to its entity, as a link to the first page is."""
    rows = shapes.list_pointer(read.json, noun)
    if rows is None or pointers.get(read.json, rows) != []:
        return False
    texts = [
        *(value for _, value in pointers.leaves(read.json) if type(value) is str),
        *dict(read.record.headers).values(),
    ]
    return not any(name in text for name in read.request.values for text in texts)
