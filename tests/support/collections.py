"""Collections written onto a tape, and calls to the twin that the general rules learn from it."""

import pytest

import rea
from tests.support.tape import NOTHING, Tape

TITLES = ("Buy milk", "Call the Bank", "Water plants", "Plan the trip", "Mend a fence", "Book Hall")


def row(id, title=None, **fields):
    return {"id": id, "title": title or TITLES[id % len(TITLES)], **fields}


class Collection:
    """The test says what each write left. The list and every item are read at first and after each write."""

    def __init__(self, *rows, path="/api/notes", tape=None):
        self.tape, self.path = tape or Tape(), path
        self.rows = {row["id"]: row for row in rows}
        self.look()

    def look(self):
        self.tape.get(self.path, list(self.rows.values()))
        for id, row in self.rows.items():
            self.tape.get(f"{self.path}/{id}", row)

    def change(self, id, **fields):
        self.rows[id] = self.rows[id] | fields
        return self.rows[id]

    def create(self, sent, made, method="POST", at=None):
        self.rows[made["id"]] = made
        self.tape.call(method, at or self.path, sent, made, 201)
        self.look()

    def update(self, id, sent, stored=None, method="PATCH", below=""):
        """`stored` are the fields that changed; by default, those sent."""
        changed = self.change(id, **(sent if stored is None else stored))
        self.tape.call(method, f"{self.path}/{id}{below}", sent, changed)
        self.look()

    def act(self, id, action, **stored):
        self.update(id, NOTHING, stored, "POST", f"/{action}")

    def delete(self, id):
        del self.rows[id]
        self.tape.delete(f"{self.path}/{id}")
        self.tape.gone(f"{self.path}/{id}")
        self.look()

    def twin(self):
        return self.tape.twin("all")


def notes(**fields):
    """Three notes, alike in the fields given."""
    return Collection(*(row(id, **fields) for id in (1, 2, 3)))


def read(twin, target):
    answer = twin.request("GET", target)
    assert (answer.status, answer.state["source"]) == (200, "state")
    return answer.body


def column(twin, target, field="id"):
    return [item[field] for item in read(twin, target)]


def is_convention(answer):
    return answer.state.get("basis") == "convention"


def unknown(answer):
    return answer.state.get("unknown", [])


def assumed(answer):
    return answer.state.get("assumed", [])


def refusal(twin, method, target, sent=None):
    """The code of the refusal that the request meets, which must leave the state as it was."""
    before = twin.state()
    with pytest.raises(rea.Refusal) as caught:
        twin.request(method, target, sent)
    assert twin.state() == before
    return caught.value.code
