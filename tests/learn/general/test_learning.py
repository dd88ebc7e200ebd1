"""The general rules lose nothing that the core rules serve."""

import json
import re

import pytest

from tests.support.collections import notes, row
from tests.support.notes import whole_life

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
CALLS = [
    ("POST", "/api/notes", {"title": "New", "tags": ["a"]}),
    ("GET", "/api/notes/3"),
    ("PATCH", "/api/notes/1", {"title": "Other"}),
    ("PATCH", "/api/notes/3", {"done": True}),
    ("DELETE", "/api/notes/2"),
    ("GET", "/api/notes/2"),
    ("GET", "/api/notes"),
]
SETTINGS = [("PATCH", "/api/settings", {"theme": "blue"}), ("GET", "/api/settings")]


def plain():
    app = notes(done=False, tags=[])
    app.create({"title": "Fourth", "tags": ["red"]}, row(4, "Fourth", done=False, tags=["red"]))
    app.update(4, {"title": "Renamed", "done": True})
    app.delete(4)
    return app.tape


@pytest.mark.parametrize(("recording", "calls"), [(plain, CALLS), (whole_life, CALLS + SETTINGS)])
def test_a_plain_recording_gives_the_same_answers_under_both_rules(recording, calls):
    def answers(rules):
        twin = recording().twin(rules)
        found = (twin.request(*call) for call in calls)
        return [
            (a.status, UUID.sub("", json.dumps(a.body, sort_keys=True)), a.state["source"]) for a in found
        ]

    assert answers("all") == answers("core")
