"""Finds how a list spells the links to its other pages."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, permutations, product
from typing import get_args
from urllib.parse import parse_qsl

from rea.learn.recordings.pagination import header_links
from rea.rules.expression import Constant, Expression, Omitted
from rea.rules.queries.envelopes import Measured, PageLink, Pager, just_before, when
from rea.rules.queries.facts import Facts
from rea.rules.queries.link_styles import Base, LinkStyle, Relation
from rea.rules.queries.paging import Paging, Role
from rea.rules.templates import Joined
from rea.values import exact
from rea.values.exact import Json
from rea.values.words import words

_RELATIONS: tuple[Relation, ...] = get_args(Relation)
_USUAL_TESTS = {"next": "has_next", "last": "has_next", "prev": "has_previous", "first": "has_previous"}


def links(name: str, seen: Sequence[tuple[Facts, Json]], usual: LinkStyle | None) -> PageLink | None:
    """The link that yields each recorded text: to the letter if one does, else in meaning."""
    if not all(_base_of(text, facts) for facts, text in seen):
        return None
    if all(_base_of(text, facts) == "name" and "?" not in text for facts, text in seen):
        return None  # The collection's name alone is a word like any other.
    said = {word[:4] for word in words(name)}
    relations = [r for r in _RELATIONS if r[:4] in said] or list(_RELATIONS)
    if len(relations) > 1 and not any("?" in text for _, text in seen):
        relations = ["self"]  # The list's own address, whatever the page.
    alike = None
    for relation, (style, *spellings) in product(relations, list(_styles(seen))):
        if not _can_reach(relation, style, seen[0][0]):
            continue
        if all(
            link_meaning(style.link(relation, facts), facts.paging) == link_meaning(text, facts.paging)
            for facts, text in seen
        ):
            alike = alike or PageLink(relation, style)
            for spelling in sorted((style, *spellings), key=lambda one: not _spelled_like(one, usual)):
                if all(spelling.link(relation, facts) == text for facts, text in seen):
                    return PageLink(relation, spelling)
    return alike


def pager(seen: Sequence[tuple[Facts, Json]]) -> Pager | None:
    """If each value is a list of buttons, the first and last of which have no number."""
    if not all(type(rows) is list and len(rows) > 2 and all(map(_is_button, rows)) for _, rows in seen):
        return None
    numbered = (
        (facts, row) for facts, rows in seen for row in rows if row["label"].isdecimal() and row["url"]
    )
    targets = [(just_before(int(row["label"]), facts), row["url"]) for facts, row in numbered]
    if not targets or (link := links("next", targets, None)) is None:
        return None
    previous, first, *_, following = seen[0][1]
    found = Pager(link.style, previous, first, following)
    return found if all(exact.same(found.value(facts), rows) for facts, rows in seen) else None


def _is_button(row: Json) -> bool:
    return (
        type(row) is dict and type(row.get("label")) is str and type(row.get("url", 0)) in (str, type(None))
    )


def _base_of(link: str, facts: Facts) -> Base | None:
    if link.startswith(("http", "/", "?")):
        return "url" if link.startswith("http") else "path" if link[0] == "/" else "query"
    return "name" if link.partition("?")[0] == facts.call.url.rpartition("/")[2] else None


def _can_reach(relation: Relation, style: LinkStyle, facts: Facts) -> bool:
    """Links that all led to the first page say nothing of a position, which others must."""
    is_counted = not {"page", "offset"}.isdisjoint(facts.paging.roles.values())
    return relation in ("self", "first") or not is_counted or any(role != "size" for role in style.sets)


def _spelled_like(style: LinkStyle, other: LinkStyle | None) -> bool:
    return other is not None and (style.placing, style.escaping) == (other.placing, other.escaping)


def _styles(seen: Sequence[tuple[Facts, str]]) -> Iterator[list[LinkStyle]]:
    """Groups of styles whose links mean the same."""
    facts, text = seen[0]
    linked = [
        (one.paging.roles.get(name), name in one.arguments) for one, link in seen for name, _ in _query(link)
    ]
    roles: list[Role] = list(dict.fromkeys(role for role, _ in linked if role))
    counted: list[Role] = [role for role in facts.paging.roles.values() if role in ("page", "offset")]
    moving: list[Role] = [role for role in roles if role != "size"]
    moving = moving or counted[:1]
    adds, fixed_order = _added_arguments(seen), _order_of_names(seen)
    for sets, bare in product(
        dict.fromkeys((tuple(moving), tuple(roles), (*moving, "size"), ())), (False, True)
    ):
        for placings in (("sorted", "kept", "last", "first"), ("alone",)):
            yield [
                LinkStyle(_base_of(text, facts) or "url", order, placing, bare, escaping, adds, names)
                for names in dict.fromkeys(((), fixed_order))
                for escaping in ("form", "percent", "light", "none")
                for placing in placings
                for order in permutations(sets[:3])
            ]


def _added_arguments(seen: Sequence[tuple[Facts, str]]) -> dict[str, str]:
    """Those that each link has with one value, unless its call sent another."""
    facts, text = min(seen, key=lambda one: len(one[0].call.query))
    return {
        name: value
        for name, value in _query(text)
        if name not in facts.paging.roles
        and name not in dict(facts.call.query)
        and all(name in dict(one.call.query) or (name, value) in _query(link) for one, link in seen)
    }


def _order_of_names(seen: Sequence[tuple[Facts, str]]) -> tuple[str, ...]:
    """One order that every link keeps, if there is one."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for _, link in seen:
        names = list(dict(_query(link)))
        for earlier, later in pairwise(names):
            sorter.add(later, earlier)
    try:
        return tuple(sorter.static_order())
    except CycleError:
        return ()


