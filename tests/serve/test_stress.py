"""Many clients and bad bodies, against one real `rea serve` process on loopback."""

import asyncio
import json
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.serving import cards, data_part, rpc, serve_command, tool_call, write_cards

CLIENTS = 200
HELLO = rpc(
    "initialize",
    {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}},
)


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    capture = write_cards(tmp_path_factory.mktemp("stress") / "cards.har")
    with serve_command(capture, "--port", 0, "--rest-port", 0) as served:
        yield served


@pytest.fixture
def served(process):
    process.data("data/reset")
    yield process
    assert "Traceback" not in process.logged()


class Client:
    """One connection. A full HTTP client would be too slow to crowd the server."""

    @classmethod
    async def to(cls, url):
        client, parts = cls(), urlsplit(url)
        client.reader, client.writer = await asyncio.open_connection(parts.hostname, parts.port)
        return client

    async def post(self, path, message):
        body = json.dumps(message)
        head = f"POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
        self.writer.write(f"{head}content-length: {len(body)}\r\n\r\n{body}".encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 20"), head
        return json.loads(await self.reader.readexactly(int(head.split(b"content-length: ")[1].split()[0])))

    async def create(self, prefix, title):
        reply = await self.post(
            f"{prefix}/mcp", tool_call("post_cards", {"body": {"title": title, "size": 1}})
        )
        assert reply["result"]["structuredContent"]["body"]["title"] == title
        return reply["result"]["structuredContent"]["body"]["id"]


def test_200_clients_at_once_lose_no_write_and_see_no_other_episode(served):
    async def play(number, together):
        client = await Client.to(served.url)
        own = urlsplit((await client.post("/episodes", {}))["url"]).path
        await together.wait()
        await client.post(f"{own}/mcp", HELLO)
        shared = {}
        for turn in range(5):
            title = f"{number}.{turn}"
            assert await client.create(own, title) == 3 + turn
            shared[await client.create("", title)] = title
        listed = (await client.post(f"{own}/mcp", tool_call("get_cards", {})))["result"]["structuredContent"]
        assert [card["title"] for card in listed["body"][2:]] == list(shared.values())
        client.writer.close()
        return shared

    async def crowd():
        together = asyncio.Barrier(CLIENTS)
        return await asyncio.gather(*(play(number, together) for number in range(CLIENTS)))

    written = {id: title for shared in asyncio.run(crowd()) for id, title in shared.items()}
    assert len(written) == 5 * CLIENTS
    assert {card["id"]: card["title"] for card in served.rest("GET", "/api/cards").json()[2:]} == written


@pytest.mark.skipif(sys.platform != "linux", reason="reads the server's memory from /proc")
def test_2000_abandoned_sessions_leave_memory_flat(served):
    async def abandon(count):
        for _ in range(count):
            client = await Client.to(served.url)
            await client.post("/mcp", HELLO)
            await client.post("/mcp", tool_call("get_cards", {}))
            client.writer.transport.abort()
        return int(Path(f"/proc/{served.process.pid}/status").read_text().split("VmRSS:")[1].split()[0])

    warm_kib = asyncio.run(abandon(200))
    assert asyncio.run(abandon(2000)) - warm_kib < 4096


BAD_VALUES = {
    "too large": b'"' + b"x" * (48 * 2**20) + b'"',
    "deep": b"[" * 100_000 + b"]" * 100_000,
    "deep objects": b'{"a":' * 100_000 + b"1" + b"}" * 100_000,
    "not UTF-8": b'"\xff\xfe"',
    "NaN": b"NaN",
    "1e400": b"1e400",
    "long integer": b"9" * 5000,
    "lone surrogate": b'"\\ud800"',
    "surrogate bytes": b'"\xed\xa0\x80"',
}


def envelopes():
    """For each route, good requests with one value to spoil."""
    card, state = {"title": "t", "size": "BAD"}, cards().state()
    state["rea_state"]["entities"][0]["fields"]["size"] = "BAD"
    create = tool_call("post_cards", {"body": card})
    unusual = create | {"params": create["params"] | {"_meta": {"a": 1}}}
    return {
        "/mcp": [create, unusual, rpc("tools/list", {"cursor": "BAD"}), rpc("ping", id="BAD"), "BAD"],
        "/agentenv": [
            rpc("data/add", data_part(state)),
            rpc("data/reset", {"a": "BAD"}),
            rpc("data/reset", id="BAD"),
        ],
        "/episodes": [{"a": "BAD"}],
        "/.well-known/agent-env.json": ["BAD"],
        "/api/cards": [card, "BAD"],
    }


@pytest.mark.parametrize("in_episode", [False, True])
@pytest.mark.parametrize("kind", BAD_VALUES)
def test_a_bad_body_gets_a_clear_error_on_every_route_and_changes_nothing(served, kind, in_episode):
    target = served.episode() if in_episode else served
    target.call("delete_cards_by_id", id=2)
    before = target.part()
    for path, messages in envelopes().items():
        for message in messages[:1] if kind == "too large" else messages:
            body = json.dumps(message).encode().replace(b'"BAD"', BAD_VALUES[kind])
            reply = target.rest("POST", path, content=body) if "/api/" in path else target.post(path, body)
            assert reply.status_code // 100 == 4 or (reply.status_code, path) == (200, "/agentenv"), message
            assert 0 < len(reply.json()["error"]["message"]) < 400
    assert target.part() == before


def test_a_body_of_undeclared_length_is_limited_too(served):
    reply = served.rest("POST", "/api/cards", content=(b" " * 2**20 for _ in range(5)))
    assert (reply.status_code, reply.headers["rea-source"]) == (413, "refused")
    assert "4 MiB" in reply.json()["error"]["message"]


def test_a_request_cut_short_changes_nothing(served):
    before, body, parts = served.part(), b'{"title":"t","size":1}', urlsplit(served.rest_url)
    with socket.create_connection((parts.hostname, parts.port)) as connection:
        connection.sendall(
            b"POST /api/cards HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99\r\n\r\n" + body
        )
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""
    assert served.part() == before


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"accept": "text/event-stream"}, 405),
        ("DELETE", {}, 405),
        ("POST", {"content-type": "text/plain"}, 415),
        ("POST", {"content-type": "application/json", "accept": "text/html"}, 406),
    ],
)
def test_mcp_takes_only_json_by_post(served, method, headers, status):
    assert served.http.request(method, served.url + "/mcp", headers=headers).status_code == status
