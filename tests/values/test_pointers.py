import pytest

from rea.values import pointers
from rea.values.pointers import ABSENT


@pytest.mark.parametrize("name", ["a/b", "~1", "", "0"])
def test_any_member_name_has_a_pointer(name):
    at = pointers.join([name, 0])
    assert pointers.split(at) == [name, "0"]
    assert pointers.get({name: ["found"]}, at) == "found"


def test_a_missing_value_is_not_null():
    assert pointers.get({"a": None}, "/a") is None
    assert [pointers.get({"a": [1]}, at) for at in ("/b", "/a/1", "/a/x", "/a/0/0")] == [ABSENT] * 4


def test_put_leaves_its_argument_as_it_was():
    value = {"a": [{"b": 1}], "c": 2}
    assert pointers.put(value, "/a/0/b", 5) == {"a": [{"b": 5}], "c": 2}
    assert pointers.put(value, "/c", ABSENT) == {"a": [{"b": 1}]}
    assert value == {"a": [{"b": 1}], "c": 2}


def test_leaves_come_shallowest_first():
    assert list(pointers.leaves({"a": {"b": 1}, "c": 2})) == [("/c", 2), ("/a/b", 1)]
