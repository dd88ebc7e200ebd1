"""What one list proves is taken to hold for its siblings, unless their own recordings say otherwise."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from rea.learn.reads.queries.dialects import implied_filters, schemes_of
from rea.learn.reads.queries.drafts import Draft, checked
from rea.learn.reads.queries.matches import MAX_EXPRESSION_FIELDS, is_search
from rea.learn.reads.queries.naming import PROSE, is_named
from rea.learn.reads.queries.sorting import usual_keys
from rea.rules.queries.filters import PREFIXES, Filter
from rea.rules.queries.plan import QueryPlan

_TELLING_LENGTH = 3


def with_conventions(draft: Draft, siblings: list[Draft]) -> Draft:
    borrowings: tuple[Callable[[Draft, list[Draft]], QueryPlan], ...] = (
        _paging,
        _order,
        _sorting,
        _projection,
        _filters,
    )
    for borrow in borrowings:
        plan = borrow(draft, siblings)
        tried = draft if plan == draft.plan else checked(draft.tool, plan, draft.collation)
        if tried.pages.keys() >= draft.pages.keys() and len(tried.missed) <= len(draft.missed):
            draft = tried
    return draft


def alike(draft: Draft, siblings: list[Draft]) -> list[Draft]:
    """The siblings that are called, and that wrap their items, in the same way."""
    return [other for other in siblings if other.tool.shape == draft.tool.shape]


def _is_free(draft: Draft, name: str) -> bool:
    return bool(name) and name not in draft.tool.names and not draft.plan.accepts(name)


def _paging(draft: Draft, siblings: list[Draft]) -> QueryPlan:
    own = draft.plan.paging
    for donor in alike(draft, siblings):
        theirs = donor.plan.paging
        # Paging that changes the envelope is a feature of its own, which a sibling may well lack.
        switches = len({listing.sample.pointer for listing in donor.tool.listings}) > 1
        if switches or not theirs.roles or not own.roles.items() <= theirs.roles.items():
            continue
        roles = {name: role for name, role in theirs.roles.items() if _is_free(draft, name)}
        own = replace(
            own,
            roles={**own.roles, **roles},
            first_page=theirs.first_page if "page" in roles.values() else own.first_page,
            default_size=own.default_size or theirs.default_size,
            max_size=own.max_size or theirs.max_size,
            unlimited=own.unlimited or theirs.unlimited,
            marker=own.marker or theirs.marker,
            tokens=theirs.tokens if "token" in roles.values() else own.tokens,
        )
    return replace(draft.plan, paging=own)


def _order(draft: Draft, siblings: list[Draft]) -> QueryPlan:
    """A list too short to show its order is taken to run as its longest sibling does."""
    own, paths = draft.plan.ordering, {field.path for field in draft.tool.fields}
    if draft.tool.longest >= _TELLING_LENGTH or own.unexplained:
        return draft.plan
    for donor in sorted(alike(draft, siblings), key=lambda other: -other.tool.longest):
        theirs = donor.plan.ordering
        if (
            donor.tool.longest >= _TELLING_LENGTH
            and theirs.default
            and {key.path for key in theirs.default} <= paths
        ):
            return replace(
                draft.plan,
                ordering=replace(
                    own, default=theirs.default, insert=theirs.insert, doubts=own.default[:1] or own.doubts
                ),
            )
    return draft.plan


def _sorting(draft: Draft, siblings: list[Draft]) -> QueryPlan:
    own = draft.plan.ordering
    for theirs in (donor.plan.ordering for donor in alike(draft, siblings)):
        if not own.sort and _is_free(draft, theirs.sort):
            downward = bool(theirs.direction and own.default and own.default[0].descending)
            keys = usual_keys(draft.tool, own, draft.collation, downward)
            own = replace(own, sort=theirs.sort, keys=keys, ties=own.default)
        if own.sort and own.sort == theirs.sort:
            direction = own.direction or theirs.direction * _is_free(draft, theirs.direction)
            own = replace(own, direction=direction, styles=tuple(dict.fromkeys(own.styles + theirs.styles)))
    if own.sort and not own.direction and not own.styles:
        own = replace(own, styles=("sign",))
    return replace(draft.plan, ordering=own)


def _projection(draft: Draft, siblings: list[Draft]) -> QueryPlan:
    offered = (donor.plan.projection for donor in alike(draft, siblings))
    borrowed = next((rule for rule in offered if rule and _is_free(draft, rule.name)), None)
    return replace(draft.plan, projection=draft.plan.projection or borrowed)


def _filters(draft: Draft, siblings: list[Draft]) -> QueryPlan:
    tool, own = draft.tool, draft.plan.selection
    kin = alike(draft, siblings)
    twins = [other for other in siblings if _counts_same_rows(draft, other)]
    borrowed = {name: rule for other in twins for name, rule in other.plan.selection.filters.items()}
    proofs = Counter(name for other in kin for name in other.plan.selection.filters)
    for other in kin:
        for name, rule in other.plan.selection.filters.items():
            if moved := _moved(draft, name, rule, proofs[name]):
                borrowed.setdefault(name, moved)
    schemes = [s for d in (draft, *twins, *kin) for s in schemes_of(d.tool, d.plan.selection)]
    if not own.languages:
        schemes = [scheme for scheme in schemes if not scheme.template.endswith(":")]
    filters = implied_filters(tool, own, schemes) | borrowed
    filters = own.filters | {name: rule for name, rule in filters.items() if _is_free(draft, name)}
    if syntax := next((s.match.syntax for s in schemes if s.match.syntax in PREFIXES), None):
        for name, rule in filters.items():
            if rule.match and rule.match.operator == "equals" and rule.match.syntax == "plain":
                filters[name] = replace(rule, match=replace(rule.match, syntax=syntax), rivals=(), doubts=())
    sharing = (other.plan.selection for other in kin if other.plan.selection.filters.keys() & own.filters)
    flags = own.flags | {
        name: how for one in sharing for name, how in one.flags.items() if _is_free(draft, name)
    }
    languages = own.languages or tuple(name for other in twins for name in other.plan.selection.languages)
    return replace(draft.plan, selection=replace(own, filters=filters, flags=flags, languages=languages))


def _counts_same_rows(draft: Draft, other: Draft) -> bool:
    """Whether two routes such as `/notes/count` and `/notes/filter` ask about the same rows."""
    ours, theirs = draft.tool.listings[0], other.tool.listings[0]
    url, other_url = ours.sample.call.url, theirs.sample.call.url.rstrip("/")
    beside = url.rpartition("/")[0] in (other_url, other_url.rpartition("/")[0])
    queries = ours.count is not None or (
        ours.sample.call.body is not None and theirs.sample.call.body is not None
    )
    return (
        beside
        and queries
        and {f.path[0] for f in draft.tool.fields} == {f.path[0] for f in other.tool.fields}
    )


def _moved(draft: Draft, name: str, rule: Filter, proofs: int) -> Filter | None:
    """A sibling's filter on this tool's fields: an expression always, others once two siblings have it."""
    fields = draft.tool.fields
    if not rule.match or rule.lifts_defaults or name.endswith(":"):
        return None
    if rule.match.syntax == "expression":
        return Filter(replace(rule.match, fields=tuple(fields[:MAX_EXPRESSION_FIELDS])))
    if proofs < 2:
        return None
    if is_search(name) and (prose := tuple(field for field in fields if is_named(field, PROSE))):
        return Filter(replace(rule.match, fields=prose))
    return Filter(rule.match) if set(rule.match.fields) <= set(fields) else None
