"""What `rea explore` learns, and the folder that it leaves."""

import json
import re
from contextlib import suppress

import pytest

import rea
from rea.explore import explorer
from rea.explore.scoring import Scorer
from tests.support import workshop
from tests.support.commands import files_in, run
from tests.support.har import entry, har

# Other entities, values, arguments and routes than those of the casual recording.
PROBE = (
    ("GET /api/tasks/7", None),
    ("GET /api/projects/3", None),
    ("GET /api/tasks?limit=3&offset=3", None),
    ("GET /api/tasks?state=open&ordering=-hours", None),
    ("GET /api/tasks?search=oak", None),
    ("POST /api/projects", {"name": "Stairs"}),
    ("POST /api/tasks", {"project": 4, "title": "Plane the steps"}),
    ("GET /api/tasks?project=4", None),
    ("PATCH /api/tasks/3", {"title": "Order ash", "hours": 12}),
    ("PATCH /api/projects/2", {"name": "Veranda"}),
    ("POST /api/tasks", {"project": 1}),
    ("POST /api/tasks", {"project": 77, "title": "Lost"}),
    ("PATCH /api/tasks/3", {"state": "asleep"}),
    ("GET /api/tasks/404", None),
    ("DELETE /api/projects/4", None),
    ("GET /api/tasks/8", None),
    ("GET /api/tasks", None),
)


def verdicts(capsys, source, probe):
    results = json.loads(run(capsys, "compare", source, "--probe", probe, "--json").out)["results"]
    return {f"{at} {each['method']} {each['target']}": each["verdict"] for at, each in enumerate(results)}


def test_a_casual_recording_becomes_a_faithful_and_measured_twin(capsys, tmp_path, shop, explore, twin):
    ran = explore("--reset", shop.reset, calls=1000)
    assert ran.status == 0, ran.err
    assert len(shop.requests) <= 1000

    probe = workshop.record(tmp_path / "probe.har", PROBE)
    assert list(verdicts(capsys, tmp_path / "casual.har", probe).values()).count("exact") < len(PROBE) / 2
    assert {call: each for call, each in verdicts(capsys, twin, probe).items() if each != "exact"} == {}

    figure = json.loads(run(capsys, "inspect", twin, "--json").out)["explored"]
    assert figure["after"]["right"] >= 0.9 * figure["after"]["steps"] > figure["before"]["right"]
    [line] = [line for line in ran.out.splitlines() if line.startswith("On fresh calls")]
    assert line in run(capsys, "inspect", twin).out


def test_it_finds_which_members_an_edit_form_need_not_send(capsys, tmp_path, shop, explore, twin):
    needed = {"project": 2, "title": "Order ash"}
    form = needed | {"state": "done", "hours": 4}
    calls = (("GET /api/tasks", None), ("PUT /api/tasks/2", form), ("GET /api/tasks/2", None))
    explore("--reset", shop.reset, source=workshop.record(tmp_path / "form.har", calls), calls=600)

    shorter = (("PUT /api/tasks/3", needed | {"hours": 7}), ("GET /api/tasks/3", None))
    probe = workshop.record(tmp_path / "probe.har", shorter)
    assert set(verdicts(capsys, twin, probe).values()) == {"exact"}


@pytest.mark.parametrize(("method", "path"), [("PATCH", "/api/tasks/3"), ("POST", "/api/tasks")])
def test_a_field_that_a_write_ignores_is_not_assumed_to_be_stored(
    tmp_path, shop, explore, twin, method, path
):
    def without_hours(request):
        if request.method == method and type(request.body) is dict:
            kept = {name: value for name, value in request.body.items() if name != "hours"}
            return shop.answer(method, request.target, kept)
        return None

    shop.intercept, task = without_hours, {"project": 1, "title": "Cut the boards"}
    writes = (("POST /api/tasks", task), ("PATCH /api/tasks/8", {"title": "Cut the planks"}))
    source = workshop.record(tmp_path / "short.har", (*workshop.CASUAL[:3], *writes))
    explore("--reset", shop.reset, source=source, calls=600)

    episode = rea.load(twin)
    assert episode.request(method, path, task).status < 300
    with suppress(rea.Refusal):
        assert episode.request(method, path, task | {"hours": 77}).body.get("hours") != 77


def test_the_figure_goes_when_the_recordings_change(capsys, explore, twin):
    explore()
    assert "On fresh calls" in run(capsys, "inspect", twin).out
    workshop.record(twin / "recording-99.har", PROBE)
    assert "On fresh calls" not in run(capsys, "inspect", twin).out


def test_the_folder_holds_no_credential(explore, twin):
    explore()
    files = files_in(twin)
    assert len(files) > 3
    assert [name for name, content in files.items() if workshop.KEY.encode() in content] == []


def test_exploring_a_folder_again_goes_on(explore, twin):
    explore(calls=100)
    before = {name: content for name, content in files_in(twin).items() if name.startswith("recording")}
    assert explore(source=twin).status == 0
    after = {name: content for name, content in files_in(twin).items() if name.startswith("recording")}
    assert before.items() < after.items()


def test_a_folder_with_another_twin_is_left_alone(tmp_path, shop, explore, twin):
    twin.mkdir()
    workshop.record(twin / "mine.har", PROBE)
    before, ran = files_in(twin), explore()
    assert (ran.status, shop.requests, files_in(twin)) == (2, [], before)
    assert "holds another twin" in ran.err


def test_the_twin_starts_from_the_applications_data(shop, explore, twin):
    explore()
    held = [each["fields"] for each in rea.load(twin).state()["rea_state"]["entities"]]
    assert [fields for fields in held if "title" in fields] == workshop.SEED["tasks"]


