"""An update that changes an entity's identity. What stands below its path, and what names it, follows."""

from msgspec.structs import replace

from rea.engine import links
from rea.engine.draft import Draft
from rea.engine.index import depth_of
from rea.errors import Refusal
from rea.model.state import Entity, Link
from rea.rules.expression import quoted
from rea.values import basis, exact, paths
from rea.values.exact import Json


def change(draft: Draft, old: Entity, new: Entity) -> Entity:
    """As `links.change`, for a `new` whose fields may hold another id. Returns it under that id."""
    id_field = draft.model.type[old.type].id_field
    name = new.fields.get(id_field)
    if exact.spell(name) != old.id:
        if type(name) not in (str, int) or name == "":
            raise Refusal(f"the recording does not show what {id_field} this would give", "unrecorded_value")
        new = replace(new, id=exact.spell(name))
        if draft.get(new.key):
            raise Refusal(f"{new.collection} already holds the entity {quoted(new.id)}", "conflict")
        _rename(draft, old, replace(old, id=new.id, fields=old.fields | {id_field: name}), id_field)
        old = draft.get(new.key) or old
        new = links.rewritten(new, {n: old.marked[n] for n in _own_references(draft, old) if n in old.marked})
    links.change(draft, old, new)
    return new


def _own_references(draft: Draft, entity: Entity) -> list[str]:
    """The fields in which the entity names itself."""
    own = (link for link in draft.model.links_of[entity.type] if link.holder == link.target and link.field)
    return [link.field for link in own if entity.id in map(exact.spell, links.names(link, entity))]


def _rename(draft: Draft, old: Entity, new: Entity, id_field: str) -> None:
    draft.move(old, new)
    for link in draft.model.links_of[old.type]:
        if link.target == old.type and link.key == id_field:
            for holder in links.holders(draft, link, old):
                if link.field:
                    _redirect(draft, link, holder, old.id, new.fields[id_field])
                else:
                    _rehouse(draft, holder, depth_of(link), new.id)


def _redirect(draft: Draft, link: Link, holder: Entity, was: str, name: Json) -> None:
    def followed(held: Json) -> Json:
        if type(held) is basis.Assumed:
            return basis.assumed(followed(held.value))
        if type(held) is list:
            return list(map(followed, held))
        if type(held) is dict:
            return held | {link.member: followed(held[link.member])} if link.member in held else held
        return name if type(held) in (str, int) and exact.spell(held) == was else held

    new = links.rewritten(holder, {link.field: followed(holder.marked[link.field])})
    id_field = draft.model.type[holder.type].id_field
    if link.field == id_field:  # as a team's member is known by the user's name
        _rename(draft, holder, replace(new, id=exact.spell(name)), id_field)
    else:
        draft.set(holder.key, new)


def _rehouse(draft: Draft, entity: Entity, depth: int, name: str) -> None:
    """The entity and all below it, with another segment in their collections' paths."""
    for link in draft.model.links_of[entity.type]:
        if link.target == entity.type and not link.field:
            for child in links.holders(draft, link, entity):
                _rehouse(draft, child, depth, name)
    segments = entity.collection.split("/")
    segments[depth + 1] = paths.encode(name)
    draft.move(entity, replace(entity, collection="/".join(segments), record_ordinals=()))
