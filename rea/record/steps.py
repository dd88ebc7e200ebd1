"""Taking a scenario's steps in a page."""

import time
from collections.abc import Mapping
from urllib.parse import quote, urljoin, urlsplit

from msgspec import UNSET
from playwright.sync_api import Page

from rea.errors import BadInput
from rea.record.network import Network, lower_case
from rea.record.scenario import (
    Click,
    Fill,
    Goto,
    Press,
    Request,
    Scenario,
    Step,
    Wait,
    filled_json,
    filled_text,
)
from rea.record.traffic import Message, Traffic
from rea.values import exact, pointers
from rea.values.exact import Json


class Session:
    def __init__(self, page: Page, scenario: Scenario, secrets: Mapping[str, str]) -> None:
        self.network = Network(page)
        self.typed_passwords: list[str] = []
        self._page, self._scenario = page, scenario
        self._values: dict[str, Json] = dict(secrets)
        self._action_began_ns = 0
        page.set_default_timeout(scenario.timeout_ms)
        page.on("dialog", lambda dialog: dialog.accept())  # as in "Really delete?"

    def take(self, step: Step) -> None:
        page, began = self._page, time.time_ns()
        match step:
            case Goto():
                page.goto(self._url(step.url))
            case Fill():
                self._fill(step)
            case Click():
                page.locator(self._text(step.selector)).click()
            case Press(selector=str(selector)):
                page.locator(self._text(selector)).press(self._text(step.key))
            case Press():
                page.keyboard.press(self._text(step.key))
            case Wait(selector=str(selector)):
                page.locator(self._text(selector)).first.wait_for()
            case Wait(response=str(line)):
                self._save(step.save, self._response(self._text(line)))
            case Wait():
                page.wait_for_timeout(step.ms or 0)
            case Request():
                self._save(step.save, self._request(step))
        if not isinstance(step, Wait):
            self._action_began_ns = began
        if not isinstance(step, Request):
            self.network.settle(page, began)

    def _text(self, text: str) -> str:
        return filled_text(text, self._values)

    def _url(self, template: str) -> str:
        """Values are percent-encoded, unless the URL is one saved value, such as a link to the next page."""
        escaped = {name: quote(exact.spell(value), safe="") for name, value in self._values.items()}
        is_one_value = template in (f"${{{name}}}" for name in self._values)
        url = urljoin(
            self._scenario.base_url, filled_text(template, self._values if is_one_value else escaped)
        )
        if not url.lower().startswith(("http://", "https://")):
            raise BadInput("only http and https addresses can be opened")
        return url

    def _fill(self, step: Fill) -> None:
        field, value = self._page.locator(self._text(step.selector)), self._text(step.value)
        # Filling a label fills its control.
        if value and field.evaluate("element => (element.control ?? element).type") == "password":
            self.typed_passwords.append(value)
        field.fill(value)

    def _response(self, line: str) -> Traffic:
        """The latest response to such a call since the last step that did something."""
        deadline = time.monotonic() + self._scenario.timeout_ms / 1000
        while time.monotonic() < deadline:
            for traffic in reversed(self.network.traffic):
                is_new = traffic.status and traffic.ended_ns >= self._action_began_ns
                if is_new and f"{traffic.method} {urlsplit(traffic.url).path}" == line:
                    return traffic
            self.network.listen(self._page)
        raise BadInput(f"no response to {line} came within {self._scenario.timeout_ms} ms")

    def _request(self, step: Request) -> Traffic:
        url, content = self._url(step.url), b""
        headers = {"accept": "application/json"}
        if step.json is not UNSET:
            content = exact.encode(filled_json(step.json, self._values))
            headers["content-type"] = "application/json"
        headers |= lower_case((self._text(name), self._text(value)) for name, value in step.headers.items())
        context, started = self._page.context, time.time_ns()
        cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in context.cookies(url))
        reply = context.request.fetch(
            url,
            method=step.method,
            headers=headers,
            data=content or None,
            max_redirects=0,
            timeout=self._scenario.timeout_ms,
        )
        sent = Message((*headers.items(), *([("cookie", cookies)] if cookies else [])), content)
        received = Message(lower_case(reply.headers.items()), reply.body())
        traffic = Traffic(step.method, url, sent, started, time.time_ns(), reply.status, received)
        self.network.traffic.append(traffic)
        if reply.status != step.status and (step.status or reply.status >= 400):
            raise BadInput(
                f"{step.method} {urlsplit(url).path} answered {reply.status}; "
                f'if that is meant, give the step "status": {reply.status}'
            )
        return traffic

    def _save(self, saves: Mapping[str, str], traffic: Traffic) -> None:
        for name, pointer in saves.items():
            exchange = traffic.exchange(0)
            text = exchange.record.response.text if exchange else None
            if not text:
                raise BadInput(f"the response has no body to save `{name}` from")
            if (value := pointers.get(exact.parse(text), pointer)) is pointers.ABSENT:
                raise BadInput(f"the response has nothing at {pointer} to save as `{name}`")
            self._values[name] = value
