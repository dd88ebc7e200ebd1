"""Counters and lists that an entity keeps of those that refer to it, such as a project's `open_issues`."""

import itertools
from collections.abc import Iterator, Sequence

from rea.engine.draft import Draft
from rea.engine.links import names, weight
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.hints.fields import COUNTER_WORDS, STATUS_WORDS
from rea.learn.resources.nouns import noun_of
from rea.model.model import Model
from rea.model.state import Counter, Entity, Key, Link
from rea.rules.numbers import decimal_of
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject

_MOST_ROWS = 300
_MOST_FACTORS = 8


class Aggregates:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._draft = Draft(model, Store(learned(model)), None)
        self._initial = {type: list(self._draft.store.entities(type)) for type in model.type}

    def _holders_of(self, link: Link) -> dict[Key, list[Entity]]:
        """For each target whose holders are all known, those holders."""
        found: dict[Key, list[Entity]] = {}
        if link.field:
            found = {target.key: [] for target in self._initial[link.target]}
        for type, collection in self._model.listed if not link.field else ():
            if type == link.holder:
                found |= {target.key: [] for target in self.targets(link, Entity(type, collection, "", {}))}
        for holder in self._initial[link.holder]:
            for target in self.targets(link, holder):
                found.get(target.key, []).append(holder)
        return found

    def targets(self, link: Link, holder: Entity) -> list[Entity]:
        found = (
            self._draft.find(link.target, link.key, n, holder.type, holder.collection)
            for n in names(link, holder)
        )
        return [target for target in found if target]

    def counters(self, link: Link) -> Iterator[Counter]:
        holders = self._holders_of(link)
        targets = [target for target in self._initial[link.target] if target.key in holders]
        rows = [entity.fields for entity in self._initial[link.holder]][:_MOST_ROWS]

        def adds_up(counter: Counter) -> bool:
            is_itself = link.holder == link.target and counter.sums == counter.field
            return not is_itself and all(
                sum(weight(counter, holder) for holder in holders[target.key]) == held
                for target in targets
                if (held := decimal_of(target.fields.get(counter.field))) is not None
            )

        for field in dict.fromkeys(n for t in targets for n, v in t.fields.items() if decimal_of(v)):
            candidates = list(_candidates(field, noun_of(link.holder), rows))
            # Where the names say nothing, several totals must, and one of them over several rows.
            totals = {t.key: decimal_of(t.fields[field]) for t in targets if decimal_of(t.fields.get(field))}
            if len(set(totals.values())) > 1 and any(len(holders[key]) > 1 for key in totals):
                candidates += () if words.names_identity(field) else sums_over(field, rows)
            if found := next(filter(adds_up, candidates), None):
                yield found

    def labels(self, link: Link) -> dict[str, str]:
        """Each text that is named for the link, and in which every holder repeats its target."""
        if not link.field or link.member or link.many or link.mirrors:
            return {}
        holders = self._initial[link.holder][:_MOST_ROWS]
        pairs = [(one.fields, target.fields) for one in holders for target in self.targets(link, one)]
        named = {name for own, _ in pairs for name in own if words.nouns(link.field) & words.nouns(name)}
        found: dict[str, str] = {}
        for name in sorted(named - {link.field}):
            shown = [(own[name], target) for own, target in pairs if name in own]
            texts = (theirs for theirs, value in shown[0][1].items() if type(value) is str and value)
            for theirs in sorted(texts, key=lambda theirs: not words.nouns(theirs) <= words.nouns(name)):
                if theirs != link.key and all(target.get(theirs) == value for value, target in shown):
                    found.setdefault(name, theirs)
        return found

    def inverse(self, link: Link, links: Sequence[Link]) -> Link | None:
        """The link by which the targets list their holders in turn, as ids or as copies."""
        holders, id_field = self._holders_of(link), self._model.type[link.holder].id_field

        def lists_its_holders(other: Link, target: Entity) -> bool:
            return set(map(exact.spell, names(other, target))) == {
                holder.id for holder in holders[target.key]
            }

        for other in links:
            mirrors = (other.holder, other.target) == (link.target, link.holder) and other.field != link.field
            if mirrors and other.many and other.key == id_field:
                having = (
                    t for t in self._initial[link.target] if other.field in t.fields and t.key in holders
                )
                if all(lists_its_holders(other, target) for target in having):
                    return other
        return None


def sums_over(field: str, rows: Sequence[JsonObject], *, subtracts: bool = False) -> Iterator[Counter]:
    """Of each amount that the rows have, and then of each product of two."""
    amounts = _amounts(rows)
    yield from (Counter(field, name, subtracts=subtracts) for name in amounts)
    for name, times in itertools.combinations(amounts[:_MOST_FACTORS], 2):
        yield Counter(field, name, times=times, subtracts=subtracts)


def _amounts(rows: Sequence[JsonObject]) -> list[str]:
    numbers = dict.fromkeys(name for row in rows for name, value in row.items() if decimal_of(value))
    return [name for name in numbers if not words.names_identity(name)]


def _candidates(field: str, noun: str, rows: Sequence[JsonObject]) -> Iterator[Counter]:
    own = set(words.words(field))
    counts = words.akin(field, noun) or (own <= COUNTER_WORDS and field != "number")
    conditions: dict[tuple[str, bytes], tuple[str, Json]] = {}
    for row in rows:
        for at, value in pointers.leaves({name: v for name, v in row.items() if type(v) is not list}):
            if at.count("/") <= 2 and (type(value) is bool or (type(value) is str and value.isidentifier())):
                conditions.setdefault((at, exact.canonical(value)), (at, value))
    # A condition that the counter's own name mentions, as `open_issues` does, goes first.
    named = [(at, v) for at, v in conditions.values() if own & set(words.words(at if type(v) is bool else v))]
    states = [(at, v) for at, v in conditions.values() if set(words.words(at)) & STATUS_WORDS]
    if counts or own & COUNTER_WORDS:
        yield from (Counter(field, where=at, equals=value) for at, value in named)
    if counts:
        yield Counter(field)
        yield from (Counter(field, where=at, equals=value) for at, value in states)
    yield from (Counter(field, sums=name) for name in _amounts(rows) if words.akin(field, name))
