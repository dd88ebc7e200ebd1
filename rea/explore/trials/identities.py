"""Which of the application's entities each of the twin's is, where the two gave it different ids."""

import re

from rea.engine.arguments import as_sent
from rea.model.state import Entity
from rea.model.tools import Tool
from rea.rules.inputs import Sent
from rea.tasks.generation.hard.scopes import narrowing
from rea.tasks.generation.sight import path_values
from rea.tasks.generation.stage import Stage
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject

_Target = tuple[str, str]  # a type, and the field by which its entities are named


class Disagreement(Exception):
    """The application does not do what the twin does. The message says how."""


class Identities:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._model = stage, stage.twin.model
        self._pairs: dict[tuple[str, str, str], list[tuple[Entity, JsonObject | None]]] = {}
        keys = [(link.target, link.key) for link in self._model.links]
        keys += [input.target for write in stage.writes for input in write.inputs if input.target]
        self._keys = {*keys, *((name, type.id_field) for name, type in self._model.type.items())}

    def forget(self) -> None:
        self._pairs.clear()

    def pair(self, entity: Entity, theirs: JsonObject | None) -> None:
        """`None` for an entity that the application did not make."""
        for type, key in self._keys:
            if type == entity.type and key in entity.fields:
                self._pairs.setdefault((type, key, exact.spell(entity.fields[key])), []).append(
                    (entity, theirs)
                )

    def theirs(self, target: _Target, value: Json, under: list[str]) -> Json:
        """`under` has the path values of the place from which the entity is named."""
        pairs = self._pairs.get((*target, exact.spell(value)), [])
        near = [pair for pair in pairs if paths.related(path_values(*pair[0].key[:2]), under)]
        for _, theirs in (near or pairs)[:1]:
            if theirs is None:
                raise Disagreement(f"the application did not make {value} of {target[0]}")
            found = theirs.get(target[1], value)
            return exact.spell(found) if type(value) is str else found
        return value

    def translated(self, tool: Tool, arguments: JsonObject) -> JsonObject:
        _, arguments = as_sent(self._model, tool.name, arguments)
        under = [exact.spell(arguments[name]) for name in tool.params]
        targets = self._targets(tool)
        for at, value in list(pointers.leaves(arguments)):
            place = re.sub(r"/\d+(?=/|$)", "", at)
            named = (
                target
                for end, target in targets.items()
                if place.removesuffix("/id").endswith(end) or place.endswith(end)
            )
            if type(value) in (str, int) and (target := next(named, None)):
                arguments = pointers.put(arguments, at, self.theirs(target, value, under))
        return arguments

    def _targets(self, tool: Tool) -> dict[str, _Target]:
        """By the end of its pointer, what each argument or member names."""
        plan, view = self._model.plan.get(tool.name), self._model.view.get(tool.name)
        address = plan.address if plan else view.address if view else None
        if address is None:
            return {}
        found: dict[str, _Target] = {}
        placing = tool.params[
            : len(paths.parameters(address.type)) if address.in_collection else address.within
        ]
        type = address.type
        while type in self._stage.names.parent_of:
            depth, (type, key) = len(paths.parameters(type)), self._stage.names.parent_of[type]
            found |= {pointers.join([name]): (type, key) for name in placing[depth - 1 : depth]}
            if len(paths.parameters(type)) >= depth:
                break
        argument, field = narrowing(view) if view else address.parents[-1] if address.parents else ("", "")
        for link in self._model.links_of[address.type]:
            if argument and link.holder == address.type and pointers.split(field)[:1] == [link.field]:
                found["/" + argument.lstrip("/")] = link.target, link.key
        inputs = (input for write in self._stage.writes if write.tool is tool for input in write.inputs)
        found |= {i.source.pointer: i.target for i in inputs if i.target and isinstance(i.source, Sent)}
        own = [name for name, member in plan.members.items() if member.is_identity] if plan else []
        own += [address.name] if not (view and view.shape == "list") else []
        return (
            dict.fromkeys(
                map(pointers.join, zip(own)), (address.type, self._model.type[address.type].id_field)
            )
            | found
        )
