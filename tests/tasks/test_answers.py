"""Tasks that ask for an answer, share a world, or are partly done."""

import json
import pickle

import pytest

import rea
from rea.export.folder import write_folder
from rea.tasks.excerpts import graded_part
from rea.tasks.task import task_files
from rea.tasks.verifier import verifier_source
from tests.support.tracker import LABELS, RETITLE, SHOP, TAGS, after, call, reply_of, task, tracker

SOLVE = RETITLE["reference"][0]
NOTE = call("patch_tags", id="green", note="Run")
NOTED = {"update": TAGS, "id": "green", "fields": {"note": "Run"}}


def asking(answer):
    return rea.load_task(task([], call("get_labels"), answer=answer), tracker())


@pytest.mark.parametrize(
    ("expected", "message", "score"),
    [
        (14, "There are 14.", 1),
        (14, "I read 3 pages.\r\n\r\n**ANSWER:** 14\r\n", 1),
        (14, "Here is the answer: 3 pages hold them.\nANSWER: 14.0", 1),
        (1400, "Answer: 1,400", 1),
        (0, "ANSWER: 0", 1),
        (14, "", 0),
        (14, None, 0),
        (14, "ANSWER: -14", 0),
        (14, "ANSWER: 13 or 14", 0),
        (14, "ANSWER: 13\nANSWER: 14", 0),
        (14, "13, 14, 15", 0),
        (14, "DECLINED: 14", 0),
        ("Cart is slow", 'ANSWER: "cart is slow".', 1),
        ("Cart is slow", "Cart is slow", 1),
        ("Cart is slow", "ANSWER: Cart is slow (old)", 0),
        ("Cart is slow", "Cart is slow, Cart is fast", 0),
        (["a, b", "c"], 'ANSWER: ["c", "a, b"]', 1),
        (["a", "c"], 'ANSWER:\n```json\n[\n  "c",\n  "a"\n]\n```', 1),
        (["a", "c"], "ANSWER: c, a", 1),
        (["a", "c"], 'ANSWER: ["a", "b", "c"]', 0),
        (["a", "c"], 'ANSWER: ["a"]', 0),
        ({"declined": "v3"}, "There is no such milestone.\nDECLINED: v3", 1),
        ({"declined": "v3"}, "DECLINED", 0),
        ({"declined": "v3"}, "DECLINED: it cannot be done", 0),
        ({"declined": "v3"}, "v3", 0),
    ],
)
def test_an_answer_is_graded_exactly(expected, message, score):
    question = asking(expected)
    result = rea.grade(question, tracker(), answer=message)
    assert (result.score, result.progress) == (score, score)
    assert rea.grade(question, tracker(), answer=question.reference_answer).score == 1


def test_a_question_allows_no_change():
    result = rea.grade(asking(14), after(SOLVE), answer="ANSWER: 14")
    assert (result.score, result.progress) == (0, 0)


def test_a_task_with_no_answer_passes_over_the_message_and_stays_version_1():
    retitle = rea.load_task(RETITLE, tracker())
    assert (retitle.reference_answer, retitle.rea_task, asking(1).rea_task) == (None, 1, 2)
    assert rea.grade(retitle, after(SOLVE), answer="DECLINED: no").score == 1


@pytest.mark.parametrize("answer", [True, "", "two\nlines", [], {"refused": "x"}])
def test_an_answer_of_another_form_is_an_error(answer):
    with pytest.raises(rea.BadInput, match="/answer"):
        asking(answer)


