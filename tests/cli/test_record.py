import json
import re
import signal
import subprocess
import sys

import httpx
import pytest

from rea.capture.evidence import admit
from rea.capture.sources import read_capture
from rea.cli.app import main
from tests.support.shelf import KEY, Shelf, serving


def record_one_write(out, ending, *options, title="Persuasion"):
    with serving(Shelf) as shelf:
        command = [sys.executable, "-m", "rea", "record", "--proxy", shelf.url, "--out", str(out), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = re.search(r"http://\S+", process.stderr.readline())[0]
                httpx.post(f"{address}/api/books?api_key={KEY}", json={"title": title})
            finally:
                process.send_signal(ending)
            printed = "".join(process.communicate(timeout=60))
    assert KEY not in printed
    return process.returncode, printed


def test_ctrl_c_ends_the_recording_and_says_what_is_confirmed(tmp_path):
    status, printed = record_one_write(tmp_path / "a.har", signal.SIGINT, "--read-back")
    assert status == 0
    assert "confirmed  POST /api/books (create)" in printed
    assert "Next: rea inspect" in printed


def test_each_recording_is_added_to_a_twin_folder(tmp_path):
    record_one_write(tmp_path / "twin", signal.SIGINT)
    status, printed = record_one_write(tmp_path / "twin", signal.SIGINT, "--read-back")
    assert status == 0
    assert sorted(path.name for path in (tmp_path / "twin").iterdir()) == [
        "recording-1.har",
        "recording-2.har",
    ]
    assert "confirmed  POST /api/books (create)" in printed


@pytest.mark.parametrize(("options", "is_kept"), [((), False), (("--keep", "title"), True)])
def test_a_kept_place_stays_in_the_file_and_the_key_does_not(tmp_path, options, is_kept):
    title = "Zx81kQ0pL3m9Vb27TqY4"
    record_one_write(tmp_path / "a.har", signal.SIGKILL, *options, title=title)
    written = (tmp_path / "a.har").read_text()
    assert ("/api/books" in written, title in written, KEY in written) == (True, is_kept, False)


@pytest.mark.parametrize(
    ("key", "title", "is_kept"), [("keep", "Zx81kQ0pL3m9Vb27TqY4", True), ("replace", "Persuasion", False)]
)
def test_the_secrets_of_the_folders_corrections_are_heeded(tmp_path, key, title, is_kept):
    (tmp_path / "rea.toml").write_text(f'secrets.{key} = ["title"]')
    record_one_write(tmp_path, signal.SIGKILL, title=title)
    written = (tmp_path / "recording-1.har").read_text()
    assert ("/api/books" in written, title in written, KEY in written) == (True, is_kept, False)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_an_unconfirmed_write_comes_with_what_to_do_however_the_proxy_is_stopped(tmp_path, ending):
    status, printed = record_one_write(tmp_path / "a.har", ending)
    assert status == 0
    assert "assumed    POST /api/books: no read shows what it did" in printed
    assert "Record again with --read-back" in printed


def test_a_crash_leaves_a_whole_file_with_every_answered_call(tmp_path):
    record_one_write(tmp_path / "a.har", signal.SIGKILL)
    assert [record.status for record in admit(read_capture(tmp_path / "a.har")).records] == [201]
    assert KEY not in (tmp_path / "a.har").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out a", "either --proxy URL or --scenario FILE"),
        ("--out a --scenario s.json --read-back", "go with --proxy"),
        ("--out a.json --scenario absent.json", "cannot read"),
        ("--out s.json --scenario s.json", "already exists"),
        ("--out absent/a --scenario s.json", "a folder that exists"),
    ],
)
def test_bad_options_get_one_message(options, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.json").write_text("{}")
    assert main(["record", *options.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_scenario_takes_no_step_when_its_output_exists(tmp_path, capsys):
    path, out = tmp_path / "scenario.json", tmp_path / "earlier.json"
    out.write_text("an earlier recording")
    with serving(Shelf) as shelf:
        steps = [{"action": "goto", "url": "/"}]
        path.write_text(json.dumps({"version": 1, "base_url": shelf.url, "steps": steps}))
        assert main(["record", "--scenario", str(path), "--out", str(out)]) == 2
    assert f"{out} already exists" in capsys.readouterr().err
    assert (out.read_text(), shelf.requests) == ("an earlier recording", [])
