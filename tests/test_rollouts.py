import asyncio
import os
import pickle
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

import rea
from harness.local_ray import keep_ray_on_loopback
from tests.support.commands import GITEA
from tests.support.tracker import RETITLE, call, tracker

needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the `ray` extra")

ON_RAY = """
import os, pickle, sys
import ray, rea

twin, tasks = pickle.loads(sys.stdin.buffer.read())
driver = os.getpid()

async def policy(twin, task):
    assert os.getpid() != driver
    for step in task.reference if task.name in solved else ():
        twin.call(step.tool, step.arguments)

solved = {task.name for task in tasks[::2]}
ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=80 * 2**20, _temp_dir=sys.argv[1])
try:
    grades = rea.run_on_ray(twin, tasks * 2, policy, batch_size=5)
finally:
    ray.shutdown()
with open(sys.argv[2], "wb") as file:
    pickle.dump(grades, file)
"""


@needs_ray
def test_a_local_cluster_gives_the_grades_of_a_serial_run():
    twin = rea.load(GITEA)
    tasks, serial = rea.generate_tasks(twin, count=8), []
    for number, task in enumerate(tasks):
        task.prepare(twin)
        for step in () if number % 2 else task.reference:
            twin.call(step.tool, step.arguments)
        serial.append(rea.grade(task, twin))
    assert [grade.score for grade in serial] == [1, 0] * 4

    with tempfile.TemporaryDirectory() as folder:  # Ray's sockets need a shorter path than pytest's.
        command = [sys.executable, "-c", ON_RAY, folder, Path(folder, "grades")]
        variables = os.environ | keep_ray_on_loopback(Path(folder))
        subprocess.run(command, input=pickle.dumps((twin, tasks)), env=variables, check=True, timeout=300)
        assert pickle.loads(Path(folder, "grades").read_bytes()) == serial * 2


@pytest.fixture
def play(monkeypatch):
    """The scores of a policy on two tasks, with Ray's calls made in this process."""
    ray = SimpleNamespace(is_initialized=lambda: True, remote=lambda run: SimpleNamespace(remote=run))
    ray.put = ray.get = lambda value: value
    monkeypatch.setitem(sys.modules, "ray", ray)

    def scores(policy, document=RETITLE):
        tasks = [rea.load_task(document, tracker())] * 2
        return [grade.score for grade in rea.run_on_ray(tracker(), tasks, policy)]

    return scores


async def solve(twin, task):
    for step in task.reference:
        await asyncio.sleep(0)
        twin.call(step.tool, step.arguments)


class Agent:
    """Like an HTTP client, it works only on the event loop on which it was first used."""

    loop = None

    async def __call__(self, twin, task):
        self.loop = self.loop or asyncio.get_running_loop()
        assert self.loop is asyncio.get_running_loop()
        await solve(twin, task)


class Pending:
    def __init__(self, twin, task):
        self._run = solve(twin, task)

    def __await__(self):
        return self._run.__await__()


@pytest.mark.parametrize(
    "policy",
    [solve, Agent(), Pending, lambda *given: solve(*given), lambda *given: asyncio.run(solve(*given))],
    ids=["function", "object", "awaitable", "wrapped", "with-its-own-loop"],
)
def test_an_async_policy_is_graded_when_it_has_finished(play, policy):
    assert play(policy) == [1, 1]


def test_the_text_that_a_policy_returns_is_graded_as_its_answer(play):
    question = RETITLE | {"expect": [], "reference": [call("get_labels")], "answer": 14}
    assert play(lambda *_: "ANSWER: 14", question) == [1, 1]
    assert play(lambda *_: asyncio.sleep(0, "ANSWER: 14"), question) == [1, 1]
    assert play(lambda *_: "ANSWER: 15", question) == play(lambda *_: 14, question) == [0, 0]


def test_what_an_async_policy_raises_ends_the_run(play):
    async def policy(twin, task):
        twin.call("no_such_tool")

    with pytest.raises(rea.Refusal, match="no tool"):
        play(policy)


def test_a_generator_is_refused_and_not_scored_as_idle(play):
    def steps(twin, task):
        yield

    async def stream(twin, task):
        yield

    for policy in (steps, stream):
        with pytest.raises(rea.BadInput, match="returned a generator"):
            play(policy)


@needs_ray
def test_it_starts_no_cluster_of_its_own():
    with pytest.raises(rea.BadInput, match=r"call ray\.init\(\) first"):
        rea.run_on_ray(rea.load(GITEA), [], print)


def test_without_ray_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(rea.BadInput, match="`ray` extra"):
        rea.run_on_ray(rea.load(GITEA), [], print)
