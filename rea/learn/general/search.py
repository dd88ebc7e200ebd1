"""The search for an expression that gives every sample's value, simplest first."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rea.learn import shapes
from rea.learn.general import generators
from rea.learn.general.links import noun_of
from rea.learn.general.samples import Population, Sample
from rea.learn.general.tables import known_objects
from rea.learn.manifest import segments
from rea.model.model import Model
from rea.rules.expression import Constant, Expression, Scope, constant
from rea.rules.inputs import Item, Own, PathValue, Sent
from rea.rules.references import Related
from rea.rules.structures import Each, Elements, Members
from rea.rules.templates import around_any
from rea.rules.transforms import TRANSFORMS, Transform, forms_of
from rea.values import clocks, exact, paths, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_DEEPEST = 5
_MOST_INPUTS = 120


@dataclass(frozen=True)
class Input:
    """Something that a rule could read, with its name and its value in one sample."""

    expression: Expression
    name: str
    value: Json


@dataclass(frozen=True)
class Search:
    model: Model
    population: Population
    own: tuple[str, ...] = ()  # the entity's fields that are known by now, and so may be read
    creating: bool = True
    in_reply: bool = False
    at: str = ""  # where in the entity the value stands

    @property
    def _name(self) -> str:
        return next((step for step in reversed(pointers.split(self.at)) if not step.isdecimal()), "")

    def explain(self, samples: Sequence[Sample], *, or_constant: bool = True) -> Expression | None:
        """With equal values in all samples, a rule must be convincing to be taken over a constant."""
        telling = next((s for s in samples if s.value not in (None, ABSENT, "", [], {})), samples[0])
        varied = any(not exact.same(sample.value, samples[0].value) for sample in samples)
        for candidate, convincing in self._candidates(telling, samples):
            if (varied or convincing) and all(candidate.fits(s.value, s.scope) for s in samples):
                return candidate
        built = self._from_parts(samples) if self.at.count("/") < _DEEPEST else None
        if built is None and not varied and or_constant:
            return constant(samples[0].value)
        return built

    def _candidates(self, sample: Sample, samples: Sequence[Sample]) -> Iterator[tuple[Expression, bool]]:
        value, scope = sample.value, sample.scope
        if value is ABSENT:
            return
        inputs = self._inputs(scope)
        yield from self._as_it_is(inputs, value)
        if self._name and clocks.read(value, dates=True):
            yield from ((clock, True) for clock in generators.clock_of(samples, self.population, self._name))
        for given in inputs:
            if not isinstance(given.expression, Own) or self._is_telling(given, value):
                for form in forms_of(given.expression, given.value, value, scope):
                    yield form, self._is_telling(given, value) and self._is_borne_out(form)
        yield from self._from_references(inputs, sample)
        if type(value) is list:
            yield from self._from_each(inputs, sample, samples)
        if type(value) is str:
            yield from self._templates(inputs, sample)
        if all(s.value is not ABSENT for s in samples) and type(value) in (str, int):
            made = generators.made_up(
                samples, self.population, self._name, creating=self.creating or self.in_reply
            )
            yield from ((expression, True) for expression in made)
            yield from ((tally, False) for tally in (generators.tally_of(samples) if self.in_reply else ()))

    def _inputs(self, scope: Scope) -> list[Input]:
        """Those named like the field first; then the entity's own, the element, the body, the path."""
        own = {name: scope.fields[name] for name in self.own if name in scope.fields}
        found = [Input(Own(at), at, value) for at, value in _shallow(own)]
        if scope.item is not None:
            found += [
                Input(Item(at), at or self._name, v) for at, v in [("", scope.item), *_shallow(scope.item)]
            ]
        found += [Input(Sent(at), at, value) for at, value in _shallow(scope.body)]
        for name, text in reversed(list(scope.path.items())):
            found.append(Input(PathValue(name), name, text))
            if text.isascii() and text.isdecimal() and len(text) < 20:
                found.append(Input(PathValue(name, as_integer=True), name, int(text)))
        if scope.body and not self.creating:
            found.append(Input(Sent(""), self._name, scope.body))
        return sorted(found, key=lambda given: (given.name != self.at, not self._is_akin(given)))[
            : 4 * _MOST_INPUTS
        ]

    def _is_akin(self, given: Input) -> bool:
        last = given.name.rpartition("/")[2]
        is_same = words.words(last) == words.words(self._name) or words.words(last)[1:] == words.words(
            self._name
        )
        return is_same or words.akin(last, self._name)

    def _is_telling(self, given: Input, value: Json) -> bool:
        """Whether the match could hardly be chance."""
        if isinstance(given.expression, Item) or (self._is_akin(given) and value is not None):
            return True
        if self.in_reply and isinstance(given.expression, Own) and words.names_identity(given.name):
            return words.names_identity(self._name) or not self._name
        return (type(value) is str and len(value) >= 4) or (type(value) in (list, dict) and bool(value))

    def _is_borne_out(self, expression: Expression) -> bool:
        """A rule over the entity itself or its path must hold for most entities that have the value."""
        reads_the_call = any(isinstance(part, Sent | Item) for part in expression.walk())
        known = {*paths.parameters(self.population.type)}
        reads_other_path = any(
            isinstance(part, PathValue) and part.name not in known for part in expression.walk()
        )
        if reads_the_call or reads_other_path or self.in_reply:
            return True
        support = self.population.support(expression, self.at)
        return support is None or support > 0.5

    def _as_it_is(self, inputs: Sequence[Input], value: Json) -> Iterator[tuple[Expression, bool]]:
        for given in inputs:
            if exact.same(given.value, value):
                from_path = isinstance(given.expression, PathValue) and type(value) is str
                yield (
                    given.expression,
                    (from_path or self._is_telling(given, value)) and self._is_borne_out(given.expression),
                )

    def _references(
        self, inputs: Sequence[Input], scope: Scope, like: Json = None
    ) -> Iterator[tuple[Related, Json]]:
        """Each entity that an input names, with its fields. `like` is a copy of one, which speaks for itself."""
        for given in inputs[:_MOST_INPUTS]:
            if not shapes.is_key(given.value):
                continue
            for type, entity_type in self.model.type.items():
                noun = noun_of(type)
                named = words.akin(given.name, noun) or segments.form(str(given.value)) == "opaque"
                named |= any(
                    l.target == type
                    and l.holder == self.population.type
                    and l.field
                    and words.akin(l.field, given.name)
                    for l in self.model.links
                )
                copied = isinstance(like, dict) and given.value in like.values() and self._is_akin(given)
                if (
                    isinstance(given.expression, Own)
                    and type == self.population.type
                    and given.name == f"/{entity_type.id_field}"
                ):
                    continue
                for key in dict.fromkeys([entity_type.id_field, "id", "name"]) if named or copied else ():
                    if (fields := scope.world.lookup(type, key, given.value)) is not None:
                        yield Related(given.expression, type, key), fields
                        break

    def _from_references(self, inputs: Sequence[Input], sample: Sample) -> Iterator[tuple[Expression, bool]]:
        value = sample.value
        for related, fields in self._references(inputs, sample.scope, value):
            if type(value) is dict and value and value.keys() <= fields.keys():
                yield Related(related.of, related.type, related.key, members=tuple(value)), True
            for name, held in fields.items() if type(value) is not bool else ():
                if exact.same(held, value):
                    found = Related(related.of, related.type, related.key, pointers.join([name]))
                    is_named = (
                        words.akin(name, self._name)
                        or name == self._name
                        or words.akin(self._name, noun_of(related.type))
                    )
                    yield found, is_named and value not in (None, "", [], 0) and self._is_borne_out(found)
        if type(value) is dict:
            for given in inputs[:_MOST_INPUTS]:
                if shapes.is_key(given.value) and self._is_akin(given):
                    yield from (
                        (table, True)
                        for table in known_objects(
                            given.expression, given.value, value, self.population, self.at
                        )
                    )

    def _from_each(
        self, inputs: Sequence[Input], sample: Sample, samples: Sequence[Sample]
    ) -> Iterator[tuple[Expression, bool]]:
        for given in inputs:
            if type(given.value) is not list or not given.value or len(given.value) != len(sample.value):
                continue
            for order in (None, "sorted"):
                source = Transform(given.expression, order) if order else given.expression
                if order and given.value == TRANSFORMS[order][1](given.value):
                    continue
                pairs = [
                    (s, source.produce(s.scope))
                    for s in samples
                    if type(s.value) is list and type(given.expression.produce(s.scope)) is list
                ]
                elements = [
                    s.at(value, item=item)
                    for s, sent in pairs
                    for item, value in zip(sent, s.value, strict=False)
                ]
                becomes = replace(self, at=f"{self.at}/0").explain(elements, or_constant=False)
                if becomes and any(isinstance(part, Item) for part in becomes.walk()):
                    yield Each(source, becomes), True

    def _templates(self, inputs: Sequence[Input], sample: Sample) -> Iterator[tuple[Expression, bool]]:
        text, id_field = sample.value, getattr(self.model.type.get(self.population.type), "id_field", "")
        sources: list[tuple[Expression, str]] = []
        for given in sorted(
            inputs, key=lambda given: (not isinstance(given.expression, Own), given.name != f"/{id_field}")
        ):
            small = type(given.value) is int or len(str(given.value)) < 3
            names_something = (
                words.names_identity(given.name)
                or not isinstance(given.expression, Own | Sent)
                or any(words.akin(given.name, noun_of(t)) for t in self.model.type)
            )
            if not shapes.is_key(given.value) or (small and not names_something) or given.value == text:
                continue
            if isinstance(given.expression, PathValue) and given.expression.as_integer:
                continue
            sources.append((given.expression, str(given.value)))
            for form in ("ascii-slug", "percent-encode") if type(given.value) is str else ():
                if (spelled := TRANSFORMS[form][1](given.value)) not in (given.value, text):
                    sources.append((Transform(given.expression, form), spelled))
        for related, fields in self._references(inputs, sample.scope):
            long_texts = (
                (n, v)
                for n, v in fields.items()
                if type(v) is str and len(v) >= 8 and v in text and v != text
            )
            sources += [
                (Related(related.of, related.type, related.key, pointers.join([n])), v) for n, v in long_texts
            ]
        templates = list(around_any(text, sources))
        # What holds for the other entities too is no coincidence.
        borne_out = [template for template in templates if self._is_borne_out(template)]
        yield from ((template, True) for template in borne_out)
        yield from ((template, False) for template in templates if template not in borne_out)

    def _from_parts(self, samples: Sequence[Sample]) -> Expression | None:
        values = [sample.value for sample in samples]
        steps: Sequence[str | int]
        if all(type(value) is dict for value in values):
            steps = list(dict.fromkeys(itertools.chain(*values)))
        elif (
            all(type(value) is list and len(value) == len(values[0]) for value in values)
            and len(values[0]) <= 16
        ):
            steps = range(len(values[0]))
        else:
            return None
        parts: dict[str, Expression] = {}
        for step in steps:
            inner = pointers.join([step])
            part = replace(self, at=self.at + inner).explain(
                [s.at(pointers.get(s.value, inner)) for s in samples]
            )
            if part is None:
                return None
            parts[str(step)] = part
        if all(isinstance(part, Constant) for part in parts.values()):
            return None
        return Members(parts) if type(values[0]) is dict else Elements(tuple(parts.values()))


def _shallow(value: Json) -> list[tuple[str, Json]]:
    found = itertools.takewhile(lambda place: place[0].count("/") <= 3, pointers.walk(value))
    return list(itertools.islice(found, _MOST_INPUTS))
