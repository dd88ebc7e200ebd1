import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rea.errors import BadInput
from rea.export.folder import write_folder
from tests.support.commands import files_in

FILES = {"a.txt": b"a", "deep/b.txt": b"b", "z.txt": b"z"}


def test_missing_parents_are_made(tmp_path):
    write_folder(tmp_path / "x/y", FILES)
    assert files_in(tmp_path) == {f"x/y/{name}": content for name, content in FILES.items()}


def test_the_current_folder_can_be_filled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(Path(), FILES)
    assert sorted(entry.name for entry in Path().iterdir()) == ["a.txt", "deep", "z.txt"]


@pytest.mark.parametrize("target", [".", ".hidden", ".hidden/below"])
def test_nothing_is_overwritten(tmp_path, target):
    (tmp_path / ".hidden").write_text("mine")
    with pytest.raises(BadInput):
        write_folder(tmp_path / target, FILES)
    assert files_in(tmp_path) == {".hidden": b"mine"}


@pytest.mark.parametrize("target", [".", "x/y"])
def test_a_failed_write_leaves_nothing(tmp_path, target):
    with pytest.raises(BadInput, match="too long"):
        write_folder(tmp_path / target, FILES | {"n" * 300: b""})
    assert list(tmp_path.iterdir()) == []


def test_an_interrupted_move_is_undone(tmp_path, monkeypatch):
    rename = Path.rename

    def interrupted(entry, target):
        if entry.name == "z.txt":
            raise KeyboardInterrupt
        return rename(entry, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path, FILES)
    assert list(tmp_path.iterdir()) == []


KILLED = f"""
import os, signal, sys
from pathlib import Path
from rea.export.folder import write_folder

folder, step, name = sys.argv[1:]
original = getattr(Path, step)
def dying(path, *rest):
    return os.kill(os.getpid(), signal.SIGKILL) if path.name == name else original(path, *rest)
setattr(Path, step, dying)
write_folder(Path(folder), {FILES!r})
"""


def kill_while_writing(folder, step="write_bytes"):
    done = subprocess.run([sys.executable, "-c", KILLED, folder, step, "z.txt"], check=False)
    assert done.returncode == -signal.SIGKILL


@pytest.mark.parametrize(("target", "step"), [(".", "write_bytes"), (".", "rename"), ("x/y", "write_bytes")])
def test_a_retry_clears_what_a_killed_attempt_left(tmp_path, target, step):
    kill_while_writing(tmp_path / target, step)
    write_folder(tmp_path / target, {"new.txt": b"new"})
    assert files_in(tmp_path) == {Path(target, "new.txt").as_posix(): b"new"}
    assert len(list(tmp_path.iterdir())) == 1


def test_a_retry_removes_nothing_else(tmp_path):
    kill_while_writing(tmp_path / "other")
    kill_while_writing(tmp_path / "third")
    write_folder(tmp_path / "other", FILES)
    assert len(list(tmp_path.glob(".rea-*"))) == 1  # the export to `third` could still be running
    (tmp_path / "out").mkdir()
    kill_while_writing(tmp_path / "out", "rename")
    (tmp_path / "out/z.txt").write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(BadInput, match=r"it holds z\.txt"):
        write_folder(tmp_path / "out", FILES)
    assert files_in(tmp_path) == before
