"""What all of a tool's calls show: optional and borrowed members, envelopes, merges and forms."""

import pytest

from tests.support.collections import Collection, assumed, is_convention, notes, read, refusal, row, unknown
from tests.support.tape import Raw, Tape

FORM = "application/x-www-form-urlencoded"


def test_a_member_that_one_call_left_out_gets_the_default_that_it_showed():
    app = notes(owner="nobody")
    app.create({"title": "Fourth", "owner": "Team North"}, row(4, "Fourth", owner="Team North"))
    app.create({"title": "Fifth"}, row(5, "Fifth", owner="nobody"))
    twin = app.twin()
    plain = twin.request("POST", "/api/notes", {"title": "Other"})
    assert (plain.body, is_convention(plain)) == (row(4, "Other", owner="nobody"), False)
    assert twin.request("POST", "/api/notes", {"title": "More", "owner": "Ida"}).body["owner"] == "Ida"
    assert refusal(twin, "POST", "/api/notes", {"owner": "Ida"}) == "missing_member"


def test_a_default_that_no_call_showed_is_a_convention():
    app = notes(description="")
    app.create({"title": "Fourth", "description": "Long text"}, row(4, "Fourth", description="Long text"))
    answer = app.twin().request("POST", "/api/notes", {"title": "Other"})
    assert (answer.body["description"], is_convention(answer)) == ("", True)


def test_an_update_borrows_a_member_that_a_create_proved():
    app = notes(colour="grey")
    app.create({"title": "Fourth", "colour": "amber"}, row(4, "Fourth", colour="amber"))
    app.update(4, {"title": "Renamed"})
    twin = app.twin()
    assert is_convention(twin.request("PATCH", "/api/notes/1", {"colour": "teal"}))
    assert read(twin, "/api/notes/1") == row(1, colour="teal")
    assert assumed(twin.request("PATCH", "/api/notes/1", {"title": "Other"})) == ["/colour"]
    assert refusal(twin, "PATCH", "/api/notes/1", {"size": 3}) == "member_not_accepted"


def test_a_create_borrows_a_member_that_an_update_proved():
    app = notes(pinned=False)
    app.create({"title": "Fourth"}, row(4, "Fourth", pinned=False))
    app.update(4, {"pinned": True})
    answer = app.twin().request("POST", "/api/notes", {"title": "Other", "pinned": True})
    assert (answer.body["pinned"], is_convention(answer)) == (True, True)


def test_a_member_that_an_update_ignored_is_not_stored():
    app = notes(colour="grey")
    app.create({"title": "Fourth", "colour": "amber"}, row(4, "Fourth", colour="amber"))
    app.update(4, {"title": "Renamed", "colour": "teal"}, {"title": "Renamed"})
    twin = app.twin()
    assert refusal(twin, "PATCH", "/api/notes/1", {"colour": "pink"}) == "unrecorded_value"
    twin.request("PATCH", "/api/notes/1", {"title": "Other", "colour": "teal"})
    assert read(twin, "/api/notes/1") == row(1, "Other", colour="grey")


def test_a_request_envelope_is_unwrapped_and_required():
    app = notes()
    app.create({"note": {"title": "Fourth"}}, row(4, "Fourth"))
    app.update(4, {"note": {"title": "Renamed"}}, {"title": "Renamed"})
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"note": {"title": "Other"}}).body == row(4, "Other")
    assert twin.request("PATCH", "/api/notes/2", {"note": {"title": "New"}}).body == row(2, "New")
    assert refusal(twin, "POST", "/api/notes", {"title": "Bare"}) == "invalid_body"


def test_an_object_is_merged_where_the_recording_merged_it():
    app = notes(style={"font": "serif", "size": 10})
    app.update(1, {"style": {"size": 14}}, {"style": {"font": "serif", "size": 14}})
    answer = app.twin().request("PATCH", "/api/notes/2", {"style": {"font": "mono"}})
    assert answer.body["style"] == {"font": "mono", "size": 10}


def test_an_object_is_replaced_where_the_recording_replaced_it():
    app = notes(style={"font": "serif", "size": 10})
    app.update(1, {"style": {"size": 14}})
    answer = app.twin().request("PATCH", "/api/notes/2", {"style": {"font": "mono"}})
    assert (answer.body["style"], is_convention(answer)) == ({"font": "mono"}, False)


def test_what_only_a_merge_would_keep_of_an_object_is_unknown():
    app = notes(style={"font": "serif", "size": 10})
    app.update(1, {"style": {"font": "sans", "size": 14}})
    twin = app.twin()
    assert unknown(twin.request("PATCH", "/api/notes/2", {"style": {"font": "mono", "size": 9}})) == []
    assert unknown(twin.request("PATCH", "/api/notes/3", {"style": {"font": "mono"}})) == ["/style/size"]


def test_a_put_resets_what_it_is_not_sent_where_the_recording_did():
    app = Collection(row(1, memo="First memo"), row(2, memo="Second memo"), row(3, memo="Third memo"))
    app.update(1, {"title": "Renamed", "memo": "Changed memo"}, method="PUT")
    app.update(2, {"title": "Bare"}, {"title": "Bare", "memo": ""}, method="PUT")
    assert app.twin().request("PUT", "/api/notes/3", {"title": "Other"}).body == row(3, "Other", memo="")


