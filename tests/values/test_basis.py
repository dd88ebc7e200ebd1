import pytest

from rea.values import basis
from rea.values.basis import UNKNOWN, Assumed


@pytest.mark.parametrize(
    ("marked", "plain", "unknown", "assumed"),
    [
        ({"a": 1, "b": [{}]}, {"a": 1, "b": [{}]}, (), ()),
        ({"a/b": UNKNOWN, "c": {"d": Assumed(None)}}, {"c": {"d": None}}, ("/a~1b",), ("/c/d",)),
        ({"a": Assumed({"b": UNKNOWN})}, {"a": {}}, ("/a/b",), ("/a",)),
        ([{"a": UNKNOWN, "b": 1}, {"a": UNKNOWN, "b": UNKNOWN}], [{"b": 1}, {}], ("/*/a", "/1/b"), ()),
        ({"a": [Assumed(1), 2]}, {"a": [1, 2]}, (), ("/a/0",)),
    ],
)
def test_marks_go_out_of_a_value_and_back_in(marked, plain, unknown, assumed):
    assert basis.separated(marked) == (plain, (unknown, assumed))
    assert basis.marked(plain, unknown, assumed) == marked


def test_an_array_with_an_unknown_element_is_unknown_whole():
    assert basis.separated({"a": [1, UNKNOWN]}) == ({}, (("/a",), ()))


def test_a_long_array_is_named_by_few_pointers():
    rows = [{"id": n, "a": UNKNOWN if n else 5, "b": Assumed(1) if n else 1} for n in range(300)]
    plain, marks = basis.separated(rows)
    assert marks == (("/*/a",), ("/*/b",))
    assert plain[0] == {"id": 0, "b": 1}


def test_a_part_has_no_better_basis_than_the_whole():
    value = {"a": Assumed({"b": 1}), "c": UNKNOWN}
    assert (basis.get(value, "/a/b"), basis.get(value, "/c/d")) == (Assumed(1), UNKNOWN)
