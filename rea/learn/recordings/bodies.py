"""Parsed bodies, each charged to the budget once however often its text recurs."""

from msgspec.structs import replace

from rea.capture.bodies import CORE_BODY_BYTES, MAX_BODY_BYTES, is_json, usable_json
from rea.capture.records import Body, Record
from rea.engine.arguments import FORM, form_members
from rea.errors import BadInput
from rea.learn.options import Options
from rea.model.tools import Response
from rea.values import exact
from rea.values.budget import Budget
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Bodies:
    def __init__(self, budget: Budget, options: Options) -> None:
        self._budget = budget
        self._most_bytes = CORE_BODY_BYTES if options.rules == "core" else MAX_BODY_BYTES
        self._parsed: dict[str, Json] = {}

    def json(self, body: Body) -> Json:
        """The value, or `ABSENT` when the body could not enter a state."""
        if not body.text or not is_json(body):
            return ABSENT
        if body.text not in self._parsed:
            self._budget.charge(len(body.text), "keeping a body")
            self._parsed[body.text] = usable_json(body, self._budget, self._most_bytes)
        return self._parsed[body.text]

    def sent(self, body: Body) -> Json:
        """As `json`, but also a form, or JSON under another media type, as curl and `fetch` label it."""
        if (value := self.json(body)) is not ABSENT or not body.text:
            return value
        if body.text.lstrip().startswith(("{", "[")):
            return self.json(replace(body, content_type="application/json"))
        return form_members(body.text) if body.content_type.lower().startswith(FORM) else ABSENT

    def response(self, record: Record) -> Response | None:
        """The response as replay gives it, or None when it is unknown."""
        body = record.response
        if record.status < 100 or (body.text is None and record.status < 300):
            return None
        headers = dict(record.headers)
        if not body.text:
            return Response(record.ordinal, record.status, "", headers)
        value = self.json(body)
        if value is ABSENT and is_json(body):
            value = self._oversized(body.text)
        if value is not ABSENT:
            return Response(record.ordinal, record.status, body.content_type, headers, value)
        # JSON that cannot be parsed exactly is passed on as the text that it was.
        content_type = "text/plain" if is_json(body) or not body.content_type else body.content_type
        text = body.text.encode(errors="replace").decode()
        return Response(record.ordinal, record.status, content_type, headers, text)

    def _oversized(self, text: str) -> Json:
        with self._budget.temporarily(len(text) * 4, "parsing a body"):
            try:
                return exact.parse(text)
            except BadInput:
                return ABSENT
