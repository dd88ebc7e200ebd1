"""Telling a rule from a coincidence. A recording has few calls, and many values are equal by chance."""

from rea.learn.general.links import names_type
from rea.learn.general.question import Question
from rea.rules.expression import Expression
from rea.rules.inputs import Before, Item, Own, PathValue, Sent
from rea.rules.references import Related
from rea.rules.structures import Table
from rea.rules.templates import Template
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json

_SHORTEST_TELLING = 4


def is_convincing(rule: Expression, question: Question) -> bool:
    """For a rule that fits every sample: whether to prefer it to a constant, and to later rules."""
    read = [part for part in rule.walk() if isinstance(part, Sent | Item | Own | PathValue)]
    value, setting = question.sample.value, question.setting
    if any(isinstance(part, Before) for part in rule.walk()):
        return isinstance(rule, Template) or question.varies
    if not read or any(isinstance(part, Item) for part in read):
        return True
    is_named = any(
        question.is_akin(part.name if isinstance(part, PathValue) else part.pointer) for part in read
    )
    if isinstance(rule, Related) and rule.pointer and not question.varies:
        return _entities_differ(question) and _is_telling(value, 8)
    if isinstance(rule, Related | Table):
        return True
    if any(isinstance(part, Sent) for part in read):
        is_echo = rule == Sent(setting.at) or rule == Sent(pointers.join([question.name]))
        is_usual = len(question.held) > 1 and not question.varies and not _entities_differ(question)
        return is_echo or (is_named and value is not None) or (_is_telling(value) and not is_usual)
    if setting.in_reply:
        names_the_entity = any(isinstance(p, Own) and p.pointer[1:] == question.id_field for p in read)
        is_an_id = names_the_entity and (words.names_identity(question.name) or not question.name)
        is_an_id |= names_the_entity and names_type(question.name, setting.population.type)
        return is_an_id or _is_telling(value) or (is_named and question.varies)
    if (
        not setting.creating
        and isinstance(rule, Template)
        and Own(pointers.join([question.id_field])) in read
    ):
        return True
    copies = {
        link.field for link in setting.model.links if link.holder == setting.population.type and link.member
    }
    if any(
        isinstance(p, Own) and p.pointer.count("/") > 1 and pointers.split(p.pointer)[0] in copies
        for p in read
    ):
        return False
    known = paths.parameters(setting.population.type)
    if any(isinstance(part, PathValue) and part.name not in known for part in read):
        return is_named or type(value) is str or question.name == question.id_field
    support = setting.population.support(rule, setting.at)
    if support is None:
        return _is_telling(value, 8) or (is_named and any(isinstance(part, PathValue) for part in read))
    from_the_path = all(isinstance(part, PathValue) for part in read) and (type(value) is str or is_named)
    if not (from_the_path or isinstance(rule, Template) or question.varies or _entities_differ(question)):
        return False
    return (
        support > 0.5
        if _is_telling(value, 8) or (question.varies and _is_telling(value))
        else support == 1 and (from_the_path or _is_rich(question))
    )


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
