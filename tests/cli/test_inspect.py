import json
import os
import subprocess
import sys

import pytest

from rea.model.reasons import WRITE_REASONS
from tests.support.commands import cards_har, refusal, run, write_har

HOSTILE = "\x1b[2J[bold]x[/bold]\u202e\nserved"


@pytest.fixture
def har(tmp_path):
    return cards_har(tmp_path / "cards.har")


def test_it_says_what_is_served_what_is_withheld_and_what_to_record(har, capsys):
    ran = run(capsys, "inspect", har, "--rules=core")
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    cause, remedy = WRITE_REASONS["contradicted"]
    assert (ran.status, ran.err) == (0, "")
    assert lines[1] == "2 entities; 2 of 2 reads answered from the state; 2 of 3 writes served"
    assert "/api/cards 2 entities by id" in lines
    assert "state get_cards GET /api/cards" in lines
    assert "served post_cards POST /api/cards" in lines
    at = lines.index("withheld delete_cards_by_id DELETE /api/cards/{id}")
    assert lines[at + 1 : at + 3] == [f"contradicted: {cause}", "record 11, GET /api/cards:"]
    assert "the twin would say" in lines[at + 3]
    assert f"next: {remedy}" in lines[at:]


def test_explain_adds_the_rules_and_the_confirming_reads(har, capsys):
    plain, explained = (run(capsys, "inspect", har, *more).out.splitlines() for more in ([], ["--explain"]))
    added = [line.strip() for line in explained if line not in plain]
    rules = [line for line in added if not line.startswith(("confirmed by", "next:", "/"))]
    assert "confirmed by records 4, 5" in added
    assert plain[-1] == f"Learned {len(rules)} rules; --explain shows each in words."


def test_json_holds_the_same_verdicts(har, capsys):
    summary = json.loads(run(capsys, "inspect", har, "--json").out)
    [cards] = summary["resources"]
    assert (summary["version"], summary["mode"], summary["writes_served"]) == (1, "state", 2)
    assert {tool["name"]: tool["reason"] for tool in cards["tools"] if tool["is_write"]} == {
        "post_cards": None,
        "patch_cards_by_id": None,
        "delete_cards_by_id": "contradicted",
    }


def test_html_is_written_beside_clean_json(har, tmp_path, capsys):
    ran = run(capsys, "inspect", har, "--json", "--html", tmp_path / "report.html")
    assert json.loads(ran.out)["entities"] == 2
    assert "delete_cards_by_id" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_html_never_replaces_the_recording(har, capsys):
    before = har.read_bytes()
    assert "overwrite" in refusal(capsys, "inspect", har, "--html", har)
    assert har.read_bytes() == before


def test_html_in_a_missing_folder_gets_one_message(har, tmp_path, capsys):
    assert "No such file" in refusal(capsys, "inspect", har, "--html", tmp_path / "absent/report.html")


def test_a_recording_without_writes_says_what_to_record(tmp_path, capsys):
    har = write_har(tmp_path / "a.har", [("GET", "/api/cards", None, 200, [{"id": 1}])])
    assert "No write was recorded" in run(capsys, "inspect", har).out


def test_recorded_text_cannot_steer_the_terminal(tmp_path, capsys):
    before, after = {"id": 1, HOSTILE: "a"}, {"id": 1, HOSTILE: "b"}
    calls = [
        ("GET", "/api/cards/1", None, 200, before),
        ("PATCH", "/api/cards/1", {HOSTILE: "b"}, 200, after),
        ("GET", "/api/cards/1", None, 200, after),
    ]
    out = run(capsys, "inspect", write_har(tmp_path / "a.har", calls), "--explain").out
    assert r"\x1b[2J[bold]x[/bold]\u202e\nserved" in out
    assert not {"\x1b", "\u202e"} & set(out)


@pytest.mark.parametrize("arguments", [["--explain"], ["--json"]])
def test_an_ascii_terminal_does_not_stop_it(arguments, tmp_path):
    har = write_har(tmp_path / "a.har", [("GET", "/api/größen", None, 200, [{"id": 1}])])
    command = [sys.executable, "-m", "rea", "inspect", har, *arguments]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"/api/gr" in done.stdout
