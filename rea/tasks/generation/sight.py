"""What an agent can find out by reading, so that no task names a thing by what cannot be seen."""

from collections.abc import Iterator
from contextlib import suppress

from rea.engine.environment import Environment
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.state import Document, Entity
from rea.model.views import View
from rea.tasks.portable.patterns import overlaps
from rea.values import basis, exact, paths, pointers
from rea.values.exact import JsonObject

_CALLS_PER_TOOL = 40


class Sight:
    """The objects that the twin's lists show in its learned state."""

    def __init__(self, twin: Environment) -> None:
        self._model = twin.model
        self._objects: dict[tuple[str, str], list[JsonObject]] = {}
        id_fields = list(dict.fromkeys(found.id_field for found in twin.model.types))
        for tool, arguments in _lookups(twin.model):
            with suppress(Refusal):
                answer = twin.fork().call(tool, arguments)
                for _, value in pointers.walk([basis.marked(answer.body, answer.state.get("unknown", ()))]):
                    for name in id_fields if type(value) is dict else ():
                        if type(value.get(name)) in (str, int):
                            self._objects.setdefault((name, exact.spell(value[name])), []).append(value)

    def shows(self, entity: Entity, at: str) -> bool:
        """Whether some list shows the entity's id together with its value at the pointer."""
        seen = self._objects.get((self._model.type[entity.type].id_field, entity.id), ())
        value = pointers.get(entity.fields, at)
        return is_known(entity, at) and any(exact.same(basis.get(found, at), value) for found in seen)


def is_known(held: Entity | Document, at: str) -> bool:
    return not overlaps(at, held.unknown)


def opened(twin: Environment) -> Environment:
    """A fork in which every entity has been read by each tool that leaves a mark."""
    fork, model = twin.fork(), twin.model
    for view in (view for view in model.views if view.read_sets):
        for entity in twin.entities(view.type):
            with suppress(Refusal):
                fork.call(view.tool, item_arguments(model, view, entity))
    return fork


def item_arguments(model: Model, view: View, entity: Entity) -> JsonObject:
    assert view.address
    placing = zip(model.tool[view.tool].params, path_values(view.type, entity.collection), strict=False)
    return dict(placing) | {view.address.name: view.address.prefix + entity.id}


def _lookups(model: Model) -> Iterator[tuple[str, JsonObject]]:
    for view in model.views:
        if view.shape not in ("list", "recorded"):
            continue
        params = model.tool[view.tool].params
        for recording in model.recordings.get(view.tool, ())[:_CALLS_PER_TOOL]:
            arguments: JsonObject = dict(recording.query)
            arguments |= zip(params, map(paths.decode, recording.spelled), strict=True)
            if not recording.after_writes or view.shape == "list":
                yield view.tool, arguments | ({} if recording.body is None else {"body": recording.body})
        collections = dict.fromkeys(held.collection for held in model.entities if held.type == view.type)
        for collection in list(collections)[:_CALLS_PER_TOOL]:
            yield view.tool, dict(zip(params, path_values(view.type, collection), strict=False))


def path_values(type: str, collection: str) -> list[str]:
    return [paths.decode(value) for value in paths.match(type, collection) or ()]
