"""A stored task on a twin that has been learned anew. It plays or is refused, and never scores a silent 0."""

import json

import pytest
from msgspec.structs import replace

import rea
from rea.model.plans import FieldRule
from rea.model.state import Entity
from rea.rules.expression import Constant
from tests.support.tracker import ENTITIES, RETITLE, SHOP, TICKETS, WRITES, after, reply_of, tracker

SOLVE = RETITLE["reference"][0]
NAMESAKE = Entity(TICKETS, SHOP, "9", ENTITIES[2].fields | {"id": 9})


@pytest.fixture(scope="module")
def stored():
    return json.loads(rea.load_task(RETITLE, tracker()).to_json())


def relearned(entities=ENTITIES, writes=WRITES):
    return rea.Environment(replace(tracker(entities, writes).model, state_evidence_id="ev_relearned"))


def scores(task, twin):
    task.prepare(twin)
    return rea.grade(task, twin).score, rea.grade(task, after(SOLVE, twin=twin)).score


@pytest.mark.parametrize("is_given_the_twin", [False, True])
def test_it_plays_from_the_state_that_it_carries(stored, is_given_the_twin):
    twin = relearned([*ENTITIES, NAMESAKE])
    assert scores(rea.load_task(stored, twin if is_given_the_twin else None), twin) == (0, 1)
    assert [ticket["id"] for ticket in twin.call("get_tickets", {"project_id": 1}).body] == [1, 2]


def test_a_learned_state_that_has_only_gained_members_and_collections_stands_in(stored):
    elsewhere = replace(NAMESAKE, collection="/projects/3/tickets")
    twin = relearned(
        [*(replace(e, fields=e.fields | {"new": 1}, unknown=("/x",)) for e in ENTITIES), elsewhere]
    )
    assert rea.load_task(stored, twin).start is None
    assert rea.grade(stored, reply_of(after(SOLVE, twin=twin.fork())), source=twin).score == 1


def test_a_run_that_began_in_the_learned_state_is_refused(stored):
    twin = relearned([*ENTITIES, NAMESAKE])
    ready, played = rea.load_task(stored, twin), after(SOLVE, twin=twin.fork())
    for task, state, source in (stored, played, None), (ready, played, None), (ready, reply_of(played), twin):
        with pytest.raises(rea.BadInput, match=r"starts from the state that it carries.*task.prepare"):
            rea.grade(task, state, source=source)


def test_what_a_write_is_now_known_to_do_besides_is_no_stray_change(stored):
    rule = FieldRule("renamed", "constant", Constant(True), when_sent=("title",))
    twin = relearned(
        writes=[replace(p, rules=(*p.rules, rule)) if p.tool == SOLVE["tool"] else p for p in WRITES]
    )
    assert scores(rea.load_task(stored), twin) == (0, 1)
    assert rea.grade(stored, reply_of(twin), source=twin).score == 1
    with pytest.raises(rea.BadInput, match="give this twin as the source"):
        rea.grade(stored, reply_of(twin))


def test_it_is_refused_before_the_run_if_its_write_is_no_longer_served(stored):
    twin = relearned(
        writes=[replace(p, reason="contradicted") if p.tool == SOLVE["tool"] else p for p in WRITES]
    )
    for attempt in rea.load_task(stored).prepare, lambda twin: rea.grade(stored, twin):
        with pytest.raises(rea.BadInput, match=r"does not play on this one .*withheld.*`rea tasks`"):
            attempt(twin)
