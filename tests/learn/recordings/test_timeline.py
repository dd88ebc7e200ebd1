"""Which reads make the initial state."""

import pytest
from msgspec.structs import replace

from rea.capture.evidence import admit, capture_evidence
from rea.capture.sources import parse_capture
from rea.learn.analysis import state_evidence
from rea.learn.options import Options
from tests.support.notes import ITEM, LIST, NOTES, note, started
from tests.support.tape import Learned, Tape


def read_filed_after_a_write():
    tape = Tape()
    tape.delete(f"{NOTES}/1", at=20)
    tape.get(NOTES, [note(1)], at=10)
    tape.get("/api/health", {"ok": True}, at=30)
    return tape


def test_records_are_ordered_by_start_time():
    learned = read_filed_after_a_write().learned()
    assert (learned.result["timeline"], learned.shape(LIST)) == ("recorded-start-time", "list")


def test_one_missing_start_time_leaves_them_in_record_order():
    tape = read_filed_after_a_write()
    del tape.entries[2]["startedDateTime"]
    learned = tape.learned()
    assert (learned.result["timeline"], learned.shape(LIST)) == ("record-order", "no-init-recording")


def test_another_origin_has_no_say_in_the_order_or_the_bound():
    tape = Tape()
    tape.delete(f"https://other.test{NOTES}/1")
    del tape.entries[0]["startedDateTime"]
    tape.get(NOTES, [note(1)])
    learned = tape.learned()
    assert (learned.result["timeline"], learned.shape(LIST)) == ("recorded-start-time", "list")


@pytest.mark.parametrize(
    ("written", "read", "bounds"),
    [
        ("/api/notes/1/share", "/api/notes", True),
        ("/api/users/1", "/api/notes", False),
        ("/api/v1/users/1", "/api/v1/notes", False),
        ("/api/0/users/1", "/api/0/notes", False),
        ("/api/v2/notes/1", "/api/v1/notes", False),
        ("/api/v1/teams/1/members", "/api/v1/teams/2/notes", True),
        ("/notes.json", "/notes", True),
        ("/notebooks", "/notes", False),
    ],
)
def test_a_write_bounds_the_types_under_its_root(written, read, bounds):
    tape = Tape()
    tape.act(written)
    tape.get(read, [note(1)])
    assert len(tape.learned().entities) == (0 if bounds else 1)


@pytest.mark.parametrize(("lasts", "shape"), [(5, "item"), (15, "no-init-recording")])
def test_a_read_that_overlaps_the_write_is_left_out(lasts, shape):
    tape = Tape()
    tape.get(f"{NOTES}/1", note(1), lasts=lasts)
    tape.delete(f"{NOTES}/1")
    assert tape.learned().shape(ITEM) == shape


def test_a_write_to_a_redacted_url_bounds_every_type_and_is_counted():
    tape = started()
    hidden = tape.act("/api/hooks/7")
    tape.get("/api/users", [{"id": 1}])
    assert tape.learned().shape("get_users") == "list"
    parent = parse_capture(tape.har())
    capture = admit(parent)
    records = tuple(replace(record, url_redacted=record.ordinal == hidden) for record in capture.records)
    parent = capture_evidence(replace(capture, records=records), parent.subject["digest"], parent.parameters)
    learned = Learned(state_evidence(parent, Options(rules="core")))
    assert (learned.shape(LIST), learned.shape("get_users")) == ("list", "no-init-recording")
    assert any(text.startswith("1 write") and "redacted" in text for text in learned.evidence.limitations)


def test_the_write_clock_starts_after_the_recording():
    assert started().learned().result["write_clock"] == "2025-03-01T12:00:11.000Z"
