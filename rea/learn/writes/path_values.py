"""Rules that keep text from the path of the one call that they were learned from."""

from collections.abc import Iterator

from rea.learn.observations.observer import Write
from rea.rules.expression import Constant, Expression
from rea.rules.templates import token_spans
from rea.values import pointers
from rea.values.exact import Json


def mentions_path(expression: Expression, write: Write) -> bool:
    """Whether the expression keeps text that came from the path of this particular call."""
    call = write.event.request
    texts = [text for text in constants_in(expression) if type(text) is str]
    return any(token_spans(text, token) for text in texts for token in {*call.values, *call.spelled})


def constants_in(expression: Expression) -> Iterator[Json]:
    constants = (part.value for part in expression.walk() if isinstance(part, Constant))
    return (leaf for value in constants for _, leaf in pointers.leaves([value]))
