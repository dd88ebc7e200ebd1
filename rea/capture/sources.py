"""The ways in: a file or its bytes, to Evidence or to unredacted exchanges."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from rea.capture import har
from rea.capture.evidence import HAR, admit, capture_evidence, decode_evidence
from rea.capture.exchanges import read_entries
from rea.capture.packing import read_file, unpack
from rea.capture.records import Capture, Exchange
from rea.capture.secrets.kept import Kept
from rea.capture.secrets.redaction import redact
from rea.capture.secrets.sensitive import without_sensitive_fields
from rea.errors import BadInput
from rea.values.evidence import Evidence


def read_capture(
    path: Path, *, secrets: Sequence[str] = (), keep: Sequence[str] = (), sensitive_values: Sequence[str] = ()
) -> Evidence:
    """The Evidence of a HAR in any packing, or saved capture Evidence."""
    return _evidence(read_file(path), path.parent, secrets, keep, sensitive_values)


def parse_capture(
    data: bytes,
    *,
    secrets: Sequence[str] = (),
    keep: Sequence[str] = (),
    sensitive_values: Sequence[str] = (),
) -> Evidence:
    """As `read_capture`, for a file's bytes. Bodies saved in files of their own are found only in a zip."""
    return _evidence(data, None, secrets, keep, sensitive_values)


def read_exchanges(path: Path) -> tuple[Exchange, ...]:
    """A HAR's exchanges in file order, credentials and all. For sending again, never for storing."""
    unpacked = unpack(read_file(path), path.parent)
    return read_entries(har.entries(har.read_document(unpacked.text)), unpacked.attachment).exchanges


def _evidence(
    data: bytes, folder: Path | None, secrets: Sequence[str], keep: Sequence[str], sensitive: Sequence[str]
) -> Evidence:
    if any(isinstance(values, str) for values in (secrets, keep, sensitive)):
        raise BadInput("secrets, places to keep and sensitive values are lists of strings, not one string")
    unpacked = unpack(data, folder)
    document = har.read_document(unpacked.text)
    if document.evidence_id is None:
        reading = read_entries(har.entries(document), unpacked.attachment)
        capture = redacted_capture(
            Capture(HAR, (), reading.warnings), reading.exchanges, secrets, sensitive, keep
        )
        parameters = {"secrets": len(secrets), "sensitive_values": len(sensitive)}
        return capture_evidence(capture, hashlib.sha256(data).hexdigest(), parameters)
    saved = decode_evidence(unpacked.text)
    if keep and any(map(Kept(keep).covers, admit(saved).redactions)):
        raise BadInput("the Evidence no longer holds the values to keep; give --keep when you make it")
    return _with_more_secrets(saved, secrets, sensitive) if secrets or sensitive else saved


def _with_more_secrets(saved: Evidence, secrets: Sequence[str], sensitive: Sequence[str]) -> Evidence:
    capture = admit(saved)
    exchanges = [Exchange(record, record.path) for record in capture.records]
    parameters = {**saved.parameters, "secrets": len(secrets), "sensitive_values": len(sensitive)}
    capture = redacted_capture(capture, exchanges, secrets, sensitive)
    return capture_evidence(capture, saved.subject["digest"], parameters)


def redacted_capture(
    base: Capture,
    exchanges: Sequence[Exchange],
    secrets: Sequence[str],
    sensitive: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> Capture:
    """`base` with the exchanges as its records, and with no secret left anywhere."""
    if sensitive:
        exchanges = [without_sensitive_fields(exchange, sensitive) for exchange in exchanges]
    redacted = redact(exchanges, [*secrets, *sensitive], keep)
    return Capture(
        base.format,
        redacted.records,
        (*map(redacted.scrub, base.warnings), *redacted.warnings),
        tuple(sorted({*map(redacted.scrub, base.redactions), *redacted.places})),
        tuple(sorted({*base.credential_parameters, *redacted.parameters})),
    )
