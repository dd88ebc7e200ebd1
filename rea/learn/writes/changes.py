"""Which fields each call of an update changed."""

from collections.abc import Iterable

from rea.engine.links import names
from rea.learn.hints.fields import TITLE_FIELDS
from rea.learn.observations.observer import Write
from rea.learn.search.samples import Sample
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.state import RETIRED, Entity
from rea.values import clocks, exact, paths
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Changes:
    def __init__(self, model: Model, aim: WritePlan, calls: dict[Write, Sample]) -> None:
        self.model, self.aim, self.calls = model, aim, calls
        self.type = model.type[aim.type]
        self.naming = aim.address.name if aim.address and aim.address.source == "body" else None
        self._copies = {link.field: link for link in model.links if link.holder == aim.type and link.member}
        self._views = [view for view in model.views if view.type == aim.type]
        shown = dict.fromkeys(name for write in calls for name in write.after or ())
        self._by_field = {name: [w for w in calls if self._has_changed(w, name)] for name in shown}

    @property
    def fields(self) -> Iterable[str]:
        return self._by_field

    @property
    def is_at_item(self) -> bool:
        """Whether the path ends in the entity's id, as an action's does not."""
        names_the_id = self.aim.address is not None and self.aim.address.name == "id"
        return names_the_id and paths.ends_in_parameter(self.model.tool[self.aim.tool].path_template)

    def of(self, name: str) -> list[Write]:
        """The calls that changed the field."""
        return self._by_field.get(name, [])

    def samples(self, name: str, writes: Iterable[Write] | None = None) -> list[Sample]:
        chosen = self.calls if writes is None else writes
        return [self.calls[w].at(w.after[name], name=name) for w in chosen if w.after and name in w.after]

    def sending(self, member: str) -> list[Write]:
        return [write for write, call in self.calls.items() if member in call.scope.body]

    def is_same_element(self, name: str, a: Json, b: Json) -> bool:
        link = self._copies.get(name)
        if link and type(a) is dict and type(b) is dict:
            return exact.same(a.get(link.member), b.get(link.member))
        return exact.same(a, b)

    def written_at_creation(self) -> Iterable[str]:
        """The text fields that the calls left as they were, which a replacing write would have cleared."""
        for call in self.calls.values():
            yield from (n for n, v in call.scope.before.items() if n in TITLE_FIELDS and v)

    def _has_changed(self, write: Write, name: str) -> bool:
        assert write.before and write.after is not None
        was_sent = name in self.calls[write].scope.body
        if name not in write.after or (write.doubtful and not was_sent):
            return False
        if name not in write.before.fields and name != RETIRED:
            # Either it is new, or no read had shown it for this entity.
            omissible = all(name not in view.required for view in self._views)
            seen_whole = all(set(view.required) <= write.before.fields.keys() for view in self._views)
            return write.after[name] is not ABSENT and omissible and (was_sent or seen_whole)
        if link := self._copies.get(name):
            return names(link, write.before) != names(link, Entity(*write.before.key, write.after))
        shown = [write.after[name], *(own[name] for own in write.views_after.values() if name in own)]
        return not any(is_unchanged(write.before, name, value) for value in shown)


def is_unchanged(before: Entity, name: str, value: Json) -> bool:
    held = [fields[name] for fields in (before.fields, *before.view_fields.values()) if name in fields]
    return any(exact.same(value, other) or clocks.same_instant(value, other) for other in held)
