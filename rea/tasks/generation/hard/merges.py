"""Duplicates, known by a mark after the title, are merged into their originals."""

import re
from collections.abc import Iterator

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard import moves
from rea.tasks.generation.hard.computations import can_be_shared, taking
from rea.tasks.generation.hard.edits import pointing
from rea.tasks.generation.hard.filters import field, naming
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic, place_of
from rea.tasks.generation.hard.requests import Request, Work, placed
from rea.tasks.generation.hard.rows import writes_of
from rea.tasks.generation.hard.selections import Selection, Slip, select
from rea.tasks.generation.hard.setters import Setter, setters
from rea.tasks.generation.hard.vocabulary import COPY
from rea.values.english import listed, literal

_MARK = re.compile(rf"(?i)( \({COPY}\)|[-_]{COPY})$")
_MOST_MOVES = 16


def merge(topic: Topic) -> Request:
    table, random = topic.table, topic.random
    marks = {title: found[0] for title in table.titled if (found := _MARK.search(title))}
    copies = {
        table.titled[title].id: table.titled.get(title.removesuffix(mark)) for title, mark in marks.items()
    }
    marked = [row for row in table.rows if _MARK.search(table.title_of(row))]
    delete = one_of(writes_of(topic.tables.stage, table.scope.type, "delete")[:1], random)
    is_few = len(marked) < 8 and not table.standing and random.random() < 0.3
    selection = Selection(table, ()) if is_few else select(topic, range(1, 9), among=marked)
    chosen = [row for row in selection.rows() if row in marked]
    originals = [original.id for row in chosen if (original := copies.get(row.id))]
    titles = {table.title_of(row).casefold() for row in (*table.rows, *table.hidden)}
    is_unclear = any(
        not copies.get(row.id) and _MARK.sub("", table.title_of(row)).casefold() in titles for row in chosen
    )
    if not originals or len(set(originals)) < len(originals) or is_unclear or set(originals) & copies.keys():
        raise Unfit

    kinds = ("category", "amount", "date", "reference", "text")
    carried = [s for s in setters(topic, *kinds) if can_be_shared(topic, s)]
    carried = random.sample(carried, min(len(carried), 1))
    holders = list(_holders(topic))[:1]

    def merging(copy: Entity, original: Entity) -> Iterator[Move]:
        for setter in carried:
            if setter.column.of(copy) is None:
                raise Unfit
            yield taking(topic, setter, copy)(original)
        for there, setter in holders:
            names_copy = naming(there, setter.column, copy)
            yield from map(
                pointing(there, setter, original), filter(names_copy, there.table.rows) if names_copy else ()
            )
        yield moves.deleting(delete, copy)

    def work(slip: Slip) -> Work:
        found: list[Move] = []
        for row in (row for row in selection.rows(slip) if row in marked):
            if original := copies.get(row.id):
                found += merging(row, original)
            elif slip == "exception":  # It only looks like a copy.
                found.append(moves.deleting(delete, row))
        if slip is None and len(found) > _MOST_MOVES:
            raise Unfit
        return Work(found)

    steps = [f"the original takes the duplicate's {field(setter.column)}" for setter in carried]
    steps += [
        f"every {there.table.noun} that has the duplicate as its {field(setter.column)} "
        "gets the original instead"
        for there, setter in holders
    ]
    endings = " or ".join(map(literal, sorted(set(marks.values()))))
    text = placed(topic, f"some {table.nouns} were entered twice. ")
    text += f"A duplicate has exactly the {field(table.title)} of another {table.noun}"
    text += f"{place_of(topic.tables, table).words}, its original, with {endings} after it. "
    links = [f"the {field(column)}" for column in table.telling if column.kind == "reference"]
    text += f"The two may differ in any other field{f', even in {links[0]}' if links else ''}. "
    text += f"Merge {'every duplicate' if selection.tests else 'them all'}{selection.words}: "
    text += f"{listed([*steps, 'the duplicate is deleted'])}."
    if selection.is_listed:
        text += " The conditions are about the duplicate, and not about its original."
    text += selection.postscript
    needs = [*selection.needs, topic.need(table.title, *(setter.column for setter in carried))]
    needs += [Need(there.table.scope, (setter.column.at,)) for there, setter in holders]
    has_stray: set[Slip] = {"exception"} if len(originals) < len(chosen) else set()
    return Request(topic, text, work, tuple(needs), selection.slips | has_stray)


def _holders(topic: Topic) -> Iterator[tuple[Topic, Setter]]:
    """The references to the table's rows that can be pointed elsewhere, in tables of the same place."""
    places = ("", place_of(topic.tables, topic.table).words)
    for table in topic.tables.by_scope.values():
        there = topic.about(table)
        for setter in setters(there, "reference") if table is not topic.table and not table.hidden else ():
            is_ours = setter.column.link and setter.column.link.target == topic.table.scope.type
            if is_ours and place_of(topic.tables, table).words in places:
                yield there, setter
