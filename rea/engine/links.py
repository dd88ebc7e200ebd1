"""What one entity's change does to the entities that it is linked with."""

from decimal import Decimal

from rea.engine.draft import Draft
from rea.engine.index import Mentions, facet_of
from rea.model.state import RETIRED, Counter, Entity, Link
from rea.rules.numbers import decimal_of
from rea.values import basis, clocks, exact, pointers
from rea.values.basis import NO_MARKS, UNKNOWN, Assumed
from rea.values.exact import Json, JsonObject


def change(draft: Draft, old: Entity | None, new: Entity | None, *, written: bool = True) -> None:
    """Put `new` in the place of `old`, and follow the links. `written`: by the call itself."""
    entity = new or old
    assert entity is not None
    if new and written:
        new = _relabelled(draft, old, new)
    if draft.guesses and new is None:
        draft.assumed_types.add(entity.type)
    elif draft.guesses and old and new:
        new = rewritten(new, _changes_assumed(old.marked, new.marked))
    draft.set(entity.key, new)
    if entity.key in draft.spreading:
        return  # Entities that embed each other would pass the change back and forth for ever.
    draft.spreading.append(entity.key)
    for link in draft.model.links_of.get(entity.type, ()):
        if link.holder == entity.type and _may_move_targets(link, old, new, written):
            _update_targets(draft, link, old, new, written)
        if link.target == entity.type and old is not None:
            _update_holders(draft, link, old, new)
    draft.spreading.pop()


def _changes_assumed(was: JsonObject, now: JsonObject) -> JsonObject:
    return {name: basis.assumed(value) for name, value in now.items() if not exact.same(was.get(name), value)}


def _relabelled(draft: Draft, old: Entity | None, new: Entity) -> Entity:
    """A holder that names another target repeats that one's values."""
    for link in draft.model.links_of.get(new.type, ()):
        if link.labels and link.holder == new.type and (not old or names(link, old) != names(link, new)):
            for name in names(link, new):
                target = draft.find(link.target, link.key, name, new.type, new.collection)
                new = _labelled(link, new, target.marked) if target else new
    return new


def _labelled(link: Link, holder: Entity, target: JsonObject) -> Entity:
    values = {own: target.get(theirs, UNKNOWN) for own, theirs in link.labels.items() if own in holder.marked}
    return rewritten(holder, values)


def _may_move_targets(link: Link, old: Entity | None, new: Entity | None, written: bool) -> bool:
    if old is None or new is None or (written and link.touches and not link.counters):
        return bool(link.counters or link.touches or link.inverse)
    return bool(link.watched) and any(
        old.fields.get(name) is not new.fields.get(name) for name in link.watched
    )


def rewritten(entity: Entity, values: JsonObject) -> Entity:
    """The entity with new values, marked or known, which every view shows. It no longer cites a recording."""
    views = {
        tool: kept
        for tool, own in entity.view_fields.items()
        if (kept := {name: value for name, value in own.items() if name not in values})
    }
    fields = entity.marked | values
    if pointers.ABSENT in values.values():
        fields = {name: value for name, value in fields.items() if value is not pointers.ABSENT}
    fields, marks = (
        basis.separated(fields)
        if entity.unknown or entity.assumed or basis.holds_marks(values)
        else (fields, NO_MARKS)
    )
    unknown_forms = {
        tool: still
        for tool, places in entity.view_unknown.items()
        if (still := tuple(at for at in places if pointers.split(at)[0] not in values))
    }
    return Entity(entity.type, entity.collection, entity.id, fields, views, (), *marks, unknown_forms)


def names(link: Link, holder: Entity) -> list[Json]:
    """The values by which the holder names its targets."""
    return facet_of(link).of(holder)


def holders(draft: Draft, link: Link, target: Entity) -> list[Entity]:
    name = exact.spell(target.fields.get(link.key))
    return draft.having(link.holder, facet_of(link), name, target.type, target.collection)


def weight(counter: Counter, holder: Entity | None) -> Decimal:
    if holder is None or RETIRED in holder.fields:
        return Decimal(0)
    if counter.where and not exact.same(pointers.get(holder.fields, counter.where), counter.equals):
        return Decimal(0)
    amount = Decimal(-1 if counter.subtracts else 1)
    for name in filter(None, (counter.sums, counter.times)):
        amount *= decimal_of(holder.fields.get(name)) or 0
    return amount


def _update_targets(draft: Draft, link: Link, old: Entity | None, new: Entity | None, written: bool) -> None:
    holder = new or old
    assert holder is not None
    was, now = ([exact.spell(name) for name in names(link, side)] if side else [] for side in (old, new))
    for name in dict.fromkeys([*was, *now]):
        target = draft.find(link.target, link.key, name, holder.type, holder.collection)
        if target is None:
            continue
        values: JsonObject = {}
        for counter in link.counters:
            values |= _recounted(counter, target, old if name in was else None, new if name in now else None)
        if link.inverse and (name in was) != (name in now):
            values |= _relisted(link, target, holder, draft.model.type[holder.type].id_field, name in now)
        if values or (written and not link.counters):
            values |= {f: clocks.write(draft.now or 0, spelling) for f, spelling in link.touches.items()}
        if values:
            change(draft, target, rewritten(target, values), written=False)


