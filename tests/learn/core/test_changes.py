"""Differences among initial reads: noise, two views, or the doing of a write under another root."""

import pytest

from tests.support.notes import ITEM, LIST, NOTES, note, started
from tests.support.tape import Tape

WRITE = None


def shapes(*steps):
    tape = Tape()
    for step in steps:
        if step is WRITE:
            tape.act("/api/jobs")
        else:
            tape.get(NOTES + step[0], *step[1:])
    learned = tape.learned()
    return {learned.shape(tool) for tool in learned.views}


def test_a_value_that_changes_with_no_write_is_volatile_and_keeps_the_latest():
    tape = started(note(1, views=1))
    tape.get(f"{NOTES}/1", note(1, views=2))
    tape.act("/api/jobs")
    tape.get(NOTES, [note(1, views=3)])
    learned = tape.learned()
    assert learned.types[NOTES]["volatile_fields"] == ["views"]
    assert learned.entities[f"{NOTES}/1"]["fields"]["views"] == 3
    assert (learned.shape(LIST), learned.shape(ITEM)) == ("list", "item")


def test_different_queries_are_no_repeats():
    tape = started()
    tape.get(f"{NOTES}/1?lang=fr", note(1, "La note"))
    learned = tape.learned()
    assert (learned.shape(ITEM), learned.types[NOTES]["volatile_fields"]) == ("query-varies", [])


@pytest.mark.parametrize(
    "steps",
    [
        [("", [note(1)]), ("/1", note(1)), WRITE, ("/1", note(1, "Changed"))],
        [("", [note(1)]), WRITE, ("/1", note(1, "Changed"))],
        [("", [note(1)]), ("/1", note(1, x=1)), WRITE, ("/1", note(1))],
        [("", [note(1)]), ("/1", note(1)), WRITE, ("/1", note(1, x=1))],
        [("", [note(1, x=1)]), ("/1", note(1)), WRITE, ("?all=1", [note(1, x=2)])],
        [("", [note(1), note(2)]), ("/1", note(1, "Full")), WRITE, ("/2", note(2, "Changed"))],
        [("", [note(1), note(2)]), ("/1", note(1)), WRITE, ("/2", {}, 404)],
    ],
    ids=["repeat", "two tools", "dropped", "added", "omitted between", "other entity", "gone"],
)
def test_a_change_across_a_write_leaves_the_whole_type_recorded(steps):
    assert shapes(*steps) == {"fields-differ"}


@pytest.mark.parametrize(
    ("before", "after"), [([note(1)], []), ([], [note(1)]), ([note(1)], [note(1), note(2)])]
)
def test_so_does_a_change_of_membership(before, after):
    assert shapes(("/1", note(1)), ("", before), WRITE, ("", after)) == {"list-differs"}


@pytest.mark.parametrize(
    "steps",
    [
        [("", [note(1)]), ("/1", note(1)), WRITE, ("", [note(1)]), ("/1", note(1))],
        [("", [note(1, "The…")]), ("/1", note(1)), WRITE, ("", [note(1, "The…")])],
        [("", [note(1, "The…")]), WRITE, ("/1", note(1)), ("", [note(1, "The…")])],
        [("", [note(1)]), WRITE, ("/1", note(1, body="only here"))],
        [("", [note(1, at="2024-01-01T10:00:00Z")]), WRITE, ("/1", note(1, at="2024-01-01T10:00:00+00:00"))],
    ],
)
def test_views_that_merely_differ_are_no_change(steps):
    assert shapes(*steps) == {"list", "item"}


def test_a_volatile_field_may_differ_between_two_tools_across_a_write():
    steps = ("/1", note(1, views=1)), ("/1", note(1, views=2)), WRITE, ("", [note(1, views=3)])
    assert shapes(*steps) == {"list", "item"}


def test_lists_with_other_queries_may_have_other_members_across_a_write():
    assert shapes(("?tag=a", [note(1)]), WRITE, ("?tag=b", [note(2)])) == {"list"}
