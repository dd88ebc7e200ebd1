"""What may have been wrong with one member of a rejected call, the likeliest first."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rea.engine.predicates import magnitude, objects_in, precedes
from rea.learn.hints import errors
from rea.learn.writes.members import EMPTY
from rea.learn.writes.rejections.attempts import Attempt
from rea.learn.writes.rejections.complaints import mentioned
from rea.learn.writes.rejections.profiles import FORMS, SPELLINGS, Profile
from rea.model.rejections import (
    Asked,
    Beyond,
    Condition,
    Dangling,
    Equal,
    Exceeds,
    Inside,
    Malformed,
    Missing,
    NotAmong,
    OfMember,
    OfType,
    Precedes,
    Taken,
)
from rea.rules.queries.regexes import searcher
from rea.values import exact, words
from rea.values.exact import Json

_NUMBER = re.compile(r"(?<![\w.])-?\d{1,15}(?:\.\d{1,9})?(?!\w)")
_CHOICE = r"""(?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|[\w*-]+(?:[.:][\w*-]+)*)"""
_CHOICES = re.compile(rf"{_CHOICE}(?:(?:,? or |,? and |, ?| ?\| ?){_CHOICE})+")
_QUOTED_PATTERN = re.compile(r"\^\S.*?\$(?=['\"`/]|\s|$)|\^\S+")
_MOST_CHARACTERS = 4000  # of an error, to search for choices
_NEAR = 2  # numbered choices that were never seen may lie this far beyond those that were


@dataclass(frozen=True)
class Fault:
    """A candidate for why calls are rejected."""

    kinds: tuple[str, ...]  # by which other members may borrow its wording, the most specific first
    member: str
    when: tuple[Condition, ...]
    doubts: tuple[tuple[Condition, ...], ...] = ()  # wider readings, which fit the recording as well
    likewise: tuple[tuple[Condition, ...], ...] = ()  # other calls that the same words would fit
    is_certain: bool = True  # otherwise it is a doubt itself

    def in_words(self) -> str:
        return " and ".join(condition.in_words() for condition in self.when)


def missing(profile: Profile) -> Fault:
    kinds = ["missing_reference"] * profile.is_reference + ["missing_number"] * (
        profile.type in ("integer", "number")
    )
    kinds += ["missing_other"] * (profile.type not in ("string", "email", "url", ""))
    return Fault((*kinds, "missing"), profile.name, (Missing(profile.name),))


def empty(profile: Profile, value: Json) -> Fault:
    null = ("null_text", "null") if profile.type == "string" else ("null",)
    kinds = null if value is None else ("blank",) if value == "" else ()
    return Fault(kinds, profile.name, (Equal(profile.name, value),))


def of_form(profile: Profile) -> Iterator[Fault]:
    """Values that cannot be of the member's type, or have its form."""
    name, type = profile.name, profile.type
    if type in SPELLINGS or (type in FORMS and not profile.refers_to):
        kind = "reference_type" if profile.is_reference and type == "integer" else type
        pattern = SPELLINGS[type] if type in SPELLINGS else FORMS[type][1]
        yield Fault((kind,), name, (Malformed(name, pattern, form=type),))
    if type == "string":
        yield Fault(("string",), name, (OfType(name, "number"),))


def dangling(profile: Profile) -> Iterator[Fault]:
    if profile.refers_to:
        yield Fault(("reference",), profile.name, (Dangling(profile.name, *profile.refers_to),))


def unheard_of(profile: Profile, rejected: Sequence[str] = ()) -> Fault:
    """A value that was never seen is taken for a wrong one, unless it is near the others or a usual word."""
    name, seen = profile.name, profile.spellings
    if profile.type == "integer":
        near = (number + step for number in map(int, seen) for step in range(-_NEAR, _NEAR + 1))
        likely = [str(number) for number in sorted(set(near)) if number > 0]
    elif profile.is_reference:
        likely = []
    else:
        case = str.upper if all(map(str.isupper, seen)) else str.title if all(map(str.istitle, seen)) else str
        likely = sorted(map(case, errors.USUAL_CHOICES))
    values = tuple(value for value in dict.fromkeys((*seen, *likely)) if value not in rejected)
    kind = "reference" if profile.is_reference else "choice"
    return Fault((kind,), name, (NotAmong(name, values),), ((NotAmong(name, seen),),))


def inside(profile: Profile, faults: Iterable[Fault]) -> Iterator[Fault]:
    """Each is only a doubt, since an error says which element it means in ways that vary."""
    for fault in faults:
        if len(fault.when) == 1 and isinstance(condition := fault.when[0], OfMember):
            yield Fault((), profile.name, (Inside(profile.name, condition),), is_certain=False)