def _recounted(counter: Counter, target: Entity, old: Entity | None, new: Entity | None) -> JsonObject:
    """The target's counter, if it moves when one holder takes the place of the other."""
    held = target.fields.get(counter.field)
    if (number := decimal_of(held)) is None:
        return {}
    amounts = (pointers.join([name]) for name in (counter.sums, counter.times) if name)
    weighed = [*filter(None, [counter.where]), *amounts]
    inputs = [basis.get(side.marked, at) for side in (old, new) if side for at in weighed]
    if UNKNOWN in inputs:
        return {counter.field: UNKNOWN}
    if not (step := weight(counter, new) - weight(counter, old)):
        return {}
    total = number + step
    value: Json = int(total) if type(held) is int and total % 1 == 0 else float(total)
    if type(held) is str:
        value = f"{total:.{len(held.partition('.')[2])}f}" if "." in held else f"{total:f}"
    is_assumed = Assumed in map(type, [*inputs, target.marked[counter.field]])
    return {counter.field: Assumed(value) if is_assumed else value}


def _relisted(link: Link, target: Entity, holder: Entity, id_field: str, belongs: bool) -> JsonObject:
    """The target's list of its holders, if this one has to enter or leave it."""
    id = own = holder.fields[id_field]
    if link.inverse_members:
        if link.inverse not in target.fields:
            return {}
        own = {name: value for name, value in holder.marked.items() if name in link.inverse_members}
    held = target.marked.get(link.inverse)
    if held is UNKNOWN:
        return {}
    listed = basis.bare(held) or []
    others = [one for one in listed if basis.bare(one.get(id_field) if type(one) is dict else one) != id]
    if (len(others) < len(listed)) == belongs:
        return {}
    ids = [one.get(id_field) if type(one) is dict else one for one in others]
    place = _place_among(ids, id)
    listed = [*others[:place], own, *others[place:]] if belongs else others
    return {link.inverse: Assumed(listed) if type(held) is Assumed else listed}


def _place_among(ids: list[Json], id: Json) -> int:
    """Numbers that rise or fall go on doing so. Anything else is joined at the end."""
    if all(type(one) is int for one in (*ids, id)):
        if ids == sorted(ids):
            return sum(one < id for one in ids)
        if ids == sorted(ids, reverse=True) and len(ids) > 2:
            return sum(one > id for one in ids)
    return len(ids)


def _update_holders(draft: Draft, link: Link, old: Entity, new: Entity | None) -> None:
    was, now = old.marked, new.marked if new else {}
    repeated = (*link.copied, *link.labels.values())
    follows = new is None or any(not exact.same(was.get(n), now.get(n)) for n in repeated)
    if not follows or link.key not in old.fields:
        return
    name = exact.spell(old.fields[link.key])
    for found in holders(draft, link, old):
        holder = draft.get(found.key)
        if holder is None or name not in map(exact.spell, names(link, holder)):
            continue
        if new is None and (link.cascades or link.orphans == "deleted"):
            draft.guesses += not link.cascades
            change(draft, holder, None, written=False)
            draft.guesses -= not link.cascades
        elif new is not None and link.labels:
            # A holder may as well keep the name that it was made with.
            change(draft, holder, _labelled(link, holder, now | _changes_assumed(was, now)), written=False)
        elif new is not None and link.mirrors:
            values = {name: now.get(name, pointers.ABSENT) for name in link.mirrors}
            change(draft, holder, rewritten(holder, values), written=False)
        elif new is not None or link.many:
            value = _followed(link, holder.marked[link.field], name, now if new else None)
            change(draft, holder, rewritten(holder, {link.field: value}), written=False)
        elif link.orphans != "kept":
            value = Assumed(None) if link.orphans == "nulled" else UNKNOWN
            change(draft, holder, rewritten(holder, {link.field: value}), written=False)
        # What becomes of the holders of a deleted entity is never more than a convention.
        draft.by_convention |= new is None


def _followed(link: Link, held: Json, name: str, target: JsonObject | None) -> Json:
    if type(held) is Assumed:
        return basis.assumed(_followed(link, held.value, name, target))
    kept, mentions = [], Mentions(link.field, link.member)
    for element in held if type(held) is list else [held]:
        if exact.spell(mentions.name_in(basis.plain(element))) != name:
            kept.append(element)
        elif target is not None:
            copy = basis.bare(element)
            kept.append(copy | {m: target[m] for m in link.copied if m in copy and m in target})
    return kept if type(held) is list else next(iter(kept), None)
