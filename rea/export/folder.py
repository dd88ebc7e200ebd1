"""Write a whole folder or nothing. What a killed attempt left behind is cleared by the next."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from rea.errors import BadInput

_log = logging.getLogger(__name__)
# A staging folder holds the files under `_FILES`. Before they are moved out, their names go into `_MOVING`.
_STAGING, _FILES, _MOVING = ".rea-unfinished-", "files", "moving"


def require_vacant(folder: Path) -> None:
    """Refuse a place that holds anything but an unfinished attempt, so that nothing is ever overwritten."""
    try:
        held = sorted(set(folder.iterdir()).difference(_leftovers(folder, _STAGING)))
        problem = f"is not empty: it holds {held[0].name}" if held else ""
    except FileNotFoundError:
        problem = "is a broken link" if folder.is_symlink() else ""
    except (OSError, ValueError) as error:
        problem = f"cannot be used ({getattr(error, 'strerror', error)})"
    if problem:
        raise BadInput(f"{folder} {problem}; name a new or empty folder", "occupied")


def write_folder(folder: Path, files: Mapping[str, bytes], *, link_copies: bool = False) -> None:
    """Write `files`, by relative name, aside first, and move them into place once all are there.

    With `link_copies`, files that have the same content are hard links to one.
    """
    require_vacant(folder)
    _log.info("writing %d files", len(files))
    try:
        place = folder.resolve()
        # Staging in the nearest folder that exists keeps every move on one file system.
        home = next(each for each in (place, *place.parents) if each.exists())
        # Exports to other places may be staging in the same folder right now.
        prefix = _STAGING + hashlib.sha256(os.fsencode(place)).hexdigest()[:12]
        _remove(_leftovers(home, _STAGING if home == place else prefix))
        with tempfile.TemporaryDirectory(dir=home, prefix=prefix) as staging:
            Path(staging, _FILES).mkdir()
            written: dict[bytes, Path] = {}
            for name, content in files.items():
                same = written.get(content) if link_copies else None
                written[content] = _write(
                    Path(staging, _FILES), place.relative_to(home) / name, content, same
                )
            _move_all(Path(staging), home)
    except OSError as error:
        raise BadInput(f"cannot write {folder}: {error.strerror}") from None


def _write(root: Path, name: Path, content: bytes, same: Path | None) -> Path:
    """Fails if `root` has gone, as it has when a later export to the same place took over."""
    for parent in reversed(name.parents[:-1]):
        (root / parent).mkdir(exist_ok=True)
    file = root / name
    if same:
        with suppress(OSError):  # Some file systems have no hard links, and all have a limit.
            file.hardlink_to(same)
            return file
    file.write_bytes(content)
    return file


def _move_all(staging: Path, home: Path) -> None:
    entries = sorted((staging / _FILES).iterdir())
    (staging / _MOVING).write_bytes(b"\0".join(os.fsencode(entry.name) for entry in entries))
    moved: list[Path] = []
    try:
        for entry in entries:
            moved.append(entry.rename(home / entry.name))
    except BaseException:
        _remove(moved)
        raise


def _leftovers(home: Path, prefix: str) -> list[Path]:
    """Staging folders, each after what it had moved out if it was stopped halfway."""
    found: list[Path] = []
    for staging in home.glob(f"{prefix}*"):
        waiting = {entry.name for entry in (staging / _FILES).glob("*")}
        if waiting and (staging / _MOVING).exists():
            moved = set(os.fsdecode((staging / _MOVING).read_bytes()).split("\0")) - waiting
            found += [entry for entry in home.iterdir() if entry.name in moved]
        found.append(staging)
    return found


def _remove(entries: Iterable[Path]) -> None:
    for entry in entries:
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()
