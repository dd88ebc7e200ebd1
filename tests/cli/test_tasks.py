import json

import pytest

import rea
from rea.model import storage
from tests.support.commands import GITEA, ROOT, files_in, refusal, run, write_har
from tests.support.serving import serve_command
from tests.support.tracker import WRITES, tracker


def test_it_writes_one_file_a_task(capsys, tmp_path):
    ran = run(capsys, "tasks", GITEA, "--out", tmp_path / "tasks", "--count", 3, "--seed", 7)
    assert (ran.status, ran.out) == (
        0,
        f"Wrote 3 tasks to {tmp_path / 'tasks'}: 1 create, 1 update, 1 delete.\n",
    )
    files = files_in(tmp_path / "tasks")
    assert list(files) == ["001-create.json", "002-update.json", "003-delete.json"]
    for task in map(json.loads, files.values()):
        assert task["prompt"]
        assert [list(step) for step in task["reference"]] == [["tool", "arguments"]]


def test_it_warns_when_there_are_fewer_than_asked_for(capsys, tmp_path):
    model = tracker(writes=[plan for plan in WRITES if plan.tool == "delete_tags"]).model
    (tmp_path / "model.json").write_bytes(storage.dump(model))
    ran = run(capsys, "tasks", tmp_path / "model.json", "--out", tmp_path / "tasks")
    assert (ran.status, len(files_in(tmp_path / "tasks"))) == (0, 3)
    assert "only 3 distinct tasks" in ran.err


def test_a_recording_without_writes_is_told_what_to_record(capsys, tmp_path):
    har = write_har(tmp_path / "reads.har", [("GET", "/api/cards", None, 200, [{"id": 1}])])
    assert "serves no write, so it has no tasks. Record" in refusal(
        capsys, "tasks", har, "--out", tmp_path / "tasks"
    )
    assert not (tmp_path / "tasks").exists()


@pytest.mark.parametrize(("count", "folder", "message"), [(0, "new", "at least 1"), (1, "", "is not empty")])
def test_bad_options_lose_nothing(capsys, tmp_path, count, folder, message):
    (tmp_path / "model.json").write_bytes(storage.dump(tracker().model))
    before = files_in(tmp_path)
    assert message in refusal(
        capsys, "tasks", tmp_path / "model.json", "--out", tmp_path / folder, "--count", count
    )
    assert files_in(tmp_path) == before


def test_a_hard_question_is_served_from_its_world_and_graded_with_its_answer(capsys, tmp_path):
    eve, out = ROOT / "showcase/eve/capture.har.gz", tmp_path / "tasks"
    ran = run(capsys, "tasks", eve, "--out", out, "--level", "hard", "--rows", 60, "--count", 2)
    (world,), question = out.glob("worlds/*"), out / "002-question.json"
    assert (ran.status, ran.err) == (0, "")
    assert question.stat().st_size < world.stat().st_size / 4
    with serve_command(eve, "--port", 0, "--state", world) as served:
        right = rea.load_task(question).reference_answer
        assert run(capsys, "grade", question, served.url, "--answer", right).status == 0
        silent = run(capsys, "grade", question, served.url)
        assert (silent.status, "no answer was given" in silent.out) == (1, True)
    assert "002-question.json: /rea_task" in refusal(capsys, "serve", eve, "--state", question)
