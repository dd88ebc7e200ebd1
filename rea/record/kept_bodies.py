"""Response bodies that outlive the page that asked for them.

A page's own copies go when it navigates. Chromium can keep others outside the page ("durable messages"),
which holds no response back and repeats no request.
"""

import base64
from contextlib import suppress
from typing import Any

from playwright.sync_api import CDPSession, Error, Page, Response

from rea.capture.packing import MAX_KEPT_BYTES

_BUFFERS = {"maxTotalBufferSize": 8 * MAX_KEPT_BYTES, "maxResourceBufferSize": MAX_KEPT_BYTES}


class KeptBodies:
    def __init__(self, page: Page) -> None:
        # Playwright hides Chromium's request ids. Its timings are Chromium's, and tell like calls apart.
        self._requests: dict[tuple[str, float, float], tuple[CDPSession, str]] = {}
        self._watch(page)
        page.context.on("page", self._watch)

    def _watch(self, page: Page) -> None:
        def note(event: dict[str, Any]) -> None:
            if timing := event["response"].get("timing"):
                key = event["response"]["url"], timing["sendStart"], timing["receiveHeadersEnd"]
                self._requests[key] = session, event["requestId"]

        with suppress(Error):  # The page has closed, or this Chromium is too old to keep bodies.
            session = page.context.new_cdp_session(page)
            session.on("Network.responseReceived", note)
            session.send("Network.configureDurableMessages", _BUFFERS)
            session.send("Network.enable")

    def body(self, response: Response) -> bytes | None:
        """The body, once all of it has come."""
        timing = response.request.timing
        if found := self._requests.get((response.url, timing["requestStart"], timing["responseStart"])):
            session, request_id = found
            with suppress(Error):
                kept = session.send("Network.getResponseBody", {"requestId": request_id})
                text: str = kept["body"]
                return base64.b64decode(text) if kept["base64Encoded"] else text.encode(errors="replace")
        return None
