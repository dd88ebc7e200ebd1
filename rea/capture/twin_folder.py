"""A twin folder: recordings of one application, read in the order of their names, and what the user knows."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rea.capture import har
from rea.capture.packing import read_file, unpack
from rea.errors import BadInput

_SUFFIX = re.compile(r"(\.har|\.json)?(\.gz|\.zip)?$", re.IGNORECASE)
_FIRST_NAME = "recording-1"
CORRECTIONS = "rea.toml"
DESCRIPTIONS = ("openapi.json", "openapi.yaml", "openapi.yml")


def recordings_in(folder: Path) -> list[Path]:
    """Numbers in names count as numbers, so `recording-10.har` follows `recording-9.har`."""
    return sorted(filter(_is_recording, folder.iterdir()), key=_position)


def file_in(sources: Sequence[Path], *names: str) -> Path | None:
    """The file with one of these names that the folders among the sources hold. Several may hold a copy."""
    found = [source / name for source in sources for name in names if os.path.lexists(source / name)]
    for other in found[1:]:
        if read_file(other).splitlines() != read_file(found[0]).splitlines():
            raise BadInput(f"{found[0]} and {other} differ, and a twin takes one such file; remove the other")
    return found[0] if found else None


def next_recording(folder: Path, suffix: str) -> Path:
    """A name for one more recording, which sorts after those that the folder holds."""
    held = recordings_in(folder) if folder.is_dir() else []
    stem = _following(_stem(held[-1])) if held else _FIRST_NAME
    while (folder / (stem + suffix)).exists():
        stem = _following(stem)
    return folder / (stem + suffix)


def _is_recording(path: Path) -> bool:
    """A damaged HAR counts, so that it is reported. Other JSON files may lie beside the recordings."""
    suffix = path.name.removeprefix(_stem(path)).lower()
    if path.name.startswith(".") or not path.is_file() or suffix in ("", ".gz"):
        return False
    if not suffix.startswith(".json"):
        return True
    try:
        document = har.read_document(unpack(read_file(path), path.parent).text)
        return document.evidence_id is not None or bool(har.entries(document))
    except BadInput:
        return False


def _stem(path: Path) -> str:
    return _SUFFIX.sub("", path.name)


def _position(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", _stem(path).casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _following(stem: str) -> str:
    numbered = re.fullmatch(r"(.*?)([0-9]+)", stem)
    return f"{numbered[1]}{int(numbered[2]) + 1:0{len(numbered[2])}}" if numbered else f"{stem}-2"
