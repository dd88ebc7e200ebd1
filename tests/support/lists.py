"""A small library of books, and a way to record and question a hand-written list route over it."""

from urllib.parse import parse_qsl

import msgspec

from rea.learn.reads.queries.samples import ListSample
from rea.learn.reads.queries.search import learn_queries
from rea.model.storage import read_expression
from rea.rules.queries.calls import ListCall
from rea.rules.queries.plan import QueryPlan

URL = "http://shelf.test/api/books"
_AUTHORS = {1: "Lem", 2: "Le Guin", 3: "Borges"}
_BOOKS = [
    (1, "Solaris", 1961, "scifi", 1, ["space", "classic"], True, "An ocean that thinks"),
    (2, "earthsea", 1968, "fantasy", 2, ["magic", "classic"], False, "A wizard crosses the ocean"),
    (3, "Ficciones", 1944, "stories", 3, [], True, "Mirrors and mazes"),
    (4, "The Dispossessed", 1974, "scifi", 2, ["space"], True, "Two worlds"),
    (5, "Éden", 1959, "scifi", 1, ["space", "war"], False, "A crash landing"),
    (6, "The Aleph", 1949, "stories", 3, ["magic"], True, "All points in one"),
    (7, "Ocean of Words", 1996, "stories", 2, ["war"], False, "Soldiers on a border"),
]
BOOKS = [
    {
        "id": number,
        "title": title,
        "year": year,
        "genre": genre,
        "author": {"id": author, "name": _AUTHORS[author]},
        "tags": tags,
        "available": available,
        "summary": summary,
        "created_at": f"2024-01-0{number}T10:00:00Z",
    }
    for number, title, year, genre, author, tags, available, summary in _BOOKS
]


def call(request, url=URL):
    """A query string is a GET; anything else is the body of a POST."""
    if isinstance(request, str):
        return ListCall(url, tuple(parse_qsl(request, keep_blank_values=True)))
    return ListCall(url, body=request)


def sample(request, ids, *, rows=BOOKS, wrap=None, headers=None, created=0, show=dict, url=URL):
    """A recorded call that listed the rows with these ids, as `items` beside the members of `wrap`."""
    by_id = {row["id"]: row for row in rows}
    items = [show(by_id[number]) for number in ids]
    body, pointer = (items, "") if wrap is None else ({**wrap, "items": items}, "/items")
    return ListSample(call(request, url), rows, created, 200, headers or {}, body, pointer)


def failure(request, status, body):
    return ListSample(call(request), BOOKS, 0, status, {}, body, None)


def learn_all(**tools):
    """The plans of several tools, each after a trip through JSON."""
    plans = learn_queries(tools, dict.fromkeys(tools, "id")).plans
    return {
        name: msgspec.json.decode(msgspec.json.encode(plan), type=QueryPlan, dec_hook=read_expression)
        for name, plan in plans.items()
    }


def learn(*samples):
    return learn_all(books=list(samples)).get("books")


def ask(plan, request, rows=BOOKS, url=URL):
    return plan.run(call(request, url), rows, dict)


def listed(plan, request, rows=BOOKS):
    return [row["id"] for row in ask(plan, request, rows).rows]


ALL = [1, 2, 3, 4, 5, 6, 7]
PLAIN = sample("", ALL)
