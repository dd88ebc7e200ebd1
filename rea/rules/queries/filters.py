"""What one argument does to the set of rows."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from rea.rules.queries.expressions import expression_check, expression_lookup
from rea.rules.queries.fields import Field, dotted
from rea.rules.queries.operators import MEANINGS, PHRASES, Meaning, Operator, RowCheck, row_check, row_lookup
from rea.rules.queries.rows import Lookup, Rows, Test, kept
from rea.values import basis, exact
from rea.values.exact import JsonObject

Syntax: TypeAlias = Literal["plain", "words", "symbol", "dot", "colon", "expression"]

PREFIXES: dict[Syntax, re.Pattern[str]] = {
    "symbol": re.compile(r"()(>=|<=|><|!=|!~|[<>=~!^$])(.+)", re.DOTALL),
    "dot": re.compile(r"(not\.)?([a-z]+)\.(.*)", re.DOTALL),
    "colon": re.compile(r"(\$?not:)?\$?([a-z]+):(.*)", re.DOTALL),
}
_PREFIX_EXAMPLES = {"symbol": "`>=5`, `!x` or `~text`", "dot": "`eq.x` or `gte.5`", "colon": "`gte:5`"}
_SEARCHES = ("contains", "like")  # the operators that a flag can change
_FINGERPRINT_LENGTH = 12
_QUOTED_OR_WORD = re.compile(r'"([^"]+)"|(\S+)')


class Condition(Struct, frozen=True, omit_defaults=True):
    """A fixed demand on a row: the field holds one of the values or, with none given, is set."""

    field: Field
    values: tuple[str, ...] = ()
    negated: bool = False

    def check(self) -> RowCheck:
        meaning = Meaning("equals" if self.values else "present", self.negated)
        return row_check(meaning, [Field(self.field.path)], self.values or ["true"])

    def test(self) -> Test:
        return Test(self, self.check())

    def opposite(self) -> "Condition":
        return Condition(self.field, self.values, not self.negated)

    def describe(self) -> str:
        return f"`{dotted(self.field.path)}` is {'not ' * self.negated}{' or '.join(self.values) or 'set'}"


class Match(Struct, frozen=True, omit_defaults=True):
    """A comparison of the caller's values with any of some fields."""

    fields: tuple[Field, ...]
    operator: Operator = "equals"
    negated: bool = False
    folded: bool = False
    every: bool = False  # several values must all match, not just one
    separator: str = ""  # between several values in one text
    syntax: Syntax = "plain"

    def check(self, texts: Sequence[str], manner: Operator | None = None) -> RowCheck:
        """Whether a row matches. Raises `ValueError`, saying what is expected, for unusable texts."""
        if self._is_expression(manner):
            checks = [expression_check(text, self.fields, self.folded) for text in texts]
        else:
            checks = [row_check(meaning, self.fields, some) for meaning, some in self._read(texts, manner)]
        return checks[0] if len(checks) == 1 else lambda row: all(check(row) for check in checks)

    def test(self, texts: Sequence[str], manner: Operator | None) -> Test:
        def lookup() -> Lookup | None:
            if self._is_expression(manner):
                return expression_lookup(texts[0], self.fields, self.folded)
            meaning, some = self._read(texts, manner)[0]
            return row_lookup(meaning, self.fields, some)

        return Test((self, tuple(texts), manner), self.check(texts, manner), lookup)

    def _is_expression(self, manner: Operator | None) -> bool:
        return self.syntax == "expression" and not (manner and self.operator in _SEARCHES)

    def _read(self, texts: Sequence[str], manner: Operator | None) -> list[tuple[Meaning, Sequence[str]]]:
        """The comparisons that a row must all satisfy."""
        meaning = Meaning(self.operator, self.negated, self.folded, self.every)
        if manner and self.operator in _SEARCHES:
            return [(meaning._replace(operator=manner), texts)]
        if self.syntax == "words":
            terms = [quoted or word for text in texts for quoted, word in _QUOTED_OR_WORD.findall(text)]
            return [(meaning._replace(every=True), terms)]
        if self.syntax in PREFIXES and any(prefix_of(text, self.syntax) for text in texts):
            return [self._prefixed(meaning, text) for text in texts]
        return [(meaning, self._split(texts))]

    def _split(self, texts: Sequence[str]) -> Sequence[str]:
        return [part for text in texts for part in text.split(self.separator)] if self.separator else texts

    def _prefixed(self, plain: Meaning, text: str) -> tuple[Meaning, Sequence[str]]:
        meaning, rest = prefix_of(text, self.syntax) or (plain, text)
        if meaning.operator == "equals" and rest in ("null", "*"):
            return Meaning("present", meaning.negated), [str(rest == "*")]
        if meaning.operator not in ("equals", "between"):
            return meaning, [rest]
        if self.syntax == "dot":
            listed = rest[:1] + rest[-1:] in ("()", "{}")
            return meaning, [v.strip('"') for v in rest[1:-1].split(",")] if listed else [rest]
        return meaning, re.split("[,|]", rest)

    def describe(self) -> str:
        if self.syntax == "expression":
            return "Keeps rows that satisfy an expression over their fields"
        fields = " or ".join(f"`{dotted(field.path)}`" for field in self.fields)
        subject = "each word of the value" if self.syntax == "words" else "the value"
        notes = [
            f"{'Drops' if self.negated else 'Keeps'} rows whose {fields} {PHRASES[self.operator]} {subject}"
        ]
        if self.folded:
            notes.append("in any case")
        if self.separator and self.operator != "between":
            notes.append(f"or {'all' if self.every else 'any'} of several joined by `{self.separator}`")
        if self.syntax in PREFIXES:
            notes.append(f"with an operator first as in {_PREFIX_EXAMPLES[self.syntax]}")
        return ", ".join(notes)


