"""Tasks on a twin that does not know every value."""

import pytest
from msgspec.structs import replace

import rea
from rea.model.plans import FieldRule, Unsettled
from rea.rules.expression import Constant
from rea.rules.untested import Unknown
from rea.tasks.verifier import verifier_source
from tests.support.tracker import (
    ENTITIES,
    RETITLE,
    SHOP,
    TICKETS,
    WRITES,
    after,
    call,
    reply_of,
    task,
    tracker,
)

SOLVE = RETITLE["reference"][0]
OPEN = task({"create": SHOP, "fields": {"title": "New"}}, call("post_tickets", 1, title="New"))


def lacking(*names, id="2"):
    """The entities, of which one ticket's fields are unknown."""
    return [
        replace(
            e,
            fields={n: v for n, v in e.fields.items() if n not in names},
            unknown=tuple(f"/{n}" for n in names),
        )
        if (e.type, e.id) == (TICKETS, id)
        else e
        for e in ENTITIES
    ]


def with_rules(tool, *rules, **changes):
    """The writes, of which one has these rules in the place of its own for their fields."""
    fields = {rule.field for rule in rules}
    return [
        replace(plan, rules=(*(own for own in plan.rules if own.field not in fields), *rules), **changes)
        if plan.tool == tool
        else plan
        for plan in WRITES
    ]


def score(written, twin, *calls):
    """By rea, which the portable verifier must agree with."""
    ready, played, verifier = rea.load_task(written, twin), after(*calls, twin=twin.fork()), {}
    exec(verifier_source(ready), verifier)
    checks = verifier["judge"](ready.grading, *verifier["read_reply"](reply_of(played)))
    found = rea.grade(ready, played).score
    assert found == all(check["passed"] for check in checks)
    return found


def test_a_mistake_that_was_undone_passes_though_it_left_a_derived_value_unknown():
    twin = tracker(writes=with_rules("patch_tickets", FieldRule("url", "", Unknown(), when_sent=("hours",))))
    slip, undo = (call("patch_tickets", 1, 2, hours=hours) for hours in (9, 3))
    assert score(RETITLE, twin, SOLVE, slip, undo) == 1
    assert score(RETITLE, twin, SOLVE, slip) == 0


def test_a_value_that_was_unknown_at_the_start_may_turn_out_to_be_anything():
    derived = FieldRule("url", "", Constant("/new"), when_sent=("hours",))
    twin = tracker(lacking("url"), with_rules("patch_tickets", derived))
    assert score(RETITLE, twin, SOLVE, call("patch_tickets", 1, 2, hours=3)) == 1


def test_a_write_is_a_change_though_its_only_trace_is_an_unknown_value():
    rich = FieldRule("note", "", Unknown(), when_sent=("note",))
    assert (
        score(
            RETITLE,
            tracker(writes=with_rules("patch_tags", rich)),
            SOLVE,
            call("patch_tags", id="red", note="x"),
        )
        == 0
    )
    assert score(RETITLE, tracker(lacking("hours")), SOLVE, call("patch_tickets", 1, 2, hours=7)) == 0


def test_an_unknown_default_is_not_held_to_anything():
    unknown = replace(next(r for r in WRITES[2].rules if r.field == "hours"), otherwise=Unknown())
    twin = tracker(writes=with_rules("post_tickets", unknown))
    assert score(OPEN, twin, call("post_tickets", 1, title="New", hours=0)) == 1
    assert score(OPEN, twin, call("post_tickets", 1, title="New", urgent=True)) == 0


def test_a_default_may_become_unknown_by_a_later_write():
    blank = FieldRule("rank", "", Constant(0))
    writes = [
        replace(plan, rules=(*plan.rules, blank)) if plan.tool == "post_tickets" else plan
        for plan in with_rules("patch_tags", unsettles=(Unsettled(("/rank",), type=TICKETS),))
    ]
    assert (
        score(OPEN, tracker(writes=writes), *OPEN["reference"], call("patch_tags", id="red", note="Stop"))
        == 1
    )


def test_a_selection_that_an_unknown_value_could_change_is_refused():
    def deleting(**where):
        return task({"delete": SHOP, "where": where}, call("delete_tickets", 1, 1))

    twin = tracker(lacking("hours"))
    with pytest.raises(rea.BadInput, match='/expect/0/where: the twin does not know hours of "2"'):
        rea.load_task(deleting(hours=25), twin)
    assert score(deleting(hours=25, title="Cart is slow"), twin, call("delete_tickets", 1, 1)) == 1


@pytest.mark.parametrize("slug", ["cart-is-fast", {"$absent": True}])
def test_a_goal_on_an_unknown_value_is_refused(slug):
    twin = tracker(writes=with_rules("patch_tickets", FieldRule("slug", "", Unknown(), when_sent=("title",))))
    with pytest.raises(rea.BadInput, match="the twin does not know slug"):
        rea.load_task(task({"update": SHOP, "id": 1, "fields": {"slug": slug}}, SOLVE), twin)


def test_nothing_is_named_by_a_title_that_is_unknown_for_a_neighbour():
    def prompts(entities):
        writes = [plan for plan in WRITES if plan.tool == "delete_tickets"]
        return "\n".join(each.prompt for each in rea.generate_tasks(tracker(entities, writes), count=50))

    assert "Cart is slow" in prompts(ENTITIES)
    assert "Cart is slow" not in prompts(lacking("title"))


def test_nothing_is_found_by_a_value_that_is_unknown_for_a_neighbour():
    def prompts(entities):
        writes = [plan for plan in WRITES if plan.tool == "patch_tickets"]
        tasks = rea.generate_tasks(tracker(entities, writes), count=60)
        return "\n".join(each.prompt for each in tasks if each.kind == "find")

    assert "whose hours are" in prompts(ENTITIES)
    assert "whose hours are" not in prompts(lacking("hours"))
