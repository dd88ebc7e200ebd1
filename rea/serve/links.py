"""Links to the recorded application become links to the twin, and back again in what a client sends.

The state always holds the recorded origin, so it is the same wherever the twin is served.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from urllib.parse import urlsplit

from rea.model.model import Model
from rea.values import exact

# Each as it is typed, escaped in JSON or HTML, or percent-encoded, also within a string that is itself so.
_PERCENT = "%(?:25){0,2}"
_SLASH = rf"(?:\\{{0,7}}/|{_PERCENT}2f|\\{{1,4}}u002f|&#x2f;)"
_COLON = f"(?::|{_PERCENT}3a)"
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "0.0.0.0")


class RecordedLinks:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._plain = model.origin.encode() + b"/"
        host, port = host_and_port(urlsplit(model.origin).netloc)
        # Behind a proxy, an application may well name itself with another scheme, or without its port.
        addresses = [f"{any_spelling(host)}(?:{_COLON}(?:{port or 80}|80|443))?"]
        no_other_port = "" if host.startswith("[") else rf"(?!:(?!{port or 80}|80|443)\d)"
        traces = [re.escape(_longest_word(host)) + no_other_port.encode()]
        if port and host in _LOOPBACK_NAMES:
            addresses += [any_spelling(f"{name}:{port}") for name in _LOOPBACK_NAMES]
            traces.append(port.encode())
        self._traces = [re.compile(trace) for trace in traces]  # quick to find, and in every such link
        self._link = _link_to(addresses)

    def to_twin(self, text: bytes, base: bytes) -> bytes:
        """`base` is the twin's origin as the client addresses it, with the episode's prefix if any."""
        others = text.replace(self._plain, b"").lower()
        if any(trace.search(others) for trace in self._traces):
            return _moved(self._link, text, base)
        return text.replace(self._plain, base + b"/")  # The usual case, many times faster.

    def from_twin(self, text: bytes, origin: str) -> bytes:
        """`text` names no episode any more, and `origin` is the twin's as the client addresses it."""
        return relinked(text, origin, self._own_name) if _holds_link(text, origin) else text

    @cached_property
    def _own_name(self) -> bytes:
        """The origin as the application's own links most often spell it."""
        answers = [one.response.body for recordings in self._model.recordings.values() for one in recordings]
        found = Counter(link[0] for link in self._link.finditer(exact.encode(answers)))
        plain = (name for name, _ in found.most_common() if name.startswith((b"http://", b"https://")))
        return next(plain, self._model.origin.encode())


def relinked(text: bytes, origin: str, base: bytes) -> bytes:
    """The text with `base` in each link that has just this origin's host and port."""
    return _moved(_exact_link(origin)[1], text, base) if _holds_link(text, origin) else text


def _holds_link(text: bytes, origin: str) -> bool:
    trace, link = _exact_link(origin)
    return trace in text.lower() and link.search(text) is not None


@lru_cache(maxsize=64)
def _exact_link(origin: str) -> tuple[bytes, re.Pattern[bytes]]:
    address = origin.partition("://")[2].lower()
    return _longest_word(address), _link_to([any_spelling(address)])


def _link_to(addresses: Iterable[str]) -> re.Pattern[bytes]:
    """The start of a web link to one of these. A longer name or port is somebody else's."""
    scheme = rf"(?:https?|(?P<socket>wss?))(?P<colon>{_COLON})|(?<![\w:/\\])(?<!%3a)(?<!%253a)"
    login = r"(?:[\w.:~-]{1,128}@)?"
    end = rf"(?![\w@-]|%40|\.\w|{_COLON}\w)"
    start = rf"(?=[hw/\\%&])(?:{scheme})(?P<slash>{_SLASH})(?P=slash)"  # The lookahead only saves time.
    pattern = f"{start}{login}(?:{'|'.join(addresses)}){end}"
    return re.compile(pattern.encode(), re.IGNORECASE)


def _moved(link: re.Pattern[bytes], text: bytes, base: bytes) -> bytes:
    """Each link is escaped as the one that it replaces was."""

    def respelled(found: re.Match[bytes]) -> bytes:
        slash = found["slash"]
        colon = found["colon"] or (slash[:-2] + b"3A" if slash.startswith(b"%") else b":")
        new = base.replace(b"http", b"ws", 1) if found["socket"] else base
        new = new if found["colon"] else new.partition(b":")[2]
        return new.replace(b"/", slash).replace(b":", colon)

    return link.sub(respelled, text)


def any_spelling(text: str) -> str:
    """A pattern for the text, however a link escapes it."""
    marks = {"/": _SLASH, ":": _COLON, "[": rf"(?:\[|{_PERCENT}5b)", "]": rf"(?:\]|{_PERCENT}5d)"}
    return "".join(marks.get(letter) or re.escape(letter) for letter in text)


def _longest_word(address: str) -> bytes:
    """What every spelling of the address holds."""
    return max(re.split(r"[\[\]:]", address), key=len).encode()


def host_and_port(address: str) -> tuple[str, str]:
    host, _, port = address.rpartition(":")
    return (host, port) if port.isdecimal() else (address, "")
