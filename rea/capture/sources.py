"""The ways in: a file or its bytes, to Evidence or to unredacted exchanges."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from rea.capture import har
from rea.capture.evidence import HAR, capture_evidence, decode_evidence
from rea.capture.exchanges import read_entries
from rea.capture.packing import read_file, unpack
from rea.capture.records import Capture, Exchange
from rea.values.evidence import Evidence


def read_capture(
    path: Path, *, secrets: Sequence[str] = (), sensitive_values: Sequence[str] = ()
) -> Evidence:
    """The Evidence of a HAR in any packing, or saved capture Evidence."""
    return _evidence(read_file(path), path.parent, secrets, sensitive_values)


def parse_capture(
    data: bytes, *, secrets: Sequence[str] = (), sensitive_values: Sequence[str] = ()
) -> Evidence:
    """As `read_capture`, for a file's bytes. Bodies saved in files of their own are found only in a zip."""
    return _evidence(data, None, secrets, sensitive_values)


def read_exchanges(path: Path) -> tuple[Exchange, ...]:
    """A HAR's exchanges in file order, credentials and all. For sending again, never for storing."""
    unpacked = unpack(read_file(path), path.parent)
    return read_entries(har.entries(har.read_document(unpacked.text)), unpacked.attachment).exchanges


def _evidence(data: bytes, folder: Path | None, secrets: Sequence[str], sensitive: Sequence[str]) -> Evidence:
    unpacked = unpack(data, folder)
    document = har.read_document(unpacked.text)
    if document.evidence_id is not None:
        return decode_evidence(unpacked.text)
    reading = read_entries(har.entries(document), unpacked.attachment)
    capture = Capture(HAR, tuple(exchange.record for exchange in reading.exchanges), reading.warnings)
    parameters = {"secrets": len(secrets), "sensitive_values": len(sensitive)}
    return capture_evidence(capture, hashlib.sha256(data).hexdigest(), parameters)
