"""The general table: ways in which a value could have come about, simplest first."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from rea.learn.hints.envelopes import JOB_NOUNS
from rea.learn.hints.fields import NUMBERING_WORDS, is_naming
from rea.learn.recordings import shapes
from rea.learn.recordings.segments import is_opaque
from rea.learn.resources.nouns import names_type
from rea.learn.search import generators, numbering, numbers, places, rows
from rea.learn.search.question import Input, Question
from rea.learn.search.samples import SHORTEST_WORD
from rea.learn.search.tables import known_objects
from rea.rules.expression import Expression
from rea.rules.generated import number_in, token_like
from rea.rules.inputs import Before, Item, Own, PathValue, Sent
from rea.rules.references import Related
from rea.rules.structures import Each
from rea.rules.templates import around_any
from rea.rules.transforms import TRANSFORMS, Transform, forms_of
from rea.values import clocks, exact, pointers, words
from rea.values.pointers import ABSENT

Hypothesis: TypeAlias = Callable[[Question], Iterator[Expression]]


def a_slug(question: Question) -> Iterator[Expression]:
    """A plain word is its own slug, but a field of that name makes one of any other text."""
    if words.words(question.name)[-1:] == ("slug",) and question.name not in question.sample.scope.body:
        texts = (given for given in question.inputs if type(given.value) is str and is_naming(given.name))
        yield from (Transform(given.expression, "ascii-slug") for given in texts)


def as_given(question: Question) -> Iterator[Expression]:
    equal = (given.expression for given in question.inputs if exact.same(given.value, question.sample.value))
    return (expression for expression in equal if expression != Before())


def the_time(question: Question) -> Iterator[Expression]:
    if question.name and clocks.read(question.sample.value, dates=True):
        yield from generators.clock_of(question.samples, question.held)


def in_another_form(question: Question) -> Iterator[Expression]:
    for given in question.inputs if type(question.sample.value) is not dict else ():
        yield from forms_of(given.expression, given.value, question.sample.value, question.sample.scope)


def from_another_entity(question: Question) -> Iterator[Expression]:
    value = question.sample.value
    for related, fields in question.references(value) if type(value) is dict and value else ():
        if value.keys() <= fields.keys():
            yield Related(related.of, related.type, related.key, members=tuple(value))
    for related, fields in question.named if type(value) is not bool else ():
        for name, held in fields.items():
            is_named = (
                name == question.name
                or words.akin(name, question.name)
                or names_type(question.name, related.type)
            )
            if is_named and exact.same(held, value):
                yield Related(related.of, related.type, related.key, pointers.join([name]))


def copies_in_their_own_order(question: Question) -> Iterator[Expression]:
    """Ids were sent, and their entities came back in another order, as the members of a set do."""
    rows, link = question.sample.value, question.setting.population.link(question.name)
    if link and link.member and type(rows) is list and rows and type(rows[0]) is dict:
        for given in (given for given in question.inputs if type(given.value) is list):
            copies = Each(given.expression, Related(Item(), link.target, link.key, members=tuple(rows[0])))
            if not all(copies.fits(sample.value, sample.scope) for sample in question.samples):
                yield from (Transform(copies, order) for order in ("sorted", "by-name"))


def an_object_for_an_id(question: Question) -> Iterator[Expression]:
    value, setting = question.sample.value, question.setting
    for given in question.inputs if type(value) is dict and not setting.in_reply else ():
        if shapes.is_key(given.value) and question.is_akin(given.name):
            yield from known_objects(given.expression, given.value, value, setting.population, setting.at)


def text_around_values(question: Question) -> Iterator[Expression]:
    text = question.sample.value
    if type(text) is not str:
        return
    yield from around_any(text, [*_spellings(text, question), *_texts_of_others(text, question)])


def _spellings(text: str, question: Question) -> Iterator[tuple[Expression, str]]:
    """Each input as it could stand in the text: the entity's own id first, and nested members last."""
    own_id = Own(pointers.join([question.id_field]))
    inputs = (g for g in question.inputs if g.value != text and _could_stand_in_text(g, question))
    for given in sorted(inputs, key=lambda given: (given.expression != own_id, given.name.count("/") > 1)):
        yield given.expression, str(given.value)
        for form in ("ascii-slug", "slug", "percent-encode") if type(given.value) is str else ():
            if (spelled := TRANSFORMS[form][1](given.value)) not in (given.value, text):
                yield Transform(given.expression, form), spelled


def _texts_of_others(text: str, question: Question) -> Iterator[tuple[Expression, str]]:
    """What the text starts with, of an entity that the call names: its URL, or a code as in `WEB-12`."""
    is_code = number_in(text) is not None and " " not in text
    for related, fields in question.named if "://" in text or is_code else ():
        for name, held in fields.items():
            is_start = type(held) is str and len(held) > 1 and text.startswith(held) and held != text
            if is_start and ("://" in held) == ("://" in text):
                yield Related(related.of, related.type, related.key, pointers.join([name])), held


def _could_stand_in_text(given: Input, question: Question) -> bool:
    is_retyped = isinstance(given.expression, PathValue) and given.expression.as_integer
    if is_retyped or not shapes.is_key(given.value):
        return False
    if type(given.value) is str and len(given.value) >= SHORTEST_WORD:
        # What another entity's copy holds may change with that entity, so text is not built on it.
        is_nested = isinstance(given.expression, Own) and given.name.count("/") > 1
        return question.setting.in_reply or not is_nested
    if not isinstance(given.expression, Own | Sent):
        return True
    name = given.name[1:]
    is_reference = any(names_type(name, type) for type in question.setting.model.type)
    is_a_number = name == question.id_field or not NUMBERING_WORDS.isdisjoint(words.words(name))
    return "/" not in name and (words.names_identity(name) or is_a_number or is_reference)


def made_up(question: Question) -> Iterator[Expression]:
    setting, samples = question.setting, question.samples
    if type(question.sample.value) in (str, int) and all(sample.value is not ABSENT for sample in samples):
        creating = setting.creating or setting.in_reply
        yield from generators.made_up(samples, question.held, question.name, creating=creating)
        is_a_job = words.names_identity(question.name) and bool(words.nouns(question.name) & JOB_NOUNS)
        if setting.in_reply and (question.varies or is_a_job):
            yield from generators.tally_of(samples)


def text_around_a_token(question: Question) -> Iterator[Expression]:
    """A link with a part that is new with every call, such as a thumbnail's hash."""
    text, others = (
        question.sample.value,
        [sample.value for sample in question.samples if sample is not question.sample],
    )
    if type(text) is not str or "/" not in text or not others:
        return
    runs = [
        run for run in re.findall(r"\w+", text) if is_opaque(run) and all(run not in str(o) for o in others)
    ]
    if len(runs) == 1:
        made = around_any(text, [*_spellings(text, question), (token_like(runs[0]), runs[0])])
        yield from (template for template in made if template.is_generated())


HYPOTHESES: tuple[Hypothesis, ...] = (
    a_slug,
    as_given,
    the_time,
    in_another_form,
    numbers.with_decimals,
    from_another_entity,
    copies_in_their_own_order,
    an_object_for_an_id,
    text_around_values,
    numbers.worked_out,
    numbers.at_a_rate,
    numbers.moved_by_input,
    rows.summed,
    places.last_place,
    numbering.running_number,
    made_up,
    text_around_a_token,
)
