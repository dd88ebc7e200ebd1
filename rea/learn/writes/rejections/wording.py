"""A recorded error with slots for whatever it repeats, so that it can be said of another call or member.

Every text and key of the pattern is a format string. `{member}` and its other spellings, and `{noun}`, are
filled when a rejection is learned. `{value}`, `{id}`, `{count}`, `{path}`, `{path.0}`, `{sent.NAME}`,
`{own.FIELD}` and `{other.FIELD}` follow the call. A slot such as `{=value}` is a whole value, of any type.
"""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter

import inflection
from msgspec.structs import replace

from rea.learn.hints.errors import ECHO_MEMBERS, ERROR_CODE_WORDS, ERROR_MEMBERS
from rea.learn.hints.fields import TITLE_FIELDS
from rea.learn.hints.frameworks import Message
from rea.learn.resources.nouns import noun_of
from rea.learn.search.samples import SHORTEST_WORD
from rea.learn.writes.rejections.attempts import Attempt
from rea.learn.writes.rejections.complaints import Complaint, spellings, texts
from rea.learn.writes.rejections.member_faults import Fault
from rea.model.plans import WritePlan
from rea.model.rejections import Beyond
from rea.model.tools import Response, Tool
from rea.model.views import Reply
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Item, Own, PathValue, Sent
from rea.rules.templates import Template, token_spans
from rea.rules.transforms import Transform
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject

_PLAIN_NAME = re.compile(r"[\w@-]+")
_COUNTED = re.compile(r"(\{count\} (?:\w+(?:ed|ing|ent|ive) )?)([a-z]+)(?![a-z(])")
_QUOTES = "'\"`"


@dataclass(frozen=True)
class Wording:
    response: Response  # whose body is the pattern
    gathered_at: str | None = None
    counted_at: str = ""
    standard: Message | None = None  # the framework's message that the pattern holds

    @property
    def slots(self) -> set[str]:
        return {
            slot for text in _strings(self.response.body) for _, slot, *_ in Formatter().parse(text) if slot
        }

    @property
    def prose(self) -> str:
        """What its sentences say, whatever fills the slots."""
        sentences = (text for text in texts(self.response.body) if " " in text)
        return " ".join(literal for text in sentences for literal, *_ in Formatter().parse(text))

    @property
    def names_member(self) -> bool:
        return not self.slots.isdisjoint(spellings("any"))


@dataclass(frozen=True)
class Said:
    """A framework's message, as it stands in an error."""

    message: Message
    text: str


def _nouns(type: str) -> dict[str, str]:
    said = [words.singular(word) for word in words.words(noun_of(type))]
    spaced = " ".join(said)
    return {
        "noun": spaced,
        "Noun": spaced.capitalize(),
        "NounCamel": spaced.title().replace(" ", ""),
        "nouns": noun_of(type),
    }


def wording_of(
    complaint: Complaint, attempt: Attempt, fault: Fault, found: JsonObject, said: Said | None
) -> Wording:
    """`found` is what the rejection's conditions found in the attempt."""
    assert attempt.event.response
    member = fault.member
    names = [(text, f"{{{slot}}}") for slot, text in spellings(member).items()] if member else []
    tokens = [*([(said.text, said.message.text)] if said else []), *_repeated(attempt, fault, found, names)]
    sent, value, other = attempt.event.sent, found.get("value", pointers.ABSENT), found.get("other", {})

    def pattern(part: Json, key: str, at: str) -> Json:
        is_echo = key in ECHO_MEMBERS or (type(part) in (str, list, dict) and len(part) >= SHORTEST_WORD)
        if is_echo and exact.same(part, value):
            return "{=value}"
        if type(part) is dict and other and exact.same(part, other):
            return "{=other}"
        if type(part) is dict and (part or is_echo) and exact.same(part, sent):
            return "{=body}"
        if type(part) is dict:
            is_by_member = at == complaint.gathered_at or (
                at and len(part) == 1 and member not in ERROR_MEMBERS
            )
            keys = dict(reversed(names)) if is_by_member else {}
            return {keys.get(k, _escaped(k)): pattern(v, k, at + pointers.join([k])) for k, v in part.items()}
        if type(part) is list:
            return [pattern(element, key, f"{at}/{n}") for n, element in enumerate(part)]
        if type(part) is int and key not in ERROR_CODE_WORDS and part == other.get("id"):
            return "{=other.id}"
        return _with_slots(part, tokens) if type(part) is str else part

    response = replace(attempt.event.response, headers={}, body=pattern(complaint.body, "", ""))
    return Wording(response, complaint.gathered_at, complaint.counted_at, said.message if said else None)


