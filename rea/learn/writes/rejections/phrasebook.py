"""The words that the application would use for a fault that no recorded call of a tool had."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rea.learn.hints.errors import SAYS_BLANK
from rea.learn.hints.frameworks import Framework
from rea.learn.resources.nouns import noun_of
from rea.learn.writes.rejections.attempts import Attempts
from rea.learn.writes.rejections.complaints import mentioned, texts
from rea.learn.writes.rejections.explaining import Case
from rea.learn.writes.rejections.frameworks import standard_wording
from rea.learn.writes.rejections.member_faults import Fault
from rea.learn.writes.rejections.profiles import Profile
from rea.learn.writes.rejections.wording import Wording
from rea.values import exact, words

Phrase = tuple[Wording, str]  # with the kind of assumption that it is
_STANDARD, _BORROWED = "the framework's message", "another member's message"
_QUOTED_MEMBER = re.compile(r"""['"`]\{member\}['"`]|\[\{\w+\}\]""")


@dataclass(frozen=True)
class Precedent:
    """A recorded complaint, explained."""

    case: Case
    fault: Fault
    wording: Wording


class Phrasebook:
    def __init__(self, precedents: Sequence[Precedent], framework: Framework | None) -> None:
        self._precedents = [one for one in precedents if one.fault.kinds]
        naming = [one for one in precedents if one.wording.names_member]
        standard = [one.wording for one in naming if one.wording.standard]
        # An application that has its own words for a missing member has them for other faults too.
        missing = [one.wording for one in naming if "missing" in one.fault.kinds]
        self._general = _general(self._precedents)
        self._standard: dict[str, Wording | None] = {}
        if framework and standard and (not missing or any(wording.standard for wording in missing)):
            # The plainest envelope holds nothing that is particular to its own message.
            like = min(standard, key=lambda wording: len(exact.encode(wording.response.body)))
            self._standard = {
                one.kind: standard_wording(framework, one.kind, like) for one in framework.messages
            }

    def phrase(self, fault: Fault, profile: Profile | None, attempts: Attempts) -> Phrase | None:
        if (
            fault.kinds == ("reference",)
            and profile
            and profile.refers_to
            and profile.refers_to[1] in ("slug", "name")
        ):
            # A framework's message speaks of a primary key.
            own = [
                one for one in self._precedents if one.fault.kinds == fault.kinds and not one.wording.standard
            ]
            return _borrowed(own, profile, attempts)
        for kind in fault.kinds:
            alike = [one for one in self._precedents if one.fault.kinds[0] == kind]
            if found := _borrowed(alike, profile, attempts):
                return found
            if standard := self._standard.get(kind):
                return standard, _STANDARD
        akin = [one for one in self._precedents if _is_akin(one, fault)]
        is_of_form = fault.kinds[-1:] in (("missing",), ("blank",), ("email",))
        return _borrowed(akin, profile, attempts) or (self._general if is_of_form else None)


def _general(precedents: Sequence[Precedent]) -> Phrase | None:
    """Words such as "Bad Request", which name no member and were said of several."""
    said_of: dict[tuple[int, str], set[tuple[str, str]]] = {}
    for one in precedents:
        if not one.case.complaint.members and "duplicate" not in one.fault.kinds and one.fault.member:
            places = said_of.setdefault((one.wording.response.status, one.wording.prose), set())
            places.add((one.case.attempts.plan.tool, one.fault.member))
            if len(places) > 1:
                return one.wording, _BORROWED
    return None


def _is_akin(precedent: Precedent, fault: Fault) -> bool:
    kind = precedent.fault.kinds[-1]
    if kind == "missing" and fault.kinds == ("blank",):
        return SAYS_BLANK.search(precedent.wording.prose) is not None
    return (kind,) == fault.kinds[-1:]


def _borrowed(alike: Sequence[Precedent], profile: Profile | None, attempts: Attempts) -> Phrase | None:
    """From the nearest precedent whose words would be true here."""

    def distance(one: Precedent) -> tuple[int, bool, bool]:
        messages = (
            sum(text == one.wording.standard.text for text in texts(one.wording.response.body))
            if one.wording.standard
            else 1
        )
        return (
            max(messages, 1),
            one.case.attempts is not attempts,
            one.case.attempts.plan.type != attempts.plan.type,
        )

    for one in sorted(alike, key=distance):
        if one.wording.standard and one.wording.names_member:
            return one.wording, _STANDARD
        if _is_portable(one, alike, profile, is_own_tool=one.case.attempts is attempts):
            return one.wording, _BORROWED
    return None


def _is_generated(precedent: Precedent, alike: Sequence[Precedent]) -> bool:
    """Whether a library fills the member's name into the message. People word each one differently."""
    wording = precedent.wording
    is_quoted = any(_QUOTED_MEMBER.search(text) for text in texts(wording.response.body))
    is_repeated = len({one.fault.member for one in alike if one.wording.prose == wording.prose}) > 1
    return wording.names_member and (wording.gathered_at is not None or is_quoted or is_repeated)


def _is_portable(
    precedent: Precedent, alike: Sequence[Precedent], profile: Profile | None, *, is_own_tool: bool
) -> bool:
    fault, wording, profiles = precedent.fault, precedent.wording, precedent.case.profiles
    others = mentioned(profiles.keys() - {fault.member}, wording.prose)
    if profile is None:
        return not others
    match fault.kinds[-1]:
        case "reference":
            is_same_type = (
                profile.refers_to is not None and profiles[fault.member].refers_to == profile.refers_to
            )
            target = profiles[fault.member].refers_to
            is_for_any_type = (
                wording.gathered_at is not None
                and target
                and not words.akin(noun_of(target[0]), wording.prose)
            )
            return bool(is_same_type or is_for_any_type) and (profile.name == fault.member or not others)
        case "choice" | "duplicate":
            return False  # Applications word these one by one.
        case "missing" if not _is_generated(precedent, alike):
            return False
    return not others or (is_own_tool and profile.name in others)
