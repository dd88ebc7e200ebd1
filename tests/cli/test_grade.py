import json
import socket

import pytest

import rea
from rea.model import storage
from tests.support.commands import refusal, run
from tests.support.serving import serving
from tests.support.tracker import RETITLE, after, call, reply_of, tracker

SOLVE = RETITLE["reference"][0]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.json").write_bytes(storage.dump(tracker().model))
    (tmp_path / "task.json").write_bytes(rea.load_task(RETITLE, tracker()).to_json())
    documents = {
        "written.json": RETITLE,
        "unknown.json": RETITLE | {"expect": [{"delete": "/bugs", "id": 1}]},
        "solved.json": {"jsonrpc": "2.0", "id": 1, "result": reply_of(after(SOLVE))},
        "wrong.json": reply_of(after(call("patch_tickets", 1, 1, title="[red]\x9b2J"))),
    }
    for name, document in documents.items():
        (tmp_path / name).write_text(json.dumps(document))
    (tmp_path / "torn.json").write_text('{"parts": [')


def test_a_pass_exits_with_0(capsys):
    ran = run(capsys, "grade", "task.json", "solved.json", "--json")
    result = json.loads(ran.out)
    assert (ran.status, result["score"]) == (0, 1)
    assert [list(check) for check in result["checks"]] == [["id", "passed", "expected", "found"]] * 3


def test_a_failure_exits_with_1_and_shows_recorded_text_as_text(capsys):
    ran = run(capsys, "grade", "task.json", "wrong.json")
    assert ran.status == 1
    assert ran.out.splitlines()[1:3] == [
        'FAIL  expected: "1" in /projects/1/tickets has title = "Cart is fast"',
        '      found: title is "[red]\\x9b2J"',
    ]
    assert ran.out.endswith("Score: 0\n")


def test_a_task_written_by_hand_is_graded_with_its_source(capsys):
    assert run(capsys, "grade", "written.json", "solved.json", "--source", "model.json").status == 0


def test_a_served_twin_is_graded_by_its_url(capsys):
    with serving(tracker()) as served:
        assert run(capsys, "grade", "task.json", served.url).status == 1
        served.call(SOLVE["tool"], **SOLVE["arguments"])
        for suffix in ("", "/", "/mcp", "/agentenv"):
            assert run(capsys, "grade", "task.json", served.url + suffix).status == 0
        assert "did not answer data/get" in refusal(
            capsys, "grade", "task.json", f"{served.url}/episodes/none"
        )


def test_a_url_where_nothing_listens_is_bad_input(capsys):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        assert f"{url}: did not answer data/get" in refusal(capsys, "grade", "task.json", url)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["written.json", "solved.json"], "written.json: the task was written by hand, so it needs its twin"),
        (["unknown.json", "solved.json", "--source", "model.json"], 'the twin has no type "/bugs"'),
        (["none.json", "solved.json"], "none.json: cannot be read"),
        (["task.json", "none.json"], "none.json: cannot be read"),
        (["task.json", "torn.json"], "torn.json: not valid UTF-8 JSON"),
        (["task.json", "task.json"], "task.json: not a data/get reply"),
        (["solved.json", "task.json"], "solved.json: /: "),
    ],
)
def test_bad_input_exits_with_2_and_never_scores(capsys, arguments, message):
    assert message in refusal(capsys, "grade", *arguments)
