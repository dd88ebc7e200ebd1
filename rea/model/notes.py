"""What the user said of the tools, in corrections and in an API description."""

from msgspec import Struct

from rea.model.rejections import Rejection
from rea.values.exact import JsonObject


class ToolNotes(Struct, frozen=True, omit_defaults=True):
    description: str = ""  # in place of the sentence on what the tool is for
    is_hidden: bool = False  # agents are not offered it; its route still answers
    # JSON Schema keywords to add to the input schema, by the application's name for each.
    arguments: dict[str, JsonObject] = {}
    members: dict[str, JsonObject] = {}
    rejections: tuple[Rejection, ...] = ()  # of a read; a write's are in its plan


NO_NOTES = ToolNotes()
