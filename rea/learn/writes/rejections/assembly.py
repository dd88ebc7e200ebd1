"""One tool's rejections, in the order in which they are tried: recorded, borrowed, assumed, and doubted."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.engine.rejecting import rejected
from rea.errors import Refusal
from rea.learn.hints.errors import SAYS_CREATING
from rea.learn.resources.nouns import noun_of
from rea.learn.writes.rejections.absences import says_absent
from rea.learn.writes.rejections.assumptions import Setting, is_refused_anyway, likely_faults
from rea.learn.writes.rejections.attempts import Attempt
from rea.learn.writes.rejections.explaining import Case
from rea.learn.writes.rejections.member_faults import Fault
from rea.learn.writes.rejections.phrasebook import Phrasebook, Precedent
from rea.learn.writes.rejections.wording import Wording, in_plural, reply_of
from rea.model.plans import WritePlan
from rea.model.rejections import Asked, Condition, Equal, InUse, Missing, NotAmong, Rejection, SameBody, Taken
from rea.model.views import Reply
from rea.values import exact, words
from rea.values.pointers import ABSENT


def with_rejections(
    setting: Setting, cases: Sequence[Case], precedents: Sequence[Precedent], phrasebook: Phrasebook
) -> WritePlan:
    """`cases` are the tool's own complaints; `precedents` are the whole application's."""
    attempts, order = setting.attempts, list(setting.profiles)
    proposed = (
        *(found for one in precedents if one.case.attempts is attempts for found in _recorded(one, setting)),
        *(
            found
            for one in precedents
            if one.case.attempts is not attempts
            for found in _borrowed(one, setting)
        ),
        *_assumed(setting, cases, precedents, phrasebook),
    )
    standing = [*attempts.plan.rejections, *(one for one in proposed if attempts.allow(one.when))]

    def rank(rejection: Rejection) -> tuple[bool, bool, int]:
        """A framework checks the whole body, member by member, before the application sees it."""
        position = order.index(rejection.member) if rejection.member in order else len(order)
        is_gathered = rejection.gathered_at is not None
        return rejection.reply is None, not is_gathered, position * is_gathered

    distinct: dict[bytes, Rejection] = {}
    for rejection in sorted(standing, key=lambda one: one.reply is None):
        distinct.setdefault(exact.encode(rejection.when), rejection)
    rejections = sorted(distinct.values(), key=rank)
    known = (one for one in rejections if one.reply and not one.assumed)
    required = {one.member for one in known if one.when == (Missing(one.member),)}
    members = {
        name: replace(member, required=True) if name in required else member
        for name, member in attempts.plan.members.items()
    }
    plan = replace(attempts.plan, members=members, rejections=tuple(rejections))
    return replace(plan, rejections=(*_repeated(plan, setting, precedents), *rejections))


def _rejection(fault: Fault, wording: Wording | None, setting: Setting, assumed: str = "") -> Rejection:
    plan = setting.attempts.plan
    reply = reply_of(wording, setting.model.tool[plan.tool], plan, fault.member) if wording else None
    if wording and isinstance(fault.when[0], InUse) and re.search(r"\b\d\d? [a-z]", wording.prose):
        reply = None  # It counts something that no link does.
    if wording is None or reply is None or not fault.is_certain:
        return Rejection(fault.when, fault.member, assumed=assumed)
    return Rejection(
        fault.when, fault.member, reply, wording.gathered_at, wording.counted_at, assumed=assumed
    )


def _member_of(when: Sequence[Condition]) -> str:
    return getattr(when[0], "member", "")


def _recorded(precedent: Precedent, setting: Setting) -> Iterator[Rejection]:
    fault, first = precedent.fault, precedent.fault.when[0]
    own = _rejection(fault, precedent.wording, setting)
    if isinstance(first, InUse) and (plural := in_plural(precedent.wording)):
        several = _rejection(fault, plural, setting, "the plural of a message")
        yield replace(several, when=(replace(first, at_least=2), *fault.when[1:]))
    own = replace(own, before_lookup=precedent.case.attempt.finds_nothing)
    if isinstance(first, NotAmong) and fault.doubts:
        # The error listed no choices, so only the value that it met is known to be wrong.
        yield replace(own, when=(*own.when, Equal(first.member, precedent.case.attempt.body[first.member])))
        own = replace(own, assumed="a value that no entity has")
    yield own
    for when in fault.likewise:
        yield replace(own, when=when, member=_member_of(when), assumed="another member's message")
    yield from (Rejection(when, _member_of(when)) for when in fault.doubts)


def _borrowed(precedent: Precedent, setting: Setting) -> Iterator[Rejection]:
    """A value that one tool rejects, another that writes the same field rejects too."""
    fault, plan, other = precedent.fault, setting.attempts.plan, precedent.case.attempts.plan
    theirs, ours = precedent.case.profiles.get(fault.member), setting.profiles.get(fault.member)
    if not (theirs and ours and plan.type and other.type) or isinstance(fault.when[0], Missing):
        return
    are_siblings = precedent.case.attempts in setting.siblings
    is_same_field = other.type == plan.type and (
        are_siblings or (ours.sent and theirs.field == ours.field != "")
    )
    id_fields = {setting.model.type[type].id_field for type in (plan.type, other.type)}
    is_identity = isinstance(fault.when[0], Taken) and id_fields == {ours.field} and plan.effect == "create"
    if is_same_field or is_identity:
        is_portable = plan.effect == "create" or not SAYS_CREATING.search(precedent.case.attempt.said)
        said = words.nouns(precedent.wording.prose)
        is_portable &= is_same_field or not any(
            words.nouns(noun_of(type)) & said for type in setting.model.type
        )
        yield _rejection(
            fault, precedent.wording if is_portable else None, setting, "another tool's rejection"
        )
        yield from (Rejection(when, _member_of(when), assumed="another tool's") for when in fault.doubts)


def _assumed(
    setting: Setting, cases: Sequence[Case], precedents: Sequence[Precedent], phrasebook: Phrasebook
) -> Iterator[Rejection]:
    attempts = setting.attempts
    explained = {(one.case.attempt, one.fault.member) for one in precedents}
    for fault in likely_faults(setting, precedents):
        # An error that lists every fault, or comes after all checks of form, shows what was no fault.
        telling = (
            case.attempt
            for case in cases
            if (case.attempt, fault.member) in explained
            or case.complaint.gathered_at is not None
            or case.says_duplicate
        )
        if any(attempt.meets(fault.when) for attempt in telling):
            continue
        if phrase := phrasebook.phrase(fault, setting.profiles.get(fault.member), attempts):
            yield _rejection(fault, phrase[0], setting, phrase[1])
        elif not is_refused_anyway(fault, attempts.plan):
            yield _rejection(fault, None, setting, "convention")


def _repeated(plan: WritePlan, setting: Setting, precedents: Sequence[Precedent]) -> Iterator[Rejection]:
    """For each recorded call that the rejections do not answer as it was answered: that very call."""
    done = set()
    for attempt in setting.attempts.rejected:
        event = attempt.event
        assert event.response
        if says_absent(attempt) or event.line.request in done or _is_reproduced(plan, attempt):
            continue
        done.add(event.line.request)
        known = (one for other in precedents if other.case.attempt is attempt for one in other.fault.when)
        when = (
            SameBody(None if event.sent is ABSENT else event.sent),
            Asked(event.request.named_values),
            *known,
        )
        if setting.attempts.allow(when):
            reply = Reply(replace(event.response, headers={}))
            yield Rejection(when, reply=reply, before_lookup=attempt.finds_nothing)


def _is_reproduced(plan: WritePlan, attempt: Attempt) -> bool:
    try:
        answer = rejected(plan, attempt.situation, before_lookup=attempt.finds_nothing)
    except Refusal:
        return False
    recorded = attempt.event.response
    return bool(
        answer and recorded and answer.status == recorded.status and exact.same(answer.body, recorded.body)
    )
