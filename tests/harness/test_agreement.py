import pytest

from harness import programs, snapshots
from harness.agreement import merged, require_recorded_agreement
from harness.census import tally
from harness.errors import HarnessError
from harness.showcases import named
from tests.support.showcases import copy_of

KINTO = named("kinto")


def compared(*probes):
    return programs.rea_json("compare", KINTO.capture, "--replay-only", "--probe", *probes)


@pytest.fixture(scope="module")
def comparison():
    return compared(*KINTO.probes)


def test_separate_comparisons_add_up_to_a_joint_one(comparison):
    def by_name(document):
        return document | {"tools": {tool["name"]: tool for tool in document["tools"]}}

    assert by_name(merged([compared(probe) for probe in KINTO.probes])) == by_name(comparison)


@pytest.mark.parametrize(("change", "passes"), [(-1, True), (0, True), (1, False)])
def test_one_step_below_the_recorded_agreement_fails(comparison, tmp_path, change, passes):
    showcase = copy_of("kinto", tmp_path)
    snapshots.write(showcase.agreement_file, tally(comparison) | {"agree": comparison["agree"] + change})
    if passes:
        assert require_recorded_agreement(showcase, comparison) is None
    else:
        with pytest.raises(HarnessError, match=r"steps agree, and .* These differ:\n  probe-crud"):
            require_recorded_agreement(showcase, comparison)
