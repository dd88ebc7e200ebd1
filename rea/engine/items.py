"""Reads of one entity."""

from collections.abc import Sequence

from rea.engine import addressing, links, rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call, Query, line_of
from rea.engine.draft import Draft, Surroundings
from rea.engine.existence import is_ruled_out, may_be_unread
from rea.engine.replay import replay, was_recorded_late
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.state import Entity
from rea.model.views import Address, Reply, Variant, View
from rea.rules.expression import Scope, quoted
from rea.values import basis, exact, pointers
from rea.values.basis import NO_MARKS, Marks, NeedsUnknown
from rea.values.exact import Json, JsonObject


def read(model: Model, view: View, call: Call, store: Store) -> Answer:
    assert view.address and view.response
    name, entity = named(view, call, store)
    if entity is None:
        return absence(model, view.missing, view.address, name, call, store)
    recorded_query = has_recorded_query(view, call)
    projected = view.projected_record_ordinals and call.asks_for_some_fields
    variant = None
    if projected or (model.has_general_rules and not recorded_query):
        try:
            return recorded(model, view, call, store)
        except Refusal:
            if projected or (variant := variant_for(view, _options(view, call))) is None:
                raise
    body, marks = render(model, view, entity, store, variant)
    if view.read_sets:
        mark_read(Draft.next_write(model, store), view, entity)
    state = {"source": "state", "view": "item", "type": entity.type, "collection": entity.collection}
    state["id"] = entity.id
    state = rendering.with_basis(state, marks, all_assumed=bool(variant and variant.is_assumed))
    return rendering.answer(view.response, body, state, exact_match=recorded_query)


def has_recorded_query(view: View, call: Call) -> bool:
    return _options(view, call) in view.queries


def _options(view: View, call: Call) -> Query:
    """The query, less the argument that names the entity."""
    naming = view.address.name if view.address and view.address.source == "query" else None
    return line_of(tuple(pair for pair in call.query if pair[0] != naming) if naming else call.query)


def variant_for(view: View, options: Query) -> Variant | None:
    """What the options do to the usual answer: as they did together, or else as each did by itself."""
    by_query = {variant.query: variant for variant in view.variants}
    if options in by_query:
        return by_query[options]
    each = [by_query.get((pair,)) for pair in options]
    found = [variant for variant in each if variant]
    if not options or len(found) < len(each):
        return None
    unknown = tuple(at for variant in found for at in variant.unknown)
    return Variant(options, unknown, tuple(at for variant in found for at in variant.lacks), is_assumed=True)


def named(view: View, call: Call, store: Store) -> tuple[str, Entity | None]:
    assert view.address
    names = addressing.asked(view.address, call)
    if not names:
        raise Refusal(f"{view.tool} needs the argument {view.address.name}", "missing_argument", True)
    return names[0], addressing.find(view.address, names[0], call, store)


def recorded(model: Model, view: View, call: Call, store: Store) -> Answer:
    """A call to a state-backed tool that only the recording can answer."""
    has_changed = bool(store.writes or not store.base.learned)
    is_stale = not store.is_as_learned(view.type) if view.type else view.follows_writes and has_changed
    if model.has_general_rules and (is_stale or (has_changed and is_below_new_entity(model, call, store))):
        raise Refusal(
            f"the state cannot answer {view.tool} with these arguments, and a recorded answer would "
            "miss what has been written since",
            "not_recorded",
        )
    if model.has_general_rules and (view.type or view.follows_writes) and was_recorded_late(model, call):
        raise Refusal(
            f"this call of {view.tool} was recorded only after writes, which its answer may show",
            "not_recorded",
        )
    return replay(model, call, exact_only=model.has_general_rules)


def is_below_new_entity(model: Model, call: Call, store: Store) -> bool:
    """One that a run or a loaded state added may have the id of another that the recording created."""
    owners = (
        addressing.find(address, call.named_values[address.name], call, store)
        for address, _ in addressing.ancestors(model, call)
    )
    return any(entity and entity.key not in model.entity_keys for entity in owners)


def render(
    model: Model, view: View, entity: Entity, store: Store, variant: Variant | None = None
) -> tuple[Json, Marks]:
    """The response body, and what is unknown or assumed in it."""
    assert view.response
    shown, may_be_marked = shown_by(model, view, entity, store)
    body = pointers.put(view.response.body, view.pointer, shown)
    for at, expression in view.frame.items():
        value = _scope(model, view, entity, store).marked(expression.produce)
        if value is pointers.ABSENT:
            value = rendering.completed({}, [at], entity, whole=not model.has_general_rules)[at]
        body = basis.put(body, at, value)
    if variant:
        for at in variant.lacks:
            body = basis.change(body, at, lambda _: pointers.ABSENT)
        body = basis.forget(body, variant.unknown)
    return basis.separated(body) if may_be_marked or view.frame or variant else (body, NO_MARKS)


