import pytest

from rea.errors import Refusal
from tests.support.lists import ALL, BOOKS, PLAIN, ask, learn, learn_all, listed, sample

BY_YEAR = [3, 6, 5, 1, 2, 4, 7]
BY_TITLE = [3, 7, 1, 6, 4, 2, 5]
NEW = {**BOOKS[0], "id": 8, "title": "fiasco", "year": 1986, "created_at": "2024-02-01T00:00:00Z"}


@pytest.mark.parametrize(
    ("recorded", "then"),
    [
        (ALL[::-1], [8, *ALL[::-1]]),
        (BY_YEAR, [3, 6, 5, 1, 2, 4, 8, 7]),
        (BY_TITLE, [3, 7, 1, 6, 4, 2, 8, 5]),
        ([2, 3, 7, 1, 6, 4, 5], [2, 8, 3, 7, 1, 6, 4, 5]),  # by title, ignoring case
        ([2, 5, 3, 7, 1, 6, 4], [2, 5, 8, 3, 7, 1, 6, 4]),  # and accents
        ([2, 5, 1, 4, 3, 6, 7], [2, 5, 1, 4, 8, 3, 6, 7]),  # by genre, then year
    ],
)
def test_a_new_row_takes_its_place_in_the_default_order(recorded, then):
    plan = learn(sample("", recorded))
    assert plan.orders_by_fields
    assert listed(plan, "", [*BOOKS, NEW]) == then


def test_an_update_moves_a_row_to_the_front():
    rows = [{**row, "updated_at": row["created_at"]} for row in BOOKS]
    touched = [{**row, "updated_at": "2024-03-01T00:00:00.5Z"} if row["id"] == 2 else row for row in rows]
    plan = learn(sample("", ALL[::-1], rows=rows), sample("", [2, 7, 6, 5, 4, 3, 1], rows=touched))
    later = [{**touched[0], "updated_at": "2024-03-01T00:00:00.51Z"}, *touched[1:]]
    assert listed(plan, "", later)[:3] == [1, 2, 7]


@pytest.mark.parametrize(("insert", "after"), [("first", "czkbm"), ("last", "kbmzc")])
def test_without_a_sort_key_new_rows_go_where_recorded_ones_went(insert, after):
    rows = [{"id": letter} for letter in "kbmzc"]
    plan = learn(sample("", "kbm", rows=rows[:3]), sample("", after, rows=rows, created=2))
    assert (plan.insert, plan.orders_by_fields) == (insert, False)


@pytest.mark.parametrize(
    "spelling",
    ["sort=-{}", "sort={}:desc", "sort=desc:{}",
     "order={}.desc", "$orderby={} desc", "sort={},desc", "sort={}_desc",
     "order[{}]=desc", "sortBy={}&sortOrder=DESC", "sort={}&reverse=true", "_sort={}&_order=desc",
     "orderby={}&order=desc", "order={}&direction=desc"],
)  # fmt: skip
def test_a_sort_carries_over_to_other_fields(spelling):
    plan = learn(PLAIN, sample(spelling.format("year"), BY_YEAR[::-1]))
    assert not ask(plan, spelling.format("year")).by_convention
    assert listed(plan, spelling.format("title")) == BY_TITLE[::-1]
    assert ask(plan, spelling.format("title")).by_convention


def test_a_body_sorts_by_capitals_or_by_objects():
    plan = learn(sample({}, ALL), sample({"sort": "YEAR_DESC"}, BY_YEAR[::-1]))
    assert listed(plan, {"sort": "CREATED_DESC"}) == ALL[::-1]
    plan = learn(sample({}, ALL), sample({"sort": [{"field": "year", "direction": "asc"}]}, BY_YEAR))
    assert listed(plan, {"sort": [{"field": "title", "direction": "desc"}]}) == BY_TITLE[::-1]


def test_a_word_may_stand_for_a_field_and_a_direction():
    plan = learn(PLAIN, sample("sort=newest", ALL[::-1]), sample("sort=alpha", BY_TITLE))
    assert listed(plan, "sort=newest", [*BOOKS, NEW])[0] == 8
    assert listed(plan, "sort=alpha", [*BOOKS, NEW])[-2] == 8


def test_ties_are_broken_as_recorded():
    plan = learn(PLAIN, sample("sort=genre", [2, 5, 4, 1, 7, 6, 3]))
    assert listed(plan, "sort=available") == [7, 5, 2, 6, 4, 3, 1]
    assert listed(plan, "sort=genre,year") == [2, 5, 1, 4, 3, 6, 7]


def test_an_order_that_no_field_explains_is_refused():
    plan = learn(PLAIN, sample("sort=year", BY_YEAR), sample("sort=relevance", [4, 1, 7, 2, 6, 3, 5]))
    with pytest.raises(Refusal, match=r"`sort`.*year"):
        ask(plan, "sort=relevance")


def test_one_lists_collation_holds_for_its_siblings():
    plain = [row for row in BOOKS if row["id"] in (1, 3, 7)]
    plans = learn_all(shelf=[sample("", [2, 5, 3, 7, 1, 6, 4])], desk=[sample("", [3, 7, 1], rows=plain)])
    assert listed(plans["desk"], "", [*plain, BOOKS[4]]) == [5, 3, 7, 1]


def test_a_third_key_breaks_the_ties_of_two():
    cells = [(1, "b", "q"), (2, "b", "x"), (2, "a", "y"), (2, "b", "z"), (1, "a", "r"), (2, "a", "w")]
    rows = [{"id": n, "rank": rank, "from_name": a, "to_name": b} for n, (rank, a, b) in enumerate(cells)]
    plan = learn(sample("", [5, 2, 1, 3, 4, 0], rows=rows))
    assert listed(plan, "", [*rows, {**rows[1], "id": 6, "to_name": "y"}]) == [5, 2, 1, 6, 3, 4, 0]


def test_binary_ids_sort_as_their_bytes_do():
    rows = [{"id": text} for text in ("AR6", "LTB", "L3W", "XD2", "3IG")]
    plan = learn(sample("", ["AR6", "LTB", "L3W", "XD2", "3IG"], rows=rows))
    assert listed(plan, "", [*rows, {"id": "LZ2"}]) == ["AR6", "LTB", "LZ2", "L3W", "XD2", "3IG"]


def test_rows_in_no_order_are_still_filtered_and_marked_as_a_convention():
    plan = learn(sample("", [4, 1, 7, 2, 6, 3, 5]), sample("genre=scifi", [5, 1, 4]))
    page = ask(plan, "genre=stories")
    assert ([row["id"] for row in page.rows], page.by_convention, plan.order_is_known) == (
        [3, 6, 7],
        True,
        False,
    )


def test_a_list_too_short_to_show_its_order_runs_as_its_sibling_does():
    plans = learn_all(shelf=[sample("", BY_TITLE)], desk=[sample("", [1], rows=BOOKS[:1])])
    assert listed(plans["desk"], "") == BY_TITLE


def test_an_answer_is_a_convention_only_where_another_fitting_order_differs():
    plan = learn(PLAIN)
    assert not ask(plan, "", [*BOOKS, NEW]).by_convention
    assert ask(plan, "", [*BOOKS, {**NEW, "created_at": "2020-01-01T00:00:00Z"}]).by_convention
