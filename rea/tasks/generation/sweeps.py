"""Instructions for writes that reach many entities at once: by a search, or by an element of their lists."""

from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.script import Script
from rea.tasks.generation.sight import is_known
from rea.tasks.generation.stage import Write
from rea.tasks.generation.titles import QUALIFIERS, qualified
from rea.tasks.generation.wording import is_plain
from rea.values import pointers
from rea.values.english import in_words, listed, literal, one

_MOST_SWEPT = 5


def by_element(script: Script, write: Write) -> None:
    """Take an element, such as a tag, off every entity that has it, or rename it there."""
    address, names = write.plan.address, script.stage.names
    assert address
    field, noun = address.keys[0], names.noun[address.type]
    if not all(is_known(entity, pointers.join([field])) for entity in names.entities[address.type]):
        raise Unfit
    lists = (entity.fields.get(field) for entity in names.entities[address.type])
    held = [item for found in lists if type(found) is list for item in found if type(item) is str]
    old = one_of([element for element in held if is_plain(element)], script.random)
    new = qualified(old, script.random.choice(QUALIFIERS))
    values = [(input, new) for input in write.inputs]
    changes = script.play(write, write.arguments({address.name: old} | write.query(), values), "update")
    for change in changes:
        wanted = {*change.before[field], *(value for _, value in values)} - {old}
        if set(change.after.get(field) or ()) != wanted or len(changes) > _MOST_SWEPT:
            raise Unfit
        script.expect.append(
            {"update": change.collection, "id": change.id, "fields": {field: change.after[field]}}
        )
    element = f"the {one(in_words(field))} {literal(old)}"
    action = f"rename {element} to {literal(new)} on" if values else f"remove {element} from"
    script.say(f"{action} every {noun}{names.container[address.type]} that has it", [])


def by_search(script: Script, write: Write) -> None:
    """Delete what one of the recorded searches finds."""
    address, model = write.plan.address, script.stage.twin.model
    assert address
    recorded = (*model.recordings.get(write.tool.name, ()), *model.recordings.get(address.name, ()))
    query = dict(one_of(recorded, script.random).query)
    if not query or not is_plain(query):
        raise Unfit
    changes = script.play(write, write.arguments(query, []), "delete")
    if len(changes) > _MOST_SWEPT:
        raise Unfit
    script.expect += [{"delete": change.collection, "id": change.id} for change in changes]
    terms = listed([f"the {in_words(name)} {literal(value)}" for name, value in query.items()])
    noun, container = script.stage.names.noun[address.type], script.stage.names.container[address.type]
    script.say(f"search{container} with {terms}, and delete every {noun} found", [])
