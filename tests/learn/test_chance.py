"""Rules that two or three calls fit by chance, and what the twin does where they may be wrong."""

import pytest

import rea
from tests.support.collections import Collection, column, is_convention, notes, read, refusal, row, unknown
from tests.support.tape import Raw, Tape


def test_a_flag_that_only_the_first_reads_agree_on_is_not_filled_in_for_other_entities():
    tape = Tape()
    listed = [row(id, status="open" if id < 5 else "closed") for id in range(1, 7)]
    tape.get("/api/notes", listed)
    for one in listed[:3]:
        tape.get(f"/api/notes/{one['id']}", one | {"editable": True})
    tape.post("/api/notes/1/close", reply=listed[0] | {"status": "closed"}, status=200)
    tape.get("/api/notes/1", listed[0] | {"status": "closed", "editable": False})
    twin = tape.twin("all")
    assert [read(twin, f"/api/notes/{id}")["editable"] for id in (4, 5)] == [True, False]


def paying():
    app = Collection(*(row(id, paid=40 if id == 3 else 0, due=100) for id in (1, 2, 3, 4)))
    app.update(1, {"amount": 25}, {"paid": 25}, "POST", "/pay")
    app.update(2, {"amount": 70}, {"paid": 70}, "POST", "/pay")
    return app


def test_an_action_that_only_met_a_sum_of_zero_may_add_to_another():
    twin = paying().twin()
    assert twin.request("POST", "/api/notes/4/pay", {"amount": 9}).body["paid"] == 9
    assert unknown(twin.request("POST", "/api/notes/3/pay", {"amount": 9})) == ["/paid"]


@pytest.mark.parametrize("nothing", ["0.00", ""])
def test_a_sum_may_be_written_as_text(nothing):
    app = Collection(*(row(id, paid="40.00" if id == 3 else nothing) for id in (1, 2, 3, 4)))
    for id, amount in ((1, "25.50"), (2, "70.00")):
        app.update(id, {"amount": amount}, {"paid": amount}, "POST", "/pay")
    twin = app.twin()
    assert twin.request("POST", "/api/notes/4/pay", {"amount": "9.00"}).body["paid"] == "9.00"
    assert unknown(twin.request("POST", "/api/notes/3/pay", {"amount": "9.00"})) == ["/paid"]


def test_an_amount_is_doubted_only_beyond_what_the_error_says_that_the_entity_has():
    app = paying()
    app.tape.post("/api/notes/4/pay", {"amount": 900}, {"error": "More than the 100 that is due"}, 409)
    twin = app.twin()
    assert refusal(twin, "POST", "/api/notes/4/pay", {"amount": 101}) == "unrecorded_value"
    assert twin.request("POST", "/api/notes/4/pay", {"amount": 100}).status == 200


def test_a_number_that_became_the_one_sent_follows_it_whatever_its_name():
    app = notes(stock=6)
    app.update(1, {"new_qty": 14}, {"stock": 14}, "POST", "/adjust")
    assert app.twin().request("POST", "/api/notes/2/adjust", {"new_qty": 3}).body["stock"] == 3


def with_events(numbers):
    """Two creates, two updates and a change of a tag, which answers with no number."""
    tape, rows, events = Tape(), [row(1), row(2)], iter(numbers)
    tape.get("/api/notes", rows)
    for id in (3, 4):
        tape.post("/api/notes", {"title": row(id)["title"]}, {"id": id, "event": next(events)})
        tape.get(f"/api/notes/{id}", row(id))
    tape.act("/api/ping")
    for id in (1, 2):
        tape.patch(f"/api/notes/{id}", {"title": f"Renamed {id}"}, {"event": next(events)})
        tape.get(f"/api/notes/{id}", row(id, f"Renamed {id}"))
    return tape.twin("all")


def test_a_number_that_several_writes_draw_in_turn_is_counted_across_them():
    twin = with_events([71, 72, 73, 74])
    assert twin.request("PATCH", "/api/notes/1", {"title": "Other"}).body == {"event": 71}
    assert twin.fork().request("POST", "/api/notes", {"title": "New"}).body == {"id": 3, "event": 72}


