"""Faults that no recorded call of a tool had, but that its members' values make likely."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rea.learn.hints import errors
from rea.learn.hints.fields import REMARK_WORDS, is_naming
from rea.learn.search.samples import Population
from rea.learn.writes.rejections import member_faults, state_faults
from rea.learn.writes.rejections.attempts import Attempt, Attempts
from rea.learn.writes.rejections.member_faults import Fault
from rea.learn.writes.rejections.phrasebook import Precedent
from rea.learn.writes.rejections.profiles import FORMS, SPELLINGS, Profile
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.rejections import (
    Beyond,
    InState,
    InUse,
    Malformed,
    Missing,
    NotAmong,
    Precedes,
    Present,
    Taken,
)
from rea.rules.untested import Unknown
from rea.values import exact, words

_LONGEST_NAME = 100
_FEWEST_ALIKE = 4
_ADDRESS = r"(?=.*\d)[0-9a-fA-F.:/+() -]+"  # of a network, a device or a telephone
_ROOM_FOR_UNREAD = 30


@dataclass(frozen=True)
class Setting:
    """A tool among the others."""

    model: Model
    attempts: Attempts
    siblings: Sequence[Attempts]  # the tools that write the same fields, with this one; none for an action
    profiles: Mapping[str, Profile]
    population: Population | None


def likely_faults(setting: Setting, precedents: Sequence[Precedent]) -> Iterator[Fault]:
    yield from _of_required_members(setting, precedents)
    for profile in setting.profiles.values():
        yield from member_faults.of_form(profile)
        yield from _of_choices(profile, setting.model, is_strict=bool(precedents))
        yield from _of_strangers(profile)
        yield from _of_shape(profile, setting)
        yield from _of_size(profile)
        yield from _of_spans(profile, setting.profiles)
        for part in profile.parts:
            faults = *member_faults.of_form(part), *_of_size(part), *_of_choices(part, setting.model)
            spans = _of_spans(part, {other.name: other for other in profile.parts})
            yield from member_faults.inside(profile, (*faults, *spans))
        if setting.population and profile.field and setting.siblings:
            yield from _of_duplicates(profile, setting, precedents, setting.population)
    plan = setting.attempts.plan
    if plan.effect == "delete" and any(isinstance(one.fault.when[0], InUse) for one in precedents):
        yield from _of_dependants(plan, setting.model)
    if setting.population and plan.effect in ("update", "delete"):
        yield from state_faults.untried_states(
            setting.attempts, setting.population, _guarded(plan, precedents)
        )
    if setting.population and plan.effect == "delete":
        yield from state_faults.protected(setting.population)
    if plan.effect == "create" and plan.address and plan.address.source == "path":
        yield Fault(("identity",), "", (Taken("", setting.model.type[plan.type].id_field),))


def _guarded(plan: WritePlan, precedents: Sequence[Precedent]) -> dict[str, bool]:
    """The fields by which a write to the type was rejected, and for each whether it was this one."""
    found: dict[str, bool] = {}
    for one in precedents:
        other, first = one.case.attempts.plan, one.fault.when[0]
        if other.type == plan.type and isinstance(first, InState):
            found[first.field] = found.get(first.field, False) or other.tool == plan.tool
    return found


def is_refused_anyway(fault: Fault, plan: WritePlan) -> bool:
    """Whether a doubt would add nothing to the plan's own checks, or refuse what it can serve."""
    kind, member = fault.kinds[-1] if fault.kinds else "", plan.members.get(fault.member)
    if plan.reason or (fault.member and member is None):
        return True
    if member and (member.refers_to if kind == "reference" else member.pattern and kind in FORMS):
        return True
    return kind in ("missing", "blank", "null", "string", "choice", "identity", "reference_type", *SPELLINGS)


