import base64
import gzip
import json
import zlib
from functools import partial
from pathlib import Path

import brotli
import pytest
import zstandard

import rea
from rea.capture.packing import MAX_KEPT_BYTES
from rea.capture.records import Body
from tests.support.har import capture_of, entry, har, pairs

SHOWCASE = Path(__file__).parents[2] / "showcase"
TEXT = '[{"id": 1, "price": 1.10, "title": "Bücher"}]'
DATA = TEXT.encode()
JSON = "application/json"
FORM = "application/x-www-form-urlencoded"


def b64(data):
    return base64.b64encode(data).decode()


def response(coding=None, **content):
    headers = {"Content-Encoding": coding} if coding else {}
    capture = capture_of(entry(reply_headers=headers, **{"mimeType": JSON} | content), entry(reply=[]))
    return capture.records[0].response, " ".join(capture.warnings)


def chunks(spell):
    packed = gzip.compress(DATA)
    return json.dumps([spell(packed[:9]), spell(packed[9:])])


SPELLINGS = {
    "base64": {"text": b64(DATA), "encoding": "base64"},
    "plain text labelled base64": {"text": TEXT, "encoding": "base64"},
    "gzip": {"text": b64(gzip.compress(DATA)), "encoding": "base64", "coding": "gzip"},
    "deflate": {"text": b64(zlib.compress(DATA)), "encoding": "base64", "coding": "deflate"},
    "brotli": {"text": b64(brotli.compress(DATA)), "encoding": "base64", "coding": "br"},
    "zstd": {"text": b64(zstandard.compress(DATA)), "encoding": "base64", "coding": "zstd"},
    "zstd in two frames": {
        "text": b64(zstandard.compress(DATA[:9]) + zstandard.compress(DATA[9:])),
        "encoding": "base64",
        "coding": "zstd",
    },
    "hex chunks": {"text": chunks(bytes.hex), "coding": "gzip"},
    "base64 chunks": {"text": chunks(b64), "coding": "gzip"},
    "stale coding": {"text": TEXT, "coding": "gzip"},
    "stale coding in base64": {"text": b64(DATA), "encoding": "base64", "coding": "br"},
    "XSSI guard": {"text": ")]}',\n" + TEXT},
    "no type": {"text": TEXT, "mimeType": ""},
    "unknown type": {"text": TEXT, "mimeType": "x-unknown"},
    "opened in a Firefox tab": {"text": TEXT, "mimeType": "application/vnd.mozilla.json.view"},
    "null size": {"text": TEXT, "size": None},
    "size too large": {"text": TEXT, "size": 9999},
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_body_is_the_same_however_it_was_saved(spelling):
    assert response(**SPELLINGS[spelling]) == (Body(JSON, TEXT), "")


def test_a_lone_surrogate_spoils_one_body_and_no_other():
    texts = ['["\udc00\ud83d"]', '["😀"]', '["\\\\ud83d"]']
    capture = capture_of(*(entry(mimeType=JSON, text=text) for text in texts))
    assert [record.response.text for record in capture.records] == [None, *texts[1:]]


@pytest.mark.parametrize("coding", ["gzip", "deflate"])
def test_plain_json_that_is_also_a_deflate_stream_is_not_inflated(coding):
    recording = json.loads(gzip.decompress((SHOWCASE / "syncthing" / "browser.har.gz").read_bytes()))
    (text,) = {
        each["response"]["content"]["text"]
        for each in recording["log"]["entries"]
        if each["request"]["url"].endswith("lang-en.json")
    }
    assert zlib.decompressobj(-zlib.MAX_WBITS).decompress(text.encode())
    assert response(coding, text=b64(text.encode()), encoding="base64")[0].text == text


def test_json_that_only_resembles_an_encoding_is_left_alone():
    assert response("gzip", text='["cafe", "beef"]')[0].text == '["cafe", "beef"]'
    assert response(text="true", encoding="base64")[0].text == "true"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"size": 40}, "left it out"),
        ({"size": 0, "text": ""}, "left it out"),
        ({"size": 40, "comment": "Body discarded"}, "Body discarded"),
        ({"size": 2**21, "text": TEXT[:20]}, "cut it short"),
        ({"text": '["\ud800"]'}, "not UTF-8"),
    ],
)
def test_a_missing_body_is_unknown_and_warned_of(content, reason):
    body, warnings = response(**content)
    assert body.text is None
    assert reason in body.unknown_because
    assert "Unknown response bodies: 1, first in entry 0" in warnings


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd"])
def test_decompression_stops_at_the_body_limit(coding):
    data = b" " * (MAX_KEPT_BYTES + 2)
    packers = {"gzip": gzip.compress, "br": partial(brotli.compress, quality=1), "zstd": zstandard.compress}
    packed = packers[coding](data)
    assert "over 32 MiB" in response(coding, text=b64(packed), encoding="base64")[0].unknown_because


