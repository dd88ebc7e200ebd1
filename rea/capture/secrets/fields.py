"""Every piece of text that a record retains, offered to an editor with its name and its place."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol
from urllib.parse import parse_qsl, urlencode

from msgspec.structs import replace

from rea.capture.bodies import is_json
from rea.capture.contents import FORM, media_type
from rea.capture.records import Body, Pairs, Record
from rea.capture.secrets import json_text, names
from rea.capture.sniffing import opens_as_json
from rea.values import pointers

_HOLDERS = ("value", "raw", "plain", "plaintext", "data", "hash")  # as in {"password": {"value": ...}}
_ENTRIES = ("first", "second", "new", "old", "current", "confirm", "confirmation", "repeat")  # of a password
# GraphQL starts with a brace too, and an INI file with a bracket.
_JSON_WITH_STRINGS = re.compile(r'[\s\[{]*+"')
_HOLDS_JSON = re.compile(r'[\[{][\s\[{]*+"')
_DEEPEST = 32
_PAGING = re.compile(
    r"(.* )?((next|prev|previous|cursor|page)( (page|url|uri|link|href|token))*"
    r"|(paging|pagination|cursors) .*)"
)


class Field(NamedTuple):
    text: str
    part: str  # such as "query" or "response body"
    name: str = ""
    role: json_text.Role = "string"
    steps: Sequence[str] = ()  # within the part; valid only while the editor runs

    @property
    def place(self) -> str:
        within = pointers.join(self.steps[1:16]) if self.part.endswith("body") else "".join(self.steps)
        return f"{self.part} {within}".strip()

    @property
    def is_paging(self) -> bool:
        """Whether this is where a reply says how to get another page."""
        near = names.words_of(" ".join(self.steps[-2:]))
        is_link = self.part.endswith("header") and near != "location"  # a record keeps few others
        return self.is_received and (is_link or (bool(_PAGING.fullmatch(near)) and self.role != "name"))

    @property
    def is_received(self) -> bool:
        return self.part.startswith("response")

    @property
    def parent(self) -> str:
        """The name of the member that holds this one."""
        return next((step for step in reversed(self.steps[:-1]) if step != "*"), "")

    @property
    def is_own_id(self) -> bool:
        """Whether this is the `id` of an object that stands alone, not in a list."""
        return self.name.lower() == "id" and "*" not in self.steps[-2:]

    @property
    def is_pair(self) -> bool:
        """Whether this is the `value` of a pair, which says nothing of other values in the same place."""
        return bool(self.steps) and self.steps[-1].lower() in _HOLDERS


class Editor(Protocol):
    def edit(self, field: Field) -> str: ...

    def may_edit(self, text: str) -> bool:
        """False when nothing in the text can matter, which spares walking most bodies."""


def rewrite(record: Record, editor: Editor) -> Record:
    """The request comes first, so that an editor knows what the client sent when it reads the reply."""
    edit = editor.edit
    return replace(
        record,
        origin=edit(Field(record.origin, "host", role="name")),
        path=edit(Field(record.path, "path")),
        query=_pairs(record.query, "query", edit),
        request=_body(record.request, "request body", editor),
        response=_body(record.response, "response body", editor),
        headers=_pairs(record.headers, "response header", edit),
    )


def _pairs(pairs: Pairs, part: str, edit: Callable[[Field], str]) -> Pairs:
    edited = []
    for name, value in pairs:
        shown = edit(Field(name, part, role="name"))
        steps = ("", shown) if part.endswith("body") else (shown,)
        edited.append((shown, edit(Field(value, part, name, steps=steps))))
    return tuple(edited)


def _body(body: Body, part: str, editor: Editor) -> Body:
    text = body.text
    # Clients also send JSON under other types.
    may_be_json = is_json(body) or (text or "").rstrip().endswith(("]", "}"))
    if text and (_JSON_WITH_STRINGS.match(text) or (may_be_json and opens_as_json(text))):
        if editor.may_edit(json_text.unescaped(text)):
            text = _json(text, part, editor)
    elif text and media_type(body.content_type) == FORM:
        fields = tuple(parse_qsl(text, keep_blank_values=True))
        if (edited := _pairs(fields, part, editor.edit)) != fields:
            text = urlencode(edited)
    elif text:
        text = editor.edit(Field(text, part))
    because = body.unknown_because and editor.edit(Field(body.unknown_because, "comment"))
    content_type = editor.edit(Field(body.content_type, "content type", role="name"))
    return replace(body, content_type=content_type, text=text, unknown_because=because)


def _json(text: str, part: str, editor: Editor, outer: Sequence[str] = ()) -> str:
    """`outer` leads to the string that holds this JSON, if one does."""

    def edit(value: str, role: json_text.Role, steps: list[str], label: str) -> str:
        steps = [*outer, *steps[1:]] if outer else steps
        name = "" if role == "name" else _name(steps, label)
        if (
            _HOLDS_JSON.match(value)
            and value[-1] in "}]"
            and not names.kind_of(name)
            and len(outer) < _DEEPEST
        ):
            return _json(value, part, editor, steps)
        return editor.edit(Field(value, part, name, role, steps))

    return json_text.rewrite(text, edit, _weight)


def _weight(label: str) -> int:
    return 2 if names.kind_of(label) else int(label.isascii() and names.hints_at_credential(label))


def _name(steps: list[str], label: str) -> str:
    """The name that says what a value is: its member's, or that of what holds it."""
    if label and steps[-1] == "*" and label.startswith("-") | (steps[-2:] == ["*", "*"]):
        return label
    *_, parent, name = ["", "", *(step for step in steps[-4:] if step != "*")]
    if name.lower() in _HOLDERS:
        return label or (parent if _weight(parent) or name.lower() != "hash" else name)
    if name.lower() in _ENTRIES and names.kind_of(parent) is names.Kind.PASSWORD:
        return parent
    return name
