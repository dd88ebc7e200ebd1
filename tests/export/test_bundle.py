import asyncio
import json
import os
import runpy
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

import rea
from rea.serve.server import in_background
from tests.support.commands import CAPTURES, ROOT, cards_har, files_in, refusal, run, write_har
from tests.support.notes import ITEM, NOTES, started

HOSTILE = "\"\"\"'''\n\\N{x} {{ 7 * 7 }} `id` $(id)\nRUN false \u2028 é"
RENAME = {
    "rea_task": 1,
    "prompt": "Rename the card about the bank to Done.",
    "expect": [{"update": "/api/cards", "id": 2, "fields": {"title": "Done"}}],
    "reference": [{"tool": "patch_cards_by_id", "arguments": {"id": 2, "body": {"title": "Done"}}}],
}


@pytest.fixture
def har(tmp_path):
    return cards_har(tmp_path / "cards.har")


@pytest.fixture
def export(tmp_path, capsys):
    def exported(source, *options, to="bundle"):
        ran = run(capsys, "export", source, tmp_path / to, *options)
        assert ran.status == 0, ran.err
        return tmp_path / to

    return exported


def verdicts(bundle, task, url):
    verify = runpy.run_path(bundle / f"artifacts/{task}-check/verify.py")["verify"]
    return [row["result"] for row in asyncio.run(verify(url))]


def steps_of(bundle, task):
    return {step["type"]: step for step in json.loads((bundle / f"tasks/{task}.json").read_text())}


def folder_of(tmp_path, **tasks):
    (folder := tmp_path / "mine").mkdir()
    for name, task in tasks.items():
        (folder / f"{name}.json").write_text(json.dumps(task))
    return folder


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.parent.name)
def test_every_showcase_exports_serves_and_inspects(capture, export, capsys):
    bundle = export(capture)
    twin = rea.load(bundle)
    with in_background(twin) as served:
        assert verdicts(bundle, "smoke", served.mcp_url) == [True, True]
    assert f"Tools: {len(twin.tools)} " in (bundle / "README.md").read_text()
    summary = json.loads(run(capsys, "inspect", bundle, "--json").out)
    tools = [tool for resource in summary["resources"] for tool in resource["tools"]]
    assert summary["entities"] > 0
    assert sum(tool["is_write"] and bool(tool["hint"]) for tool in tools) >= (
        summary["writes"] - summary["writes_served"] - summary["writes_limited"]
    )


def test_the_smoke_task_fails_another_twin(har, export):
    bundle = export(har)
    emptied = rea.load(bundle)
    emptied.load_state({"rea_state": {"version": 1, "entities": []}})
    with in_background(emptied) as served:
        assert verdicts(bundle, "smoke", served.mcp_url) == [True, False]
    with in_background(rea.load(bundle, replay_only=True)) as served:
        assert verdicts(bundle, "smoke", served.mcp_url)[0] is False


def test_the_readme_counts_served_writes_and_leaves_out_withheld_ones(har, export):
    readme = (export(har) / "README.md").read_text()
    assert "Tools: 4 (reads: 2, writes: 2)" in readme
    assert "| `post_cards` | write |" in readme
    assert "delete_cards_by_id" not in readme


def test_the_export_says_how_many_tools_and_writes_it_wrote(har, tmp_path, capsys):
    ran = run(capsys, "export", har, tmp_path / "bundle")
    assert "4 tools (2 writes)" in " ".join((ran.out + ran.err).split())


def test_the_smoke_check_is_a_read_though_a_write_has_the_shorter_answer(tmp_path, export):
    tape = started()
    tape.delete(f"{NOTES}/1", {"ok": 1})
    tape.gone(f"{NOTES}/1")
    assert f"the answer of `{ITEM}`" in (export(tape.save(tmp_path)) / "README.md").read_text()


