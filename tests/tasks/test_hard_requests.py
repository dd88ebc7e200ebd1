"""The parts of hard tasks, drawn many times: none is idle, and none can be read in two ways."""

import re
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard import Composer, changes
from rea.tasks.generation.hard.aggregates import aggregated
from rea.tasks.generation.hard.declines import decline
from rea.tasks.generation.hard.edits import plain_edit
from rea.tasks.generation.hard.forks import fork_for
from rea.tasks.generation.hard.groups import cascade
from rea.tasks.generation.hard.merges import merge
from rea.tasks.generation.hard.phrases import Topic, place_of
from rea.tasks.generation.hard.rankings import ranking
from rea.tasks.generation.stage import Stage
from tests.support.showcases import twin_of


@cache
def tables(name, rows):
    return Composer(Stage(twin_of(name).fork()), rows, Random(0)).tables


def drawn(make, tries=400, name="eve", rows=60):
    random, found = Random(0), []
    for _ in range(tries):
        with suppress(Unfit):
            found.append(make(Topic(tables(name, rows), tables(name, rows).any_table(random), random)))
    assert len(found) >= 20
    return found


def test_each_test_of_a_selection_rules_out_a_row():
    for selection in drawn(changes.some_rows):
        for test in selection.tests:
            without = replace(selection, tests=tuple(other for other in selection.tests if other is not test))
            assert len(without.rows()) > len(selection.rows()), test.words


def test_each_branch_of_a_condition_changes_a_row():
    def forked(topic):
        rows = changes.some_rows(topic).rows()
        fork = fork_for(topic, rows)
        edits = {True: fork.then, False: fork.otherwise}
        return {fork.test.holds(row) for row in rows if not edits[fork.test.holds(row)].move(row).is_idle}

    assert all(branches == {True, False} for branches in drawn(forked))


def test_the_row_that_blocks_a_request_is_one_that_it_would_change():
    def declined(topic):
        request = decline(topic)
        if "Do not go ahead" not in request.text:
            raise Unfit
        moves = request.work("exception").moves
        changed = [topic.table.title_of(move.row) for move in moves if not move.is_idle]
        return request.work(None).answer["declined"], changed

    for reason, changed in drawn(declined, 1200):
        assert reason in changed


def test_a_proviso_does_not_call_rows_changed_when_something_is_only_created_for_them():
    def guarded(topic):
        request = decline(topic)
        if "Do not go ahead" not in request.text:
            raise Unfit
        return request.text

    assert all("that you would do this for include one" in text for text in drawn(guarded, 1200))


def test_a_merge_says_which_of_the_two_rows_must_meet_the_conditions():
    texts = [request.text for request in drawn(merge, 1200, rows=300)]
    assert all("The two may differ in any other field" in text for text in texts)
    assert any("even in the owner" in text for text in texts)
    listing = [text for text in texts if "\n- It" in text]
    assert listing
    assert all("The conditions are about the duplicate" in text for text in listing)


def test_a_cascade_says_that_a_group_which_needs_no_change_counts():
    for request in drawn(cascade, 1200):
        assert re.search(r"whether or not that \w+ needed any change", request.text)


def test_a_comparison_with_all_rows_names_their_place():
    def compared(topic):
        return aggregated(topic, topic.table.rows[0]).words, place_of(topic.tables, topic.table).words

    for words, place in drawn(compared, name="pocketbase"):
        assert place
        assert f"all the records{place}" in words


def test_an_order_that_depends_on_how_accents_are_sorted_is_not_used(monkeypatch):
    table = next(table for table in tables("eve", 60).by_scope.values() if table.noun == "pet")
    rows, titles = table.rows[:2], {table.rows[0].id: "Émile", table.rows[1].id: "Fred"}
    monkeypatch.setattr(table, "title_of", lambda row: titles.get(row.id, "Zoe"))
    monkeypatch.setattr(table, "telling", [])
    order = ranking(Topic(tables("eve", 60), table, Random(0)))
    with pytest.raises(Unfit):
        order.decide(rows, None, lambda ordered: ordered[0].id)


def test_a_link_that_is_added_between_rows_of_one_type_cannot_close_a_loop():
    def linked(topic):
        edit = plain_edit(topic)
        column = topic.table.column_at(edit.at)
        if not (edit.order.startswith("add") and column and column.link):
            raise Unfit
        return [column.of(need.named) for need in edit.needs if need.named]

    assert all(onward == [None] for onward in drawn(linked, 3000, "taskdog"))
