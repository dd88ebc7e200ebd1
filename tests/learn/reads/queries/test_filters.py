import pytest

from rea.errors import Refusal
from rea.values.basis import UNKNOWN
from tests.support.lists import ALL, BOOKS, PLAIN, ask, learn, listed, sample
from tests.support.tape import Tape

# What was recorded, then calls that were not.
DIALECTS = {
    "equality": ({"genre=scifi": [1, 4, 5]}, {"genre=stories": [3, 6, 7], "genre=poetry": []}),
    "flag": ({"available=true": [1, 3, 4, 6]}, {"available=false": [2, 5, 7], "available=0": [2, 5, 7]}),
    "flag by another name": ({"lent=1": [2, 5, 7]}, {"lent=0": [1, 3, 4, 6]}),
    "reference": ({"author_id=1": [1, 5]}, {"author_id=3": [3, 6], "author_id=1,3": [1, 3, 5, 6]}),
    "embedded name": ({"author=Lem": [1, 5]}, {"author=Borges": [3, 6]}),
    "unrelated name": ({"writer=Lem": [1, 5]}, {"writer=Borges": [3, 6]}),
    "a recipient": ({"to-author=Borges": [3, 6]}, {"to-author=Lem": [1, 5]}),
    "membership": ({"tag=space": [1, 4, 5]}, {"tag=war": [5, 7]}),
    "all of a list": ({"tags=space,classic": [1]}, {"tags=space,war": [5]}),
    "any of a list": ({"tags=war,magic": [2, 5, 6, 7]}, {"tags=war,classic": [1, 2, 5, 7]}),
    "repeated name": ({"genre[]=scifi&genre[]=fantasy": [1, 2, 4, 5]}, {"genre[]=fantasy": [2]}),
    "ids": ({"ids=2,4": [2, 4]}, {"ids=1,7": [1, 7]}),
    "folded equality": ({"genre=SCIFI": [1, 4, 5]}, {"genre=Fantasy": [2]}),
    "substring": ({"title=the": [4, 6]}, {"title=SEA": [2]}),
    "prefix": ({"min_year=1968": [2, 4, 7]}, {"min_year=1974": [4, 7], "max_year=1949": [3, 6]}),
    "a bare prefix": ({"prefix=The": [4, 6]}, {"prefix=S": [1], "prefix=ocean": [7]}),
    "strict bound": ({"year_from=1968": [4, 7]}, {"year_from=1974": [7]}),
    "double underscore": (
        {"year__gte=1968": [2, 4, 7], "author__name__icontains=le": [1, 2, 4, 5, 7]},
        {"year__lt=1950": [3, 6], "id__gte=6": [6, 7], "title__icontains=sol": [1]},
    ),
    "brackets": (
        {"filter[genre][_eq]=scifi": [1, 4, 5], "filter[year][_gt]=1968": [4, 7]},
        {"filter[title][_eq]=Solaris": [1], "filter[year][_lte]=1949": [3, 6]},
    ),
    "dollar operators": ({"filters[year][$lt]=1950": [3, 6]}, {"filters[id][$gte]=7": [7]}),
    "json in the query": (
        {'where={"year":{"$gt":1968}}': [4, 7]},
        {'where={"$and":[{"year":{"$gt":1950}},{"year":{"$lt":1962}}]}': [1, 5]},
    ),
    "dotted values": (
        {"year=gte.1968": [2, 4, 7], "genre=eq.scifi": [1, 4, 5]},
        {"year=gt.1950&year=lt.1962": [1, 5], "id=in.(2,3)": [2, 3], "title=ilike.*sea*": [2],
         "genre=not.eq.scifi": [2, 3, 6, 7], "available=is.false": [2, 5, 7]},
    ),
    "symbols": (
        {"title=~the": [4, 6]},
        {"title=Solaris": [1], "year=>=1974": [4, 7], "genre=!scifi": [2, 3, 6, 7]},
    ),
    "dates": (
        {"from=2024-01-03&to=2024-01-06": [3, 4, 5]},
        {"from=2024-01-06T00:00:00Z": [6, 7], "to=2024-01-02": [1]},
    ),
    "epoch bound": ({"created_after=1704500000": [6, 7]}, {"created_before=1704160000": [1]}),
    "search": ({"q=ocean": [1, 2, 7]}, {"q=THE": [2, 4, 6], "q=wizard ocean": [2], "q=": ALL}),
    "search of one field": ({"search=ocean": [7]}, {"search=two": []}),
    "search by whole word": ({"q=a": [2, 5, 7]}, {"q=on": [7]}),
    "search terms": (
        {"q=ocean": [1, 2, 7], "q=tag:space": [1, 4, 5], "q=is:available author:lem": [1]},
        {"q=tag:classic ocean is:unavailable": [2], "q=-tag:space tag:war": [7], "q=genre:fantasy": [2]},
    ),
    "regex flag": ({"title=^The&regex=true": [4, 6], "title=sea": [2]}, {"title=s$&regex=true": [1, 3, 7]}),
    "exact flag": ({"title=the": [4, 6], "title=solaris&exact=true": [1]}, {"title=sol&exact=true": []}),
    "expression": (
        {"filter=genre='scifi' %26%26 year>1960": [1, 4]},
        {"filter=(year<1945 || title~'sea') %26%26 author.name!='Lem'": [2, 3],
         "filter=available=false": [2, 5, 7]},
    ),
    "expression that minds case": ({"filter=title LIKE '%25ea%25'": [2, 7], "filter=title LIKE 'e%25'": [2],
                                    "filter=title LIKE '%25the%25'": []},
                                   {"filter=title LIKE '%25al%25'": []}),
    "expression in words": (
        {"$filter=year gt 1968": [4, 7]},
        {"$filter=contains(title,'Aleph') or genre eq 'fantasy'": [2, 6], "$filter=id in (1, 2)": [1, 2]},
    ),
    "rison": (
        {"q=(filters:!((col:title,opr:ct,value:the)))": [4, 6],
         "q=(filters:!((col:available,opr:eq,value:!f)))": [2, 5, 7]},
        {"q=(filters:!((col:title,opr:ct,value:'of w')))": [7],
         "q=(filters:!((col:available,opr:eq,value:!t)))": [1, 3, 4, 6]},
    ),
    "two filters never sent alone": (
        {"genre=scifi&available=true": [1, 4]},
        {"genre=stories": [3, 6, 7], "available=false": [2, 5, 7]},
    ),
}  # fmt: skip


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_filter_answers_values_that_were_never_recorded(dialect):
    recorded, unrecorded = DIALECTS[dialect]
    plan = learn(PLAIN, *(sample(request, ids) for request, ids in recorded.items()))
    assert {request: listed(plan, request) for request in recorded | unrecorded} == recorded | unrecorded


