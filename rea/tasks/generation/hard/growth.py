"""A starting state, grown into a world through the twin's own writes, so that its references hold."""

from collections.abc import Iterator
from itertools import chain
from random import Random

from rea.engine.environment import Environment
from rea.tasks.generation.hard.listing import PAGE_SIZE
from rea.tasks.generation.hard.paging import Pager
from rea.tasks.generation.hard.rows import Made, RowMaker, tested_inputs, writes_of
from rea.tasks.generation.hard.scopes import Scope, list_views, scopes_of
from rea.tasks.generation.hard.tables import Table, table_of
from rea.tasks.generation.stage import Stage, Write

_MAIN_TYPES = 2
_SCOPES_GROWN = 3  # of one type
_LARGE = 2 * PAGE_SIZE + 10  # A list that serves this many rows serves any number.
_SIZES = (20, 14, 12, 10, 9, 8, 7, 6, 5, 4)  # for the collections beside the main ones, in turn


def grow(stage: Stage, rows: int, random: Random) -> tuple[Environment, list[Made]]:
    """The grown twin, and the calls that grew it.

    No collection grows past what can be listed by tested rules: where no second page was recorded, say.
    """
    tables = [_growing(stage, type) for type in _in_order(stage)]
    worth = {table.scope: len(table.telling) for table in chain.from_iterable(tables)}
    large = [found[0].scope for found in tables if found and _can_be_large(stage, found[0].scope, rows)]
    large.sort(key=lambda scope: -_richness(stage, scope.type))
    named = {link.target for link in stage.twin.model.links if large and link.holder == large[0].type}
    main = [*large[:1], *(scope for scope in large[1:] if scope.type not in named)][:_MAIN_TYPES]

    twin, made = stage.twin.fork(), list[Made]()
    for scope in worth:
        # Some creates leave the twin unsure of what another type's list has.
        richer = [other for other in worth if other.type != scope.type and worth[other] >= worth[scope]]
        kept = [other for other in richer if table_of(stage, twin, other)]
        for size in (*([rows] if scope in main else []), *(size for size in _SIZES if size <= rows)):
            trial, calls = _filled(stage, twin, scope, size, random)
            if _listed(stage, trial, scope) and all(table_of(stage, trial, other) for other in kept):
                twin, made = trial, made + calls
                break
    return twin, made


def _growing(stage: Stage, type: str) -> list[Table]:
    if not writes_of(stage, type, "create"):
        return []
    tied_to = _create(stage, type).plan.tied_to
    scopes = (scope for scope in scopes_of(stage.twin, type) if tied_to in (None, scope.collection))
    return [table for scope in scopes if (table := table_of(stage, stage.twin, scope))][:_SCOPES_GROWN]


def _create(stage: Stage, type: str) -> Write:
    return max(writes_of(stage, type, "create"), key=lambda write: len(tested_inputs(write)))


def _filled(
    stage: Stage, twin: Environment, scope: Scope, size: int, random: Random
) -> tuple[Environment, list[Made]]:
    trial = twin.fork()
    maker = RowMaker(stage, trial, scope, _create(stage, scope.type), random)
    maker.fill(size)
    return trial, maker.made


def _listed(stage: Stage, twin: Environment, scope: Scope) -> Table | None:
    """None unless an agent can list the scope, and not just a corner of it."""
    table = table_of(stage, twin, scope)
    return table if table and 2 * len(table.rows) >= len(table.hidden) else None


def _can_be_large(stage: Stage, scope: Scope, rows: int) -> bool:
    size = min(rows, _LARGE)
    trial, _ = _filled(stage, stage.twin, scope, size, Random(0))
    table = _listed(stage, trial, scope)
    if table is None or len(scope.rows(trial)) < size:
        return False
    # Where most rows are alike in all that a list shows, no selection could come down to a few of them.
    return 4 * len({tuple(repr(c.of(row)) for c in table.telling) for row in table.rows}) >= len(table.rows)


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
