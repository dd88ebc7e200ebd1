"""Signing in. A twin holds no password, so it lets in whoever gives one, and hands out a placeholder."""

import base64
import re

from msgspec.structs import replace

from rea.engine import rendering
from rea.engine.answers import Answer
from rea.errors import Refusal
from rea.model.logins import Login
from rea.model.model import Model
from rea.model.tools import Recording
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject

_JWT_PLACEHOLDER = re.compile(r"redacted\.[0-9a-f]{8}\.jwt")
# Clients decode a JWT to see when it expires. This one is unsigned, and lasts until 2100.
_PARTS = (b'{"alg":"none","typ":"JWT"}', b'{"exp":4102444800}', b"placeholder")
_JWT = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in _PARTS)


def login_at(model: Model, method: str, path: str) -> Login | None:
    at_path = (login for login in model.logins if paths.match(login.path_template, path) is not None)
    return next((login for login in at_path if login.method == method.upper()), None)


def sign_in(login: Login, path: str, body: Json) -> Answer:
    """The answer to the most alike recorded call. It is assumed for any user but the one it describes."""
    caller = _caller(login, paths.match(login.path_template, path) or [], body)
    has_credential = _has_credential(login, body)

    def likeness(recorded: Recording) -> tuple[bool, bool, bool, int]:
        theirs = _caller(login, list(recorded.spelled), recorded.body)
        is_repeat = theirs == caller and exact.same(recorded.body, body)
        return is_repeat, theirs == caller, recorded.response.status < 400, len(theirs & caller)

    alike = [one for one in login.recordings if _has_credential(login, one.body) == has_credential]
    if not alike:
        wanted = " or ".join(at[1:] for at in login.credentials)
        raise Refusal(f"this login takes any {wanted}, but needs one", "missing_member", True)
    best = max(alike, key=likeness)
    is_repeat, is_same_caller, *_ = likeness(best)
    state = rendering.with_basis({"source": "recording"}, all_assumed=not is_same_caller)
    answer = rendering.answer(best.response, best.response.body, state, exact_match=is_repeat)
    return replace(answer, body=exact.parse(_JWT_PLACEHOLDER.sub(_JWT, exact.encode(answer.body).decode())))


def _caller(login: Login, spelled: list[str], body: Json) -> set[tuple[str, str]]:
    """What a call says besides its credentials."""
    sent: JsonObject = dict(pointers.leaves(body)) if type(body) is dict else {}
    said = {(at, exact.spell(value)) for at, value in sent.items() if at not in login.credentials}
    return said | {("", paths.decode(value)) for value in spelled}


def _has_credential(login: Login, body: Json) -> bool:
    """A call in a form that was not recorded, such as another OAuth grant, is taken to have one."""
    if not login.credentials or type(body) is not dict:
        return True
    given = [pointers.get(body, at) for at in login.credentials]
    recorded = {at for one in login.recordings for at, _ in pointers.leaves(one.body)}
    is_novel = any(at not in recorded for at, _ in pointers.leaves(body)) and bool(body)
    return is_novel or any(value not in (pointers.ABSENT, None, "") for value in given)
