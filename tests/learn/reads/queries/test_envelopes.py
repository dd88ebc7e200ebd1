import pytest

from rea.errors import Refusal
from rea.learn.reads.queries.samples import ListSample
from rea.values.basis import UNKNOWN
from tests.support.lists import ALL, BOOKS, PLAIN, URL, ask, call, learn, learn_all, sample


def around(page):
    return {name: value for name, value in page.body.items() if name != "items"}


def test_totals_and_page_numbers_are_computed_afresh():
    def meta(page, size, total, pages):
        return {"page": page, "perPage": size, "totalItems": total, "totalPages": pages, "kind": "books"}

    plan = learn(
        sample("", ALL, wrap=meta(1, 30, 7, 1)), sample("page=2&perPage=3", [4, 5, 6], wrap=meta(2, 3, 7, 3))
    )
    assert around(ask(plan, "page=3&perPage=2", BOOKS[:5])) == meta(3, 2, 5, 3)
    assert around(ask(plan, "", BOOKS[:2])) == meta(1, 30, 2, 1)


def test_links_to_neighbouring_pages_keep_the_other_arguments():
    def links(onward, back):
        return {"count": 7, "next": onward and URL + onward, "previous": back and URL + back}

    plan = learn(
        sample("", ALL, wrap=links(None, None)),
        sample("offset=2&limit=2", [3, 4], wrap=links("?limit=2&offset=4", "?limit=2")),
        sample("sort=id&limit=3", [1, 2, 3], wrap=links("?limit=3&offset=3&sort=id", None)),
    )
    assert around(ask(plan, "sort=-id&offset=4&limit=3")) == links(None, "?limit=3&offset=1&sort=-id")


def test_headers_give_totals_ranges_and_links():
    def headers(first, last, link):
        return {"x-total-count": "7", "content-range": f"books {first}-{last}/7", **link}

    def link(**pages):
        return {"link": ", ".join(f'<{URL}?page={n}&limit=2>; rel="{rel}"' for rel, n in pages.items())}

    plan = learn(
        sample("", ALL, headers=headers(0, 6, {})),
        sample("page=2&limit=2", [3, 4], headers=headers(2, 3, link(prev=1, next=3, last=4))),
    )
    assert ask(plan, "page=1&limit=2").headers == headers(0, 1, link(next=2, last=4))
    assert ask(plan, "page=4&limit=2").headers == headers(6, 6, link(prev=3))


def test_counts_and_distinct_values_follow_the_rows():
    tags = ["classic", "magic", "space", "war"]
    plan = learn(
        sample("", ALL, wrap={"total": 7, "found": 7, "unavailable": 3, "tags": tags}),
        sample("genre=scifi", [1, 4, 5], wrap={"total": 7, "found": 3, "unavailable": 3, "tags": tags}),
    )
    page = ask(plan, "genre=stories", BOOKS[:4])
    assert around(page) == {"total": 4, "found": 1, "unavailable": 1, "tags": ["classic", "magic", "space"]}


def test_an_envelope_may_appear_only_with_paging():
    plan = learn(PLAIN, sample("page=1&size=3", [1, 2, 3], wrap={"page": 1, "has_more": True}))
    assert ask(plan, "").body == BOOKS
    assert ask(plan, "page=2&size=6").body == {"page": 2, "has_more": False, "items": BOOKS[6:]}


def test_an_empty_list_may_be_null():
    nothing = ListSample(call("genre=poetry"), BOOKS, 0, 200, {}, {"items": None}, "/items")
    plan = learn(sample("", ALL, wrap={}), sample("genre=fantasy", [2], wrap={}), nothing)
    assert ask(plan, "genre=drama").body == {"items": None}


def test_a_member_that_varies_unexplained_is_unknown_but_a_timing_is_repeated():
    plan = learn(*(sample("", ALL, wrap={"revision": n, "took": n}) for n in (41, 58)))
    assert around(ask(plan, "")) == {"revision": UNKNOWN, "took": 41}


