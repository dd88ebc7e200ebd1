"""Rules that are written in the data. A row holds one, and its lookalike holds another.

A rule may settle some rows itself, and refer to another rule for the rest.
"""

from contextlib import suppress
from itertools import islice
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from rea.errors import ReaError
from rea.model.state import Entity
from rea.tasks.generation.choices import Choice, Unfit, one_of
from rea.tasks.generation.hard.changes import some_rows
from rea.tasks.generation.hard.filters import field
from rea.tasks.generation.hard.forks import Fork, fork_for
from rea.tasks.generation.hard.moves import updating
from rea.tasks.generation.hard.phrases import Phrase, Topic
from rea.tasks.generation.hard.proof import expected_of
from rea.tasks.generation.hard.requests import Request, Work, excepting, placed
from rea.tasks.generation.hard.rows import POLICY, Made
from rea.tasks.generation.hard.scopes import Scope
from rea.tasks.generation.hard.selections import Slip
from rea.tasks.generation.hard.setters import Edit, Setter, setters
from rea.tasks.generation.hard.tables import Tables
from rea.tasks.generation.naming import PROSE

_MOST_RULES = 6
_LONGEST = 250  # Few applications take less in a description.
_DEEPEST = 3
_TRIES = 12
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
    inner: "Rule | None" = None  # to which it leaves the rows that fail its test

    @property
    def depth(self) -> int:
        return 1 + (self.inner.depth if self.inner else 0)

    def is_all_needed(self, rows: list[Entity]) -> bool:
        """Whether each branch, of this rule and of those that it refers to, has something to change."""
        others = [row for row in rows if not self.fork.test.holds(row)]
        return self.fork.splits(rows) and (self.inner is None or self.inner.is_all_needed(others))


def write_rules(tables: Tables, random: Random) -> tuple[list[Rule], list[Made]]:
    """Changes the tables' twin, so they have to be read again."""
    rules, made = list[Rule](), list[Made]()
    for host, setter, holder in _holders(tables, random):
        pair = holder, host.table.lookalikes[holder.id]
        for attempt in range(_TRIES):
            is_chained = rules and rules[-1].depth < _DEEPEST and attempt < _TRIES * 3 // 4
            inner = rules[-1] if is_chained else None
            with suppress(Unfit, ReaError):
                topic = host.about(tables.by_scope[inner.scope] if inner else tables.any_table(random))
                forks = [_fork(topic, host, setter, inner) for _ in pair]
                texts = [fork.words(topic.table.noun) for fork in forks]
                rule = Rule(topic.table.scope, holder, setter.column.at, forks[0], forks[1], inner)
                if not rule.is_all_needed(topic.table.rows):
                    raise Unfit
                for row, text in zip(pair, texts, strict=True):
                    step = updating(host, setter.write, row, Choice(setter.input, text, "")).step
                    if tables.twin.answer(step.tool, step.arguments).status >= 300:
                        raise Unfit
                    made.append(Made(step))
                rules.append(rule)
                break
    return rules, made


def _fork(topic: Topic, host: Topic, setter: Setter, inner: Rule | None) -> Fork:
    for _ in range(_TRIES):
        with suppress(Unfit):
            fork = _any_fork(topic, host, setter, inner)
            if len(fork.words(topic.table.noun)) <= _LONGEST:
                return fork
    raise Unfit


def _any_fork(topic: Topic, host: Topic, setter: Setter, inner: Rule | None) -> Fork:
    """It does not rest on the field that rules are written in. It overrides any inner rule for some rows."""
    fork = fork_for(topic, topic.table.rows, (setter.column.at,), 0.06 if inner else 0.2)
    if any(need.scope == host.table.scope and setter.column.at in need.places for need in fork.needs):
        raise Unfit
    for edit in (fork.then, fork.otherwise):
        moves = (move for move in map(edit.move, topic.table.rows) if not move.is_idle)
        expected_of(topic, list(islice(moves, 1)))
    if inner is None:
        return fork
    source = _source(topic, inner)
    needs = (*source.needs, *inner.fork.needs)
    return replace(
        fork, otherwise=Edit(f"follow {source.words}", inner.fork.move, "", needs, inner.stale.move)
    )


def _source(topic: Topic, rule: Rule) -> Phrase:
    """`the body of the issue "Pricing policy"`."""
    host = topic.tables.holding(rule.holder)
    column = host.column_at(rule.at) if host else None
    if column is None:
        raise Unfit
    phrase = topic.mention(rule.holder, column)
    return Phrase(f"the {field(column)} of {phrase.words}", phrase.needs)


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
    # Few selections give every branch of a deep rule something to do, so those rules get the most tries.
    tries = [rule for rule in rules if rule.scope in topic.tables.by_scope for _ in range(rule.depth**3)]
    rule = one_of(tries, topic.random)
    topic = topic.about(topic.tables.by_scope[rule.scope])
    phrase, selection = _source(topic, rule), some_rows(topic)
    if not rule.is_all_needed(selection.rows()):
        raise Unfit

    def work(slip: Slip) -> Work:
        return rule.stale.work(selection)(None) if slip == "lookalike" else rule.fork.work(selection)(slip)

    sentence = topic.random.choice(_FRAMES).format(
        source=phrase.words, nouns=topic.table.nouns, which=selection.words
    )
    # The prompt itself does not name the rows that the rule does.
    needs = (*phrase.needs, *selection.needs, *rule.fork.needs)
    slips: set[Slip] = {*selection.slips, "lookalike", "exception"}
    text = placed(topic, sentence) + excepting(topic, selection) + selection.postscript
    return Request(topic, text, work, needs, slips, selection)
