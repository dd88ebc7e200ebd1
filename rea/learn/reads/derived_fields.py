"""How a view shows entities that it never showed, judging by those that it did."""

import dataclasses
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from rea.learn.resources.history import History, Sighting
from rea.learn.search.explaining import explain
from rea.learn.search.question import Setting
from rea.learn.search.samples import Population, Sample
from rea.learn.search.tables import table_by
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.state import Entity
from rea.model.views import View
from rea.rules.expression import Constant, Expression, Omitted
from rea.rules.inputs import Own
from rea.rules.structures import Table, case_of
from rea.rules.templates import Template
from rea.rules.transforms import Respell
from rea.values import clocks, exact, pointers
from rea.values.exact import Json


def with_fills(
    model: Model, view: View, population: Population, history: History, sent: Collection[str]
) -> View:
    """`sent` are the names of all members that any write was sent."""
    sightings = [seen for seen in history.of_type[view.type] if seen.tool == view.tool]
    reads = {seen.read.record.ordinal for seen in sightings}
    entities = [entity for entity in model.entities if entity.type == view.type]
    shown = [
        (scope, entity.fields | entity.view_fields.get(view.tool, {}))
        for scope, entity in zip(population.scopes, entities, strict=False)
        if reads.intersection(entity.record_ordinals)
    ]
    differing = {name for entity in entities for own in entity.view_fields.values() for name in own}
    everywhere = [n for n in (entities[0].fields if entities else ()) if all(n in e.fields for e in entities)]
    readable = tuple(name for name in everywhere if name not in differing)
    is_partial = not set(view.required) <= set(everywhere)
    fills, recasts = {}, {}
    for name in view.required:
        samples = [Sample(scope, fields[name]) for scope, fields in shown if name in fields]
        if is_partial and name not in readable and samples:
            setting = Setting(model, population, readable, creating=False, at=pointers.join([name]))
            found = explain(setting, samples)
            if found and name not in sent and _is_belied(name, found, samples, sightings):
                found = next(filter(None, (table_by(name, by, samples, population) for by in readable)), None)
            if found and not found.is_generated() and _is_enough(found, samples):
                fills[name] = found
        pairs = [(sample.scope.fields[name], sample.value) for sample in samples]
        if recast := _respelling(name, samples) or _recast(name, pairs):
            recasts[name] = recast
    return replace(view, fills=fills, recasts=recasts)


def _is_belied(name: str, rule: Expression, samples: Sequence[Sample], sightings: Sequence[Sighting]) -> bool:
    """Whether a flag that the first reads agreed on, such as `can_edit`, was otherwise in a later one."""
    if type(samples[0].value) is not bool:
        return False
    rows = (seen.fields for seen in sightings if seen.fields and name in seen.fields)
    return not all(rule.fits(row[name], dataclasses.replace(samples[0].scope, fields=row)) for row in rows)


def _is_enough(found: Expression, samples: Sequence[Sample]) -> bool:
    """Two entities may share a value by chance, unless it is the empty one. One shows no more than a link."""
    if len(samples) == 1:
        return isinstance(found, Template) and "/" in samples[0].value
    return not isinstance(found, Constant) or not found.value or len(samples) > 2


def _respelling(name: str, samples: Sequence[Sample]) -> Expression | None:
    """A clock that this view always writes in a format of its own, which may drop digits."""
    reading = clocks.read(samples[0].value, dates=True) if samples else None
    if reading is None or all(exact.same(sample.scope.fields[name], sample.value) for sample in samples):
        return None
    rule = Respell(Own(pointers.join([name])), reading.format)
    return rule if all(rule.fits(sample.value, sample.scope) for sample in samples) else None


