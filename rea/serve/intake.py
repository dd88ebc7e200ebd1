"""From the parts of a `data/add` to the state document that they carry or point at."""

import asyncio
import base64
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn, TypeAlias
from urllib.parse import urlsplit

from rea.engine.state_document import MAX_STATE_BYTES
from rea.errors import BadInput, OverLimit
from rea.values import exact
from rea.values.exact import Json, JsonObject

Downloads: TypeAlias = Mapping[str, bytes | BadInput]

MAX_DOWNLOADS = 4  # in one batch
_DOWNLOAD_SECONDS = 60
_URI = "/parts/0/file/uri"


class Intake:
    def __init__(self, data_dir: Path, *, allow_download: bool) -> None:
        self._data_dir = data_dir.absolute()
        self._allow_download = allow_download

    async def download(self, every_params: list[Json]) -> Downloads:
        """Fetch ahead what these calls point at, so that they can then run without a pause."""
        uris = dict.fromkeys(filter(None, map(_download_in, every_params))) if self._allow_download else ()
        downloads: dict[str, bytes | BadInput] = {}
        for uri in list(uris)[:MAX_DOWNLOADS]:
            try:
                downloads[uri] = await _fetch(uri)
            except BadInput as error:
                downloads[uri] = error
        return downloads

    def document(self, params: Json, downloads: Downloads) -> Json:
        """The document, parsed but not yet checked."""
        part = _only_part(params)
        match part:
            case {"kind": "data", "data": document}:
                return document
            case {"kind": "text", "text": str(text)}:
                content = text.encode()
            case {"kind": "file", "file": {"bytes": str(encoded)}}:
                content = _decode(encoded)
            case {"kind": "file", "file": {"uri": str(uri)}}:
                content = self._content_at(uri, downloads)
            case _:
                _fault("/parts/0", "must be a data part, a text part, or a file part with `bytes` or `uri`")
        _check_size(len(content))
        return exact.parse_file(content)

    def _content_at(self, uri: str, downloads: Downloads) -> bytes:
        if uri.lower().startswith("file:"):
            return self._read(uri)
        if not uri.lower().startswith("https://"):
            _fault(_URI, "must be a file:// or https:// URI")
        if not self._allow_download:
            _fault(_URI, "is a download, and this twin was started without --allow-download")
        found = downloads.get(uri, OverLimit(f"{_URI}: a batch takes at most {MAX_DOWNLOADS} downloads"))
        if isinstance(found, BadInput):
            raise found
        return found

    def _read(self, uri: str) -> bytes:
        from urllib.request import url2pathname

        try:
            parts = urlsplit(uri)
            named = Path(url2pathname(parts.path))
            path = Path(os.path.realpath(named))
            is_local = parts.netloc in ("", "localhost") and named.is_absolute()
            if not (is_local and path.is_relative_to(os.path.realpath(self._data_dir))):
                _fault(_URI, f"is outside the data folder {self._data_dir}; see --data-dir")
            if not stat.S_ISREG(path.lstat().st_mode):  # Opening a pipe would hang every episode.
                _fault(_URI, "is not a regular file")
            with open(path, "rb", opener=_open_no_link) as file:
                return file.read(MAX_STATE_BYTES + 1)
        except OSError as error:
            _fault(_URI, f"cannot be read: {error.strerror}")
        except ValueError:
            _fault(_URI, "is not a usable file URI")


def _open_no_link(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def _only_part(params: Json) -> JsonObject:
    match params:
        case {"parts": [dict(part)]}:
            return part
    _fault("/parts", "must hold exactly one part, with the whole state")


def _download_in(params: Json) -> str | None:
    match params:
        case {"parts": [{"kind": "file", "file": {"uri": str(uri)}}]} if uri.lower().startswith("https://"):
            return uri
    return None


def _decode(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        _fault("/parts/0/file/bytes", "is not base64")


async def _fetch(uri: str) -> bytes:
    """Redirects are not followed and nothing is unpacked: either could lead past what was allowed."""
    import httpx

    content = bytearray()
    try:
        async with (
            asyncio.timeout(_DOWNLOAD_SECONDS),
            httpx.AsyncClient(timeout=None, headers={"Accept-Encoding": "identity"}) as client,
            client.stream("GET", uri) as response,
        ):
            if response.status_code != 200:
                _fault(_URI, f"was answered with status {response.status_code}")
            async for chunk in response.aiter_raw():
                content += chunk
                _check_size(len(content))
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ExceptionGroup) as error:
        _fault(_URI, f"cannot be downloaded: {str(error)[:200] or type(error).__name__}")
    return bytes(content)


def _check_size(size: int) -> None:
    if size > MAX_STATE_BYTES:
        raise OverLimit("/parts/0: the document is over the 32 MiB limit")


def _fault(at: str, problem: str) -> NoReturn:
    raise BadInput(f"{at}: {problem}", "invalid_params") from None
