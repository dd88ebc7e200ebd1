"""How a view shows entities that it never showed, judging by those that it did."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.general.question import Setting
from rea.learn.general.samples import Population, Sample
from rea.learn.general.search import explain
from rea.learn.state.history import History
from rea.model.model import Model
from rea.model.views import View
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Own
from rea.rules.structures import Table, case_of
from rea.values import exact, pointers
from rea.values.exact import Json


def with_fills(model: Model, view: View, population: Population, history: History) -> View:
    seen = {
        sighting.read.record.ordinal for sighting in history.of_type[view.type] if sighting.tool == view.tool
    }
    entities = [entity for entity in model.entities if entity.type == view.type]
    shown = [
        (scope, entity.fields | entity.view_fields.get(view.tool, {}))
        for scope, entity in zip(population.scopes, entities, strict=False)
        if seen.intersection(entity.record_ordinals)
    ]
    differing = {name for entity in entities for own in entity.view_fields.values() for name in own}
    everywhere = {name for name in view.required if all(name in entity.fields for entity in entities)}
    readable = tuple(
        n
        for n in (entities[0].fields if entities else ())
        if n not in differing and all(n in e.fields for e in entities)
    )
    fills, recasts = {}, {}
    for name in view.required:
        samples = [Sample(scope, fields[name]) for scope, fields in shown if name in fields]
        if (
            len(everywhere) < len(view.required)
            and (name not in everywhere or name in differing)
            and len(samples) > 1
        ):
            found = explain(
                Setting(model, population, readable, creating=False, at=pointers.join([name])), samples
            )
            if found and not found.is_generated() and _is_enough(found, samples):
                fills[name] = found
        if name not in view.clock_formats and (
            recast := _recast(name, [(s.scope.fields[name], s.value) for s in samples])
        ):
            recasts[name] = recast
    return replace(view, fills=fills, recasts=recasts)


def _is_enough(found: Expression, samples: Sequence[Sample]) -> bool:
    """Two entities may share a value by chance, unless it is the empty one."""
    return not isinstance(found, Constant) or not found.value or len(samples) > 2


def _recast(name: str, pairs: Sequence[tuple[Json, Json]]) -> Expression | None:
    """From pairs of the stored and the shown value: one kind of emptiness for another, or a mask."""
    differing = [(stored, shown) for stored, shown in pairs if not exact.same(stored, shown)]
    if len(differing) < 2 or any(not exact.same(shown, differing[0][1]) for _, shown in differing):
        return None
    own, shown = Own(pointers.join([name])), Constant(differing[0][1])
    cases = {case_of(stored) for stored, _ in differing}
    if len(cases) > 1:
        return shown if len(differing) == len(pairs) else None
    is_consistent = all(exact.same(value, shown.value) for stored, value in pairs if case_of(stored) in cases)
    return Table(own, {cases.pop(): shown}, own) if is_consistent and not differing[0][0] else None
