"""`rea.toml`, read and checked. Whatever is wrong with it, now or while learning, names its line."""

import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from rea.capture.packing import read_file, unpack
from rea.capture.records import Record
from rea.capture.secrets.kept import SecretPlace
from rea.errors import BadInput, Mistake
from rea.learn.hints.corrections import Corrections, json_schema
from rea.rules.expression import quoted
from rea.values import exact, paths
from rea.values.exact import Json

Keys: TypeAlias = Sequence[str | int]  # the way to a value in the file

_EXPECTED = {
    "name": "must be letters, digits, _ and -, start with a letter, and be short enough for model APIs",
    "routes": 'must be paths such as "/api/shops/{shop}", in which a parameter is a whole segment',
}


@dataclass(frozen=True)
class CorrectionsFile:
    path: Path = Path()
    text: str = ""
    says: Corrections = field(default_factory=Corrections)

    def with_secrets(
        self, secrets: Sequence[str], keep: Sequence[str]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The secrets and the places to keep, each with those of this file."""
        return (*secrets, *map(SecretPlace, self.says.secrets.replace)), (*keep, *self.says.secrets.keep)

    def place(self, at: Keys) -> str:
        return f"{self.path}, line {_line_of(self.text, at)}"

    def mistake(self, at: Keys, problem: str) -> Mistake:
        return Mistake(f"{self.place(at)}: {problem}")

    def unknown(self, at: Keys, name: str, kind: str, known: Iterable[str]) -> Mistake:
        names = list(known)
        close = get_close_matches(name, names, 1)
        remedy = f"did you mean {quoted(close[0], 200)}?" if close else f"there are: {_some(names)}"
        return self.mistake(at, f"{quoted(name, 200)} is no {kind}; {remedy}")

    def contradicted(self, at: Keys, record: Record, how: str) -> Mistake:
        call = f"{record.method} {paths.with_query(record.path, record.query)}"
        error = self.mistake(at, f"record {record.ordinal}, {call}, contradicts this: {how}")
        error.code, error.record = "contradicted_correction", record.ordinal
        return error

    def json(self, at: Keys, value: Any) -> Json:
        """TOML has no null, and has dates and numbers that JSON lacks."""
        if type(value) is dict:
            is_null = exact.same(value, {"null": True})
            return None if is_null else {name: self.json(at, each) for name, each in value.items()}
        if type(value) is list:
            return [self.json(at, each) for each in value]
        try:
            exact.check(value)
        except BadInput:
            raise self.mistake(at, f"JSON cannot hold {value}; put it in quotes") from None
        return value


def read_corrections(path: Path) -> CorrectionsFile:
    # It is slow to import, and most twins have no such file.
    from jsonschema import Draft4Validator, Draft202012Validator

    try:
        text = str(unpack(read_file(path)).text, "utf-8")
        document = tomllib.loads(text)
    except UnicodeDecodeError:
        raise Mistake(f"{path} is not UTF-8; save it as that") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = str(error).replace("end of document", f"line {len(text.splitlines())}, the last")
        raise Mistake(f"{path} is not valid TOML: {problem}") from None
    file = CorrectionsFile(path, text)
    # Since draft 4, JSON Schema has taken 404.0 for an integer.
    checkers = Draft202012Validator(json_schema()), Draft4Validator(json_schema())
    for fault in (fault for checker in checkers for fault in checker.iter_errors(document)):
        at = list(fault.absolute_path)
        if fault.validator == "additionalProperties" and isinstance(fault.schema, dict):
            known = fault.schema["properties"]
            name = next(name for name in fault.instance if name not in known)
            raise file.unknown([*at, name], name, "key of this table", known)
        key = next(step for step in reversed(at) if isinstance(step, str))
        problem = f" {_EXPECTED[key]}" if fault.validator == "pattern" else f": {fault.message}"
        if at[-2:-1] == ["fields"] and fault.validator == "type":
            problem = f" needs a rule, as in fields.{key}.value or fields.{key}.default"
        raise file.mistake(at, key + problem)
    try:
        return CorrectionsFile(path, text, msgspec.convert(document, Corrections))
    except msgspec.ValidationError as error:  # Such as `version = 1.0`, which equals 1.
        raise Mistake(f"{path}: {error}") from None


def _line_of(text: str, at: Keys) -> int:
    """`tomllib` keeps no positions, so this finds the statement with which the file first has the value."""
    lines, done = text.split("\n"), 0
    for end in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            found: Any = tomllib.loads("\n".join(lines[:end]) + "\n")
            with suppress(LookupError):
                for step in at:
                    found = found[step]
                # An array may take several lines.
                holding = (n for n in range(done, end) if type(found) is str and found in lines[n])
                return next(holding, done) + 1
            done = end
    return len(lines)


def _some(names: Sequence[str]) -> str:
    return (", ".join(names[:12]) + " and more" * (len(names) > 12)) or "none"
