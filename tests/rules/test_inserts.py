import pytest

from rea.rules.inserts import FIRST, LAST, Insert, candidates


def rows(*values):
    return [{"at": value} for value in values]


@pytest.mark.parametrize(
    ("rule", "held", "new", "position"),
    [
        (FIRST, (1, 3), 2, 0),
        (LAST, (1, 3), 2, 2),
        (Insert("ascending", "at"), (1, 3), 2, 1),
        (Insert("descending", "at"), (3, 1), 4, 0),
        (Insert("ascending", "at"), ("9", "11"), "10", 1),
        (Insert("ascending", "at"), ("a", "c"), "b", 1),
        (Insert("ascending", "at"), ("2025-01-01T10:00:00Z",), "2025-01-01T11:00:00+02:00", 0),
        (Insert("ascending", "at"), (1, 1), 1, 2),
        (Insert("descending", "at"), (1, 1), 1, 0),
    ],
)
def test_position(rule, held, new, position):
    assert rule.position(rows(*held), {"at": new}) == position


def test_a_sorted_rule_needs_rows_in_its_order_that_all_have_the_field():
    assert [rule.orders(rows(2, 1)) for rule in candidates(["at"])] == [False, True, True, True]
    assert not Insert("ascending", "at").orders([{"at": 1}, {}])
