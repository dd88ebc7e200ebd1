"""Write a whole folder or nothing."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from rea.errors import BadInput


def require_vacant(folder: Path) -> None:
    """Refuse a place that holds anything, so that nothing is ever overwritten."""
    try:
        problem = "is not empty" if any(folder.iterdir()) else ""
    except FileNotFoundError:
        problem = "is a broken link" if folder.is_symlink() else ""
    except (OSError, ValueError) as error:
        problem = f"cannot be used ({getattr(error, 'strerror', error)})"
    if problem:
        raise BadInput(f"{folder} {problem}; name a new or empty folder", "occupied")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, by relative name, aside first, and move them into place once all are there."""
    require_vacant(folder)
    try:
        place = folder.resolve()
        # Staging in the nearest folder that exists keeps every move on one file system.
        home = next(each for each in (place, *place.parents) if each.exists())
        with tempfile.TemporaryDirectory(dir=home, prefix=".rea-") as staging:
            for name, content in files.items():
                file = Path(staging, place.relative_to(home), name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            _move_all(Path(staging), home)
    except OSError as error:
        raise BadInput(f"cannot write {folder}: {error.strerror}") from None


def _move_all(staging: Path, home: Path) -> None:
    moved: list[Path] = []
    try:
        for entry in sorted(staging.iterdir()):
            moved.append(entry.rename(home / entry.name))
    except BaseException:
        for entry in moved:
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        raise
