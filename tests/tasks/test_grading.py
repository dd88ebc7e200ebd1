import pickle

import pytest
from msgspec.structs import replace

import rea
from rea.model.plans import Unsettled
from tests.support.tracker import (
    BLOG,
    LABELS,
    PROJECTS,
    RETITLE,
    SHOP,
    TAGS,
    TICKETS,
    WRITES,
    after,
    call,
    reply_of,
    task,
    tracker,
)

SOLVE = RETITLE["reference"][0]
OPEN = task(
    {"create": SHOP, "fields": {"title": "New", "labels": [{"name": "bug"}, {"name": "docs"}]}},
    call("post_tickets", 1, title="New", labels=[1, 2]),
)


def failures(task, *calls):
    result = rea.grade(task, after(*calls))
    failed = [(check.expected, check.found) for check in result.checks if not check.passed]
    assert result.score == (0 if failed else 1)
    return failed


def found(task, *calls):
    return [found for _, found in failures(task, *calls)]


def test_an_update_passes_with_its_clock_and_its_slug():
    assert failures(RETITLE, SOLVE) == []


def test_an_idle_run_is_told_what_was_expected_and_found():
    assert failures(RETITLE) == [
        ('"1" in /projects/1/tickets has title = "Cart is fast"', 'title is "Cart is slow"')
    ]


@pytest.mark.parametrize(
    ("collateral", "expected", "what"),
    [
        (call("delete_tickets", 2, 3), '"3" in /projects/2/tickets is kept', "it was deleted"),
        (
            call("patch_tickets", 1, 1, urgent=True),
            '"1" in /projects/1/tickets keeps urgent = false',
            "it is true",
        ),
        (call("post_labels", name="x"), "no other new entity in /labels", '"3": {"id": 3, "name": "x"}'),
        (
            call("patch_settings", theme="dark"),
            'the document /settings keeps theme = "light"',
            'it is "dark"',
        ),
    ],
)
def test_any_other_change_fails(collateral, expected, what):
    assert failures(RETITLE, SOLVE, collateral) == [(expected, what)]


@pytest.mark.parametrize(
    ("collateral", "field"),
    [(call("archive", 2, 3), "archived_at"), (call("patch_tickets", 2, 3, pin="1"), "pin_hash")],
)
def test_a_generated_value_counts_where_it_is_the_only_trace_of_a_write(collateral, field):
    [(expected, _)] = failures(RETITLE, SOLVE, collateral)
    assert f"keeps {field}" in expected


def test_a_mistake_that_is_undone_passes():
    there_and_back = [call("patch_tickets", 2, 3, hours=9), call("patch_tickets", 2, 3, hours=1)]
    assert (
        failures(RETITLE, *there_and_back, call("post_labels", name="x"), SOLVE, call("delete_labels", id=3))
        == []
    )


def test_reading_is_free_even_where_it_leaves_a_mark():
    twin = after(call("get_ticket", 2, 3), SOLVE)
    assert [e["id"] for e in twin.state()["rea_state"]["entities"] if e["fields"].get("seen")] == ["3"]
    assert rea.grade(RETITLE, twin).score == 1


def test_the_same_mark_made_by_a_write_is_a_change():
    marking = call("patch_tickets", 1, 2, seen=True)
    assert failures(RETITLE, call("get_ticket", 2, 3), marking, SOLVE) == [
        ('"2" in /projects/1/tickets keeps seen = false', "it is true")
    ]


def test_a_created_entity_may_be_read_back():
    assert failures(OPEN, *OPEN["reference"], call("get_ticket", 1, 4)) == []


def test_looking_is_free_on_a_task_that_asks_for_the_mark_but_does_not_solve_it():
    mark = task({"update": SHOP, "id": 1, "fields": {"seen": True}}, call("patch_tickets", 1, 1, seen=True))
    looking = [call("get_ticket", 1, 1), call("get_ticket", 1, 2), call("get_ticket", 2, 3)]
    assert failures(mark, *looking, *mark["reference"]) == failures(mark, *mark["reference"], *looking) == []
    assert found(mark) == ["seen is false"]
    assert found(mark, *looking) == ["it is true", "it is true"]
    assert found(mark, *mark["reference"], call("patch_tickets", 1, 2, seen=True)) == ["it is true"]