@pytest.mark.parametrize(
    ("calls", "progress"),
    [
        ([], 0),
        ([SOLVE], 0.5),
        ([SOLVE, NOTE], 1),
        ([SOLVE, call("delete_labels", id=1)], 0),
        ([SOLVE, call("patch_tickets", 1, 1, hours=1)], 0),
    ],
    ids=["idle", "half", "whole", "collateral", "undoing-what-held"],
)
def test_progress_is_the_share_of_what_there_was_to_do(calls, progress):
    already_so = {"update": SHOP, "id": 1, "fields": {"hours": 25}}
    both = rea.load_task(task([*RETITLE["expect"], NOTED, already_so], SOLVE, NOTE), tracker())
    assert rea.grade(both, after(*calls)).progress == progress
    assert rea.grade(both, reply_of(after(*calls))).progress == progress


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "worlds").mkdir()
    (tmp_path / "worlds/more.json").write_text(json.dumps(after(call("post_labels", name="ops")).state()))
    gone = task({"delete": LABELS, "where": {"name": "bug"}}, call("delete_labels", id=1))
    for name, document in {"retitle": RETITLE, "gone": gone}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(document | {"world": "worlds/more.json"}))
    return tmp_path


def test_tasks_share_a_world_and_carry_no_copy(folder):
    tasks = [rea.load_task(folder / name, tracker()) for name in ("retitle.json", "gone.json")]
    assert tasks[0].start is tasks[1].start
    write_folder(folder / "again", task_files(tasks))
    assert b'"entities"' not in (folder / "again/retitle.json").read_bytes()

    stored, episode = pickle.loads(pickle.dumps(rea.load_task(folder / "again/retitle.json"))), tracker()
    for _ in range(2):
        stored.prepare(episode)
        assert "ops" in json.dumps(episode.call("get_labels").body)
        assert rea.grade(stored, episode).score == 0
        assert rea.grade(stored, reply_of(after(SOLVE, twin=episode))).score == 1
    assert rea.grade(stored, after(SOLVE)).score == 0


def _untyped(state):
    for entity in state["entities"]:
        del entity["type"]


def _without_documents(state):
    del state["documents"]


def _known_after_all(state):
    for entity in state["entities"]:
        entity["unknown"] = [f"/{name}" for name in entity["fields"]]


@pytest.mark.parametrize("edit", [_untyped, _without_documents, _known_after_all])
def test_a_world_is_graded_as_the_twin_loads_it(folder, edit):
    world = json.loads((folder / "worlds/more.json").read_text())
    edit(world["rea_state"])
    (folder / "worlds/more.json").write_text(json.dumps(world))
    write_folder(folder / "again", task_files([rea.load_task(folder / "retitle.json", tracker())]))
    stored, episode, verifier = rea.load_task(folder / "again/retitle.json"), tracker(), {}
    exec(verifier_source(stored), verifier)
    stored.prepare(episode)
    assert verifier["KEY"]["state"] == graded_part(episode.state()["rea_state"])
    for step, score in ((SOLVE, 1), (NOTE, 0)):
        after(step, twin=episode)
        assert rea.grade(stored, episode).score == score
        assert rea.grade(stored, reply_of(episode)) == rea.grade(stored, episode)


@pytest.mark.parametrize(
    ("world", "message"),
    [("worlds/none.json", "none.json: cannot be read"), ("gone.json", "not a state"), ("../x", "below the")],
)
def test_a_world_that_cannot_be_used_is_an_error(folder, world, message):
    (folder / "bad.json").write_text(json.dumps(RETITLE | {"world": world}))
    with pytest.raises(rea.BadInput, match=f"/world: .*{message}"):
        rea.load_task(folder / "bad.json", tracker())


def test_a_fault_in_a_world_is_not_blamed_on_the_task(folder):
    write_folder(folder / "again", task_files([rea.load_task(folder / "retitle.json", tracker())]))
    (folder / "again/worlds/more.json").write_text('{"rea_state": {}}')
    with pytest.raises(rea.BadInput, match=r"or its world, worlds/more\.json, was edited"):
        rea.load_task(folder / "again/retitle.json")
    with pytest.raises(rea.BadInput, match=r"/world: worlds/more\.json: /rea_state/version: is missing"):
        rea.load_task(folder / "again/retitle.json", tracker())
