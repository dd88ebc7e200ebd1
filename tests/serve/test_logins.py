import base64
import json

import pytest

import rea
from rea.model import storage
from tests.support.notes import NOTES, create, note
from tests.support.serving import serving
from tests.support.tape import NOTHING, Raw, Tape

PASSWORD, TOKEN = "correct horse 9", "9f8Kq2LmZx7Vb4Nc1Hs6Tw3R"
ADA = {"username": "ada", "password": PASSWORD}
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEiLCJleHAiOjE3fQ.c2lnbmF0dXJlLW9mLXRlc3Q"
FORM = "application/x-www-form-urlencoded"


def after_login(path, sent, reply, status=200, **more):
    tape = Tape()
    tape.post(path, sent, reply, status, **more)
    tape.get(NOTES, [note(1), note(2)])
    tape.get(f"{NOTES}/1", note(1))
    create(tape, {"title": "Third"}, note(3, "Third"))
    return tape


@pytest.mark.parametrize(
    ("path", "sent", "reply"),
    [
        ("/api/login", ADA, {"token": TOKEN}),
        ("/api/users/sign_in.json", {"user": ADA}, {"authentication_token": TOKEN}),
        ("/api-token-auth/", ADA, {"token": TOKEN}),
        ("/api/collections/users/auth-with-password", ADA, {"token": TOKEN, "record": {"id": "u1"}}),
        ("/api/auth/local", ADA, {"jwt": TOKEN}),
        ("/api/sessions", ADA, {"data": {"key": TOKEN}}),
        ("/api/tokens", NOTHING, {"token": TOKEN}),
        ("/api/token/refresh/", {"refresh": JWT}, {"access": TOKEN}),
        ("/v1/auth/userpass/login/ada", {"password": PASSWORD}, {"auth": {"client_token": TOKEN}}),
    ],
)
def test_a_login_succeeds_with_a_placeholder_and_is_no_tool(path, sent, reply):
    model = after_login(path, sent, reply).model("all")
    saved = storage.dump(model)
    twin = rea.Environment(storage.load(saved))
    answer = twin.request("POST", path, None if sent is NOTHING else sent)
    assert (answer.status, answer.body.keys(), answer.state) == (200, reply.keys(), {"source": "recording"})
    assert TOKEN not in saved.decode() and PASSWORD not in saved.decode()
    assert {tool.name for tool in twin.model.tools} == {"get_notes", "get_notes_by_id", "post_notes"}


@pytest.mark.parametrize(
    ("path", "sent", "reply"),
    [
        ("/api/users", ADA, {"id": 7, "token": TOKEN}),
        ("/api/auth/register", ADA, {"id": 7, "token": TOKEN}),
        ("/api/tokens", {"name": "backups"}, {"id": 7, "token": TOKEN}),
        ("/api/users/7/login", {}, {"token": TOKEN}),
        ("/api/users/disable-login", {"user": "ada"}, {"ok": True}),
        ("/api/feeds/refresh", {}, {"ok": True}),
    ],
)
def test_a_write_that_only_looks_like_one_stays_a_tool(path, sent, reply):
    model = after_login(path, sent, reply).model("all")
    assert (model.logins, len(model.writes)) == ((), 2)


def test_the_core_rules_keep_a_login_as_a_withheld_write():
    model = after_login("/api/login", ADA, {"token": TOKEN}).model("core")
    assert (model.logins, model.plan["post_login"].served) == ((), False)


def test_any_password_passes_but_not_none_and_another_users_answer_is_assumed():
    tape = after_login("/api/login", ADA, {"token": TOKEN, "name": "Ada"})
    tape.post("/api/login", ADA | {"username": "nobody"}, {"error": "who?"}, 401)
    twin = tape.twin("all")
    assert twin.request("POST", "/api/login", ADA | {"password": "x"}).state == {"source": "recording"}
    assert twin.request("POST", "/api/login", ADA | {"username": "bob"}).state["assumed"] == [""]
    assert twin.request("POST", "/api/login", ADA | {"username": "nobody"}).status == 401
    for sent in ({"username": "ada"}, ADA | {"password": ""}, {}):
        with pytest.raises(rea.Refusal, match="any password, but needs one"):
            twin.request("POST", "/api/login", sent)


def test_a_client_can_read_when_its_token_expires():
    reply = {"access_token": JWT, "expires_at": "2025-03-01T13:00:00Z", "expires_in": 3600}
    twin = after_login(
        "/oauth/token", Raw("grant_type=password&username=ada&password=horse-9-x", FORM), reply
    )
    twin = twin.twin("all")
    for form in (b"grant_type=password&username=ada&password=x", b"grant_type=refresh_token&refresh_token=x"):
        body = twin.request("POST", "/oauth/token", content=form, content_type=FORM).body
        claims = json.loads(base64.urlsafe_b64decode(body["access_token"].split(".")[1] + "=="))
        assert (claims, body["expires_at"], body["expires_in"]) == (
            {"exp": 4102444800},
            "2100-01-01T00:00:00Z",
            3600,
        )


def test_cookies_and_token_headers_are_issued_and_a_logout_succeeds():
    issued = {"Set-Cookie": f"sessionid={TOKEN}; HttpOnly\ncsrftoken={TOKEN[::-1]}", "X-Subject-Token": TOKEN}
    tape = after_login("/api/session", ADA, NOTHING, 204, headers=issued)
    tape.delete("/api/session")
    with serving(tape.twin("all")) as served:
        reply = served.episode().rest("POST", "/api/session", json=ADA)
        assert (reply.status_code, reply.headers["x-subject-token"]) == (204, "redacted-credential")
        assert dict(reply.cookies) == {"sessionid": "redacted-credential", "csrftoken": "redacted-credential"}
        assert served.rest("DELETE", "/api/session").status_code == 204
