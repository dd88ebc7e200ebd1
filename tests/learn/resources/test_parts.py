"""Tools that show different parts of one nested object."""

import pytest

from tests.support.collections import read
from tests.support.tape import Tape

PEOPLE = {
    id: {"id": id, "name": name, "email": f"{name.lower()}@example.org"}
    for id, name in enumerate(("Ada", "Bob", "Cleo", "Dan"), 11)
}


def book(id, owner, city="Bern", title=None):
    return {
        "id": id,
        "title": title or f"Volume {id}",
        "owner": PEOPLE[owner],
        "shelf": {"city": city, "room": f"Room {id}"},
    }


def library(abridged, *, lists_people=False, answered=lambda whole: whole):
    """Books 1 and 2 were read, and 3 and 4 only listed. Book 3 has the owner of book 1."""
    tape, books = Tape(), {id: book(id, owner) for id, owner in ((1, 11), (2, 12), (3, 11), (4, 14))}

    def look(*ids):
        tape.get("/api/books", [abridged(one) for one in books.values()])
        for id in ids:
            tape.get(f"/api/books/{id}", books[id])

    if lists_people:
        tape.get("/api/people", [person | {"admin": False} for person in PEOPLE.values()])
    look(1, 2)
    for id, owner, city in ((1, 12, "Oslo"), (2, 11, "Lima")):
        books[id] = book(id, owner, city)
        tape.patch(f"/api/books/{id}", {"owner_id": owner, "shelf": books[id]["shelf"]}, answered(books[id]))
        look(id)
    return tape.twin("all")


def in_part(whole):
    owner = {name: whole["owner"][name] for name in ("id", "name")}
    return whole | {"owner": owner, "shelf": {"city": whole["shelf"]["city"]}}


def by_id(whole):
    return whole | {"owner": whole["owner"]["id"]}


@pytest.mark.parametrize("abridged", [in_part, by_id])
def test_a_write_shows_in_each_tool_in_that_tools_own_form(abridged):
    twin = library(abridged)
    sent = {"owner_id": 12, "shelf": {"city": "Rome", "room": "Room 4"}}
    assert twin.request("PATCH", "/api/books/4", sent).body == book(4, 12, "Rome")
    assert read(twin, "/api/books/4") == book(4, 12, "Rome")
    listed = twin.request("GET", "/api/books")
    assert listed.body[2:] == [abridged(book(3, 11)), abridged(book(4, 12, "Rome"))]
    assert "unknown" not in listed.state


def test_an_object_that_another_entity_showed_whole_is_known_and_the_rest_is_unknown():
    twin = library(in_part)
    shared, alone = (twin.request("GET", f"/api/books/{id}") for id in (3, 4))
    assert (shared.body["owner"], shared.state["unknown"]) == (PEOPLE[11], ["/shelf/room"])
    assert alone.body == in_part(book(4, 14))
    assert alone.state["unknown"] == ["/owner/email", "/shelf/room"]


def test_an_id_is_made_whole_from_the_entity_that_it_names():
    assert read(library(by_id, lists_people=True), "/api/books/4") == book(4, 14)
    answer = library(by_id).request("GET", "/api/books/4")
    assert (answer.body["owner"], answer.state["unknown"]) == ({"id": 14}, ["/owner/email", "/owner/name"])


def test_a_write_may_answer_with_an_id_where_reads_show_the_object():
    twin = library(lambda whole: whole, answered=by_id)
    sent = {"owner_id": 14, "shelf": {"city": "Rome", "room": "Room 3"}}
    assert twin.request("PATCH", "/api/books/3", sent).body == by_id(book(3, 14, "Rome"))
    assert read(twin, "/api/books/3") == book(3, 14, "Rome")


def test_what_an_element_says_of_its_holder_is_not_lent_to_another():
    tape = Tape()
    teams = {id: {"id": id, "members": [{"id": 11, "name": "Ada"}]} for id in (1, 2, 3)}
    tape.get("/api/teams", list(teams.values()))
    for id, role in ((1, "lead"), (2, "guest")):
        tape.get(f"/api/teams/{id}", {"id": id, "members": [{"id": 11, "name": "Ada", "role": role}]})
    answer = tape.twin("all").request("GET", "/api/teams/3")
    assert (answer.body, answer.state["unknown"]) == (teams[3], ["/members/*/role"])


def test_a_member_that_only_some_items_have_is_unknown_for_one_that_was_only_listed():
    tape = Tape()
    tape.get("/api/books", [{"id": id} for id in (1, 2, 3)])
    tape.get("/api/books/1", {"id": 1, "lent_to": "Ada"})
    tape.get("/api/books/2", {"id": 2})
    twin = tape.twin("all")
    assert [twin.request("GET", f"/api/books/{id}").state.get("unknown") for id in (2, 3)] == [
        None,
        ["/lent_to"],
    ]
