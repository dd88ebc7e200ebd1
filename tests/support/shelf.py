"""A small real web application to record: a page with a login, and an API of books behind it."""

import asyncio
import socket
import threading
from contextlib import contextmanager
from itertools import count

import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

PASSWORD = "plum & 7 thistles"
SESSION = "s3ss10n-4f9a1c77e2"
KEY = "k3y-90b1d4e6a8c2"
PAGE = """<!doctype html><link rel="icon" href="data:,">
<input id="password" type="password"><input id="title" hidden><ul></ul>
<script>
const call = (method, url, body) =>
  fetch(url, {method, headers: {"content-type": "application/json"}, body: JSON.stringify(body)});
const field = (id) => document.getElementById(id);
async function show() {
  const books = await (await call("GET", "/api/books")).json();
  document.querySelector("ul").innerHTML =
    books.map((book) => `<li id="book-${book.id}" onclick="remove(${book.id})">${book.title}`).join("");
}
async function remove(id) { if (confirm("Sure?")) { await call("DELETE", `/api/books/${id}`); show(); } }
field("password").onkeydown = async (event) => {
  if (event.key != "Enter") return;
  field("title").hidden = !(await call("POST", "/api/login", {phrase: event.target.value})).ok;
  show();
};
field("title").onkeydown = async (event) => {
  if (event.key == "Enter") { await call("POST", "/api/books", {title: event.target.value}); show(); }
};
</script>"""


class Shelf:
    """`.url` is its origin, and `.requests` lists what it received."""

    def __init__(self, url, books=2):
        self.url, self.requests, self._ids = url, [], count(books + 1)
        titles = ["Emma", "Ulysses", *(f"Book {number}" for number in range(3, books + 1))]
        self.books = {number: {"id": number, "title": title} for number, title in enumerate(titles, 1)}

    async def answer(self, request):
        self.requests.append(request)
        path = request.url.path
        body = await request.json() if await request.body() else {}
        if path == "/":
            return HTMLResponse(PAGE)
        if path == "/old":
            return RedirectResponse(f"{self.url}/api/books")
        if path == "/events":
            return StreamingResponse(_one_event_then_silence(), media_type="text/event-stream")
        if path == "/api/login" and body.get("phrase") == PASSWORD:
            cookie = f"sid={SESSION}; Path=/; HttpOnly"
            return JSONResponse({"favourite": 2}, headers={"set-cookie": cookie})
        keys = request.headers.get("x-api-key"), request.query_params.get("api_key")
        if KEY not in keys and request.cookies.get("sid") != SESSION:
            return JSONResponse({"error": "log in first"}, 401)
        if path == "/api/me":
            return JSONResponse({"motto": f"my key is {KEY}"})
        return self._books(request.method, path.removeprefix("/api/books"), body)

    def _books(self, method, rest, body):
        if (method, rest) == ("GET", ""):
            return JSONResponse(list(self.books.values()))
        if (method, rest) == ("POST", ""):
            book = {"id": next(self._ids)} | body
            self.books[book["id"]] = book
            return JSONResponse(book, 201)
        if not rest[1:].isdecimal() or (number := int(rest[1:])) not in self.books:
            return JSONResponse({"error": "not found"}, 404)
        if method == "DELETE":
            del self.books[number]
            return Response(status_code=204)
        self.books[number] |= body
        return JSONResponse(self.books[number])


async def _one_event_then_silence():
    yield b"data: hello\n\n"
    await asyncio.Event().wait()


class ShelfAsPages(Shelf):
    """Labels its JSON as HTML, as PHP does unless told otherwise."""

    async def answer(self, request):
        response = await super().answer(request)
        if response.media_type == "application/json":
            response.headers["content-type"] = "text/html; charset=UTF-8"
        return response


@contextmanager
def serving(make_answer, certificate=None):
    """Serve `make_answer(url)`, an object with an `answer` method, on loopback; with a PEM file, over TLS."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        application = make_answer(
            f"{'https' if certificate else 'http'}://127.0.0.1:{listener.getsockname()[1]}"
        )
        methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
        routes = [Route("/{path:path}", application.answer, methods=methods)]
        config = uvicorn.Config(
            Starlette(routes=routes), log_config=None, timeout_graceful_shutdown=1, ssl_certfile=certificate
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield application
        finally:
            server.should_exit = True
            thread.join()


def assert_serves_books(twin):
    """The twin creates, updates and deletes a book, and its reads follow."""
    made = twin.request("POST", "/api/books", json={"title": "Middlemarch"}).body
    twin.request("PATCH", f"/api/books/{made['id']}", json={"title": "Romola"})
    twin.request("DELETE", "/api/books/1")
    assert [book["title"] for book in twin.request("GET", "/api/books").body] == ["Ulysses", "Romola"]
