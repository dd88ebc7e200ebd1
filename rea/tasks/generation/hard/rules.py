"""Rules that are written in the data. A row holds one, and its lookalike holds another."""

from contextlib import suppress
from random import Random

from msgspec import Struct

from rea.errors import ReaError
from rea.model.state import Entity
from rea.tasks.generation.choices import Choice, Unfit, one_of
from rea.tasks.generation.hard.changes import some_rows
from rea.tasks.generation.hard.filters import field
from rea.tasks.generation.hard.forks import Fork, fork_for
from rea.tasks.generation.hard.moves import updating
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.hard.requests import Request, Work, excepting, placed
from rea.tasks.generation.hard.rows import POLICY, Made
from rea.tasks.generation.hard.scopes import Scope
from rea.tasks.generation.hard.selections import Slip
from rea.tasks.generation.hard.setters import Setter, setters
from rea.tasks.generation.hard.tables import Tables
from rea.tasks.generation.naming import PROSE

_MOST_RULES = 6
_LONGEST = 250  # Few applications take less in a description.
_TRIES = 8
_FRAMES = (
    "apply the rule in {source} to the {nouns}{which}, and to no others.",
    "the {nouns}{which} have yet to be handled as {source} says. Do that, for those alone.",
    "{source} says what is to be done with {nouns}. Carry it out, but only for those{which}.",
)


class Rule(Struct, frozen=True):
    scope: Scope  # that it is about
    holder: Entity
    at: str  # where the holder has it
    fork: Fork
    stale: Fork  # the lookalike's


def write_rules(tables: Tables, random: Random) -> tuple[list[Rule], list[Made]]:
    """Changes the tables' twin, so they have to be read again."""
    rules, made = list[Rule](), list[Made]()
    for host, setter, holder in _holders(tables, random):
        pair = holder, host.table.lookalikes[holder.id]
        for _ in range(_TRIES):
            with suppress(Unfit, ReaError):
                topic = host.about(tables.any_table(random))
                forks = [fork_for(topic, topic.table.rows, (setter.column.at,)) for _ in pair]
                texts = [fork.words(topic.table.noun) for fork in forks]
                places = {
                    need.scope: need.places
                    for fork in forks
                    for need in fork.needs
                    if setter.column.at in need.places
                }
                if max(map(len, texts)) > _LONGEST or host.table.scope in places:
                    raise Unfit
                for row, text in zip(pair, texts, strict=True):
                    step = updating(host, setter.write, row, Choice(setter.input, text, "")).step
                    if tables.twin.answer(step.tool, step.arguments).status >= 300:
                        raise Unfit
                    made.append(Made(step))
                rules.append(Rule(topic.table.scope, holder, setter.column.at, *forks))
                break
    return rules, made


def _holders(tables: Tables, random: Random) -> list[tuple[Topic, Setter, Entity]]:
    """Rows that have a lookalike and room for a text; first those whose title promises a rule."""
    found = []
    for table in tables.by_scope.values():
        host = Topic(tables, table, random)
        for setter in [s for s in setters(host, "text") if s.column.name in PROSE and not s.input.distance][
            :1
        ]:
            others = {row.id: table.lookalikes.get(row.id) for row in table.titled.values()}
            for row in table.titled.values():
                other = others[row.id]
                if (
                    other
                    and others[other.id] is row
                    and len(table.title_of(row)) < len(table.title_of(other))
                ):
                    found.append((host, setter, row))
    found.sort(key=lambda held: POLICY not in held[0].table.title_of(held[2]).lower())
    return found[:_MOST_RULES]


def following(rules: list[Rule], topic: Topic) -> Request:
    rule = one_of([rule for rule in rules if rule.scope in topic.tables.by_scope], topic.random)
    topic = topic.about(topic.tables.by_scope[rule.scope])
    host = topic.tables.holding(rule.holder)
    column, selection = host and host.column_at(rule.at), some_rows(topic)
    if not column or not rule.fork.splits(selection.rows()):
        raise Unfit
    phrase = topic.mention(rule.holder, column)

    def work(slip: Slip) -> Work:
        return rule.stale.work(selection)(None) if slip == "lookalike" else rule.fork.work(selection)(slip)

    source = f"the {field(column)} of {phrase.words}"
    sentence = topic.random.choice(_FRAMES).format(
        source=source, nouns=topic.table.nouns, which=selection.words
    )
    # The prompt itself does not name the rows that the rule does.
    needs = (*phrase.needs, *selection.needs, *rule.fork.needs)
    slips: set[Slip] = {*selection.slips, "lookalike", "exception"}
    text = placed(topic, sentence) + excepting(topic, selection) + selection.postscript
    return Request(topic, text, work, needs, slips, selection)
