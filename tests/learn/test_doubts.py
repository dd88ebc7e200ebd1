"""Where applications differ and the recording does not say, the twin refuses or leaves the value out."""

import pytest

import rea
from tests.support.collections import Collection, assumed, is_convention, notes, refusal, row, unknown
from tests.support.tape import Tape


def paged(envelope, *pages):
    tape, rows = Tape(), [row(id) for id in range(1, 6)]
    for page in pages:
        tape.get(f"/api/notes?page={page}&per_page=2", envelope(rows[2 * page - 2 : 2 * page]))
    return tape.twin("all")


def counted(rows):
    return {"items": rows, "total": 5}


def test_a_page_past_the_last_is_refused_where_the_list_says_where_it_ends():
    assert refusal(paged(counted, 1, 2, 3), "GET", "/api/notes?page=9&per_page=2") == "unsupported_query"


@pytest.mark.parametrize(("envelope", "pages"), [(counted, (1, 2, 3, 4)), (list, (1, 2, 3))])
def test_a_page_past_the_last_is_empty_if_one_was_or_nothing_else_ends_the_list(envelope, pages):
    answer = paged(envelope, *pages).request("GET", "/api/notes?page=9&per_page=2")
    assert (answer.body, is_convention(answer)) == (envelope([]), len(pages) == 3)


def rendering(*sent):
    def note(id, text):
        return row(id, text=text, html=f"<p>{text}</p>")

    app = Collection(note(1, "One thing"), note(2, "Another"))
    for id, text in enumerate(sent, 3):
        app.create({"title": row(id)["title"], "text": text}, note(id, text))
    return app.twin()


def test_rendered_text_is_unknown_for_markup_that_was_never_recorded():
    twin = rendering("Third thing", "And more")
    assert twin.request("POST", "/api/notes", {"title": "A", "text": "Plain"}).body["html"] == "<p>Plain</p>"
    assert unknown(twin.request("POST", "/api/notes", {"title": "B", "text": "*Loud* & clear"})) == ["/html"]


def test_a_name_in_use_is_refused_unless_two_entities_share_one():
    def twin(*names):
        app = Collection(*({"id": id, "name": name} for id, name in enumerate(names, 1)))
        app.create({"name": "Fresh"}, {"id": len(names) + 1, "name": "Fresh"})
        return app.twin()

    assert refusal(twin("North", "South", "East"), "POST", "/api/notes", {"name": "North"}) == "conflict"
    assert twin("North", "South", "South").request("POST", "/api/notes", {"name": "North"}).status == 201


def test_a_replaced_credential_is_unknown_and_not_served_as_the_applications_own():
    app = notes(api_key="fK3n9Qx7Lm2Vb8Rt5Zc1Wd6Hy4Js0Pa")
    answer = app.twin().request("GET", "/api/notes/1")
    assert (answer.body, unknown(answer)) == (row(1), ["/api_key"])


@pytest.mark.parametrize("text", ["- item", "1. first", "see https://example.org", "wait...", ""])
def test_lists_links_and_blanks_are_markup_too(text):
    twin = rendering("Third thing", "Meet at 5. Or -- later")
    assert unknown(twin.request("POST", "/api/notes", {"title": "A", "text": text})) == ["/html"]


def customers(tape):
    names = enumerate(("Acme", "Birch", "Cobalt"), 1)
    rows = ({"id": id, "name": name, "email": f"{name.lower()}@example.org"} for id, name in names)
    return Collection(*rows, path="/api/customers", tape=tape)


def test_reads_after_a_cascade_that_was_never_seen_are_assumed_in_forks_and_loaded_states_too():
    tape = Tape()
    app = customers(tape)
    invoices = (row(id, customer_id=owner) for id, owner in enumerate((1, 2, 2, 3), 1))
    Collection(*invoices, path="/api/invoices", tape=tape)
    app.create({"name": "Dune"}, {"id": 4, "name": "Dune", "email": ""})
    app.delete(4)
    tape.gone("/api/invoices/99")
    twin, loaded = app.twin(), app.twin()
    assert not is_convention(twin.request("GET", "/api/invoices"))
    twin.request("DELETE", "/api/customers/2")
    loaded.load_state(twin.state())
    for later in (twin, twin.fork(), loaded):
        listed, gone = later.request("GET", "/api/invoices"), later.request("GET", "/api/invoices/2")
        assert ([one["id"] for one in listed.body], gone.status) == ([1, 4], 404)
        assert listed.state["assumed"] == gone.state["assumed"] == [""]
    twin.reset()
    assert not is_convention(twin.request("GET", "/api/invoices"))


