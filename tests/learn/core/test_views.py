"""A view is kept only when it reproduces its recordings, and requires what they all carried."""

from tests.support.notes import ITEM, LIST, NOTES, create, note, started
from tests.support.tape import Tape, refused


def test_member_order_does_not_matter():
    tape = Tape()
    tape.get(f"{NOTES}/1", {"data": note(1), "a": 1, "b": 2})
    tape.get(f"{NOTES}/2", {"b": 2, "a": 1, "data": {"title": "Note 2", "id": 2}})
    assert tape.learned().shape(ITEM) == "item"


def test_an_envelope_that_follows_the_entity_is_replayed():
    tape = Tape()
    tape.get(f"{NOTES}/1", {"data": note(1), "can_edit": True})
    tape.get(f"{NOTES}/2", {"data": note(2), "can_edit": False})
    assert tape.learned().shape(ITEM) == "envelope-varies"
    answer = tape.twin().call(ITEM, {"id": 1})
    assert (answer.body["can_edit"], answer.state) == (True, {"source": "recording"})


def test_a_view_that_would_show_a_field_its_recording_lacked_is_replayed():
    tape = started(note(1, pinned=True), note(2, pinned=False))
    tape.get(f"{NOTES}/2", note(2))
    learned = tape.learned()
    assert (learned.shape(ITEM), learned.shape(LIST)) == ("fields-differ", "list")


def test_a_list_that_names_an_entity_twice_is_replayed():
    assert started(note(1), note(1)).learned().shape(LIST) == "list-differs"


def test_a_list_whose_items_move_with_the_query_is_replayed():
    tape = Tape()
    tape.get(NOTES, {"items": [note(1)]})
    tape.get(f"{NOTES}?brief=1", {"items": [1], "included": [note(1)]})
    assert tape.learned().shape(LIST) == "envelope-varies"


def test_a_document_that_depends_on_the_query_is_replayed():
    tape = Tape()
    tape.get("/api/settings?for=a", {"theme": "dark"})
    tape.get("/api/settings?for=b", {"theme": "light"})
    tape.put("/api/settings", {"theme": "blue"})
    assert tape.learned().shape("get_settings") == "query-varies"


def test_an_entity_that_lacks_a_required_field_is_refused():
    tape = Tape()
    tape.get(NOTES, [note(1), note(2), note(3)])
    tape.get(f"{NOTES}/1", note(1, body="a", pinned=True))
    tape.get(f"{NOTES}/2", note(2, body="b"))
    twin = tape.twin()
    assert twin.call(ITEM, {"id": 2}).body == note(2, body="b")
    assert "lacks body," in refused(twin, ITEM, id=3).message


def omitting_an_empty_member(query=""):
    tape = started(note(1, tags=["a"]))
    tape.post(NOTES, {"title": "Bare"}, note(2, "Bare"))
    tape.get(f"{NOTES}/2{query}", note(2, "Bare"))
    return tape


def test_once_a_checked_read_omits_a_field_no_view_of_the_type_requires_it():
    twin = omitting_an_empty_member().twin()
    twin.request("POST", NOTES, {"title": "Mine"})
    assert twin.call(LIST).body == [note(1, tags=["a"]), note(2, "Mine")]
    assert twin.call(ITEM, {"id": 2}).body == note(2, "Mine")


def test_a_list_read_relaxes_too():
    tape = started(note(1, tags=["a"]))
    tape.post(NOTES, {"title": "Bare"}, note(2, "Bare"))
    tape.get(NOTES, [note(1, tags=["a"]), note(2, "Bare")])
    assert tape.learned().views[ITEM]["required_fields"] == ["id", "title"]


def test_a_projected_read_neither_relaxes_nor_checks():
    learned = omitting_an_empty_member("?fields=id,title").learned()
    assert learned.views[ITEM]["required_fields"] == ["id", "title", "tags"]
    assert learned.verdict("post_notes") == "unconfirmed"


def test_a_read_of_an_entity_that_is_not_held_does_not_relax():
    tape = started(note(1, tags=["a"]))
    create(tape, {"title": "New"}, note(2, "New", tags=[]))
    tape.get(f"{NOTES}/40", note(40))
    assert "tags" in tape.learned().views[ITEM]["required_fields"]


def test_a_filtered_list_of_an_entity_that_is_not_held_is_replayed():
    tape = Tape()
    tape.get(f"{NOTES}?tag=a", [note(1), note(2)])
    tape.get(f"{NOTES}/1", note(1))
    tape.gone(f"{NOTES}/2")
    learned = tape.learned()
    assert (learned.shape(LIST), learned.shape(ITEM)) == ("list-differs", "item")


def test_a_read_relaxes_other_views_for_a_field_that_its_own_did_not_require():
    tape = started(note(1, tags=["a"]))
    tape.get(f"{NOTES}/2", note(2))
    create(tape, {"title": "Bare"}, note(3, "Bare"))
    assert tape.learned().views[LIST]["required_fields"] == ["id", "title"]


def test_a_field_that_an_earlier_repeat_lacked_is_not_required():
    tape = started()
    tape.get(f"{NOTES}/1", note(1, pinned=True))
    assert tape.learned().views[ITEM]["required_fields"] == ["id", "title"]


def test_another_types_views_still_require_the_field():
    tape = omitting_an_empty_member()
    tape.get("/api/users", [{"id": 1, "tags": ["a"]}])
    assert tape.learned().views["get_users"]["required_fields"] == ["id", "tags"]
