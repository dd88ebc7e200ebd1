import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import rea
from rea.tasks.loading import load_tasks
from tests.support.commands import GITEA, ROOT
from tests.support.tracker import LABELS, RETITLE, SHOP, TICKETS, after, call, reply_of, task, tracker

SOLVE = RETITLE["reference"][0]
SCHEMA = json.loads((Path(rea.__file__).parent / "tasks/task.schema.json").read_text(encoding="utf-8"))


def expecting(change):
    return task(change, SOLVE)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (
            expecting({"delete": "/label", "id": 1}),
            '/expect/0/delete: the twin has no type "/label"; did you mean "/labels"?',
        ),
        (
            expecting({"update": SHOP, "id": 1, "fields": {"titel": "x"}}),
            'has no field "titel"; did you mean "title"?',
        ),
        (
            expecting({"delete": SHOP, "where": {"zzz": 1}}),
            'has no field "zzz"; it has: archived_at, created',
        ),
        (RETITLE | {"allow": [{"update": SHOP, "free": ["zzz"]}]}, "/allow/0/free: "),
        (expecting({"document": "/setings", "fields": {"a": 1}}), 'has no document "/setings"'),
        (expecting({"delete": SHOP, "id": 3}), "/expect/0: matches no entity of /projects/1/tickets"),
        (expecting({"delete": TICKETS, "where": {"urgent": False}}), 'matches 3 entities ("1", "2", "3")'),
        (expecting({"delete": SHOP}), "needs `id` or `where`"),
        (expecting({"update": SHOP, "id": 1}), "needs `fields`"),
        (expecting({"create": SHOP, "id": 9}), "/expect/0/id: has no meaning beside `create`"),
        (expecting({"create": "/projects/{wiki}/tickets"}), 'refers to "wiki", but no earlier `create`'),
        (expecting([{"create": LABELS, "as": "a"}, {"create": LABELS, "as": "a"}]), "/expect/1/as: "),
        (
            expecting([{"create": LABELS, "as": "a"}, {"create": "/projects/{a.zzz}/tickets"}]),
            'no field "zzz"',
        ),
        (expecting({"create": SHOP, "delete": SHOP}), "Exactly one of `create`, `update`"),
        (
            expecting({"create": SHOP, "fields": {"title": {"$one_of": "x"}}}),
            "/expect/0/fields/title/$one_of: ",
        ),
        (expecting([]), "/expect: "),
        (RETITLE | {"expects": []}, "'expects' was unexpected"),
        (RETITLE | {"name": "../x"}, "/name: is not valid. Lower-case"),
        (RETITLE | {"name": "x\n"}, "/name: is not valid"),
        (RETITLE | {"rea_task": 3}, "has version 3, and this rea reads versions up to 2"),
        (RETITLE | {"prompt": float("nan")}, "/prompt: is a number that cannot be kept exactly"),
        (RETITLE | {"start": {"rea_state": {"version": 1}}}, "/start/rea_state/entities: is missing"),
        (RETITLE | {"reference": [call("patch_ticket")]}, "/reference/0: there is no tool named"),
        (RETITLE | {"reference": [call("get_labels")]}, 'does not solve the task (expected: "1" in'),
        (RETITLE | {"reference": [SOLVE, call("archive", 1, 1)]}, "keeps archived_at = null"),
        (
            RETITLE | {"reference": [call("patch_tickets", 1, 1, title="Cart is fast", hours=1)]},
            "keeps hours = 25",
        ),
        (task({"update": SHOP, "id": 1, "fields": {"hours": 25}}, call("get_labels")), "already has all"),
    ],
)
def test_a_faulty_task_is_an_error_that_names_the_fault(document, message):
    with pytest.raises(rea.BadInput, match=re.escape(message)):
        rea.grade(document, tracker())