def of_parts(profile: Profile, attempt: Attempt, text: str) -> Iterator[Fault]:
    """For the members of the objects that the call sent, those that the error names first."""
    named = mentioned([part.name for part in profile.parts], text)
    for part in sorted(profile.parts, key=lambda part: part.name not in named):
        for one in objects_in(attempt.body[profile.name]):
            inner = Attempt(attempt.event, attempt.situation._replace(body=one))
            if part.name in one:
                yield from inside(profile, plain_faults(part, inner, is_blamed=part.name in named))
            if part.name in named:
                yield from inside(
                    profile, novel_faults(part, inner, text) if part.name in one else [missing(part)]
                )


def absent_member(profile: Profile, attempt: Attempt) -> Iterator[Fault]:
    fault = missing(profile)
    yield fault
    if at := attempt.event.request.named_values:
        yield Fault(
            (), profile.name, (*fault.when, Asked(at))
        )  # One collection may have a schema of its own.


def duplicates(profile: Profile, attempt: Attempt, profiles: Mapping[str, Profile]) -> Iterator[Fault]:
    """A value may have to be unique only among the entities of one parent."""
    name, field = profile.name, profile.field
    others = [one for one in profiles.values() if one.name == one.field != name and one.name in attempt.body]
    parents = tuple(one.name for one in others if one.is_reference and one.type != "array")
    scopes = [parents, *((one,) for one in parents)] if parents else []
    if not profile.is_shared:
        scopes.insert(0 if name in errors.USUALLY_UNIQUE else len(scopes), ())
    for within in dict.fromkeys(scopes if field else ()):
        doubts = ((Taken(name, field),),) if within and not profile.is_shared else ()
        yield Fault(("duplicate",), name, (Taken(name, field, within),), doubts)
    yield from (Fault((), name, (Taken(name, field, (one.name,)),)) for one in others if field)


def plain_faults(profile: Profile, attempt: Attempt, *, is_blamed: bool) -> Iterator[Fault]:
    """Those that show in the call, whatever the error says."""
    name, value = profile.name, attempt.body[profile.name]
    if value in EMPTY and (is_blamed or (profile.values and not profile.is_ever_empty)):
        yield empty(profile, value)
    yield from of_form(profile)
    if profile.values and exact.kind_of(value) not in {*map(exact.kind_of, profile.values), "null"}:
        yield Fault((), name, (OfType(name, exact.kind_of(value)),))
    yield from dangling(profile)


def out_of_order(profile: Profile, attempt: Attempt, others: Sequence[Profile]) -> Iterator[Fault]:
    for other in others:
        is_comparable = other.type == profile.type in ("date", "datetime", "time")
        if is_comparable and precedes(attempt.body[profile.name], attempt.body.get(other.name)):
            yield Fault((), profile.name, (Precedes(profile.name, other.name),))


def novel_faults(
    profile: Profile, attempt: Attempt, text: str, standard_kinds: Sequence[str] = ()
) -> Iterator[Fault]:
    """For a value that no entity has, when the error blames it. The kinds are its framework's."""
    name, value = profile.name, attempt.body[profile.name]
    sent = [exact.spell(one) for one in (value if type(value) is list else [value]) if type(one) is not dict]
    novel = [one for one in sent if one not in profile.spellings]
    if type(value) is dict or not novel:
        return
    if listed := _listed_choices(text, profile.spellings, novel):
        yield Fault((), name, (NotAmong(name, listed),))
    if type(value) is str and (pattern := _quoted_pattern(text)):
        yield Fault((), name, (Malformed(name, pattern, quoted_by_application=True),))
    standard = tuple(kind for kind in standard_kinds if kind in ("choice", "reference"))
    says_absent = "reference" in standard if standard else errors.SAYS_ABSENT.search(text)
    if says_absent and len(profile.may_refer_to) == 1:
        yield Fault(("reference",), name, (Dangling(name, *profile.may_refer_to[0]),))
    says_choice = standard or errors.SAYS_CHOICE.search(text.replace(name, ""))
    if not says_choice:
        yield from _beyond(profile, value, text)
    if errors.SAYS_SEPARATOR.search(text):
        yield from _without_its_separator(profile, value)
    # The few values of a list, such as its tags, are seldom all that it may hold.
    is_closed = profile.has_few_values and (profile.type != "array" or profile.is_named_as_choice)
    if profile.spellings and (says_choice or is_closed or profile.is_reference):
        fault = unheard_of(profile, novel)
        yield Fault(standard[:1], name, fault.when, fault.doubts)
    if type(value) is str:
        yield from _misshapen(profile, value)
    yield Fault((), name, (Equal(name, value),))