def _repeated(
    attempt: Attempt, fault: Fault, found: JsonObject, names: Sequence[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    """What an error may repeat, with its slot. Where two overlap, the earlier stands."""
    call, entity = attempt.event.request, attempt.situation.entity
    yield attempt.event.record.path, "{path}"
    if attempt.body:
        yield repr(attempt.body), "{printed}"
    if type(value := found.get("value")) in (str, int, float):
        text = exact.spell(value)
        yield from ((f"{mark}{text}{mark}", f"{mark}{{value}}{mark}") for mark in _QUOTES)
        # A small number may as well be the limit that the error states.
        if len(text) >= SHORTEST_WORD or not isinstance(fault.when[0], Beyond):
            yield text, "{value}"
    yield from names
    if "count" in found and (not entity or entity.id != str(found["count"])):
        yield str(found["count"]), "{count}"
    if entity and (len(entity.id) >= SHORTEST_WORD or not fault.member):
        yield entity.id, "{id}"
    yield from ((text, f"{{path.{n}}}") for n, text in enumerate(call.values) if len(text) >= SHORTEST_WORD)
    yield from _fields("sent", attempt.body)
    yield from _fields("own", entity.fields if entity else {})
    yield from _fields("other", found.get("other", {}))
    yield from ((text, f"{{{slot}}}") for slot, text in _nouns(attempt.situation.type).items())


def speaks_of_another_entity(wording: Wording, attempt: Attempt) -> bool:
    """Whether it keeps the name of an entity that the call refers to, which is untrue of the next one."""
    draft = attempt.situation.draft
    ids = [exact.spell(value) for value in attempt.body.values() if type(value) in (str, int)]
    named = (entity for type in draft.model.type for id in ids for entity in draft.store.with_id(type, id))
    names = (value for entity in named for name, value in entity.fields.items() if name in TITLE_FIELDS)
    return any(
        type(name) is str and len(name) > SHORTEST_WORD and token_spans(wording.prose, name) for name in names
    )


def _fields(source: str, values: JsonObject) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if type(value) is str and len(value) > SHORTEST_WORD and _PLAIN_NAME.fullmatch(name):
            yield value, f"{{{source}.{name}}}"


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _with_slots(text: str, tokens: Sequence[tuple[str, str]]) -> str:
    holes: dict[tuple[int, int], str] = {}
    for token, slot in tokens:
        for start, end in token_spans(text, token):
            if all(end <= before or after <= start for before, after in holes):
                holes[start, end] = slot
    pieces, done = [], 0
    for (start, end), slot in sorted(holes.items()):
        pieces += [_escaped(text[done:start]), slot]
        done = end
    return "".join(pieces) + _escaped(text[done:])


def _strings(pattern: Json) -> Iterator[str]:
    for at, value in [("", pattern), *pointers.walk(pattern)]:
        yield from pointers.split(at)[-1:]
        if type(value) is str:
            yield value


def in_plural(wording: Wording) -> Wording | None:
    """If it counts one thing, as in "1 open task", the wording for several."""
    found = next(filter(None, map(_COUNTED.search, _strings(wording.response.body))), None)
    if found is None or words.singular(found[2]) != found[2]:
        return None
    body = rewritten(
        wording.response.body, lambda text: text.replace(found[0], found[1] + inflection.pluralize(found[2]))
    )
    return dataclasses.replace(wording, response=replace(wording.response, body=body))


def rewritten(pattern: Json, rewrite: Callable[[str], str]) -> Json:
    """With each of its texts and keys rewritten."""
    if type(pattern) is dict:
        return {rewrite(key): rewritten(value, rewrite) for key, value in pattern.items()}
    if type(pattern) is list:
        return [rewritten(element, rewrite) for element in pattern]
    return rewrite(pattern) if type(pattern) is str else pattern


def reply_of(wording: Wording, tool: Tool, plan: WritePlan, member: str) -> Reply | None:
    """None if the wording has a slot that this tool cannot fill."""
    fixed = spellings(member) | _nouns(plan.type)
    values: dict[str, Expression] = {}

    def filled(part: Json, at: str) -> Json:
        if isinstance(part, dict):
            members = {key.format_map(fixed): value for key, value in part.items()}
            return {key: filled(value, at + pointers.join([key])) for key, value in members.items()}
        if isinstance(part, list):
            return [filled(element, f"{at}/{n}") for n, element in enumerate(part)]
        if not isinstance(part, str):
            return part
        pieces = list(_pieces(part, fixed, tool, plan.wrapper))
        if all(isinstance(piece, Constant) for piece in pieces):
            return part.format_map(fixed)
        values[at] = pieces[0] if part.startswith("{=") else Template(tuple(pieces))
        return None

    try:
        return Reply(replace(wording.response, body=filled(wording.response.body, "")), values=values)
    except LookupError:
        return None


def _pieces(text: str, fixed: Mapping[str, str], tool: Tool, wrapper: str) -> Iterator[Expression]:
    for literal, slot, *_ in Formatter().parse(text):
        if literal:
            yield Constant(literal)
        if slot:
            yield (
                Constant(fixed[slot]) if slot in fixed else _following(slot.removeprefix("="), tool, wrapper)
            )


def _following(slot: str, tool: Tool, wrapper: str) -> Expression:
    source, _, name = slot.partition(".")
    at = pointers.join([name]) if name else ""
    inner = pointers.join([wrapper]) if wrapper else ""
    match source:
        case "path" if name:
            return PathValue(tool.params[int(name)])
        case "path":
            literals = re.split(r"\{[^{}/]*\}", tool.path_template)
            parts: list[Expression] = [Constant(literals[0])]
            for parameter, text in zip(tool.params, literals[1:], strict=True):
                parts += [PathValue(parameter), Constant(text)]
            return Template(tuple(parts))
        case "body":
            return Sent("")
        case "sent":
            return Sent(inner + at)
        case "printed":
            return Transform(Sent(inner), "repr")
        case "own":
            return Own(at)
    return Item(f"/{source}{at}")
