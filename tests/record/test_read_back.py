import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.responses import JSONResponse

import rea
from rea.cli.app import main
from rea.record.proxy import recording_proxy
from tests.support.client_libraries import real_application
from tests.support.shelf import KEY, Shelf, ShelfAsPages, assert_serves_books, serving


def lines(out):
    requests = [entry["request"] for entry in json.loads(out.read_bytes())["log"]["entries"]]
    return [f"{request['method']} {httpx.URL(request['url']).raw_path.decode()}" for request in requests]


def test_a_session_of_writes_alone_gives_a_twin_that_serves_them(shelf, out):
    with recording_proxy(shelf.url, out, read_back=True) as address:
        client = httpx.Client(base_url=address, headers={"x-api-key": KEY})
        client.post("/api/books", json={"title": "Persuasion"})
        client.patch("/api/books/3", json={"title": "Sanditon"})
        client.delete("/api/books/2")
    assert [request.method for request in shelf.requests if request.method != "GET"] == [
        "POST",
        "PATCH",
        "DELETE",
    ]
    assert_serves_books(rea.load(out))


def test_json_that_is_labelled_as_a_page_is_recorded_and_compared(out):
    def session(address):
        client = httpx.Client(base_url=address, headers={"x-api-key": KEY})
        assert "<input" in client.get("/").text
        client.post("/api/books", json={"title": "Persuasion"})
        client.patch("/api/books/3", json={"title": "Sanditon"})
        client.delete("/api/books/2")

    with serving(ShelfAsPages) as shelf, recording_proxy(shelf.url, out, read_back=True) as address:
        session(address)
    assert "<input" not in out.read_text()
    assert_serves_books(rea.load(out))
    assert main(["compare", str(out), "--probe", str(out), "--min-agreement", "100"]) == 0


def test_reads_carry_the_callers_credentials_and_nothing_that_could_make_them_writes(shelf, out):
    with recording_proxy(shelf.url, out, read_back=True) as address:
        headers = {"x-http-method-override": "DELETE", "if-match": '"7"', "cookie": "a=b"}
        httpx.post(f"{address}/api/books/9?api_key={KEY}&_method=DELETE&force=1", json={}, headers=headers)
    reads = [request for request in shelf.requests if request.method == "GET"]
    assert reads
    for read in reads:
        assert (read.query_params["api_key"], read.headers["cookie"]) == (KEY, "a=b")
        assert "_method" not in read.query_params
        assert not {"x-http-method-override", "if-match", "content-type"} & set(read.headers)


def test_queries_logins_and_page_forms_get_no_reads(shelf, out):
    with recording_proxy(shelf.url, out, read_back=True) as address:
        for path in "/api/books/_search", "/api/logout", "/api/logout-all", "/users/sign_in.json":
            httpx.post(address + path)
        httpx.post(f"{address}/books", headers={"accept": "text/html,*/*"})
    assert [request.method for request in shelf.requests] == ["POST"] * 5


def write_books(client):
    replies = [
        client.post("/api/books", json={"title": "Persuasion"}),
        client.patch("/api/books/3", json={"title": "Sanditon"}),
        client.delete("/api/books/2"),
    ]
    assert [reply.status_code for reply in replies] == [201, 200, 204]


def test_a_client_that_asks_for_html_by_default_gets_reads_that_ask_for_json(shelf, out):
    headers = {"x-api-key": KEY, "accept": "text/html, image/gif, image/jpeg, */*; q=0.2"}
    with recording_proxy(shelf.url, out, read_back=True) as address:
        write_books(httpx.Client(base_url=address, headers=headers))
    assert {read.headers["accept"] for read in shelf.requests if read.method == "GET"} == {"application/json"}
    assert_serves_books(rea.load(out))


def test_a_session_that_is_renewed_with_each_reply_is_not_used_up(out):
    class Renewing(Shelf):
        turn = 0

        async def answer(self, request):
            if not request.cookies["turn"] == request.headers["x-csrf-token"] == f"t{self.turn}":
                return JSONResponse({"error": "stale"}, 401)
            self.turn += 1
            response = await super().answer(request)
            response.set_cookie("turn", f"t{self.turn}")
            return response

    def repeat_the_cookie(request):
        request.headers["x-csrf-token"] = request.headers["cookie"].removeprefix("turn=")

    with serving(Renewing) as shelf, recording_proxy(shelf.url, out, read_back=True) as address:
        hooks = {"request": [repeat_the_cookie]}
        client = httpx.Client(base_url=address, headers={"x-api-key": KEY}, event_hooks=hooks)
        client.cookies.set("turn", "t0", domain="127.0.0.1")
        write_books(client)
    assert_serves_books(rea.load(out))


