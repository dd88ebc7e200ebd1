"""Every error that rea raises on purpose.

ReaError
├── BadInput      a file, option or document cannot be used
│   ├── OverLimit     it is past a stated limit
│   └── Mistake       it is a correction that is malformed or contradicted
└── Refusal       the twin will not answer a call; its state is unchanged
"""

from typing import Any


class ReaError(Exception):
    """An error with one plain message for a person and a stable `code` for a program."""

    def __init__(self, message: str, code: str = "invalid_input") -> None:
        super().__init__(message)
        self.message = message
        self.code = code


class BadInput(ReaError):
    """Input that cannot be used. The message names the cause and, where there is one, the remedy."""


class OverLimit(BadInput):
    """Input past a stated limit, which the message names."""

    def __init__(self, message: str, code: str = "resource_constraint") -> None:
        super().__init__(message, code)


class Mistake(BadInput):
    """A correction that cannot be used. The message names its file and line."""

    record: int | None = None  # the ordinal of the recorded call that contradicts it

    def __init__(self, message: str, code: str = "invalid_correction") -> None:
        super().__init__(message, code)


class Refusal(ReaError):
    """A call that the twin does not answer.

    `malformed` is true when the call itself is at fault, and false when the application might
    well accept it but the recording does not show what it would answer.
    """

    def __init__(self, message: str, code: str = "not_modelled", malformed: bool = False) -> None:
        super().__init__(message, code)
        self.malformed = malformed

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.code, self.malformed)
