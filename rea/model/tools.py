"""Tools, one for each method and path template, and the recordings that replay answers from."""

from msgspec import Struct

from rea.values.exact import Json


class Tool(Struct, frozen=True):
    name: str
    method: str
    path_template: str
    params: tuple[str, ...]
    query_parameter_names: tuple[str, ...]
    statuses: tuple[int, ...]
    record_ordinals: tuple[int, ...]
    changes_state: bool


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
