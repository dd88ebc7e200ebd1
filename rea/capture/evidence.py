"""A capture as Evidence, and the admission of that Evidence as a view's parent."""

import msgspec

from rea.capture.records import Capture
from rea.errors import BadInput
from rea.values.evidence import EVIDENCE_VERSION, Evidence, seal
from rea.values.exact import JsonObject

HAR = "har"
SCENARIO = "browser-scenario"
_OPERATIONS = {HAR: "inspect_web_network_capture", SCENARIO: "capture_browser_scenario"}
_LIMITATIONS = (
    "Only the recorded calls were observed.",
    "Request headers, cookies, pages and assets are not retained.",
    "Credentials are replaced by placeholders; other recorded data may still be private.",
)


def capture_evidence(capture: Capture, source_digest: str, parameters: JsonObject) -> Evidence:
    return seal(
        operation=_OPERATIONS[capture.format],
        parameters=parameters,
        subject={"format": capture.format, "digest": source_digest},
        basis="observed",
        limitations=[*_LIMITATIONS, *capture.warnings],
        result={"source_digest": source_digest, **msgspec.to_builtins(capture)},
    )


def decode_evidence(text: bytes | memoryview) -> Evidence:
    """Saved Evidence. Whether it is a capture's, and unchanged, is for `admit` to say."""
    try:
        document = msgspec.json.decode(text, type=JsonObject)
        _require_known_version(document.get("version"))
        return msgspec.convert(document, Evidence)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"the Evidence is damaged ({error}); make it again from the recording") from None


def _require_known_version(version: object) -> None:
    if type(version) is int and version > EVIDENCE_VERSION:
        raise BadInput(
            f"the Evidence has version {version} and this rea reads up to {EVIDENCE_VERSION}; upgrade rea",
            "unsupported_version",
        )


def admit(parent: Evidence) -> Capture:
    """The capture that the Evidence holds, or the first reason that no view may rest on it."""
    _require_known_version(parent.version)
    result = parent.normalized_result
    if (result.get("format"), parent.operation) not in list(_OPERATIONS.items()):
        raise BadInput(
            "the Evidence is in the format of neither a HAR nor a browser scenario; "
            "give the recording itself, or the output of `rea view capture`",
            "unsupported_format",
        )
    if parent.subject != {"format": result["format"], "digest": result.get("source_digest")}:
        raise BadInput(
            "the Evidence's subject digest does not match its capture; inspect the recording again",
            "subject_mismatch",
        )
    if parent.parameters.get("sensitive_values"):
        raise BadInput(
            "the capture was inspected with sensitive_values, which drops the fields that hold them; "
            "inspect it again without, and name secrets with --secret",
            "sensitive_values_unretained",
        )
    if result["format"] == SCENARIO and not parent.parameters.get("response_bodies"):
        raise BadInput(
            'the scenario did not keep response bodies; run it again with "response_bodies": true',
            "response_bodies_not_selected",
        )
    return _unchanged_capture(parent)


def _unchanged_capture(parent: Evidence) -> Capture:
    try:
        capture = msgspec.convert(parent.normalized_result, Capture)
        resealed = seal(
            operation=parent.operation,
            parameters=parent.parameters,
            subject=parent.subject,
            basis=parent.basis,
            limitations=parent.limitations,
            result=parent.normalized_result,
        )
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise BadInput(f"the Evidence is damaged ({error}); make it again from the recording") from None
    if resealed.evidence_id != parent.evidence_id:
        raise BadInput(
            "the Evidence was changed after it was made: its id is not the digest of its content; "
            "make it again from the recording",
            "evidence_changed",
        )
    return capture
