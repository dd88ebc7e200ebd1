"""One instruction of a task: its calls, its sentence and its expected changes. Any may raise `Unfit`."""

import re
from typing import TypeAlias

from rea.model.state import Document, Entity
from rea.tasks.generation import documents, expectations, sentences
from rea.tasks.generation.choices import Choice, New, Unfit, any_value, choose, literally, naming_new, one_of
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE
from rea.tasks.generation.script import Script
from rea.tasks.generation.sight import is_known, path_values
from rea.tasks.generation.stage import Write
from rea.tasks.generation.wording import is_opaque
from rea.tasks.portable.diff import Change
from rea.tasks.portable.patterns import overlaps
from rea.values import clocks, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT
from rea.values.words import names_identity

Linking: TypeAlias = tuple[Input, New]  # an input, and the new entity that it is to name

_MOST_EXTRAS = 2


def create(script: Script, write: Write, *, parent: New | None = None, link: Linking | None = None) -> New:
    collection, spelled, place = _under(script, write, parent) if parent else _home(script, write, link)
    choices = _details(script, write, collection, link)
    if parent and any(_is_bare_reference(choice) for choice in choices):
        raise Unfit  # what it names was recorded under another parent
    arguments = write.arguments(write.placing(collection), [(c.input, c.value) for c in choices])
    change = script.play(write, arguments, "create")[0]
    noun = script.stage.names.noun[change.type]
    member = next((c for c in choices if write.is_membership and c.input.place == write.id_at), None)
    if member:
        script.say(sentences.joining(member, place, [c for c in choices if c is not member]), choices)
    else:
        script.say(sentences.creating(noun, place, choices), choices)
    fields = _fields(script, write, change, choices)
    if fields and script.stage.any_matches(fields, change.type, collection):
        raise Unfit  # an agent that looks first would find it done
    script.expect.append({"create": spelled} | ({"fields": fields} if fields else {}))
    entity = Entity(change.type, change.collection, change.id, change.after)
    return New(entity, "_".join(["new", *re.findall("[A-Za-z]+", noun)]), f"the new {noun}")


def _is_bare_reference(choice: Choice) -> bool:
    return type(choice.value) is int and not choice.named and names_identity(choice.input.place)


def _home(script: Script, write: Write, link: Linking | None) -> tuple[str, str, str]:
    """The collection to create in, how the task spells it, and how the prompt does."""
    stage, type = script.stage, write.plan.type
    options = [
        name for name in stage.collections(type) if not link or stage.agree(link[1].entity, type, name)
    ]
    collection = one_of(options, script.random)
    place = stage.names.place(type, collection)
    is_empty = collection not in stage.names.members[type]
    is_orphan = is_empty and type in stage.names.parent_of and not stage.names.parent(type, collection)
    if place is None or is_orphan:  # an orphan's parent was made later in the recording
        raise Unfit
    script.mention_place(type, collection)
    return collection, collection, place


def _under(script: Script, write: Write, parent: New) -> tuple[str, str, str]:
    type, entity = write.plan.type, parent.entity
    names = script.stage.names
    collection = names.collection_under(type, entity)
    spelled = names.collection_under(type, entity, f"{{{parent.name}.{names.parent_of[type][1]}}}")
    if collection is None or spelled is None:
        raise Unfit
    return collection, spelled, names.under(type, entity.type, parent.phrase)


def _details(script: Script, write: Write, collection: str, link: Linking | None) -> list[Choice]:
    """What a new entity is given: all that it needs, a title, and a little more that its example had."""
    samples, random = write.samples(collection), script.random
    inputs = [input for input in write.inputs if not (link and input is link[0])]
    example = samples.example(inputs, random)
    optional = [
        input
        for input, value in zip(inputs, example, strict=True)
        if input.place and not input.member.required and value is not ABSENT and not _is_token(input, value)
    ]
    wanted = random.sample(optional, min(len(optional), random.randint(0, _MOST_EXTRAS)))
    wanted += ([i for i in optional if samples.is_title(i)] or [i for i in optional if i.name in PROSE])[:1]
    choices = []
    for input, value in zip(inputs, example, strict=True):
        if input.member.required and not input.place:
            choices.append(any_value(samples, input, random))
        elif input.member.required or input in wanted:
            is_ready = value is not ABSENT and not input.target
            choices.append(
                literally(input, value)
                if is_ready
                else choose(script.stage, write, input, random, collection, {})
            )
    choices.sort(key=lambda choice: (choice.is_free, not samples.is_title(choice.input)))
    return [*choices, naming_new(*link)] if link else choices


def _is_token(input: Input, value: Json) -> bool:
    """Text that means nothing to a reader, and is worth stating only where the write needs it."""
    return is_opaque(value) and not (input.target or clocks.read(value, dates=True))


