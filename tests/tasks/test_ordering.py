"""A list's order is graded where the recording shows that the application keeps it."""

import asyncio
from functools import cache

import pytest

import rea
from rea.tasks.verifier import verifier_source
from tests.support.collections import Collection, row
from tests.support.serving import serving
from tests.support.tracker import task

NOTES = "/api/notes"
SENT = (["wash", "chop", "fry"], ["mix", "bake"], ["peel", "boil", "mash"], ["soak", "drain"])
STEPS = ["weigh", "knead", "rest"]
SHAPES = {
    "texts": lambda steps: steps,
    "objects": lambda steps: [{"do": step} for step in steps],
    "in-an-object": lambda steps: {"oven": True, "list": steps},
    "in-an-element": lambda steps: [{"part": "main", "list": steps}],
}


@cache
def recipes(shape="texts", sent=list, stored=list):
    """`sent` is what the recorded client does to each list, and `stored` what the application does."""
    form = SHAPES[shape]
    notes = Collection(*(row(id, steps=form(stored(sent(SENT[id])))) for id in (1, 2, 3)))
    for id, steps in zip((4, 5), map(sent, SENT), strict=False):
        notes.create({"title": row(id)["title"], "steps": form(steps)}, row(id, steps=form(stored(steps))))
    for id, steps in zip((4, 5), map(sent, SENT[2:]), strict=True):
        notes.update(id, {"steps": form(steps)}, {"steps": form(stored(steps))})
    notes.update(4, {"title": "Soup"})
    notes.update(5, {"title": "Stew"})
    return notes.twin()


def patch(id, **body):
    return {"tool": "patch_notes_by_id", "arguments": {"id": id, "body": body}}


def post(**body):
    return {"tool": "post_notes", "arguments": {"body": body}}


def setting(steps, asked=None):
    return task({"update": NOTES, "id": 1, "fields": {"steps": asked or steps}}, patch(1, steps=steps))


def score(twin, wanted, *calls):
    episode = twin.fork()
    for step in calls:
        episode.call(step["tool"], step["arguments"])
    return rea.grade(wanted, episode).score


@pytest.mark.parametrize("shape", SHAPES)
def test_reversed_steps_fail(shape):
    twin, right, wrong = recipes(shape), SHAPES[shape](STEPS), SHAPES[shape](STEPS[::-1])
    assert [score(twin, setting(right), patch(1, steps=steps)) for steps in (right, wrong)] == [1, 0]
    new = task({"create": NOTES, "fields": {"title": "Pie", "steps": right}}, post(title="Pie", steps=right))
    assert [score(twin, new, post(title="Pie", steps=steps)) for steps in (right, wrong)] == [1, 0]


@pytest.mark.parametrize("shape", SHAPES)
def test_reordering_a_list_that_the_task_does_not_mention_is_a_change(shape):
    rename = task({"update": NOTES, "id": 1, "fields": {"title": "Pie"}}, patch(1, title="Pie"))
    resent = (patch(2, steps=SHAPES[shape](steps)) for steps in (SENT[2], SENT[2][::-1]))
    assert [score(recipes(shape), rename, *rename["reference"], call) for call in resent] == [1, 0]


@pytest.mark.parametrize("how", [{"stored": sorted}, {"sent": sorted}], ids=["sorts", "never-shown"])
def test_order_is_free_where_the_recording_does_not_show_it_kept(how):
    assert score(recipes(**how), setting(STEPS), patch(1, steps=STEPS[::-1])) == 1


def test_a_task_may_ask_for_nothing_but_another_order():
    turned = setting(SENT[1][::-1])
    assert (score(recipes(), turned), score(recipes(), turned, *turned["reference"])) == (0, 1)


@pytest.mark.parametrize(
    "asked", [{"$any_order": STEPS}, sorted(STEPS)], ids=["said", "unlike-the-reference"]
)
def test_a_task_may_leave_the_order_open(asked):
    runs = (STEPS[::-1], STEPS[1:])
    assert [score(recipes(), setting(STEPS, asked), patch(1, steps=steps)) for steps in runs] == [1, 0]


def test_a_task_may_ask_for_an_order_that_the_recording_does_not_show():
    wanted = setting(STEPS, {"$in_order": ["weigh", "rest"]})
    runs = (["weigh", "shape", "rest"], STEPS[::-1])
    assert [score(recipes(sent=sorted), wanted, patch(1, steps=steps)) for steps in runs] == [1, 0]


def test_an_added_element_may_go_anywhere_but_the_others_keep_their_order():
    notes = Collection(*(row(id, steps=SENT[id]) for id in (1, 2, 3)))
    for id, step in ((2, "serve"), (3, "cool")):
        notes.update(id, {"steps": SENT[id - 2]})
        notes.update(id, {"step": step}, {"steps": [*SENT[id - 2], step]}, "POST", "/append")
    twin = notes.twin()
    add = {
        "tool": "post_notes_append",
        "arguments": {"note_id": 1, "body": {"step": "eat"}},
    }
    wanted = task({"update": NOTES, "id": 1, "fields": {"steps": ["mix", "bake", "eat"]}}, add)
    runs = (["eat", "mix", "bake"], ["bake", "mix", "eat"])
    assert [score(twin, wanted, patch(1, steps=steps)) for steps in runs] == [1, 0]


def test_a_generated_prompt_says_when_the_order_counts():
    for twin, counts in ((recipes(), True), (recipes(sent=sorted), False)):
        tasks = [t for t in rea.generate_tasks(twin, count=30) if t.kind in ("create", "update")]
        listing = [t for t in tasks if len(t.reference[0].arguments["body"].get("steps", ())) > 1]
        assert {"(in that order)" in t.prompt for t in listing} == {counts}


def test_a_verifier_grades_the_order_too():
    wanted, namespace = rea.load_task(setting(STEPS), recipes()), {}
    exec(verifier_source(wanted), namespace)
    with serving(recipes().fork()) as served:
        for steps, passes in ((STEPS, True), (STEPS[::-1], False)):
            served.call("patch_notes_by_id", id=1, body={"steps": steps})
            rows = asyncio.run(namespace["verify"](f"{served.url}/mcp"))
            assert [row["result"] for row in rows] == [True, passes, True]