@pytest.mark.parametrize("harm", ["worse", "crash"])
def test_a_round_that_does_harm_is_set_aside(monkeypatch, explore, twin, harm):
    """Here every round that holds a refused write does."""

    def learn(scorer, files):
        if not any(b'"status":400' in file.read_bytes() for file in files):
            return usual(scorer, files)
        if harm == "crash":
            raise KeyError("a fault of the learner's")
        return usual(scorer, files[:1])

    usual = Scorer.learn
    monkeypatch.setattr(Scorer, "learn", learn)
    ran = explore()
    assert ran.status == 0
    assert "set aside as" in ran.err
    harmful = [name for name, content in files_in(twin).items() if b'"status":400' in content]
    assert harmful
    assert all(name.startswith("unused") for name in harmful)
    assert rea.load(twin).call("get_tasks_by_id", {"id": "7"}).status == 200


def test_a_list_may_be_read_by_post(tmp_path, shop, explore, twin):
    calls = [("POST /api/tasks/search", {"limit": 3}), *workshop.CASUAL[2:]]
    assert explore(source=workshop.record(tmp_path / "posted.har", calls), calls=500).status == 0
    answer = rea.load(twin).request("POST", "/api/tasks/search", {"state": "open"})
    assert answer.body["results"] == [task for task in workshop.SEED["tasks"] if task["state"] == "open"]


def test_it_finds_filters_in_the_style_of_a_recorded_one(tmp_path, shop, explore, twin):
    def in_brackets(request):
        plain = re.sub(r"filter(?:\[|%5B)state(?:]|%5D)(?:\[|%5B)eq(?:]|%5D)", "state", request.target)
        return shop.answer(request.method, plain, request.body)

    shop.intercept = in_brackets
    calls = (*workshop.CASUAL[:3], ("GET /api/tasks?filter[title][like]=oak", None))
    explore(source=workshop.record(tmp_path / "filtered.har", calls), calls=1000)
    listed = rea.load(twin).request("GET", "/api/tasks?filter[state][eq]=doing").body["results"]
    assert listed == shop.answer("GET", "/api/tasks?state=doing", None)[1]["results"]


def test_it_finds_a_field_beside_those_that_an_error_which_repeats_the_call_names(
    tmp_path, shop, explore, twin
):
    def strict(request):
        if request.method == "PATCH" and (extra := sorted(request.body.keys() - {"state", "hours"})):
            return 422, {"forbidden": extra, "request": request.body}
        return None

    shop.intercept = strict
    source = workshop.record(
        tmp_path / "short.har", (*workshop.CASUAL[:3], ("PATCH /api/tasks/2", {"state": "done"}))
    )
    explore("--reset", shop.reset, source=source, calls=600)
    answer = rea.load(twin).request("PATCH", "/api/tasks/3", {"hours": 77})
    assert (answer.body["hours"], answer.state.get("assumed")) == (77, None)


def test_it_learns_that_an_update_ignores_an_empty_name(shop, explore, twin):
    def lenient(request):
        if request.method == "PATCH" and request.body.get("title") == "":
            return shop.answer("GET", request.target, None)
        return None

    shop.intercept = lenient
    explore("--reset", shop.reset, calls=1000)
    with suppress(rea.Refusal):
        answer = rea.load(twin).request("PATCH", "/api/tasks/3", {"title": ""})
        assert (answer.status, answer.body.get("title", "Order oak")) == (200, "Order oak")


def test_a_code_that_is_named_after_its_collection_is_no_reference(tmp_path, shop, explore, twin):
    def needs_a_code(request):
        if request[:2] == ("POST", "/api/tasks") and type(request.body.get("external_task_id")) is not str:
            return 400, {"external_task_id": ["This field may not be null."]}
        return None

    shop.intercept, task = needs_a_code, {"project": 1, "title": "Cut the boards", "external_task_id": "T-17"}
    explore(source=workshop.record(tmp_path / "coded.har", (*workshop.CASUAL[:3], ("POST /api/tasks", task))))
    first = next(each.body for each in shop.requests if each[:2] == ("POST", "/api/tasks"))
    assert type(first["external_task_id"]) is str


@pytest.mark.parametrize(("reads_after", "most"), [(True, 0), (False, 1)])
def test_it_does_not_repeat_an_action_that_locks_its_entity_away(tmp_path, shop, explore, reads_after, most):
    def archiving(request):
        path = request.target.removesuffix("/archive")
        if row := next(
            (each for each in shop.data["projects"] if path == f"/api/projects/{each['id']}"), None
        ):
            if path != request.target:
                row["archived"] = True
                return 204, None
            return (403, {"detail": "Archived."}) if row.get("archived") else None
        return None

    shop.intercept, source = archiving, workshop.record(tmp_path / "archive.har", workshop.CASUAL[:4])
    project = "http://workshop.test/api/projects/4"
    calls = [entry(f"PUT {project}/archive", status=204), entry(f"GET {project}", {}, status=403)]
    source.write_bytes(har(*json.loads(source.read_bytes())["log"]["entries"], *calls[: 1 + reads_after]))
    explore("--reset", shop.reset, source=source)
    assert sum(each.target.endswith("/archive") for each in shop.requests if each.is_write) == most


def test_rows_that_a_late_query_uncovers_are_no_sign_of_a_failed_reset(monkeypatch, shop, explore):
    def hiding(request):
        if request.method == "GET" and request.target.partition("?")[0] == "/api/projects":
            hidden = [{"id": 900, "name": "Cellar"}] if "show_hidden=true" in request.target else []
            return 200, [*shop.data["projects"], *hidden]
        return None

    shop.intercept = hiding
    monkeypatch.setitem(explorer._SHARES, "queries", 0.02)
    ran = explore("--reset", shop.reset, calls=1200)
    assert (ran.status, "more queries" in ran.err) == (0, True), ran.err
