"""A HAR that is a whole, valid file after every exchange, so that a crash loses nothing."""

import os
import tempfile
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import msgspec

from rea.capture.exchanges import in_time_order
from rea.capture.records import Exchange
from rea.capture.secrets.redaction import Redactor
from rea.errors import BadInput
from rea.record.traffic import Traffic, har_entry

_TAIL = b"\n]}}\n"


class HarFile:
    def __init__(self, path: Path, secrets: Sequence[str] = ()) -> None:
        self.path = path
        self.exchanges: list[Exchange] = []
        self._secrets = secrets
        self._redactor = Redactor(secrets)
        self._stored = 0
        require_unused(path)
        write_whole(path, _head() + _TAIL)
        self._file = path.open("r+b", buffering=0)

    def add(self, traffic: Traffic) -> None:
        """Raises `OSError` when the disk is full. The exchange is kept, and `close` tries it again."""
        if exchange := traffic.exchange(len(self.exchanges)):
            self.exchanges.append(exchange)
            self._redactor.learn(exchange)
            self._append(msgspec.json.encode(har_entry(exchange, self._redactor)))

    def _append(self, entry: bytes) -> None:
        end = self._file.seek(-len(_TAIL), os.SEEK_END)
        data = (b",\n" if self._stored else b"\n") + entry + _TAIL
        try:
            if self._file.write(data) != len(data):
                raise OSError("the disk is full")
        except OSError:
            self._file.seek(end)
            self._file.write(_TAIL)
            self._file.truncate()
            raise
        self._stored += 1

    def close(self) -> None:
        """Write the file again: a value may have passed before a later exchange showed it to be a secret."""
        self._file.close()
        redactor, timeline = Redactor(self._secrets), in_time_order(self.exchanges)
        for exchange in timeline:
            redactor.learn(exchange)
        entries = (b"\n" + msgspec.json.encode(har_entry(exchange, redactor)) for exchange in timeline)
        write_whole(self.path, _head() + b",".join(entries) + _TAIL)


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
