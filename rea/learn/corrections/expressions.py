"""A corrected field's rule, as an expression like any that the learner proposes."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import UNSET

from rea.learn.hints.corrections import FieldCorrection
from rea.learn.hints.corrections_file import CorrectionsFile, Keys
from rea.rules import generated
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Own, Sent
from rea.rules.structures import Table, case_of
from rea.rules.templates import Template
from rea.rules.transforms import Increment, Transform
from rea.values import clocks, pointers
from rea.values.exact import Json

_SOURCES = ("value", "member", "field", "template", "generate")
_USUAL_CLOCK = clocks.ClockFormat("iso", "T", 0, "Z")


def expression_of(
    file: CorrectionsFile, at: Keys, says: FieldCorrection, recorded: Sequence[Json]
) -> Expression | None:
    """None for a default alone. `recorded` are values of the field, whose form a generated one takes."""
    given = [name for name in _SOURCES if getattr(says, name) is not UNSET]
    if len(given) > 1 or not (given or says.has_default):
        raise file.mistake(at, f"give a default, or one of {', '.join(_SOURCES)}")
    if given not in (["member"], ["field"]) and (says.transform or says.cases):
        raise file.mistake(at, "transform and cases need a member or a field to work on")
    if says.value is not UNSET:
        return Constant(file.json(at, says.value))
    if says.template:
        pieces = enumerate(re.split(r"\{([^{}]+)\}", says.template))
        return Template(tuple(Own(_pointer(text)) if n % 2 else Constant(text) for n, text in pieces if text))
    if says.generate:
        return _generator(says.generate, recorded)
    if not (name := says.member or says.field):
        return None
    rule: Expression = Sent(_pointer(name)) if says.member else Own(_pointer(name))
    if says.transform:
        rule = Transform(rule, says.transform)
    if says.cases:
        # TOML's keys are text, so `2` stands for the number as well as for the text.
        values = {key: Constant(file.json(at, value)) for key, value in says.cases.items()}
        others = {key: value for key, value in values.items() if re.fullmatch(r"-?\d+|true|false", key)}
        rule = Table(rule, {**{case_of(key): value for key, value in values.items()}, **others})
    return rule


def _pointer(name: str) -> str:
    return name if name.startswith("/") else pointers.join([name])


def _generator(kind: str, recorded: Sequence[Json]) -> Expression:
    if kind == "now":
        readings = filter(None, (clocks.read(value, dates=True) for value in recorded))
        formats = Counter(reading.format for reading in readings)
        return generated.Clock(
            max(formats, key=formats.__getitem__, default=_USUAL_CLOCK), 0, len(formats) > 1
        )
    if kind == "uuid":
        return generated.Uuid(upper=any(type(value) is str and value.isupper() for value in recorded))
    if kind == "sequence":
        return generated.Sequence(prefix="" if str in map(type, recorded) else None)
    return Increment()