def prefix_of(text: str, syntax: Syntax) -> tuple[Meaning, str] | None:
    """The operator that a value starts with, and the rest of the value."""
    match = PREFIXES[syntax].fullmatch(text)
    if not match or not (meaning := MEANINGS.get(match[2])):
        return None
    if syntax == "dot" and match[2] == "like":  # this dialect spells the folded one `ilike`
        meaning = meaning._replace(folded=False)
    return meaning._replace(negated=meaning.negated != bool(match[1])), match[3]


class Outcome(Struct, frozen=True):
    """The rows that a recorded value kept and dropped for no known reason, each by its `fingerprint`."""

    kept: tuple[str, ...]
    dropped: tuple[str, ...]

    def of(self, rows: Rows) -> Rows:
        """Raises `ValueError` if one of the rows is new or has changed."""
        is_kept = dict.fromkeys(self.kept, True) | dict.fromkeys(self.dropped, False)

        def check(row: JsonObject) -> bool:
            if (verdict := is_kept.get(fingerprint(row))) is None:
                raise ValueError("follows no known rule, so it cannot judge a row that has been written")
            return verdict

        return kept(Test(self, check), rows)


def fingerprint(row: JsonObject) -> str:
    return exact.digest(basis.plain(row))[-_FINGERPRINT_LENGTH:]


class Filter(Struct, frozen=True, omit_defaults=True):
    match: Match | None = None  # for any value that is not named
    named: dict[str, tuple[Condition, ...]] = {}  # values that stand for a class of rows, or for all
    lifts_defaults: bool = False
    rivals: tuple[Match, ...] = ()  # fit the capture as well; a call on which they differ is refused
    doubts: tuple[Match, ...] = ()  # fit the capture as well, but convention speaks against them
    recorded: tuple[str, ...] = ()  # the values that the capture explains
    unexplained: tuple[str, ...] = ()  # those that it does not
    outcomes: dict[str, Outcome] = {}  # by value, in place of a rule

    @property
    def is_evidenced(self) -> bool:
        """Whether a call used it on these rows. An expression is a language that all of an API speaks."""
        return bool(self.recorded) or (self.match is not None and self.match.syntax == "expression")

    def describe(self) -> str:
        parts = [self.match.describe()] if self.match else []
        for value, conditions in self.named.items():
            effect = " and ".join(condition.describe() for condition in conditions)
            plain = "lists every row" if self.lifts_defaults or self.match else "changes nothing"
            parts.append(f"`{value or '(empty)'}` {f'keeps rows whose {effect}' if effect else plain}")
        parts += [f"`{value}` keeps the rows that it was recorded to" for value in self.outcomes]
        return "; ".join(parts) + "."
