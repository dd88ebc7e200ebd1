"""Tools, one for each method and path template, and the recordings that replay answers from."""

from collections.abc import Sequence
from itertools import chain, count

from msgspec import Struct
from msgspec.structs import replace

from rea.values.exact import Json

# Model APIs stop at 64 characters, and clients put a prefix such as `mcp__twin__` before the name.
LONGEST_NAME = 53
_SHORTEST_TAIL = 24  # a shorter rest of a name, such as `get_by_id`, says too little


class Tool(Struct, frozen=True, omit_defaults=True):
    name: str
    method: str
    path_template: str
    params: tuple[str, ...]
    query_parameter_names: tuple[str, ...]
    statuses: tuple[int, ...]
    record_ordinals: tuple[int, ...]
    changes_state: bool
    long_name: str = ""  # what `name` was shortened from, if it was; a call may use either


def with_short_names(tools: Sequence[Tool]) -> tuple[Tool, ...]:
    """A name that is too long loses the first words of its path: the last say what the tool is about."""
    named = {tool.name: tool for tool in tools}
    taken = set(named)
    for name in sorted(name for name in named if len(name) > LONGEST_NAME):
        method, *words = name.split("_")
        tails = ("_".join([method, *words[start:]]) for start in range(1, len(words)))
        numbered = (f"{name[: LONGEST_NAME - 5]}_{number}" for number in count(1))
        fitting = (each for each in chain(tails, numbered) if _SHORTEST_TAIL <= len(each) <= LONGEST_NAME)
        short = next(each for each in fitting if each not in taken)
        taken.add(short)
        named[name] = replace(named[name], name=short, long_name=name)
    return tuple(named.values())


class Response(Struct, frozen=True, omit_defaults=True):
    """A recorded response, or the frame of one into which entities are rendered."""

    record_ordinal: int
    status: int
    content_type: str = ""
    headers: dict[str, str] = {}
    body: Json = None


class Recording(Struct, frozen=True, omit_defaults=True):
    spelled: tuple[str, ...]  # the path parameters, as the request spelled them
    query: tuple[tuple[str, str], ...]
    response: Response
    body: Json = None
    after_writes: bool = False  # so it may show what the learned state does not hold
