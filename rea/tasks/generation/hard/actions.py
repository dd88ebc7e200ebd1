"""Edits that set no column: an action such as closing, a delete, a new comment or a new row."""

from rea.errors import ReaError
from rea.model.state import RETIRED, Entity
from rea.tasks.generation import expectations, sentences
from rea.tasks.generation.choices import Choice, Unfit, one_of
from rea.tasks.generation.hard import moves
from rea.tasks.generation.hard.filters import field
from rea.tasks.generation.hard.invention import suffix_for, with_suffix
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.rows import tested_inputs
from rea.tasks.generation.hard.setters import Edit
from rea.tasks.generation.hard.vocabulary import NOTES
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.generation.wording import as_noun
from rea.tasks.portable.patterns import matches, value_at
from rea.tasks.rehearsal import Rehearsal
from rea.values import paths, pointers
from rea.values.english import listed, literal
from rea.values.pointers import ABSENT

_SEQUELS = ("next", "spare", "review", "trial")


def action(topic: Topic, write: Write) -> Edit:
    stage, row = topic.tables.stage, topic.random.choice(topic.table.rows)
    try:
        step = moves.acting(write, row, "", None, is_idle=False).step
        outcome = Rehearsal(topic.tables.twin, stage.ignored, stage.ordered).play(step)
    except ReaError:
        raise Unfit from None
    if outcome is None or len(outcome.direct) != 1 or outcome.direct[0].verb != "update":
        raise Unfit
    at, value = expectations.of_action(write.plan, outcome.direct[0])
    if not (topic.table.shows(at) or pointers.split(at) == [RETIRED]):
        raise Unfit

    def move(row: Entity) -> Move:
        return moves.acting(write, row, at, value, is_idle=matches(value, value_at(row.fields, at), {}))

    return Edit(sentences.acting(write, "it", at, value), move, at, (Need(topic.table.scope),))


def deletion(write: Write) -> Edit:
    return Edit(sentences.deleting(write, "it"), lambda row: moves.deleting(write, row))


def is_about(stage: Stage, write: Write, type: str) -> bool:
    """Whether the write makes a note, such as a comment, for a row of the type; and needs nothing more."""
    if write.plan.effect != "create" or write.plan.is_assumed or write.plan.type == type:
        return False
    needed = [input for input in write.inputs if input.member.required]
    naming = [input for input in needed if input.target and input.target[0] == type and input.place]
    is_child = stage.names.parent_of.get(write.plan.type, ("",))[0] == type
    is_placed = is_child or (len(naming) == 1 and not paths.parameters(write.plan.type))
    return (
        is_placed
        and all(input in naming or _is_prose(input) for input in needed)
        and any(map(_is_prose, write.inputs))
    )


def _is_prose(input: Input) -> bool:
    return input.name in PROSE and bool(input.place) and not (input.distance or input.member.by_convention)


def note(topic: Topic, write: Write) -> Edit:
    names, type, text = topic.tables.stage.names, write.plan.type, topic.random.choice(NOTES)
    prose = max(filter(_is_prose, write.inputs), key=lambda input: input.member.required)

    def move(row: Entity) -> Move:
        naming = ((i, i.target[1]) for i in write.inputs if i.member.required and i.target)
        choices = [Choice(prose, text, ""), *(Choice(i, row.fields.get(key), "") for i, key in naming)]
        collection = names.collection_under(type, row) if paths.parameters(type) else type
        if collection is None:
            raise Unfit
        return moves.creating(topic, write, row, collection, choices)

    order = f"add one new {names.noun[type]} with the {as_noun(prose.name)} {literal(text)}"
    return Edit(order, move)


def follow_up(topic: Topic, write: Write) -> Edit:
    """A new row beside each, with a title made from its own, and some values that are the same."""
    table, random = topic.table, topic.random
    columns = {
        i.place: column for i in tested_inputs(write) if i.place and (column := table.column_at(i.place))
    }
    inputs = [i for i in tested_inputs(write) if i.place in columns and not i.distance and i.mode == "set"]
    title = one_of([i for i in inputs if columns[i.place] is table.title], random)
    shared = [i for i in inputs if i is not title and table.is_shared(columns[i.place])]
    same = [i for i in shared if i.member.required or columns[i.place].at == table.scope.parent_at]
    same += random.sample(optional := [i for i in shared if i not in same], min(len(optional), 1))
    if any(i.member.required and i is not title and i not in same for i in write.inputs):
        raise Unfit
    suffix = suffix_for(table.title_of(random.choice(table.rows)), random.choice(_SEQUELS))

    def move(row: Entity) -> Move:
        choices = [Choice(title, with_suffix(table.title_of(row), suffix), "")]
        choices += [Choice(i, i.held_in(row.fields), "") for i in same]
        if not table.is_titled(row) or choices[0].value in table.titled:
            raise Unfit
        if any(choice.value in (ABSENT, None, "", []) for choice in choices):
            raise Unfit
        return moves.creating(topic, write, row, row.collection, choices)

    given = [f"the same {field(table.title)} with {literal(suffix)} at the end"]
    given += [f"the same {field(columns[i.place])}" for i in same]
    order = f"create another {table.noun} that is given only {listed(given)}"
    return Edit(order, move, "", (topic.need(table.title, *(columns[i.place] for i in same)),))
