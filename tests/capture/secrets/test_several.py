"""Several recordings are redacted as one."""

import json

import msgspec
import pytest

import rea
from rea.capture.sources import parse_capture
from rea.model import storage
from tests.support.commands import run
from tests.support.har import entry, har

ONE, OTHER = "Zx81kQ0pL3m9Vb27TqY4", "h7Wc2NfR9sJ4dK6gB1vX"


@pytest.fixture
def saved(tmp_path):
    def save(*contents):
        for number, content in enumerate(contents):
            (tmp_path / f"take-{number}.har").write_bytes(content)
        return tmp_path

    return save


def test_a_value_has_one_placeholder_and_no_two_share_one(saved):
    first = har(entry("GET /api/desk", {"badge": ONE}))
    second = har(entry("GET /api/door", {"badge": OTHER, "last": ONE}))
    twin = rea.load(saved(first, second), replay_only=True)  # The state holds no credential.
    desk, door = (twin.request("GET", path).body for path in ("/api/desk", "/api/door"))
    assert desk["badge"] == door["last"] != door["badge"]
    assert not {ONE, OTHER} & {*desk.values(), *door.values()}


@pytest.mark.parametrize("is_evidence", [False, True])
@pytest.mark.parametrize("step", [1, -1])
def test_what_one_recording_shows_to_be_a_credential_leaves_the_other(saved, capsys, step, is_evidence):
    shown = har(entry("GET /api/desks", [{"id": ONE}]))
    assert ONE in repr(parse_capture(shown))
    shown = msgspec.json.encode(parse_capture(shown)) if is_evidence else shown
    sent = har(entry("GET /api/door", {"open": True}, headers={"Authorization": f"Bearer {ONE}"}))
    folder = saved(*[shown, sent][::step])
    assert ONE.encode() not in storage.dump(rea.load(folder).model)
    viewed = run(capsys, "view", "environment-state", folder).out
    assert "/api/desks" in viewed and ONE not in viewed


def test_what_one_recording_shows_to_be_an_identity_stays_in_the_other(saved):
    folder = saved(har(entry("GET /api/door", {"last": ONE})), har(entry("GET /api/desks", [{"id": ONE}])))
    assert rea.load(folder).request("GET", "/api/door").body == {"last": ONE}


def test_a_place_to_keep_need_be_in_one_recording_only(saved):
    folder = saved(har(entry("GET /api/door", {"last": ONE})), har(entry("GET /api/desk", {"badge": ONE})))
    twin = rea.load(folder, keep=["badge"])
    assert twin.request("GET", "/api/door").body == {"last": ONE}
    assert "--keep" not in json.dumps(twin.model.warnings)
    assert json.dumps(rea.load(folder, keep=["bagde"]).model.warnings).count("names no place") == 1
