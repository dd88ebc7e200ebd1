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
