"""Fields nested in `attributes`, lists keyed by id, and envelopes that repeat the id."""

import json

import jsonschema
import pytest

import rea
from tests.support.collections import notes, read, refusal, row
from tests.support.tape import Raw, Tape


def resource(id, title, size, edited="2025-01-01T00:00:00Z"):
    return {"type": "notes", "id": str(id), "attributes": {"title": title, "size": size, "updated": edited}}


def sending(id=None, **attributes):
    return {"data": {"type": "notes", **({"id": id} if id else {}), "attributes": attributes}}


@pytest.fixture(scope="module")
def nested():
    tape = Tape()
    rows = {
        1: resource(1, "Buy milk", 10),
        2: resource(2, "Call Ada", 20),
        3: resource(3, "Water plants", 30),
    }

    def look(id):
        tape.get(f"/api/notes/{id}", {"data": rows[id]})
        tape.get("/api/notes", {"data": list(rows.values()), "meta": {"count": len(rows)}})

    look(1)
    for id, title, size in ((4, "Plan the trip", 45), (5, "Book Hall", 70)):
        rows[id] = resource(id, title, size, tape.now())
        tape.post("/api/notes", sending(title=title, size=size), {"data": rows[id]})
        look(id)
    for id, sent in ((1, {"title": "Buy bread"}), (2, {"size": 99})):
        rows[id] = resource(
            id, edited=tape.now(), **{n: rows[id]["attributes"][n] for n in ("title", "size")} | sent
        )
        tape.patch(f"/api/notes/{id}", sending(str(id), **sent), {"data": rows[id]})
        look(id)
    return tape.twin("all")


def test_nested_fields_are_written_one_by_one(nested):
    twin = nested.fork()
    changed = twin.request("PATCH", "/api/notes/3", sending("3", size=7)).body["data"]
    assert changed == resource(3, "Water plants", 7, changed["attributes"]["updated"])
    assert changed["attributes"]["updated"] > "2025-03"
    assert read(twin, "/api/notes/3") == {"data": changed}
    assert read(twin, "/api/notes")["data"][2] == changed


def test_the_state_holds_nested_fields_plainly(nested):
    assert nested.state()["rea_state"]["entities"][0]["fields"]["title"] == "Buy milk"


def test_a_field_outside_its_nest_is_refused(nested):
    sent = {"data": {"type": "notes", "title": "Loose", "size": 1}}
    assert refusal(nested.fork(), "POST", "/api/notes", sent) == "invalid_body"


def test_the_schema_asks_for_the_nest(nested):
    schema = next(tool.input_schema for tool in nested.tools if tool.name == "post_notes")
    valid = jsonschema.Draft202012Validator(schema).is_valid
    assert valid({"body": sending(title="Other", size=1)})
    assert not valid({"body": sending(size=1)})
    assert not valid({"body": {"data": {"type": "notes", "title": "Other", "size": 1}}})


def test_tasks_send_nested_fields(nested):
    tasks = rea.generate_tasks(nested, count=6)
    assert len(tasks) == 6
    for task in tasks:
        episode = nested.fork()
        for step in task.reference:
            episode.call(step.tool, step.arguments)
        assert rea.grade(task, episode).score == 1


def test_a_field_that_happens_to_be_called_attributes_stays_a_field():
    tape = Tape()
    tape.get("/api/notes", [row(id, attributes={"colour": "red"}) for id in (1, 2)])
    assert tape.twin("all").state()["rea_state"]["entities"][0]["fields"]["attributes"] == {"colour": "red"}


def test_a_list_may_be_an_object_keyed_by_id():
    tape = Tape()
    rows = {name: {"id": name, "port": port} for name, port in (("web", 80), ("db", 5432), ("mail", 25))}
    tape.get("/api/services", rows)
    tape.get("/api/services/web", rows["web"])
    tape.get("/api/services?port=25", {"mail": rows["mail"]})
    tape.delete("/api/services/web")
    tape.get("/api/services", {name: rows[name] for name in ("db", "mail")})
    twin = tape.twin("all")
    twin.request("DELETE", "/api/services/mail")
    assert read(twin, "/api/services") == {name: rows[name] for name in ("web", "db")}
    assert read(twin, "/api/services?port=5432") == {"db": rows["db"]}


def test_an_envelope_may_repeat_the_id_and_a_reply_the_body():
    tape, rows = Tape(), {id: row(id, size=id) for id in (1, 2, 3)}
    for id, sent in ((1, None), (1, {"title": "Renamed"}), (2, {"size": 50})):
        if sent:
            rows[id] = rows[id] | sent
            tape.put(f"/api/notes/{id}", sent, {"id": id, "result": sent})
        tape.get(f"/api/notes/{id}", {"id": id, "result": rows[id]})
        tape.get("/api/notes", {"result": list(rows.values())})
    twin = tape.twin("all")
    assert twin.request("PUT", "/api/notes/3", {"title": "Other"}).body == {
        "id": 3,
        "result": {"title": "Other"},
    }
    assert read(twin, "/api/notes/3") == {"id": 3, "result": row(3, "Other", size=3)}


