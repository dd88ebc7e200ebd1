"""Page tokens, spelled where possible as the application spells its own."""

import base64
import re
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from rea.errors import BadInput
from rea.rules.queries.anchors import Anchor, anchor_at
from rea.rules.queries.ordering import Key
from rea.values import exact
from rea.values.exact import JsonObject

_OFFSET = re.compile(r"\d{1,18}", re.ASCII)


def decoded(token: str) -> str:
    """The text inside a base64 token, or nothing."""
    try:
        return base64.urlsafe_b64decode(token + "=" * (-len(token) % 4)).decode()
    except ValueError:
        return ""


class Tokens(Struct, frozen=True, omit_defaults=True):
    before: str = "rea-offset:"  # the text around what a token holds
    after: str = ""
    encoded: bool = True  # in base64
    padded: bool = False
    recorded: dict[str, int] = {}  # tokens of no such form, with the offset that each led to
    # An offset, the identity of the page's last row or of the next one, or a whole `Anchor`.
    holds: Literal["offset", "last", "next", "anchor"] = "offset"
    identity: str = ""
    anchors: dict[str, Anchor] = {}  # in place of `recorded`

    def write(self, start: int, rows: Sequence[JsonObject], keys: Sequence[Key]) -> str:
        """The token for the page that starts there, in rows that are sorted by the keys."""
        if self.holds == "offset":
            known = next((token for token, at in self.recorded.items() if at == start), None)
            return known or self._around(str(start))
        if not rows:
            return self._around("")
        anchor = anchor_at(start, self.identity, rows, keys)
        if self.holds != "anchor":
            return self._around(
                exact.spell(anchor.row.get(self.identity) if self.holds == "last" else anchor.next)
            )
        known = next((token for token, other in self.anchors.items() if other.row == anchor.row), None)
        return known or self._around(exact.encode([anchor.row, anchor.next]).decode())

    def _around(self, held: str) -> str:
        text = self.before + held + self.after
        if not self.encoded:
            return text
        token = base64.urlsafe_b64encode(text.encode()).decode()
        return token if self.padded else token.rstrip("=")

    def read(self, token: str) -> int | Anchor | None:
        """The offset or the anchor; None for a token that no page gives."""
        if token in self.recorded or token in self.anchors:
            return self.anchors.get(token) or self.recorded[token]
        text = decoded(token) if self.encoded else token
        held = text.removeprefix(self.before).removesuffix(self.after)
        if not held or text != self.before + held + self.after:
            return None
        if self.holds == "offset":
            return int(held) if _OFFSET.fullmatch(held) else None
        if self.holds != "anchor":
            return Anchor({self.identity: held}, inclusive=self.holds == "next")
        try:
            return Anchor(*msgspec.convert(exact.parse(held), tuple[dict[str, object], object]))
        except (BadInput, msgspec.ValidationError):
            return None
