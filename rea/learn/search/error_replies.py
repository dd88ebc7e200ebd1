"""A recorded error as a reply to other calls: whatever it repeats of the call follows the call."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import addressing
from rea.learn.hints.errors import ERROR_CODE_WORDS
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event
from rea.learn.search.samples import SHORTEST_WORD
from rea.model.views import Address, Reply
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Item, PathValue, Sent
from rea.rules.structures import Entry
from rea.rules.templates import Template, around, token_spans
from rea.rules.transforms import TRANSFORMS, Transform
from rea.values import exact, pointers, words
from rea.values.exact import Json

_MOST_DIGITS = 15


def reworded(
    event: Event, tokens: Sequence[tuple[str, Expression]], wholes: Sequence[tuple[Json, Expression]] = ()
) -> Reply:
    """`tokens` are looked for inside text, the first also as a lone member's name; `wholes` as values."""
    assert event.response
    wholes = [*wholes, *([(event.sent, Sent(""))] if type(event.sent) is dict and event.sent else [])]
    printed = [(repr(found), Transform(Sent(at), "repr")) for at, found in shapes.places(event.sent) if found]
    values: dict[str, Expression] = {}
    for at, value in [("", event.response.body), *pointers.walk(event.response.body)]:
        if any(at.startswith(done + "/") for done in values):
            continue
        if found := next((rule for whole, rule in wholes if exact.same(whole, value)), None):
            values[at] = found
        elif type(value) is dict and tokens and list(value) == [tokens[0][0]]:
            values[at] = Entry(tokens[0][1], Constant(value[tokens[0][0]]))
        elif type(value) is str and (holes := _holes(value, [*printed, *tokens])):
            values[at] = around(value, holes)
    return Reply(replace(event.response, headers={}), values=values)


def _holes(text: str, tokens: Sequence[tuple[str, Expression]]) -> list[tuple[tuple[int, int], Expression]]:
    holes: dict[tuple[int, int], Expression] = {}
    for token, source in tokens:
        for span in token_spans(text, token):
            if all(span[1] <= start or end <= span[0] for start, end in holes):
                holes[span] = source
    return list(holes.items())


def _wording(event: Event) -> str:
    """The answer's text, less the values of the path and any figures."""
    text = event.record.response.text or ""
    for value in sorted(event.request.values, key=len, reverse=True):
        text = text.replace(value, "")
    return "".join(letter for letter in text if not letter.isdigit())


def missing_reply(events: Sequence[Event], address: Address) -> Reply | None:
    """From the absence whose id is longest, and so least likely to stand in the text by chance.

    Those in the usual words come first: one may be about a missing parent instead.
    """
    asked = {
        e: names[0]
        for e in events
        if e.shows_absence and e.response
        if (names := addressing.asked(address, e.request, e.sent if type(e.sent) is dict else None))
    }
    absences = [event for event in asked if event.record.status != 400] or list(asked)
    if not absences:
        return None
    wordings = {event: _wording(event) for event in absences}
    counts = Counter(wordings.values())
    event = max(
        absences, key=lambda one: (counts[wordings[one]] * 2 > len(absences), len(asked[one]), one.index)
    )
    name, call = asked[event], event.request
    is_steady = any(
        asked[e] != name and e.record.response.text == event.record.response.text for e in absences
    )
    if is_steady or name == str(event.record.status):
        return reworded(event, [])
    others = (
        (v, PathValue(p))
        for p, v in zip(call.tool.params, call.values, strict=True)
        if p != address.name and len(v) >= SHORTEST_WORD
    )
    forms = ((TRANSFORMS[form][1](name), Transform(Item(), form)) for form in ("lower", "undotted"))
    reply = reworded(event, [(name, Item()), *forms, *others], _as_number(name))
    if len(name) >= SHORTEST_WORD:
        return reply
    # A small number may equal the error's own code.
    values = {
        at: rule for at, rule in reply.values.items() if not ERROR_CODE_WORDS & set(words.words(at)[-1:])
    }
    return replace(reply, values=values)


def _as_number(name: str) -> list[tuple[Json, Expression]]:
    is_number = name.isascii() and name.isdecimal() and len(name) < _MOST_DIGITS
    return [(int(name), Transform(Item(), "number"))] if is_number else []


def about_another_type(reply: Reply, noun: str, other: str) -> Reply:
    """The reply with one type's name in place of another's, in the same case."""
    old, new = (" ".join(map(words.singular, words.words(name))) for name in (noun, other))

    def renamed(value: Json) -> Json:
        if type(value) is dict:
            return {name: renamed(member) for name, member in value.items()}
        if type(value) is list:
            return list(map(renamed, value))
        for case in (str.lower, str.capitalize) if type(value) is str else ():
            value = re.sub(rf"\b{re.escape(case(old))}\b", case(new), value)
        return value

    def rewritten(rule: Expression) -> Expression:
        if isinstance(rule, Template):
            return Template(tuple(map(rewritten, rule.parts)))
        if isinstance(rule, Transform) and isinstance(rule.of, Sent) and words.akin(rule.of.pointer, noun):
            return replace(rule, of=Sent(renamed(rule.of.pointer)))
        return Constant(renamed(rule.value)) if isinstance(rule, Constant) else rule

    response = replace(reply.response, body=renamed(reply.response.body))
    return replace(
        reply, response=response, values={at: rewritten(rule) for at, rule in reply.values.items()}
    )


def fixed_text(reply: Reply) -> str:
    """What a reply says whatever the call, in lower case."""
    body = reply.response.body
    for at, rule in reply.values.items():
        body = pointers.put(body, at, [part.value for part in rule.walk() if isinstance(part, Constant)])
    return exact.encode(body).decode().lower()