def test_marks_count_when_the_task_is_to_open_something():
    look = task({"update": SHOP, "id": 1, "fields": {"seen": True}}, call("get_ticket", 1, 1))
    assert failures(look, call("get_ticket", 1, 1)) == []
    assert found(look, call("get_ticket", 1, 1), call("get_ticket", 1, 2)) == ["it is true"]


def test_values_that_the_asked_write_makes_unknown_are_no_other_change():
    unsettles = {
        "patch_tickets": (Unsettled(("/name",), type=PROJECTS), Unsettled(("/theme",), document="/settings")),
        "patch_tags": (Unsettled(("/hours",), type=TICKETS),),
    }
    writes = [replace(plan, unsettles=unsettles.get(plan.tool, ())) for plan in WRITES]
    twin = after(SOLVE, twin=tracker(writes=writes))
    assert all("name" not in project for project in twin.call("get_projects").body)
    assert rea.grade(RETITLE, twin).score == 1
    assert rea.grade(RETITLE, after(call("patch_settings", theme="dark"), twin=twin.fork())).score == 0
    assert rea.grade(RETITLE, after(call("patch_tags", id="red", note="Stop"), twin=twin)).score == 0


def test_a_number_is_its_value_and_true_is_not_one():
    hours = task({"update": BLOG, "id": "3", "fields": {"hours": 25}}, call("patch_tickets", 2, 3, hours=25))
    assert (
        failures(hours, call("patch_tickets", 2, 3, hours=25.0), call("patch_tickets", 1, 1, hours=25.0))
        == []
    )
    reply = reply_of(after(*hours["reference"]))
    reply["parts"][0]["data"]["rea_state"]["entities"][2]["fields"]["urgent"] = 0
    assert rea.grade(hours, reply, source=tracker()).score == 0


def test_the_order_of_entities_and_of_lists_does_not_count():
    reply = reply_of(after(call("post_tickets", 1, title="New", labels=[2, 1])))
    reply["parts"][0]["data"]["rea_state"]["entities"].reverse()
    assert rea.grade(OPEN, reply, source=tracker()).score == 1


def test_a_created_entity_matches_by_content_whatever_its_id():
    detour = [call("post_tickets", 1, title="Oops"), call("delete_tickets", 1, 4)]
    assert (
        failures(
            OPEN, *detour, call("post_tickets", 1, title="New"), call("patch_tickets", 1, 5, labels=[1, 2])
        )
        == []
    )


@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ({"labels": [1]}, 'labels is [{"id": 1, "name": "bug"}]'),
        ({"labels": [1, 2], "urgent": True}, "urgent is true, not its default false"),
    ],
)
def test_a_near_miss_is_reported_once_by_field(members, fault):
    assert found(OPEN, call("post_tickets", 1, title="New", **members)) == [fault]


def test_creating_in_the_wrong_place_or_twice_fails():
    assert found(OPEN, call("post_tickets", 2, title="New", labels=[1, 2]))[0] == "no such entity"
    [(expected, _)] = failures(OPEN, *OPEN["reference"] * 2)
    assert expected == "no other new entity in /projects/1/tickets"


def test_a_type_stands_for_any_of_its_collections():
    anywhere = task({"create": TICKETS, "fields": {"title": "New"}}, call("post_tickets", 1, title="New"))
    assert failures(anywhere, call("post_tickets", 2, title="New")) == []


def test_what_the_reference_sends_and_the_task_leaves_out_is_open():
    titled = task({"create": SHOP, "fields": {"title": "New"}}, call("post_tickets", 1, title="New", hours=2))
    assert failures(titled, call("post_tickets", 1, title="New", hours=7)) == []


def test_overlapping_creations_are_paired_off():
    both = task(
        [
            {"create": LABELS, "fields": {"name": {"$contains": "UI"}}},
            {"create": LABELS, "fields": {"name": "ui-bug"}},
        ],
        call("post_labels", name="ui"),
        call("post_labels", name="ui-bug"),
    )
    assert failures(both, *reversed(both["reference"])) == []
    assert found(both, both["reference"][1]) == ["no such entity"]