def test_a_body_nests_operators_under_fields():
    plan = learn(sample({}, ALL), sample({"books": {"tags": {"all_": ["space"]}}}, [1, 4, 5]))
    assert listed(plan, {"books": {"tags": {"all_": ["space", "war"]}, "title": {}}}) == [5]
    assert "/books/tags/all_" in plan.body_help()
    assert plan.parameters() == {}


def test_a_body_lists_its_conditions():
    def where(field, op, value):
        return {"filters": [{"field": field, "op": op, "value": value}]}

    plan = learn(sample({}, ALL), sample(where("year", "gt", 1968), [4, 7]))
    assert listed(plan, where("id", "lte", 2)) == [1, 2]


def test_alternatives_in_a_body_are_not_read_as_all_required():
    plan = learn(sample({}, ALL), sample({"where": {"genre": "scifi"}}, [1, 4, 5]))
    with pytest.raises(Refusal, match="/where/OR"):
        ask(plan, {"where": {"OR": [{"genre": "scifi"}, {"genre": "fantasy"}]}})


def test_only_an_unexercised_form_is_marked_as_a_convention():
    plan = learn(PLAIN, sample("min_year=1968", [2, 4, 7]))
    assert not ask(plan, "min_year=1950").by_convention
    assert ask(plan, "max_year=1950").by_convention


def test_one_plain_filter_implies_no_others():
    plan = learn(PLAIN, sample("genre=scifi", [1, 4, 5]))
    with pytest.raises(Refusal, match=r"`year`.*supports genre"):
        ask(plan, "year=1961")


