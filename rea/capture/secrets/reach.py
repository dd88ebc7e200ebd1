"""How far a suspected credential is followed from the place where it was found."""

import re
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from rea.capture.records import Record
from rea.capture.secrets import names

_ANY_ORIGIN = ""
# The value of `id`, `_id`, `ownerId` and the like, but not of a session's. It starts at the colon for speed.
_ID_MEMBER = re.compile(r'":(?i:(?<=id":)(?<!"sid":)(?<!sessionid":)(?<!session.id":))\s*+"([^"\\]{8,128}+)"')
_SESSION_MEMBER = re.compile(r'ession(?i:.?id)"\s*+:\s*+"([^"\\]{8,128}+)"')


class Claim(NamedTuple):
    """One reason to take a value for a credential."""

    value: str
    is_sure: bool = True  # if not, it yields to signs that the value is an entity's identity
    is_local: bool = False  # it holds only on the origin where the value was found
    is_called_id: bool = False
    member: str = ""  # the member that holds it, if its values may be what entities are read by


class Reach:
    def __init__(self) -> None:
        self._sure: set[tuple[str, str]] = set()  # values, each with an origin
        self._unsure: set[tuple[str, str]] = set()
        self._called_id: set[str] = set()
        self._in_paths: set[str] = set()
        self._id_members: set[str] = set()
        self._read_by: set[str] = set()  # path segments, except those that follow `/keys/` and the like
        self._member_of: dict[str, str] = {}
        self._identifying: set[str] = set()  # members that hold such a segment

    def claim(self, claim: Claim, origin: str) -> None:
        claims = self._sure if claim.is_sure else self._unsure
        claims.add((claim.value, origin if claim.is_local else _ANY_ORIGIN))
        if claim.is_called_id:
            self._called_id.add(claim.value)
        if claim.member:
            self._member_of[claim.value] = claim.member
            if claim.value in self._read_by:
                self._identifying.add(claim.member)

    def note_identities(self, record: Record) -> None:
        for before, segment in pairwise(map(unquote, record.path.split("/"))):
            self._in_paths.add(segment)
            if not names.hints_at_credential(before):
                self._read_by.add(segment)
                if segment in self._member_of:
                    self._identifying.add(self._member_of[segment])
        reply = record.response.text or ""
        self._id_members.update(_ID_MEMBER.findall(reply))
        if len(sessions := set(_SESSION_MEMBER.findall(reply))) > 1:  # a login has only one
            self._id_members.update(sessions)

    def covers(self, value: str, origin: str) -> bool:
        keys = (value, origin), (value, _ANY_ORIGIN)
        if not self._sure.isdisjoint(keys):
            return True
        return not self._unsure.isdisjoint(keys) and not self.is_identity(value)

    def is_identity(self, value: str) -> bool:
        """One sign is too few: a login may answer with its session as `id`, and a token may be in a path."""
        if self._member_of.get(value) in self._identifying:
            return True
        return sum(value in sign for sign in (self._called_id, self._in_paths, self._id_members)) >= 2