def test_a_number_that_skips_between_tools_is_unknown():
    twin = with_events([71, 72, 80, 81])
    assert unknown(twin.request("POST", "/api/notes", {"title": "New"})) == ["/event"]


def test_a_number_that_falls_back_between_writes_counts_no_writes():
    app = notes()
    for total in (3, 4):
        app.tape.post("/api/import", {"file": f"{total}.csv"}, {"total": total})
    for id, total in ((4, 3), (5, 4)):
        app.tape.post("/api/notes", {"title": row(id)["title"]}, {"id": id, "total": total})
        app.tape.get(f"/api/notes/{id}", row(id))
    assert unknown(app.twin().request("POST", "/api/notes", {"title": "New"})) == ["/total"]


@pytest.mark.parametrize(
    ("first", "made", "expected"),
    [
        (("INV-001", "INV-002", "QUO-001"), ("INV-003", "QUO-002"), ["QUO-002", "INV-003"]),
        (("INV-001", "INV-002", "QUO-003"), ("INV-004", "QUO-005"), ["QUO-004", "INV-005"]),
    ],
)
def test_each_kind_has_its_own_prefix_and_counts_apart_or_together(first, made, expected):
    kinds = {"INV": "invoice", "QUO": "quote"}
    app = Collection(*({"id": id, "kind": kinds[id[:3]], "title": f"Job {n}"} for n, id in enumerate(first)))
    for n, id in enumerate(made):
        sent = {"kind": kinds[id[:3]], "title": f"Order {n}"}
        app.create(sent, {"id": id} | sent)
    twin = app.twin()
    sent = ({"kind": kind, "title": f"A new {kind}"} for kind in ("quote", "invoice"))
    assert [twin.request("POST", "/api/notes", body).body["id"] for body in sent] == expected


def test_a_random_id_keeps_the_prefix_that_the_other_entities_have():
    ids = [f"note:{digit * 8}-1a2b-4c3d-8e9f-0a1b2c3d4e5f" for digit in "3b7"]
    app = Collection(*({"id": id, "title": title} for id, title in zip(ids, ("Milk", "Bread"), strict=False)))
    app.create({"title": "Jam"}, {"id": ids[2], "title": "Jam"})
    made = app.twin().request("POST", "/api/notes", {"title": "Tea"}).body["id"]
    assert made.startswith("note:")
    assert set(made.removeprefix("note:")) <= set("0123456789abcdef-")


def test_a_strict_workflow_puts_the_states_that_an_action_never_met_in_doubt():
    states = ("todo", "todo", "done", "cancelled")
    app = Collection(*(row(id, status=one) for id, one in enumerate(states, 1)))
    app.act(1, "start", status="doing")
    app.tape.post("/api/notes/3/start", reply={"error": "It is already done"}, status=400)
    twin = app.twin()
    assert refusal(twin, "POST", "/api/notes/4/start") == "conflict"
    assert twin.request("POST", "/api/notes/2/start").status == 200


def test_a_list_that_the_error_speaks_of_puts_the_entities_that_have_one_in_doubt():
    app = Collection(*(row(id, status="todo", depends_on=[1] if id > 2 else []) for id in (1, 2, 3, 4)))
    app.act(1, "start", status="doing")
    app.tape.post("/api/notes/3/start", reply={"error": "Its dependencies are not met"}, status=400)
    twin = app.twin()
    assert refusal(twin, "POST", "/api/notes/4/start") == "conflict"
    assert twin.request("POST", "/api/notes/2/start").status == 200


@pytest.mark.parametrize("fields", [{"is_default": True}, {"title": "Default list"}])
def test_what_the_application_provides_is_not_deleted_on_trust(fields):
    app = Collection(*(row(id, is_default=False) | (fields if id == 1 else {}) for id in (1, 2, 3)))
    app.delete(3)
    twin = app.twin()
    assert refusal(twin, "DELETE", "/api/notes/1") == "conflict"
    assert twin.request("DELETE", "/api/notes/2").status == 204


