"""Text that a recording holds in base64, so that it can be judged as what it says."""

import base64
import binascii
import re
from collections.abc import Iterator

from rea.capture.secrets.randomness import Span

# The lines of a wrapped text, or one run. Beside a dot, a run is part of something else, such as a JWT.
_RUN = re.compile(
    r"(?<![A-Za-z0-9+/_.-])(?:(?:[A-Za-z0-9+/]{60,76}+\r?\n)++[A-Za-z0-9+/]*+|[A-Za-z0-9+/_-]{14,}+)={0,2}+(?!\.\w)"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_URL_SAFE = str.maketrans("-_", "+/", "\r\n=")


def texts(text: str) -> Iterator[Span]:
    """Each run that decodes to text, with that text as its value."""
    for run in _RUN.finditer(text):
        try:
            decoded = binascii.a2b_base64(run[0].translate(_URL_SAFE) + "==").decode()
        except ValueError:
            continue
        if not _CONTROL.search(decoded):
            yield Span(*run.span(), decoded)


def spelled_like(old: str, text: str) -> str:
    """The text in base64, with the alphabet that `old` has."""
    if "-" in old or "_" in old:
        return base64.urlsafe_b64encode(text.encode()).decode()
    return base64.b64encode(text.encode()).decode()