def _query(link: str) -> list[tuple[str, str]]:
    return parse_qsl(link.partition("?")[2], keep_blank_values=True)


def link_meaning(link: str, paging: Paging) -> tuple[str, list[tuple[str, str]]]:
    pairs = ((name, "" if paging.roles.get(name) == "token" else value) for name, value in _query(link))
    return link.partition("?")[0], sorted(pairs)


def link_header(seen: Sequence[tuple[Facts, Json]]) -> Expression | None:
    """A `Link` header's relations between pages. Links to anything else are left out."""
    found = [(facts, _header_parts(text) if type(text) is str else []) for facts, text in seen]
    fullest = sorted((parts for _, parts in found), key=len, reverse=True)
    nodes: list[Expression] = []
    usual = None
    for relation, suffix in {part[2]: part[1] for parts in fullest for part in parts}.items():
        targets = [
            (facts, next((part[0] for part in parts if part[2] == relation), None)) for facts, parts in found
        ]
        if relation == "last" and seen[0][0].unseen == 1:
            continue  # More rows follow, and nothing counts them.
        link = links(relation, [(facts, target) for facts, target in targets if target is not None], usual)
        if link is None:
            return None
        usual = link.style
        node: Expression = Joined((Constant("<"), link, Constant(">" + suffix)))
        for test in (_USUAL_TESTS.get(relation, "is_paged"), "is_paged", "is_full"):
            if all(Measured(test).value(facts) == (target is not None) for facts, target in targets):
                node = when(Measured(test), node, Omitted())
                break
        else:
            if any(target is None for _, target in targets):
                return None
        nodes.append(node)
    spaced = any(", <" in text for _, text in seen if type(text) is str) or len(fullest[0]) < 2
    return Joined(tuple(nodes), ", " if spaced else ",") if nodes else None


def _header_parts(text: str) -> list[tuple[str, str, str]]:
    """Each link to another page: its address, the text that follows that, and its relation."""
    parts: list[tuple[str, str, str]] = []
    for name, url in header_links(text).items():
        if (relation := name.removesuffix("ious")) in _RELATIONS:
            spellings = [f";{gap}rel={quote}{name}{quote}" for gap in (" ", "") for quote in ('"', "")]
            parts.append((url, next(filter(text.__contains__, spellings), spellings[0]), relation))
    return parts
