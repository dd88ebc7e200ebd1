"""The proxy's file after every call, as SIGKILL or a full disk would leave it."""

import json
import resource
from contextlib import contextmanager

import pytest

from rea.record.har_file import HarFile
from rea.record.traffic import Message, Traffic

TOKEN = "Zx81kQ0pL3m9Vb27TqY4"


def call(path, reply, **headers):
    answer = Message((("content-type", "application/json"),), json.dumps(reply).encode())
    return Traffic("GET", f"http://app.test{path}", Message(tuple(headers.items())), 0, 1, 200, answer)


def replies(out):
    entries = json.loads(out.read_bytes())["log"]["entries"]
    return [json.loads(entry["response"]["content"]["text"]) for entry in entries]


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_random_token_is_never_written(out):
    HarFile(out).add(
        call("/login", {"access": TOKEN}, referer=f"http://app.test/?k={TOKEN}", acme=TOKEN[::-1])
    )
    assert TOKEN not in out.read_text()
    assert TOKEN[::-1] not in out.read_text()


@pytest.mark.parametrize("token", [TOKEN, "ada-at-home-7"])
def test_a_token_that_passed_for_an_id_goes_with_the_call_that_uses_it(token, out):
    file = HarFile(out)
    file.add(call("/login", {"id": token}))
    file.add(call("/me", {}, authorization=f"Bearer {token}"))
    file.add(call("/notes", []))
    assert token not in out.read_text()
    assert replies(out)[1:] == [{}, []]


def test_it_goes_on_a_full_disk_too_and_no_call_is_lost(out):
    file = HarFile(out)
    file.add(call("/login", {"id": TOKEN}))
    with room_for(out.stat().st_size), pytest.raises(OSError, match=r"full|large"):
        file.add(call("/me", {}, authorization=f"Bearer {TOKEN}"))
    assert TOKEN not in out.read_text()
    assert len(replies(out)) == 1
    file.add(call("/notes", []))
    assert replies(out)[1:] == [{}, []]


def test_a_value_comes_back_once_it_is_shown_to_be_an_identity(out):
    file = HarFile(out)
    file.add(call("/me", {"favourite": TOKEN}))
    file.add(call("/notes", [{"id": TOKEN}]))
    assert replies(out) == [{"favourite": TOKEN}, [{"id": TOKEN}]]
