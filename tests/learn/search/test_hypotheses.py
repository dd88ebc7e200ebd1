"""Inputs that are stored in another form."""

import base64
import uuid

import pytest

from tests.support.collections import Collection, is_convention, notes, read, refusal, row, unknown

# The member, two recorded values with what each stored, and a new value with what it must store.
FORMS = {
    "renamed": ("body", [("First text", "First text"), ("Other text", "Other text")], ("x", "x")),
    "nested": ("kept", [("First", {"raw": "First"}), ("Other", {"raw": "Other"})], ("x", {"raw": "x"})),
    "folded": ("kept", [("Ab Cd!", "ab cd!"), ("EF Gh?", "ef gh?")], ("X Y.", "x y.")),
    "trimmed": ("kept", [("  Ab Cd ", "Ab Cd"), (" Ef Gh", "Ef Gh")], ("X y   ", "X y")),
    "a number": ("kept", [("40", 40), ("75", 75)], ("9", 9)),
    "text": ("kept", [(40, "40"), (75, "75")], (9, "9")),
    "split": ("kept", [("ab, cd", ["ab", "cd"]), ("ef", ["ef"])], ("x,y,z", ["x", "y", "z"])),
    "in markup": ("kept", [("First", "<p>First</p>"), ("Other", "<p>Other</p>")], ("xyz", "<p>xyz</p>")),
    "each named": (
        "kept",
        [(["red", "blue"], [{"name": "red"}, {"name": "blue"}]), (["teal"], [{"name": "teal"}])],
        (["a", "b", "c"], [{"name": "a"}, {"name": "b"}, {"name": "c"}]),
    ),
}


@pytest.mark.parametrize("calls", [1, 2])
@pytest.mark.parametrize("form", FORMS)
def test_a_create_stores_another_value_in_the_recorded_form(form, calls):
    member, recorded, (sent, stored) = FORMS[form]
    app = notes(kept=None)
    for id, (given, kept) in enumerate(recorded[:calls], 4):
        app.create({"title": row(id)["title"], member: given}, row(id, kept=kept))
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "New", member: sent})
    assert read(twin, "/api/notes/4") == row(4, "New", kept=stored)


@pytest.mark.parametrize("calls", [1, 2])
@pytest.mark.parametrize("form", FORMS)
def test_an_update_stores_another_value_in_the_recorded_form(form, calls):
    member, recorded, (sent, stored) = FORMS[form]
    app = notes(kept=None)
    for id, (given, kept) in enumerate(recorded[:calls], 1):
        app.update(id, {member: given}, {"kept": kept})
    twin = app.twin()
    twin.request("PATCH", "/api/notes/3", {member: sent})
    assert read(twin, "/api/notes/3") == row(3, kept=stored)


def test_a_value_on_which_rival_forms_differ_is_a_convention():
    app = notes(code="aa")
    app.update(1, {"code": "ABCD"}, {"code": "abcd"})
    assert is_convention(app.twin().request("PATCH", "/api/notes/2", {"code": "WXYZ"}))
    app.update(3, {"code": "EFGH"}, {"code": "efgh"})
    twin = app.twin()
    assert not is_convention(twin.request("PATCH", "/api/notes/2", {"code": "WXYZ"}))
    assert is_convention(twin.request("PATCH", "/api/notes/2", {"code": "WX YZ"}))


def test_a_form_that_no_rule_explains_works_for_the_recorded_value_alone():
    app = notes(level=1)
    app.update(1, {"level": "urgent"}, {"level": 9})
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/2", {"level": "urgent"}).body["level"] == 9
    assert unknown(twin.request("PATCH", "/api/notes/2", {"level": "low"})) == ["/level"]


def test_a_create_does_not_store_the_recorded_result_for_another_value():
    app = Collection(row(1, level=1), row(2, level=5), row(3, level=1))
    app.create({"title": "Fourth", "level": "urgent"}, row(4, "Fourth", level=9))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "New", "level": "urgent"}).body["level"] == 9
    assert unknown(twin.request("POST", "/api/notes", {"title": "New", "level": "low"})) == ["/level"]


