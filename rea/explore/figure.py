"""The closing figure of an exploration, as its twin folder keeps it."""

import hashlib
from pathlib import Path

import msgspec
from msgspec import Struct

from rea.capture.twin_folder import CORRECTIONS, DESCRIPTIONS, recordings_in
from rea.errors import BadInput
from rea.values import exact

FILE_NAME = "exploration.json"
_VERSION = 1


class Score(Struct, frozen=True):
    steps: int = 0
    right: int = 0  # exact or partial
    wrong: int = 0

    def __str__(self) -> str:
        share = round(100 * self.right / max(self.steps, 1))
        return f"right on {self.right} of {self.steps} calls ({share}%), wrong on {self.wrong}"


class Figure(Struct, frozen=True):
    """How a twin did on calls that it did not learn from."""

    after: Score
    before: Score  # of the twin that the exploration began with
    recordings: str  # a digest of the files that it was learned from

    def __str__(self) -> str:
        return f"On fresh calls the twin was {self.after}. Before exploring: {self.before}."


class Exploration(Struct, frozen=True):
    version: int = _VERSION
    explored: dict[str, str] = {}  # the recordings that exploring added, each with its experiment
    figure: Figure | None = None


def read_exploration(folder: Path) -> Exploration:
    path = folder / FILE_NAME
    if not path.is_file():
        return Exploration()
    try:
        found = msgspec.convert(exact.parse_file(path.read_bytes()), Exploration)
    except (msgspec.ValidationError, BadInput) as error:
        raise BadInput(f"{path} is damaged ({error}); remove it") from None
    if found.version > _VERSION:
        raise BadInput(f"{path} has version {found.version}; upgrade rea", "unsupported_version")
    return found


def digest_of(folder: Path) -> str:
    """Line ends do not count, since Git may change them."""
    known = filter(Path.is_file, (folder / name for name in (CORRECTIONS, *DESCRIPTIONS)))
    contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in (*recordings_in(folder), *known))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def current_figure(folder: Path) -> Figure | None:
    """None as well when the folder has changed since it was measured."""
    figure = read_exploration(folder).figure
    return figure if figure and figure.recordings == digest_of(folder) else None
