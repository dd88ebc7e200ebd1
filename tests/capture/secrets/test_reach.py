import json

import pytest

from tests.support.har import capture_of, entry

ID = "64f1a2b3c4d5e6f7a8b9c0d1"
OTHER_ID = "74f1a2b3c4d5e6f7a8b9c0d2"


def is_kept(value, *entries):
    return value in repr(capture_of(*entries).records)


@pytest.mark.parametrize("name", ["ajs_user_id", "last", "session_id"])
def test_another_origins_cookie_does_not_replace_an_identity(name):
    read = entry(f"GET /api/notes/{ID}", {"id": ID})
    tracker = entry("GET https://cdn.other.test/a.js", headers={"Cookie": f"{name}={ID}"})
    assert capture_of(read, tracker).records[0] == capture_of(read).records[0]


def test_a_random_cookie_is_followed_on_its_own_origin_only():
    cookie = {"Cookie": f"visitor={ID}"}
    read = entry(reply={"owner_id": ID})
    assert is_kept(ID, read, entry("GET https://cdn.other.test/a.js", headers=cookie))
    assert not is_kept(ID, read, entry("GET /a.js", headers=cookie))


def test_a_session_cookie_is_followed_to_other_origins():
    report = entry("POST https://logs.other.test/events", {}, sent={"context": ID})
    assert not is_kept(ID, entry(reply=[], headers={"Cookie": f"app_session={ID}"}), report)


@pytest.mark.parametrize("headers", [{"Cookie": f"lastProject={ID}"}, {"X-Project-Key": ID}])
def test_an_identity_that_the_api_uses_is_no_credential(headers):
    assert is_kept(ID, entry(f"GET /api/projects/{ID}", {"id": ID}, headers=headers))


def test_a_session_cookie_is_a_credential_even_where_the_api_uses_it_as_an_identity():
    assert not is_kept(ID, entry(f"GET /api/sessions/{ID}", {"id": ID}, headers={"Cookie": f"sid={ID}"}))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("lastProjectKey", "MARKETING"),
        ("lastProjectKey", "web-shop-2"),
        ("author", "Jane Smith"),
        ("author", "jane@app.test"),
        ("sessionView", "in-progress"),
    ],
)
def test_a_preference_in_a_cookie_is_not_followed(name, value):
    assert is_kept(value, entry(reply={"shown": value}, headers={"Cookie": f"{name}={value}"}))


@pytest.mark.parametrize("words", ["Confidential", "open sesame", "Contraseña:"])
def test_words_are_replaced_only_where_they_were_found(words):
    translations = entry("GET /locales/en.json", {"newPassword": words})
    found, elsewhere = capture_of(translations, entry(reply={"label": words})).records
    assert json.loads(found.response.text)["newPassword"].startswith("redacted-")
    assert json.loads(elsewhere.response.text) == {"label": words}


@pytest.mark.parametrize("password", ["Sunshine!", "sunshine42", "kqzxwvbtrm", "blue-horse-staple"])
def test_a_password_that_is_no_plain_word_is_followed(password):
    assert not is_kept(password, entry("POST /login", {"echo": password}, sent={"password": password}))


def test_a_word_that_addresses_an_entity_is_its_identity():
    read = entry("GET /api/invites/workshop", {"token": "workshop"})
    invites = [{"token": "workshop"}, {"token": "board"}]
    assert (
        json.loads(capture_of(entry("GET /api/invites", invites), read).records[0].response.text) == invites
    )


def test_a_declared_word_is_followed():
    assert "Confidential" not in repr(capture_of(entry(reply=["Confidential"]), secrets=["Confidential"]))


def test_a_random_session_id_is_a_credential():
    assert not is_kept(ID, entry("POST /login", {"session_id": ID}), entry(reply={"sessionId": ID}))


@pytest.mark.parametrize(
    "sign",
    [
        entry(f"GET /api/chats/{ID}/messages", []),
        entry("GET /api/chats", [{"id": ID}]),
        entry("GET /api/chats", [{"session_id": ID}, {"session_id": OTHER_ID}]),
    ],
)
def test_a_session_id_that_names_an_entity_is_kept(sign):
    assert is_kept(ID, entry("GET /api/messages/1", {"id": 1, "session_id": ID}), sign)