def test_fields_may_be_spread_over_several_nests():
    tape = Tape()

    def spread(id, colour, updated="2025-01-01T00:00:00Z"):
        return {"id": id, "body": {"colour": colour, "updated": updated}, "metadata": {"owner": f"user {id}"}}

    rows = {id: spread(id, colour) for id, colour in ((1, "red"), (2, "teal"), (3, "grey"))}
    tape.get("/api/tags", list(rows.values()))
    rows[1] = spread(1, "amber", tape.now())
    tape.put("/api/tags/1", {"colour": "amber"}, rows[1])
    tape.get("/api/tags", list(rows.values()))
    twin = tape.twin("all")
    changed = twin.request("PUT", "/api/tags/3", {"colour": "lime"}).body
    assert changed == spread(3, "lime", changed["body"]["updated"])
    assert changed["body"]["updated"] > "2025-03"


def test_the_identity_may_stand_in_a_nest():
    tape = Tape()
    rows = [
        {"kind": "Pod", "metadata": {"name": name}, "spec": {"image": f"{name}:1"}} for name in ("web", "db")
    ]
    tape.get("/api/pods", {"items": rows})
    tape.get("/api/pods/web", rows[0])
    tape.delete("/api/pods/web")
    tape.get("/api/pods", {"items": rows[1:]})
    twin = tape.twin("all")
    assert read(twin, "/api/pods/db") == rows[1]
    twin.request("DELETE", "/api/pods/db")
    assert read(twin, "/api/pods") == {"items": rows[:1]}


def test_a_json_patch_sets_fields():
    def setting(**fields):
        return [{"op": "replace", "path": f"/{name}", "value": value} for name, value in fields.items()]

    app = notes(size=1)
    for id, fields in ((1, {"title": "Renamed"}), (2, {"size": 50})):
        sent = Raw(json.dumps(setting(**fields)), "application/vnd.notes-json-patch")
        app.tape.patch(f"/api/notes/{id}", sent, app.change(id, **fields))
        app.look()
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/3", setting(title="Other", size=9)).body == row(
        3, "Other", size=9
    )
    assert refusal(twin, "PATCH", "/api/notes/3", [{"op": "remove", "path": "/size"}]) == "invalid_body"
    assert refusal(twin, "PATCH", "/api/notes/3", {"size": 4}) == "invalid_body"
    schema = next(tool.input_schema for tool in twin.tools if tool.name == "patch_notes_by_id")
    jsonschema.validate({"id": 3, "body": setting(size=9)}, schema)
    assert all(
        type(task.reference[0].arguments["body"]) is list for task in rea.generate_tasks(twin, count=3)
    )


def linked(id, title):
    return {
        "url": f"https://app.test/api/notes/{id}/",
        "title": title,
        "next": "https://app.test/api/tags/9/",
    }


def test_an_id_may_stand_only_at_the_end_of_the_entitys_link():
    tape, rows = Tape(), {id: linked(id, f"Note {'abc'[id - 1]}") for id in (1, 2, 3)}

    def look(id):
        tape.get(f"/api/notes/{id}/", rows[id])
        tape.get("/api/notes/", {"results": list(rows.values())})

    look(1)
    for id, title in ((4, "Plan the trip"), (5, "Book Hall")):
        rows[id] = linked(id, title)
        tape.post("/api/notes/", {"title": title}, rows[id])
        look(id)
    twin = tape.twin("all")
    assert twin.request("POST", "/api/notes/", {"title": "Other"}).body == linked(4, "Other")
    assert read(twin, "/api/notes/4/") == linked(4, "Other")
    assert read(twin, "/api/notes/")["results"][2:] == [linked(3, "Note c"), linked(4, "Other")]


@pytest.fixture(scope="module")
def in_arrays():
    tape, rows = Tape(), {id: row(id) for id in (1, 2, 3)}

    def look(id):
        tape.get(f"/api/notes/{id}", {"notes": [rows[id]]})
        tape.get("/api/notes", {"notes": list(rows.values())})

    look(1)
    for id, title in ((4, "Find keys"), (5, "Sell bike")):
        rows[id] = row(id, title)
        tape.post("/api/notes", {"notes": [{"title": title}]}, {"notes": [rows[id]]})
        look(id)
    return tape.twin("all")


def test_one_entity_may_stand_in_an_array(in_arrays):
    twin = in_arrays.fork()
    made = twin.request("POST", "/api/notes", {"notes": [{"title": "Other"}]}).body
    assert made == read(twin, "/api/notes/4") == {"notes": [row(4, "Other")]}
    assert read(twin, "/api/notes/2") == {"notes": [row(2)]}


@pytest.mark.parametrize("sent", [{"title": "Bare"}, [], [{"title": "One"}, {"title": "Two"}]])
def test_anything_but_an_array_of_one_is_refused_and_outside_the_schema(in_arrays, sent):
    schema = next(tool.input_schema for tool in in_arrays.tools if tool.name == "post_notes")
    valid = jsonschema.Draft202012Validator(schema).is_valid
    assert valid({"body": {"notes": [{"title": "Other"}]}})
    assert not valid({"body": {"notes": sent}})
    assert refusal(in_arrays.fork(), "POST", "/api/notes", {"notes": sent})


