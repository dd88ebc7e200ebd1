import gzip
import json

import pytest

import rea
from rea.capture.twin_folder import next_recording, recordings_in
from rea.cli.app import main
from tests.support.tape import Tape


def listing(noun, title):
    tape = Tape()
    tape.get(f"/api/{noun}", [{"id": 1, "title": title}])
    return tape.har()


@pytest.fixture
def folder(tmp_path):
    twin = tmp_path / "twin"
    twin.mkdir()
    (twin / "take-10.HAR").write_bytes(listing("notes", "Later"))
    (twin / "take-9.har.gz").write_bytes(gzip.compress(listing("notes", "Earlier")))
    (twin / "take-11.json").write_bytes(listing("rooms", "Hall"))
    for other in ("README.md", "._take-1.har", "notes.json", "dump.sql.gz"):
        (twin / other).write_text("{}")
    return twin


def test_recordings_are_taken_in_the_order_of_their_names_and_other_files_are_passed_over(folder):
    assert [path.name for path in recordings_in(folder)] == ["take-9.har.gz", "take-10.HAR", "take-11.json"]
    twin = rea.load(folder)
    assert twin.request("GET", "/api/notes").body[0]["title"] == "Earlier"
    assert twin.request("GET", "/api/rooms").body[0]["title"] == "Hall"


def test_a_damaged_recording_is_named(folder):
    (folder / "take-12.har").write_text("{")
    with pytest.raises(rea.BadInput, match=r"take-12\.har"):
        rea.load(folder)


@pytest.mark.parametrize("last", ["take-11.har", "upload.har", "z009.har.gz"])
def test_a_new_recording_sorts_last(folder, last):
    (folder / last).write_bytes(listing("notes", "Last"))
    added = next_recording(folder, ".har")
    added.write_bytes(listing("notes", "New"))
    assert recordings_in(folder)[-1] == added


def test_commands_take_several_recordings_as_they_take_their_folder(folder, tmp_path, capsys):
    files = list(map(str, recordings_in(folder)))
    for command in (["inspect", "--json"], ["view", "environment-manifest"], ["view", "environment-state"]):
        printed = []
        for sources in (files, [str(folder)]):
            assert main([*command, *sources]) == 0
            printed.append(json.loads(capsys.readouterr().out))
        assert printed[0] == printed[1]
        assert "get_rooms" in str(printed[0])
    assert main(["export", *files, str(tmp_path / "bundle")]) == 0
    assert {tool.name for tool in rea.load(tmp_path / "bundle").tools} == {"get_notes", "get_rooms"}
    assert main(["inspect", str(tmp_path / "bundle"), files[0]]) == 2
    assert "already learned" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["serve"], ["inspect"], ["export", "out"], ["view", "capture"]])
def test_a_command_without_a_source_says_so(arguments, capsys):
    assert main(arguments) == 2
    assert "give a SOURCE" in capsys.readouterr().err
