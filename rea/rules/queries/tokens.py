"""Page tokens. Each stands for an offset, spelled where possible as the application spells its own."""

import base64
import re

from msgspec import Struct

_OFFSET = re.compile(r"\d{1,18}", re.ASCII)


def decoded(token: str) -> str:
    """The text inside a base64 token, or nothing."""
    try:
        return base64.urlsafe_b64decode(token + "=" * (-len(token) % 4)).decode()
    except ValueError:
        return ""


class Tokens(Struct, frozen=True, omit_defaults=True):
    before: str = "rea-offset:"  # the text around the offset
    after: str = ""
    encoded: bool = True  # in base64
    padded: bool = False
    recorded: dict[str, int] = {}  # tokens of no such form, with the offset that each led to

    def write(self, offset: int) -> str:
        if known := next((token for token, at in self.recorded.items() if at == offset), None):
            return known
        text = f"{self.before}{offset}{self.after}"
        if not self.encoded:
            return text
        token = base64.urlsafe_b64encode(text.encode()).decode()
        return token if self.padded else token.rstrip("=")

    def read(self, token: str) -> int | None:
        if token in self.recorded:
            return self.recorded[token]
        text = decoded(token) if self.encoded else token
        digits = text.removeprefix(self.before).removesuffix(self.after)
        return (
            int(digits) if _OFFSET.fullmatch(digits) and text == self.before + digits + self.after else None
        )
