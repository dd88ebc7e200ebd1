"""Why each recorded call was rejected: its error proposes faults, and the accepted calls eliminate them."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rea.learn.hints import errors
from rea.learn.hints.fields import is_naming
from rea.learn.search.findings import Finding, Subject, select
from rea.learn.writes.rejections import member_faults, state_faults
from rea.learn.writes.rejections.attempts import Attempt, Attempts
from rea.learn.writes.rejections.complaints import Complaint
from rea.learn.writes.rejections.member_faults import Fault
from rea.learn.writes.rejections.profiles import Profile
from rea.learn.writes.rejections.wording import Said
from rea.model.rejections import Asked, Taken

_NOT_ALLOWED = (405, 501)


@dataclass(frozen=True)
class Case:
    """One complaint of a rejected call."""

    attempts: Attempts
    profiles: Mapping[str, Profile]
    attempt: Attempt
    complaint: Complaint
    said: tuple[Said, ...] = ()  # what its message may be in the application's framework

    @property
    def standard_kinds(self) -> list[str]:
        return [one.message.kind for one in self.said]

    @property
    def says_duplicate(self) -> bool:
        text = self.complaint.text
        if self.standard_kinds:
            return "duplicate" in self.standard_kinds
        says_so = errors.SAYS_DUPLICATE.search(text) and not errors.SAYS_ABSENT.search(text)
        return bool(says_so) or self.attempt.event.record.status == 409


def explained(case: Case) -> Finding[Fault]:
    calls = {attempt.ordinal: attempt for attempt in (*case.attempts.accepted, case.attempt)}

    def explains(fault: Fault, attempt: Attempt) -> bool | None:
        return attempt is case.attempt or (False if attempt.meets(fault.when) else None)

    proposals = (fault for fault in _proposals(case) if case.attempt.meets(fault.when))
    subject = Subject("rejection", case.attempts.plan.tool, ", ".join(case.complaint.members))
    return select(subject, proposals, calls, explains)


def _proposals(case: Case) -> Iterator[Fault]:
    attempt, complaint, profiles = case.attempt, case.complaint, case.profiles
    if attempt.event.record.status in _NOT_ALLOWED:
        yield Fault((), "", (Asked(),))
    named = [profiles.get(name) or Profile(name, "", (), ()) for name in complaint.members]
    blamed = [profile for profile in named if profile.name in attempt.body]
    sent = [*blamed, *(profiles[name] for name in attempt.body if name not in complaint.members)]
    is_specific = complaint.gathered_at is not None
    if is_specific or errors.SAYS_MISSING.search(complaint.text):
        lacking = [profile for profile in named if profile.name not in attempt.body]
        yield from _of_lacking(case, lacking)
    suspects = blamed if is_specific else sent
    yield from state_faults.in_use(attempt, case.attempts)
    if case.says_duplicate:
        yield from _of_duplicates(case, suspects)
    for profile in suspects:
        yield from member_faults.plain_faults(profile, attempt, is_blamed=profile in blamed)
    for profile in suspects:
        yield from member_faults.out_of_order(profile, attempt, named if len(named) > 1 else sent)
    for profile in suspects:
        yield from member_faults.exceeding(profile, attempt, complaint.text)
    for profile in blamed:
        yield from member_faults.novel_faults(profile, attempt, complaint.text, case.standard_kinds)
    for profile in suspects:
        yield from member_faults.of_parts(profile, attempt, attempt.event.record.response.text or "")
    if not is_specific:
        yield from state_faults.in_state(attempt, case.attempts)
        if not case.says_duplicate:
            yield from _of_silence(case, sent)
    yield from _of_duplicates(
        case, [one for one in blamed if one.type == "string" and not one.has_few_values]
    )


def _of_lacking(case: Case, lacking: Sequence[Profile]) -> Iterator[Fault]:
    """Where several members would do, the error is certain only for a call that lacks them all."""
    faults = [fault for fault in map(member_faults.missing, lacking) if case.attempts.allow(fault.when)]
    if len(faults) > 1:
        each = tuple(fault.when for fault in faults)
        together = Fault((), faults[0].member, tuple(condition for (condition,) in each))
        fits_each = errors.SAYS_ALL_NEEDED.search(case.complaint.text)
        yield (
            dataclasses.replace(together, likewise=each)
            if fits_each
            else dataclasses.replace(together, doubts=each)
        )
    for profile in lacking:
        yield from member_faults.absent_member(profile, case.attempt)


def _of_duplicates(case: Case, suspects: Sequence[Profile]) -> Iterator[Fault]:
    plan, situation = case.attempts.plan, case.attempt.situation
    if plan.effect == "create" and plan.address and plan.address.source == "path":
        yield Fault(("identity",), "", (Taken("", situation.draft.model.type[plan.type].id_field),))

    def rank(profile: Profile) -> tuple[bool, bool, bool]:
        is_name = is_naming(profile.name) or profile.name in errors.USUALLY_UNIQUE
        return profile.is_reference, profile.name not in case.complaint.members, not is_name

    scalars = (profile for profile in suspects if profile.type not in ("boolean", "array", "object"))
    for profile in sorted(scalars, key=rank):
        yield from member_faults.duplicates(profile, case.attempt, case.profiles)


def _may_have_a_default(profile: Profile) -> bool:
    is_plain = profile.has_few_values and not profile.is_reference
    return is_plain or profile.is_ever_empty or profile.type in ("boolean", "array")


def _of_silence(case: Case, sent: Sequence[Profile]) -> Iterator[Fault]:
    """For an error that names nothing useful: how the call differs from the accepted ones."""
    plan, accepted, body = case.attempts.plan, case.attempts.accepted, case.attempt.body
    choices = (member_faults.novel_faults(one, case.attempt, "") for one in sent if one.is_named_as_choice)
    odd = [fault for faults in choices if (fault := next(faults, None))]
    usual = [name for name in case.profiles if accepted and all(name in one.body for one in accepted)]
    lacking = [name for name in usual if name not in body]
    lacking = [name for name in lacking if not _may_have_a_default(case.profiles[name])] or lacking
    required = {name for name, member in plan.members.items() if member.required}
    vital = [name for name in lacking if is_naming(name) or name in required]
    if len(odd) == 1 and not vital:
        yield odd[0]
    if not vital:
        unique = (
            one for one in sent if is_naming(one.name) or one.name in errors.USUALLY_UNIQUE or one is sent[0]
        )
        yield from _of_duplicates(case, [one for one in unique if one.is_text and not one.has_few_values])
    if case.attempt.event.record.status in (400, 422, 500):
        for fault in _of_lacking(case, [case.profiles[name] for name in vital or lacking]):
            yield fault if vital else dataclasses.replace(fault, doubts=())
