"""The reader as a whole: real recordings, the twins they give, and fuzzing."""

import gzip
import json
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rea
from rea.capture.evidence import admit
from rea.capture.sources import parse_capture
from rea.errors import BadInput
from rea.values import pointers
from tests.support.har import entry, har

SHOWCASE = Path(__file__).parents[2] / "showcase"
BUSY = har(
    entry(
        "GET /api/notes?token=abc",
        [{"id": 1}],
        headers={"Authorization": "Basic YTpi"},
        size=9,
        encoding=None,
    ),
    entry("POST /api/notes", {"id": 2}, sent={"pw": "x"}, reply_headers={"Location": "/2"}, _file=None),
)
fuzz = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def twin_of(entries, path):
    path.write_text(json.dumps({"log": {"entries": entries}}))
    twin = rea.load(path)
    verdicts = [(plan.tool, plan.served, plan.reason) for plan in twin.model.writes]
    return [(tool.name, tool.input_schema) for tool in twin.tools], twin.started_from, verdicts


@pytest.mark.parametrize("application", ["jupyterhub", "rabbitmq"])
def test_pages_third_parties_and_file_order_do_not_change_the_twin(application, tmp_path):
    clean = json.loads(gzip.decompress((SHOWCASE / application / "capture.har.gz").read_bytes()))["log"][
        "entries"
    ]
    origin = "/".join(clean[0]["request"]["url"].split("/")[:3])
    noise = [
        entry(
            f"GET {origin}/",
            mimeType="text/html",
            text="<html>",
            reply_headers={"Set-Cookie": "sid=a1b2c3d4e5"},
        ),
        entry(f"GET {origin}/static/app.js", mimeType="text/javascript", text="let a"),
        entry("POST https://metrics.test/v1/track", {"token": "a1b2c3d4e5f6a7b8"}, sent={"event": "click"}),
    ]
    noisy = [
        each | {"startedDateTime": real["startedDateTime"]}
        for real in reversed(clean)
        for each in (*noise, real)
    ]
    assert twin_of(noisy, tmp_path / "noisy.har") == twin_of(clean, tmp_path / "clean.har")


@pytest.mark.parametrize("application", ["mailpit", "prefect", "syncthing"])
def test_a_browser_session_gives_a_twin_with_state_and_without_assets(application):
    twin = rea.load(SHOWCASE / application / "browser.har.gz")
    state = twin.state()["rea_state"]
    assert state["entities"] or state["documents"]
    assert not [tool for tool in twin.model.tools if tool.path_template.endswith((".js", ".css", ".html"))]


def reads_or_refuses(data):
    with suppress(BadInput):
        evidence = parse_capture(data, secrets=["Notes"])
        assert parse_capture(msgspec.json.encode(evidence)) == evidence
        admit(evidence)


TEXTS = st.text(st.characters() | st.sampled_from('"\\{[%=:@/\ud800'), max_size=12) | st.sampled_from(
    [
        "base64",
        "gzip",
        "br",
        "application/json",
        "/a",
        "http://[",
        "http://a:b/",
        "0001-01-01T00:00+23:59",
        '{"pw":',
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([304, 10**400]) | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(TEXTS | st.just("password"), inner, max_size=3)
    ),
    max_leaves=6,
)
DOCUMENTS = [json.loads(BUSY), msgspec.to_builtins(parse_capture(BUSY))]


@fuzz
@given(st.sampled_from([(d, at) for d in DOCUMENTS for at, _ in pointers.walk(d)]), VALUES)
def test_any_value_in_any_place_gives_a_result_or_our_own_error(place, value):
    reads_or_refuses(json.dumps(pointers.put(*place, value)).encode())


@fuzz
@given(
    st.sampled_from([BUSY, gzip.compress(BUSY, mtime=0)]),
    st.floats(0, 1),
    st.integers(0, 9),
    st.binary(max_size=9),
)
def test_any_damage_gives_a_result_or_our_own_error(data, where, lost, junk):
    at = int(where * len(data))
    reads_or_refuses(data[:at] + junk + data[at + lost :])


@fuzz
@given(VALUES)
def test_redaction_keeps_json_valid_and_types_as_they_were(value):
    def shape(node):
        members = node.values() if type(node) is dict else node
        return [shape(member) for member in members] if type(node) in (dict, list) else type(node)

    sent = [{"token": value, "copy": value}]
    (record,) = admit(parse_capture(har(entry(reply=sent)))).records
    assert shape(json.loads(record.response.text)) == shape(json.loads(json.dumps(sent)))
