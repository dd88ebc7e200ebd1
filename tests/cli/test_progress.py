import logging
import sys

import pytest
from rich.progress import Progress

from tests.support.commands import cards_har, run


@pytest.mark.parametrize(
    ("command", "activity"), [(["tasks", "--count=20", "--out"], "Generating"), (["export"], "Exporting")]
)
def test_a_terminal_shows_each_step_and_a_pipe_none(capsys, monkeypatch, tmp_path, command, activity):
    name, *options = command
    capture, update = cards_har(tmp_path / "cards.har"), Progress.update
    piped = run(capsys, name, capture, *options, tmp_path / "one")
    assert "Learning" not in piped.err

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(Progress, "update", lambda *given, **more: update(*given, **more, refresh=True))
    shown = run(capsys, name, capture, *options, tmp_path / "two")
    assert "Learning: replaying the recordings" in shown.err
    assert f"{activity}: task 2 of 20" in shown.err
    assert shown.out == piped.out.replace(str(tmp_path / "one"), str(tmp_path / "two"))
    assert not logging.getLogger("rea").handlers