def test_a_way_to_further_pages_that_nothing_explains_leaves_no_plan():
    assert learn(*(sample("", ALL, wrap={"has_more": more}) for more in (True, False))) is None


def test_the_link_to_the_next_page_mirrors_one_to_the_previous():
    plan = learn(
        sample("", ALL, wrap={"next": None, "previous": None}),
        sample("page=2&size=4", [5, 6, 7], wrap={"next": None, "previous": f"{URL}?size=4"}),
    )
    assert ask(plan, "size=2").body["next"] == f"{URL}?page=2&size=2"


def test_a_link_spells_out_the_defaults_that_recorded_ones_did():
    plan = learn(
        sample("", ALL, wrap={}), sample("limit=2", [1, 2], wrap={"next": f"{URL}?dir=up&limit=2&marker=2"})
    )
    assert ask(plan, "limit=3").body["next"] == f"{URL}?dir=up&limit=3&marker=3"


def test_link_objects_come_and_go_with_their_pages():
    def links(**offsets):
        return {"links": [{"rel": rel, "href": f"{URL}?limit=3&offset={n}"} for rel, n in offsets.items()]}

    plan = learn(
        sample("limit=3&offset=0", [1, 2, 3], wrap=links(self=0, next=3)),
        sample("limit=3&offset=6", [7], wrap=links(self=6)),
    )
    assert around(ask(plan, "limit=3&offset=2")) == links(self=2, next=5)
    assert around(ask(plan, "limit=3&offset=5")) == links(self=5)


def test_a_header_that_varies_unexplained_is_left_out():
    plan = learn(sample("", ALL, headers={"etag": "a"}), sample("", ALL, headers={"etag": "b"}))
    assert ask(plan, "").headers == {}


def test_a_link_never_seen_is_not_passed_off_as_null():
    plan = learn(sample("", ALL, wrap={"next": None, "limit": 20}))
    assert ask(plan, "limit=7").body["next"] is None
    with pytest.raises(Refusal, match="`next`"):
        ask(plan, "limit=2")


def test_projection_keeps_the_members_that_always_show():
    plan = learn(
        PLAIN, sample("fields=title", ALL, show=lambda row: {"id": row["id"], "title": row["title"]})
    )
    assert ask(plan, "fields=year,author.name").body[0] == {"id": 1, "year": 1961, "author": {"name": "Lem"}}


def test_rows_are_recognised_without_their_ids():
    plan = learn(
        PLAIN, sample("select=title&genre=scifi", [1, 4, 5], show=lambda row: {"title": row["title"]})
    )
    assert ask(plan, "select=year&genre=fantasy").body == [{"year": 1968}]


def test_a_sibling_takes_over_paging_sorting_and_links():
    other = "http://shelf.test/api/loans"
    plans = learn_all(
        books=[
            sample("", ALL, wrap={"next": None}),
            sample("sort=-id&limit=2", [7, 6], wrap={"next": f"{URL}?sort=-id&limit=2&offset=2"}),
        ],
        loans=[sample("", ALL, wrap={"next": None}, url=other)],
        bare=[PLAIN],
    )
    page = ask(plans["loans"], "sort=year&limit=1", url=other)
    assert page.body == {"next": f"{other}?sort=year&limit=1&offset=1", "items": [BOOKS[2]]}
    assert page.by_convention
    assert plans["bare"].parameters() == {}


@pytest.mark.parametrize("wrap", [lambda n: n, lambda n: {"count": n}])
def test_a_count_takes_the_filters_of_the_list_beside_it(wrap):
    plans = learn_all(
        books=[
            sample({}, ALL, url=f"{URL}/filter"),
            sample({"genre": "scifi"}, [1, 4, 5], url=f"{URL}/filter"),
        ],
        count=[ListSample(call({}, f"{URL}/count"), BOOKS, 0, 200, {}, wrap(7), None)],
    )
    assert ask(plans["count"], {"genre": "fantasy"}).body == wrap(1)