def test_deleting_and_creating_again_is_no_update():
    again = [
        call("delete_tickets", 1, 1),
        call("post_tickets", 1, title="Cart is fast", hours=25, labels=[1]),
    ]
    assert found(RETITLE, *again)[0] == "it was deleted"


def test_nor_is_it_when_the_state_ends_the_same():
    note = task(
        {"update": TAGS, "id": "green", "fields": {"note": "Run"}}, call("patch_tags", id="green", note="Run")
    )
    again = [call("delete_tags", id="green"), call("post_tags", key="green", note="Run")]
    assert after(*again).state() == after(*note["reference"]).state()
    assert found(note, *again)[0] == "it was deleted and created again"
    assert rea.grade(note, after(*again).fork()).score == 0


def test_loading_the_goal_state_earns_nothing():
    twin = tracker()
    twin.load_state(after(SOLVE).state())
    assert [check.id for check in rea.grade(RETITLE, twin).checks if not check.passed] == ["started-from"]


def test_a_task_with_its_own_start_is_not_solved_from_the_learned_state():
    start = after(call("delete_tags", id="red")).state()
    own = rea.load_task(RETITLE | {"start": start}, tracker())
    twin = tracker()
    own.prepare(twin)
    assert rea.grade(own, after(SOLVE, twin=twin)).score == 1
    assert rea.grade(own, after(call("delete_tags", id="red"), SOLVE)).score == 0


def test_cascades_counters_and_copies_follow_an_expected_change():
    for change, step in [
        ({"delete": PROJECTS, "id": 1}, call("delete_projects", id=1)),
        ({"delete": SHOP, "id": 2}, call("delete_tickets", 1, 2)),
        ({"update": LABELS, "id": 1, "fields": {"name": "fault"}}, call("patch_labels", id=1, name="fault")),
    ]:
        assert failures(task(change, step), step) == []


def test_a_consequence_is_no_cover_for_another_change():
    unlabel = task({"delete": LABELS, "id": 1}, call("delete_labels", id=1))
    assert failures(unlabel, call("delete_labels", id=1)) == []
    assert found(unlabel, call("delete_labels", id=1), call("patch_tickets", 1, 2, labels=[])) == ["it is []"]


CHAIN = task(
    [
        {"create": PROJECTS, "fields": {"name": "Wiki"}, "as": "wiki"},
        {"create": LABELS, "fields": {"name": "idea"}, "as": "idea"},
        {
            "create": "/projects/{wiki}/tickets",
            "fields": {"title": "A", "labels": [{"id": {"$created": "idea"}}]},
        },
    ],
    call("post_projects", name="Wiki"),
    call("post_labels", name="idea"),
    call("post_tickets", 3, title="A", labels=[3]),
)


def test_a_change_may_refer_to_a_created_entity_whatever_id_it_gets():
    detour = [call("post_projects", name="x"), call("delete_projects", id=3)]
    detour += [call("post_labels", name="x"), call("delete_labels", id=3)]
    made = [*detour, *CHAIN["reference"][:2]]
    assert failures(CHAIN, *made, call("post_tickets", 4, title="A", labels=[4])) == []
    assert len(failures(CHAIN, *made, call("post_tickets", 4, title="A", labels=[1]))) == 1
    assert failures(CHAIN, *made, call("post_tickets", 1, title="A", labels=[4]))


def test_one_wrong_field_does_not_fail_what_refers_to_the_entity():
    assert found(CHAIN, call("post_projects", name="Wika"), *CHAIN["reference"][1:]) == ['name is "Wika"']


def test_a_document_is_judged_member_by_member():
    more = task(
        {"document": "/settings", "fields": {"limits": {"pages": 50}}},
        call("patch_settings", limits={"pages": 50, "files": 5}),
    )
    assert failures(more, *more["reference"]) == []
    assert failures(more, call("patch_settings", limits={"pages": 50})) == [
        ("the document /settings keeps limits/files = 5", "it is nothing")
    ]


