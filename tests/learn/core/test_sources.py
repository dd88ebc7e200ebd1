"""What each read shows: an item, a list, a document, or a reason for none of them."""

import base64

import pytest

from tests.support.notes import ITEM, LIST, NOTES, note, started
from tests.support.tape import Raw, Tape


def identity(tape):
    found = tape.learned().types[NOTES]
    return found["id_field"], found["id_basis"]


def test_the_identity_is_the_field_that_every_item_read_repeats():
    tape = Tape()
    tape.get(f"{NOTES}/1", {"id": 1, "number": 1})
    tape.get(f"{NOTES}/2", {"id": 70, "number": 2})
    assert identity(tape) == ("number", "path-parameter")


@pytest.mark.parametrize("wrap", [lambda n: n, lambda n: {"data": n, "ok": True}, lambda n: [n]])
def test_an_item_is_the_root_one_member_or_an_only_element(wrap):
    tape = Tape()
    tape.get(f"{NOTES}/1", wrap(note(1)))
    assert tape.learned().entities[f"{NOTES}/1"]["fields"] == note(1)
    assert tape.twin().call(ITEM, {"id": 1}).body == wrap(note(1))


@pytest.mark.parametrize(
    ("items", "field"),
    [
        ([{"name": "a", "uuid": "u", "id": 1}], "id"),
        ([{"name": "a", "slug": "s"}], "slug"),
        ([{"id": 1, "key": "a"}, {"id": 1, "key": "b"}], "key"),
        ([{"id": 1, "pk": 5}, {"pk": 6}], "pk"),
        ([{"id": None, "_id": "a"}], "_id"),
    ],
)
def test_a_list_takes_the_first_identity_name_that_all_its_items_carry_distinctly(items, field):
    tape = Tape()
    tape.get(NOTES, items)
    assert identity(tape) == (field, "field-name")


def test_ids_are_strings_and_keep_every_digit():
    learned = started(note(2**63 + 1), note(2**63 + 2)).learned()
    assert [entity["id"] for entity in learned.entities.values()] == [str(2**63 + 1), str(2**63 + 2)]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ([], "no-identity"),
        ([{"title": "a"}], "no-identity"),
        ({"uptime": 5}, "not-entity"),
        (["a", "b"], "not-entity"),
        ({"id": 1, "items": [note(1)]}, "not-entity"),
        (Raw(None), "body-unusable"),
        (Raw('[{"id": 1'), "body-unusable"),
        (Raw('[{"id": 1, "x": 0.12345678901234567890}]'), "body-unusable"),
        (Raw('[{"id": 1, "__proto__": {}}]'), "body-unusable"),
        (Raw(f'[{{"id": 1, "x": "{"é" * 128 * 1024}"}}]'), "body-unusable"),
        (Raw('[{"id": 1}]', "application/vnd.api+json; charset=utf-8"), "list"),
    ],
    ids=range(11),
)
def test_reasons_for_a_recorded_view(reply, reason):
    tape = Tape()
    tape.get("/api/health", {"ok": True})
    tape.get(NOTES, reply)
    assert tape.learned().shape(LIST) == reason


def test_a_body_of_just_256_kib_is_used():
    tape = Tape()
    tape.get(NOTES, Raw('[{"id": 1}]'.ljust(256 * 1024)))
    assert tape.learned().shape(LIST) == "list"


def test_an_item_that_does_not_repeat_its_path_has_no_identity():
    tape = Tape()
    tape.get(f"{NOTES}/1", note(8))
    assert tape.learned().shape(ITEM) == "no-identity"


def test_a_failed_read_is_no_initial_recording():
    tape = Tape()
    tape.get(NOTES, [note(1)], 500)
    assert tape.learned().shape(LIST) == "no-init-recording"


@pytest.mark.parametrize("name", ["fields", "fields[notes]", "select", "$select"])
def test_a_projected_read_is_left_out_and_replayed(name):
    tape = started()
    projected = tape.get(f"{NOTES}/1?{name}=title", {"title": "Note 1"})
    assert tape.learned().views[ITEM]["projected_record_ordinals"] == [projected]
    twin = tape.twin()
    answer = twin.call(ITEM, {"id": 1, name: "title"})
    assert (answer.body, answer.state["source"]) == ({"title": "Note 1"}, "recording")
    assert twin.call(ITEM, {"id": 2, name: "id"}).state["source"] == "recording"
    assert twin.call(ITEM, {"id": 2}).body == note(2)


def test_a_projected_call_for_an_entity_that_is_not_held_is_not_replayed():
    tape = started()
    tape.get(f"{NOTES}/1?fields=title", {"title": "Note 1"})
    tape.gone(f"{NOTES}/9")
    assert tape.twin().call(ITEM, {"id": 8, "fields": "title"}).status == 404


def test_another_parameter_does_not_excuse_a_read_without_the_item():
    tape = started()
    tape.get(f"{NOTES}/1?only=title", {"title": "Note 1"})
    assert tape.learned().shape(ITEM) == "no-identity"


@pytest.mark.parametrize("value", [{"theme": "dark"}, {"id": 1, "name": "me"}, ["a", "b"]])
def test_a_written_path_whose_reads_are_no_entities_is_a_document(value):
    tape = Tape()
    read = tape.get("/api/settings", value)
    tape.put("/api/settings", value)
    learned = tape.learned()
    assert learned.shape("get_settings") == "document"
    assert learned.result["documents"] == [
        {"tool": "get_settings", "path": "/api/settings", "value": value, "record_ordinal": read}
    ]


@pytest.mark.parametrize(("path", "method"), [("/api/settings", "DELETE"), ("/api/settings/4", "PUT")])
def test_a_path_that_is_only_deleted_or_is_item_shaped_is_no_document(path, method):
    tape = Tape()
    tape.get(path, {"theme": "dark"})
    tape.call(method, path, {"theme": "light"}, status=204)
    learned = tape.learned()
    assert learned.result["documents"] == []
    assert [view["shape"] for view in learned.views.values()] == ["recorded"]


@pytest.mark.parametrize(
    ("held", "shape"), [({"theme": "dark", "pins": []}, "document"), ({"items": []}, "no-identity")]
)
def test_an_empty_array_makes_no_list_of_an_object_whose_members_are_posted(held, shape):
    tape = Tape()
    tape.get("/api/settings", held)
    tape.post("/api/settings", {"theme": "light"})
    assert tape.learned().shape("get_settings") == shape


def test_a_projection_parameter_that_always_returned_the_item_is_served_from_the_state():
    tape = started()
    tape.get(f"{NOTES}/1?fields=all", note(1))
    assert tape.twin().call(ITEM, {"id": 2, "fields": "all"}).body == note(2)


def test_a_body_that_is_not_utf_8_is_unusable():
    tape = Tape()
    tape.get("/api/health", {"ok": True})
    tape.get(NOTES, Raw(base64.b64encode(b'[{"id": 1, "title": "caf\xe9"}]').decode()))
    tape.entries[-1]["response"]["content"] |= {"encoding": "base64", "size": 28}
    assert tape.learned().shape(LIST) == "body-unusable"
