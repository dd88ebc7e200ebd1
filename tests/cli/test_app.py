import json
import re
import subprocess
import sys

import pytest

import rea
from tests.support.commands import GITEA, ROOT, cards_har, refusal, run, write_har

COMMANDS = ["demo", "record", "inspect", "serve", "tasks", "grade", "export", "compare", "view", "mcp"]
READING = {
    "inspect": lambda source, out: ["inspect", source],
    "view": lambda source, out: ["view", "environment-state", source],
    "export": lambda source, out: ["export", source, out],
    "serve": lambda source, out: ["serve", source, "--port", "0"],
}
UNUSABLE = {
    "missing": (lambda path: None, "No such file"),
    "empty": (lambda path: path.write_bytes(b""), "empty"),
    "text": (lambda path: path.write_text("hello"), "JSON"),
    "other JSON": (lambda path: path.write_text(json.dumps({"a": 1})), "HAR"),
    "no API": (lambda path: write_har(path, []), "no "),
    "folder": (lambda path: path.mkdir(), "folder|directory"),
}


@pytest.mark.parametrize("command", READING)
@pytest.mark.parametrize("kind", UNUSABLE)
def test_an_unusable_source_gets_one_message_and_leaves_nothing(command, kind, tmp_path, capsys):
    make, cause = UNUSABLE[kind]
    make(source := tmp_path / "source")
    message = refusal(capsys, *READING[command](source, tmp_path / "out"))
    assert re.search(cause, message.replace(str(tmp_path), ""))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["inpsect"], "inspect"),
        (["inspect"], "SOURCE"),
        (["inspect", GITEA, "--secret", "two", "words"], "1 argument too many"),
        (["inspect", GITEA, "--jsno"], "--jsno"),
        (["inspect", GITEA, "--rules", "most"], "most"),
        (["inspect", GITEA, "--template-rule", "guess"], "opaque-token"),
        (["inspect", GITEA, "--budget-mib", "0.01"], "budget"),
        (["inspect", GITEA, "--origin", "http://elsewhere.test"], "elsewhere.test"),
        (["view", "everything", GITEA], "environment-state"),
    ],
)
def test_a_wrong_command_line_gets_one_message(arguments, cause, capsys):
    assert cause in refusal(capsys, *arguments)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_page_has_every_option(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    ran = run(capsys, command, "--help")
    page = (ROOT / "docs/cli.md").read_text(encoding="utf-8")
    assert ran.status == 0
    assert f"## `rea {command}`" in page
    assert not set(re.findall(r"--[a-z][a-z-]+", ran.out)) - set(re.findall(r"--[a-z][a-z-]+", page))


def test_the_aliases_are_the_same_commands(tmp_path, capsys):
    assert run(capsys, "environment-export", cards_har(tmp_path / "a.har"), tmp_path / "out").status == 0
    assert "--rest-port" in run(capsys, "environment-serve", "--help").out


def test_the_version_is_printed(capsys):
    assert run(capsys, "--version") == (0, f"{rea.__version__}\n", "")


@pytest.mark.parametrize("arguments", [["view", "capture"], ["inspect"]])
def test_a_closed_pipe_ends_the_command_quietly(arguments, tmp_path):
    command = [sys.executable, "-m", "rea", *arguments, cards_har(tmp_path / "cards.har")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 141
