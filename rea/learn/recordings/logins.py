"""The calls that sign in, renew a token or sign out. They change no data, so the learner never sees them."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from rea.capture.records import Record
from rea.capture.secrets import names, placeholders
from rea.learn.hints import logins as hints
from rea.learn.recordings import segments
from rea.learn.recordings.bodies import Bodies
from rea.learn.recordings.shown_names import rows_of
from rea.model.logins import Login
from rea.model.tools import Recording, Response
from rea.values import clocks, paths, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_YEAR_2100 = 4102444800 * clocks.SECOND

Route = tuple[str, str]  # a method and a path template


def login_calls(records: Sequence[Record], bodies: Bodies) -> dict[Route, list[Record]]:
    """The records of each such route, failures included."""
    listed = {r.path for r in records if r.method == "GET" and rows_of(bodies.json(r.response))}
    succeeded = [record for record in records if 200 <= record.status < 400]
    routes = {
        (record.method, template)
        for record in succeeded
        if record.path not in listed and (template := _template(record, bodies))
    }
    sessions = {template for _, template in routes}
    routes |= {
        ("DELETE", record.path)
        for record in succeeded
        if record.method == "DELETE" and record.path.removesuffix("/current") in sessions
    }
    return {
        (method, template): [
            r for r in records if r.method == method and paths.match(template, r.path) is not None
        ]
        for method, template in sorted(routes)
    }


def _template(record: Record, bodies: Bodies) -> str | None:
    """The route's template, if its words and what the call exchanged show it to be a login."""
    *_, before, last = stems = ["", "", *paths.stems(record.path)]
    if not (hints.may_be_login(last) or hints.may_be_login(before)) or "{" in record.path:
        return None
    if any(segments.is_plain_parameter(stem, previous) for previous, stem in pairwise(stems)):
        return None  # It acts on an entity.
    hands_out = _hands_out_a_token(record, bodies)
    if hints.says_logout(last):
        return record.path if record.method != "GET" or bodies.json(record.response) is not ABSENT else None
    if hints.says_login(last):
        return record.path if record.method == "POST" or hands_out else None
    if record.method != "POST":
        return None
    sent = bodies.sent(record.request)
    proves_itself = bool(_credentials(sent)) and (hands_out or bool(record.issued))
    if hints.may_be_login(last):
        return record.path if proves_itself or (hands_out and sent in (ABSENT, {})) else None
    if not proves_itself or hints.says_signup(last):
        return None
    # The last segment names the user, as in `/login/ada`, or the way in, as in `/auth/local`.
    return f"{paths.parent(record.path)}/{{id}}" if hints.says_login(before) else record.path


def _credentials(body: Json) -> list[str]:
    """Pointers to the passwords and tokens in a body."""
    named = ((at, at.rpartition("/")[2], value) for at, value in pointers.leaves(body))
    return [
        at
        for at, name, value in named
        if names.kind_of(name) in (names.Kind.PASSWORD, names.Kind.TOKEN)
        or (type(value) is str and placeholders.stands_in(name, value))
    ]


def _hands_out_a_token(record: Record, bodies: Bodies) -> bool:
    in_a_header = any(name != "set-cookie" for name, _ in record.issued)
    return in_a_header or bool(_credentials(bodies.json(record.response)))


def learn_logins(calls: dict[Route, list[Record]], bodies: Bodies) -> tuple[Login, ...]:
    return tuple(_login(*route, records, bodies) for route, records in calls.items())


def _login(method: str, template: str, records: Sequence[Record], bodies: Bodies) -> Login:
    recordings = []
    for record in sorted(records, key=lambda record: record.status >= 400):
        if record.status >= 200:
            sent, spelled = bodies.sent(record.request), paths.match(template, record.path) or ()
            recordings.append(
                Recording(tuple(spelled), (), _response(record, bodies), None if sent is ABSENT else sent)
            )
    accepted = (one.body for one in recordings if one.response.status < 400)
    credentials = dict.fromkeys(at for body in accepted for at in _credentials(body))
    return Login(method, template, tuple(recordings), tuple(credentials))


def _response(record: Record, bodies: Bodies) -> Response:
    """With its cookies, one a line, and with no expiry that has passed."""
    response = bodies.response(record) or Response(record.ordinal, record.status)
    body = response.body
    for at, value in pointers.leaves(response.body):
        is_expiry = not hints.EXPIRY_WORDS.isdisjoint(words.words(at.rpartition("/")[2]))
        if is_expiry and (reading := clocks.read(value)):
            body = pointers.put(body, at, clocks.write(_YEAR_2100, reading.format))
    cookies = "\n".join(f"{value}; Path=/" for name, value in record.issued if name == "set-cookie")
    issued = dict(record.issued) | ({"set-cookie": cookies} if cookies else {})
    return replace(response, body=body, headers=response.headers | issued)
