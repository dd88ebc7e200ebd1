"""The ways in: a file or its bytes, to Evidence or to unredacted exchanges."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rea.capture import har
from rea.capture.evidence import HAR, admit, capture_evidence, decode_evidence
from rea.capture.exchanges import read_entries
from rea.capture.packing import read_file, unpack
from rea.capture.records import Capture, Exchange
from rea.capture.secrets.kept import Kept
from rea.capture.secrets.redaction import Redacted, Redactor, redact, redact_together
from rea.capture.secrets.sensitive import without_sensitive_fields
from rea.errors import BadInput
from rea.values.evidence import Evidence


@dataclass(frozen=True)
class Source:
    """A file that has been read, and whose credentials are yet to be taken out."""

    digest: str
    exchanges: Sequence[Exchange] = ()
    warnings: tuple[str, ...] = ()
    saved: Evidence | None = None  # in place of the exchanges, when the file is Evidence


def read_capture(
    path: Path, *, secrets: Sequence[str] = (), keep: Sequence[str] = (), sensitive_values: Sequence[str] = ()
) -> Evidence:
    """The Evidence of a HAR in any packing, or saved capture Evidence."""
    return evidence_of([read_source(read_file(path), path.parent)], secrets, keep, sensitive_values)[0]


def parse_capture(
    data: bytes,
    *,
    secrets: Sequence[str] = (),
    keep: Sequence[str] = (),
    sensitive_values: Sequence[str] = (),
) -> Evidence:
    """As `read_capture`, for a file's bytes. Bodies saved in files of their own are found only in a zip."""
    return evidence_of([read_source(data, None)], secrets, keep, sensitive_values)[0]


def read_exchanges(path: Path) -> tuple[Exchange, ...]:
    """A HAR's exchanges in file order, credentials and all. For sending again, never for storing."""
    unpacked = unpack(read_file(path), path.parent)
    return read_entries(har.entries(har.read_document(unpacked.text)), unpacked.attachment).exchanges


def read_source(data: bytes, folder: Path | None) -> Source:
    """`folder` is where the bodies lie that were saved in files of their own."""
    unpacked = unpack(data, folder)
    document = har.read_document(unpacked.text)
    if document.evidence_id is not None:
        saved = decode_evidence(unpacked.text)
        return Source(saved.subject.get("digest", ""), saved=saved)
    reading = read_entries(har.entries(document), unpacked.attachment)
    return Source(hashlib.sha256(data).hexdigest(), reading.exchanges, reading.warnings)


def evidence_of(
    sources: Sequence[Source], secrets: Sequence[str], keep: Sequence[str], sensitive: Sequence[str] = ()
) -> list[Evidence]:
    """The Evidence of each source. They are redacted as one: none keeps what another shows to be secret."""
    if any(isinstance(values, str) for values in (secrets, keep, sensitive)):
        raise BadInput("secrets, places to keep and sensitive values are lists of strings, not one string")
    for saved in (source.saved for source in sources if source.saved):
        if keep and any(map(Kept(keep).covers, admit(saved).redactions)):
            raise BadInput("the Evidence no longer holds the values to keep; give --keep when you make it")
        if len(sources) == 1 and not (secrets or sensitive):
            return [saved]
    bases, recordings = zip(*(_contents(source, sensitive) for source in sources), strict=True)
    redacted = redact_together(recordings, Redactor([*secrets, *sensitive], keep))
    counts = {"secrets": len(secrets), "sensitive_values": len(sensitive)}
    return [
        capture_evidence(
            _filled(base, each), source.digest, (source.saved.parameters if source.saved else {}) | counts
        )
        for source, base, each in zip(sources, bases, redacted, strict=True)
    ]


def redacted_capture(
    base: Capture, exchanges: Sequence[Exchange], secrets: Sequence[str], keep: Sequence[str] = ()
) -> Capture:
    """`base` with the exchanges as its records, and with no secret left anywhere."""
    return _filled(base, redact(exchanges, secrets, keep))


def _contents(source: Source, sensitive: Sequence[str]) -> tuple[Capture, Sequence[Exchange]]:
    if source.saved:
        base = admit(source.saved)
        exchanges: Sequence[Exchange] = [Exchange(record, record.path) for record in base.records]
    else:
        base, exchanges = Capture(HAR, (), source.warnings), source.exchanges
    return base, [without_sensitive_fields(each, sensitive) for each in exchanges] if sensitive else exchanges


def _filled(base: Capture, redacted: Redacted) -> Capture:
    return Capture(
        base.format,
        redacted.records,
        tuple(dict.fromkeys((*map(redacted.scrub, base.warnings), *redacted.warnings))),
        tuple(sorted({*map(redacted.scrub, base.redactions), *redacted.places})),
        tuple(sorted({*base.credential_parameters, *redacted.parameters})),
    )