def test_a_form_body_is_stored_with_the_fields_types():
    app = notes(size=5)
    app.create(Raw("title=Fourth+one&size=40", FORM), row(4, "Fourth one", size=40))
    twin = app.twin()
    answer = twin.request("POST", "/api/notes", content=b"title=Caf%C3%A9&size=7", content_type=FORM)
    assert answer.body == read(twin, "/api/notes/4") == row(4, "Café", size=7)


def test_a_kind_that_differs_for_most_entities_takes_a_new_value():
    kinds = ("http", "smtp", "redis", "mysql", "sftp")
    app = Collection(*(row(id, type=kind) for id, kind in enumerate(kinds, 1)))
    app.create({"title": "Sixth", "type": "ftp"}, row(6, "Sixth", type="ftp"))
    assert app.twin().request("POST", "/api/notes", {"title": "Other", "type": "ldap"}).body["type"] == "ldap"


def test_a_member_that_a_refusal_did_not_miss_is_optional():
    app = Collection(*(row(id, port=80 + id, note=None) for id in (1, 2, 3)))
    app.create({"title": "Fourth", "port": 25}, row(4, "Fourth", port=25, note=None))
    assert refusal(app.twin(), "POST", "/api/notes", {"title": "Other"}) == "missing_member"
    app.tape.post("/api/notes", {}, {"missing": ["title"]}, 422)
    answer = app.twin().request("POST", "/api/notes", {"title": "Other"})
    assert (answer.body["port"], is_convention(answer)) == (None, True)


def test_a_secret_is_a_mask_when_sent_and_a_blank_when_not():
    app = notes(password=None)
    app.create({"title": "Fourth", "password": "correct horse"}, row(4, "Fourth", password="***"))
    app.create({"title": "Fifth"}, row(5, "Fifth", password=None))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "A", "password": "other"}).body["password"] == "***"
    assert twin.request("POST", "/api/notes", {"title": "B"}).body["password"] is None


def test_a_refusal_of_a_value_is_not_taken_for_one_of_a_missing_member():
    app = Collection(*(row(id, rank=10 + id, owner=f"owner {id}") for id in (1, 2, 3)))
    app.create({"title": "Fourth", "rank": 2, "owner": "ada"}, row(4, "Fourth", rank=2, owner="ada"))
    app.tape.post("/api/notes", {"title": "Fifth", "rank": -1}, {"error": "rank is too low"}, 400)
    assert refusal(app.twin(), "POST", "/api/notes", {"title": "Other", "rank": 3}) == "missing_member"


def test_a_login_that_is_taken_is_refused():
    app = Collection({"id": 1, "login": "ada"}, {"id": 2, "login": "omar"})
    app.create({"login": "kenji"}, {"id": 3, "login": "kenji"})
    assert refusal(app.twin(), "POST", "/api/notes", {"login": "ada"}) == "conflict"


@pytest.mark.parametrize("media_type", [FORM, "text/plain"])
def test_json_under_another_media_type_is_learned_without_its_secrets(media_type):
    app = notes()
    app.rows[4] = row(4, "Fourth")
    sent = Raw('{"title": "Fourth", "password": "correct-horse-battery"}', media_type)
    app.tape.post("/api/notes", sent, app.rows[4])
    app.look()
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "Other", "password": "x"}).body == row(4, "Other")
    assert "correct-horse" not in repr(twin.model)


def test_a_field_that_only_the_list_leaves_out_is_not_optional():
    tape = Tape()
    tape.get("/api/notes", [row(1), row(2)])
    tape.get("/api/notes/1", row(1, body="Two litres"))
    tape.post("/api/notes", {"title": "Third", "body": "Soon"}, row(3, "Third", body="Soon"))
    tape.get("/api/notes/3", row(3, "Third", body="Soon"))
    assert unknown(tape.twin("all").request("GET", "/api/notes/2")) == ["/body"]


def test_an_edit_form_may_send_back_a_clock_that_the_application_then_sets():
    app = Collection(*(row(id, updated_at=f"2024-01-0{id}T00:00:00Z") for id in (1, 2, 3)))
    edited = {"title": "Renamed"}
    app.update(1, app.rows[1] | edited, edited | {"updated_at": app.tape.now()}, "PUT")
    answer = app.twin().request("PUT", "/api/notes/2", app.rows[2] | {"title": "Other"})
    assert (answer.body["title"], answer.body["updated_at"][:4]) == ("Other", "2025")
    assert is_convention(answer)


def test_an_envelopes_status_is_not_the_field_of_that_name():
    tape, rows = Tape(), [row(1, status="open"), row(2, status="closed")]
    tape.get("/api/notes", {"status": "success", "data": rows})
    rows.append(row(3, "Third", status="open"))
    tape.post("/api/notes", {"title": "Third", "status": "open"}, {"status": "success", "data": rows[2]})
    tape.get("/api/notes", {"status": "success", "data": rows})
    twin = tape.twin("all")
    twin.request("POST", "/api/notes", {"title": "New", "status": "closed"})
    assert read(twin, "/api/notes")["data"][-1] == row(3, "New", status="closed")
