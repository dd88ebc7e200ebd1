"""A scenario, run in Chromium, as capture Evidence."""

import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from rea.capture.evidence import SCENARIO, capture_evidence
from rea.capture.exchanges import warnings_about
from rea.capture.records import Body, Capture, Exchange
from rea.capture.secrets.known import MIN_RECURRING, KnownSecrets
from rea.capture.secrets.redaction import redact
from rea.capture.sources import redacted_capture
from rea.errors import BadInput
from rea.record.scenario import Scenario, parse_scenario, title
from rea.record.short_passwords import ShortPasswords
from rea.record.traffic import Traffic
from rea.values import exact
from rea.values.evidence import Evidence
from rea.values.exact import Json

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_CHANNELS = (None, "chromium", "chrome", "msedge")  # the first is Playwright's headless shell
_NOT_INSTALLED = re.compile("Executable doesn't exist|distribution '.*' is not (found|supported)")


def capture_browser_scenario(
    document: Json, *, secrets: Sequence[str] = (), keep: Sequence[str] = ()
) -> Evidence:
    """Run the scenario. This blocks, and cannot run on a thread that has an event loop."""
    scenario = parse_scenario(document)
    variables = _variables(scenario)
    declared = [*secrets, *variables.values()]
    traffic, typed = _run(scenario, variables, declared)
    known = _recurring(declared, typed)
    short = ShortPasswords(set(typed) - set(known))
    exchanges = short.taken_out_of(_exchanges(traffic, known, scenario.response_bodies))
    warnings = warnings_about([exchange.record for exchange in exchanges])
    capture = redacted_capture(Capture(SCENARIO, (), warnings, short.places()), exchanges, known, keep=keep)
    parameters = {
        "steps": len(scenario.steps),
        "response_bodies": scenario.response_bodies,
        "secrets": len(declared),
    }
    return capture_evidence(capture, exact.digest(msgspec.to_builtins(capture.records)), parameters)


def _recurring(declared: Sequence[str], typed: Sequence[str]) -> list[str]:
    """The secrets that are replaced wherever they stand."""
    return [*declared, *(password for password in typed if len(password) >= MIN_RECURRING)]


def _variables(scenario: Scenario) -> dict[str, str]:
    if missing := [name for name in scenario.secrets if not os.environ.get(name)]:
        raise BadInput(f"the scenario's secret {missing[0]} has no value; set that environment variable")
    return {name: os.environ[name] for name in scenario.secrets}


def _launch(playwright: "Playwright") -> "Browser":
    """The Chromium on `PATH`, or else Playwright's own, or else an installed Chrome or Edge."""
    from playwright.sync_api import Error

    if path := next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None):
        return playwright.chromium.launch(executable_path=path)
    for channel in _CHANNELS:
        try:
            return playwright.chromium.launch(channel=channel)
        except Error as error:
            if not _NOT_INSTALLED.search(str(error)):
                raise
    raise BadInput("scenarios need a browser: run `playwright install chromium`, or put `chromium` on PATH")


def _run(
    scenario: Scenario, variables: Mapping[str, str], secrets: Sequence[str]
) -> tuple[list[Traffic], list[str]]:
    """The traffic, and what was typed into password fields."""
    if not find_spec("playwright"):
        raise BadInput("scenarios need Playwright: install rea with its `browser` extra")
    from playwright.sync_api import Error, sync_playwright

    from rea.record.steps import Session

    with sync_playwright() as playwright:
        try:
            browser = _launch(playwright)
            # A service worker would answer calls out of our sight.
            session = Session(browser.new_context(service_workers="block").new_page(), scenario, variables)
        except Error as error:
            raise BadInput(f"the browser did not start: {_cause(error)}") from None
        for number, step in enumerate(scenario.steps, 1):
            try:
                session.take(step)
            except (Error, BadInput, ValueError) as error:
                known = _recurring(secrets, session.typed_passwords)
                scrub = redact(_exchanges(session.network.all(), known, True), known).scrub
                selector = f" at `{found}`" if (found := getattr(step, "selector", None)) else ""
                message = f"{title(number, step)} failed{selector}: {_cause(error, scrub)}"
                raise BadInput(scrub(message), "step_failed") from None
        return session.network.all(), session.typed_passwords


def _cause(error: Exception, scrub: Callable[[str], str] = str) -> str:
    """Playwright's first line. The rest is a log of headers and typed values."""
    return scrub(str(error)).partition("\n")[0]


def _exchanges(traffic: list[Traffic], secrets: Sequence[str], response_bodies: bool) -> list[Exchange]:
    holds_secret = KnownSecrets(secrets).present
    exchanges: list[Exchange] = []
    for each in traffic:
        if exchange := each.exchange(len(exchanges)):
            record = replace(exchange.record, url_redacted=bool(holds_secret(exchange.record.path)))
            dropped = replace(record, response=Body(record.response.content_type, None))
            exchanges.append(replace(exchange, record=record if response_bodies else dropped))
    return exchanges
