"""What completing a task needs of its starting state, worked out once for all the tasks that share it."""

from functools import cached_property

from msgspec import Raw

from rea.engine.environment import Environment
from rea.tasks.excerpts import graded_part
from rea.values import exact, pointers
from rea.values.exact import JsonObject


class Start:
    def __init__(self, twin: Environment) -> None:
        self.twin = twin.fork()
        self.state: JsonObject = twin.state()["rea_state"]
        self._members: dict[str, set[str]] = {}

    @cached_property
    def graded(self) -> JsonObject:
        return graded_part(self.state)

    @cached_property
    def canonical(self) -> Raw:
        """Stands for `graded` in a digest."""
        return Raw(exact.canonical(self.graded))

    def with_id(self, id: str) -> list[JsonObject]:
        return self._by_id.get(id, [])

    def members_of(self, type: str) -> set[str]:
        """The fields, known or not, of a type's entities or of the document with that path."""
        if type not in self._members:
            held = [(one["fields"], one) for one in self.state["entities"] if one["type"] == type]
            held += [(one["value"], one) for one in self.state["documents"] if one["path"] == type]
            known = {name for fields, _ in held if isinstance(fields, dict) for name in fields}
            unknown = {at for _, one in held for at in one.get("unknown", ())}
            self._members[type] = known | {name for at in unknown for name in pointers.split(at)[:1]}
        return self._members[type]

    @cached_property
    def _by_id(self) -> dict[str, list[JsonObject]]:
        found: dict[str, list[JsonObject]] = {}
        for entity in self.state["entities"]:
            found.setdefault(entity["id"], []).append(entity)
        return found
