"""Which entities name which others: by an id, by an embedded copy, or by their path."""

from collections.abc import Sequence

from rea.learn.hints.envelopes import ADDRESS_NAMES
from rea.learn.hints.fields import names_a_person, names_its_own_kind
from rea.learn.observations.observer import Write
from rea.learn.recordings import segments, shapes
from rea.learn.resources.history import History
from rea.learn.resources.nouns import names_type, noun_of
from rea.learn.resources.sources import Sources
from rea.learn.resources.stage import Resources
from rea.learn.state.relations.member_copies import mirror_of
from rea.model.model import Model
from rea.model.state import Link
from rea.values import clocks, exact, paths, words
from rea.values.exact import Json, JsonObject

_MOST_ROWS = 300


def elements_of(value: Json) -> list[Json]:
    return value if type(value) is list else [value]


def find_references(model: Model, resources: Resources, writes: Sequence[Write]) -> list[Link]:
    history = resources.history
    rows = {type: _as_first_seen(model, history, type) for type in model.type}
    targets = {type: list(rows[type]) for type in rows}
    for write in writes:  # No read need have shown an entity for another to name it.
        if write.key and write.after:
            targets[write.key[0]].append(write.after)
    found: list[Link] = []
    for holder in model.type:
        found += filter(None, [_parent(model, holder, resources.sources), mirror_of(holder, model, history)])
        held = rows[holder][:_MOST_ROWS]
        for field in dict.fromkeys(name for row in held for name in row):
            values = [row[field] for row in held if row.get(field) not in (None, [], "", 0)]
            values = values or _shown_later(history, holder, field)
            id_field = model.type[holder].id_field
            if values and not all(row.get(field) == row.get(id_field) for row in held):
                links = (_reference(model, holder, field, values, type, targets[type]) for type in model.type)
                found += sorted(filter(None, links), key=_likelihood, reverse=True)[:1]
    return found


def _as_first_seen(model: Model, history: History, type: str) -> list[JsonObject]:
    """The initial entities, and those that were created."""
    first = {seen.key: seen.fields for seen in reversed(history.of_type[type]) if seen.fields}
    return [*(entity.fields for entity in model.entities if entity.type == type), *first.values()]


def _shown_later(history: History, type: str, field: str) -> list[Json]:
    """A field that was blank in every entity at first names others only once it has been written."""
    held = ((seen.fields or {}).get(field) for seen in history.of_type[type][:_MOST_ROWS])
    return [value for value in held if value not in (None, [], "", 0)]


def _likelihood(link: Link) -> tuple[bool, int]:
    return words.akin(link.field, noun_of(link.target)), len(link.copied)


def _parent(model: Model, holder: str, sources: Sources) -> Link | None:
    outline = paths.outline(holder)

    def is_below(item: tuple[str, ...]) -> bool:
        return item[-1:] == ("{}",) and outline[: len(item)] == item

    if above := [type for type in model.type if is_below((*paths.outline(type), "{}"))]:
        target = max(reversed(above), key=len)
        return Link(holder, target, model.type[target].id_field, cascades=True)
    for source in sources.by_tool.values():
        item = paths.outline(source.tool.path_template)
        if source.shape == "item" and is_below(item):
            id_field = model.type[source.type].id_field
            return Link(holder, source.type, id_field, cascades=True, depth=len(item) - 1)
    return None


def _reference(
    model: Model, holder: str, field: str, values: Sequence[Json], target: str, rows: Sequence[JsonObject]
) -> Link | None:
    """How the field's values name entities of the target type, which has the rows."""
    many = any(type(value) is list for value in values)
    elements = [element for value in values for element in elements_of(value)]
    is_count = not many and words.singular(field) != field
    is_of_its_kind = target == holder and names_its_own_kind(field)
    # A project's `status` is not one of the `issue_statuses`.
    qualifiers = words.nouns(noun_of(target)) - words.nouns(field)
    is_anothers = any(
        words.nouns(noun_of(other)) == qualifiers
        for other in model.type
        if other not in (holder, target) and qualifiers
    )
    is_named = (names_type(field, target) and not is_count and not is_anothers) or is_of_its_kind
    is_named |= all(type(element) is int for element in elements) and names_a_person(field, noun_of(target))
    stated = (layout.relations.get(field, "") for layout in model.reply_layouts.values())
    is_named |= any(names_type(kind, target) for kind in stated)
    for key in dict.fromkeys([model.type[target].id_field, "id", "name", *ADDRESS_NAMES]):
        by_key = {row[key]: row for row in reversed(rows) if shapes.is_key(row.get(key))}
        if all(map(shapes.is_key, elements)):
            is_opaque = target != holder and all(segments.form(str(e)) == "opaque" for e in elements)
            if (is_named or is_opaque) and all(element in by_key for element in elements):
                return Link(holder, target, key, field, many)
        elif all(type(e) is dict and shapes.is_key(e.get(key)) and e[key] in by_key for e in elements):
            copied = _copied_members(elements, by_key, key, is_named=is_named)
            if copied is not None:
                return Link(holder, target, key, field, many, key, copied)
    return None


def _copied_members(
    copies: Sequence[JsonObject], originals: dict[Json, JsonObject], key: str, *, is_named: bool
) -> tuple[str, ...] | None:
    """The members that embedded objects have from the entities that they name; None if they are no copies."""
    pairs = [(copy, originals[name]) for name, copy in {c[key]: c for c in reversed(copies)}.items()]
    example, its_original = pairs[0]
    shared = [name for name in example if name != key and any(name in original for _, original in pairs)]

    def is_copied(name: str) -> bool:
        agreeing = sum(exact.same(copy.get(name), original.get(name)) for copy, original in pairs)
        return agreeing * 2 > len(pairs) or _moves(example[name], its_original.get(name))

    def is_never_filled_in(name: str) -> bool:
        return len(pairs) > 1 and all(c.get(name) == example[name] != o.get(name) for c, o in pairs)

    shared = [name for name in shared if not (is_never_filled_in(name) and is_copied(name))]
    copied = tuple(filter(is_copied, shared))
    has_text = any(type(example[n]) is str and example[n] and not clocks.read(example[n]) for n in copied)
    is_copy = (has_text and len(copied) * 2 > len(shared)) or (is_named and len(copied) == len(shared))
    return copied if is_copy else None


def _moves(copy: Json, original: Json) -> bool:
    """Counts and clocks may have been seen at different times."""
    return type(copy) is type(original) and (type(copy) in (int, float) or clocks.read(copy) is not None)
