"""A recording's file, however it was packed, as UTF-8 text and the bodies saved beside it."""

import codecs
import gzip
import io
import json
import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from rea.errors import BadInput, OverLimit
from rea.values.budget import MIB

MAX_FILE_BYTES = 512 * MIB  # also once unpacked
MAX_KEPT_BYTES = 32 * MIB  # of one body

Attachments = Callable[[str, int], bytes | None]

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Unpacked:
    text: memoryview
    attachment: Attachments  # a body by its file name, read up to a number of bytes


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _too_large("is")
        with path.open("rb") as file:
            return file.read() if path.is_file() else _read_bounded(file)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"cannot read {path}: {reason}; check the path", "unreadable") from None


def unpack(data: bytes, folder: Path | None = None) -> Unpacked:
    """Packing is told by the first bytes, never by the file's name."""
    if len(data) > MAX_FILE_BYTES:
        raise _too_large("is")
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if data.startswith(b"PK"):
        return _unzip(data)
    return Unpacked(_as_utf8(data), lambda name, size: _file_inside(folder, name, size) if folder else None)


def _too_large(verb: str) -> OverLimit:
    return OverLimit(
        f"the file {verb} over the limit of {MAX_FILE_BYTES // MIB} MiB; "
        "record a shorter session, or export only the API calls (Fetch/XHR)"
    )


def _read_bounded(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while block := stream.read(MIB):
        if content.tell() + len(block) > MAX_FILE_BYTES:
            raise _too_large("unpacks to a size")
        content.write(block)
    return content.getvalue()


def _gunzip(data: bytes) -> bytes:
    try:
        return _read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except EOFError:
        raise BadInput("the gzip file is cut off (truncated); copy or export it again", "truncated") from None
    except (OSError, zlib.error) as error:
        raise BadInput(f"the gzip file is damaged ({error}); copy or export it again", "damaged") from None


def _unzip(data: bytes) -> Unpacked:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        member = _har_member(archive)
        if member.file_size > MAX_FILE_BYTES:
            raise _too_large("unpacks to a size")
        with archive.open(member) as stream:
            text = _read_bounded(stream)
    except _ZIP_FAULTS as error:
        raise BadInput(
            f"the zip archive is damaged, cut off or encrypted ({error}); export it again", "damaged"
        ) from None
    folder = posixpath.dirname(member.filename)
    return Unpacked(_as_utf8(text), lambda name, size: _member(archive, posixpath.join(folder, name), size))


def _har_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if not member.filename.startswith("__MACOSX/")]
    found = [member for member in members if member.filename.lower().endswith(".har")]
    if len(found) > 1:
        raise BadInput(f"the zip archive holds {len(found)} HAR files; unpack it and give one", "not_a_har")
    if found:
        return found[0]
    if len(members) == 1 and members[0].filename.lower().endswith(".json"):
        return members[0]
    raise BadInput("the zip archive holds no .har file; export the session as a HAR", "not_a_har")


def _member(archive: zipfile.ZipFile, name: str, size: int) -> bytes | None:
    try:
        with archive.open(posixpath.normpath(name)) as stream:
            return stream.read(size)
    except (KeyError, *_ZIP_FAULTS):
        return None


def _file_inside(folder: Path, name: str, size: int) -> bytes | None:
    try:
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()) or not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError, RuntimeError):
        return None


def _as_utf8(data: bytes) -> memoryview:
    encoding = json.detect_encoding(data)
    if encoding == "utf-8":
        return memoryview(data)
    # In blocks, since the whole of a large recording as a `str` can take four times its size.
    return memoryview(_read_bounded(codecs.EncodedFile(io.BytesIO(data), "utf-8", encoding, "replace")))
