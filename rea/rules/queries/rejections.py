"""The application's own answers to list calls that it would not take."""

import re
from typing import Literal

from msgspec import Struct

from rea.rules.queries.arguments import Arguments
from rea.rules.queries.calls import Page
from rea.values.exact import Json


class Rejection(Struct, frozen=True, omit_defaults=True):
    cause: Literal["past-end", "value", "malformed", "call"]
    arguments: Arguments  # as recorded: those at fault, or all of them for a `call`
    status: int
    body: Json
    is_assumed: bool = False  # no call of this tool showed it

    def answer(self, arguments: Arguments) -> Page:
        """The recorded answer, quoting this call's values where it quoted the recorded ones."""
        changed = {
            was[-1]: now[-1]
            for name, was in self.arguments.items()
            if was and was[-1] and (now := arguments.get(name)) and now != was
        }
        return Page(self.status, {}, _requote(self.body, changed), [], self.is_assumed or bool(changed))

    def describe(self) -> str:
        sent = ", ".join(f"`{name}={','.join(values)}`" for name, values in self.arguments.items())
        cause = {
            "past-end": "A page past the last",
            "value": f"A call with {sent}",
            "malformed": f"A value as unreadable as {sent}",
            "call": f"The call with {sent or 'no arguments'}",
        }[self.cause]
        return f"{cause} is answered with the {'usual' if self.is_assumed else 'recorded'} {self.status}."


def _requote(value: Json, changed: dict[str, str]) -> Json:
    if type(value) is dict:
        return {name: _requote(member, changed) for name, member in value.items()}
    if type(value) is list:
        return [_requote(item, changed) for item in value]
    if type(value) is not str or not changed:
        return value
    quoted = "|".join(map(re.escape, changed))
    return re.sub(rf"(?<![\w./])(?:{quoted})(?![\w/])", lambda match: changed[match[0]], value)
