"""What all of one twin's tasks are made from, worked out once."""

from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from rea.engine.environment import Environment
from rea.model.model import Model
from rea.model.plans import ONLY_ELEMENT, WritePlan
from rea.model.state import Entity
from rea.rules.inputs import PathValue
from rea.rules.layouts import PLAIN
from rea.tasks.generation.inputs import Input, inputs_for
from rea.tasks.generation.naming import Names
from rea.tasks.generation.samples import Samples
from rea.tasks.generation.sight import opened, path_values
from rea.tasks.generation.wording import is_opaque
from rea.tasks.ordering import ordered_places
from rea.tasks.portable.patterns import MISSING, matches, normal
from rea.tasks.provenance import accepted_calls, ignored_places, owners_of, served_plans
from rea.tasks.start import Start
from rea.values import paths, pointers
from rea.values.exact import Json, JsonObject


class Write:
    """A served write: what can be chosen in it, and how a call is put together."""

    def __init__(
        self, model: Model, plan: WritePlan, entities: list[Entity], ordered: dict[str, list[str]]
    ) -> None:
        self.plan, self.tool = plan, model.tool[plan.tool]
        lists = {at for owner in owners_of(model, plan) for at in ordered.get(owner, ())}
        self.inputs = [
            replace(i, is_ordered=plan.pointer + i.place in lists) for i in inputs_for(model, plan)
        ]
        self.documents = [held for held in model.documents if held.tool == plan.document_tool]
        self.id_at = pointers.join([model.type[plan.type].id_field]) if plan.type else ""
        self.is_membership = any(link.holder == plan.type and link.mirrors for link in model.links)
        self._entities = entities
        self._layout = model.request_layouts.get(plan.tool, PLAIN)
        self._calls = accepted_calls(model, plan)
        self._samples: dict[str, Samples] = {}

    def samples(self, collection: str) -> Samples:
        """Collections of one type may hold unlike things, so each keeps to its own where it has enough."""
        if collection not in self._samples:
            own = [entity for entity in self._entities if entity.collection == collection]
            alike = {name for entity in own for name in entity.fields}
            calls = [call for call in self._calls if self._keeps_to(call, alike)] if own else self._calls
            held = [entity.fields for entity in self._entities if not own or entity.fields.keys() <= alike]
            held += [pointers.get(document.value, self.plan.pointer) for document in self.documents]
            self._samples[collection] = Samples(self.plan, self.id_at, held, calls)
        return self._samples[collection]

    def _keeps_to(self, call: JsonObject, fields: set[str]) -> bool:
        sent = (input for input in self.inputs if input.place and input.sent_in(call) is not pointers.ABSENT)
        return all(pointers.split(input.place)[0] in fields for input in sent)

    def placing(self, collection: str) -> JsonObject:
        """The arguments that say which collection is meant, and those that every call needs."""
        address, values = self.plan.address, path_values(self.plan.type, collection)
        assert address
        count = len(values) if address.in_collection else address.within
        return dict(zip(self.tool.params, values[:count], strict=False)) | self.query()

    def query(self) -> JsonObject:
        query = self.plan.query
        return {name: query[name][0] for name in self.plan.required_query if query.get(name)}

    def arguments(
        self, placing: JsonObject, values: list[tuple[Input, Json]], naming: JsonObject | None = None
    ) -> JsonObject:
        """`naming` holds the body members that say which entity is meant."""
        arguments, body = dict(placing), naming or {}
        for input, value in values:
            if isinstance(input.source, PathValue):
                arguments[input.source.name] = value
            else:
                body = pointers.put(body, input.source.pointer, value)
        if self.plan.wrapper == ONLY_ELEMENT:
            arguments["body"] = [body]
        elif self.plan.body != "none":
            options = {name: option.example for name, option in self.plan.options.items() if option.required}
            arguments["body"] = self._layout.arranged(
                {self.plan.wrapper: body, **options} if self.plan.wrapper else body
            )
        return arguments


class Stage:
    def __init__(self, twin: Environment, *, may_assume: bool = False) -> None:
        self.twin, model = twin, twin.model
        self.may_assume = may_assume  # The tasks will be tried on the application.
        self.ignored, self.ordered = ignored_places(model), ordered_places(model)
        self.names = Names(self.twin)
        writes = (
            Write(model, plan, self.names.entities.get(plan.type, []), self.ordered)
            for plan in served_plans(model)
        )
        # A token that every call must repeat, such as one document's revision, is nothing an agent can know.
        self.writes = [write for write in writes if not any(map(is_opaque, write.query().values()))]
        self.used: Counter[str] = Counter()  # by tool, the tasks that call it so far
        self._by_value: dict[tuple[str, str, str], dict[str, list[Entity]]] = {}

    @cached_property
    def start(self) -> Start:
        """The learned state."""
        twin = self.twin.fork()
        twin.reset()
        return Start(twin)

    @cached_property
    def opened(self) -> Environment:
        return opened(self.twin)

    def collections(self, type: str) -> list[str]:
        listed = (collection for held_type, collection in self.twin.model.listed if held_type == type)
        held = self.names.members[type]
        return list(dict.fromkeys([*held, *listed])) if paths.parameters(type) else [type]

    def any_matches(self, pattern: JsonObject, type: str, collection: str) -> bool:
        """Whether an entity of the collection has all that the pattern asks for."""
        plain = (name for name, wanted in pattern.items() if not isinstance(wanted, dict | list))
        narrowed = (self._having(type, collection, name, pattern[name]) for name in plain)
        candidates = min(narrowed, key=len, default=self.names.members[type].get(collection, []))
        return any(matches(pattern, entity.fields, {}) for entity in candidates)

    def _having(self, type: str, collection: str, field: str, value: Json) -> list[Entity]:
        if (type, collection, field) not in self._by_value:
            index = self._by_value[type, collection, field] = {}
            for entity in self.names.members[type].get(collection, ()):
                index.setdefault(repr(normal(entity.fields.get(field, MISSING))), []).append(entity)
        return self._by_value[type, collection, field].get(repr(normal(value)), [])

    def near(self, type: str, other_type: str, other_collection: str) -> list[Entity]:
        return [held for held in self.names.entities[type] if self.agree(held, other_type, other_collection)]

    @staticmethod
    def agree(entity: Entity, type: str, collection: str) -> bool:
        """Whether the entity and the collection have one path, as far as their types' paths agree."""
        pairs = zip(paths.outline(entity.type), paths.outline(type), strict=False)
        shared = [*(ours == theirs for ours, theirs in pairs), False].index(False)
        return paths.related(paths.stems(collection)[:shared], paths.stems(entity.collection))
