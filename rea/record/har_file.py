"""A HAR that is a whole, valid file without credentials after every exchange, whatever stops the recorder."""

import tempfile
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from itertools import accumulate
from pathlib import Path

import msgspec

from rea.capture.exchanges import in_time_order
from rea.capture.records import Exchange
from rea.capture.secrets.redaction import Redactor, searchable_text
from rea.errors import BadInput
from rea.record.traffic import Traffic, har_entry

_TAIL = b"\n]}}\n"


class HarFile:
    def __init__(self, path: Path, secrets: Sequence[str] = (), keep: Sequence[str] = ()) -> None:
        self.path = path
        self.exchanges: list[Exchange] = []
        self._secrets, self._keep = secrets, keep
        self._redactor = Redactor(secrets, keep)
        self._credentials: set[str] = set()
        self._texts: list[str] = []  # of each exchange, to search
        self._entries: list[bytes] = []
        self._ends = [len(_head())]  # where the head ends in the file, then each entry that it holds
        require_unused(path)
        write_whole(path, _head() + _TAIL)

    def add(self, traffic: Traffic) -> None:
        """Raises `OSError` when the disk is full. The exchange is kept, and is tried again with the next."""
        if not (exchange := traffic.exchange(len(self.exchanges))):
            return
        self._redactor.learn(exchange)
        outdated = self._outdated()
        self.exchanges.append(exchange)
        self._texts.append(searchable_text(exchange))
        self._entries.append(b"")
        for at in (*outdated, len(self._entries) - 1):
            self._entries[at] = msgspec.json.encode(har_entry(self.exchanges[at], self._redactor))
        if outdated:
            try:
                self._replace()
                return
            except BadInput:  # There is no room for a second copy, so what is outdated is written over.
                del self._ends[outdated[0] + 1 :]
        self._append()

    def _outdated(self) -> list[int]:
        """The entries with a value that was just shown to be a credential, as a login's token is, or none."""
        earlier, self._credentials = self._credentials, self._redactor.credentials()
        changed = earlier ^ self._credentials
        return [at for at, text in enumerate(self._texts) if any(value in text for value in changed)]

    def _replace(self) -> None:
        pieces = [_head(), *(_separator(at) + entry for at, entry in enumerate(self._entries))]
        write_whole(self.path, b"".join(pieces) + _TAIL)
        self._ends = list(accumulate(map(len, pieces)))

    def _append(self) -> None:
        """Write the entries that the file lacks, and leave it whole if one does not fit."""
        with self.path.open("r+b", buffering=0) as file:
            try:
                for at in range(len(self._ends) - 1, len(self._entries)):
                    data = _separator(at) + self._entries[at] + _TAIL
                    file.seek(self._ends[-1])
                    if file.write(data) != len(data):
                        raise OSError("the disk is full")
                    self._ends.append(file.tell() - len(_TAIL))
            except OSError:
                file.seek(self._ends[-1])
                file.write(_TAIL)
                raise
            finally:
                file.truncate(self._ends[-1] + len(_TAIL))

    def close(self) -> None:
        """Write the file again in the order of time, with the placeholders that reading it would give."""
        redactor, timeline = Redactor(self._secrets, self._keep), in_time_order(self.exchanges)
        for exchange in timeline:
            redactor.learn(exchange)
        self._entries = [msgspec.json.encode(har_entry(exchange, redactor)) for exchange in timeline]
        self._replace()


def write_har(path: Path, exchanges: Sequence[Exchange], redactor: Redactor) -> None:
    """A whole file at once, without the secrets that the redactor has learned."""
    entries = (msgspec.json.encode(har_entry(exchange, redactor)) for exchange in exchanges)
    write_whole(path, _head() + b"".join(_separator(at) + entry for at, entry in enumerate(entries)) + _TAIL)


def _separator(at: int) -> bytes:
    return b",\n" if at else b"\n"


def _head() -> bytes:
    try:
        creator = {"name": "rea", "version": version("rea-env")}
    except PackageNotFoundError:
        creator = {"name": "rea", "version": ""}
    return b'{"log":{"version":"1.2","creator":' + msgspec.json.encode(creator) + b',"entries":['


def require_unused(path: Path) -> None:
    if path.exists() and (not path.is_file() or path.stat().st_size):
        raise BadInput(f"{path} already exists; remove it, or choose another --out")


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step with one that only its owner can read."""
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rea-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            draft.write_bytes(data)
            draft.replace(target)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
