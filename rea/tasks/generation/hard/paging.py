"""One list, read page by page to its end."""

import re
from contextlib import suppress
from typing import Protocol
from urllib.parse import unquote

from msgspec import Struct

from rea.engine.answers import Answer
from rea.engine.schemas import query_arguments
from rea.errors import BadInput, Refusal
from rea.model.model import Model
from rea.model.tools import Recording
from rea.model.views import View
from rea.rules.layouts import PLAIN
from rea.rules.queries.paging import Paging, Role
from rea.tasks.task import Step
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

_MOST_PAGES = 2_000


class Answering(Protocol):
    """A twin, or the application itself."""

    def answer(self, name: str, arguments: Json) -> Answer: ...


class Page(Struct, frozen=True):
    step: Step
    rows: list[JsonObject]  # as they are shown


class Pager(Struct, frozen=True):
    """Pages only by arguments that were recorded. The twin takes others by convention."""

    model: Model
    view: View
    arguments: JsonObject  # those of every page
    size: int | None = None

    @property
    def paging(self) -> Paging:
        return self.view.query.paging if self.view.query else Paging()

    def name_of(self, role: Role) -> str:
        name = self.paging.name_of(role)
        return name if self.view.query and name in self.view.query.recorded else ""

    @property
    def largest_tested(self) -> int:
        """The largest page that a recorded call asked for or was given. A larger one may be cut short."""
        name = self.name_of("size")
        recordings = (r for r in self.model.recordings.get(self.view.tool, ()) if r.response.status < 300)
        asked = (str(_sent(recording, name)) for recording in recordings)
        sizes = [int(size) for size in asked if size.isascii() and size.isdecimal()]
        return self.paging.max_size or max(*sizes, self.paging.default_size or 1, self.paging.longest)

    def pages(self, source: Answering, most: int = _MOST_PAGES) -> list[Page]:
        """As far as they can be read. A call that fails, or whose answer is only assumed, ends them."""
        found: list[Page] = []
        arguments: JsonObject | None = self.given(self.name_of("size"), self.size)
        while arguments is not None and len(found) < most:
            answer = None
            with suppress(Refusal):
                answer = source.answer(self.view.tool, arguments)
            rows = self._rows(answer) if answer else None
            if answer is None or rows is None or (found and rows == found[-1].rows):
                break
            found.append(Page(Step(self.view.tool, arguments), rows))
            is_full = len(rows) == (self.size or self.paging.default_size)
            arguments = self._after(found, answer) if is_full else None
        return found

    def given(self, name: str, value: Json, arguments: JsonObject | None = None) -> JsonObject:
        """With one more: a query parameter, or a pointer into the body or into a parameter's JSON."""
        arguments = self.arguments if arguments is None else arguments
        if not name or value is None:
            return arguments
        parameter, slash, rest = name.partition("/")
        if not parameter:
            return arguments | {"body": pointers.put(arguments.get("body", {}), name, value)}
        taken = query_arguments(self.model, self.model.tool[self.view.tool], implied=True)
        argument = next((argument for argument in taken if taken[argument] == parameter), parameter)
        if slash:
            held = arguments.get(argument, "")
            inside = exact.parse(held) if held.startswith("{") else {}
            value = exact.encode(pointers.put(inside, slash + rest, value)).decode()
        return arguments | {argument: value}

    def _rows(self, answer: Answer) -> list[JsonObject] | None:
        is_tested = answer.state.get("source") != "recording" and "" not in answer.state.get("assumed", ())
        if answer.status >= 300 or not is_tested:
            return None
        body = self.model.reply_layouts.get(self.view.tool, PLAIN).plain(answer.body)
        rows = pointers.get(body, self.view.pointer)
        return rows if type(rows) is list and all(type(row) is dict for row in rows) else None

    def _after(self, pages: list[Page], answer: Answer) -> JsonObject | None:
        if name := self.name_of("page"):
            place: Json = self.paging.first_page + len(pages)
        elif name := self.name_of("offset"):
            place = sum(len(page.rows) for page in pages)
        elif name := self.name_of("after"):
            place = pointers.get(pages[-1].rows[-1], pointers.join(self.paging.marker))
        elif name := self.name_of("token"):
            place = self._token(name, answer)
        if not name or type(place) not in (str, int):
            return None
        return self.given(name, place, pages[-1].step.arguments)

    def _token(self, name: str, answer: Answer) -> str | None:
        """From a link to the next page, or else from a member of the envelope."""
        envelope = [answer.headers, pointers.put(answer.body, self.view.pointer, None)]
        texts = [(at.lower(), text) for at, text in pointers.leaves(envelope) if type(text) is str and text]
        for at, text in texts:
            for link in text.split(", <"):
                found = re.search(rf"[?&]{re.escape(name)}=([^&>\s]+)", link)
                if found and "next" in at + link:
                    return unquote(found[1])
        return next(
            (text for at, text in texts if re.search("next|token|cursor", at) and "prev" not in at), None
        )


def _sent(recording: Recording, name: str) -> Json:
    """The value of an argument that is named as `Pager.given` takes it."""
    parameter, slash, rest = name.partition("/")
    value = dict(recording.query).get(parameter, "") if parameter else recording.body
    if parameter and slash:
        with suppress(BadInput):
            value = exact.parse(value)
    return pointers.get(value, slash + rest)
