"""Edits whose value the prompt does not give: it is another row's, or is worked out from the row's own."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.edits import plain_edit
from rea.tasks.generation.hard.figures import Figure, score
from rea.tasks.generation.hard.invention import DAY, suffix_for, with_suffix
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.hard.selections import Slip
from rea.tasks.generation.hard.setters import Edit, Mover, Setter, setters
from rea.tasks.generation.naming import PROSE, TITLES
from rea.values import clocks
from rea.values.english import capitalised, literal
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_MARKS = ("done", "checked", "retired", "moved", "paused")


def any_edit(topic: Topic, avoiding: tuple[str, ...] = ()) -> Edit:
    """Mostly one whose value is given. Some rows take no other change than a new title."""
    if topic.random.random() < 0.9:
        with suppress(Unfit):
            return plain_edit(topic, avoiding)
    return computed(topic, avoiding)


def copied(topic: Topic, avoiding: tuple[str, ...]) -> Edit:
    """`set its author to that of the book "Dune"`."""
    kinds = ("category", "amount", "date", "reference", "text")
    options = [s for s in setters(topic, *kinds) if s.column.at not in avoiding and can_be_shared(topic, s)]
    setter = one_of(options, topic.random)
    source = topic.to_name([row for row in topic.table.rows if setter.column.of(row) is not None])
    phrase, lookalike = topic.mention(source, setter.column), topic.lookalike(source)
    needs = (topic.need(setter.column), *phrase.needs)
    mistaken = taking(topic, setter, lookalike) if lookalike else None
    order = f"set {setter.its} to that of {phrase.words}"
    return Edit(order, taking(topic, setter, source), setter.column.at, needs, mistaken)


def can_be_shared(topic: Topic, setter: Setter) -> bool:
    """Whether rows may have the value in common, as some do. A flag would be guessed."""
    is_tree = setter.column.link is not None and setter.column.link.target == topic.table.scope.type
    is_own = setter.input.mode != "set" or setter.column is topic.table.title or is_tree
    return not is_own and topic.table.is_shared(setter.column, fewest=3)


def taking(topic: Topic, setter: Setter, source: Entity) -> Mover:
    return setter.giving(topic, lambda _: setter.input.held_in(source.fields))


def noting(topic: Topic, figure: Figure) -> tuple[Edit, Callable[[Slip], Mover]]:
    """`set its description to "Load: N", with its load in place of N`; and how each slip does it."""
    read = {at for need in figure.needs if need.scope == topic.table.scope for at in need.places}
    options = [s for s in setters(topic, "text") if s.column.name in PROSE and s.column.at not in read]
    setter = one_of([s for s in options if s.input.mode == "set" and not s.input.distance], topic.random)
    label = capitalised(figure.name)

    def mover(slip: Slip) -> Mover:
        return setter.giving(topic, lambda row: f"{label}: {figure.of(row, slip)}")

    order = f'set {setter.its} to "{label}: N", with its {figure.name} in place of N'
    needs, mistaken = (topic.need(setter.column), *figure.needs), "lookalike" in figure.slips
    return Edit(order, mover(None), setter.column.at, needs, mover("lookalike") if mistaken else None), mover


def scored(topic: Topic) -> Edit:
    return noting(topic, score(topic))[0]


def computed(topic: Topic, avoiding: tuple[str, ...] = ()) -> Edit:
    """`raise its price by 5`."""
    found = (
        s for s in setters(topic, "amount", "date", "text") if s.input.mode == "set" and not s.input.distance
    )
    options = [
        s
        for s in found
        if s.column.at not in avoiding and (s.column.kind != "text" or s.column.name in TITLES)
    ]
    setter = one_of(options, topic.random)
    step, own = topic.random.randint(2, 14), topic.table.title_of(topic.random.choice(topic.table.rows))
    suffix = suffix_for(own, topic.random.choice(_MARKS))
    orders = {
        "amount": f"{topic.random.choice(('raise', 'increase'))} {setter.its} by {step}",
        "date": f"move {setter.its} {step} days later",
        "text": f"put {literal(suffix)} at the end of {setter.its}",
    }
    greatest = (
        max((setter.column.measure(row) or 0 for row in topic.table.rows), default=0)
        if setter.column.kind == "amount"
        else 0
    )

    def value_for(row: Entity) -> Json:
        held = setter.column.of(row)
        if held is None:
            return ABSENT
        if setter.column.kind == "text":
            return with_suffix(held, suffix)
        if reading := clocks.read(held, dates=True):
            return clocks.write(reading.instant + step * DAY, reading.format)
        total = Decimal(str(held)) + step
        # The application may have a bound that nothing showed, as a percentage has.
        return type(held)(total) if total <= greatest else ABSENT

    return Edit(
        orders[setter.column.kind],
        setter.giving(topic, value_for),
        setter.column.at,
        (topic.need(setter.column),),
    )
