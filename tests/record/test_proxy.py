import json
import socket
import threading
from contextlib import contextmanager

import httpx
import pytest
import trustme
from starlette.responses import Response

import rea
from rea.capture.evidence import admit
from rea.capture.sources import read_capture
from rea.cli.app import main
from rea.errors import BadInput
from rea.record.proxy import recording_proxy
from tests.support.shelf import KEY, PASSWORD, SESSION, Shelf, assert_serves_books, serving


@contextmanager
def through(url, out, **options):
    with recording_proxy(url, out, **options) as address, httpx.Client(base_url=address) as client:
        yield client


def entries(out):
    return json.loads(out.read_bytes())["log"]["entries"]


def test_calls_pass_as_sent_and_are_recorded_under_the_applications_origin(shelf, out):
    with through(shelf.url, out) as client:
        headers = {"x-api-key": KEY, "origin": str(client.base_url), "if-none-match": '"1"'}
        assert client.get("/api/books/a%2Fb?q=%7E+x", headers=headers).status_code == 404
        assert client.post("/api/books", json={"title": "Bücher"}, headers=headers).json()["id"] == 3
        assert "<input" in client.get("/").text
    read = shelf.requests[0]
    assert (read.scope["raw_path"], read.scope["query_string"]) == (b"/api/books/a%2Fb", b"q=%7E+x")
    assert (read.headers["origin"], "if-none-match" in read.headers) == (shelf.url, False)
    assert entries(out)[0]["request"]["url"] == f"{shelf.url}/api/books/a%2Fb?q=%7E+x"
    capture = admit(read_capture(out))
    _, write, page = capture.records
    assert json.loads(write.request.text) == {"title": "Bücher"}
    assert (write.status, page.response.text, capture.warnings) == (201, None, ())


def test_the_file_holds_no_credential_even_one_that_was_recognised_late(shelf, out):
    with through(shelf.url, out, secrets=[PASSWORD]) as client:
        client.post("/api/login", json={"phrase": PASSWORD})
        assert KEY in client.get("/api/me").text
        assert SESSION not in out.read_text()
        client.get("/api/books", params={"api_key": KEY})
    assert not [secret for secret in (KEY, SESSION, "thistles") if secret in out.read_text()]
    assert out.stat().st_mode & 0o077 == 0
    assert admit(read_capture(out)).credential_parameters == ("api_key",)


def test_one_clients_cookies_never_reach_another(shelf, out):
    with through(shelf.url, out) as client:
        client.post("/api/login", json={"phrase": PASSWORD})
        assert client.get("/api/books").status_code == 200
        assert httpx.get(client.base_url.join("/api/books")).status_code == 401


@pytest.mark.parametrize("protocol", ["h2c", "TLS/1.2"])
def test_a_write_that_offers_another_protocol_keeps_its_body(shelf, out, protocol):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "HTTP2-Settings": "AAMAAABk", "Upgrade": protocol}
    with through(shelf.url, out) as client:
        made = client.post("/api/books", json={"title": "Emma"}, headers={"x-api-key": KEY, **offer})
    assert made.json()["title"] == "Emma"
    assert "http2-settings" not in shelf.requests[0].headers


def test_redirects_stay_on_the_proxy(shelf, out):
    with through(shelf.url, out) as client:
        assert client.get("/old").headers["location"] == client.base_url.join("/api/books")


class Linked:
    """Names itself in a page and in JSON, escaped as PHP does, and keeps what it is sent."""

    def __init__(self, url):
        self.url, self.received = url, []

    async def answer(self, request):
        self.received.append((request.query_params.get("of"), await request.body()))
        if request.url.path == "/":
            return Response(f'<a href="{self.url}/api/next">', media_type="text/html")
        links = {"next": f"{self.url}/api/next", "other": "http://127.0.0.1/docs"}
        return Response(json.dumps(links).replace("/", r"\/"), media_type="application/json")


def test_links_in_bodies_stay_on_the_proxy_and_the_application_gets_its_own_back(out):
    with serving(Linked) as app, through(app.url, out) as client:
        links = client.get("/api/first").json()
        link, own = str(client.base_url.join("/api/next")), f"{app.url}/api/next"
        assert links == {"next": link, "other": "http://127.0.0.1/docs"}
        assert client.get("/").text == f'<a href="{link}">'
        client.post(link, params={"of": link}, json=[link])
        client.put("/api/file", content=link, headers={"content-type": "application/octet-stream"})
    assert app.received[2:] == [(own, json.dumps([own]).encode()), (None, link.encode())]
    first, _, followed, _ = entries(out)
    assert json.loads(first["response"]["content"]["text"])["next"] == own
    assert json.loads(followed["request"]["postData"]["text"]) == [own]


