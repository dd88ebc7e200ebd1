import pytest

from tests.support.tape import NOTHING, Raw, Tape, refused

SETTINGS = "/api/settings"
READ, WRITE = "get_settings", "patch_settings"


def recorded(held, *calls, method="PATCH", reply=NOTHING):
    """Each call is what was sent, and what the next read showed."""
    tape = Tape()
    tape.get(SETTINGS, held)
    for sent, shown in calls:
        tape.call(method, SETTINGS, sent, reply)
        tape.get(SETTINGS, shown)
    return tape


def after(tape, method, body):
    twin = tape.twin()
    answer = twin.request(method, SETTINGS, body)
    assert answer.state == {"source": "state", "view": "document-write", "path": SETTINGS}
    assert twin.state()["rea_state"]["documents"][0]["value"] == twin.call(READ).body
    return twin.call(READ).body


@pytest.mark.parametrize("method", ["PATCH", "POST"])
def test_members_are_merged(method):
    tape = recorded({"a": 1, "b": 1}, ({"a": 2}, {"a": 2, "b": 1}), method=method)
    assert after(tape, method, {"a": 9}) == {"a": 9, "b": 1}


def test_a_put_replaces_them_and_requires_all():
    tape = recorded({"a": 1, "b": 1, "c": 1}, ({"a": 2, "b": 2}, {"a": 2, "b": 2}), method="PUT")
    assert after(tape, "PUT", {"a": 9, "b": 9}) == {"a": 9, "b": 9}
    assert refused(tape.twin(), "put_settings", body={"a": 9}).code == "missing_member"


def test_a_put_does_not_require_what_a_recorded_call_left_out():
    tape = recorded(
        {"a": 1, "b": 1}, ({"a": 2, "b": 2}, {"a": 2, "b": 2}), ({"a": 3}, {"a": 3}), method="PUT"
    )
    assert after(tape, "PUT", {"a": 9}) == {"a": 9}


def test_every_call_writes_at_the_object_that_holds_most_of_the_exemplars_members():
    tape = recorded(
        {"a": 0, "c": 0, "ui": {"a": 1, "b": 1}},
        ({"a": 2, "b": 2}, {"a": 0, "c": 0, "ui": {"a": 2, "b": 2}}),
        ({"c": 3}, {"a": 0, "c": 0, "ui": {"a": 2, "b": 2, "c": 3}}),
    )
    assert after(tape, "PATCH", {"c": 9}) == {"a": 0, "c": 0, "ui": {"a": 1, "b": 1, "c": 9}}


@pytest.mark.parametrize(
    ("reply", "served"),
    [
        ({"a": 2, "b": 1}, {"a": 9, "b": 1}),
        ({"a": 2, "ok": True}, {"a": 9, "ok": True}),
        ({"ok": 1}, {"ok": 1}),
    ],
)
def test_a_response_that_shows_the_members_follows_the_call(reply, served):
    twin = recorded({"a": 1, "b": 1}, ({"a": 2}, {"a": 2, "b": 1}), reply=reply).twin()
    assert twin.request("PATCH", SETTINGS, {"a": 9}).body == served


@pytest.mark.parametrize(
    "calls",
    [
        [({"a": "2"}, {"a": "2"})],
        [({"a": 2}, {"a": 2}), ({"a": "3"}, {"a": 3})],
        [({"a": 2}, {"a": 2}), ([], {"a": 2})],
    ],
)
def test_a_recorded_body_that_serving_would_refuse(calls):
    assert recorded({"a": 1}, *calls).learned().verdict(WRITE) == "unexplained-change"


@pytest.mark.parametrize(
    ("shown", "verdict"), [({"a": 3, "b": 1}, "contradicted"), ({"a": 2, "b": 5}, "contradicted")]
)
def test_a_read_that_shows_something_else(shown, verdict):
    assert recorded({"a": 1, "b": 1}, ({"a": 2}, shown)).learned().verdict(WRITE) == verdict


def test_a_write_that_changed_nothing_is_not_confirmed():
    assert recorded({"a": 1}, ({"a": 1}, {"a": 1})).learned().verdict(WRITE) == "unconfirmed"


@pytest.mark.parametrize(("sent", "verdict"), [({"a": 3}, "unconfirmed"), ({"b": 3}, "served")])
def test_a_later_write_erases_the_members_that_it_sets(sent, verdict):
    tape = recorded({"a": 1, "b": 1})
    tape.patch(SETTINGS, {"a": 2})
    tape.post(SETTINGS, sent)
    tape.get(SETTINGS, {"a": 2, "b": 1} | sent)
    learned = tape.learned()
    assert (learned.verdict(WRITE), learned.verdict("post_settings")) == (verdict, "served")


