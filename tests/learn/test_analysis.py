"""The state view as Evidence: its parents, its id and its budget."""

import re

import pytest
from msgspec.structs import replace

import rea
from rea.capture.evidence import SCENARIO, admit, capture_evidence
from rea.capture.sources import parse_capture
from rea.learn.analysis import manifest_evidence, state_evidence
from rea.learn.options import Options
from tests.support.notes import CREATE, NOTES, create, note, started, whole_life
from tests.support.tape import Learned, Raw, Tape

CORE = Options(rules="core")


def test_the_view_is_inferred_evidence_that_states_its_unknowns():
    learned = whole_life().learned()
    assert learned.evidence.basis == "inferred"
    assert re.fullmatch(r"ev_[0-9a-f]{64}", learned.evidence.evidence_id)
    assert learned.evidence == whole_life().learned().evidence
    assert learned.evidence.subject == parse_capture(whole_life().har()).subject
    subjects = [unknown.partition(":")[0] for unknown in learned.result["unknowns"]]
    assert subjects == ["authorization", "response semantics", "write effects"]


@pytest.mark.parametrize("derive", [manifest_evidence, state_evidence])
def test_both_views_refuse_the_same_parents_in_the_same_order(derive):
    sensitive = parse_capture(started().har(), sensitive_values=["Note 2"])
    mismatched = replace(sensitive, subject=sensitive.subject | {"digest": "0"})
    foreign = replace(mismatched, normalized_result={"format": "pcap"})
    for parent, code in (
        (foreign, "unsupported_format"),
        (mismatched, "subject_mismatch"),
        (sensitive, "sensitive_values_unretained"),
    ):
        with pytest.raises(rea.BadInput) as caught:
            derive(parent, CORE)
        assert caught.value.code == code


def scenario(*, response_bodies):
    tape = started(timed=False)
    create(tape, {"title": "Note 3"}, note(3))
    capture = replace(admit(parse_capture(tape.har())), format=SCENARIO)
    return capture_evidence(capture, "0" * 64, {"response_bodies": response_bodies})


def test_a_scenario_is_a_parent_if_it_kept_response_bodies():
    learned = Learned(state_evidence(scenario(response_bodies=True), CORE))
    assert (learned.result["timeline"], learned.verdict(CREATE)) == ("record-order", "served")
    with pytest.raises(rea.BadInput, match="response bodies"):
        state_evidence(scenario(response_bodies=False), CORE)


@pytest.mark.parametrize(
    ("calls", "size", "charged"),
    [(1, 20_000, "parsing a body"), (30, 2_000, "keeping the entities"), (500, 0, "grouping the records")],
)
def test_records_bodies_and_kept_values_are_charged(calls, size, charged):
    tape = Tape()
    for id in range(calls):
        tape.get(f"{NOTES}/{id}", note(id, "x " * (size // 2)))
    with pytest.raises(rea.OverLimit, match=f"{charged}.* 0.1 MiB budget"):
        tape.learned(budget_mib=0.1)


def test_a_body_that_is_never_decoded_costs_nothing():
    tape = started()
    tape.get("/app.js", Raw("x" * 2**21, "text/javascript"))
    assert len(tape.learned(budget_mib=0.1).entities) == 2
