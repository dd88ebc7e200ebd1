"""A task before it is proved: its words, what it rests on, and what comes of it, rightly done or not."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic, place_of
from rea.tasks.generation.hard.selections import Selection, Slip
from rea.tasks.generation.hard.setters import Edit
from rea.tasks.task import Step
from rea.values.english import capitalised
from rea.values.exact import Json

# A change may alter the totals, the ranks or the links by which the rows are chosen.
BEFOREHAND = "go by how things stand before you change anything"

_OPENINGS = (
    ("go through the {nouns}{which}.", "each one"),
    ("this is about the {nouns}{which}.", "each of them"),
    ("some {nouns} need attention, namely those{which}.", "each one"),
)
# Each applies to rows that are already chosen, so none could seem to alter a mean or a count.
_EXCEPTIONS = (
    "Leave alone any of them {test}.",
    "Of those, the ones {test} must stay as they are.",
    "Any among them {test} must not be changed.",
)


class Work(Struct, frozen=True):
    moves: list[Move] = []
    answer: Json = None

    @property
    def writes(self) -> list[Step]:
        return [move.step for move in self.moves if not move.is_idle]


Doing: TypeAlias = Callable[[Slip], Work]


class Request(Struct, frozen=True, dict=True):
    topic: Topic
    text: str
    work: Doing
    needs: tuple[Need, ...]
    slips: set[Slip]  # each must fail
    selection: Selection | None = None  # the rows that it changes

    @cached_property
    def right(self) -> Work:
        return self.work(None)

    def keeps_apart_from(self, other: "Request") -> bool:
        """Whether neither changes a row that the other changes or names."""
        changed = [{move.row.key for move in one.right.moves} for one in (self, other)]
        named = [{need.named.key for need in one.needs if need.named} for one in (self, other)]
        return changed[0].isdisjoint(changed[1] | named[1]) and changed[1].isdisjoint(named[0])

    @property
    def depth(self) -> int:
        """About how many facts have to be put together."""
        return len(self.needs)


def with_terms(request: Request) -> Request:
    """The prompt, followed by what it means by the words that it coins."""
    definitions = {need.definition: need.term for need in request.needs if need.term}
    if len(set(definitions.values())) < len(definitions):
        raise Unfit  # One word would have two meanings.
    return replace(request, text="\n\n".join([request.text, *definitions]))


def together(parts: list[Request]) -> Request:
    """Several requests in one prompt. Each must change rows of its own, so that none undoes another."""
    if len(parts) == 1:
        return parts[0]

    def work(slip: Slip) -> Work:
        works = (part.work(slip if slip in part.slips else None) for part in parts)
        return Work([move for one in works for move in one.moves])

    text = f"I have several jobs for you. Work out each as if it were the only one, and {BEFOREHAND}."
    text += "".join(f"\n\nJob {number}. {part.text}" for number, part in enumerate(parts, 1))
    needs = tuple(need for part in parts for need in part.needs)
    return Request(parts[0].topic, text, work, needs, {slip for part in parts for slip in part.slips})


def placed(topic: Topic, sentence: str) -> str:
    """The table's place goes first, where no test can seem to be about it."""
    place = place_of(topic.tables, topic.table).words.strip()
    return capitalised(f"{place}, {sentence}" if place else sentence)


def ordering(topic: Topic, selection: Selection, edit: Edit) -> str:
    table, random = topic.table, topic.random
    if not selection.exception and random.random() < 0.5:
        sentence = edit.done_to(f"every {table.noun}{selection.words}")
    else:
        opening, each = random.choice(_OPENINGS)
        sentence = opening.format(nouns=table.nouns, which=selection.words)
        order = edit.done_to("each of the others" if selection.exception else each)
        sentence += f"{excepting(topic, selection)} {capitalised(order)}"
    return placed(topic, f"{sentence}.") + selection.postscript


def excepting(topic: Topic, selection: Selection) -> str:
    if selection.exception is None:
        return ""
    return " " + topic.random.choice(_EXCEPTIONS).format(test=selection.exception.words)


def move_of(edit: Edit, row: Entity, slip: Slip) -> Move:
    return (edit.mistaken if slip == "lookalike" and edit.mistaken else edit.move)(row)


def slips_of(*edits: Edit) -> set[Slip]:
    return {"lookalike" for edit in edits if edit.mistaken}


def editing(topic: Topic, selection: Selection, edit: Edit) -> Request:
    def work(slip: Slip) -> Work:
        return Work([move_of(edit, row, slip) for row in selection.rows(slip)])

    text, needs = ordering(topic, selection, edit), (*selection.needs, *edit.needs)
    return Request(topic, text, work, needs, selection.slips | slips_of(edit), selection)