def test_an_id_is_stored_as_a_copy_that_follows_its_entity():
    ada, bob = {"id": 21, "name": "Ada Byron"}, {"id": 22, "name": "Bob Stone"}
    users = Collection(ada, bob, path="/api/users")
    app = Collection(row(1, user=ada), row(2, user=bob), tape=users.tape)
    app.create({"title": "Third", "user_id": 21}, row(3, "Third", user=ada))
    users.update(21, {"name": "Ada King"})
    for id in (1, 3):
        app.change(id, user=users.rows[21])
    app.look()
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "New", "user_id": 22}).body["user"] == bob
    twin.request("PATCH", "/api/users/22", {"name": "Bob Hill"})
    assert [note["user"]["name"] for note in read(twin, "/api/notes")] == ["Ada Byron", *["Bob Hill"] * 2]
    assert refusal(twin, "POST", "/api/notes", {"title": "New", "user_id": 99}) == "unknown_reference"


def test_an_id_may_be_a_number_in_base64():
    def global_id(number):
        return base64.b64encode(f"Note:{number}".encode()).decode()

    app = Collection(*({"id": global_id(n), "title": row(n)["title"]} for n in (8, 9)))
    app.create({"title": "Third"}, {"id": global_id(10), "title": "Third"})
    twin = app.twin()
    made = [twin.request("POST", "/api/notes", {"title": title}).body["id"] for title in ("One", "Two")]
    assert made == [global_id(10), global_id(11)]


@pytest.mark.parametrize(
    ("codes", "is_served"),
    [
        (("XGtPgA", "CQsLtg", "8T5GXw", "k8wX0A", "RHGtfg"), True),
        (("Berlin", "Lisbon", "Madrid", "Vienna", "Prague"), False),
    ],
)
def test_short_codes_are_made_up_if_together_they_look_random(codes, is_served):
    collection = Collection(*(row(id, short=codes[id - 1]) for id in (1, 2, 3)))
    for id in (4, 5):
        collection.create({"title": row(id)["title"]}, row(id, short=codes[id - 1]))
    twin = collection.twin()
    if is_served:
        made = twin.request("POST", "/api/notes", {"title": "Other"}).body["short"]
        assert (len(made), made in codes) == (6, False)
    else:
        assert unknown(twin.request("POST", "/api/notes", {"title": "Other"})) == ["/short"]


def test_an_id_may_end_a_word_in_a_link():
    app = Collection(*(row(id, link=f"/board#note{id}") for id in (1, 2, 3)))
    app.create({"title": row(4)["title"]}, row(4, link="/board#note4"))
    twin = app.twin()
    links = [twin.request("POST", "/api/notes", {"title": title}).body["link"] for title in ("One", "Two")]
    assert links == ["/board#note4", "/board#note5"]


def test_an_object_is_completed_by_the_type_that_it_was_sent_with():
    app = notes(settings={})
    for id, sent, added in (
        (4, {"type": "text", "hint": "Say why"}, {"rows": 3}),
        (5, {"type": "stars"}, {}),
    ):
        app.create({"title": row(id)["title"], "settings": sent}, row(id, settings=sent | added))
    twin, sent = app.twin(), {"type": "text", "hint": "Other hint"}
    made = twin.request("POST", "/api/notes", {"title": "New", "settings": sent}).body
    assert made["settings"] == sent | {"rows": 3}
    assert (
        refusal(twin, "POST", "/api/notes", {"title": "x", "settings": {"type": "map"}}) == "unrecorded_value"
    )


def test_an_option_that_is_not_stored_may_choose_a_fields_value():
    app = Collection(row(1, joining="invite"), row(2, joining="open"), row(3, joining="invite"))
    for id, preset, joining in ((4, "private_chat", "invite"), (5, "public_chat", "open")):
        app.create({"title": row(id)["title"], "preset": preset}, row(id, joining=joining))
    twin = app.twin()
    assert (
        twin.request("POST", "/api/notes", {"title": "New", "preset": "public_chat"}).body["joining"]
        == "open"
    )
    assert refusal(twin, "POST", "/api/notes", {"title": "New", "preset": "other"}) == "unrecorded_value"


