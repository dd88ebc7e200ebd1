from hypothesis import given, settings
from hypothesis import strategies as st

from rea.errors import Refusal
from rea.learn.reads.queries.samples import ListSample
from rea.rules.queries.calls import ListCall
from tests.support.lists import ALL, BOOKS, URL, learn, sample

NAMES = st.sampled_from(
    ["", "q", "sort", "order", "limit", "page", "offset", "cursor", "after", "fields", "filter", "genre",
     "id", "year__gte", "regex", "state", "since", "_", "tags[]", "next", "total", "link", "count"]
)  # fmt: skip
TEXTS = st.sampled_from(
    ["", " ", "0", "2", "-1", "all", "true", "desc", "-year", "title,id", "scifi", "tag:x a", "year>",
     "[]", "{}", "eq.", "~", "(", "²", "2024-01-03", f"{URL}?page=2", "?cursor=a", '<?page=1>; rel="next"',
     "0-1/7"]
)  # fmt: skip
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def samples(draw):
    query = tuple(draw(st.lists(st.tuples(NAMES, TEXTS), max_size=2)))
    items = draw(st.sampled_from([BOOKS, BOOKS, BOOKS[:2], BOOKS[::-1], [], [BOOKS[i] for i in (0, 3, 4)]]))
    body = {**draw(st.dictionaries(NAMES, VALUES, max_size=2)), "items": items}
    status = draw(st.sampled_from([200, 200, 200, 400]))
    call = ListCall(URL, query, draw(st.none() | VALUES))
    headers = draw(st.dictionaries(NAMES, TEXTS, max_size=1))
    return ListSample(call, BOOKS, 0, status, headers, body, "/items" if status == 200 else None)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(samples(), min_size=1, max_size=3))
def test_any_recordings_give_no_plan_or_one_that_answers_and_describes_itself(recorded):
    if plan := learn(*recorded):
        assert plan.describe()
        assert all(plan.parameters().values())
        for one in recorded:
            try:
                assert plan.run(one.call, BOOKS, dict).status in (200, 400)
            except Refusal as refusal:
                assert refusal.code == "unsupported_query"


def test_a_member_named_by_an_argument_is_not_taken_for_a_constant():
    assert learn(sample("", ALL, wrap={}), sample("genre=scifi", [1, 4, 5], wrap={}))
    assert not learn(
        ListSample(
            ListCall(URL, (("genre", "fantasy"),)), BOOKS, 0, 200, {}, {"fantasy": [BOOKS[1]]}, "/fantasy"
        )
    )
