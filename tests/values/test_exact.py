import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rea.errors import BadInput, OverLimit
from rea.values import exact

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text("ab"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=2), inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("text", ["9007199254740993", "-18446744073709551617", "1" + "0" * 80, "0.1", "1e-7"])
def test_exact_numbers_survive(text):
    assert exact.encode(exact.parse(text)).decode() == text


@pytest.mark.parametrize("number", ["0.1234567890123456789", "9007199254740993.0", "1e400", "1e-400"])
def test_an_inexact_number_is_named_by_pointer(number):
    with pytest.raises(BadInput, match=r"^/a~1b/1: is a number"):
        exact.parse(f'{{"a/b": [0, {number}]}}')


@pytest.mark.parametrize(
    "text", ["NaN", "[Infinity]", '"\\ud800"', b'"\xff"', "{", '{"a": {"__proto__": 1}}']
)
def test_text_that_is_not_exact_json_is_refused(text):
    with pytest.raises(BadInput):
        exact.parse(text)


@pytest.mark.parametrize("value", [{1: 2}, (1,), {"a": b""}, "\ud800", {"\ud800": 1}, 10**5000], ids=range(6))
def test_python_values_that_json_cannot_hold_are_refused(value):
    with pytest.raises(BadInput):
        exact.check(value)


def test_nesting_stops_at_64_levels():
    assert exact.parse("[" * 64 + "]" * 64)
    for depth in (65, 100_000):
        with pytest.raises(OverLimit, match="64 levels"):
            exact.parse("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        (1, 1.0, True),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, True),
        (True, 1, False),
        (1, "1", False),
        ({"a": [False]}, {"a": [0]}, False),
        ([1, 2], [2, 1], False),
        (2**53 + 1, float(2**53), False),
    ],
)
def test_equality(a, b, same):
    assert exact.same(a, b) is same
    assert (exact.digest(a) == exact.digest(b)) is same


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(JSON, JSON)
def test_canonical_bytes_are_equal_exactly_when_the_values_are(a, b):
    assert exact.same(exact.parse(exact.encode(a)), a)
    assert (exact.canonical(a) == exact.canonical(b)) is exact.same(a, b)