def test_an_item_need_not_repeat_the_id_that_its_list_shows():
    tape = Tape()
    tape.get("/api/quotas", [{"name": name, "limit": limit} for name, limit in (("r1", 5), ("r2", 8))])
    tape.get("/api/quotas/r1", {"limit": 5})
    assert read(tape.twin("all"), "/api/quotas/r2") == {"limit": 8}


def test_a_list_takes_its_identity_from_the_item_with_its_noun():
    tape = Tape()
    rows = [{"place": place, "text": f"Key to {place}"} for place in ("a1", "b2", "c3")]
    tape.get("/api/keys", rows)
    for one in rows[:2]:
        tape.get(f"/api/key/{one['place']}", one)
    assert read(tape.twin("all"), "/api/key/c3") == rows[2]


def test_a_keyed_list_need_not_repeat_its_keys():
    tape, rows = Tape(), {f"n{id}": {"title": row(id)["title"]} for id in (1, 2, 3)}
    tape.get("/api/notes", rows)
    for id in ("n1", "n2"):
        tape.get(f"/api/notes/{id}", {"uid": id, **rows[id]})
    tape.delete("/api/notes/n1")
    tape.get("/api/notes", {id: rows[id] for id in ("n2", "n3")})
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/n3")
    assert read(twin, "/api/notes") == {id: rows[id] for id in ("n1", "n2")}


def test_a_patch_of_a_nested_field_does_not_cost_the_others():
    app = notes(extra={})
    for id, title in ((1, "First text"), (2, "Other text")):
        app.update(id, [{"op": "replace", "path": "/title", "value": title}], {"title": title})
    nested = [{"op": "add", "path": "/extra/rack", "value": "r1"}]
    app.update(3, nested, {"extra": {"rack": "r1"}})
    twin = app.twin()
    sent = [{"op": "replace", "path": "/title", "value": "New"}]
    assert twin.request("PATCH", "/api/notes/3", sent).body == row(3, "New", extra={})
    assert refusal(twin, "PATCH", "/api/notes/3", nested) == "invalid_body"


def test_an_entity_may_stand_in_two_envelopes():
    def wrapped(**data):
        return {"status": "success", "data": data}

    tape, rows = Tape(), [{"id": 1, "title": "Buy milk"}, {"id": 2, "title": "Call the bank"}]
    tape.get("/api/notes", wrapped(notes=rows))
    tape.get("/api/notes/1", wrapped(note=rows[0]))
    made = {"id": 3, "title": "Water plants"}
    tape.post("/api/notes", {"title": made["title"]}, wrapped(note=made))
    tape.get("/api/notes", wrapped(notes=[*rows, made]))
    tape.patch("/api/notes/1", {"title": "Renamed"}, wrapped(note={"id": 1, "title": "Renamed"}))
    tape.get("/api/notes/1", wrapped(note={"id": 1, "title": "Renamed"}))
    twin = tape.twin("all")
    assert twin.request("POST", "/api/notes", {"title": "New"}).body == wrapped(
        note={"id": 3, "title": "New"}
    )
    changed = twin.request("PATCH", "/api/notes/2", {"title": "Other"}).body
    assert changed == read(twin, "/api/notes/2") == wrapped(note={"id": 2, "title": "Other"})


def arranged(as_item, as_list):
    """A twin of notes that were created and changed, whose answers have these forms."""
    tape, rows = Tape(), {id: row(id) for id in (1, 2, 3)}

    def look(id):
        tape.get(f"/api/notes/{id}", as_item(rows[id]))
        tape.get("/api/notes", as_list(list(rows.values())))

    look(1)
    for id in (4, 5):
        rows[id] = row(id)
        tape.post("/api/notes", {"title": rows[id]["title"]}, as_item(rows[id]))
        look(id)
        rows[id] = row(id, f"Changed {id} times")
        tape.patch(f"/api/notes/{id}", {"title": rows[id]["title"]}, as_item(rows[id]))
        look(id)
    return tape.twin("all")


@pytest.mark.parametrize(
    ("as_item", "as_list"),
    [
        (
            lambda one: {"data": {"notes": [one]}, "ok": True},
            lambda all: {"data": {"notes": all}, "ok": True},
        ),
        (lambda one: {"note": one}, lambda all: [{"note": one} for one in all]),
        (lambda one: {"note": one}, lambda all: {"rows": [{"note": one, "pinned": False} for one in all]}),
        (lambda one: {"data": {"note": one, "version": "2"}}, lambda all: {"data": all}),
    ],
    ids=["in-a-deep-array", "wrapped-rows", "wrapped-rows-with-more", "among-related"],
)
def test_an_entity_is_found_wherever_its_answers_put_it(as_item, as_list):
    twin = arranged(as_item, as_list)
    assert twin.request("PATCH", "/api/notes/2", {"title": "Sweep"}).body == as_item(row(2, "Sweep"))
    assert read(twin, "/api/notes/2") == as_item(row(2, "Sweep"))
    assert read(twin, "/api/notes") == as_list([row(1), row(2, "Sweep"), row(3)])
