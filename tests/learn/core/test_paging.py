"""When a list shows its whole collection."""

import pytest

from tests.support.notes import LIST, NOTES, note
from tests.support.tape import Tape


def membership(query="", envelope=None, headers=None):
    tape = Tape()
    tape.get(f"{NOTES}?{query}", {"items": [note(1), note(2)], **(envelope or {})}, headers=headers)
    return tape.learned().views[LIST]["membership"]


@pytest.mark.parametrize(
    "envelope",
    [
        {"total": 2, "count": 2},
        {"total_pages": 1, "pageCount": 1, "pages": {"total": 1}},
        {"has_more": False, "next": None, "nextPageToken": ""},
        {"account": 7, "discount": 5, "countries": 9, "next_review": "May"},
    ],
)
def test_an_envelope_that_allows_the_whole_collection(envelope):
    assert membership(envelope=envelope) == "all"


@pytest.mark.parametrize(
    "envelope",
    [
        {"total": 3},
        {"total": 3.0},
        {"count": 2, "totalCount": "9"},
        {"item_count": 1},
        {"rowcount": 9},
        {"meta": {"pagination": {"total_items": 9}}},
        {"has_more": True},
        {"hasNextPage": True},
        {"links": {"next": "/api/notes?page=2"}},
        {"next_page_token": "b"},
        {"next_page_url": "/api/notes?page=2"},
        {"@odata.nextLink": "/api/notes?skip=2"},
    ],
    ids=str,
)
def test_an_envelope_that_tells_of_more(envelope):
    assert membership(envelope=envelope) == "recorded"


@pytest.mark.parametrize(
    "headers", [{"X-Total-Count": "9"}, {"Link": '</p2>; rel="next"'}, {"X-Next-Page": "2"}]
)
def test_headers_that_tell_of_more(headers):
    assert membership(headers=headers) == "recorded"


@pytest.mark.parametrize(
    "query",
    [
        "limit=9&offset=0",
        "page=1&per_page=9",
        "perpage=9",
        "page_size=9",
        "pageSize=9",
        "size=9&start=0",
        "_start=0&_end=9",
    ],
)
def test_a_line_that_only_pages_can_be_whole(query):
    assert membership(query) == "all"


@pytest.mark.parametrize("query", ["tag=a", "limit=9&tag=a", "page=2", "offset=10", "start=2025-01-01"])
def test_a_filter_or_a_later_page_is_not(query):
    assert membership(query) == "recorded"


def test_a_list_that_leaves_out_a_known_entity_is_not():
    tape = Tape()
    tape.get(NOTES, [note(1)])
    tape.get(f"{NOTES}/2", note(2))
    assert tape.learned().views[LIST]["membership"] == "recorded"
    assert tape.twin().call(LIST).body == [note(1)]


def test_what_is_no_number_or_no_total_counts_nothing():
    assert membership(envelope={"total": None}, headers={"X-Total": "many", "X-Page": "1"}) == "all"