def test_a_cookie_that_the_writes_body_repeats_is_left_as_it_was_sent(out):
    class DoubleSubmit(Shelf):
        async def answer(self, request):
            if request.method != "GET" and (await request.json())["csrf"] != request.cookies["csrf"]:
                return JSONResponse({"error": "forged"}, 403)
            response = await super().answer(request)
            response.set_cookie("csrf", f"issued-{len(self.requests):04}")
            return response

    with serving(DoubleSubmit) as shelf, recording_proxy(shelf.url, out, read_back=True) as address:
        client = httpx.Client(base_url=address, headers={"x-api-key": KEY})
        client.get("/api/books")
        assert (
            client.post("/api/books", json={"title": "Emma", "csrf": client.cookies["csrf"]}).status_code
            == 201
        )


def test_writes_sent_at_once_are_each_confirmed_before_the_next(shelf, out):
    with recording_proxy(shelf.url, out, read_back=True) as address, ThreadPoolExecutor(4) as pool:
        url = f"{address}/api/books"
        list(
            pool.map(lambda n: httpx.post(url, json={"title": str(n)}, headers={"x-api-key": KEY}), range(4))
        )
    after_each = [lines(out)[at + 1] for at, line in enumerate(lines(out)) if line.startswith("POST")]
    assert after_each == [f"GET /api/books/{number}" for number in (3, 4, 5, 6)]


@pytest.mark.parametrize(
    ("write", "reply", "readable", "after"),
    [
        ("POST /issues.json", {"issue": {"id": 7}}, {"/issues.json": {"issues": []}}, ["/issues/7.json"]),
        ("POST /pools/", {"id": "u-1", "name": "a/b"}, {"/pools/": []}, ["/pools/a%2Fb"]),
        ("POST /p/1/versions", {"location": "/versions/4"}, {"/p/1/versions": []}, ["/versions/4"]),
        ("POST /posts/5", {"id": 5}, {"/posts/5": {"id": 5, "tags": []}, "/posts": []}, []),
        ("PUT /db/ignores?folder=a", {}, {"/db/ignores?folder=a": {}}, []),
        ("POST /login-events", {"id": 7}, {"/login-events": []}, ["/login-events/7"]),
    ],
    ids=[
        "suffix and envelope",
        "addressed by name",
        "location",
        "update by POST",
        "addressed by query",
        "named like a login",
    ],
)
def test_the_item_and_its_list_are_found(write, reply, readable, after, out):
    class Canned:
        def __init__(self, url):
            self.url = url

        async def answer(self, request):
            if request.method != "GET":
                return JSONResponse(
                    reply, headers={"location": reply["location"]} if "location" in reply else {}
                )
            target = (request.scope["raw_path"] + b"?" + request.scope["query_string"]).decode().rstrip("?")
            body = (readable | dict.fromkeys(after, reply)).get(target)
            return JSONResponse(body, 400 if body is None else 200)

    method, target = write.split()
    with serving(Canned) as application, recording_proxy(application.url, out, read_back=True) as address:
        httpx.request(method, address + target, json={})
    before = [f"GET {path}" for path in readable]
    assert lines(out) == [*before, write, *(f"GET {path}" for path in after), *before]


@pytest.mark.docker
def test_writes_alone_to_a_real_kinto_give_a_twin_that_creates_updates_and_deletes(out):
    records = "/v1/buckets/library/collections/books/records"
    with real_application("kinto") as url, recording_proxy(url, out, read_back=True) as address:
        kinto = httpx.Client(base_url=address, auth=("demo", "dummy-password"))
        books = [{"title": "Dune Messiah", "year": 1969}, {"title": "The Cyberiad", "year": 1965}]
        first, second = (kinto.post(records, json={"data": book}).json()["data"]["id"] for book in books)
        kinto.patch(f"{records}/{first}", json={"data": {"year": 1970}}).raise_for_status()
        kinto.delete(f"{records}/{second}").raise_for_status()
    twin = rea.load(out)
    made = twin.request("POST", records, json={"data": {"title": "Ubik", "year": 1966}}).body["data"]
    item = f"{records}/{made['id']}"
    twin.request("PATCH", item, json={"data": {"year": 1969}})
    assert twin.request("GET", item).body["data"].items() >= {"title": "Ubik", "year": 1969}.items()
    twin.request("DELETE", item)
    assert twin.request("GET", item).status == 404