@pytest.mark.parametrize(("coding", "data"), [("zstd", zstandard.compress(DATA)[:-3]), ("dcb", b"\xffDCB")])
def test_a_body_that_cannot_be_decompressed_names_its_coding(coding, data):
    body, _ = response(coding, text=b64(data), encoding="base64")
    assert f"could not be decompressed as '{coding}'" in body.unknown_because


def test_an_empty_answer_to_a_write_is_empty():
    capture = capture_of(
        entry("DELETE /a/1", status=204, mimeType=JSON),
        entry("PUT /a/1", mimeType=JSON, size=0),
        entry("PUT /a/1", reply_headers={"content-length": "0"}),
    )
    assert [record.response.text for record in capture.records] == ["", "", ""]
    assert not capture.warnings


def test_small_text_and_large_json_are_kept_and_assets_are_not():
    large = json.dumps(["x" * 300_000])
    assert response(text=large)[0].text == large
    assert response(mimeType="text/plain", text="ok")[0].text == "ok"
    assert response(mimeType="text/plain", text="x" * 20_000) == (Body("text/plain", None), "")
    assert response(mimeType="text/html", text="<p>hello</p>") == (Body("text/html", None), "")


@pytest.mark.parametrize("served_as", ["text/plain", "text/html; charset=UTF-8", "text/javascript"])
def test_json_under_another_type_is_learned_and_answered_under_that_type(served_as, tmp_path):
    first, second = {"id": 1, "title": "x" * 20_000}, {"id": 2, "title": "Second"}
    calls = [
        entry(reply=[first], mimeType=served_as),
        entry("GET /api/notes/1", first, mimeType=served_as),
        entry("POST /api/notes", second, sent={"title": "Second"}, status=201, mimeType=served_as),
        entry("GET /api/notes/2", second, mimeType=served_as),
        entry(reply=[first, second], mimeType=served_as),
    ]
    (tmp_path / "a.har").write_bytes(har(*calls))
    twin = rea.load(tmp_path / "a.har")
    created = twin.request("POST", "/api/notes", {"title": "Other"}).body
    listed = twin.request("GET", "/api/notes")
    assert (listed.body, listed.content_type) == ([first, created], served_as)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ({"text": b64(DATA), "encoding": "base64"}, TEXT),
        ({"text": b64(b"[]"), "encoding": "base64"}, "[]"),
        ({"text": ")]}',\n" + TEXT}, TEXT),
        ({"text": "\ufeff" + TEXT}, TEXT),
        ({"text": '\r\n{\n\t"a": 1}'}, '\r\n{\n\t"a": 1}'),
        ({"text": "[1, 2].forEach(alert)"}, None),
        ({"text": "{{ title }}"}, None),
        ({"text": "12"}, None),
    ],
)
def test_a_page_or_script_is_kept_only_if_it_is_a_json_object_or_array(content, text):
    body, warnings = response(mimeType="text/html", **content)
    assert (body.text, warnings) == (text, "")


def test_json_served_as_a_page_is_found_in_a_file_of_its_own(tmp_path):
    (tmp_path / "body.html").write_bytes(DATA)
    (tmp_path / "a.har").write_bytes(har(entry(mimeType="text/html", _file="body.html")))
    assert rea.load(tmp_path / "a.har").request("GET", "/api/notes").body[0]["title"] == "Bücher"


def test_the_header_gives_the_type_that_the_content_lacks():
    (record,) = capture_of(entry(text="1", reply_headers={"Content-Type": "application/hal+json"})).records
    assert record.response == Body("application/hal+json", "1")


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ({"mimeType": JSON, "text": b64(DATA), "encoding": "base64"}, Body(JSON, TEXT)),
        ({"mimeType": JSON, "text": TEXT, "params": pairs({TEXT: ""})}, Body(JSON, TEXT)),
        ({"mimeType": FORM, "text": "a=1", "params": pairs({"a": "2"})}, Body(FORM, "a=1")),
        ({"mimeType": FORM, "params": pairs({"q": "a b&c"})}, Body(FORM, "q=a+b%26c")),
        ({"mimeType": FORM, "params": pairs({"q": "a+b%26c"})}, Body(FORM, "q=a+b%26c")),
        ({"mimeType": "", "params": [], "text": ""}, Body()),
        ({"mimeType": "multipart/form-data", "params": pairs({"a": "1"})}, Body("multipart/form-data", None)),
    ],
)
def test_request_bodies(post, expected):
    write = entry("POST /a", {})
    write["request"]["postData"] = post
    assert capture_of(write).records[0].request == expected


def test_a_request_body_that_was_sent_but_not_saved_is_unknown():
    capture = capture_of(entry("DELETE /a", {}, headers={"Content-Length": "12", "Content-Type": JSON}))
    assert capture.records[0].request.text is None
    assert "Unknown request bodies: 1" in capture.warnings[0]
