"""Text that is built around other values, such as a URL that ends in the new id."""

import itertools
import re
from collections.abc import Iterator, Sequence

from rea.errors import Refusal
from rea.rules.expression import Constant, Expression, Node, Scope
from rea.rules.inputs import Own
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_AUTHORITY = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#]*")
_NUMBERED_WORD = re.compile(r"[#/][a-z]{3,}(\d+)$")  # as in `#comment7`
_MOST_PLACES = 5
_MOST_TEMPLATES = 64


class Template(Node, frozen=True, tag="template"):
    parts: tuple[Expression, ...]

    def produce(self, scope: Scope) -> Json:
        values = [part.produce(scope) for part in self.parts]
        if any(value is ABSENT or value is None for value in values):
            raise Refusal(f"{scope.name} is {self.in_words()}, and a part is missing", "missing_field")
        return "".join(map(exact.spell, values))

    def fits(self, value: Json, scope: Scope) -> bool:
        if not self.is_generated():
            return Expression.fits(self, value, scope)
        try:
            pieces = [
                r"[\w-]+" if p.generates else re.escape(exact.spell(p.produce(scope))) for p in self.parts
            ]
        except Refusal:
            return False
        return type(value) is str and re.fullmatch("".join(pieces), value) is not None

    def operands(self) -> tuple[Expression, ...]:
        return self.parts

    def in_words(self) -> str:
        pieces = (p.value if isinstance(p, Constant) else f"{{{p.in_words()}}}" for p in self.parts)
        return f'the text "{"".join(pieces)}"'


class Joined(Node, frozen=True, tag="joined"):
    """The parts that are there, spelled out and joined. With none, it is left out too."""

    parts: tuple[Expression, ...]
    separator: str = ""

    def produce(self, scope: Scope) -> Json:
        values = [value for part in self.parts if (value := part.produce(scope)) is not ABSENT]
        return self.separator.join(map(exact.spell, values)) if values else ABSENT

    def operands(self) -> tuple[Expression, ...]:
        return self.parts

    def in_words(self) -> str:
        return ", then ".join(part.in_words() for part in self.parts)


def token_spans(text: str, token: str) -> list[tuple[int, int]]:
    """Where the token stands apart in the text. A URL's host and a dotted number hold no tokens."""
    if not token or token not in text:
        return []
    authority = _AUTHORITY.match(text)
    start = authority.end() if authority and "://" not in token else 0
    dotted = (r"(?<!\d\.)", r"(?!\.\d)") if token.isdecimal() else ("", "")
    pattern = re.compile(rf"(?<![^\W_]){dotted[0]}{re.escape(token)}(?![^\W_]){dotted[1]}")
    return [match.span() for match in pattern.finditer(text, start)]


def around(text: str, holes: Sequence[tuple[tuple[int, int], Expression]]) -> Template:
    parts: list[Expression] = []
    done = 0
    for (start, end), expression in sorted(holes, key=lambda hole: hole[0]):
        parts += [Constant(text[done:start]), expression]
        done = end
    parts.append(Constant(text[done:]))
    return Template(tuple(part for part in parts if part != Constant("")))


def _places(text: str, sources: Sequence[tuple[Expression, str]]) -> dict[tuple[int, int], list[Expression]]:
    """The spans that some source could fill; where two overlap, the longer stands."""
    places: dict[tuple[int, int], list[Expression]] = {}
    for source, token in sorted(sources, key=lambda pair: -len(pair[1])):
        for span in token_spans(text, token):
            if span in places or all(span[1] <= start or end <= span[0] for start, end in places):
                places.setdefault(span, []).append(source)
    return places


def around_generated(value: Json, scope: Scope) -> Iterator[Expression]:
    """`scope.fields` holds the generated values. A small number counts only where it last stands."""
    if type(value) is not str:
        return
    sources = [(Own(pointers.join([name])), exact.spell(made)) for name, made in scope.fields.items()]
    places = _places(value, sources)
    last = {found[0]: span for span, found in sorted(places.items(), key=lambda place: place[0])}
    holes = [(s, found[0]) for s, found in places.items() if s[1] - s[0] >= 4 or last[found[0]] == s]
    if holes:
        yield around(value, holes)


def around_any(text: str, sources: Sequence[tuple[Expression, str]]) -> Iterator[Template]:
    """Every template of the text over the sources, those that explain the most first."""
    spans = _places(text, sources)
    if ending := _NUMBERED_WORD.search(text):
        spans |= {ending.span(1): [source for source, token in sources if token == ending[1]]}
    places = list(spans.items())[:_MOST_PLACES]
    choices = itertools.product(*([*found[:3], None] for _, found in places))
    for choice in sorted(choices, key=lambda chosen: chosen.count(None))[:_MOST_TEMPLATES]:
        holes = [(span, source) for (span, _), source in zip(places, choice, strict=True) if source]
        if holes:
            yield around(text, holes)
