"""A hypothesis for the number that places a new entity last among its siblings."""

import itertools
from collections.abc import Iterator, Sequence

from rea.learn.hints.fields import POSITION_WORDS
from rea.learn.search.question import Question
from rea.rules.expression import Expression
from rea.rules.series import NextPosition
from rea.values import basis, exact, pointers, words
from rea.values.exact import JsonObject

_MOST_ROWS = 200
_MOST_SKIPPED = 100  # places before the first entity; a number that starts further on is a counter


def last_place(question: Question) -> Iterator[Expression]:
    """Siblings are the widest group in which no two of the first entities share a place."""
    setting, sample, name = question.setting, question.sample, question.sample.scope.name
    if not setting.creating or setting.in_reply or setting.at != pointers.join([name]):
        return
    if type(sample.value) not in (int, float) or POSITION_WORDS.isdisjoint(words.words(name)):
        return
    rows = list(map(basis.plain, itertools.islice(sample.scope.world.siblings({}), _MOST_ROWS)))
    if not all(type(row.get(name)) in (int, float) for row in rows):
        return
    plain = [other for other in setting.own if type(sample.scope.fields.get(other)) not in (dict, list)]
    for per in (chosen for size in range(3) for chosen in itertools.combinations(plain, size)):
        groups = _places(rows, name, per)
        steps = {b - a for group in groups for a, b in itertools.pairwise(group)}
        if steps and 0 not in steps:
            first = min(group[0] for group in groups)
            if first <= min(steps) * _MOST_SKIPPED:
                yield NextPosition(min(steps), first, per)


def _places(rows: Sequence[JsonObject], name: str, per: tuple[str, ...]) -> list[list[int | float]]:
    groups: dict[bytes, list[int | float]] = {}
    for row in rows:
        groups.setdefault(exact.canonical([row.get(field) for field in per]), []).append(row[name])
    return list(map(sorted, groups.values()))
