"""A task in the making. Each move is played at once, so what the task expects is what really happened."""

from random import Random

from rea.errors import ReaError
from rea.model.state import Entity
from rea.tasks.generation import sentences
from rea.tasks.generation.choices import Choice, New, Unfit, arguments_for, choose, literally, naming_new
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE
from rea.tasks.generation.sight import path_values
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.generation.wording import capitalised, is_plain
from rea.tasks.portable.diff import Change, without
from rea.tasks.portable.patterns import overlaps
from rea.tasks.provenance import made_up
from rea.tasks.rehearsal import Rehearsal
from rea.tasks.task import Step
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_MOST_RESULTS = 2


class Script:
    """Every move raises `Unfit` when it cannot be made, or cannot be asked for fairly."""

    def __init__(self, stage: Stage, random: Random) -> None:
        self.stage, self.random = stage, random
        self.rehearsal = Rehearsal(stage.twin, stage.ignored, stage.state)
        self.steps: list[Step] = []
        self.expect: list[JsonObject] = []
        self._sentences: list[str] = []
        self._changed: set[tuple[str, ...]] = set()
        self._mentioned: set[tuple[str, ...]] = set()

    def prompt(self) -> str:
        creates = any("create" in change for change in self.expect)
        closing = (
            "Leave other fields at their defaults, and change nothing else."
            if creates
            else "Change nothing else."
        )
        lines = [f"{capitalised(sentence)}." for sentence in self._sentences]
        if len(lines) <= 2:
            return " ".join([*lines, closing])
        return "\n".join(["Make these changes:", *(f"- {line}" for line in lines), closing])

    def create(
        self, write: Write, *, parent: New | None = None, link: tuple[Input, New] | None = None
    ) -> New:
        plan, names = write.plan, self.stage.names
        collection, spelled, place = self._home(write, parent, link[1] if link else None)
        optional = [i for i in write.inputs if i.place and not i.member.required]
        titles = [i for i in optional if write.samples.is_title(i) or i.name in PROSE][:1]
        extra = self.random.sample(optional, min(len(optional), self.random.randint(0, 2)))
        inputs = [i for i in write.inputs if i.member.required or i in titles or i in extra]
        inputs = [input for input in inputs if not (link and input is link[0])]
        inputs.sort(key=lambda input: not write.samples.is_title(input))
        choices = [
            choose(self.stage, write, input, self.random, collection, {})
            if input.target
            else literally(input, value)
            for input, value in zip(inputs, write.samples.like_one_example(inputs, self.random), strict=True)
        ]
        choices += [naming_new(*link)] if link else []
        values = [(choice.input, choice.value) for choice in choices]
        change = self._play(write, arguments_for(write, write.placing(collection), values, {}), "create")
        noun = names.noun[plan.type]
        self._say(sentences.creating(noun, place, choices), choices)
        fields = self._expected(write, change, choices)
        self.expect.append({"create": spelled} | ({"fields": fields} if fields else {}))
        entity = Entity(change.type, change.collection, change.id, change.after)
        return New(entity, "new_" + "".join(filter(str.isalpha, noun.replace(" ", ""))), f"the new {noun}")

    def _home(self, write: Write, parent: New | None, beside: New | None) -> tuple[str, str, str]:
        """The collection to create in, how the task spells it, and how the prompt does."""
        type = write.plan.type
        if parent:
            above = [
                paths.encode(value) for value in path_values(parent.entity.type, parent.entity.collection)
            ]
            collection = paths.fill(type, [*above, paths.encode(parent.entity.id)])
            return collection, paths.fill(type, [*above, f"{{{parent.name}}}"]), f" in {parent.phrase}"
        options = self.stage.collections(type)
        if beside:
            options = [name for name in options if self.stage.agree(beside.entity, type, name)]
        collection = self.random.choice(options) if options else ""
        place = self.stage.names.place(type, collection) if collection else None
        if place is None:
            raise Unfit
        self._mention_parents(type, collection)
        return collection, collection, place

    def name_last(self, new: New) -> None:
        """Let later changes refer to the entity that was just created."""
        self.expect[-1]["as"] = new.name

    def update(
        self, write: Write, entities: list[Entity], subject: str, *, link: tuple[Input, New] | None = None
    ) -> None:
        first = entities[0]
        choices = (
            [naming_new(*link)]
            if link
            else self._changes(write, first.collection, first.fields, len(entities))
        )
        results: JsonObject = {}
        for entity in entities:
            values = [(choice.input, choice.value) for choice in choices]
            values += self._kept(write, entity.fields, choices)
            change = self._play(write, self._aimed(write, entity, values), "update", entity)
            if choices:
                fields = self._expected(write, change, choices)
            elif results and not exact.same(results, self._results(write, change)):
                raise Unfit
            else:
                results, fields = self._results(write, change), {}
                for at, value in results.items():
                    fields = pointers.put(fields, at, {"$any": True} if value is ... else value)
            self.expect.append({"update": entity.collection, "id": entity.id, "fields": fields})
        its = "its" if len(entities) == 1 else "the"
        sentence = (
            sentences.updating(subject, choices, its=its)
            if choices
            else sentences.acting(write, subject, results)
        )
        self._say(sentence, choices)

    def delete(self, write: Write, entities: list[Entity], subject: str) -> None:
        for entity in entities:
            self._play(
                write, self._aimed(write, entity, self._kept(write, entity.fields, [])), "delete", entity
            )
            self.expect.append({"delete": entity.collection, "id": entity.id})
        self._say(sentences.deleting(write, subject), [])

    def configure(self, write: Write) -> None:
        if not write.documents:
            raise Unfit
        document = self.random.choice(write.documents)
        path = document.path.partition("?")[0]
        read = self.stage.twin.model.tool[document.tool]
        placing = dict(zip(write.tool.params, path_values(read.path_template, path), strict=False))
        held = pointers.get(document.value, write.plan.pointer)
        choices = self._changes(write, "", held, 1)
        if not choices or len(write.documents) > 1:
            raise Unfit
        values = [(choice.input, choice.value) for choice in choices] + self._kept(write, held, choices)
        change = self._play(write, arguments_for(write, placing | write.query(), values, {}), "document")
        self.expect.append({"document": change.collection, "fields": self._expected(write, change, choices)})
        self._say(sentences.configuring(path, write.plan.pointer, choices), choices)

    def _changes(self, write: Write, collection: str, fields: Json, entities: int) -> list[Choice]:
        """One or two things to change; none for a write that takes no values."""
        if not write.inputs:
            return []
        id_at = (
            pointers.join([self.stage.twin.model.type[write.plan.type].id_field]) if write.plan.type else ""
        )
        options = [
            input
            for input in write.inputs
            if input.place not in ("", id_at) and (entities == 1 or not write.samples.is_title(input))
        ]
        if not options:
            raise Unfit
        inputs = self.random.sample(options, min(len(options), self.random.choice((1, 1, 2))))
        if any(input.mode != "set" for input in inputs) or len({input.place for input in inputs}) == 1:
            del inputs[1:]
        return [choose(self.stage, write, input, self.random, collection, fields) for input in inputs]

    def _kept(self, write: Write, fields: Json, choices: list[Choice]) -> list[tuple[Input, Json]]:
        """What a call must send again for the rest of the entity to stay as it is."""
        resets = {pointers.join([rule.field]) for rule in write.plan.rules if rule.otherwise}
        kept = []
        for input in write.inputs:
            is_at_risk = input.place and (write.plan.replaces or overlaps(input.place, resets))
            if (input.member.required or is_at_risk) and all(input is not choice.input for choice in choices):
                value = input.held_in(fields)
                if value is not ABSENT and input.mode == "set":
                    kept.append((input, value))
        return kept

    def _aimed(self, write: Write, entity: Entity, values: list[tuple[Input, Json]]) -> JsonObject:
        plan, address = write.plan, write.plan.address
        assert address
        id = entity.fields[self.stage.twin.model.type[entity.type].id_field]
        placing = write.placing(entity.collection)
        body = {name: id for name, member in plan.members.items() if member.is_identity and member.required}
        if address.source == "body":
            is_list = address.name in plan.members and "array" in plan.members[address.name].types
            body[address.name] = [id] if is_list else id
        elif address.source in ("path", "query"):
            placing[address.name] = id
        else:
            raise Unfit
        self._mention_parents(entity.type, entity.collection)
        return arguments_for(write, placing, values, body)

    def _play(self, write: Write, arguments: JsonObject, verb: str, entity: Entity | None = None) -> Change:
        step = Step(write.tool.name, arguments)
        try:
            outcome = self.rehearsal.play(step)
        except ReaError:
            raise Unfit from None
        if outcome is None or [change.verb for change in outcome.direct] != [verb]:
            raise Unfit
        change = outcome.direct[0]
        # Steps that meet in one entity would have to come in one order, which the prompt does not say.
        gone = [found[1:4] for found in outcome.indirect if found.verb == "delete"]
        met = self._changed | (self._mentioned if verb != "create" else set())
        if not met.isdisjoint([change[1:4], *gone]) or (entity and entity.key != change[1:4]):
            raise Unfit
        self._changed.update([change[1:4], *gone])
        self.steps.append(step)
        return change

    def _say(self, sentence: str, choices: list[Choice]) -> None:
        self._sentences.append(sentence)
        for choice in choices:
            for entity in choice.named if choice.new is None else ():
                self._mention(entity)

    def _mention_parents(self, type: str, collection: str) -> None:
        if paths.parameters(type) and (parent := self.stage.names.parent(type, collection)):
            self._mention(parent)

    def _mention(self, entity: Entity) -> None:
        if entity.key in self._changed:
            raise Unfit
        self._mentioned.add(entity.key)
        self._mention_parents(entity.type, entity.collection)

    def _expected(self, write: Write, change: Change, choices: list[Choice]) -> JsonObject:
        """The fields in which the choices landed, as a task's `fields`."""
        unseen = self.stage.ignored.get(change.type, [])
        after = without(change.after, [at for at in unseen if at.count("/") > 1])
        fields: JsonObject = {}
        for choice in choices:
            if not choice.input.place:
                continue
            at = write.plan.pointer + choice.input.place
            value = pointers.get(after, at)
            if value is ABSENT or (change.verb != "create" and not overlaps(at, change.pointers)):
                raise Unfit
            if choice.new and choice.input.target:
                key = choice.input.target[1]
                value = _referring(value, choice.new, key)
            elif type(value) is dict and exact.same(value, choice.value):
                value = {"$exactly": value}
            fields = pointers.put(fields, at, value)
        return fields

    def _results(self, write: Write, change: Change) -> JsonObject:
        """What a write that takes no values is for, by pointer: plain values first, else what it makes up."""
        made = made_up(write.plan)
        values = {at: pointers.get(change.after, at) for at in change.pointers if not overlaps(at, made)}
        plain = {at: value for at, value in values.items() if value is not ABSENT and is_plain(value)}
        unset = [
            at for at in change.pointers if at in made and pointers.get(change.before, at) in (None, ABSENT)
        ]
        results = dict(sorted(plain.items(), key=lambda pair: len(str(pair[1])))) or dict.fromkeys(unset, ...)
        if not results:
            raise Unfit
        return dict(list(results.items())[:_MOST_RESULTS])


def _referring(value: Json, new: New, key: str) -> Json:
    """The value, with `$created` wherever it names the new entity, whose id another run may not share."""
    if type(value) is list:
        return [_referring(item, new, key) for item in value]
    if type(value) is dict:
        return {key: _referring(value[key], new, key)} if key in value else value
    return {"$created": f"{new.name}.{key}"} if exact.same(value, new.entity.fields.get(key)) else value
