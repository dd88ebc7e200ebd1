"""A starting state, grown into a world through the twin's own writes, so that its references hold."""

from collections.abc import Iterator
from random import Random

from rea.engine.environment import Environment
from rea.tasks.generation.hard.listing import PAGE_SIZE
from rea.tasks.generation.hard.paging import Pager
from rea.tasks.generation.hard.rows import Made, RowMaker, tested_inputs, writes_of
from rea.tasks.generation.hard.scopes import Scope, list_views, scopes_of
from rea.tasks.generation.hard.tables import table_of
from rea.tasks.generation.stage import Stage, Write

_MAIN_TYPES = 2
_SCOPES_GROWN = 3  # of one type
_SIDE_ROWS = 20  # of the collections beside the main ones
_LARGE = 2 * PAGE_SIZE + 10  # A list that serves this many rows serves any number.
_SMALLER = (_SIDE_ROWS, 14, 10, 8, 6, 4)


def grow(stage: Stage, rows: int, random: Random) -> tuple[Environment, list[Made]]:
    """The grown twin, and the calls that grew it.

    No collection grows past what can be listed by tested rules: where no second page was recorded, say.
    """
    order = list(_in_order(stage))
    scopes = {type: _growing(stage, type) for type in order}
    capacity = {scope: _capacity(stage, scope, rows) for type in order for scope in scopes[type]}
    large = [found[0] for found in scopes.values() if found and capacity[found[0]] == rows]
    large.sort(key=lambda scope: -_richness(stage, scope.type))
    named = {link.target for link in stage.twin.model.links if large and link.holder == large[0].type}
    main = [*large[:1], *(scope for scope in large[1:] if scope.type not in named)][:_MAIN_TYPES]

    twin, made = stage.twin.fork(), list[Made]()
    for scope, most in capacity.items():
        size = rows if scope in main else min(most, _SIDE_ROWS)
        maker = RowMaker(stage, twin, scope, _create(stage, scope.type), random)
        maker.fill(size)
        made += maker.made
    return twin, made


def _growing(stage: Stage, type: str) -> list[Scope]:
    if not writes_of(stage, type, "create"):
        return []
    plan, model = _create(stage, type).plan, stage.twin.model
    # After some creates, the twin no longer knows which rows another type's list has.
    lost = [
        model.view[one.answers_of].type for one in plan.unsettles if one.answers_of and "" in one.pointers
    ]
    if any(other and _richness(stage, other) > _richness(stage, type) for other in lost):
        return []
    tied_to = plan.tied_to
    scopes = (scope for scope in scopes_of(stage.twin, type) if tied_to in (None, scope.collection))
    return [scope for scope in scopes if table_of(stage, stage.twin, scope)][:_SCOPES_GROWN]


def _create(stage: Stage, type: str) -> Write:
    return max(writes_of(stage, type, "create"), key=lambda write: len(tested_inputs(write)))


def _capacity(stage: Stage, scope: Scope, rows: int) -> int:
    """How many rows the scope can be given, up to `rows`, so that an agent can still list them all."""
    for size in (min(rows, _LARGE), *(size for size in _SMALLER if size < rows)):
        trial = stage.twin.fork()
        reached = RowMaker(stage, trial, scope, _create(stage, scope.type), Random(0)).fill(size)
        if table_of(stage, trial, scope):
            return rows if reached >= min(rows, _LARGE) else reached
    return 0


def _richness(stage: Stage, type: str) -> int:
    """How much there is to ask about such rows. Those that others refer to are better kept few."""
    writes = [*writes_of(stage, type, "create"), *writes_of(stage, type, "update")]
    places = {input.place for write in writes for input in tested_inputs(write)}
    links = stage.twin.model.links
    naming, named = (
        sum(getattr(link, side) == type and bool(link.field) for link in links)
        for side in ("holder", "target")
    )
    pagers = (Pager(stage.twin.model, view, {}) for view in list_views(stage.twin, type))
    has_pages = any(pager.name_of(role) for pager in pagers for role in ("page", "offset", "token", "after"))
    return (
        min(len(places), 8)
        + 3 * naming
        - 2 * named
        + 4 * (bool(writes_of(stage, type, "update")) + has_pages)
    )


def _in_order(stage: Stage) -> Iterator[str]:
    """The types, each after those that its rows name, as far as no two name each other."""
    named = {
        type: {i.target[0] for w in stage.writes if w.plan.type == type for i in tested_inputs(w) if i.target}
        - {type}
        for type in stage.twin.model.type
    }
    while named:
        type = min(named, key=lambda type: len(named[type] & named.keys()))
        del named[type]
        yield type
