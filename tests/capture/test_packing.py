import gzip
import io
import tracemalloc
import zipfile

import pytest

from rea.capture import packing
from rea.capture.evidence import admit
from rea.capture.sources import parse_capture, read_capture
from rea.errors import BadInput, OverLimit
from tests.support.har import entry, har

CLEAN = har(entry(reply=[{"id": 1, "title": "Bücher"}])).replace(b"\\\\u00fc", "ü".encode())


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.decode().encode("utf-8-sig"),
        CLEAN.decode().encode("utf-16"),
        b"\xfe\xff" + CLEAN.decode().encode("utf-16-be"),
        gzip.compress(CLEAN),
        zipped({"session.har": CLEAN, "__MACOSX/._session.har": b"\0"}),
    ],
    ids=["bom", "utf-16", "utf-16-be", "gzip", "zip"],
)
def test_packing_is_told_by_content_and_changes_nothing(data, tmp_path):
    (tmp_path / "any.txt").write_bytes(data)
    records = admit(read_capture(tmp_path / "any.txt")).records
    assert records == admit(parse_capture(CLEAN)).records
    assert "Bücher" in records[0].response.text


@pytest.mark.parametrize(
    ("data", "cause", "remedy"),
    [
        (b" \n", "is empty", "export the HAR again"),
        (CLEAN[:-40], "cut off", "export it again"),
        (gzip.compress(CLEAN)[:-30], "gzip file is cut off", "export it again"),
        (zipped({"a.har": CLEAN})[:-30], "zip archive is damaged", "export it again"),
        (b"<html></html>", "HTML", "network panel"),
        (b"\x89PNG", "not JSON", "network panel"),
        (b'{"openapi": "3.1.0"}', "not a HAR", "network panel"),
        (b"[1]", "not a HAR", "network panel"),
        (b'{"log": {}}', "log.entries", "network panel"),
        (har(), "no entries", "start recording"),
        (har(entry(mimeType="application/json", size=9)), "no JSON response bodies", "with content"),
        (har(entry(mimeType="application/json", _file="a.json")), "file is missing", "whole zip"),
        (har(entry(status=0), entry("POST /a", status=-1)), "got a response", "record again"),
        (har(entry("GET data:,x")), "1 not HTTP", "record the application"),
        (zipped({"a.txt": b""}), "no .har file", "export the session"),
        (zipped({"a.har": CLEAN, "b.har": CLEAN}), "2 HAR files", "give one"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause_and_the_remedy(data, cause, remedy):
    with pytest.raises(BadInput, match=f"{cause}.*;.*{remedy}"):
        parse_capture(data)


def test_a_path_that_is_no_file_is_refused(tmp_path):
    for path in tmp_path, tmp_path / "absent.har":
        with pytest.raises(BadInput, match="cannot read"):
            read_capture(path)


def attached(name):
    return entry(mimeType="application/json", size=2, _file=name)


def test_bodies_are_read_from_the_archive_for_requests_too():
    post = attached("b.json")
    post["request"]["postData"] = {"mimeType": "application/json", "text": "", "_file": "a.json"}
    data = zipped({"in/har.har": har(post), "in/a.json": b"[1]", "in/b.json": b"[2]"})
    (record,) = admit(parse_capture(data)).records
    assert (record.request.text, record.response.text) == ("[1]", "[2]")


def test_bodies_are_never_read_from_outside_the_folder_or_archive(tmp_path):
    folder, outside = tmp_path / "session", tmp_path / "outside.json"
    folder.mkdir()
    outside.write_text('["private"]')
    (folder / "inside.json").write_text("[]")
    (folder / "link.json").symlink_to(outside)
    data = har(*map(attached, ["inside.json", "../outside.json", str(outside), "link.json", "a\0b", "."]))
    (folder / "a.har").write_bytes(data)
    (folder / "a.zip").write_bytes(zipped({"a.har": data, "inside.json": b"[]"}))
    for name in "a.har", "a.zip":
        records = admit(read_capture(folder / name)).records
        assert [record.response.text for record in records] == ["[]", *[None] * 5]


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.har").open("wb") as sparse:
        sparse.truncate(packing.MAX_FILE_BYTES + 1)
    with pytest.raises(OverLimit, match="512 MiB"):
        read_capture(tmp_path / "huge.har")


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.har": data})])
def test_unpacking_stops_at_the_size_limit(pack, monkeypatch):
    monkeypatch.setattr(packing, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(OverLimit, match="unpacks to a size over the limit of 1 MiB"):
        parse_capture(pack(CLEAN + b" " * 2**21))


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("count", [200_001, 3_000_000])
def test_too_many_entries_are_refused_before_they_fill_memory(count):
    data = b'{"log":{"entries":[' + b"{}," * count + b"{}]}}"

    def refuse():
        with pytest.raises(OverLimit, match="200,000 entries"):
            parse_capture(data)

    assert peak_memory(refuse) < 20 * 2**20


def test_deep_nesting_is_refused():
    with pytest.raises(OverLimit, match="nests too deeply"):
        parse_capture(b'{"x":' + b"[" * 1_000_000)


def test_assets_are_never_copied():
    data = har(entry(reply=[]), *[entry("GET /app.js", mimeType="text/javascript", text="x\n" * 2**20)] * 8)
    assert peak_memory(lambda: parse_capture(data)) < len(data) / 20
