import json
import sys
from importlib.metadata import entry_points

import inspect_ai
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, get_model

import rea
from rea.tasks.task import Step
from rea.trainers import inspect_ai as adapter
from tests.support.commands import GITEA, ROOT
from tests.support.world_tasks import write_world_tasks

MOCK = "mockllm/model"


@pytest.fixture(autouse=True)
def contained(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("INSPECT_LOG_DIR", str(tmp_path / "logs"))
    monkeypatch.setenv("INSPECT_DISPLAY", "none")
    monkeypatch.setitem(sys.modules, "tiktoken", None)  # To count tokens it would download a vocabulary.


def evaluate(tasks, script, arguments, **options):
    """Plays `script(task)`: some calls, and then a final message."""
    by_prompt = {task.prompt: task for task in tasks}

    def reply(messages, *_):
        *calls, final = script(by_prompt[messages[0].text])
        if remaining := calls[sum(message.role == "assistant" for message in messages) :]:
            return ModelOutput.for_tool_call(MOCK, remaining[0].tool, remaining[0].arguments)
        return ModelOutput.from_content(MOCK, final)

    model = get_model(MOCK, custom_outputs=reply, memoize=False)
    [log] = inspect_ai.eval("rea/twin", model=model, task_args=arguments, **options)
    assert log.status == "success", log.error
    return log


@pytest.fixture
def play(tmp_path):
    model, folder, tasks = write_world_tasks(tmp_path)
    arguments = {"source": str(model), "tasks": str(folder)}
    return lambda script, **options: evaluate(tasks.values(), script, arguments, **options)


def reference(task):
    return [*task.reference, task.reference_answer or "Done."]


def grades(log):
    return {sample.id: tuple(sample.scores["outcome"].value.values()) for sample in log.samples}


def test_the_reference_scores_1_in_every_epoch_on_a_fork_of_its_own(play):
    log = play(reference, epochs=2)
    assert [sample.scores["outcome"].value["score"] for sample in log.samples] == [1] * 6
    assert [score.metrics["mean"].value for score in log.results.scores] == [1, 1]
    results = [
        message.text for sample in log.samples for message in sample.messages if message.role == "tool"
    ]
    assert all(json.loads(text)["status"] < 300 for text in results)


def test_an_idle_model_scores_0(play):
    assert set(grades(play(lambda task: ["Done."])).values()) == {(0, 0)}


def test_the_final_message_is_graded(play):
    log = play(lambda task: [*task.reference, "ANSWER: 999"])
    assert grades(log) == {"both": (0, 0.5), "change": (1, 1), "question": (0, 0)}
    assert "ANSWER: ops" in log.samples[-1].scores["outcome"].explanation


def test_a_model_that_never_stops_is_graded_at_the_limit(play):
    log = play(lambda task: [*task.reference * 50, ""], message_limit=8, sample_id="change")
    assert (log.samples[0].limit.type, grades(log)) == ("message", {"change": (1, 1)})


def test_a_long_result_is_not_cut(play):
    calls = [Step("post_labels", {"body": {"name": "x" * 20_000}}), Step("get_labels")]
    log = play(lambda task: [*calls, "Done."], sample_id="change")
    assert log.samples[0].messages[-2].text.count("x") >= 20_000


def test_generated_tasks_of_a_real_recording_are_solved():
    tasks = rea.generate_tasks(rea.load(GITEA))
    log = evaluate(tasks, reference, {"source": str(GITEA)}, limit=6)
    assert grades(log) == {task.name: (1, 1) for task in tasks[:6]}


def test_the_documented_command(tmp_path, monkeypatch):
    page = (ROOT / "docs/trainers.md").read_text(encoding="utf-8")
    [command] = (line.split() for line in page.splitlines() if line.startswith("inspect eval"))
    model, _, tasks = write_world_tasks(tmp_path)
    model.rename(tmp_path / "twin")
    command[command.index("--model") + 1] = MOCK
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", command)
    with pytest.raises(SystemExit, match=r"^0$"):
        entry_points(group="console_scripts")[command[0]].load()()
    [log] = map(read_eval_log, (tmp_path / "logs").iterdir())
    assert (log.status, grades(log)) == ("success", dict.fromkeys(tasks, (0, 0)))


def test_parameters_that_inspect_read_as_numbers_or_as_a_list(tmp_path, monkeypatch):
    model, folder, tasks = write_world_tasks(tmp_path)
    model.rename(tmp_path / "2025")
    folder.rename(tmp_path / "2026")
    monkeypatch.chdir(tmp_path)
    assert [sample.id for sample in adapter.twin(2025, 2026).dataset] == list(tasks)
    with pytest.raises(rea.BadInput, match="one folder, not 2"):
        adapter.twin(2025, ["a", "b"])
