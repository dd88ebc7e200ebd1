import json
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import rea
from rea.tasks.task import Step
from rea.values import exact, paths, pointers
from tests.support.commands import CAPTURES, GITEA
from tests.support.showcases import twin_of
from tests.support.tracker import ENTITIES, LABELS, TAGS, WRITES, tracker

APPLICATIONS = ["tracker", *(capture.parent.name for capture in CAPTURES)]
seeded = settings(derandomize=True, max_examples=15, deadline=None)


@cache
def generated(application):
    twin = tracker() if application == "tracker" else twin_of(application)
    return twin, rea.generate_tasks(twin, count=24)


def played(twin, steps):
    twin = twin.fork()
    for step in steps:
        with suppress(rea.Refusal):
            twin.call(step.tool, step.arguments)
    return twin


@pytest.mark.parametrize("application", APPLICATIONS)
class TestEveryTwin:
    def test_it_yields_distinct_tasks_of_several_kinds(self, application):
        _, tasks = generated(application)
        goals = {frozenset(map(exact.canonical, task.expect)) for task in tasks}
        assert len(goals) == len({task.prompt for task in tasks}) == len({task.name for task in tasks}) == 24
        assert {"update", "find", "several"} <= {task.kind for task in tasks}

    def test_the_reference_passes_and_idle_partial_and_loaded_runs_fail(self, application):
        twin, tasks = generated(application)
        for task in tasks:
            solved, loaded = played(twin, task.reference), twin.fork()
            loaded.load_state(solved.state())
            assert rea.grade(rea.load_task(json.loads(task.to_json())), solved).score == 1
            assert rea.grade(task, loaded).score == 0
            for done in range(len(task.reference)):
                assert rea.grade(task, played(twin, task.reference[:done])).score == 0

    def test_opening_everything_neither_solves_a_task_nor_spoils_it(self, application):
        twin, tasks = generated(application)
        opening = [
            Step(view.tool, dict(zip(twin.model.tool[view.tool].params, route, strict=False)))
            for view in twin.model.views
            for entity in twin.model.entities
            if view.shape == "item" and entity.type == view.type
            for route in [[*paths.match(entity.type, entity.collection), entity.id]]
        ]
        opened = played(twin, opening)
        assert ("marked" in opened.metadata()) == (application in ("tracker", "mailpit"))
        for task in tasks:
            runs = opened, played(opened, task.reference), played(twin, [*task.reference, *opening])
            assert [rea.grade(task, run).score for run in runs] == [0, 1, 1], task.prompt

    def test_prompts_name_no_tool_and_no_route(self, application):
        twin, tasks = generated(application)
        hidden = [*(f" {tool.name} " for tool in twin.tools if "_" in tool.name), *twin.model.type]
        assert [task.prompt for task in tasks if any(word in task.prompt for word in hidden)] == []

    @seeded
    @given(data=st.data())
    def test_independent_steps_pass_in_any_order(self, application, data):
        twin, tasks = generated(application)
        task = data.draw(st.sampled_from([t for t in tasks if len(t.reference) > 1 and t.kind != "chain"]))
        assert rea.grade(task, played(twin, data.draw(st.permutations(task.reference)))).score == 1

    @seeded
    @given(data=st.data())
    def test_doing_another_task_as_well_fails(self, application, data):
        twin, tasks = generated(application)
        task, other = data.draw(st.sampled_from(tasks)), data.draw(st.sampled_from(tasks))
        both = played(twin, [*task.reference, *other.reference])
        # The other's changes are there now, and were not before.
        assume(rea.grade(other, played(twin, task.reference)).checks[1].passed is False)
        assume(rea.grade(other, both).checks[1].passed)
        assert rea.grade(task, both).score == 0


def test_no_task_needs_a_token_that_only_the_recording_knows():
    twin = rea.load(GITEA.parent.parent / "couchdb" / GITEA.name)
    steps = [step for task in rea.generate_tasks(twin, count=20) for step in task.reference]
    revisions = {(entity.id, entity.fields.get("_rev")) for entity in twin.model.entities}
    assert {(s.arguments["id"], s.arguments["rev"]) for s in steps if "rev" in s.arguments} <= revisions


def test_deleting_and_creating_again_never_passes_for_an_update():
    twin, tried = tracker(), set()
    for task in rea.generate_tasks(twin, count=120):
        change = task.expect[0]
        if task.kind != "update" or change.get("update") not in (LABELS, TAGS):
            continue
        entities = played(twin, task.reference).state()["rea_state"]["entities"]
        [fields] = [e["fields"] for e in entities if (e["type"], e["id"]) == (change["update"], change["id"])]
        again = twin.fork()
        again.request("DELETE", f"{change['update']}/{change['id']}")
        again.request(
            "POST", change["update"], {name: value for name, value in fields.items() if name != "id"}
        )
        assert rea.grade(task, again).score == 0
        tried.add(change["update"])
    assert tried == {LABELS, TAGS}