def _of_required_members(setting: Setting, precedents: Sequence[Precedent]) -> Iterator[Fault]:
    attempts, plan = setting.attempts, setting.attempts.plan
    creates = [one for other in setting.siblings if other.plan.effect == "create" for one in other.accepted]
    akin = (one.fault for one in precedents if one.case.attempts in (attempts, *setting.siblings))
    needed = {fault.member for fault in akin if fault.when == (Missing(fault.member),)}
    usual = _always_sent(creates or attempts.accepted)
    takes_all = plan.effect == "create" or not setting.siblings or _replaces_all(setting, creates)
    for name, profile in setting.profiles.items():
        is_always_there = name in usual and not profile.is_ever_empty and profile.type != "boolean"
        is_always_there &= profile.refers_to is not None or not profile.is_named_as_choice
        is_name = is_naming(name) and not profile.is_reference and words.squash(name) != "id"
        if name in needed or (is_always_there and is_name):
            if takes_all:
                yield member_faults.missing(profile)
            if profile.type == "string":
                yield member_faults.empty(profile, "")
            yield member_faults.empty(profile, None)
        elif takes_all and is_always_there and name in plan.members and plan.members[name].required:
            # A call that leaves out several such members more likely relies on their defaults.
            rest = tuple(
                other
                for other in usual
                if other != name and other in plan.members and plan.members[other].required
            )
            fault = member_faults.missing(profile)
            yield dataclasses.replace(fault, when=(*fault.when, *([Present(rest)] if rest else [])))
        elif takes_all and is_always_there and profile.type != "array" and _has_no_known_default(name, plan):
            others = tuple(
                other for other in usual if other != name and not setting.profiles[other].is_ever_empty
            )
            yield Fault((), name, (Missing(name), Present(others)))


def _has_no_known_default(name: str, plan: WritePlan) -> bool:
    readers = (rule for rule in plan.rules if rule.when_sent == (name,) and rule.field == name)
    is_remark = not REMARK_WORDS.isdisjoint(words.words(name))
    return not is_remark and any(isinstance(rule.otherwise, Unknown) for rule in readers)


def _always_sent(accepted: Sequence[Attempt]) -> list[str]:
    return (
        [name for name in accepted[0].body if all(name in one.body for one in accepted)] if accepted else []
    )


def _replaces_all(setting: Setting, creates: Sequence[Attempt]) -> bool:
    """A `PUT` that was only seen with all that a create is sent may need it all."""
    usual = set(_always_sent(creates))
    is_put = setting.model.tool[setting.attempts.plan.tool].method == "PUT"
    return is_put and len(usual) > 1 and usual <= set(_always_sent(setting.attempts.accepted))


def _of_choices(profile: Profile, model: Model, *, is_strict: bool = False) -> Iterator[Fault]:
    """`is_strict`: the application was seen to reject something."""
    if profile.refers_to:
        target = profile.refers_to[0]
        is_listed = any(type == target for type, _ in model.listed)
        if is_listed and not any(view.unfinished for view in model.views if view.type == target):
            yield from member_faults.dangling(profile)
    elif not is_strict or (profile.is_reference and profile.may_refer_to):
        return  # In the second case, a new entity of one of those types may be named.
    elif profile.spellings and (
        profile.is_reference or (profile.is_named_as_choice and profile.has_few_values)
    ):
        yield member_faults.unheard_of(profile)


def _of_strangers(profile: Profile) -> Iterator[Fault]:
    """Doubts for a new word in the application's own vocabulary, and for an id far above those in use."""
    name, seen = profile.name, profile.spellings
    is_closed = words.singular("".join(words.words(name)[-1:])) in errors.VOCABULARY_WORDS
    if is_closed and profile.sent and profile.type in ("string", "array") and profile.has_few_values:
        yield Fault((), name, (NotAmong(name, seen),))
    elif profile.type == "integer" and profile.is_reference and not profile.refers_to and seen:
        yield Fault((), name, (Beyond(name, "above", 2 * max(map(int, seen)) + _ROOM_FOR_UNREAD),))


def _of_duplicates(
    profile: Profile, setting: Setting, precedents: Sequence[Precedent], population: Population
) -> Iterator[Fault]:
    """Where no two entities share a name, three types in four demand that, which is enough for a doubt."""
    name, when = profile.name, (Taken(profile.name, profile.field),)
    if profile.is_shared or not population.is_distinct(profile.field):
        if name.lower() in errors.OFTEN_UNIQUE:
            yield from _of_duplicates_in_a_parent(profile, setting, population)
        return
    is_unique_elsewhere = any(
        one.fault.member == name and "duplicate" in one.fault.kinds for one in precedents
    )
    if name in errors.USUALLY_UNIQUE and population.tells_apart(profile.field):
        yield Fault(("duplicate",), name, when)
    elif is_unique_elsewhere or (_is_an_outside_key(profile) and population.tells_apart(profile.field)):
        yield Fault((), name, when)
    elif name.lower() in errors.OFTEN_UNIQUE and profile.is_text and population.tells_apart(profile.field):
        if setting.attempts.rejected:
            return  # Whoever tried this tool's errors seldom left out a duplicate that it rejects.
        sent = (one for one in setting.profiles.values() if one.sent and one.name == one.field)
        parents = tuple(one.name for one in sent if one.is_reference and one.type != "array")
        yield Fault((), name, (Taken(name, profile.field, parents),))


