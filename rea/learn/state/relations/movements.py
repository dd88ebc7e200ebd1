"""Totals that are told by how they move: a balance that falls by each payment, whatever it started at."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rea.engine.links import names, weight
from rea.learn.observations.observer import Write
from rea.learn.resources.history import History
from rea.learn.resources.nouns import noun_of
from rea.learn.state.relations.aggregates import sums_over
from rea.model.state import Counter, Entity, Link
from rea.rules.numbers import decimal_of
from rea.values import exact, words
from rea.values.exact import JsonObject

_MOST_WRITES = 40


def moving_counters(link: Link, writes: Sequence[Write], history: History) -> Iterator[Counter]:
    """Each needs two creates of a holder, between reads of its target; a sum needs two amounts as well."""
    steps = list(_steps(link, writes, history))
    fields = dict.fromkeys(name for _, before, after in steps for name in before if name in after)
    for field in (name for name in fields if not words.names_identity(name)):
        moves = [
            (holder, now - was)
            for holder, before, after in steps
            if (was := decimal_of(before.get(field))) is not None
            and (now := decimal_of(after.get(field))) is not None
        ]
        amounts = {move for _, move in moves}
        if len(moves) < 2 or Decimal(0) in amounts:
            continue
        candidates = [Counter(field)] if words.akin(field, noun_of(link.holder)) else []
        if len(amounts) > 1:
            rows = [holder.fields for holder, _ in moves]
            candidates += [*sums_over(field, rows), *sums_over(field, rows, subtracts=True)]
        fitting = (c for c in candidates if all(weight(c, holder) == move for holder, move in moves))
        yield from filter(None, [next(fitting, None)])


def _steps(
    link: Link, writes: Sequence[Write], history: History
) -> Iterator[tuple[Entity, JsonObject, JsonObject]]:
    """Each new holder, with its target as the reads on either side showed it."""
    near = [w for w in writes if w.key and w.key[0] in (link.holder, link.target) and not w.follows]
    creates = [w for w in near if w.effect == "create" and w.after and w.key and w.key[0] == link.holder]
    targets = {exact.spell(s.fields.get(link.key)): s.key for s in history.of_type[link.target] if s.fields}
    for write in creates[:_MOST_WRITES]:
        for name in _named_by(write, link) & targets.keys():
            before = history.last_before(targets[name], write.event)
            after = next(history.after(targets[name], write.event), None)
            if before and before.fields and after and after.fields:
                between = (w for w in near if before.read.index < w.event.index < after.read.index)
                if all(w is write or not _may_reach(w, link, targets[name]) for w in between):
                    assert write.key and write.after
                    yield Entity(*write.key, write.after), before.fields, after.fields


def _named_by(write: Write, link: Link) -> set[str]:
    assert write.key
    return set(map(exact.spell, names(link, Entity(*write.key, write.after or {}))))


def _may_reach(write: Write, link: Link, target: tuple[str, str, str]) -> bool:
    if write.key == target or not write.key or write.key[0] != link.holder:
        return write.key == target
    named = _named_by(write, link)
    return not named or target[2] in named
