import hashlib
import json

import msgspec
import pytest
from msgspec.structs import replace

from rea.capture.evidence import admit
from rea.capture.sources import parse_capture, read_capture
from rea.errors import BadInput
from tests.support.har import entry, har

HAR = har(entry("GET /api/notes/classified?by=classified&n=1", [{"owner": "classified"}]), entry(reply=[]))


def test_the_same_bytes_give_the_same_evidence_wherever_they_lie(tmp_path):
    (tmp_path / "a.har").write_bytes(HAR)
    evidence = read_capture(tmp_path / "a.har")
    assert evidence == parse_capture(HAR)
    assert (evidence.operation, evidence.basis) == ("inspect_web_network_capture", "observed")
    assert evidence.subject == {"format": "har", "digest": hashlib.sha256(HAR).hexdigest()}


def test_saved_evidence_reads_back_and_takes_further_secrets():
    evidence = parse_capture(HAR)
    saved = msgspec.json.encode(evidence)
    assert parse_capture(saved) == evidence
    assert admit(parse_capture(saved, secrets=["classified"])) == admit(
        parse_capture(HAR, secrets=["classified"])
    )


def refusal(evidence):
    with pytest.raises(BadInput) as raised:
        admit(evidence)
    return raised.value.code


def test_parents_are_refused_for_format_then_subject_then_sensitive_values():
    sensitive = parse_capture(HAR, sensitive_values=["classified"])
    mismatched = replace(sensitive, subject={"format": "har", "digest": "0" * 64})
    foreign = replace(mismatched, operation="inspect_analysis_view")
    assert [refusal(parent) for parent in (foreign, mismatched, sensitive)] == [
        "unsupported_format",
        "subject_mismatch",
        "sensitive_values_unretained",
    ]


def test_sensitive_values_drop_the_fields_that_hold_them():
    evidence = parse_capture(HAR, sensitive_values=["classified"])
    assert b"classified" not in msgspec.json.encode(evidence)
    record = evidence.normalized_result["records"][0]
    assert (record["url_redacted"], record["query"], record["response"]["text"]) == (True, [["n", "1"]], None)


def test_edited_evidence_is_refused():
    edited = msgspec.json.encode(parse_capture(HAR)).replace(b"owner", b"other")
    assert refusal(parse_capture(edited)) == "evidence_changed"


def test_a_newer_version_is_refused():
    with pytest.raises(BadInput, match=r"version 2 .*upgrade"):
        parse_capture(json.dumps({"evidence_id": "ev_1", "version": 2, "new": True}).encode())
