"""The envelope around every analysis result."""

from typing import Literal

import msgspec

from rea.values import exact
from rea.values.exact import Json, JsonObject

EVIDENCE_VERSION = 1
Basis = Literal["observed", "derived", "inferred"]


class Evidence(msgspec.Struct, frozen=True):
    evidence_id: str
    version: int
    operation: str
    parameters: JsonObject
    subject: JsonObject  # the source's `format` and `digest`
    basis: Basis
    limitations: list[str]
    normalized_result: JsonObject


def seal(
    *,
    operation: str,
    parameters: JsonObject,
    subject: JsonObject,
    basis: Basis,
    limitations: list[str],
    result: Json,
) -> Evidence:
    """Evidence whose id is a digest of its content, so the same input has the same id anywhere."""
    content = {
        "version": EVIDENCE_VERSION,
        "operation": operation,
        "parameters": parameters,
        "subject": subject,
        "basis": basis,
        "limitations": limitations,
        "normalized_result": result,
    }
    plain = msgspec.json.decode(exact.encode(content))
    return Evidence(evidence_id="ev_" + exact.digest(plain), **plain)
