import ast
import asyncio
import json
import subprocess
import sys

import pytest

import rea
from rea.tasks.verifier import verifier_source
from tests.support.serving import data_part, serving
from tests.support.tracker import LABELS, RETITLE, SHOP, TAGS, after, call, task, tracker

NOTE = task(
    {"update": TAGS, "id": "green", "fields": {"note": "Run"}}, call("patch_tags", id="green", note="Run")
)


@pytest.fixture(scope="module")
def served():
    with serving(tracker()) as served:
        yield served


def verify(task, url):
    namespace = {}  # AgentEnv does not put the module in `sys.modules` either.
    exec(verifier_source(task), namespace)
    return asyncio.run(namespace["verify"](f"{url}/mcp"))


@pytest.mark.parametrize(
    ("calls", "loaded", "score"),
    [
        (NOTE["reference"], None, 1),
        ([call("get_ticket", 1, 1), *NOTE["reference"]], None, 1),
        ([], None, 0),
        ([*NOTE["reference"], call("delete_labels", id=1)], None, 0),
        ([call("delete_tags", id="green"), call("post_tags", key="green", note="Run")], None, 0),
        ([], after(*NOTE["reference"]).state(), 0),
    ],
    ids=["reference", "reading", "idle", "collateral", "delete-and-recreate", "data-add"],
)
def test_it_gives_the_verdict_of_grade_on_a_served_twin(served, calls, loaded, score):
    episode, note = served.episode(), rea.load_task(NOTE, tracker())
    for step in calls:
        assert not episode.call(step["tool"], **step["arguments"]).get("isError")
    if loaded:
        assert "result" in episode.data("data/add", data_part(loaded))
    rows, result = verify(note, episode.url), rea.grade(note, episode.url)
    assert result.score == score
    assert [(row["id"], row["result"]) for row in rows] == [
        (check.id, check.passed) for check in result.checks
    ]
    assert all(type(row["result"]) is bool and row["description"] for row in rows)


@pytest.mark.parametrize("writes", [True, False])
def test_it_tells_looking_from_solving_by_opening_everything(served, writes):
    marking = call("patch_tickets", 1, 1, seen=True)
    mark = rea.load_task(task({"update": SHOP, "id": 1, "fields": {"seen": True}}, marking), tracker())
    episode = served.episode()
    for step in [call("get_ticket", 1, 1), call("get_ticket", 1, 2), *[marking] * writes]:
        episode.call(step["tool"], **step["arguments"])
    assert all(row["result"] for row in verify(mark, episode.url)) == writes


def test_an_idle_agent_gains_nothing_from_a_write_to_the_root():
    note = rea.load_task(NOTE, tracker())
    with serving(tracker()) as root:
        root.call("patch_tags", **NOTE["reference"][0]["arguments"])
        assert [rea.grade(note, url).score for url in (root.url, root.episode().url)] == [1, 0]


def test_it_runs_on_the_standard_library_alone(served, tmp_path):
    (tmp_path / "verify.py").write_text(verifier_source(rea.load_task(RETITLE, tracker())), encoding="utf-8")
    run = "import asyncio, json, runpy, sys; m = runpy.run_path(sys.argv[1]); "
    run += "print(json.dumps(asyncio.run(m['verify'](sys.argv[2]))))"
    command = [sys.executable, "-I", "-S", "-c", run, tmp_path / "verify.py", f"{served.url}/mcp"]
    rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert {row["id"]: row["result"] for row in rows} == {
        "started-from": True,
        "expect-1": False,
        "other-changes": True,
    }


def test_recorded_text_stays_text(served):
    name = "''' \"\"\" \\ \n{key} \u2028 \x00 ü'"
    step = call("post_labels", name=name)
    odd = rea.load_task(task({"create": LABELS, "fields": {"name": name}}, step), tracker())
    episode = served.episode()
    episode.call(step["tool"], **step["arguments"])
    assert [row["result"] for row in verify(odd, episode.url)] == [True, True, True]


def test_the_joined_modules_define_no_name_twice():
    body = ast.parse(verifier_source(rea.load_task(RETITLE, tracker()))).body
    names = [node.name for node in body if hasattr(node, "name")]
    names += [node.targets[0].id for node in body if isinstance(node, ast.Assign)]
    assert "judge" in names
    assert len(names) == len(set(names))