def update(
    script: Script, write: Write, entities: list[Entity], subject: str, *, link: Linking | None = None
) -> None:
    first = entities[0]
    choices = [naming_new(*link)] if link else _changes(script, write, first.collection, first.fields)
    samples = write.samples(first.collection)
    if len(entities) > 1 and any(samples.is_title(c.input) or c.what.endswith("name") for c in choices):
        raise Unfit
    changes = [_aim(script, write, entity, choices, "update") for entity in entities]
    if choices:
        expected = [_fields(script, write, change, choices) for change in changes]
        title_at = script.stage.names.title_at(first)
        script.say(sentences.updating(subject, choices, title_at, many=len(entities) > 1), choices)
    else:
        at, value = expectations.of_action(write.plan, changes[0])
        expected = [expectations.as_fields({at: value})] * len(changes)
        script.say(sentences.acting(write, subject, at, value), [])
    for change, fields in zip(changes, expected, strict=True):
        script.expect.append({"update": change.collection, "id": change.id, "fields": fields})


def delete(script: Script, write: Write, entities: list[Entity], subject: str) -> None:
    for entity in entities:
        _aim(script, write, entity, [], "delete")
        script.expect.append({"delete": entity.collection, "id": entity.id})
    script.say(sentences.deleting(write, subject), [])


def configure(script: Script, write: Write) -> None:
    document = one_of(write.documents, script.random)
    path, _, query = document.path.partition("?")
    read = script.stage.twin.model.tool[document.tool]
    placing = dict(zip(write.tool.params, path_values(read.path_template, path), strict=False))
    held = pointers.get(document.value, write.plan.pointer)
    choices = _changes(script, write, "", held)
    if not choices or (query and len(write.documents) > 1):
        raise Unfit
    arguments = write.arguments(placing | write.query(), values_to_send(write, document, held, choices))
    change = script.play(write, arguments, "document")[0]
    script.expect.append({"document": change.collection, "fields": _fields(script, write, change, choices)})
    topic = documents.topic(script.stage, read.path_template, write.plan.pointer)
    owners = documents.owners(script, read.path_template, path)
    script.say(sentences.configuring(topic, owners, choices), choices)


def _changes(script: Script, write: Write, collection: str, fields: Json) -> list[Choice]:
    """One or two things to change; none for a write that takes no values."""
    if not write.inputs:
        return []
    samples, random = write.samples(collection), script.random
    options = [i for i in write.inputs if i.place not in ("", write.id_at) and samples.is_in_use(i)]
    inputs = [one_of(options, random), random.choice(options)]
    if inputs[0].place == inputs[1].place or any(i.mode != "set" for i in inputs) or random.random() < 0.5:
        del inputs[1]
    return [choose(script.stage, write, input, random, collection, fields) for input in inputs]


def values_to_send(
    write: Write, holder: Entity | Document, fields: Json, choices: list[Choice]
) -> list[tuple[Input, Json]]:
    """The choices, and what a call must send again for the rest of the entity to stay as it is."""
    resets = [pointers.join([rule.field]) for rule in write.plan.rules if rule.otherwise]
    values = [(choice.input, choice.value) for choice in choices]
    for input in write.inputs:
        is_at_risk = input.place and (write.plan.replaces or overlaps(input.place, resets))
        is_chosen = any(input is choice.input for choice in choices)
        if (input.member.required or is_at_risk) and input.mode == "set" and not is_chosen:
            if input.place and not is_known(holder, write.plan.pointer + input.place):
                raise Unfit  # nobody could keep it as it is
            values.append((input, input.held_in(fields)))
    return [(input, value) for input, value in values if value is not ABSENT]


def aimed(write: Write, entity: Entity, choices: list[Choice]) -> JsonObject:
    """The arguments with which an update or a delete names the entity, and makes the choices."""
    plan, address = write.plan, write.plan.address
    assert address
    id = pointers.get(entity.fields, write.id_at)
    placing = write.placing(entity.collection)
    body = {name: id for name, member in plan.members.items() if member.is_identity and member.required}
    if address.source == "body":
        is_list = address.name in plan.members and "array" in plan.members[address.name].types
        body[address.name] = [id] if is_list else id
    elif address.source in ("path", "query"):
        placing[address.name] = f"{address.prefix}{id}" if address.prefix else id
    else:
        raise Unfit
    return write.arguments(placing, values_to_send(write, entity, entity.fields, choices), body)


def _aim(script: Script, write: Write, entity: Entity, choices: list[Choice], verb: str) -> Change:
    arguments = aimed(write, entity, choices)
    script.mention_place(entity.type, entity.collection)
    changes = script.play(write, arguments, verb)
    if [change[1:4] for change in changes] != [entity.key]:
        raise Unfit
    return changes[0]


def _fields(script: Script, write: Write, change: Change, choices: list[Choice]) -> JsonObject:
    ignored = script.stage.ignored.get(change.type, [])
    return expectations.as_fields(expectations.of_choices(write.plan, change, choices, ignored))