def shown_by(model: Model, view: View, entity: Entity, store: Store) -> tuple[JsonObject, bool]:
    """The entity as the view shows it, marked; and whether it may hold any mark."""
    shown = rendering.show_marked(entity, view.tool, view.fields, view.clock_formats)
    own = entity.view_fields.get(view.tool, ())
    for name in view.recasts:
        if name in shown and name not in own:
            shown[name] = _scope(model, view, entity, store).marked(view.recasts[name].produce)
    is_partial = len(shown) < len(view.fields) and any(name not in shown for name in view.required)
    if is_partial:
        for name in view.fills:
            is_open = name not in own and shown.get(name) is not basis.UNKNOWN
            if is_open and (value := _fill(model, view, name, entity, store)) is not pointers.ABSENT:
                shown[name] = value
    if view.unknown:
        shown = basis.marked(shown, view.unknown)
    if is_partial:
        shown = rendering.completed(shown, view.required, entity, whole=not model.has_general_rules)
    return shown, is_partial or entity.has_marks or bool(view.unknown or view.recasts)


def _fill(model: Model, view: View, name: str, entity: Entity, store: Store) -> Json:
    return basis.assumed(_scope(model, view, entity, store).marked(view.fills[name].produce))


def filled(model: Model, entity: Entity, names: Sequence[str], store: Store) -> JsonObject:
    """Those of these fields that the entity lacks, where a view of it knows how to fill them."""
    views = (view for view in model.views if view.type == entity.type and view.shape == "item")
    fills = (
        (view, name) for view in views for name in view.fills if name in names and name not in entity.marked
    )
    made = {name: _fill(model, view, name, entity, store) for view, name in fills}
    return {name: value for name, value in made.items() if value is not pointers.ABSENT}


def mark_read(draft: Draft, view: View, entity: Entity) -> None:
    scope = Scope(
        Surroundings(draft, view.tool, entity.type, entity.collection), {}, {}, fields=entity.marked
    )
    values = {name: scope.marked(expression.produce) for name, expression in view.read_sets.items()}
    if any(not exact.same(scope.fields.get(name), value) for name, value in values.items()):
        links.change(draft, entity, links.rewritten(entity, values))
        draft.store.growth += draft.growth()
        draft.store.marked.add(entity.key)
        draft.commit()


def _scope(model: Model, view: View, entity: Entity, store: Store) -> Scope:
    world = Surroundings(Draft(model, store, None), view.tool, entity.type, entity.collection)
    return Scope(world, {}, {}, fields=entity.marked)


def absence(
    model: Model, reply: Reply | None, address: Address, name: str, call: Call, store: Store
) -> Answer:
    """How the application says that there is no such entity."""
    if answer := missing_ancestor(model, call, store):
        return answer
    if may_be_unread(model, address, name, call, store):
        raise Refusal(
            f"the state holds no entity {quoted(name)} of {address.type}, but the application may have "
            "more than the recording read. Record the rest of the list.",
            "not_recorded",
        )
    if store.unknown_answers and not store.ever_held(address.type, name):
        lists = (view.tool for view in model.views if view.shape == "list" and view.type == address.type)
        parents = call.values[:-1] or [reader.partition("/")[2] for reader in store.unknown_answers]
        if any("" in rendering.unknown_in(store, tool, parents) for tool in lists):
            raise NeedsUnknown(f"an earlier write may have made entities of {address.type} that are unknown")
    is_borrowed = reply is not None and reply.response.record_ordinal not in call.tool.record_ordinals
    by_convention = model.has_general_rules and (
        is_borrowed
        or address.type in store.assumed_types
        or not is_ruled_out(model, address, name, call, store)
    )
    return _missing(model, reply, address, name, call, store, by_convention)


def missing_ancestor(model: Model, call: Call, store: Store, own: Reply | None = None) -> Answer | None:
    """Under an entity that is gone, a path answers as that entity's own does.

    `own` is what this tool was seen to answer without the last entity of its path.
    """
    if model.has_general_rules:
        for address, tool in addressing.ancestors(model, call):
            name = call.named_values[address.name]
            if addressing.find(address, name, call, store) is None and is_ruled_out(
                model, address, name, call, store
            ):
                if own and address.name == call.tool.params[-1]:
                    return _missing(model, own, address, name, call, store)
                return _missing(
                    model, model.view[tool].missing, address, name, call, store, by_convention=True
                )
    return None


def _missing(
    model: Model,
    reply: Reply | None,
    address: Address,
    name: str,
    call: Call,
    store: Store,
    by_convention: bool = False,
) -> Answer:
    if reply is None:
        raise Refusal(f"the state holds no entity {quoted(name)} of {address.type}", "entity_not_found")
    world = Surroundings(Draft(model, store, None), call.tool.name, address.type, "")
    scope = Scope(world, {}, call.named_values, item=name, by_convention=by_convention)
    return rendering.reply_with(
        reply, scope, {"source": "state", "view": "missing", "type": address.type, "id": name}
    )