def test_the_same_input_gives_the_same_bytes_in_another_process(har, export, tmp_path):
    command = [sys.executable, "-m", "rea", "export", har.name, "other"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    files = files_in(export(har))
    assert files == files_in(tmp_path / "other") == files_in(export(tmp_path / "bundle", to="again"))
    assert not [name for name, content in files.items() if os.fsencode(tmp_path) in content]


def test_the_image_runs_the_bundles_own_code_as_an_ordinary_user(har, export):
    context = export(har, "--name", "cards", "--base-image", "local/base:1") / "envs/cards"
    dockerfile = (context / "Dockerfile").read_text().splitlines()
    assert {"ARG BASE=local/base:1", "USER 10001:10001"} <= set(dockerfile)
    assert tomllib.loads((context / "env.toml").read_text())["environment_name"] == "cards"
    assert (context / "rea/LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    program = "import rea, rea.cli.serve; print(rea.__file__, len(rea.load('model.json').tools))"
    done = subprocess.run([sys.executable, "-c", program], cwd=context, capture_output=True, text=True)
    assert done.stdout == f"{context}/rea/__init__.py 4\n"


def test_the_pins_satisfy_the_projects_dependencies_and_never_name_rea(har, export):
    lines = (export(har) / "envs/twin/requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        assert pins[needed.name] in needed.specifier
    assert not pins.keys() & {"rea", "rea-env"}


def test_a_generated_task_is_failed_by_idling_and_passed_by_its_reference(har, export):
    bundle, twin = export(har), rea.load(har)
    tasks = rea.generate_tasks(twin)
    assert {file.stem for file in bundle.glob("tasks/*")} == {"smoke", *(task.name for task in tasks)}
    task = tasks[0]
    steps = steps_of(bundle, task.name)
    assert list(steps) == ["deploy_env", "deploy_agent", "prompt_agent", "env_outcome_verifier"]
    assert steps["prompt_agent"]["prompt"] == task.prompt
    assert steps["env_outcome_verifier"]["file_artifact_id"] == f"{task.name}-check"
    with in_background(twin) as served:
        assert not all(verdicts(bundle, task.name, served.mcp_url))
        for step in task.reference:
            twin.call(step.tool, step.arguments)
        assert set(verdicts(bundle, task.name, served.mcp_url)) == {True}


def test_hard_tasks_share_one_world_and_are_graded_on_the_last_reply(capsys, export, tmp_path):
    kinto, folder = ROOT / "showcase/kinto/capture.har.gz", tmp_path / "hard"
    assert (
        run(capsys, "tasks", kinto, "--out", folder, "--level", "hard", "--rows", 60, "--count", 2).status
        == 0
    )
    bundle, twin = export(kinto, "--tasks", folder), rea.load(kinto)
    (world,) = bundle.glob("artifacts/*/state.json")
    bulk, question = (rea.load_task(path) for path in sorted(folder.glob("*.json")))
    for task in (bulk, question):
        assert steps_of(bundle, task.name)["load_artifact"]["artifact_id"] == world.parent.name
    verify = runpy.run_path(bundle / f"artifacts/{question.name}-check/verify.py")["verify"]

    def passes(*replies):  # in the shape of the run that AgentEnv gives a verifier
        turns = [SimpleNamespace(reply=text and SimpleNamespace(text=text)) for text in replies]
        return all(
            row["result"] for row in asyncio.run(verify(served.mcp_url, run=SimpleNamespace(turns=turns)))
        )

    twin.load_state(json.loads(world.read_bytes()))
    with in_background(twin) as served:
        assert passes("Let me see.", f"I read them all.\n{question.reference_answer}")
        assert not any([passes(), passes(None), passes(question.reference_answer, "I am not sure.")])
        assert not all(verdicts(bundle, bulk.name, served.mcp_url))
        for step in bulk.reference:
            twin.call(step.tool, step.arguments)
        assert all(verdicts(bundle, bulk.name, served.mcp_url))
        assert not passes(question.reference_answer)


def test_a_users_task_brings_its_starting_state(har, export, tmp_path):
    twin = rea.load(har)
    twin.call("post_cards", {"body": {"title": "Only in this task"}})
    bundle = export(har, "--tasks", folder_of(tmp_path, rename=RENAME | {"start": twin.state()}))
    steps = steps_of(bundle, "rename")
    assert {file.stem for file in bundle.glob("tasks/*")} == {"smoke", "rename"}
    assert list(steps)[:3] == ["deploy_env", "load_artifact", "deploy_agent"]
    start = bundle / "artifacts" / steps["load_artifact"]["artifact_id"]
    assert tomllib.loads((start / "artifact.toml").read_text())["environment_name"] == "twin"
    twin.load_state(json.loads((start / "state.json").read_text()))
    twin.request("PATCH", "/api/cards/2", json={"title": "Done"})
    with in_background(twin) as served:
        assert set(verdicts(bundle, "rename", served.mcp_url)) == {True}


def test_a_faulty_task_stops_the_export(har, tmp_path, capsys):
    faulty = RENAME | {"expect": [{"update": "/api/cards", "id": 2, "fields": {"titel": "Done"}}]}
    mine = folder_of(tmp_path, good=RENAME, wrong=faulty)
    assert "titel" in refusal(capsys, "export", har, tmp_path / "out", "--tasks", mine)
    assert not (tmp_path / "out").exists()


def test_a_twin_without_writes_gets_the_smoke_task_and_a_hint(tmp_path, capsys):
    har = write_har(tmp_path / "a.har", [("GET", "/api/cards/1", None, 200, {"id": 1})])
    ran = run(capsys, "export", har, tmp_path / "out")
    assert (ran.status, [file.name for file in (tmp_path / "out/tasks").iterdir()]) == (0, ["smoke.json"])
    assert "ecord" in ran.err


def test_a_twin_without_reads_cannot_be_checked(tmp_path, capsys):
    har = write_har(tmp_path / "a.har", [("POST", "/api/cards", {"a": 1}, 201, {"id": 1, "a": 1})])
    assert "no read" in refusal(capsys, "export", har, tmp_path / "out")


def test_recorded_text_stays_text(export, tmp_path):
    calls = [("GET", "/api/cards", None, 200, [{"id": 1, HOSTILE: HOSTILE}])]
    bundle = export(write_har(tmp_path / "a.har", calls))
    with in_background(rea.load(bundle)) as served:
        assert verdicts(bundle, "smoke", served.mcp_url) == [True, True]
    for name in ("README.md", "envs/twin/Dockerfile", "envs/twin/env.toml"):
        assert "RUN false" not in (bundle / name).read_text()


def test_a_secret_is_in_no_file_and_its_place_is_reported(tmp_path, capsys):
    har = cards_har(tmp_path / "a.har", title="Use the code plum-4471-orchard")
    ran = run(capsys, "export", har, tmp_path / "out", "--secret", "plum-4471-orchard")
    assert "/title" in ran.out
    assert "plum-4471" not in ran.out + ran.err
    assert not [name for name, content in files_in(tmp_path / "out").items() if b"plum-4471" in content]


@pytest.mark.parametrize(
    "option",
    [
        ("--name", "../up"),
        ("--name", "Cards"),
        ("--name", ""),
        ("--name", "cards\n"),
        ("--name", "n" * 49),
        ("--base-image", "python\nRUN false"),
        ("--base-image", "python AS other"),
    ],
)
def test_a_name_or_image_that_would_break_the_bundle_is_refused(option, har, tmp_path, capsys):
    assert repr(option[1]) in refusal(capsys, "export", har, tmp_path / "out", *option)
    assert not (tmp_path / "out").exists()


def test_an_occupied_folder_is_refused_and_left_alone(har, tmp_path, capsys):
    before = files_in(tmp_path)
    assert "not empty" in refusal(capsys, "export", har, tmp_path)
    assert files_in(tmp_path) == before


def test_wheels_that_cannot_be_had_leave_no_bundle(har, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    options = ["--vendor-wheels", "--base-image", "python:3.13-slim"]
    assert "wheels for Python 3.13" in refusal(capsys, "export", har, tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()