def test_a_member_may_list_every_matching_id():
    plan = learn(
        sample("", ALL, wrap={"all": ALL}), sample("genre=scifi&limit=1", [1], wrap={"all": [1, 4, 5]})
    )
    assert ask(plan, "genre=stories&limit=1").body["all"] == [3, 6, 7]


def test_one_recorded_way_to_the_next_page_is_not_repeated_for_every_page():
    plan = learn(sample("", ALL, wrap={"next": None}), sample("limit=2", [1, 2], wrap={"next": 90210}))
    assert ask(plan, "", BOOKS[:3]).rows == BOOKS[:3]
    with pytest.raises(Refusal, match="for such a page"):
        ask(plan, "limit=3")


def test_a_number_named_next_or_previous_is_that_pages_offset():
    plan = learn(
        sample("", ALL, wrap={}), sample("limit=2&from=2", [3, 4], wrap={"next_batch": 4, "prev_batch": 0})
    )
    assert around(ask(plan, "limit=1&from=4")) == {"next_batch": 5, "prev_batch": 3}


def test_a_total_that_counts_an_unseen_row_does_not_cost_the_plan():
    def page(number, total):
        more = {"next": f"{URL}?limit={number}&offset={number}"} if number < total else {}
        return sample(f"limit={number}", ALL[:number], wrap={"total": total, **more})

    plan = learn(page(2, 7), page(3, 7), page(9, 7), page(7, 8))
    assert around(ask(plan, "limit=4")) == {"total": 7, "next": f"{URL}?limit=4&offset=4"}


def test_links_that_all_led_to_the_first_page_still_give_others_a_position():
    plan = learn(
        sample("", ALL, wrap={"previous": None, "limit": 20}),
        sample("limit=2&offset=2", [3, 4], wrap={"previous": f"{URL}?limit=2", "limit": 2}),
        sample("offset=5", [6, 7], wrap={"previous": f"{URL}?limit=20", "limit": 20}),
    )
    assert around(ask(plan, "limit=2&offset=4"))["previous"] == f"{URL}?limit=2&offset=2"


def test_a_link_may_start_at_the_collections_name_and_leave_its_query_unescaped():
    def page(query, ids):
        return sample(query, ids, wrap={"self": f"books?{query}".removesuffix("?")})

    plan = learn(page("", ALL), page('where={"genre":"scifi"}', [1, 4, 5]))
    assert around(ask(plan, 'where={"genre":"fantasy"}')) == {"self": 'books?where={"genre":"fantasy"}'}


def test_of_two_full_pages_the_names_say_which_member_follows_what():
    rows = BOOKS[:6]
    pages = [
        sample("page=1&size=3", [1, 2, 3], rows=rows, wrap={"total": 6, "size": 3, "prev_page": None}),
        sample("page=2&size=3", [4, 5, 6], rows=rows, wrap={"total": 6, "size": 3, "prev_page": 1}),
    ]
    plan = learn(*pages)
    assert ask(plan, "page=2&size=3").body["prev_page"] == 1
    assert ask(plan, "page=3&size=3").body["size"] == 3


def test_a_pagers_links_are_known_for_the_recorded_numbers_of_pages_alone():
    def pager(page):
        return {"total": 7, "links": [{"url": f"/api/books?page={n}", "active": n == page} for n in (1, 2)]}

    plan = learn(
        sample("page=1&limit=4", [1, 2, 3, 4], wrap=pager(1)),
        sample("page=2&limit=4", [5, 6, 7], wrap=pager(2)),
    )
    assert ask(plan, "page=2&limit=4", BOOKS[1:]).body["links"] == pager(2)["links"]
    with pytest.raises(Refusal):
        ask(plan, "page=1&limit=4", BOOKS[:3])
