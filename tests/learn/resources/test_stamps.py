"""Values that only say that something changed, or how long ago."""

import hashlib
import json
from email.utils import format_datetime, parsedate_to_datetime

import pytest

from tests.support.collections import Collection, notes, read, row
from tests.support.tape import START, Tape


def checksum(value):
    return hashlib.sha1(json.dumps(value).encode()).hexdigest()


def test_a_lists_checksum_is_the_recorded_one_until_the_list_changes():
    tape, rows = Tape(), [row(1), row(2), row(3)]
    tape.get("/api/notes", {"entries": rows, "etag": checksum(rows)})
    tape.delete("/api/notes/1")
    tape.get("/api/notes", {"entries": rows[1:], "etag": checksum(rows[1:])})
    twin = tape.twin("all")
    assert read(twin, "/api/notes")["etag"] == checksum(rows)
    twin.request("DELETE", "/api/notes/2")
    changed = twin.request("GET", "/api/notes")
    assert (list(changed.body), changed.state["unknown"]) == (["entries"], ["/etag"])


def test_a_documents_checksum_moves_with_a_write_and_a_leaping_revision_is_unknown():
    tape = Tape()
    tape.get("/api/settings", {"theme": "light", "revision": 7, "etag": checksum(1)})
    tape.patch("/api/settings", {"theme": "dark"})
    tape.get("/api/settings", {"theme": "dark", "revision": 59, "etag": checksum(2)})
    twin = tape.twin("all")
    twin.request("PATCH", "/api/settings", {"theme": "blue"})
    settings = twin.request("GET", "/api/settings")
    assert (settings.body["theme"], settings.state["unknown"]) == ("blue", ["/revision"])
    assert settings.body["etag"] not in (checksum(1), checksum(2))


def test_a_link_that_holds_a_checksum_is_unknown():
    def pictured(id):
        return row(id, picture=f"/media/notes/{id}/{checksum(id)}.png")

    app = Collection(*map(pictured, (1, 2, 3)))
    for id in (4, 5):
        app.create({"title": row(id)["title"]}, pictured(id))
    made = app.twin().request("POST", "/api/notes", {"title": "Other"})
    assert ("picture" in made.body, made.state["unknown"]) == (False, ["/picture"])


def test_an_age_in_words_contradicts_no_write():
    app = notes(edited="5 seconds ago")
    app.change(2, edited="9 seconds ago")
    app.update(1, {"title": "Renamed"}, {"title": "Renamed", "edited": "now"})
    assert app.twin().request("PATCH", "/api/notes/3", {"title": "Other"}).body["title"] == "Other"


def test_a_clock_may_be_an_http_date():
    app = notes(created="Wed, 01 Jan 2025 10:00:00 GMT")
    app.create({"title": "Fourth"}, row(4, "Fourth", created=app.tape.now("%a, %d %b %Y %H:%M:%S GMT")))
    recorded = parsedate_to_datetime(app.rows[4]["created"])
    made = app.twin().request("POST", "/api/notes", {"title": "Other"}).body["created"]
    assert START < recorded < parsedate_to_datetime(made)
    assert made == format_datetime(parsedate_to_datetime(made), usegmt=True)


@pytest.mark.parametrize("per_second", [10**6, 10**9])
def test_a_clock_may_count_finer_than_milliseconds(per_second):
    app = notes(created=1_700_000_000 * per_second)
    now = int(START.timestamp()) + app.tape.seconds
    app.create({"title": "Fourth"}, row(4, "Fourth", created=now * per_second + 17))
    twin = app.twin()
    made = twin.request("POST", "/api/notes", {"title": "Other"}).body["created"]
    assert made == (twin.model.write_clock // 10**9 + 1) * per_second
