"""How types are tied: references and embedded copies, inverse lists, counters, and parents' clocks."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.observations.observer import Write
from rea.learn.resources.stage import Resources
from rea.learn.state.relations.aggregates import Aggregates
from rea.learn.state.relations.consequences import Consequences
from rea.learn.state.relations.movements import moving_counters
from rea.learn.state.relations.references import find_references
from rea.model.model import Model
from rea.model.state import Link
from rea.values import exact, paths


def find_links(model: Model, resources: Resources, writes: Sequence[Write]) -> tuple[Link, ...]:
    references, aggregates = find_references(model, resources, writes), Aggregates(model)
    seen = Consequences(aggregates, resources.history, writes)
    found: list[Link] = []
    for link in references:
        counted = {
            counter.field for other in found if other.target == link.target for counter in other.counters
        }
        every = (*moving_counters(link, writes, resources.history), *aggregates.counters(link))
        counters = {counter.field: counter for counter in every if counter.field not in counted}.values()
        inverse = aggregates.inverse(link, references)
        found.append(
            replace(
                replace(link, orphans="unknown") if _is_ambiguous(link, model) else seen.with_fate(link),
                copied=seen.following(link),
                labels=seen.following_labels(link, aggregates.labels(link)),
                counters=tuple(counter for counter in counters if not seen.stands_still(link, counter)),
                inverse=inverse.field if inverse else "",
                inverse_members=(inverse.member, *inverse.copied) if inverse and inverse.member else (),
            )
        )
    # A small count, such as `task_number`, may equal some task's id by chance.
    counts = {(link.target, counter.field) for link in found for counter in link.counters}
    found = [link for link in found if (link.holder, link.field) not in counts]
    # A clock that moved is put down to the holders that are counted, if they can account for it.
    touched: dict[str, set[str]] = {}
    for index, link in sorted(enumerate(found), key=lambda pair: not pair[1].counters):
        taken = touched.setdefault(link.target, set())
        found[index] = replace(link, touches={n: f for n, f in seen.touches(link).items() if n not in taken})
        taken.update(found[index].touches if link.counters else ())
    return tuple(found)


def _is_ambiguous(link: Link, model: Model) -> bool:
    """Whether a name recurs under several parents, and the holder's path does not say which is meant.

    Deleting one project's column "Done" must then not delete the cards in every other's.
    """
    if link.many or len(paths.parameters(link.target)) <= len(paths.parameters(link.holder)):
        return False
    targets = (one.fields for one in model.entities if one.type == link.target)
    names = [exact.spell(fields[link.key]) for fields in targets if link.key in fields]
    return len(set(names)) < len(names)
