"""Served twins for tests: on a thread, or as a real `rea serve` process."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx

import rea
from rea.serve.server import in_background
from rea.serve.settings import Settings
from tests.support.commands import write_har

MCP_HEADERS = {"content-type": "application/json", "accept": "application/json, text/event-stream"}


def write_cards(path):
    """Two cards, and a create, an update and a delete that later reads confirm."""
    one, two = {"id": 1, "title": "Buy milk", "size": 2}, {"id": 2, "title": "Call the bank", "size": 5}
    sent = {"title": "Water plants", "size": 8}
    made = {"id": 3, **sent}
    renamed = made | {"title": "Water the ferns"}
    return write_har(
        path,
        [
            ("GET", "/api/cards", None, 200, [one, two]),
            ("GET", "/api/cards/1", None, 200, one),
            ("GET", "/api/cards/2", None, 200, two),
            ("POST", "/api/cards", sent, 201, made),
            ("GET", "/api/cards/3", None, 200, made),
            ("GET", "/api/cards", None, 200, [one, two, made]),
            ("PATCH", "/api/cards/3", {"title": renamed["title"]}, 200, renamed),
            ("GET", "/api/cards/3", None, 200, renamed),
            ("DELETE", "/api/cards/3", None, 204, None),
            ("GET", "/api/cards/3", None, 404, {"error": "no such card"}),
            ("GET", "/api/cards", None, 200, [one, two]),
        ],
    )


@cache
def _cards(replay_only):
    with tempfile.TemporaryDirectory() as folder:
        return rea.load(write_cards(Path(folder, "cards.har")), replay_only=replay_only)


def cards(*, replay_only=False):
    return _cards(replay_only).fork()


def rpc(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method} | ({} if params is None else {"params": params})


def tool_call(name, arguments, id=1):
    return rpc("tools/call", {"name": name, "arguments": arguments}, id)


def data_part(document):
    return {"parts": [{"kind": "data", "data": document}]}


class Served:
    """Plain HTTP to a served twin, or to one of its episodes."""

    def __init__(self, http, url, rest_url="", episode=None):
        self.http, self.url, self.rest_url, self.id = http, url, rest_url, episode

    def post(self, path, message, **headers):
        content = message if isinstance(message, bytes) else json.dumps(message)
        return self.http.post(self.url + path, content=content, headers=MCP_HEADERS | headers)

    def data(self, method, params=None):
        return self.post("/agentenv", rpc(method, params)).json()

    def part(self):
        [part] = self.data("data/get")["result"]["parts"]
        return part

    def titles(self):
        return [entity["fields"]["title"] for entity in self.part()["data"]["rea_state"]["entities"]]

    def call(self, name, **arguments):
        return self.post("/mcp", tool_call(name, arguments)).json()["result"]

    def rest(self, method, target, headers=None, **options):
        headers = ({"Rea-Episode": self.id} if self.id else {}) | (headers or {})
        return self.http.request(method, self.rest_url + target, headers=headers, **options)

    def episode(self):
        begun = self.http.post(self.url + "/episodes").raise_for_status().json()
        return Served(self.http, begun["url"], self.rest_url, begun["id"])


def http_client():
    # Loading certificates, which loopback has no use for, would be most of a test's time.
    return httpx.Client(trust_env=False, verify=False, timeout=60)


@contextmanager
def serving(twin=None, **settings):
    with in_background(twin or cards(), Settings(**settings)) as at, http_client() as http:
        yield Served(http, at.url, at.rest_url)


@contextmanager
def serve_command(*arguments, **variables):
    """A `rea serve` process, once it listens. It is `.process`."""
    command = [sys.executable, "-m", "rea", "serve", *map(str, arguments)]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
        http_client() as http,
    ):

        def logged():
            log.seek(0)
            return log.read()

        try:
            lines = [process.stdout.readline() for _ in range(4 if "--rest-port" in arguments else 3)]
            assert all(lines), logged()
            urls = {line.split()[0]: line.split()[-1] for line in lines}
            served = Served(http, urls["MCP"].removesuffix("/mcp"), urls.get("REST", ""))
            served.process, served.logged = process, logged
            yield served
        finally:
            process.kill()
