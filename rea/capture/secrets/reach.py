"""How far a suspected credential is followed from the place where it was found."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from rea.capture.records import Record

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


class Reach:
    def __init__(self) -> None:
        self._sure: set[tuple[str, str]] = set()  # values, each with an origin
        self._unsure: set[tuple[str, str]] = set()
        self._called_id: set[str] = set()
        self._in_paths: set[str] = set()
        self._id_members: set[str] = set()

    def claim(self, claim: Claim, origin: str) -> None:
        claims = self._sure if claim.is_sure else self._unsure
        claims.add((claim.value, origin if claim.is_local else _ANY_ORIGIN))
        if claim.is_called_id:
            self._called_id.add(claim.value)

    def note_identities(self, record: Record) -> None:
        self._in_paths.update(map(unquote, record.path.split("/")))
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
        return sum(value in sign for sign in (self._called_id, self._in_paths, self._id_members)) >= 2
