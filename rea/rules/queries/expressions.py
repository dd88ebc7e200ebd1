"""Filter expressions in one parameter: `done = false && (rank > 2 || title ~ 'x')`, also in words."""

import re
from collections.abc import Sequence

from rea.rules.queries.fields import Field, dotted
from rea.rules.queries.operators import MEANINGS, Meaning, RowCheck, row_check, row_lookup
from rea.rules.queries.rows import Lookup
from rea.values.words import squash

_MAX_TOKENS = 200
_TOKEN = re.compile(
    r"""\s*('(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.)*"|&&|\|\||=[a-z]{2,4}=|\??[!<>=~]+|[()\[\],;]"""
    r"""|[^\s'"&|!<>=~?()\[\],;]+)"""
)
_OPENERS = {"(": ")", "[": "]"}


def expression_check(text: str, fields: Sequence[Field], folded: bool) -> RowCheck:
    """Whether a row satisfies the expression. Raises `ValueError` for one that cannot be read."""
    parser = _Parser(_tokens(text.strip()), fields, folded)
    check = parser.alternatives()
    if parser.ahead:
        raise ValueError(f"has an unexpected `{parser.ahead[-1]}`")
    return check


def expression_lookup(text: str, fields: Sequence[Field], folded: bool) -> Lookup | None:
    """That of the first comparison, where every row must satisfy it."""
    parser = _Parser(_tokens(text.strip()), fields, folded)
    parser.alternatives()
    return row_lookup(*parser.comparisons[0]) if parser.is_conjunction else None


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    at = 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if not match or len(tokens) == _MAX_TOKENS:
            raise ValueError(f"cannot be read from character {at + 1}")
        tokens.append(match[1])
        at = match.end()
    return tokens


def _literal(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", r"\1", token[1:-1].replace(token[0] * 2, token[0]))


class _Parser:
    def __init__(self, tokens: list[str], fields: Sequence[Field], folded: bool) -> None:
        self.folded = folded  # whether `like` and `~` ignore case
        self.ahead = tokens[::-1]
        self.comparisons: list[tuple[Meaning, list[Field], list[str]]] = []
        self.is_conjunction = True
        self.fields = {squash(dotted(field.path)): field for field in reversed(fields)}

    def alternatives(self) -> RowCheck:
        checks = [self._conjunction()]
        while self._skip("||", "or"):
            self.is_conjunction = False
            checks.append(self._conjunction())
        return lambda row: any(check(row) for check in checks)

    def _conjunction(self) -> RowCheck:
        checks = [self._term()]
        while self._skip("&&", "and", ";", ","):
            checks.append(self._term())
        return lambda row: all(check(row) for check in checks)

    def _term(self) -> RowCheck:
        if self._skip("not", "!"):
            self.is_conjunction = False
            inner = self._term()
            return lambda row: not inner(row)
        if self._skip("("):
            inner = self.alternatives()
            self._expect(")")
            return inner
        name = self._take()
        if self._skip("("):  # contains(title, 'x')
            field = self._field(self._take())
            self._expect(",")
            check = self._comparison(field, self._meaning(name))
            self._expect(")")
            return check
        field, negated = self._field(name), self._skip("not")
        meaning = self._meaning(self._take())
        negated = negated or self._skip("not")
        return self._comparison(field, meaning._replace(negated=meaning.negated != negated))

    def _comparison(self, field: Field, meaning: Meaning) -> RowCheck:
        tokens = [self._take()]
        if closer := _OPENERS.get(tokens[0]):
            tokens = [self._take()]
            while self._skip(","):
                tokens.append(self._take())
            self._expect(closer)
        if meaning.operator == "equals" and tokens[0].lower() in ("null", "''", '""'):
            meaning, tokens = Meaning("present", meaning.negated), ["false"]
        if tokens[0][0] in "@$":
            raise ValueError(f"takes literal values, not `{tokens[0]}`")
        self.comparisons.append((meaning, [field], [_literal(token) for token in tokens]))
        return row_check(*self.comparisons[-1])

    def _field(self, name: str) -> Field:
        if field := self.fields.get(squash(name)):
            return field
        known = ", ".join(sorted(dotted(field.path) for field in self.fields.values())[:20])
        raise ValueError(f"names `{name}`, which is not among the fields {known}")

    def _meaning(self, token: str) -> Meaning:
        if meaning := MEANINGS.get(token) or MEANINGS.get(squash(token)):
            is_exact = not self.folded and meaning.operator == "like" and squash(token) != "ilike"
            return meaning._replace(folded=False) if is_exact else meaning
        raise ValueError(f"has the unknown operator `{token}`")

    def _take(self) -> str:
        if not self.ahead:
            raise ValueError("ends too early")
        return self.ahead.pop()

    def _skip(self, *tokens: str) -> bool:
        return bool(self.ahead) and self.ahead[-1].lower() in tokens and bool(self.ahead.pop())

    def _expect(self, token: str) -> None:
        if not self._skip(token):
            raise ValueError(f"lacks a `{token}`")
