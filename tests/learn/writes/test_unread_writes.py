"""Writes of a type that no read shows."""

from tests.support.tape import Tape


def test_a_write_that_only_its_own_answer_shows_is_assumed():
    tape = Tape()
    tape.post("/api/books", {"title": "Persuasion"}, {"id": 3, "title": "Persuasion"}, 201)
    answer = tape.twin("all").request("POST", "/api/books", {"title": "Emma"})
    assert (answer.body["title"], answer.state["assumed"]) == ("Emma", [""])
