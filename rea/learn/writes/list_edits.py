"""How an update changes a field that holds a list: by adding, removing or swapping elements."""

from collections.abc import Iterator, Sequence

from rea.learn.recordings import shapes
from rea.learn.search.explaining import explain
from rea.learn.search.question import Setting
from rea.learn.search.samples import Sample
from rea.learn.writes.changes import Changes
from rea.rules.expression import Constant, Expression
from rea.rules.names import rule_name
from rea.rules.references import Related
from rea.rules.structures import Added, Removed, Swapped
from rea.rules.transforms import Transform
from rea.values.exact import Json


def of_one_element(changes: Changes, setting: Setting, name: str, given: Expression) -> Iterator[Expression]:
    """The element is the value itself, an object that has it, or a copy of the entity that it names."""
    samples, link = changes.samples(name), setting.population.link(name)
    lists = (side for sample in samples for side in (sample.value, sample.scope.before.get(name)))
    row = next((side[-1] for side in lists if type(side) is list and side and type(side[-1]) is dict), {})
    if changes.model.tool[changes.aim.tool].method == "DELETE":
        yield from (Removed(given, by) for by in ("", *filter(shapes.is_identity_like, row)))
    elif link and link.member:
        yield Added(Related(given, link.target, link.key, members=tuple(row)))
    else:
        yield Added(given)


def added_or_removed(
    changes: Changes, setting: Setting, name: str, samples: Sequence[Sample]
) -> Iterator[Expression]:
    def beyond(ours: list[Json], theirs: list[Json]) -> list[Json]:
        return [a for a in ours if not any(changes.is_same_element(name, a, b) for b in theirs)]

    def explained(parts: Sequence[Sample]) -> Expression | None:
        return explain(setting, parts, or_constant=False)

    held = [sample.scope.before.get(name) or [] for sample in samples]
    if any(type(elements) is not list for elements in held):
        return
    added = [sample.at(beyond(sample.value, old)) for sample, old in zip(samples, held, strict=True)]
    gone = [sample.at(beyond(old, sample.value)) for sample, old in zip(samples, held, strict=True)]
    if _singly(added) and _singly(gone):
        new, old = explained(_singly(added)), explained(_singly(gone))
        if new and old:
            yield from (Transform(Swapped(new, old), "sorted"), Swapped(new, old))
    for kind, parts in ((Added, added), (Removed, gone)):
        # A call may name an element that is there already, or gone. The one that changed most shows all.
        telling = sorted((part for part in parts if part.value), key=lambda part: -len(part.value))
        groups = [parts, telling][: 2 if len(telling) < len(parts) else 1] + [telling[:1]] * (len(parts) > 2)
        for chosen in filter(None, (each for group in groups if telling for each in (group, _singly(group)))):
            operand = explained(chosen)
            if operand and not isinstance(operand, Constant) and rule_name(name, operand) != "built":
                change = _by_name(operand) if kind is Removed else kind(operand)
                yield from (change, Transform(change, "sorted"), Transform(change, "by-name"))


def _by_name(gone: Expression) -> Removed:
    """A copy is taken out by the name of its entity, since its other members may have fallen behind."""
    if isinstance(gone, Related) and gone.key in gone.members:
        return Removed(gone.of, gone.key)
    return Removed(gone)


def _singly(parts: Sequence[Sample]) -> list[Sample]:
    """The one element of each list; nothing unless each has just one."""
    return [part.at(part.value[0]) for part in parts] if all(len(part.value) == 1 for part in parts) else []
