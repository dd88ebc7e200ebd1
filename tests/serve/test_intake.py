import base64
import json
import os
import ssl
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import trustme

from tests.support.serving import cards, data_part, rpc, serving

LIMIT = 32 * 2**20
LEARNED, LOADED = ["Buy milk", "Call the bank"], ["Buy milk"]


def one_card():
    document = cards().state()
    del document["rea_state"]["entities"][1]
    return document


@pytest.fixture
def data_dir(tmp_path):
    """A data folder with a state in it, and equally good states outside it."""
    for folder in tmp_path / "data", tmp_path / "data-next-door", tmp_path:
        folder.mkdir(exist_ok=True)
        (folder / "a state.json").write_text(json.dumps(one_card()))
    return tmp_path / "data"


@pytest.fixture
def served(data_dir):
    with serving(data_dir=data_dir) as served:
        yield served


def file_part(**file):
    return {"parts": [{"kind": "file", "file": {"mimeType": "application/json", **file}}]}


def refusal(served, params):
    error = served.data("data/add", params)["error"]
    assert error["code"] == -32602
    assert served.titles() == LEARNED
    return error


def test_every_kind_of_part_loads(served, data_dir):
    text = json.dumps(one_card())
    (data_dir / "link.json").symlink_to("a state.json")
    for params in (
        data_part(one_card()),
        {"parts": [{"kind": "text", "text": text}]},
        file_part(bytes=base64.encodebytes(text.encode("utf-8-sig")).decode()),
        file_part(uri=(data_dir / "a state.json").as_uri()),
        file_part(uri=(data_dir / "link.json").as_uri()),
    ):
        served.data("data/reset")
        assert served.data("data/add", params)["result"] == {}
        assert served.titles() == LOADED


@pytest.mark.parametrize(
    ("params", "said"),
    [
        ({"parts": []}, "/parts: must hold exactly one"),
        ({"parts": [{"kind": "data", "data": {}}] * 2}, "/parts: must hold exactly one"),
        ({"parts": [{"kind": "picture"}]}, "/parts/0: must be"),
        (file_part(bytes="not base64!"), "/parts/0/file/bytes: is not base64"),
        (file_part(bytes="żółw"), "/parts/0/file/bytes: is not base64"),
        (file_part(bytes="//79"), "not valid UTF-8 JSON"),
        (file_part(uri="state.json"), "must be a file:// or https:// URI"),
        (file_part(uri="file://["), "not a usable file URI"),
    ],
)
def test_a_faulty_part_is_named(served, params, said):
    assert said in refusal(served, params)["message"]


@pytest.mark.parametrize(
    "way_out",
    [
        "../a%20state.json",
        "%2e%2e/a%20state.json",
        "..%2Fa%20state.json",
        "../data-next-door/a%20state.json",
        "../no-such-file",
        "file-link",
        "folder-link/a%20state.json",
    ],
)
def test_a_file_outside_the_data_folder_is_refused(served, data_dir, way_out):
    (data_dir / "file-link").symlink_to(data_dir.parent / "a state.json")
    (data_dir / "folder-link").symlink_to(data_dir.parent)
    assert (
        "outside the data folder"
        in refusal(served, file_part(uri=f"{data_dir.as_uri()}/{way_out}"))["message"]
    )


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("absent", "No such file"),
        ("", "not a regular file"),
        ("pipe", "not a regular file"),
        ("%00", "not a usable"),
    ],
)
def test_what_is_no_file_is_refused(served, data_dir, name, said):
    os.mkfifo(data_dir / "pipe")
    assert said in refusal(served, file_part(uri=f"{data_dir.as_uri()}/{name}"))["message"]


def test_a_document_of_32_mib_loads_and_one_more_byte_does_not(served, data_dir):
    content = json.dumps(one_card()).encode().ljust(LIMIT)
    (data_dir / "over.json").write_bytes(content + b" ")
    error = refusal(served, file_part(uri=(data_dir / "over.json").as_uri()))
    assert (error["data"]["code"], "32 MiB" in error["message"]) == ("resource_constraint", True)
    assert served.data("data/add", file_part(bytes=base64.b64encode(content).decode()))["result"] == {}
    assert served.titles() == LOADED


@pytest.fixture
def site(data_dir, monkeypatch):
    """The data folder over HTTPS on loopback, with a certificate that this process trusts."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(data_dir.parent / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(data_dir.parent / "authority.pem"))
    monkeypatch.setenv("no_proxy", "*")

    class Files(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            self.server.asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Files, directory=data_dir)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url, server.asked = f"https://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_needs_the_option(served, site):
    params = file_part(uri=f"{site.url}/a%20state.json")
    assert "--allow-download" in refusal(served, params)["message"]
    assert site.asked == []
    with serving(allow_download=True) as allowed:
        assert allowed.data("data/add", params)["result"] == {}
        assert allowed.titles() == LOADED


def test_a_download_is_https_only_follows_no_redirect_and_is_limited(site, data_dir):
    (data_dir / "folder").mkdir()
    (data_dir / "large").write_bytes(b" " * (LIMIT + 1))
    with serving(allow_download=True) as served:
        for uri, said in (
            (site.url.replace("https", "http"), "must be a file:// or https:// URI"),
            (f"{site.url}/folder", "status 301"),
            (f"{site.url}/large", "32 MiB"),
            ("https://", "cannot be downloaded"),
        ):
            assert said in refusal(served, file_part(uri=uri))["message"]
        assert site.asked == ["/folder", "/large"]
        batch = [rpc("data/add", file_part(uri=f"{site.url}/a%20state.json?{n}")) for n in range(5)]
        assert ["result" in reply for reply in served.post("/agentenv", batch).json()] == [True] * 4 + [False]
