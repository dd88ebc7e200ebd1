"""An error's body, taken apart into what it says of each member.

Frameworks list faults in an object, as `{"title": ["is required"]}`, or in an array, as
`[{"field": "title", ...}]`. Any other error is one complaint.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import inflection

from rea.learn.hints.errors import ECHO_MEMBERS, ERROR_MEMBERS, FAULT_LIST_WORDS, MORE_ERRORS, SAYS_DUPLICATE
from rea.learn.observations.targets import unwrapped
from rea.learn.recordings.timeline import Event
from rea.learn.search.samples import SHORTEST_WORD
from rea.learn.writes.rejections.attempts import Attempt
from rea.rules.templates import token_spans
from rea.values import pointers, words
from rea.values.exact import Json


@dataclass(frozen=True)
class Complaint:
    members: tuple[str, ...]  # that it may be about; none if it does not say
    body: Json  # of an error with this complaint alone
    gathered_at: str | None = None
    counted_at: str = ""

    @property
    def text(self) -> str:
        return "\n".join(texts(pointers.get(self.body, self.gathered_at or "")))


def spellings(name: str) -> dict[str, str]:
    """The ways in which an error may name a member, each by its slot."""
    spaced = " ".join(words.words(name)) or name
    stem = name.removesuffix("_id").removesuffix("Id") or name
    return {
        "member": name,
        "stem": stem,
        "spaced": spaced,
        "label": inflection.humanize(inflection.underscore(stem)),
        "sentence": spaced.capitalize(),
        "title": spaced.title(),
    }


def texts(value: Json) -> Iterator[str]:
    """Less what merely repeats the call."""
    if type(value) is str:
        yield value
    elif type(value) is list:
        for element in value:
            yield from texts(element)
    elif type(value) is dict:
        for name, member in value.items():
            if name not in ECHO_MEMBERS or (type(member) is list and len(value) == 1):
                yield from texts(member)


def mentioned(names: Collection[str], text: str) -> list[str]:
    """A name that stands only within a longer one, as `date` in `due_date`, is not mentioned."""
    text = text.lower()
    spans = {
        name: {span for form in set(spellings(name).values()) for span in token_spans(text, form.lower())}
        for name in names
    }
    every = {span for found in spans.values() for span in found}

    def stands_alone(span: tuple[int, int]) -> bool:
        return not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in every)

    return [name for name, found in spans.items() if any(map(stands_alone, found))]


def passed_over(members: Sequence[str], events: Sequence[Event], wrapper: str) -> set[str]:
    """Members that a rejected call left out, where the application found fault with something else."""
    found: set[str] = set()
    for event in events:
        if event.record.status in (400, 409, 422, 500) and type(event.sent) is dict:
            text = event.record.response.text or ""
            lacking = [name for name in members if name not in unwrapped(event, wrapper)]
            named = mentioned(lacking, text)
            if named or event.record.status == 409 or SAYS_DUPLICATE.search(text):
                found.update(name for name in lacking if name not in named)
    return found


def complaints_of(attempt: Attempt, names: Collection[str]) -> list[Complaint]:
    assert attempt.event.response
    body = attempt.event.response.body
    for at, found in [("", body), *pointers.walk(body)]:
        is_echo = not ECHO_MEMBERS.isdisjoint(pointers.split(at)) or found == attempt.event.sent
        parts = [] if is_echo else _keyed(at, found, names) or _listed(found, names)
        if parts and (taken_apart := _apart(body, at, parts)):
            return taken_apart
        if len(parts) == 1:
            return [Complaint((parts[0][0],), body)]
    text = "\n".join(texts(body))
    quoted = [
        name
        for name, value in attempt.body.items()
        for one in (value if type(value) is list else [value])
        if type(one) is str and len(one) >= SHORTEST_WORD and token_spans(text, one)
    ]
    return [Complaint(tuple(dict.fromkeys((*quoted, *mentioned(names, text)))), body)]


def _named(spelled: str, names: Collection[str]) -> str | None:
    """The member that a key or a path such as `body.title` stands for."""
    last = spelled.replace("/", ".").rpartition(".")[2]
    if last in names:
        return last
    return next(
        (name for name in names if words.squash(spellings(name)["stem"]) == words.squash(last) != ""), None
    )


def _keyed(at: str, found: Json, names: Collection[str]) -> list[tuple[str, Json]]:
    if type(found) is not dict or not all(said and any(texts(said)) for said in found.values()):
        return []
    are_lists = all(type(said) is list for said in found.values())
    is_fault_list = not FAULT_LIST_WORDS.isdisjoint(words.words(at)[-1:])
    members = [_named(key, names) for key in found]
    are_nested = at != "" and all(type(said) is dict for said in found.values())
    are_members = all(members) and (are_nested or ERROR_MEMBERS.isdisjoint(map(words.squash, found)))
    if not (are_members or (any(members) and (is_fault_list or (are_lists and "errors" not in found)))):
        return []
    return [(member or key, {key: said}) for member, (key, said) in zip(members, found.items(), strict=True)]


def _listed(found: Json, names: Collection[str]) -> list[tuple[str, Json]]:
    if type(found) is not list:
        return []
    parts: dict[str, list[Json]] = {}
    for element in found:
        if type(element) is dict:
            places = (text for text in texts(element) if " " not in text)
            members = [member for text in places if (member := _named(text, names))][-1:]
        else:
            members = mentioned(names, element) if type(element) is str and " " in element else []
        if len(members) != 1:
            return []
        parts.setdefault(members[0], []).append(element)
    return list(parts.items())


def _apart(body: Json, at: str, parts: Sequence[tuple[str, Json]]) -> list[Complaint]:
    """Nothing, if the rest of the body speaks of the faults in a way that cannot be followed."""
    rest = [
        (place, text) for place, text in pointers.leaves(pointers.put(body, at, None)) if type(text) is str
    ]
    first = next(texts(parts[0][1]))
    counted_at = next((place for place, text in rest if MORE_ERRORS.sub("", text) == first), "")
    if counted_at and type(parts[0][1]) is not dict:
        return []
    others = (
        text for place, text in rest if place != counted_at and ECHO_MEMBERS.isdisjoint(pointers.split(place))
    )
    if mentioned([member for member, _ in parts if member not in ERROR_MEMBERS], "\n".join(others)):
        return []
    found = []
    for member, part in parts:
        alone = pointers.put(body, at, part)
        alone = pointers.put(alone, counted_at, next(texts(part))) if counted_at else alone
        found.append(Complaint((member,), alone, at, counted_at))
    return found
