import json
import shutil

import pytest

from tests.support import commands
from tests.support.notebook import KEY, SEED, crud, notebook, record

SHOWCASE = commands.ROOT / "showcase"
SIGN_IN = ("--allow-writes", "--header", f"X-Api-Key: {KEY}")
DRIFTED = SEED | {2: "Call Grace"}


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return record(tmp_path_factory.mktemp("capture") / "capture.har", crud("Draft", "Final"))


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    """Other titles, from a copy on another port whose ids the twin cannot guess."""
    return record(tmp_path_factory.mktemp("probe") / "crud.har", crud("Żółć", "Other"), next_id=70)


@pytest.fixture
def run(capsys, capture):
    def run(*options, source=capture):
        return commands.run(capsys, "compare", source, *options)

    return run


@pytest.fixture
def measure(run):
    def measure(*options, **source):
        status, out, err = run(*options, "--json", **source)
        assert status == 0, err
        return json.loads(out)

    return measure


def counts(result):
    return result["agree"], result["refused"], result["misleading"]


def test_a_twin_agrees_on_other_values_ids_and_clocks(measure, probe):
    result = measure("--probe", probe)
    assert (result["against"], result["agreement"], counts(result)) == ("probes", 100, (10, 0, 0))
    assert {tool["name"]: tool["steps"] for tool in result["tools"]} == {
        "get_notes": 3,
        "get_notes_by_id": 4,
        "post_notes": 1,
        "patch_notes_by_id": 1,
        "delete_notes_by_id": 1,
    }


def test_replay_misleads_where_the_state_agrees(measure, probe):
    result = measure("--probe", probe, "--replay-only")
    create = result["results"][2]
    assert (create["outcome"], create["source"]) == ("misleading", "recording")
    assert create["differences"] == [{"pointer": "/body/title", "application": '"Żółć"', "twin": '"Draft"'}]


def test_a_refusal_is_told_from_a_wrong_answer(measure, tmp_path):
    def script(call):
        call("GET", "/api/notes/1")
        call("GET", "/api/notes/2")
        call("GET", "/api/never/recorded")

    result = measure("--probe", record(tmp_path / "p.har", script, seed=DRIFTED))
    assert [step["outcome"] for step in result["results"]] == ["agree", "misleading", "refused"]
    assert result["results"][2]["refusal"]
    assert result["results"][2]["tool"] is None
    assert result["agreement"] == 33.3


def test_each_probe_starts_from_the_learned_state(measure, probe, tmp_path):
    deletes = record(tmp_path / "deletes.har", lambda call: call("DELETE", "/api/notes/2"))
    result = measure("--probe", deletes, probe)
    assert [(each["name"], each["agreement"]) for each in result["probes"]] == [
        ("deletes", 100),
        ("crud", 100),
    ]


def test_a_second_run_excuses_what_it_does_not_repeat(measure, tmp_path):
    def script(call):
        call("GET", "/api/notes/2")

    first = record(tmp_path / "p.har", script, seed=DRIFTED)
    assert counts(measure("--probe", first)) == (0, 0, 1)
    second = record(tmp_path / "p.again.har", script, seed=SEED | {2: "Call Alan"})
    assert counts(measure("--probe", first)) == (1, 0, 0)
    assert counts(measure("--probe", second, first)) == (1, 0, 0)


def test_a_second_run_of_other_calls_is_refused(run, probe, tmp_path):
    first = shutil.copy(probe, tmp_path / "p.har")
    record(tmp_path / "p.again.har", lambda call: call("GET", "/api/notes"))
    status, _, err = run("--probe", first)
    assert status == 2
    assert "p.again.har is not a second run of p.har" in err


@pytest.mark.parametrize(("least", "status"), [(60, 0), (60.1, 1)])
def test_agreement_below_the_minimum_fails(run, tmp_path, least, status):
    drifted = record(tmp_path / "p.har", crud("a", "b"), seed=DRIFTED)
    ended, out, _ = run("--probe", drifted, "--min-agreement", least)
    assert ended == status
    assert '/body/1/title: application "Call Grace", twin "Call Ada"' in out
    assert out.endswith(
        "6 of 10 steps agree (60.0%): 6 exact and 0 partial. 0 refused, 0 after a refused write, 4 wrong.\n"
    )


