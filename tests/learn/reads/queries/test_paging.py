import base64

import pytest

from rea.errors import Refusal
from tests.support.lists import ALL, BOOKS, PLAIN, URL, ask, failure, learn, listed, sample


@pytest.mark.parametrize(
    ("recorded", "unrecorded"),
    [
        ("offset=2&limit=2", "offset=3&limit=3"),
        ("page=2&per_page=2", "page=2&per_page=3"),
        ("page=1&size=2", "page=1&size=3"),
        ("page[number]=2&page[size]=2", "page[number]=2&page[size]=3"),
        ("pagination[start]=2&pagination[limit]=2", "pagination[start]=3&pagination[limit]=3"),
        ("first=2&max=2", "first=3&max=3"),
        ("$skip=2&$top=2", "$skip=3&$top=3"),
        ("_start=2&_end=4", "_start=3&_end=6"),
        ("anzahl=2&ab=2", "anzahl=3&ab=3"),
        ("starting_after=2&limit=2", "starting_after=3&limit=3"),
    ],
)
def test_paging_is_learned_from_one_page(recorded, unrecorded):
    assert listed(learn(PLAIN, sample(recorded, [3, 4])), unrecorded) == [4, 5, 6]


def test_a_default_size_is_told_from_a_default_filter():
    plan = learn(sample("", ALL[:5]), sample("page=2", [6, 7]))
    assert listed(plan, "", BOOKS[1:]) == [2, 3, 4, 5, 6]


def test_a_size_is_capped_where_the_answer_says_so():
    plan = learn(sample("limit=500", ALL, wrap={"limit": 100}), sample("limit=2", [1, 2], wrap={"limit": 2}))
    assert ask(plan, "limit=101").body["limit"] == 100


@pytest.mark.parametrize("every", ["-1", "0", "all"])
def test_a_size_that_means_every_row_is_refused_unless_recorded(every):
    assert listed(learn(sample("limit=2", [1, 2]), sample(f"limit={every}", ALL)), f"limit={every}") == ALL
    with pytest.raises(Refusal, match="`limit`"):
        ask(learn(sample("limit=2", [1, 2])), f"limit={every}")


def walk(plan, size):
    ids, request = [], f"limit={size}"
    while True:
        body = ask(plan, request).body
        ids += [item["id"] for item in body["items"]]
        if not body["next_cursor"]:
            return ids
        request = f"limit={size}&cursor={body['next_cursor']}"


def test_opaque_tokens_lead_through_the_whole_list():
    plan = learn(
        sample("limit=4", [1, 2, 3, 4], wrap={"next_cursor": "Zk9q"}),
        sample("limit=4&cursor=Zk9q", [5, 6, 7], wrap={"next_cursor": None}),
    )
    assert walk(plan, 2) == walk(plan, 3) == ALL
    with pytest.raises(Refusal, match="earlier page") as refusal:
        ask(plan, "cursor=made-up")
    assert refusal.value.malformed


def test_a_token_that_holds_its_offset_is_written_as_the_application_would():
    def token(offset):
        return base64.b64encode(b'{"offset": %d}' % offset).decode()

    plan = learn(
        sample("", ALL, wrap={"next_cursor": ""}), sample("limit=2", [1, 2], wrap={"next_cursor": token(2)})
    )
    assert ask(plan, "limit=5").body["next_cursor"] == token(5)
    assert walk(plan, 5) == ALL


@pytest.mark.parametrize("name", ["marker", "since"])
def test_a_link_shows_a_marker_that_no_call_sent(name):
    plan = learn(
        sample("", ALL, wrap={"next": None}),
        sample("limit=2", [1, 2], wrap={"next": f"{URL}?limit=2&{name}=2"}),
    )
    assert ask(plan, f"limit=3&{name}=1").body["next"] == f"{URL}?limit=3&{name}=4"


def test_rows_never_recorded_are_counted_but_not_listed():
    plan = learn(sample("", ALL, wrap={"total": 40}), sample("offset=2&limit=2", [3, 4], wrap={"total": 40}))
    assert ask(plan, "limit=3", BOOKS[1:]).body["total"] == 39
    with pytest.raises(Refusal, match="never recorded"):
        ask(plan, "offset=6&limit=3")


def test_a_page_past_the_end_is_answered_as_recorded():
    paged = sample("page=2&limit=2", [3, 4])
    assert ask(learn(PLAIN, paged), "page=9&limit=2").by_convention
    plan = learn(PLAIN, paged, failure("page=9&limit=2", 404, {"detail": "No page 9."}))
    page = ask(plan, "page=5&limit=2")
    assert (page.status, page.body) == (404, {"detail": "No page 5."})
    assert listed(plan, "page=4&limit=2") == [7]


def test_an_unreadable_size_is_answered_as_recorded():
    plan = learn(PLAIN, sample("limit=2", [1, 2]), failure("limit=ten", 400, {"error": "'ten' is no number"}))
    page = ask(plan, "limit=few")
    assert (page.status, page.body, page.by_convention) == (400, {"error": "'few' is no number"}, True)


def test_a_size_that_does_something_else_is_refused():
    plan = learn(PLAIN, sample("limit=1", [7]))
    assert plan.parameters() == {}
    with pytest.raises(Refusal, match="`limit`"):
        ask(plan, "limit=1")
