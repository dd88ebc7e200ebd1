"""Rows are shared out among a few groups. Where each goes depends on where the earlier ones went."""

from functools import cache
from itertools import pairwise

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.changes import sizes
from rea.tasks.generation.hard.columns import keys_of
from rea.tasks.generation.hard.edits import key_for, listing, pointing
from rea.tasks.generation.hard.phrases import Phrase, Topic
from rea.tasks.generation.hard.rankings import ranking
from rea.tasks.generation.hard.requests import BEFOREHAND, Request, Work, placed
from rea.tasks.generation.hard.selections import Slip, select
from rea.tasks.generation.hard.setters import Mover, Setter, setters
from rea.tasks.generation.hard.tallies import member, tally
from rea.values.english import listed, literal, many

_KINDS = ("category", "reference", "tags", "references")
_MOST_TAKERS = 3


class Taker(Struct, frozen=True):
    key: str
    phrase: Phrase
    move: Mover


def balance(topic: Topic) -> Request:
    table, random = topic.table, topic.random
    setter = one_of([s for s in setters(topic, *_KINDS) if s.input.mode != "remove"], random)
    counted, order = tally(topic, setter.column), ranking(topic)
    starting = cache(counted.totals)
    totals = starting(None)
    # Groups whose totals are close, so that each total has to be exact.
    close = sorted(totals, key=totals.__getitem__)
    count = min(_MOST_TAKERS, len(close) - 1)
    start = random.randint(0, len(close) - count)
    takers = [_taker(topic, setter, key) for key in random.sample(close[start : start + count], count)]
    keys = [taker.key for taker in takers]
    # A row that one of them has already would count twice, or not, as one reads it.
    outside = {row.id: row for row in table.rows if set(keys).isdisjoint(keys_of(setter.column, row))}
    selection = select(topic, sizes(topic), among=list(outside.values()))

    def shared_out(rows: list[Entity], slip: Slip) -> dict[str, int]:
        loads, found = starting(slip).copy(), {}
        for row in rows:
            found[row.id] = min(range(count), key=lambda index: loads[keys[index]])
            loads[keys[found[row.id]]] += counted.figure.of(row, slip)
        return found

    def work(slip: Slip) -> Work:
        rows = [row for row in selection.rows(slip) if row.id in outside]
        shares = order.decide(rows, slip, lambda ordered: shared_out(ordered, slip))
        if slip is None and sum(a != b for a, b in pairwise(shares.values())) < 2:
            raise Unfit
        return Work([takers[shares[row.id]].move(row) for row in rows])

    group, nouns = member(setter.column), table.nouns
    text = placed(topic, f"the {nouns}{selection.words} are to be shared out among these {many(group)}: ")
    text += f"{listed([taker.phrase.words for taker in takers])}. "
    if all(row.id in outside for row in selection.rows()):
        text += f"Take the {nouns} {order.words}. "
    else:
        text += f"Leave alone any that has one of them already. Take the others {order.words}. "
    text += (
        f"Each gets whichever of those {many(group)} has the lowest {counted.term} once the {nouns} "
        "before it have been given theirs. In a tie, it gets the one that I named first."
    )
    if setter.column.is_many:
        text += f" It keeps its other {many(group)}."
    text += f" Apart from that running {counted.term}, {BEFOREHAND}."
    needs = (*selection.needs, *counted.needs, *order.needs, *(n for t in takers for n in t.phrase.needs))
    return Request(topic, text + selection.postscript, work, needs, selection.slips | counted.slips)


def _taker(topic: Topic, setter: Setter, key: str) -> Taker:
    if setter.column.kind == "tags":
        return Taker(key, Phrase(literal(key)), listing(topic, setter, key, is_added=True))
    if setter.column.kind == "category":
        holder = next(row for row in topic.table.rows if setter.column.of(row) == key)
        value = setter.input.held_in(holder.fields)
        return Taker(key, Phrase(literal(key)), setter.giving(topic, lambda _: value))
    target = topic.tables.targets(topic.table, setter.column).get(key)
    if target is None:
        raise Unfit
    phrase = topic.mention(target, role=setter.column.name)
    if setter.column.is_many:
        return Taker(key, phrase, listing(topic, setter, key_for(setter, target), is_added=True))
    return Taker(key, phrase, pointing(topic, setter, target))
