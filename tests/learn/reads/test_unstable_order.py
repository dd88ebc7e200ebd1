"""Lists in an order that the application does not explain."""

import pytest

from tests.support.collections import Collection, column, is_convention, refusal, row
from tests.support.tape import Tape


def twin_of(*orders):
    """The list twice at first, and after each of two creates."""
    tape = Tape()
    for made, order in zip((None, None, 7, 8), orders, strict=True):
        if made:
            tape.post("/api/notes", {"title": f"Note {made}"}, row(made, f"Note {made}"))
        tape.get("/api/notes", [row(id, f"Note {id}") for id in order])
    return tape.twin("all")


@pytest.mark.parametrize(
    "orders",
    [
        pytest.param(
            [(3, 1, 6, 2, 5), (3, 1, 6, 2, 5), (3, 7, 1, 6, 2, 5), (3, 7, 1, 6, 2, 8, 5)],
            id="by a hidden key",
        ),
        pytest.param(
            [(1, 6, 5, 3, 2), (3, 1, 6, 2, 5), (2, 5, 7, 3, 1, 6), (6, 8, 2, 1, 5, 3, 7)],
            id="shuffled each time",
        ),
    ],
)
def test_a_create_is_served_and_the_order_is_marked(orders):
    twin = twin_of(*orders)
    twin.request("POST", "/api/notes", {"title": "Other"})
    listed = twin.request("GET", "/api/notes")
    assert [note["id"] for note in listed.body] == [3, 1, 6, 2, 5, 7]
    assert is_convention(listed)


def test_a_missing_row_leaves_the_list_unknown_after_a_create():
    twin = twin_of((1, 6, 5, 3, 2), (3, 1, 6, 2, 5), (2, 5, 7, 3, 1, 6), (6, 8, 2, 5, 3, 7))
    twin.request("POST", "/api/notes", {"title": "Other"})
    assert refusal(twin, "GET", "/api/notes") == "unknown_value"


def test_a_field_that_reads_show_in_different_orders_is_served_sorted():
    tape, tags = Tape(), {1: ["red", "blue"], 2: []}

    def look(id):
        tape.get(f"/api/notes/{id}", row(id, tags=tags[id]))
        tape.get("/api/notes", [row(one, tags=held[::-1]) for one, held in tags.items()])

    look(1)
    for id, sent in ((2, ["work", "home"]), (1, ["old", "new"])):
        tags[id] = sent
        tape.patch(f"/api/notes/{id}", {"tags": sent})
        look(id)
    twin = tape.twin("all")
    twin.request("PATCH", "/api/notes/2", {"tags": ["zoo", "art"]})
    assert twin.request("GET", "/api/notes").body == [
        row(1, tags=["blue", "red"]),
        row(2, tags=["art", "zoo"]),
    ]


def test_new_entities_go_last_where_random_looking_ids_rise_with_time():
    ids = [f"6b2e57{n}ecbc4aa0f05fb952{n}" for n in range(5)]
    app = Collection(*({"id": id, "size": 7} for id in ids[:3]))
    for id in ids[3:]:
        app.create({"size": 7}, {"id": id, "size": 7})
    twin = app.twin()
    made = [twin.request("POST", "/api/notes", {"size": 7}).body["id"] for _ in range(4)]
    assert column(twin, "/api/notes") == [*ids[:3], *made]
