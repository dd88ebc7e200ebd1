"""`--read-back` on lists that are longer than a page."""

import httpx
import pytest
from starlette.responses import JSONResponse

import rea
from rea.record.proxy import recording_proxy
from rea.record.read_back import MAX_PAGES
from tests.support.shelf import KEY, Shelf, serving

SIZE = 10


def page_of(books, query):
    number = int(query.get("page", 1))
    return number, books[(number - 1) * SIZE : number * SIZE], number * SIZE < len(books)


def next_link(books, query, url):
    number, page, more = page_of(books, query)
    link = f"{url}/api/books?page={number + 1}" if more else None
    return JSONResponse({"count": len(books), "next": link, "results": page})


def newest_first(books, query, url):
    return next_link(books[::-1], query, url)


def link_header(books, query, url):
    number, page, more = page_of(books, query)
    link = f'<{url}/api/books?page=1>; rel="first", <{url}/api/books?page={number + 1}>; rel="next"'
    return JSONResponse(page, headers={"link": link} if more else {})


def page_number(books, query, url):
    number, page, _ = page_of(books, query)
    return JSONResponse({"items": page, "total": len(books), "page": number})


def offset(books, query, url):
    start = int(query.get("offset", 0))
    return JSONResponse({"data": books[start : start + SIZE], "meta": {"offset": start, "total": len(books)}})


def record(out, style, *writes, books=25):
    """The queries of the list reads that the application got, with each write's method among them."""

    class Paged(Shelf):
        def _books(self, method, rest, body):
            if (method, rest) == ("GET", ""):
                return style(list(self.books.values()), self.requests[-1].query_params, self.url)
            return super()._books(method, rest, body)

    with serving(lambda url: Paged(url, books)) as shelf:
        with recording_proxy(shelf.url, out, read_back=True) as address:
            for number, (method, rest) in enumerate(writes):
                body = None if method == "DELETE" else {"title": f"Volume {number}"}
                url = f"{address}/api/books{rest}?api_key={KEY}"
                httpx.request(method, url, json=body).raise_for_status()
        return [
            request.query_params.get("page", "1") if request.method == "GET" else request.method
            for request in shelf.requests
            if request.method != "GET" or request.url.path == "/api/books"
        ]


@pytest.mark.parametrize("style", [next_link, newest_first, link_header, page_number, offset])
def test_writes_to_a_list_of_several_pages_are_confirmed(style, out):
    record(out, style, ("POST", ""), ("POST", ""), ("PATCH", "/12"), ("DELETE", "/2"))
    twin = rea.load(out)
    made = twin.request("POST", "/api/books", json={"title": "Middlemarch"}).body
    twin.request("PATCH", "/api/books/17", json={"title": "Romola"})
    twin.request("DELETE", "/api/books/24")
    assert twin.request("GET", f"/api/books/{made['id']}").body["title"] == "Middlemarch"
    assert twin.request("GET", "/api/books/17").body["title"] == "Romola"
    assert twin.request("GET", "/api/books/24").status == 404


def test_a_list_is_read_whole_once_and_then_as_far_as_the_written_item(out):
    calls = record(out, next_link, ("PATCH", "/12"), ("PATCH", "/3"))
    assert " ".join(calls) == "1 2 3 PATCH 1 2 1 PATCH 1"


def test_a_list_past_the_bound_is_walked_only_once(out):
    calls = record(out, next_link, ("POST", ""), books=SIZE * MAX_PAGES + 1)
    assert calls[-2:] == ["POST", "1"]
    assert 2 < len(calls[:-2]) <= MAX_PAGES


def test_a_page_number_that_is_ignored_ends_the_walk_and_is_not_recorded(out):
    calls = record(out, lambda books, query, url: page_number(books, {}, url), ("PATCH", "/3"))
    assert calls == ["1", "2", "PATCH", "1"]
    assert "page=2" not in out.read_text()


@pytest.mark.parametrize(("prefix", "pages"), [("", ["1", "2", "3"]), ("/elsewhere", ["1"])])
def test_a_link_to_another_origin_gives_at_most_its_query(prefix, pages, shelf, out):
    calls = record(
        out, lambda books, query, url: next_link(books, query, shelf.url + prefix), ("PATCH", "/3")
    )
    assert calls == [*pages, "PATCH", "1"]
    assert not shelf.requests