@pytest.fixture
def secure_shelf(tmp_path):
    """The application over HTTPS. Its private authority's certificate is `authority.pem`."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    with serving(Shelf, tmp_path / "server.pem") as application:
        yield application


def test_an_https_application_is_recorded(secure_shelf, out, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with through(secure_shelf.url, out, read_back=True) as client:
        client.headers["x-api-key"] = KEY
        for title in ("Emma again", "Persuasion"):
            path = f"/api/books/{client.post('/api/books', json={'title': title}).json()['id']}"
            client.patch(path, json={"title": title.upper()})
            client.delete(path)
    assert entries(out)[0]["request"]["url"].startswith("https://")
    assert_serves_books(rea.load(out))


def test_an_untrusted_certificate_is_named_and_nothing_is_sent(secure_shelf, out):
    warnings = []
    with through(secure_shelf.url, out, warn=warnings.append) as client:
        assert client.post("/api/books", json={"title": "Emma"}).status_code == 502
    assert secure_shelf.requests == []
    assert "certificate verify failed" in warnings[0]
    assert "SSL_CERT_FILE" in warnings[0]


def test_cookies_are_made_fit_for_loopback(out):
    class Secure:
        def __init__(self, url):
            self.url = url

        async def answer(self, request):
            return Response(headers={"set-cookie": "a=1; Domain=app.test; Secure; SameSite=None; Path=/"})

    with serving(Secure) as app, through(app.url, out) as client:
        assert client.get("/").headers["set-cookie"] == "a=1; Path=/"


def test_an_event_stream_passes_as_it_comes(shelf, out):
    with through(shelf.url, out) as client, client.stream("GET", "/events") as events:
        assert next(events.iter_lines()) == "data: hello"


def test_a_request_for_another_host_name_is_turned_away(shelf, out):
    with through(shelf.url, out) as client:
        assert client.get("/", headers={"host": "elsewhere.test"}).status_code == 421
    assert not shelf.requests


@contextmanager
def raw_server(talk):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve():
            with listener.accept()[0] as connection:
                talk(connection)

        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_a_write_that_gets_no_answer_is_recorded_as_such(out):
    warnings = []
    with raw_server(lambda c: c.recv(4096)) as url, through(url, out, warn=warnings.append) as client:
        assert client.delete("/api/books/1").status_code == 502
    assert [entry["response"]["status"] for entry in entries(out)] == [0]
    assert "did not answer" in warnings[0]


def test_a_write_that_never_left_is_not_recorded(out):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with through(f"http://127.0.0.1:{deaf.getsockname()[1]}", out) as client:
            assert client.delete("/api/books/1").status_code == 502
    assert entries(out) == []


def test_a_websocket_is_tunnelled(out):
    def echo(connection):
        assert b"upgrade: websocket" in connection.recv(4096)
        connection.sendall(b"HTTP/1.1 101 Switching Protocols\r\n\r\n")
        connection.sendall(connection.recv(4096).upper())

    with raw_server(echo) as url, recording_proxy(url, out) as address:
        client = socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=10)
        with client:
            client.sendall(b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n")
            client.sendall(b"Upgrade: websocket\r\n\r\n")
            assert client.recv(4096).startswith(b"HTTP/1.1 101")
            client.sendall(b"frame")
            assert client.recv(4096) == b"FRAME"


@pytest.mark.parametrize("url", ["localhost:8080", "ftp://localhost", "http://ada:pw@localhost", "http://"])
def test_a_bad_address_is_refused_before_a_file_is_made(url, out):
    with pytest.raises(BadInput, match="--proxy takes"), recording_proxy(url, out):
        pass
    assert not out.exists()


def test_an_earlier_recording_is_never_overwritten(shelf, out):
    out.write_text("an hour's work")
    with pytest.raises(BadInput, match="already exists"), recording_proxy(shelf.url, out):
        pass
    assert out.read_text() == "an hour's work"


def test_a_busy_port_is_named(shelf, out):
    port = httpx.URL(shelf.url).port
    with pytest.raises(BadInput, match=f"port {port}"), recording_proxy(shelf.url, out, port=port):
        pass


def test_a_live_comparison_leaves_out_the_calls_that_carry_a_placeholder(shelf, out, capsys):
    with through(shelf.url, out, secrets=[PASSWORD]) as client:
        client.post("/api/login", json={"phrase": PASSWORD})
        client.post("/api/books", json={"title": "Zx81kQ0pL3m9Vb27TqY4"})
        client.get("/api/books/1")
    shelf.requests.clear()
    live = ["--live", shelf.url, "--allow-writes", "--header", f"X-Api-Key: {KEY}"]
    assert main(["compare", str(out), *live]) == 0
    printed = capsys.readouterr()
    assert [request.url.path for request in shelf.requests] == ["/api/books/1"]
    assert "left out POST (entry 0), which carries a placeholder" in printed.err
    assert "1 of 1 step agree" in printed.out