def _listed_choices(text: str, known: Sequence[str], rejected: Sequence[str]) -> tuple[str, ...]:
    for run in _CHOICES.findall(text[:_MOST_CHARACTERS]):
        listed = [one.strip("'\"`") for one in re.findall(_CHOICE, re.sub(" (or|and) ", ", ", run))]
        is_meant = set(known) <= set(listed) if known else errors.SAYS_CHOICE.search(text)
        if is_meant and set(listed).isdisjoint(rejected):
            return tuple(listed)
    return ()


def _quoted_pattern(text: str) -> str:
    found = _QUOTED_PATTERN.search(text[:_MOST_CHARACTERS])
    try:
        searcher(pattern := found[0] if found else "", False)
    except ValueError:
        return ""
    return pattern


def exceeding(profile: Profile, attempt: Attempt, text: str) -> Iterator[Fault]:
    """The error states how much the entity has left. How it writes other numbers is not known."""
    entity, stated = attempt.situation.entity, set(map(float, _NUMBER.findall(text)))
    value = attempt.body[profile.name]
    if entity is None or profile.is_reference or profile.name in entity.fields:
        return
    for name, held in entity.fields.items():
        if (
            magnitude(held, by_length=False) in stated
            and precedes(held, value)
            and not words.names_identity(name)
        ):
            yield Fault((), profile.name, (Exceeds(profile.name, name),), is_certain=False)


def _beyond(profile: Profile, value: Json, text: str) -> Iterator[Fault]:
    by_length = magnitude(value, by_length=False) is None or profile.type == "string"
    size = magnitude(value, by_length=by_length)
    sizes = [one for known in profile.values if (one := magnitude(known, by_length=by_length)) is not None]
    if (
        size is None
        or not sizes
        or min(sizes) <= size <= max(sizes)
        or (by_length and not errors.SAYS_LENGTH.search(text))
    ):
        return
    is_above = size > max(sizes)
    nearest = max(sizes) if is_above else min(sizes)

    def past(limit: float, inclusive: bool = False) -> tuple[Condition, ...]:
        return (Beyond(profile.name, "above" if is_above else "below", limit, inclusive, by_length),)

    numbers = map(float, _NUMBER.findall(text))
    limits = [n for n in numbers if n != size and min(size, nearest) <= n <= max(size, nearest)]
    is_certain = errors.SAYS_BOUND.search(text) is not None
    if limits or size < 0 <= nearest:
        limit = limits[0] if limits else 0
        doubts = () if errors.SAYS_INCLUSIVE.search(text) else (past(limit, True),)
        yield Fault((), profile.name, past(limit), doubts, is_certain=is_certain)
    else:
        yield Fault(
            (), profile.name, past(size, True), () if size == 0 else (past(nearest),), is_certain=is_certain
        )


def _without_its_separator(profile: Profile, value: Json) -> Iterator[Fault]:
    """Text that lacks a sign which all others have, such as the `=` of `team=mail`."""
    marks = (set(re.findall(r"[^\w\s-]", text)) for text in profile.spellings)
    if type(value) is str and profile.type == "string" and len(profile.spellings) > 1:
        for mark in sorted(set.intersection(*marks) - set(value)):
            yield Fault(
                (),
                profile.name,
                (Malformed(profile.name, f"(?s).*{re.escape(mark)}.*", form=f"text with {mark}"),),
            )


def _misshapen(profile: Profile, value: str) -> Iterator[Fault]:
    texts = [known for known in profile.values if type(known) is str]
    shapes = {
        re.sub(r"[A-Za-z0-9]+", lambda run: f"[A-Za-z0-9]{{{len(run[0])}}}", re.escape(t)) for t in texts
    }
    if len(shapes) == 1 < len(set(texts)):
        yield Fault((), profile.name, (Malformed(profile.name, shapes.pop()),))
    marks = {mark for text in texts for mark in re.findall(r"[^A-Za-z0-9]", text)}
    if texts and (odd := set(re.findall(r"[^A-Za-z0-9]", value)) - marks):
        without, only = (re.escape("".join(sorted(some))) for some in (odd, marks))
        doubt = Malformed(profile.name, f"[A-Za-z0-9{only}]*")
        yield Fault((), profile.name, (Malformed(profile.name, f"[^{without}]*"),), ((doubt,),))