def test_a_chain_passes_whatever_ids_its_entities_get():
    twin = tracker()
    chains = [task for task in rea.generate_tasks(twin, count=40) if task.kind == "chain"]
    assert {task.expect[0]["create"] for task in chains} == {"/projects", LABELS}
    for task in chains:
        episode, (first, second) = twin.fork(), task.reference
        spent = episode.call(first.tool, first.arguments).body["id"]
        episode.request("DELETE", f"{task.expect[0]['create']}/{spent}")
        id = episode.call(first.tool, first.arguments).body["id"]
        at, value = ("/body/labels", [id]) if task.expect[0]["create"] == LABELS else ("/project_id", id)
        episode.call(second.tool, pointers.put(second.arguments, at, value))
        assert (id != spent, rea.grade(task, episode).score) == (True, 1)


def test_a_prompt_states_every_value_that_is_demanded():
    tasks = rea.generate_tasks(tracker(), count=120)
    demanded = [
        (value, task.prompt)
        for task in tasks
        for change in task.expect
        for at, value in pointers.leaves(change.get("fields"))
        if not at.startswith(("/labels", "/archived_at"))  # asked for by name, and by a verb
    ]
    assert len(demanded) > 120
    assert [pair for pair in demanded if json.dumps(pair[0]) not in pair[1]] == []


def prompts(entities, tool):
    twin = tracker(entities, [plan for plan in WRITES if plan.tool == tool])
    tasks = (task for seed in range(20) for task in rea.generate_tasks(twin, count=2, seed=seed))
    return {task.prompt for task in tasks if task.kind in ("update", "delete")}


def test_entities_go_by_their_title_and_their_place():
    assert prompts(ENTITIES, "archive") == {
        f'Archive the ticket "{title}" in the project "{project}", so that its "archived at" field is set. '
        "Change nothing else."
        for title, project in [
            ("Cart is slow", "Shop"),
            ("Write the guide", "Shop"),
            ("Fix the feed", "Blog"),
        ]
    }


@pytest.mark.parametrize("name", ["BUG", 'say "hi"', "two\nlines", "<b>x</b>"])
def test_a_title_that_is_shared_or_awkward_gives_way_to_the_id(name):
    entities = [
        replace(e, fields=e.fields | {"name": name}) if e.key == (LABELS, LABELS, "2") else e
        for e in ENTITIES
        if e.type == LABELS
    ]
    assert "Delete the label with the ID 2. Change nothing else." in prompts(entities, "delete_labels")


def test_no_task_rests_on_an_assumed_rule():
    # Every label is on some ticket, and what deleting one does to those was never recorded.
    twin = tracker(writes=[plan for plan in WRITES if plan.tool in ("delete_labels", "delete_tags")])
    assert "" in twin.fork().call("delete_labels", {"id": 1}).state["assumed"]
    assert {step.tool for task in rea.generate_tasks(twin) for step in task.reference} == {"delete_tags"}


def test_nothing_goes_by_a_value_that_no_list_shows():
    labels = [entity for entity in ENTITIES if entity.type == LABELS]
    model = tracker(labels, [plan for plan in WRITES if plan.tool == "delete_labels"]).model
    views = tuple(
        replace(view, fields=("id",)) if view.tool == "get_labels" else view for view in model.views
    )
    tasks = rea.generate_tasks(rea.Environment(replace(model, views=views)))
    assert len(tasks) == 3
    assert all("with the ID" in task.prompt and "bug" not in task.prompt for task in tasks)


def test_it_starts_from_the_learned_state_and_leaves_the_twin_alone():
    twin = tracker()
    twin.request("DELETE", "/projects/1")
    before = twin.state()
    assert rea.generate_tasks(twin, count=6) == rea.generate_tasks(tracker(), count=12)[:6]
    assert twin.state() == before


def test_a_seed_gives_the_same_tasks_in_any_process():
    program = (
        "import rea, sys; print([t.to_json() for t in rea.generate_tasks(rea.load(sys.argv[1]), count=6)])"
    )
    variables = os.environ | {"PYTHONHASHSEED": "12345"}
    done = subprocess.run(
        [sys.executable, "-c", program, GITEA], env=variables, capture_output=True, check=True
    )
    twin, tasks = generated("gitea")
    assert done.stdout.decode().strip() == str([task.to_json() for task in tasks[:6]])
    assert rea.generate_tasks(twin, count=2, seed=1) != tasks[:2]


@pytest.mark.parametrize(
    ("twin", "message"),
    [
        (tracker(writes=()), "serves no write.*Record a list"),
        (
            tracker(writes=[replace(WRITES[0], reason="no-call")]),
            "(?s)serves no write.*Record one successful call",
        ),
        (
            tracker((), [plan for plan in WRITES if plan.effect == "delete"]),
            "no task can be made.*Record a list",
        ),
        (rea.Environment(tracker().model, replay_only=True), "only replays"),
    ],
)
def test_with_nothing_to_ask_it_says_what_to_record(twin, message):
    with pytest.raises(rea.BadInput, match=message):
        rea.generate_tasks(twin)