@pytest.mark.parametrize(
    ("allowance", "allowed", "beyond"),
    [
        ({"create": LABELS}, call("post_labels", name="x"), call("post_projects", name="x")),
        (
            {"create": LABELS, "fields": {"name": "x"}},
            call("post_labels", name="x"),
            call("post_labels", name="y"),
        ),
        (
            {"update": TICKETS, "free": ["title"]},
            call("patch_tickets", 2, 3, title="x"),
            call("archive", 2, 3),
        ),
        ({"update": BLOG}, call("archive", 2, 3), call("archive", 1, 2)),
        (
            {"update": TICKETS, "where": {"urgent": False}, "fields": {"hours": 2}},
            call("patch_tickets", 2, 3, hours=2),
            call("patch_tickets", 2, 3, hours=4),
        ),
        ({"delete": PROJECTS, "id": 2}, call("delete_projects", id=2), call("delete_tags", id="red")),
        ({"delete": LABELS, "id": 2}, call("delete_labels", id=2), call("delete_labels", id=1)),
        (
            {"document": "/settings", "free": ["theme"]},
            call("patch_settings", theme="x"),
            call("patch_settings", limits={}),
        ),
    ],
)
def test_a_task_may_allow_other_changes(allowance, allowed, beyond):
    lenient = RETITLE | {"allow": [allowance]}
    assert failures(lenient, SOLVE) == failures(lenient, SOLVE, allowed) == []
    assert failures(RETITLE, SOLVE, allowed)
    assert failures(lenient, SOLVE, beyond)


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        ({"$contains": "gelb"}, ["gelb", "x"], ["gelber"]),
        ({"$contains": ["a", "b"]}, ["b", "c", "a"], ["a"]),
        ({"$one_of": [["a"], ["b"]]}, ["b"], ["c"]),
        ({"$exactly": ["a", "b"]}, ["a", "b"], ["b", "a"]),
        ([{"$any": True}], ["x"], [""]),
        ([{"a": {"$absent": True}}], [{"b": 1}], [{"a": None}]),
        (["a", "a", "b"], ["a", "b", "a"], ["a", "b", "b"]),
    ],
)
def test_operators(pattern, good, bad):
    def setting(aliases):
        return call("patch_tags", id="red", aliases=aliases)

    aliased = task({"update": TAGS, "id": "red", "fields": {"aliases": pattern}}, setting(good))
    assert failures(aliased, setting(good)) == []
    assert len(failures(aliased, setting(bad))) == 1


def test_what_follows_from_an_open_value_is_open_too():
    fast = task({"update": SHOP, "id": 1, "fields": {"title": {"$contains": "FAST"}}}, SOLVE)
    assert failures(fast, call("patch_tickets", 1, 1, title="A fast cart")) == []


def test_a_flood_of_changes_is_counted_not_listed():
    failed = failures(RETITLE, SOLVE, *(call("post_labels", name=str(n)) for n in range(50)))
    assert (len(failed), failed[-1]) == (21, ("nothing else changes", "30 more changes"))


def test_grading_leaves_the_twin_as_it_is_and_everything_pickles():
    twin = after(SOLVE)
    before, loaded = twin.state(), rea.load_task(RETITLE, twin)
    result = rea.grade(pickle.loads(pickle.dumps(loaded)), twin)
    assert (twin.state(), pickle.loads(pickle.dumps(result)).score) == (before, 1)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (tracker().state(), "a bare state does not say what it started from"),
        ({"error": {"message": "no state"}}, "data/get failed: no state"),
        ({"parts": []}, "not a data/get reply"),
        ({"parts": [{"data": tracker().state(), "metadata": {}}]}, "not a data/get reply"),
        ({"parts": [{"data": {"rea_state": {"version": 9}}, "metadata": {}}]}, "has version 9"),
    ],
)
def test_an_unusable_state_is_an_error_not_a_zero(state, message):
    with pytest.raises(rea.BadInput, match=message):
        rea.grade(RETITLE, state, source=tracker())


def test_the_state_of_another_twin_is_an_error():
    reply = reply_of(tracker(entities=()))
    reply["parts"][0]["data"]["rea_state"]["state_evidence_id"] = "ev_other"
    with pytest.raises(rea.BadInput, match="made for another twin"):
        rea.grade(RETITLE, reply, source=tracker())
