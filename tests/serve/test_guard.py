import pytest

from rea.serve.guard import Guard
from rea.serve.messages import Rejected, Request
from tests.support.serving import rpc, serving, tool_call


@pytest.fixture(scope="module")
def served():
    with serving() as served:
        yield served


def statuses(served, **headers):
    """Of one request to each route. The headers are only text: each goes to the test's own server."""
    replies = [
        served.post("/mcp", tool_call("get_cards", {}), **headers),
        served.post("/agentenv", rpc("data/reset"), **headers),
        served.post("/episodes", b"", **headers),
        served.episode().post("/agentenv", rpc("data/get"), **headers),
        served.http.get(served.url + "/.well-known/agent-env.json", headers=headers),
        served.rest("GET", "/api/cards", headers),
    ]
    return {reply.status_code for reply in replies}


@pytest.mark.parametrize(
    "origin",
    [
        "https://other.test",
        "null",
        "",
        "http://localhost.other.test",
        "http://localhost@other.test",
        "file://",
    ],
)
def test_a_foreign_origin_is_refused_on_every_route(served, origin):
    assert statuses(served, origin=origin) == {403}


@pytest.mark.parametrize("host", ["other.test", "other.test:80", "127.0.0.1.other.test"])
def test_a_foreign_host_is_refused_on_every_route(served, host):
    assert statuses(served, host=host) == {421}


def test_a_host_that_is_no_host_is_refused(served):
    assert statuses(served, host="localhost/<b>") == {400}


@pytest.mark.parametrize(
    "name", ["localhost", "LOCALHOST:6274", "127.0.0.1:3000", "[::1]:80", "app.localhost"]
)
def test_this_machines_names_pass(served, name):
    assert statuses(served, host=name, origin=f"http://{name}") == {200, 201}


def test_off_loopback_any_host_passes_but_not_as_an_origin():
    guard, host = Guard("0.0.0.0", on_loopback=False), (b"host", b"twin_1:18765")
    guard.check(Request({"headers": [host]}, None))
    with pytest.raises(Rejected, match="only pages served from this machine"):
        guard.check(Request({"headers": [host, (b"origin", b"http://twin_1:18765")]}, None))
