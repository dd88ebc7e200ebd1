"""What all of one twin's tasks are made from, worked out once."""

from rea.engine.environment import Environment
from rea.model.plans import WritePlan
from rea.model.state import Document, Entity
from rea.tasks.generation.inputs import Input, inputs_for
from rea.tasks.generation.naming import Names
from rea.tasks.generation.samples import Samples
from rea.tasks.generation.sight import path_values
from rea.tasks.provenance import ignored_places, served_plans
from rea.values import paths, pointers
from rea.values.exact import JsonObject


class Write:
    """A served write, with what can be chosen in it."""

    def __init__(self, stage: "Stage", plan: WritePlan) -> None:
        model = stage.twin.model
        self.plan, self.tool = plan, model.tool[plan.tool]
        self.inputs: list[Input] = inputs_for(model, plan)
        self.documents: list[Document] = [held for held in model.documents if held.tool == plan.document_tool]
        held = [entity.fields for entity in stage.names.entities.get(plan.type, ())]
        held += [pointers.get(document.value, plan.pointer) for document in self.documents]
        self.samples = Samples(model, plan, held)

    def placing(self, collection: str) -> JsonObject:
        """The arguments that say which collection is meant, and those that every call needs."""
        address, values = self.plan.address, path_values(self.plan.type, collection)
        assert address
        count = len(values) if address.in_collection else address.within
        return dict(zip(self.tool.params, values[:count], strict=False)) | self.query()

    def query(self) -> JsonObject:
        query = self.plan.query
        return {name: query[name][0] for name in self.plan.required_query if query.get(name)}


class Stage:
    def __init__(self, environment: Environment) -> None:
        self.twin = environment.fork()
        self.twin.reset()
        self.state: JsonObject = self.twin.state()["rea_state"]
        self.ignored = ignored_places(self.twin.model)
        self.names = Names(self.twin)
        self.writes = [Write(self, plan) for plan in served_plans(self.twin.model)]

    def collections(self, type: str) -> list[str]:
        listed = (collection for held_type, collection in self.twin.model.listed if held_type == type)
        held = (entity.collection for entity in self.names.entities[type])
        return list(dict.fromkeys([*held, *listed])) if paths.parameters(type) else [type]

    def near(self, type: str, other_type: str, other_collection: str) -> list[Entity]:
        return [
            entity for entity in self.names.entities[type] if self.agree(entity, other_type, other_collection)
        ]

    @staticmethod
    def agree(entity: Entity, type: str, collection: str) -> bool:
        """Whether the entity and the collection have one path, as far as their types' paths agree."""
        pairs = zip(paths.outline(entity.type), paths.outline(type), strict=False)
        shared = [*(ours == theirs for ours, theirs in pairs), False].index(False)
        return paths.related(paths.stems(collection)[:shared], paths.stems(entity.collection))
