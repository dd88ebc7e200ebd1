"""Telling a rule from a coincidence. A recording has few calls, and many values are equal by chance."""

from collections.abc import Sequence
from typing import TypeAlias

from rea.learn.hints.envelopes import AFFECTED_WORDS, ITEM_WRAPPERS
from rea.learn.recordings import segments
from rea.learn.resources.nouns import names_type
from rea.learn.search.question import Question
from rea.rules.expression import Expression
from rea.rules.inputs import Before, Item, Own, PathValue, Sent
from rea.rules.numbers import Arithmetic
from rea.rules.references import Related
from rea.rules.series import NextInSeries
from rea.rules.structures import Table
from rea.rules.templates import Template
from rea.rules.transforms import Transform
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json

_SHORTEST_TELLING = 4
_SHORTEST_PROOF = 8  # text this long is not equal by chance

_Reading: TypeAlias = Sent | Item | Own | PathValue


def is_convincing(rule: Expression, question: Question) -> bool:
    """For a rule that fits every sample: whether to prefer it to a constant, and to later rules."""
    read = [part for part in rule.walk() if isinstance(part, _Reading)]
    if any(isinstance(part, Before) for part in rule.walk()):
        return isinstance(rule, Template) or question.varies
    if isinstance(rule, Related) and not question.sample.value and not question.is_akin(rule.pointer):
        return False
    if not read or any(isinstance(part, Item) for part in read):
        return True
    if isinstance(rule, Related) and rule.pointer and not question.varies:
        is_borne_out = question.setting.population.support(rule, question.setting.at) == 1
        is_proof = is_borne_out or _is_telling(question.sample.value, _SHORTEST_PROOF)
        return _entities_differ(question) and is_proof
    if isinstance(rule, Transform) and rule.name == "ascii-slug" and words.words(question.name) == ("slug",):
        return True
    if isinstance(rule, Related | Table) or any(
        isinstance(part, Arithmetic | NextInSeries) for part in rule.walk()
    ):
        return True
    if any(isinstance(part, Sent) for part in read):
        return _follows_the_body(rule, read, question)
    if question.setting.in_reply:
        return _repeats_the_entity(read, question)
    return _follows_the_entity(rule, read, question)


def _is_named(read: Sequence[_Reading], question: Question) -> bool:
    return any(question.is_akin(part.name if isinstance(part, PathValue) else part.pointer) for part in read)


def _follows_the_body(rule: Expression, read: Sequence[_Reading], question: Question) -> bool:
    value = question.sample.value
    if rule in (Sent(question.setting.at), Sent(pointers.join([question.name]))):
        return True
    if question.setting.in_reply and isinstance(rule, Transform) and rule.name == "length":
        return (
            value > 1 or bool(AFFECTED_WORDS & set(words.words(question.name))) or _is_named(read, question)
        )
    if isinstance(rule, Sent | Transform) and not _is_telling(value) and _is_contradicted(rule, question):
        return False
    if isinstance(rule, Sent) and _took_the_number(rule, question):
        return True
    is_usual = len(question.held) > 1 and not question.varies and not _entities_differ(question)
    return (_is_named(read, question) and value is not None) or (_is_telling(value) and not is_usual)


def _took_the_number(rule: Sent, question: Question) -> bool:
    """Whether an update changed a number to the very one that it was sent, in a member that is no field."""
    scope, value = question.sample.scope, question.sample.value
    held = pointers.get(scope.before, question.setting.at)
    are_numbers = type(held) in (int, float) and type(value) in (int, float)
    return are_numbers and held != value and abs(value) > 1 and rule.pointer[1:] not in scope.fields


def _is_contradicted(rule: Sent | Transform, question: Question) -> bool:
    """A member that has a field of its own gives another too only if the entities agree."""
    sent = rule.of if isinstance(rule, Transform) else rule
    if not isinstance(sent, Sent) or sent.pointer == question.setting.at or question.setting.in_reply:
        return False
    own = Own(sent.pointer)
    if not own.fits(sent.produce(question.sample.scope), question.sample.scope):
        return False
    as_field = Transform(own, rule.name) if isinstance(rule, Transform) else own
    support = question.setting.population.support(as_field, question.setting.at)
    return not question.varies and (support != 1 or not _entities_differ(question))


def _repeats_the_entity(read: Sequence[_Reading], question: Question) -> bool:
    name = question.name
    reads_the_id = any(isinstance(part, Own) and part.pointer[1:] == question.id_field for part in read)
    is_an_id = (
        name in ("", *ITEM_WRAPPERS)
        or words.names_identity(name)
        or names_type(name, question.setting.population.type)
    )
    reads_the_path = any(isinstance(part, PathValue) for part in read)
    return (
        (reads_the_id and is_an_id)
        or (reads_the_path and _is_named(read, question))
        or _is_telling(question.sample.value)
        or (_is_named(read, question) and question.varies)
    )


def _follows_the_entity(rule: Expression, read: Sequence[_Reading], question: Question) -> bool:
    """A rule over the entity's own fields and its path, which the other entities can bear out."""
    value, setting, population = question.sample.value, question.setting, question.setting.population
    if (
        not setting.creating
        and isinstance(rule, Template)
        and Own(pointers.join([question.id_field])) in read
    ):
        return True
    steps = [pointers.split(part.pointer) for part in read if isinstance(part, Own)]
    if any(len(step) > 1 and population.is_copy(step[0]) for step in steps):
        return False
    # Entities that an update has not reached cannot bear out that it copies their own text.
    copies_text = isinstance(rule, Own) and type(value) is str and _is_telling(value)
    if copies_text and question.sample.scope.before and population.tells_apart(steps[0][0]):
        return True
    if rule == Own(pointers.join([question.id_field])) and segments.form(str(value)) == "opaque":
        return True
    parameters = [part.name for part in read if isinstance(part, PathValue)]
    is_named = _is_named(read, question)
    if not set(parameters) <= set(paths.parameters(population.type)):
        return is_named or type(value) is str or question.name == question.id_field
    is_proof = _is_telling(value, _SHORTEST_PROOF)
    support = population.support(rule, setting.at)
    if support is None:
        return is_proof or (is_named and bool(parameters))
    from_the_path = len(parameters) == len(read) and (type(value) is str or is_named)
    if not (from_the_path or isinstance(rule, Template) or question.varies or _entities_differ(question)):
        return False
    if is_proof or (question.varies and _is_telling(value)):
        return support > 1 / 2
    return support == 1 and (from_the_path or _is_rich(question))


def is_possible(rule: Expression, question: Question) -> bool:
    """Whether it will do where the samples differ and no rule is convincing."""
    from_the_call = not any(isinstance(part, Own | Related) for part in rule.walk())
    return from_the_call or _is_telling(question.sample.value)


def _is_telling(value: Json, shortest: int = _SHORTEST_TELLING) -> bool:
    return len(value) >= shortest if type(value) is str else type(value) in (list, dict) and bool(value)


def _entities_differ(question: Question) -> bool:
    return any(not exact.same(held, question.sample.value) for held in question.held)


def _is_rich(question: Question) -> bool:
    """A flag or a small number agrees with many others, unless it takes many values."""
    return len({exact.canonical(value) for value in question.held}) > 2 or question.varies
