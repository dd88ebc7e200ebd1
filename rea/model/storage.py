"""A model as JSON. Each later format version adds one step that lifts the version before it."""

import re
from typing import Any

import msgspec

from rea.errors import BadInput
from rea.model.model import MODEL_VERSION, Model
from rea.rules.expression import Expression
from rea.rules.tables import EXPRESSIONS
from rea.values import exact


def dump(model: Model) -> bytes:
    return exact.encode(model) + b"\n"


def is_model(data: bytes) -> bool:
    return re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"rea_model"\s*:', data) is not None


def load(data: bytes) -> Model:
    document = exact.parse_unchecked(data.removeprefix(b"\xef\xbb\xbf"))
    version = document.get("rea_model") if type(document) is dict else None
    if type(version) is not int:
        raise BadInput("this is not a saved model: it has no `rea_model` version")
    if version != MODEL_VERSION:
        raise BadInput(
            f"this model has format version {version}, and this rea reads version {MODEL_VERSION}; "
            "upgrade rea to open it"
        )
    try:
        return msgspec.convert(document, Model, dec_hook=_expression)
    except msgspec.ValidationError as error:
        raise BadInput(f"this model is damaged: {error}") from None


def _expression(wanted: type, data: Any) -> Expression:
    tag = data.get("op") if type(data) is dict else None
    for kind in EXPRESSIONS:
        if kind.__struct_config__.tag == tag:
            return msgspec.convert(data, kind, dec_hook=_expression)
    raise ValueError(f"unknown expression {tag!r}")
