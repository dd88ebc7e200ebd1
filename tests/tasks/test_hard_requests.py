"""The parts of hard tasks, drawn many times: none is idle, and none can be read in two ways."""

from contextlib import suppress
from functools import cache
from random import Random

from msgspec.structs import replace

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard import Composer, changes
from rea.tasks.generation.hard.declines import decline
from rea.tasks.generation.hard.forks import fork_for
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.stage import Stage
from tests.support.showcases import twin_of


@cache
def tables():
    return Composer(Stage(twin_of("eve").fork()), 60, Random(0)).tables


def drawn(make, tries=400):
    random, found = Random(0), []
    for _ in range(tries):
        with suppress(Unfit):
            found.append(make(Topic(tables(), tables().any_table(random), random)))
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
