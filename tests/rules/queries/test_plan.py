import copy
import pickle
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rea.errors import Refusal
from rea.rules.queries.calls import ListCall
from rea.rules.queries.plan import MAX_PARAMETERS
from tests.support.lists import ALL, BOOKS, URL, ask, learn, listed, sample


@pytest.fixture(scope="module")
def plan():
    recorded = {
        "": ALL,
        "year__gte=1968": [2, 4, 7],
        "genre=eq.scifi": [1, 4, 5],
        "filter=year>1968": [4, 7],
        "q=ocean": [1, 2, 7],
        "q=tag:space": [1, 4, 5],
        "title=^The&regex=true": [4, 6],
        "title=sea": [2],
        "sort=-id": ALL[::-1],
    }
    samples = [sample(request, ids, wrap={"total": len(ids)}) for request, ids in recorded.items()]
    return learn(
        *samples,
        sample("page=2&limit=2", [3, 4], wrap={"total": 7}),
        sample("fields=id", ALL, wrap={"total": 7}, show=lambda row: {"id": row["id"]}),
    )


NAMES = [
    "year__gte",
    "created_at__lt",
    "genre",
    "filter",
    "q",
    "title",
    "regex",
    "sort",
    "page",
    "limit",
    "fields",
]
PIECES = [
    *"()[]{}*+?|,.'\"\\ -:!=<>~%²",
    "year",
    "title",
    "in",
    "not",
    "eq.",
    "true",
    "9" * 30,
    "0",
    "é",
    "tag:",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "field", "value"]), inner)
    ),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    query=st.lists(st.tuples(st.sampled_from(NAMES), TEXTS), max_size=2), body=st.none() | VALUES, odd=VALUES
)
def test_any_call_on_any_rows_is_answered_or_refused_and_changes_nothing(plan, query, body, odd):
    rows = [*copy.deepcopy(BOOKS), {"id": 8, "year": odd, "title": odd, "created_at": odd}, {"id": 9}]
    before = copy.deepcopy(rows)
    try:
        page = plan.run(ListCall(URL, tuple(query), body), rows, dict)
    except Refusal as refusal:
        assert "`" in refusal.message
    else:
        assert page.body["total"] >= len(page.rows) == len(page.body["items"])
    assert rows == before


@pytest.mark.parametrize("pattern", [r"(a)\1", "(?=a)a", "[", ".{999}"])
def test_a_regular_expression_that_cannot_be_run_in_linear_time_is_refused(plan, pattern, capfd):
    with pytest.raises(Refusal, match=r"`title`.* regular expression"):
        ask(plan, f"regex=true&title={quote(pattern)}")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "pattern", ["(a+)+$", "(a|a)*b", "a*a*a*a*a*a*b|a$", "a?" * 30 + "a{30}[ab]$", "^.b"]
)
def test_a_regular_expression_that_would_backtrack_for_ever_is_answered(plan, pattern):
    rows = [{"id": 1, "title": "a" * 5000 + "!"}, {"id": 2, "title": "éb" + "a" * 40}]
    assert listed(plan, f"regex=true&title={quote(pattern)}", rows) == [2]


@pytest.mark.parametrize(
    ("expression", "problem"),
    [("year >", "ends too early"), ("pages > 3", "`pages`"), ("(year > 3", r"lacks a `\)`"),
     ("(" * 500, "cannot be read"), ("year > @now", "literal"), ("year <=> 3", "unknown operator")],
)  # fmt: skip
def test_an_unreadable_expression_is_refused_with_its_fault(plan, expression, problem):
    with pytest.raises(Refusal, match=problem):
        ask(plan, f"filter={quote(expression)}")


def test_rows_without_the_field_sort_first_and_match_no_bound(plan):
    rows = [BOOKS[0], {"id": 8, "year": None}]
    assert listed(plan, "sort=year", rows) == [8, 1]
    assert listed(plan, "year__lt=3000", rows) == [1]


def test_parameters_are_bounded_and_start_with_the_recorded_ones(plan):
    names = list(plan.parameters())
    assert len(names) <= MAX_PARAMETERS
    assert set(names[:10]) == {*NAMES} - {"created_at__lt"}
    assert "`tag:`" in plan.parameters()["q"]


def test_each_rule_is_described(plan):
    rules = plan.describe()
    assert rules[0] == "Ordered by `id`."
    assert "`year__gte`: Keeps rows whose `year` is at least the value." in rules
    assert "In the answer, body/total is the number of matching rows." in rules


def test_a_refusal_crosses_processes(plan):
    with pytest.raises(Refusal) as refusal:
        ask(plan, "limit=x")
    assert pickle.loads(pickle.dumps(refusal.value)).message == "`limit` takes a whole number"
