"""Credentials that look like something harmless, and must not pass for it."""

import pytest

from tests.support.har import capture_of, entry

TOKEN = "9f8b7c6d5e4f3a2b1c0d9e8f7a6b5c4d"
PASSWORD = "Summer2024!"


def logged_in_and_out(headers, reply_headers=None):
    logged_in = entry("POST /api/sessions", {"id": TOKEN}, sent={"user": "ada"}, reply_headers=reply_headers)
    return TOKEN, [logged_in, entry(f"DELETE /api/sessions/{TOKEN}", {}, headers=headers)]


def echoed(password):
    reply = {"detail": [{"input": password}]}
    return password, [entry("POST /api/users", reply, sent={"password": password}, status=422)]


def tried_twice(name, value):
    return value, [entry(f"GET /api/me?{name}={each}", {"ok": each == value}) for each in ("wrong", value)]


def sent_as_text(body):
    write = entry("POST /api/vars", {}, sent=body)
    write["request"]["postData"]["mimeType"] = "text/plain"
    return [write]


LEAKS = {
    "a session in a header": logged_in_and_out({"X-Session-Id": TOKEN}),
    "a session in a cookie named as an id": logged_in_and_out({"Cookie": f"login_id={TOKEN}"}),
    "a session in a hidden cookie": logged_in_and_out(
        {"Cookie": f"shop={TOKEN}"}, {"Set-Cookie": f"shop={TOKEN}; HttpOnly"}
    ),
    "a numeric ticket": (
        "73920184756",
        [entry(reply={"current": "73920184756"}, headers={"Cookie": "auth_tkt=73920184756"})],
    ),
    "a passphrase": echoed("correct horse battery staple"),
    "a password of letters": echoed("sunshinedragon"),
    "a password in a query": tried_twice("pass", "hunter2"),
    "a token of words": tried_twice("token", "alice-secret"),
    "a pair with two labels": (
        PASSWORD,
        [entry(reply=[{"type": "auth", "name": "DB_PASSWORD", "value": PASSWORD}])],
    ),
    "a pair with an escaped label": (PASSWORD, [entry(reply=[{"name": "clé_password", "value": PASSWORD}])]),
    "an array sent as text": (PASSWORD, sent_as_text([1, {"name": "DB_PASSWORD", "value": PASSWORD}])),
    "a setting in an error": (
        "sunshine",
        [entry(reply={"error": "no route: host=db password=sunshine"}, status=500)],
    ),
}


@pytest.mark.parametrize("case", LEAKS)
def test_it_does_not_reach_evidence(case):
    secret, entries = LEAKS[case]
    assert secret in repr(entries)
    assert secret not in repr(capture_of(*entries, entry(reply=[])))


@pytest.mark.parametrize("cookie", ["login_at=2025-01-02T10:00:00Z", "login=ada1815xx"])
def test_a_cookie_about_a_login_is_not_its_credential(cookie):
    value = cookie.partition("=")[2]
    assert value in repr(capture_of(entry(reply={"last": value}, headers={"Cookie": cookie})).records)