def test_an_error_that_names_another_entity_is_not_said_of_the_next():
    people = Collection(
        *({"id": n, "name": name} for n, name in ((7, "Ada"), (8, "Lena"), (9, "Omar"))), path="/api/people"
    )
    app = Collection(row(1, kind="sale", person_id=7), row(2, kind="sale", person_id=8), tape=people.tape)
    app.create(
        {"title": "Chairs", "kind": "sale", "person_id": 7}, row(3, "Chairs", kind="sale", person_id=7)
    )
    sent = {"title": "Desks", "kind": "purchase", "person_id": 8}
    app.tape.post("/api/notes", sent, {"error": "Lena is no vendor"}, 422)
    twin = app.twin()
    assert twin.request("POST", "/api/notes", sent).body == {"error": "Lena is no vendor"}
    assert refusal(twin, "POST", "/api/notes", sent | {"person_id": 9}) == "unrecorded_value"


def test_a_word_that_the_application_defines_and_an_id_far_from_the_rest_are_doubted():
    app = Collection(*(row(id, severity="low", assignee=id) for id in (1, 2, 3)))
    sent = {"title": "Leak", "severity": "high", "assignee": 2}
    app.create(sent, row(4) | sent)
    twin = app.twin()
    for odd in ({"severity": "extreme"}, {"assignee": 777}):
        assert refusal(twin, "POST", "/api/notes", sent | odd) == "unrecorded_value"
    assert twin.request("POST", "/api/notes", sent | {"assignee": 5}).status == 201


def test_a_search_looks_in_names_that_no_call_ruled_out():
    tape = Tape()
    firms = ("Cafe Nord", "Cedar Dental", "Kiln Ceramics")
    rows = [row(id, company_name=firm) for id, firm in enumerate(firms, 1)]
    tape.get("/api/notes", rows)
    tape.get("/api/notes?q=bank", rows[:1])
    tape.get("/api/notes?q=plants", rows[1:2])
    assert column(tape.twin("all"), "/api/notes?q=kiln") == [3]


def test_statistics_that_were_only_read_before_the_writes_are_refused_after_one():
    tape = Tape()
    tape.get("/api/stats", {"notes": 3})
    app = Collection(row(1), row(2), row(3), tape=tape)
    app.delete(3)
    twin = app.twin()
    assert twin.request("GET", "/api/stats").body == {"notes": 3}
    twin.request("DELETE", "/api/notes/1")
    assert refusal(twin, "GET", "/api/stats") == "not_recorded"


def test_a_new_entity_does_not_get_the_replays_of_the_recorded_one_with_its_id():
    app = notes()
    app.create({"title": "Jam"}, row(4, "Jam"))
    app.tape.get("/api/notes/4/preview", ["Jam"])
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "Tea"})
    assert refusal(twin, "GET", "/api/notes/4/preview") == "not_recorded"
    twin.load_state(twin.state())
    assert refusal(twin, "GET", "/api/notes/4/preview") == "not_recorded"


def test_a_position_that_was_the_first_in_each_recorded_call_is_unknown():
    app = Collection(*(row(id, position=place) for id, place in enumerate((0, 0, 1, 2), 1)))
    for id in (5, 6):
        app.create({"title": f"Card {id}"}, row(id, f"Card {id}", position=0))
    assert unknown(app.twin().request("POST", "/api/notes", {"title": "New"})) == ["/position"]


def test_a_call_that_was_first_recorded_after_a_write_is_not_replayed_before_it():
    app = notes()
    app.tape.get("/api/titles", ["a", "b", "c"])
    app.create({"title": "Jam"}, row(4, "Jam"))
    app.tape.get("/api/titles", ["a", "b", "c", "d"])
    app.tape.get("/api/titles?last=2", ["c", "d"])
    twin = app.twin()
    assert twin.request("GET", "/api/titles").body == ["a", "b", "c"]
    assert refusal(twin, "GET", "/api/titles?last=2") == "not_recorded"


