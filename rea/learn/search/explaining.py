"""The search for an expression that gives every sample's value."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rea.learn.hints.fields import RENDERED_WORDS, VARIANT_FIELDS
from rea.learn.search.coincidence import is_convincing, is_possible
from rea.learn.search.hypotheses import HYPOTHESES
from rea.learn.search.question import Question, Setting
from rea.learn.search.rows import element_by_element
from rea.learn.search.samples import Sample
from rea.rules.expression import Constant, Expression, constant
from rea.rules.inputs import Own, Sent
from rea.rules.structures import Elements, Except, Members, Table, case_of
from rea.rules.templates import Template
from rea.rules.transforms import TRANSFORMS, Transform
from rea.rules.untested import Rendered, Unknown, markup_in
from rea.values import pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_DEEPEST = 5
_MOST_ELEMENTS = 16
_USUAL_FOR_EACH_ODD = 4
_BLANKS: tuple[Json, ...] = (None, "", [], {})


def explain(setting: Setting, samples: Sequence[Sample], *, or_constant: bool = True) -> Expression | None:
    question = Question(setting, samples)
    possible = excepted = None
    for rule in proposals(question):
        if all(rule.fits(sample.value, sample.scope) for sample in samples):
            if is_convincing(rule, question):
                return _as_rendered(_with_rivals(rule, question), question)
            if possible is None and question.varies and is_possible(rule, question):
                possible = rule
        elif excepted is None and len(samples) > 1:
            excepted = _with_exceptions(rule, question)
    found = possible or _part_by_part(question, explain) or _kind_by_kind(question) or excepted
    return constant(samples[0].value) if found is None and or_constant and not question.varies else found


def proposals(question: Question) -> Iterator[Expression]:
    """The likeliest first."""
    if question.sample.value is not ABSENT:
        for propose in (*HYPOTHESES, _element_by_element):
            yield from propose(question)


def as_far_as_known(setting: Setting, samples: Sequence[Sample]) -> Expression:
    """A rule for the value, or for those of its members that have one. The rest is unknown."""
    question = Question(setting, samples)
    if found := explain(setting, samples):
        return found
    if len(samples) > 1 and all(_are_rows(sample.value) for sample in samples):
        return _part_by_part(question, as_far_as_known) or Unknown()
    if not all(type(sample.value) is dict for sample in samples):
        return Unknown()
    # Where the very names differ from call to call, the next call may bring yet another.
    names = [set(sample.value) for sample in samples]
    has_steady_names = len(set.intersection(*names)) * 2 > len(set.union(*names))
    return (_part_by_part(question, as_far_as_known) if has_steady_names else None) or Unknown()


def _are_rows(value: Json) -> bool:
    return type(value) is list and all(type(row) is dict for row in value)


def _with_exceptions(rule: Expression, question: Question) -> Expression | None:
    """A rule that misses only where its member was blank, or for one odd call among many."""
    read = {part for part in rule.walk() if isinstance(part, Sent)}
    if len(read) != 1:
        return None
    (member,) = read
    fitting = [sample for sample in question.samples if rule.fits(sample.value, sample.scope)]
    missed = [
        (member.produce(s.scope), s.value) for s in question.samples if all(s is not f for f in fitting)
    ]
    odd = [sent for sent, _ in missed if sent not in _BLANKS]
    if ABSENT in odd or len(odd) * _USUAL_FOR_EACH_ODD > len(fitting) or not fitting:
        return None
    excepted = Except(rule, member, {case_of(sent): constant(value) for sent, value in missed})
    is_sound = all(excepted.fits(sample.value, sample.scope) for sample in question.samples)
    return excepted if is_sound and is_convincing(rule, Question(question.setting, fitting)) else None


def _as_rendered(rule: Expression, question: Question) -> Expression:
    is_markup = not RENDERED_WORDS.isdisjoint(words.words(question.name)) or (
        type(question.sample.value) is str and question.sample.value.startswith("<p>")
    )
    is_as_sent = isinstance(rule, Sent) and rule.pointer.rpartition("/")[2].lower() == question.name.lower()
    if not is_markup or is_as_sent or not isinstance(rule, Sent | Own | Template) or "url" in question.name:
        return rule
    seen = {mark for sample in question.samples for mark in markup_in(rule, sample.scope)}
    return Rendered(rule, tuple(sorted(seen)))


def _with_rivals(rule: Expression, question: Question) -> Expression:
    if not isinstance(rule, Transform):
        return rule
    others = (Transform(rule.of, name) for name in TRANSFORMS if name != rule.name)
    fitting = (other.name for other in others if all(other.fits(s.value, s.scope) for s in question.samples))
    return Transform(rule.of, rule.name, tuple(fitting))


def _element_by_element(question: Question) -> Iterator[Expression]:
    return element_by_element(question, partial(explain, or_constant=False))


def _kind_by_kind(question: Question) -> Expression | None:
    """An object whose members depend on the `type` that it was sent with. Only those forms are accepted."""
    sent = Sent(question.setting.at)
    objects = [sent.produce(sample.scope) for sample in question.samples]
    if not all(type(one) is dict and one.keys() & VARIANT_FIELDS for one in objects):
        return None
    form, groups = Transform(sent, "outline"), dict[str, list[Sample]]()
    for sample in question.samples:
        groups.setdefault(case_of(form.produce(sample.scope)), []).append(sample)
    if len(groups) == 1:
        return None
    found = ((case, explain(question.setting, group, or_constant=False)) for case, group in groups.items())
    cases = {case: rule for case, rule in found if rule}
    return Table(form, cases) if len(cases) == len(groups) else None


def _if_sent_as_recorded(part: Expression, at: str, samples: Sequence[Sample]) -> Expression:
    """A constant where the body had something else was made of that, and is known for nothing but that."""
    sent = {case_of(pointers.get(sample.scope.body, at)) for sample in samples}
    if isinstance(part, Constant) and part.value and len(sent) == 1 and sent != {case_of(ABSENT)}:
        return Except(Unknown(), Sent(at), {sent.pop(): part})
    return part


def _part_by_part(
    question: Question, explain: Callable[[Setting, Sequence[Sample]], Expression | None]
) -> Expression | None:
    """An object or array whose parts have rules of their own; None if they are all constant."""
    setting, values = question.setting, [sample.value for sample in question.samples]
    steps: Sequence[str | int]
    if setting.at.count("/") >= _DEEPEST:
        return None
    if all(type(value) is dict for value in values):
        steps = list(dict.fromkeys(itertools.chain(*values)))
    elif all(type(value) is list and len(value) == len(values[0]) <= _MOST_ELEMENTS for value in values):
        steps = range(len(values[0]))
    else:
        return None
    parts: dict[str, Expression] = {}
    for step in steps:
        inner = pointers.join([step])
        samples = [sample.at(pointers.get(sample.value, inner)) for sample in question.samples]
        part = explain(replace(setting, at=setting.at + inner), samples)
        if part is None:
            return None
        parts[str(step)] = _if_sent_as_recorded(part, setting.at + inner, samples)
    if all(isinstance(part, Constant) for part in parts.values()):
        return None
    return Members(parts) if type(values[0]) is dict else Elements(tuple(parts.values()))
