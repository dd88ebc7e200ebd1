"""The twin folder that an exploration writes.

Calls are written to `pending/` as they are made, and become a recording of the twin only once they have been
judged. Those that would make it worse go to `unused/`. Learning reads neither.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rea.capture.evidence import admit
from rea.capture.packing import read_file
from rea.capture.records import Exchange
from rea.capture.secrets.redaction import Redactor
from rea.capture.sources import read_source
from rea.capture.twin_folder import CORRECTIONS, DESCRIPTIONS, file_in, next_recording, recordings_in
from rea.errors import BadInput
from rea.explore.figure import FILE_NAME, Figure, read_exploration
from rea.learn.hints.openapi.description import read_description
from rea.learn.options import Options
from rea.record.har_file import HarFile, write_har, write_whole
from rea.values import paths


class Folder:
    def __init__(
        self, path: Path, sources: Sequence[Path], secrets: Sequence[str], keep: Sequence[str]
    ) -> None:
        """Nothing is written yet."""
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file; --out takes a folder")
        self.path, self._secrets, self._keep = path, secrets, keep
        self._exploration = read_exploration(path)
        held = {file: _exchanges(file) for file in (recordings_in(path) if path.is_dir() else [])}
        given = {file: held.get(file) or _exchanges(file) for file in sources}
        known = [_outline(exchanges) for exchanges in held.values()]
        if known and _outline(given[sources[0]]) != known[0]:
            raise BadInput(f"{path} holds another twin; give it as the first SOURCE, or choose another --out")
        self._new = {file: exchanges for file, exchanges in given.items() if _outline(exchanges) not in known}
        self._copies: dict[Path, Sequence[Exchange]] = {}
        self._redactor = Redactor(secrets, keep)  # One for all files, so that a value has one placeholder.
        self.users_own: list[Sequence[Exchange]] = []  # the recordings that no exploration made
        for file, exchanges in (held | self._new).items():
            self._learn(exchanges)
            if file.name not in read_exploration(file.parent).explored:
                self.users_own.append(exchanges)

    @property
    def recordings(self) -> list[Path]:
        return recordings_in(self.path)

    def copy_sources(self) -> None:
        """Called again once reads have shown more of which values are identities, and which credentials."""
        self.path.mkdir(parents=True, exist_ok=True)
        for copy, exchanges in self._copies.items():
            write_har(copy, exchanges, self._redactor)
        while self._new:
            source = next(iter(self._new))
            copy = next_recording(self.path, ".har")
            self._copies[copy] = self._new.pop(source)
            write_har(copy, self._copies[copy], self._redactor)
            if experiment := read_exploration(source.parent).explored.get(source.name):
                self._note(explored=self._exploration.explored | {copy.name: experiment})

    def copy_knowledge(self, options: Options) -> None:
        """The corrections and the description, so that the folder alone gives the same twin."""
        self.path.mkdir(parents=True, exist_ok=True)
        if options.description:
            text, held = options.description.text, file_in([self.path], *DESCRIPTIONS)
            if held is None:
                name = "openapi.json" if text.lstrip().startswith("{") else "openapi.yaml"
                write_whole(self.path / name, text.encode())
            elif read_description(held, self._secrets).text.splitlines() != text.splitlines():
                raise BadInput(f"{held} is another description; replace it, or leave out --openapi")
        if options.corrections.text and not (self.path / CORRECTIONS).exists():
            write_whole(self.path / CORRECTIONS, options.corrections.text.encode())

    def pending(self) -> list[Path]:
        """What an exploration that crashed left behind."""
        return recordings_in(self.path / "pending") if (self.path / "pending").is_dir() else []

    def begin(self) -> HarFile:
        return HarFile(self._next_in("pending"), self._secrets, self._keep)

    def end(self, file: HarFile) -> None:
        self._learn(file.exchanges)
        if file.exchanges:
            write_har(file.path, file.exchanges, self._redactor)
        else:
            self.discard(file.path)

    def keep(self, file: Path, experiment: str) -> Path:
        kept = next_recording(self.path, ".har")
        self._note(explored=self._exploration.explored | {kept.name: experiment})
        return self._move(file, kept)

    def set_aside(self, file: Path) -> Path:
        return self._move(file, self._next_in("unused"))

    def discard(self, file: Path) -> None:
        file.unlink()
        _remove_if_empty(file.parent)

    def note_figure(self, figure: Figure) -> None:
        self._note(figure=figure)

    def _note(self, **changes: object) -> None:
        self._exploration = replace(self._exploration, **changes)
        write_whole(
            self.path / FILE_NAME, msgspec.json.format(msgspec.json.encode(self._exploration)) + b"\n"
        )

    def _learn(self, exchanges: Sequence[Exchange]) -> None:
        for exchange in exchanges:
            self._redactor.learn(exchange)

    def _next_in(self, name: str) -> Path:
        (self.path / name).mkdir(exist_ok=True)
        return next_recording(self.path / name, ".har")

    def _move(self, file: Path, to: Path) -> Path:
        file.rename(to)
        _remove_if_empty(file.parent)
        return to


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def _exchanges(file: Path) -> Sequence[Exchange]:
    source = read_source(read_file(file), file.parent)
    if not source.saved:
        return source.exchanges
    return [
        Exchange(record, paths.with_query(record.path, record.query))
        for record in admit(source.saved).records
    ]


def _outline(exchanges: Sequence[Exchange]) -> list[tuple[str, int, int]]:
    """What a recording and its copy without credentials have in common."""
    return [(e.record.method, e.record.status, (e.record.started_ns or 0) // 10**6) for e in exchanges]
