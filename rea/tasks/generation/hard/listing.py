"""The calls that show every row of a scope, by rules that the recording tested."""

from collections.abc import Iterator
from itertools import chain, product

from msgspec import Struct
from msgspec.structs import replace

from rea.engine.environment import Environment
from rea.model.views import View
from rea.tasks.generation.hard.paging import Answering, Page, Pager
from rea.tasks.generation.hard.scopes import Scope, list_views, narrowing
from rea.tasks.generation.sight import path_values
from rea.values import exact, paths
from rea.values.exact import JsonObject

PAGE_SIZE = 50
_ALL_AT_ONCE = (1_000, 100_000)  # for a list that takes a size, and has no second page
_MOST_RECORDED = 12


class Listing(Struct, frozen=True):
    """Several lists where one will not do: as of open rows, which are the default, and of closed ones."""

    pagers: tuple[Pager, ...]
    pages: list[Page]
    shown: dict[str, JsonObject]  # by id, in the order of the pages

    @classmethod
    def read(cls, pagers: tuple[Pager, ...], source: Answering) -> "Listing":
        pages = [page for pager in pagers for page in pager.pages(source)]
        id_field = pagers[0].model.type[pagers[0].view.type].id_field
        rows = (row for page in pages for row in page.rows if type(row.get(id_field)) in (str, int))
        return cls(pagers, pages, {exact.spell(row[id_field]): row for row in rows})


def listing_of(twin: Environment, scope: Scope, *, may_assume: bool) -> Listing | None:
    """The plainest that shows every row; or else the one that shows the most, and maybe not all.

    With `may_assume`, pages may be larger than any that was recorded.
    """
    ids, best, most = {row.id for row in scope.rows(twin)}, None, 0
    ways = (_ways(twin, view, scope, may_assume) for view in list_views(twin, scope.type))
    for pagers in chain.from_iterable(ways):
        listing = Listing.read(pagers, twin)
        # A list over several collections will do, unless an id recurs.
        if len(listing.shown) == sum(len(page.rows) for page in listing.pages):
            if ids <= listing.shown.keys():
                return listing
            if (count := len(ids & listing.shown.keys())) > most:
                best, most = listing, count
    return best


def _ways(twin: Environment, view: View, scope: Scope, may_assume: bool) -> Iterator[tuple[Pager, ...]]:
    if narrowing(view)[1] != scope.parent_at:
        return
    for plain in _plain_pagers(twin, view, scope):
        for size in _sizes(plain, may_assume):
            pager = replace(plain, size=size)
            yield (pager,)
            for name, rule in view.query.selection.filters.items() if view.query else ():
                if rule.lifts_defaults and rule.recorded:
                    others = [replace(pager, arguments=pager.given(name, value)) for value in rule.recorded]
                    yield from ((other,) for other in others)
                    yield _apart(twin, [pager, *others])


def _sizes(pager: Pager, may_assume: bool) -> list[int | None]:
    if not pager.name_of("size"):
        return [None]
    largest = [*_ALL_AT_ONCE] if may_assume and not pager.paging.max_size else [pager.largest_tested]
    return list(dict.fromkeys([min(largest[0], PAGE_SIZE), None, *largest]))


def _apart(twin: Environment, pagers: list[Pager]) -> tuple[Pager, ...]:
    """Those that show only rows which none before them does."""
    kept, seen = pagers[:1], set(Listing.read((pagers[0],), twin).shown)
    for pager in pagers[1:]:
        shown = Listing.read((pager,), twin).shown
        if shown and seen.isdisjoint(shown):
            kept.append(pager)
            seen.update(shown)
    return tuple(kept)


def _plain_pagers(twin: Environment, view: View, scope: Scope) -> list[Pager]:
    """With no argument but those that say where; or as a recorded call, less its filters."""
    assert view.address
    params, values = twin.model.tool[view.tool].params, path_values(view.type, scope.collection)
    placed = values if view.address.in_collection else values[: view.address.within]
    bare = Pager(twin.model, view, dict(zip(params, placed, strict=False)))
    argument = narrowing(view)[0]
    placing = (
        bare.arguments | {argument: scope.parent}
        if argument in params
        else bare.given(argument, scope.parent)
    )
    selection = view.query.selection if view.query else None
    found = [placing]
    recordings = twin.model.recordings.get(view.tool, ())[:_MOST_RECORDED]
    # A filter that no call went without may be required, and one of its values may let every row through.
    usual = {
        name for one in recordings for name, _ in one.query if all(name in dict(r.query) for r in recordings)
    }
    for recording, kept in product(recordings, (set(), usual)):
        arguments: JsonObject = dict(zip(params, map(paths.decode, recording.spelled), strict=True))
        members = recording.body.items() if type(recording.body) is dict else ()
        if type(recording.body) is dict:
            arguments["body"] = {}
        for name, value in (*recording.query, *((f"/{name}", value) for name, value in members)):
            is_filter = selection and name in selection.filters and name not in selection.constant
            if name not in bare.paging.roles and (not is_filter or name in kept):
                arguments = bare.given(name, value, arguments)
        found.append(arguments | placing)
    whole = {exact.canonical(arguments): arguments for arguments in found if arguments.keys() >= set(params)}
    pagers = [replace(bare, arguments=whole[spelled]) for spelled in sorted(whole, key=len)]
    if len(pagers) < 2:
        return pagers
    # Another call's arguments may be what it takes: a sort, where the default order is only assumed.
    widest = max(pagers, key=lambda pager: _width(twin, pager)).arguments
    joined = {exact.canonical(a): a for a in (widest, *(pager.arguments | widest for pager in pagers))}
    return [replace(bare, arguments=arguments) for arguments in joined.values()][:3]


def _width(twin: Environment, pager: Pager) -> int:
    """How many fields it shows, where an argument such as `fields` decides that."""
    size = 1 if pager.name_of("size") else None
    return max(
        (len(row) for page in replace(pager, size=size).pages(twin, most=1) for row in page.rows), default=0
    )