def test_an_action_takes_just_the_options_that_it_was_recorded_with():
    app = notes(locked=False)
    for id in (1, 2):
        app.update(id, {"erase": False}, {"locked": True}, "POST", "/deactivate")
    twin = app.twin()
    assert refusal(twin, "POST", "/api/notes/3/deactivate", {"erase": True}) == "unrecorded_value"
    assert twin.request("POST", "/api/notes/3/deactivate", {"erase": False}).body["locked"] is True


def test_a_field_that_repeats_a_random_id_is_not_made_up_anew():
    ids = [f"{digit * 8}-aaaa-4bbb-8ccc-{digit * 12}" for digit in "12345"]
    app = Collection(*({"id": id, "name": f"Node {id[0]}", "root": ids[0]} for id in ids[:3]))
    for id, name in zip(ids[3:], ("Fourth", "Fifth"), strict=True):
        app.create({"name": name}, {"id": id, "name": name, "root": id})
    made = app.twin().request("POST", "/api/notes", {"name": "Other"}).body
    assert made["root"] == made["id"]


def test_a_put_below_an_entity_may_merge_any_members_into_a_field():
    app = notes(meta={"zoom": 1})
    app.update(1, {"species": "mouse"}, {"meta": {"zoom": 1, "species": "mouse"}}, "PUT", "/metadata")
    app.update(2, {"zoom": 4}, {"meta": {"zoom": 4}}, "PUT", "/metadata")
    changed = app.twin().request("PUT", "/api/notes/3/metadata", {"operator": "Ana"}).body
    assert changed["meta"] == {"zoom": 1, "operator": "Ana"}


def test_a_put_below_an_entity_that_might_merge_leaves_unknown_what_a_merge_would_keep():
    app = Collection(row(1, meta={}), row(2, meta={}), row(3, meta={"zoom": 1}))
    for id, sent in ((1, {"species": "mouse"}), (2, {"zoom": 4})):
        app.update(id, sent, {"meta": sent}, "PUT", "/metadata")
    twin = app.twin()
    assert unknown(twin.request("PUT", "/api/notes/3/metadata", {"zoom": 2})) == []
    assert unknown(twin.request("PUT", "/api/notes/3/metadata", {"operator": "Ana"})) == ["/meta/zoom"]


def test_a_member_that_is_left_out_may_default_to_the_new_id():
    a, b, c, d = (str(uuid.uuid5(uuid.NAMESPACE_URL, name)) for name in "abcd")
    app = Collection(*({"id": id, "title": f"Old {id[0]}", "thread": id} for id in (a, b)))
    app.create({"title": "Question"}, {"id": c, "title": "Question", "thread": c})
    app.create({"title": "Answer", "reply_to": a}, {"id": d, "title": "Answer", "thread": a})
    made = app.twin().request("POST", "/api/notes", {"title": "Another"}).body
    assert made["thread"] == made["id"]


def test_a_flag_may_say_only_that_a_text_is_there():
    app = Collection(*(row(id, paused=False, pause_reason=None) for id in (1, 2, 3, 4)))
    for id, reason in ((1, "Disk swap"), (2, "Fan noise")):
        app.update(id, {"reason": reason}, {"paused": True, "pause_reason": reason}, "PUT", "/pause")
    changed = app.twin().request("PUT", "/api/notes/3/pause", {"reason": "New cables"}).body
    assert changed == row(3, paused=True, pause_reason="New cables")


def test_a_put_that_reset_a_field_once_resets_it_always():
    app = Collection(*(row(id, repeats=id in (2, 3)) for id in (1, 2, 3, 4, 5)))
    for id, title in ((1, "First text"), (2, "Other text")):
        app.update(id, {"title": title}, {"title": title, "repeats": False}, "PUT")
    assert app.twin().request("PUT", "/api/notes/3", {"title": "New"}).body == row(3, "New", repeats=False)
