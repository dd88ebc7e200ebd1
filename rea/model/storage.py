"""A model as JSON. Each format version has one step that lifts the version before it."""

import re
from collections.abc import Callable
from itertools import chain
from typing import Any

import msgspec

from rea.errors import BadInput
from rea.model import version_1
from rea.model.bounds import bound_faults
from rea.model.integrity import Faults, reference_faults
from rea.model.model import MODEL_VERSION, Model
from rea.model.structs import structs_in, unknown_members
from rea.rules.expression import Expression, quoted
from rea.rules.tables import EXPRESSIONS
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

# A recording holds bodies as strings, where quotes are escaped, so only a member's name can match.
_VERSION_MEMBER = re.compile(rb'"rea_model"\s*:')


_LIFTS: dict[int, Callable[[JsonObject], JsonObject]] = {1: version_1.lift}


def dump(model: Model) -> bytes:
    return exact.encode(model) + b"\n"


def is_model(data: bytes) -> bool:
    return _VERSION_MEMBER.search(data) is not None


def load(data: bytes) -> Model:
    document = _current(exact.parse_file(data))
    try:
        model = msgspec.convert(document, Model, dec_hook=read_expression)
    except msgspec.ValidationError as error:
        raise BadInput(f"this model is damaged: {error}") from None
    for pointer, problem in _faults(model, document):
        raise BadInput(f"this model is damaged: {quoted(pointer, 200)} {problem}")
    return model


def _faults(model: Model, document: JsonObject) -> Faults:
    for at, struct, saved in structs_in(model, document):
        for name in unknown_members(struct, saved):
            yield at + pointers.join([name]), "is not a known member"
        for member, problem in chain(reference_faults(struct, model), bound_faults(struct)):
            yield f"{at}/{member}", problem


def _current(document: Json) -> JsonObject:
    """The document, lifted to today's version."""
    version = document.get("rea_model") if type(document) is dict else None
    if type(version) is not int or version < 1:
        raise BadInput("this is not a saved model: it has no `rea_model` version")
    if version > MODEL_VERSION:
        raise BadInput(
            f"this model has format version {version}, and this rea reads up to version {MODEL_VERSION}; "
            "upgrade rea to open it"
        )
    lifted: JsonObject = document
    for older in range(version, MODEL_VERSION):
        lifted = _LIFTS[older](lifted)
    return lifted


def read_expression(wanted: type, data: Any) -> Expression:
    tag = data.get("op") if type(data) is dict else None
    for kind in EXPRESSIONS:
        if kind.__struct_config__.tag == tag:
            return msgspec.convert(data, kind, dec_hook=read_expression)
    raise ValueError(f"unknown expression {quoted(tag)}")
