import pytest

from rea.errors import OverLimit
from rea.values.budget import MIB, Budget


def test_the_limit_is_96_mib_and_a_refused_charge_costs_nothing():
    budget = Budget()
    budget.charge(96 * MIB - 1, "most")
    with pytest.raises(OverLimit, match=r"two bytes .* 96 MiB .* --budget-mib") as caught:
        budget.charge(2, "two bytes")
    assert caught.value.code == "resource_constraint"
    budget.charge(1, "the last byte")


def test_temporary_bytes_are_charged_first_and_given_back():
    budget = Budget(1)
    with budget.temporarily(MIB, "a body"), pytest.raises(OverLimit):
        budget.charge(1, "more")
    assert budget.used == 0