def test_a_filter_that_no_field_explains_keeps_its_recorded_rows_while_they_are_unchanged():
    plan = learn(PLAIN, sample("genre=scifi", [1, 4, 5]), sample("shelf=B2", [1, 2, 6]))
    assert listed(plan, "shelf=B2&genre=fantasy") == [2]
    assert listed(plan, "shelf=B2", BOOKS[1:]) == [2, 6]
    with pytest.raises(Refusal, match="only `B2`"):
        ask(plan, "shelf=C1")
    with pytest.raises(Refusal, match="has been written"):
        ask(plan, "shelf=B2", [BOOKS[0] | {"year": 1962}])


def test_values_may_be_parted_by_spaces():
    assert listed(learn(PLAIN, sample("tags=space war", [5])), "tags=magic classic") == [2]


def test_a_filter_may_bring_an_order_of_its_own():
    plan = learn(PLAIN, sample("year__gte=1949", [6, 5, 1, 2, 4, 7]))
    assert listed(plan, "year__gte=1900") == [3, 6, 5, 1, 2, 4, 7]
    assert listed(plan, "") == ALL


def test_a_search_that_ranks_its_hits_is_served_where_no_ranking_is_needed():
    plan = learn(PLAIN, sample("q=ocean", [2, 7, 1]), sample("sort=-id", ALL[::-1]))
    assert listed(plan, "q=mazes") == [3]
    assert listed(plan, "q=the&sort=-id") == [6, 4, 2]
    with pytest.raises(Refusal, match="order"):
        ask(plan, "q=the")


def test_an_argument_that_changed_nothing_is_taken_only_as_recorded():
    plan = learn(PLAIN, sample("context=view", ALL))
    assert listed(plan, "context=view") == ALL
    with pytest.raises(Refusal, match="only `view`"):
        ask(plan, "context=edit")


def test_the_members_that_an_argument_adds_are_unknown():
    plan = learn(PLAIN, sample("include=loans", ALL, show=lambda row: {**row, "loans": []}))
    assert ask(plan, "include=loans").body == [row | {"loans": UNKNOWN} for row in BOOKS]


def test_several_values_are_refused_while_any_and_all_both_fit():
    plan = learn(PLAIN, sample("tags=space", [1, 4, 5]))
    with pytest.raises(Refusal, match="cannot tell apart"):
        ask(plan, "tags=space,war")


def test_two_fields_that_fit_alike_are_refused_only_where_they_differ():
    rows = [{**row, "owner": row["author"]["id"], "editor": row["author"]["id"]} for row in BOOKS]
    plan = learn(sample("", ALL, rows=rows), sample("by=2", [2, 4, 7], rows=rows))
    assert listed(plan, "by=3", rows) == [3, 6]
    with pytest.raises(Refusal, match="cannot tell apart"):
        ask(plan, "by=3", [{**rows[0], "editor": 3}, *rows[1:]])


@pytest.mark.parametrize("request_", ["author_id=me", "genre=all", "available=maybe"])
def test_a_value_with_a_meaning_of_its_own_is_refused_rather_than_matched_with_nothing(request_):
    plan = learn(PLAIN, sample("author_id=1&genre=scifi", [1, 5]), sample("available=false", [2, 5, 7]))
    with pytest.raises(Refusal, match=request_.split("=")[0]):
        ask(plan, request_)


def test_members_that_rows_gain_over_time_are_not_blamed_on_a_filter():
    later = sample("", ALL, show=lambda row: {**row, "loans": 0})
    assert listed(learn(PLAIN, sample("genre=scifi", [1, 4, 5]), later), "genre=fantasy") == [2]


def test_an_implied_filter_is_taken_but_not_offered():
    tape = Tape()
    tape.get("/api/books", BOOKS)
    tape.get("/api/books?year__gte=1970", [BOOKS[3], BOOKS[6]])
    twin = tape.twin("all")
    assert list(twin.tools[0].input_schema["properties"]) == ["year__gte"]
    for answer in (twin.call("get_books", {"id__lt": 2}), twin.request("GET", "/api/books?id__lt=2")):
        assert (answer.body, answer.state["assumed"]) == (BOOKS[:1], [""])
