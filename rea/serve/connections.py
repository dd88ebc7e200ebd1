"""uvicorn's fast HTTP/1.1 protocol, mended for clients that offer to switch to another."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_OFFER = re.compile(rb"\r\nupgrade:(?![ \t]*websocket)[^\r]*(?=\r\n)", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    """The parser drops the body of a request with `Upgrade: h2c`, which Java's client sends by default."""

    def data_received(self, data: bytes) -> None:
        if (b"pgrade:" in data or b"PGRADE:" in data) and (
            self.cycle is None or self.cycle.response_complete
        ):
            head, gap, body = data.partition(b"\r\n\r\n")
            data = _OFFER.sub(b"", head + gap) + body
        super().data_received(data)
