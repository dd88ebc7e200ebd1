"""Whatever a recording holds, learning ends in a model or a plain message, and the twin never crashes."""

from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rea
from rea.model import storage
from rea.model.summary import summarize
from rea.values import pointers
from tests.support.dashboards import dashboards
from tests.support.notes import whole_life
from tests.support.tape import NOTHING, Raw, Tape

NAMES = st.sampled_from(["id", "uid", "title", "data", "items", "total", "next", "", "a/b", "0"])
SCALARS = st.sampled_from(
    [
        None,
        True,
        0,
        1,
        2,
        3,
        -1,
        1.5,
        10**30,
        1740830420,
        "",
        "1",
        "3",
        "a b",
        "{x}",
        "²",
        "2025-03-01T12:00:20Z",
    ]
)
JSON = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)
BODIES = JSON | st.sampled_from([NOTHING, Raw(None), Raw("{"), Raw("<p>", "text/html")])
TAILS = st.sampled_from(
    ["/", "/1", "/3", ".json", "/%ff", "/{id}", "//", "?limit=0", "?fields=id", "?id=1&id=2", "?=&body"]
)
METHODS = st.sampled_from(["GET", "POST", "PUT", "PATCH", "DELETE"])
STATUSES = st.sampled_from([0, 200, 201, 204, 302, 404, 500])


@st.composite
def damaged(draw, body):
    places = [at for at, _ in pointers.walk(body)] if type(body) in (dict, list) else []
    if not places or draw(st.integers(0, 3)) == 0:
        return draw(BODIES)
    at = draw(st.sampled_from(places))
    in_object = type(pointers.get(body, at.rpartition("/")[0])) is dict
    return pointers.put(body, at, draw(JSON | st.just(pointers.ABSENT) if in_object else JSON))


@st.composite
def odd_calls(draw):
    """A sound recording with a few of its calls changed, repeated, moved or lost."""
    calls = [list(call) for call in draw(st.sampled_from([whole_life, dashboards]))().calls]
    for _ in range(draw(st.integers(1, 6))):
        index = draw(st.integers(0, len(calls) - 1))
        call = calls[index].copy() if draw(st.booleans()) else calls.pop(index)
        part = draw(st.integers(0, 6))
        if part == 6:
            continue
        if part < 5:
            ways = METHODS, TAILS.map(call[1].__add__), damaged(call[2]), damaged(call[3]), STATUSES
            call[part] = draw(ways[part])
        calls.insert(index if part < 5 else draw(st.integers(0, len(calls))), call)
    return calls


@pytest.mark.parametrize("rules", ["core", "all"])
@settings(derandomize=True, max_examples=100, deadline=None, database=None, phases=[Phase.generate])
@given(calls=odd_calls(), timed=st.booleans())
def test_an_odd_recording_gives_a_twin_that_answers_or_refuses(rules, calls, timed):
    tape = Tape(timed=timed)
    for call in calls:
        tape.call(*call)
    twin = rea.Environment(storage.load(storage.dump(tape.model(rules))))
    assert twin.tools
    summarize(twin.model)
    for method, target, sent, _, _ in calls:
        with suppress(rea.Refusal):
            twin.request(method, target, None if sent is NOTHING or isinstance(sent, Raw) else sent)
    state = twin.state()
    twin.load_state(state)
    assert twin.state() == state