def _of_duplicates_in_a_parent(profile: Profile, setting: Setting, population: Population) -> Iterator[Fault]:
    """A name that recurs, but never within one parent, as `eth0` does among the interfaces of devices."""
    for parent in (
        one for one in setting.profiles.values() if one.sent and one.refers_to and one.type != "array"
    ):
        pairs = [
            exact.canonical([row.get(parent.name), row.get(profile.field)]) for row in population.initial
        ]
        if len(set(pairs)) == len(pairs):
            yield Fault((), profile.name, (Taken(profile.name, profile.field, (parent.name,)),))


def _is_an_outside_key(profile: Profile) -> bool:
    """Such as `external_id` or `serial_number`, by which another system knows the entity."""
    said = words.words(profile.name)
    is_named_so = said[-1:] != said[:1] and said[-1] in errors.KEY_ENDINGS
    return is_named_so and profile.type == "string" and not (profile.refers_to or profile.may_refer_to)


def _of_dependants(plan: WritePlan, model: Model) -> Iterator[Fault]:
    """An application that keeps one type of entity while others name it may keep this one too."""
    inward = [link for link in model.links_of.get(plan.type, ()) if link.target == plan.type]
    below = {plan.type, *(link.holder for link in inward if not link.field)}
    for link in inward:
        if link.holder not in below and not (link.many or link.mirrors):
            yield Fault((), "", (InUse(link.holder, link.field),))


def _of_shape(profile: Profile, setting: Setting) -> Iterator[Fault]:
    """Text that is unlike all of a member's many values, as a network address with a part missing is."""
    name, texts = profile.name, profile.spellings
    if profile.type != "string" or profile.is_reference or len(texts) < _FEWEST_ALIKE:
        return
    outlines = {re.sub(r"[^\W_]+", r"\\w+", re.escape(text)) for text in texts}
    if len(outlines) == 1 and (outline := outlines.pop()).count(r"\w+") > 2 and " " not in outline:
        yield Fault((), name, (Malformed(name, f"({outline})?", form=f"text like {texts[0]}"),))
    if all(re.fullmatch(_ADDRESS, text) and not text.isdecimal() for text in texts):
        yield Fault((), name, (Malformed(name, f"({_ADDRESS})?", form=f"text like {texts[0]}"),))
    plan = setting.attempts.plan
    in_paths = (setting.model.type[plan.type].id_field, *plan.address.keys) if plan.address else ()
    if profile.field in in_paths and not any(" " in text for text in texts):
        yield Fault((), name, (Malformed(name, r"\S*", form="single word"),))


def _of_size(profile: Profile) -> Iterator[Fault]:
    name, said = profile.name, set(words.words(profile.name)[-1:])
    is_signed = profile.is_reference or not errors.SIGNED_WORDS.isdisjoint(words.words(name))
    if profile.type in ("integer", "number", "decimal") and not is_signed:
        least = min(float(exact.spell(value)) for value in profile.values)
        if least >= 0:
            yield Fault((), name, (Beyond(name, "below", 0, least > 0 and said <= errors.POSITIVE_WORDS),))
    if profile.type == "string" and is_naming(name):
        limit = max(_LONGEST_NAME, 2 * max(map(len, profile.values)))
        yield Fault((), name, (Beyond(name, "above", limit, by_length=True),))
    if (
        profile.type == "string"
        and said & errors.UNSPACED_WORDS
        and not any(" " in one for one in profile.values)
    ):
        yield Fault((), name, (Malformed(name, r"\S*", form="single word"),))


def _of_spans(profile: Profile, profiles: Mapping[str, Profile]) -> Iterator[Fault]:
    if profile.type in ("date", "datetime", "time"):
        said = words.words(profile.name)
        for start, end in (pair for pair in errors.SPAN_WORDS if pair[1] in said):
            wanted = tuple(start if word == end else word for word in said)
            for other in (other for other in profiles if words.words(other) == wanted):
                yield Fault((), profile.name, (Precedes(profile.name, other),))
