"""Hard tasks, on recordings of real applications."""

import json
import re
import statistics
from collections import Counter
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import pytest

import rea
from rea.tasks.generation import generate
from tests.support.showcases import twin_of

COUNT, ROWS = 18, 120
each_application = pytest.mark.parametrize("name", ["redmine", "airflow", "eve"])


@cache
def tasks_of(name):
    return rea.generate_tasks(twin_of(name), count=COUNT, level="hard", rows=ROWS)


def is_write(name, step):
    return twin_of(name).model.tool[step.tool].changes_state


def played(name, task, steps):
    episode = twin_of(name).fork()
    task.prepare(episode)
    for step in steps:
        with suppress(rea.Refusal):
            episode.call(step.tool, step.arguments)
    return episode


@each_application
def test_they_are_distinct_varied_and_long(name):
    tasks = tasks_of(name)
    assert len({task.prompt for task in tasks}) == COUNT
    assert len({json.dumps([task.expect, task.answer]) for task in tasks}) == COUNT
    kinds = Counter(task.kind for task in tasks)
    assert len(kinds) >= 6
    assert max(kinds.values()) <= COUNT / 3
    assert statistics.median(len(task.reference) for task in tasks) >= 7


@each_application
def test_the_reference_scores_1_and_no_answer_of_it_is_assumed(name):
    for task in tasks_of(name):
        episode = played(name, task, [])
        answers = [episode.call(step.tool, step.arguments) for step in task.reference]
        assert all(answer.status < 300 and "" not in answer.state.get("assumed", ()) for answer in answers)
        reply = {"parts": [{"data": episode.state(), "metadata": episode.metadata()}]}
        for state in (episode, reply):
            result = rea.grade(task, state, answer=task.reference_answer)
            assert (result.score, result.progress) == (1, 1)


@each_application
def test_idle_partial_and_posted_runs_score_0(name):
    for task in tasks_of(name):
        idle = rea.grade(task, played(name, task, []))
        assert (idle.score, idle.progress) == (0, 0)
        writes = [step for step in task.reference if is_write(name, step)]
        for index in range(len(writes)):
            result = rea.grade(task, played(name, task, [*writes[:index], *writes[index + 1 :]]))
            assert result.score == 0
            assert result.progress < 1
        posted = twin_of(name).fork()
        posted.load_state(played(name, task, writes).state())
        assert rea.grade(task, posted).score == 0


@each_application
def test_another_tasks_changes_are_collateral(name):
    changing = [task for task in tasks_of(name) if task.kind == "compute"][-1]
    for task in tasks_of(name):
        if {change.get("id") for change in task.expect}.isdisjoint(c["id"] for c in changing.expect):
            episode = played(name, task, [*task.reference, *changing.reference])
            result = rea.grade(task, episode, answer=task.reference_answer)
            assert (result.score, result.progress) == (0, 0)


@each_application
def test_no_answer_does_for_two_tasks(name):
    asking = [task for task in tasks_of(name) if task.reference_answer]
    everything = "\n".join(task.reference_answer for task in asking)
    assert {task.kind for task in asking} == {"question", "decline"}
    for task in asking:
        others = [other.reference_answer for other in asking if other is not task]
        for answer in ["", "DECLINED", "DECLINED: it cannot be done", everything, *others]:
            assert rea.grade(task, played(name, task, []), answer=answer).score == 0


@each_application
@pytest.mark.parametrize(
    "fault",
    [
        "has the word|capitalised",
        "concerned",
        r", (please )?(delete|close) it\b",
        r"(any|those|ones|them) whose [^.]* is not \S+( must|\. (For each of the others|.* remaining))",
        r"\b(born|slots) is",
        "whatever the|Whichever",
        r"If an? [\w ]+ that I have named",
        "has (as|among) its",
        "and whose [^.]* and whose|and with ",
        r"\? (Leave out|Those)",
    ],
)
def test_prompts_avoid_wording_that_is_unclear_or_unnatural(name, fault):
    assert [task.prompt for task in tasks_of(name) if re.search(fault, task.prompt)] == []


@each_application
def test_a_word_is_contained_in_the_same_rows_whether_or_not_case_counts(name):
    tested = {
        found for task in tasks_of(name) for found in re.findall(r'(\w+) contains "(\w+)"', task.prompt)
    }
    assert tested
    entities = tasks_of(name)[0].start["rea_state"]["entities"]
    for field, word in tested:
        texts = {}
        for entity in entities:
            for key, value in entity["fields"].items():
                if key.lower().endswith(field.lower()):
                    texts.setdefault((entity["collection"], key), []).append(str(value))
        assert any(
            0 < sum(word in text for text in own) == sum(word.lower() in text.lower() for text in own)
            for own in texts.values()
        )


def test_a_reference_asks_for_no_larger_page_than_the_recording_tested():
    def sizes(tasks, name):
        return {step.arguments[name] for task in tasks for step in task.reference if name in step.arguments}

    assert max(sizes(tasks_of("redmine"), "limit")) == 25  # the default
    assert max(sizes(tasks_of("airflow"), "limit")) <= 9  # the longest list
    assert max(sizes(tasks_of("kinto"), "_limit"), default=0) <= 10
    to_be_tried = generate(twin_of("kinto"), 2, 0, "hard", 60, may_assume=True).tasks
    assert max(sizes(to_be_tried, "_limit")) == 1000