def test_recorded_text_and_secrets_do_not_reach_the_terminal(run, tmp_path):
    seed = SEED | {2: f"[red]\x9b2J\u202e {KEY} hunter22"}
    hostile = record(tmp_path / "p.har", lambda call: call("GET", "/api/notes/2"), seed=seed)
    _, out, _ = run("--probe", hostile, "--secret", "hunter22")
    assert r"[red]\x9b2J\u202e" in out
    assert KEY not in out
    assert "hunter22" not in out


def test_each_rule_table_beats_the_one_before_on_a_real_application(measure):
    folder = SHOWCASE / "kinto"
    replay, core, everything = (
        measure("--probe", *folder.glob("probe-*"), *options, source=folder / "capture.har.gz")
        for options in (["--replay-only"], ["--rules", "core"], [])
    )
    assert len(everything["probes"]) == 3
    assert replay["agree"] < core["agree"] < everything["agree"]


def test_live_sends_nothing_without_the_flag(run):
    with notebook() as application:
        status, _, err = run("--live", application.url)
    assert (status, application.requests) == (2, [])
    assert "10 calls" in err
    assert "3 may write" in err
    assert "--allow-writes" in err


def test_live_makes_the_sources_own_calls_with_the_ids_it_gets_now(measure):
    with notebook(next_id=500) as application:
        result = measure("--live", application.url, *SIGN_IN)
    assert (result["against"], counts(result)) == ("live", (10, 0, 0))
    assert ("DELETE", "/api/notes/500") in [request[:2] for request in application.requests]


def test_live_carries_the_state_from_one_file_to_the_next(measure, probe, tmp_path):
    deletes = record(tmp_path / "deletes.har", lambda call: call("DELETE", "/api/notes/1"))
    with notebook() as application:
        result = measure("--live", application.url, "--calls", deletes, probe, *SIGN_IN)
    assert counts(result) == (11, 0, 0)
    assert 1 not in application.notes


def test_live_shows_an_application_that_has_drifted(run):
    with notebook(seed=SEED | {2: f"Key {KEY}"}) as application:
        status, out, err = run("--live", application.url, *SIGN_IN, "--min-agreement", 100)
    assert status == 1
    assert '/body/title: application "Key ' in out
    assert KEY not in out + err


def test_live_never_sends_a_recorded_credential(run):
    with notebook() as application:
        status, _, err = run("--live", application.url, "--allow-writes")
    assert status == 2
    assert "--header" in err
    assert len(application.requests) == 1
    assert KEY not in str(application.requests)


def test_live_names_an_application_that_is_down(run):
    with notebook() as application:
        pass
    status, _, err = run("--live", application.url, *SIGN_IN)
    assert status == 2
    assert f"{application.url} did not answer GET (entry 0), after 0 answered calls" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give one thing to compare with"),
        (["--probe", "PROBE", "--live", "URL"], "give one thing to compare with"),
        (["--probe", "PROBE", "--allow-writes"], "go with --live"),
        (["--probe", "PROBE", "--min-agreement", "101"], "from 0 to 100"),
        (["--probe", "PROBE", "--min-agreement", "nan"], "from 0 to 100"),
        (["--probe", "missing.har"], "missing.har"),
        (["--probe", __file__], "test_compare.py"),
        (["--live", "notes", *SIGN_IN], "an origin alone"),
        (["--live", "URL/api", *SIGN_IN], "an origin alone"),
        (["--live", "URL", "--allow-writes", "--header", KEY], "'Name: value'"),
        (["--live", "URL", *SIGN_IN, "--html", "no/such/report.html"], "--html cannot write"),
    ],
)
def test_bad_input_gets_one_message_before_any_call(run, probe, options, message):
    with notebook() as application:
        filled = [probe if word == "PROBE" else word.replace("URL", application.url) for word in options]
        status, out, err = run(*filled)
    assert (status, out, application.requests) == (2, "", [])
    assert message in err
    assert err.count("\n") == 1
    assert KEY not in err