def test_statistics_that_a_later_recording_begins_with_may_show_the_writes_of_an_earlier_one(tmp_path):
    first, second = notes(), Tape()
    first.create({"title": "Jam"}, row(4, "Jam"))
    second.get("/api/stats", {"notes": 4})
    Collection(*first.rows.values(), tape=second)
    for name, tape in (("1.har", first.tape), ("2.har", second)):
        (tmp_path / name).write_bytes(tape.har())
    assert refusal(rea.load(tmp_path), "GET", "/api/stats") == "not_recorded"


def test_what_came_with_a_new_parent_is_no_part_of_the_starting_state():
    app = notes()
    app.tape.get("/api/notes/1/steps", [{"id": 11, "name": "Draft"}, {"id": 12, "name": "Send"}])
    app.create({"title": "Jam"}, row(4, "Jam"))
    app.tape.get("/api/notes/4/steps", [{"id": 13, "name": "Start on Jam"}])
    twin = app.twin()
    assert "Start on Jam" not in str(twin.state())
    twin.request("POST", "/api/notes", {"title": "Tea"})
    assert refusal(twin, "GET", "/api/notes/4/steps") == "unknown_value"


def test_a_call_about_another_entity_that_is_not_modelled_hides_no_side_effect():
    app = notes(rank=1)
    app.tape.get("/api/notes/1/votes", [{"id": 11, "by": "Ada"}])
    app.tape.call("POST", "/api/export/2", Raw("a,b", "text/csv"), {"ok": True})
    app.tape.post("/api/notes/1/votes", {"by": "Omar"}, {"id": 12, "by": "Omar"})
    app.tape.get("/api/notes/1/votes", [{"id": 11, "by": "Ada"}, {"id": 12, "by": "Omar"}])
    app.tape.get("/api/notes/1", app.change(1, rank=7))
    twin = app.twin()
    twin.request("POST", "/api/notes/3/votes", {"by": "Lena"})
    assert unknown(twin.request("GET", "/api/notes/3")) == ["/rank"]


def test_rows_may_be_known_by_a_field_that_is_called_as_their_collection_is():
    tape = Tape()
    tape.get("/api/regions", [{"region": "north", "size": 1}, {"region": "south", "size": 1}])
    tape.get("/api/regions/north", [row(1)])
    tape.get("/api/regions/south", [row(2)])
    twin = tape.twin("all")
    assert [tool.name for tool in twin.tools] == ["get_regions", "get_regions_by_id"]
    assert column(twin, "/api/regions", "region") == ["north", "south"]


def test_a_key_from_another_system_and_a_span_inside_a_row_are_doubted():
    hours = [{"start": "09:00:00", "end": "17:00:00"}]
    app = Collection(*(row(id, external_id=f"a-{id}x", hours=hours) for id in (1, 2, 3)))
    sent = {"title": "Desk", "external_id": "b-9y", "hours": hours}
    app.create(sent, row(4) | sent)
    twin, backwards = app.twin(), [{"start": "12:00:00", "end": "10:00:00"}]
    assert refusal(twin, "POST", "/api/notes", sent | {"external_id": "a-1x"}) == "conflict"
    assert refusal(twin, "POST", "/api/notes", sent | {"hours": backwards}) == "unrecorded_value"


def test_only_the_choice_that_was_refused_is_known_to_be_wrong():
    app = Collection(*(row(id, status=one) for id, one in enumerate(("on", "on", "off", "off"), 1)))
    app.update(1, {"status": "off"})
    app.tape.patch("/api/notes/2", {"status": "broken"}, {"status": ["broken is not a valid choice."]}, 400)
    twin = app.twin()
    answers = [twin.request("PATCH", "/api/notes/3", {"status": one}) for one in ("broken", "retiring")]
    assert [(answer.status, is_convention(answer)) for answer in answers] == [(400, False), (400, True)]


def test_a_refused_choice_in_a_list_is_answered_as_recorded():
    app = Collection(*(row(id, status=[one]) for id, one in enumerate(("on", "on", "off", "off"), 1)))
    app.update(1, {"status": ["off"]})
    sent, error = {"status": ["broken"]}, {"status": ["broken is not a valid choice."]}
    app.tape.patch("/api/notes/2", sent, error, 400)
    answer = app.twin().request("PATCH", "/api/notes/3", sent)
    assert (answer.body, is_convention(answer)) == (error, False)
