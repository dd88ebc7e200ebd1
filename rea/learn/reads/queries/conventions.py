"""What one list proves is taken to hold for its siblings, unless their own recordings say otherwise."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from rea.learn.hints.fields import PROSE_FIELDS
from rea.learn.reads.queries.cursors import anchored
from rea.learn.reads.queries.dialects import implied_filters, schemes_of
from rea.learn.reads.queries.fitting import Fit, checked
from rea.learn.reads.queries.matches import MAX_EXPRESSION_FIELDS, is_search
from rea.learn.reads.queries.naming import is_named
from rea.learn.reads.queries.sorting import usual_keys
from rea.rules.queries.filters import PREFIXES, Filter
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.tokens import Tokens

_TELLING_LENGTH = 3


def with_conventions(fit: Fit, siblings: list[Fit]) -> Fit:
    borrowings: tuple[Callable[[Fit, list[Fit]], QueryPlan], ...] = (
        _paging,
        _order,
        _sorting,
        _projection,
        _filters,
        _anchors,
    )
    for borrow in borrowings:
        plan = borrow(fit, siblings)
        tried = fit if plan == fit.plan else checked(fit.tool, plan, fit.collation)
        if tried.pages.keys() >= fit.pages.keys() and len(tried.missed) <= len(fit.missed):
            fit = tried
    return fit


def alike(fit: Fit, siblings: list[Fit]) -> list[Fit]:
    """The siblings that are called, and that wrap their items, in the same way."""
    return [other for other in siblings if other.tool.shape == fit.tool.shape]


def _is_free(fit: Fit, name: str) -> bool:
    return bool(name) and name not in fit.tool.names and not fit.plan.accepts(name)


def _paging(fit: Fit, siblings: list[Fit]) -> QueryPlan:
    own = fit.plan.paging
    for donor in alike(fit, siblings):
        theirs = donor.plan.paging
        # Paging that changes the envelope is a feature of its own, which a sibling may well lack.
        switches = len({listing.sample.pointer for listing in donor.tool.listings}) > 1
        shown = {name: role for name, role in own.roles.items() if name in fit.tool.names}
        if switches or not theirs.roles or not shown.items() <= theirs.roles.items():
            continue
        if not own.roles.items() <= theirs.roles.items():
            # Names that a sibling was sent outrank those that an envelope only states.
            if theirs.roles.keys().isdisjoint(donor.tool.names):
                continue
            own = replace(own, roles=shown)
        roles = {name: role for name, role in theirs.roles.items() if name not in fit.tool.names}
        own = replace(
            own,
            roles={**own.roles, **roles},
            first_page=theirs.first_page if "page" in roles.values() else own.first_page,
            default_size=own.default_size or theirs.default_size,
            max_size=own.max_size or theirs.max_size,
            unlimited=own.unlimited or theirs.unlimited,
            marker=own.marker or theirs.marker,
            tokens=_tokens_like(theirs.tokens, fit) if "token" in roles.values() else own.tokens,
        )
    return replace(fit.plan, paging=own)


def _tokens_like(theirs: Tokens, fit: Fit) -> Tokens:
    return replace(theirs, recorded={}, identity=fit.tool.id_field if theirs.identity else "")


def _anchors(fit: Fit, siblings: list[Fit]) -> QueryPlan:
    paging = fit.plan.paging
    if not paging.name_of("token"):
        return fit.plan
    return replace(fit.plan, paging=replace(paging, tokens=anchored(fit.tool, paging.tokens, fit.pages)))


def _order(fit: Fit, siblings: list[Fit]) -> QueryPlan:
    """A list too short to show its order is taken to run as its longest sibling does."""
    own, paths = fit.plan.ordering, {field.path for field in fit.tool.fields}
    if fit.tool.longest >= _TELLING_LENGTH or own.unexplained:
        return fit.plan
    for donor in sorted(alike(fit, siblings), key=lambda other: -other.tool.longest):
        theirs = donor.plan.ordering
        if (
            donor.tool.longest >= _TELLING_LENGTH
            and theirs.default
            and {key.path for key in theirs.default} <= paths
        ):
            return replace(
                fit.plan,
                ordering=replace(
                    own, default=theirs.default, insert=theirs.insert, doubts=own.default[:1] or own.doubts
                ),
            )
    return fit.plan


def _sorting(fit: Fit, siblings: list[Fit]) -> QueryPlan:
    own = fit.plan.ordering
    for theirs in (donor.plan.ordering for donor in alike(fit, siblings)):
        if not own.sort and _is_free(fit, theirs.sort):
            downward = bool(theirs.direction and own.default and own.default[0].descending)
            keys = usual_keys(fit.tool, own, fit.collation, downward)
            own = replace(own, sort=theirs.sort, keys=keys, ties=own.default)
        if own.sort and own.sort == theirs.sort:
            direction = own.direction or theirs.direction * _is_free(fit, theirs.direction)
            own = replace(own, direction=direction, styles=tuple(dict.fromkeys(own.styles + theirs.styles)))
    if own.sort and not own.direction and not own.styles:
        own = replace(own, styles=("sign",))
    return replace(fit.plan, ordering=own)


def _projection(fit: Fit, siblings: list[Fit]) -> QueryPlan:
    offered = (donor.plan.projection for donor in alike(fit, siblings))
    borrowed = next((rule for rule in offered if rule and _is_free(fit, rule.name)), None)
    return replace(fit.plan, projection=fit.plan.projection or borrowed)


def _filters(fit: Fit, siblings: list[Fit]) -> QueryPlan:
    tool, own = fit.tool, fit.plan.selection
    kin = alike(fit, siblings)
    twins = [other for other in siblings if _counts_same_rows(fit, other)]
    borrowed = {name: rule for other in twins for name, rule in other.plan.selection.filters.items()}
    proofs = Counter(name for other in kin for name in other.plan.selection.filters)
    for other in kin:
        for name, rule in other.plan.selection.filters.items():
            if moved := _moved(fit, name, rule, proofs[name]):
                borrowed.setdefault(name, moved)
    schemes = [s for d in (fit, *twins, *kin) for s in schemes_of(d.tool, d.plan.selection)]
    if not own.languages:
        schemes = [scheme for scheme in schemes if not scheme.template.endswith(":")]
    filters = implied_filters(tool, own, schemes) | borrowed
    filters = own.filters | {name: rule for name, rule in filters.items() if _is_free(fit, name)}
    if syntax := next((s.match.syntax for s in schemes if s.match.syntax in PREFIXES), None):
        for name, rule in filters.items():
            if rule.match and rule.match.operator == "equals" and rule.match.syntax == "plain":
                filters[name] = replace(rule, match=replace(rule.match, syntax=syntax), rivals=(), doubts=())
    sharing = (other.plan.selection for other in kin if other.plan.selection.filters.keys() & own.filters)
    flags = own.flags | {
        name: how for one in sharing for name, how in one.flags.items() if _is_free(fit, name)
    }
    languages = own.languages or tuple(name for other in twins for name in other.plan.selection.languages)
    return replace(fit.plan, selection=replace(own, filters=filters, flags=flags, languages=languages))


def _counts_same_rows(fit: Fit, other: Fit) -> bool:
    """Whether two routes such as `/notes/count` and `/notes/filter` ask about the same rows."""
    ours, theirs = fit.tool.listings[0], other.tool.listings[0]
    url, other_url = ours.sample.call.url, theirs.sample.call.url.rstrip("/")
    beside = url.rpartition("/")[0] in (other_url, other_url.rpartition("/")[0])
    queries = ours.count is not None or (
        ours.sample.call.body is not None and theirs.sample.call.body is not None
    )
    return (
        beside and queries and {f.path[0] for f in fit.tool.fields} == {f.path[0] for f in other.tool.fields}
    )


def _moved(fit: Fit, name: str, rule: Filter, proofs: int) -> Filter | None:
    """A sibling's filter on this tool's fields: an expression always, others once two siblings have it."""
    fields = fit.tool.fields
    if not rule.match or rule.lifts_defaults or name.endswith(":"):
        return None
    if rule.match.syntax == "expression":
        return Filter(replace(rule.match, fields=tuple(fields[:MAX_EXPRESSION_FIELDS])))
    if proofs < 2:
        return None
    if is_search(name) and (prose := tuple(field for field in fields if is_named(field, PROSE_FIELDS))):
        return Filter(replace(rule.match, fields=prose))
    return Filter(rule.match) if set(rule.match.fields) <= set(fields) else None