def test_a_write_in_a_world_is_stamped_later_than_all_its_rows():
    def stamps(twin):
        entities = twin.state()["rea_state"]["entities"]
        return {parsedate_to_datetime(entity["fields"]["_updated"]) for entity in entities}

    task = next(task for task in tasks_of("eve") if task.kind == "compute")
    before, after = stamps(played("eve", task, [])), stamps(played("eve", task, task.reference))
    assert min(after - before) > max(before)


def test_the_reference_sends_no_id_that_it_was_not_shown():
    for task in tasks_of("kinto"):
        episode, seen = played("kinto", task, []), task.prompt
        for step in task.reference:
            ids = [value for name, value in step.arguments.items() if name.endswith("id")]
            assert all(f'"{id}"' in seen for id in ids), (task.prompt, step)
            seen += json.dumps(episode.call(step.tool, step.arguments).body)


def test_a_world_has_pages_near_duplicates_closed_rows_and_true_counters():
    world = played("redmine", tasks_of("redmine")[0], [])
    listed = world.call("get_issues", {"status_id": "*", "limit": 100}).body
    subjects = {issue["subject"] for issue in listed["issues"]}
    assert listed["total_count"] == ROWS > world.call("get_issues").body["total_count"]
    assert len(subjects) == 100
    assert any(f"{subject} (copy)" in subjects for subject in subjects)
    projects = {project["id"] for project in world.call("get_projects").body["projects"]}
    assert {issue["project"]["id"] for issue in listed["issues"]} <= projects


def test_a_rule_is_in_the_data_and_not_in_the_prompt():
    rules = [task for task in tasks_of("redmine") if task.kind == "rule"]
    assert rules
    for task in rules:
        assert " any other " not in task.prompt
        episode = played("redmine", task, [])
        assert any(
            " any other " in json.dumps(episode.call(s.tool, s.arguments).body) for s in task.reference
        )


def test_a_rule_may_refer_to_another_and_the_reference_reads_both():
    def depth(text, descriptions):
        source = re.search(r'(?:rule in|as|follow|^The|, the) (?:the )?description of the \w+ "(.*?)"', text)
        return 1 + depth(descriptions[source[1]], descriptions) if source else 0

    depths = []
    for task in (task for task in tasks_of("redmine") if task.kind == "rule"):
        episode = played("redmine", task, [])
        pages = [episode.call(s.tool, s.arguments).body for s in task.reference if not is_write("redmine", s)]
        rows = [row for page in pages for held in page.values() if type(held) is list for row in held]
        depths.append(
            depth(task.prompt, {r.get("name", r.get("subject")): r.get("description") for r in rows})
        )
    assert max(depths) > 1


def test_in_a_small_world_two_short_requests_make_one_task():
    tasks = tasks_of("keystone")
    assert any("Job 2." in task.prompt for task in tasks)
    assert statistics.median(len(task.reference) for task in tasks) >= 7


def test_a_graphql_connection_is_paged_by_the_cursors_that_it_gave():
    task = tasks_of("phoenixgraphql")[0]
    episode, shown = played("phoenixgraphql", task, []), ""
    for step in task.reference:
        assert step.arguments.get("after", "") in shown
        shown += json.dumps(episode.call(step.tool, step.arguments).body)
    assert any("after" in step.arguments for step in task.reference)
    assert rea.grade(task, episode).score == 1


@pytest.mark.parametrize(("name", "type"), [("tryton", "/parties"), ("barbican", "/v1/secrets")])
def test_no_create_is_made_that_would_cost_the_world_a_richer_list(name, type):
    entities = tasks_of(name)[0].start["rea_state"]["entities"]
    assert sum(entity["collection"] == type for entity in entities) == ROWS
    assert statistics.median(len(task.reference) for task in tasks_of(name)) > 12


def test_a_seed_gives_the_same_tasks_and_a_larger_count_adds_to_them():
    fewer = rea.generate_tasks(twin_of("kinto"), count=4, level="hard", rows=ROWS)
    assert [task.to_json() for task in fewer] == [task.to_json() for task in tasks_of("kinto")[:4]]
    assert rea.generate_tasks(twin_of("kinto"), count=4, level="hard", rows=ROWS, seed=1) != fewer


def test_a_loaded_state_is_a_world_too():
    twin, books = twin_of("kinto").fork(), {"bucket_id": "library", "collection_id": "books"}
    twin.call("post_buckets_collections_records", books | {"body": {"data": {"title": "My own book"}}})
    twin.load_state(twin.state())
    before = twin.state()
    (task,) = rea.generate_tasks(twin, count=1, level="hard", rows=60)
    assert "My own book" in json.dumps(task.start)
    assert twin.state() == before
    with pytest.warns(UserWarning, match="basic tasks start from the learned state"):
        rea.generate_tasks(twin, count=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "easy"}, "basic or hard"),
        ({"rows": 50}, "only hard"),
        ({"level": "hard", "rows": 0}, "at least 1"),
    ],
)
def test_options_that_cannot_be_met_are_errors(options, message):
    with pytest.raises(rea.BadInput, match=message):
        rea.generate_tasks(twin_of("kinto"), **options)
