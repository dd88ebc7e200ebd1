"""What an entity may have, though no read showed it: the twin must not answer as if it were not there."""

from collections.abc import Sequence

from rea.learn.resources.history import Sighting
from rea.learn.resources.usual_fields import usual_sightings
from rea.model.state import Entity, Key
from rea.values import basis, pointers


def with_unseen_members(
    entities: Sequence[Entity], sightings: Sequence[Sighting], nested: Sequence[str]
) -> list[Entity]:
    """`nested` are pointers to the members that every whole object in a field has."""
    optional, shown_by_tool = set[str](), dict[str, set[str]]()
    tools: dict[Key, set[str]] = {}
    for source in dict.fromkeys(sighting.source for sighting in sightings):
        usual = usual_sightings(source, [s for s in sightings if s.source is source and s.fields])
        members = [set(sighting.fields or ()) for sighting in usual]
        shown_by_tool[source.tool.name] = ever = set[str]().union(*members)
        if source.shape == "item":
            optional |= ever - ever.intersection(*members)
        for sighting in usual:
            tools.setdefault(sighting.key, set()).add(sighting.tool)

    def marked(entity: Entity) -> Entity:
        # A member that every entity has is unknown by itself, wherever a view requires it.
        unseen = optional.difference(*(shown_by_tool[tool] for tool in tools.get(entity.key, ())))
        places = [*nested, *(pointers.join([name]) for name in sorted(unseen))]
        return entity.holding(basis.marked(entity.fields, places)) if places else entity

    return list(map(marked, entities))
