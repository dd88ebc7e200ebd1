"""What about the entity may have made the application reject a call, the likeliest first."""

from collections.abc import Iterator, Mapping, Sequence

from rea.engine import links
from rea.learn.hints.errors import BUILT_IN_WORDS, FINAL_STATES, SAYS_IN_USE
from rea.learn.hints.fields import ENUM_WORDS, WORKFLOW_WORDS, is_naming
from rea.learn.resources.nouns import noun_of
from rea.learn.search.samples import SHORTEST_WORD, Population
from rea.learn.writes.rejections.attempts import Attempt, Attempts
from rea.learn.writes.rejections.complaints import mentioned
from rea.learn.writes.rejections.member_faults import Fault
from rea.model.rejections import Asked, Condition, Equal, InState, InUse
from rea.model.state import Entity
from rea.rules.expression import Constant
from rea.rules.templates import token_spans
from rea.values import words
from rea.values.exact import Json

_STEM = 6


def in_use(attempt: Attempt, attempts: Attempts) -> Iterator[Fault]:
    """For the link that the error speaks of. If it may be any of several, each is only a doubt."""
    entity, draft = attempt.situation.entity, attempt.situation.draft
    if entity is None or attempt.event.record.method != "DELETE":
        return
    inward = (link for link in draft.model.links_of[entity.type] if link.target == entity.type)
    holders = {InUse(link.holder, link.field): links.holders(draft, link, entity) for link in inward}
    held = [use for use, found in holders.items() if found and attempts.allow([use])]
    said = words.nouns(attempt.said) - words.nouns(noun_of(entity.type))
    named = [use for use in held if words.nouns(noun_of(use.holder)) & said]
    says_so = attempt.event.record.status == 409 or SAYS_IN_USE.search(attempt.said)
    # An application that leaves the check to its database fails with a 500. A single one may be chance.
    crashed = {one.event.record.path for one in attempts.rejected if one.event.record.status == 500}
    is_a_crash = attempt.event.record.status == 500 and not (named or says_so)
    if suspects := named or (held if says_so or is_a_crash else []):
        doubts = tuple((use,) for use in suspects if len(suspects) > 1)
        names_them = any(_is_named(holder, attempt.said) for use in suspects for holder in holders[use])
        yield Fault(
            (),
            "",
            tuple(suspects),
            doubts,
            is_certain=not names_them and (len(crashed) > 1 or not is_a_crash),
        )


def _is_named(entity: Entity, said: str) -> bool:
    names = (value for name, value in entity.fields.items() if is_naming(name) and type(value) is str)
    return any(len(name) >= SHORTEST_WORD and token_spans(said, name) for name in (entity.id, *names))


def in_state(attempt: Attempt, attempts: Attempts) -> Iterator[Fault]:
    """A flag or a status that no accepted call met. Unless the error names it, it is only a doubt."""
    entity = attempt.situation.entity
    if entity is None:
        return
    said = attempt.said.lower()
    states = {name: value for name, value in entity.fields.items() if _is_state(name, value)}
    before = [one.situation.entity.fields for one in attempts.accepted if one.situation.entity]
    unnamed: list[tuple[Condition, ...]] = []
    for name, value in states.items():
        held, usual = (
            InState(name, value),
            {fields[name] for fields in before if _is_state(name, fields.get(name))},
        )
        wanted = [other for other in usual if type(other) is str and token_spans(said, other.lower())]
        sent = attempt.body.get(name, value)
        if sent != value and _is_state(name, sent) and type(sent) is str and token_spans(said, sent.lower()):
            yield Fault((), "", (Equal(name, sent), held))  # a step that the workflow does not allow
        if len(wanted) == 1 and value not in wanted:
            yield Fault((), "", (InState(name, wanted[0], negated=True),))
        if _speaks_of(said, name, value):
            yield Fault((), "", (held,))
        if before and attempts.allow([held]):
            unnamed.append((held,))
    for name, value in entity.fields.items():
        # "Dependencies not met", of an entity whose `depends_on` has some, as no accepted call's had.
        has_some = (InState(name, [], negated=True),)
        if type(value) is list and value and _stems(name) & _stems(said) and attempts.allow(has_some):
            unnamed.append(has_some)
    is_about_the_entity = not attempt.body or attempt.event.record.status in (403, 409, 423)
    if is_about_the_entity:
        # Once the entity has left this state, the call is only in doubt.
        this = Asked(attempt.event.request.named_values), *(one for (one,) in unnamed)
        yield Fault((), "", this, (*_likeliest(unnamed), this[:1]))


def untried_states(
    attempts: Attempts, population: Population, guarded: Mapping[str, bool]
) -> Iterator[Fault]:
    """Doubts for the states in which no accepted call met its entity, where the workflow is strict.

    `guarded` has the fields by which a write to the type was rejected, and whether it was this tool's.
    """
    sets = {rule.field for rule in attempts.plan.rules if isinstance(rule.value, Constant)}
    is_at_item = attempts.plan.address is not None and attempts.plan.address.name == "id"
    for name, is_own in guarded.items():
        for value in population.choices(name):
            is_final = type(value) is str and value.lower() in FINAL_STATES
            if is_own or name in sets or (is_final and is_at_item):
                yield Fault((), "", (InState(name, value),))


def protected(population: Population) -> Iterator[Fault]:
    """Doubts for deleting what the application itself provides: the default, or a built-in entity."""
    for row in population.initial:
        for name, value in row.items():
            is_flagged = value is True and words.squash(name).removeprefix("is") in BUILT_IN_WORDS
            is_named = is_naming(name) and type(value) is str and "default" in words.words(value)[:1]
            if is_flagged or is_named:
                yield Fault((), "", (InState(name, value),))


def _is_state(name: str, value: Json) -> bool:
    return type(value) is bool or (
        type(value) in (str, int) and not ENUM_WORDS.union(WORKFLOW_WORDS).isdisjoint(words.words(name)[-1:])
    )


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words.words(text) if len(word) >= _STEM}


def _speaks_of(said: str, name: str, value: Json) -> bool:
    if type(value) is bool:
        stem = "_".join(word for word in words.words(name) if word not in ("is", "has"))
        return bool(stem and mentioned([stem, f"in{stem}", f"un{stem}"], said))
    return type(value) is str and bool(token_spans(said, value.lower()))


def _likeliest(states: Sequence[tuple[Condition, ...]]) -> list[tuple[Condition, ...]]:
    """With few accepted calls many fields differ by chance. A raised flag or a status is the usual cause."""

    def is_usual(state: Condition) -> bool:
        return isinstance(state, InState) and (
            state.value is True or state.negated or not WORKFLOW_WORDS.isdisjoint(words.words(state.field))
        )

    return [one for one in states if is_usual(one[0])] or list(states)