@pytest.mark.parametrize("member", ["expect", "allow"])
@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"title": {"$contain": "a"}}, '/title: there is no operator "$contain"; did you mean "$contains"?'),
        ({"title": {"contains": "a"}}, 'did you mean "$contains"?'),
        ({"title": {"$regex": "a"}}, "there are: $any, $absent"),
        ({"title": {"$contains": "a", "$any": True}}, '"$contains" must be the only member'),
        ({"title": {"$one_of": ["Cart is fast", {"$anny": True}]}}, "/title/$one_of/1: there is no operator"),
        ({"labels": [{"nme": "bug"}]}, '/labels/0: has no field "nme"; did you mean "name"?'),
        ({"labels": {"$contains": {"color": {"$absent": True}}}}, 'no field "color"; it has: id, name'),
        ({"url": {"path": "/t/1"}}, '/url: has no field "path"'),
    ],
)
def test_a_slip_inside_a_value_is_an_error(member, fields, message):
    changes = [*RETITLE.get(member, []), {"update": SHOP, "id": 1, "fields": fields}]
    with pytest.raises(rea.BadInput, match=f"/{member}/{len(changes) - 1}/fields.*{re.escape(message)}"):
        rea.load_task(RETITLE | {member: changes}, tracker())


def test_an_object_that_is_stored_as_sent_may_gain_members_unlike_those_it_has():
    def allowing(limits):
        return RETITLE | {"allow": [{"document": "/settings", "fields": {"limits": limits}}]}

    run = after(SOLVE, call("patch_settings", limits={"pages": 20, "files": 5, "users": 1}))
    assert rea.grade(allowing({"users": 1}), run).score == 1
    with pytest.raises(rea.BadInput, match='no field "pagse"; did you mean "pages"'):
        rea.grade(allowing({"pagse": 1}), run)


def test_a_completed_task_grades_without_its_twin(tmp_path):
    path = tmp_path / "task.json"
    path.write_bytes(rea.load_task(RETITLE, tracker()).to_json())
    assert rea.grade(path, reply_of(after(SOLVE))).score == 1
    assert rea.load_task(path) == rea.load_task(RETITLE, tracker())


def test_a_task_written_or_edited_by_hand_needs_its_twin():
    with pytest.raises(rea.BadInput, match="written by hand, so it needs its twin"):
        rea.load_task(RETITLE)
    document = json.loads(rea.load_task(RETITLE, tracker()).to_json())
    assert rea.load_task(document | {"prompt": "Reworded."}).prompt == "Reworded."
    for edit in ({"allow": [{"create": LABELS}]}, {"grading": document["grading"] | {"expect": 1}}):
        with pytest.raises(rea.BadInput, match="edited"):
            rea.load_task(document | edit)
        assert rea.grade(document | edit, after(SOLVE)).score == 1


def test_generated_and_written_tasks_fit_the_published_schema():
    Draft202012Validator.check_schema(SCHEMA)
    for document in [RETITLE, *(json.loads(made.to_json()) for made in rea.generate_tasks(tracker()))]:
        Draft202012Validator(SCHEMA).validate(document)


def test_a_folder_gives_tasks_named_after_their_files(tmp_path):
    for name in ("My Task (2).json", "課題.json"):
        (tmp_path / name).write_text(json.dumps(RETITLE), encoding="utf-8-sig")
    assert [found.name for found in load_tasks(tmp_path, tracker())] == ["my-task-2", "task"]


@pytest.mark.parametrize("names", [["a b.json", "a-b.json"], ["smoke.json"]])
def test_a_name_that_is_taken_is_refused(tmp_path, names):
    for name in names:
        (tmp_path / name).write_text(json.dumps(RETITLE))
    with pytest.raises(rea.BadInput, match="is taken"):
        load_tasks(tmp_path, tracker())


def test_a_folder_without_tasks_is_refused(tmp_path):
    with pytest.raises(rea.BadInput, match="not a folder that holds tasks"):
        load_tasks(tmp_path, tracker())


def test_the_manuals_example_is_a_sound_task():
    manual = (ROOT / "docs/tasks.md").read_text(encoding="utf-8")
    example, twin = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1]), rea.load(GITEA)
    assert rea.grade(example, twin).score == 0
    twin.request("POST", "/api/v1/repos/demo/storefront/issues/1/comments", {"body": "Moved to v3."})
    assert rea.grade(example, after(*example["reference"], twin=twin)).score == 1