def _recast(name: str, pairs: Sequence[tuple[Json, Json]]) -> Expression | None:
    """From pairs of the stored and the shown value: one kind of emptiness for another, or a mask."""
    differing = [(stored, shown) for stored, shown in pairs if not exact.same(stored, shown)]
    if len(differing) < 2 or any(not exact.same(shown, differing[0][1]) for _, shown in differing):
        return None
    own, shown = Own(pointers.join([name])), Constant(differing[0][1])
    cases = {case_of(stored) for stored, _ in differing}
    if len(cases) > 1:
        return shown if all(exact.same(value, shown.value) for _, value in pairs) else None
    is_consistent = all(exact.same(value, shown.value) for stored, value in pairs if case_of(stored) in cases)
    return Table(own, {cases.pop(): shown}, own) if is_consistent and not differing[0][0] else None


def without_summaries(model: Model, history: History, recordings: Collection[int]) -> tuple[Entity, ...]:
    """A list may shorten or mask a field. Where it does, its value is not taken for the entity's own."""
    entities = {entity.key: entity for entity in model.entities}
    for view in (view for view in model.views if view.shape == "item"):
        own = [entity for entity in model.entities if entity.type == view.type]
        lists = [other for other in model.views if other.type == view.type and other.shape == "list"]
        explained = {model.type[view.type].id_field, *view.fills}
        explained |= {name for other in lists for name in _respelled(other)}
        summarised = {name for e in own for v in lists for name in e.view_fields.get(v.tool, ())} - explained
        read = {
            seen.key
            for seen in history.of_type[view.type]
            if seen.source.shape == "item" and seen.fields and seen.read.recording in recordings
        }
        blanks = _blanks_behind(lists, [entity for entity in own if entity.key in read])
        for entity in (entity for entity in own if (summarised or blanks) and entity.key not in read):
            held = entity.fields
            undone = {n: blank for n, (shown, blank) in blanks.items() if exact.same(held.get(n), shown)}
            listed = {name: value for name, value in held.items() if name in summarised}
            fields = {name: value for name, value in held.items() if name not in summarised} | undone
            views = {v.tool: listed | entity.view_fields.get(v.tool, {}) for v in lists}
            entities[entity.key] = replace(entity, fields=fields, view_fields=entity.view_fields | views)
    return tuple(entities.values())


def _blanks_behind(lists: Sequence[View], read: Sequence[Entity]) -> dict[str, tuple[Json, Json]]:
    """By field: a value that a list shows for a blank and that no item read showed, and that blank."""
    found = {}
    for name, recast in ((name, recast) for view in lists for name, recast in view.recasts.items()):
        for case, shown in recast.cases.items() if isinstance(recast, Table) else ():
            if isinstance(shown, Constant) and not any(
                exact.same(e.fields.get(name), shown.value) for e in read
            ):
                found[name] = shown.value, exact.parse(case)
    return found


def _respelled(view: View) -> list[str]:
    """The fields that the view shows in a form of its own, without masking them."""
    names = (*view.clock_formats, *view.recasts)
    return [name for name in names if not isinstance(view.recasts.get(name), Constant)]


def with_omissible_fields(model: Model) -> Model:
    """A field that a create may leave out, or an original may lack, cannot be required of an entity."""
    omissible: dict[str, set[str]] = {}
    for plan in (branch for whole in model.writes for branch in whole.branches):
        omissible.setdefault(plan.type, set()).update(
            rule.field for rule in plan.rules if rule.otherwise == Omitted()
        )

    for link in model.links:
        originals = [view for view in model.views if view.type == link.target and view.required]
        lacking = (
            n
            for n in link.mirrors
            if n in omissible.get(link.target, ())
            or any(n in v.fields and n not in v.required for v in originals)
        )
        omissible.setdefault(link.holder, set()).update(lacking)

    def relaxed(plan: WritePlan) -> WritePlan:
        plan = replace(plan, creating=relaxed(plan.creating)) if plan.creating else plan
        if plan.reply is None:
            return plan
        optional = (
            name for name in plan.reply.fields if name in {*plan.reply.optional, *omissible[plan.type]}
        )
        return replace(plan, reply=replace(plan.reply, optional=tuple(optional)))

    views = (
        replace(v, required=tuple(n for n in v.required if n not in omissible.get(v.type, ())))
        for v in model.views
    )
    return replace(model, views=tuple(views), writes=tuple(map(relaxed, model.writes)))