def test_a_counter_that_a_guessed_cascade_moves_is_assumed():
    tape = Tape()
    app = customers(tape)
    products = ({"id": id, "name": f"Kit {id}", "invoice_count": count} for id, count in ((31, 3), (32, 1)))
    Collection(*products, path="/api/products", tape=tape)
    pairs = enumerate(((1, 31), (2, 32), (2, 31), (3, 31)), 1)
    Collection(
        *(row(id, customer_id=a, product_id=b) for id, (a, b) in pairs), path="/api/invoices", tape=tape
    )
    app.create({"name": "Dune"}, {"id": 4, "name": "Dune", "email": ""})
    app.delete(4)
    twin = app.twin()
    twin.request("DELETE", "/api/customers/2")
    answer = twin.request("GET", "/api/products/32")
    assert (answer.body["invoice_count"], answer.state["assumed"]) == (0, ["/invoice_count"])


@pytest.mark.parametrize("name", ["/api/nothing", 7, ["/api/notes"], "\ud800"])
def test_a_state_that_assumes_no_type_is_bad_input(name):
    twin = notes().twin()
    state = twin.state()
    state["rea_state"] |= {"version": 2, "assumed": [name]}
    with pytest.raises(rea.BadInput, match="/rea_state/assumed/0"):
        twin.load_state(state)


def test_a_field_that_creates_send_is_no_repeated_name():
    tape = Tape()
    app = customers(tape)

    def order(id, owner):
        return row(id, customer_id=owner, customer_email=app.rows[owner]["email"])

    orders = Collection(order(1, 1), order(2, 2), order(3, 2), path="/api/orders", tape=tape)
    for made in (order(4, 3), order(5, 1)):
        orders.create({name: value for name, value in made.items() if name != "id"}, made)
    sent = {"title": "Rush", "customer_id": 2, "customer_email": "billing@example.net"}
    assert app.twin().request("POST", "/api/orders", sent).body == {"id": 4} | sent


def test_a_position_among_siblings_that_were_never_all_listed_is_assumed():
    tape = Tape()
    places = enumerate((column, position) for column in ("todo", "done") for position in (1, 2, 3))
    cards = [row(7 * n + 7, column=column, position=position) for n, (column, position) in places]

    def look():
        tape.get("/api/cards?column=todo", [card for card in cards if card["column"] == "todo"])

    look()
    tape.get("/api/cards/28", cards[3])
    for id, position in ((43, 4), (44, 5)):
        cards.append(row(id, column="todo", position=position))
        tape.post("/api/cards", {"title": row(id)["title"], "column": "todo"}, cards[-1])
        tape.get(f"/api/cards/{id}", cards[-1])
        look()
    answer = tape.twin("all").request("POST", "/api/cards", {"title": "Late", "column": "done"})
    assert answer.state["assumed"] == ["/position"]


@pytest.mark.parametrize(("first", "next_rank", "marked"), [(1, 3, ["/rank"]), (1001, 1004, [])])
def test_the_rank_after_a_delete_is_a_place_if_ranks_start_low_and_else_a_count(first, next_rank, marked):
    app = Collection(*(row(11 + n, rank=first + n) for n in range(3)))
    for n in (3, 4):
        app.create({"title": row(11 + n)["title"]}, row(11 + n, rank=first + n))
    app.delete(15)
    twin = app.twin()
    twin.request("DELETE", "/api/notes/13")
    answer = twin.request("POST", "/api/notes", {"title": "Late"})
    assert (answer.body["rank"], assumed(answer)) == (next_rank, marked)


def test_an_hour_between_two_local_times_is_no_time_zone():
    def meeting(id, hour):
        return row(id, start=f"2025-04-1{id}T{hour:02}:00:00", end=f"2025-04-1{id}T{hour + 1:02}:00:00")

    app = Collection(meeting(1, 8), meeting(2, 9), meeting(3, 10))
    for made in (meeting(4, 14), meeting(5, 11)):
        app.create({"title": made["title"], "start": made["start"]}, made)
    answer = app.twin().request("POST", "/api/notes", {"title": "A", "start": "2025-05-01T10:00:00Z"})
    assert unknown(answer) == ["/end"]


@pytest.mark.parametrize("mode", ["publish", {"now": True}])
def test_one_option_of_several_words_is_no_prose(mode):
    app = notes()
    for id in (4, 5):
        app.create({"note": {"title": row(id)["title"]}, "mode": "save as draft"}, row(id))
    body = {"note": {"title": "A"}, "mode": mode}
    assert refusal(app.twin(), "POST", "/api/notes", body) == "unrecorded_value"