def test_a_put_at_the_root_erases_everything():
    tape = recorded({"a": 1, "ui": {"b": 1}})
    tape.patch(SETTINGS, {"b": 2})
    tape.put(SETTINGS, {"a": 3})
    tape.get(SETTINGS, {"a": 3})
    learned = tape.learned()
    assert (learned.verdict(WRITE), learned.verdict("put_settings")) == ("unconfirmed", "served")


def test_a_write_is_served_only_at_the_path_of_the_document():
    tape = Tape()
    tape.get("/api/users/1/prefs", {"a": 1})
    tape.get("/api/users/2/prefs", {"a": 5})
    tape.patch("/api/users/1/prefs", {"a": 2})
    tape.get("/api/users/1/prefs", {"a": 2})
    twin = tape.twin()
    assert refused(twin, "patch_users_prefs", user_id=2, body={"a": 9}).code == "other_path"
    twin.call("patch_users_prefs", {"user_id": 1, "body": {"a": 9}})
    answers = [twin.call("get_users_prefs", {"user_id": id}) for id in (1, 2)]
    assert [(a.body["a"], a.state["source"]) for a in answers] == [(9, "state"), (5, "recording")]


def test_a_write_recorded_at_another_path_is_not_modelled():
    tape = Tape()
    tape.get("/api/users/1/prefs", {"a": 1})
    tape.patch("/api/users/2/prefs", {"a": 2})
    tape.get("/api/users/2/prefs", {"a": 2})
    tape.get("/api/users/1/prefs", {"a": 1})
    learned = tape.learned()
    assert (learned.writes["patch_users_prefs"]["effect"], learned.verdict("patch_users_prefs")) == (
        "document",
        "unconfirmed",
    )


@pytest.mark.parametrize(("reply", "status"), [({"error": "busy"}, 503), (Raw(None), 200)])
def test_a_read_that_failed_or_was_not_kept_checks_nothing(reply, status):
    tape = recorded({"a": 1}, ({"a": 2}, {"a": 2}))
    tape.patch(SETTINGS, {"a": 3})
    tape.get(SETTINGS, reply, status)
    assert tape.learned().verdict(WRITE) == "served"


def test_a_new_member_keeps_the_type_that_it_was_first_sent_with():
    tape = recorded({"a": 1}, ({"b": 2}, {"a": 1, "b": 2}), ({"b": "3"}, {"a": 1, "b": "3"}))
    assert tape.learned().verdict(WRITE) == "unexplained-change"


def test_a_document_with_no_object_takes_no_members():
    assert recorded(["a"], ({"b": 2}, ["a", "b"])).learned().verdict(WRITE) == "no-state-target"


def test_a_merge_needs_a_member_and_may_answer_with_nothing():
    tape = recorded({"a": 1}, ({"a": 2}, {"a": 2}))
    assert refused(tape.twin(), WRITE, body={}).code == "missing_member"
    assert tape.learned().writes[WRITE]["response"] == "empty"


def test_a_read_without_the_recorded_query_is_replayed():
    tape = Tape()
    tape.get(f"{SETTINGS}?for=me", {"a": 1})
    tape.patch(SETTINGS, {"a": 2})
    sources = [tape.twin().call(READ, arguments).state["source"] for arguments in ({"for": "me"}, {})]
    assert sources == ["state", "recording"]


def test_a_call_at_another_path_has_no_say_in_the_plan_and_casts_doubt():
    tape = Tape()
    tape.get("/api/users/2", {"id": 2, "bio": "a", "seen": False})
    tape.get("/api/users/1/prefs", {"a": 1})
    tape.patch("/api/users/2", {"bio": "b"}, {"id": 2, "bio": "b", "seen": False})
    tape.patch("/api/users/2/prefs", {"a": "text"})
    tape.get("/api/users/2", {"id": 2, "bio": "b", "seen": True})
    tape.patch("/api/users/1/prefs", {"a": 2})
    tape.get("/api/users/1/prefs", {"a": 2})
    learned = tape.learned()
    assert (learned.verdict("patch_users_by_id"), learned.verdict("patch_users_prefs")) == (
        "served",
        "served",
    )


def test_a_put_at_a_member_erases_nothing_beside_it():
    tape = recorded({"a": 1, "ui": {"b": 1}})
    tape.patch(SETTINGS, {"a": 2})
    tape.put(SETTINGS, {"b": 3})
    tape.get(SETTINGS, {"a": 2, "ui": {"b": 3}})
    assert tape.learned().verdict(WRITE) == "served"


def test_a_put_is_confirmed_by_the_member_that_it_removed():
    tape = recorded({"a": 1, "b": 1}, ({"a": 1}, {"a": 1}), method="PUT")
    assert tape.learned().verdict("put_settings") == "served"
