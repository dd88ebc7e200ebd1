"""Explains each member of a list's envelope, and each header, by the facts of the page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints.envelopes import ADDRESS_NAMES, SUMMARY_WORDS, VOLATILE_WORDS
from rea.learn.hints.paging import MEASURE_NAMES, ONWARD_WORDS
from rea.learn.reads.queries import measures
from rea.learn.reads.queries.page_links import link_header, links, pager
from rea.rules.expression import Constant, Expression, Omitted, constant
from rea.rules.queries.envelopes import (
    Items,
    Measured,
    PageKey,
    PageLink,
    PageToken,
    PageValue,
    Refused,
    WasSent,
    unexplained_places,
    value_on,
    when,
)
from rea.rules.queries.facts import Facts
from rea.rules.queries.fields import Field
from rea.rules.queries.link_styles import LinkStyle, Relation
from rea.rules.queries.operators import instant
from rea.rules.structures import Elements, Members, Table, case_of
from rea.rules.templates import Joined
from rea.rules.untested import Unknown
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT
from rea.values.words import names_checksum, nouns, squash, words

ITEMS = "\0items"  # stands for the listed items in a recorded body

_SPLITS = ("has_next", "has_previous", "is_empty", "is_full", "is_paged")
_DIGITS = re.compile(r"(\d{1,18})", re.ASCII)
_MAX_SPLITS = 2


class Seen(NamedTuple):
    facts: Facts
    value: Json


@dataclass(frozen=True)
class Explainer:
    fields: Sequence[Field]
    for_headers: bool = False  # which are left out where they cannot be explained
    doubts_totals: bool = True  # an unexplained total shows that rows are missing, and costs the whole plan
    link_styles: list[LinkStyle] = field(default_factory=list)  # found so far; later links follow them

    def explain(self, name: str, own: list[Seen], kin: list[Seen], splits: int = 0) -> Expression | None:
        """What yields each of `own` and, if anything can, also what sibling lists showed in `kin`."""
        if not self.for_headers and (checksum := _checksum(name, own)):
            return checksum
        if all(type(seen.value) is dict for seen in own):
            members = self._object(name, own, [seen for seen in kin if type(seen.value) is dict])
            if members or len({frozenset(seen.value) for seen in own}) == 1:
                return members
        elif by_relation := _by_relation(own):
            members = self._members("", by_relation, _by_relation(kin))
            return members and Elements(tuple(members.members.values()))
        elif node := self._shared(name, own, kin):
            return node if splits else self._guarded(name, node, own + kin)
        elif node := self._leaf(name, own):
            return node if splits else self._guarded(name, node, own)
        sent = dict.fromkeys(argument for seen in own for argument in seen.facts.arguments)
        arguments = sorted(sent, key=lambda argument: own[0].facts.paging.roles.get(argument) != "page")
        by_page, by_call = _splits_for(name, own[0].facts), list(map(WasSent, arguments))
        tests = (*by_page, *by_call) if name else (*by_call, *by_page)
        node = self._split(name, own, tests, splits) or _volatile(name, own) or self._nearly(name, own)
        return node or (None if self.for_headers or splits or not name else _refused_between_pages(name, own))

    def _is_link_header(self, name: str) -> bool:
        return self.for_headers and name.lower() == "link"

    def _shared(self, name: str, own: list[Seen], kin: list[Seen]) -> Expression | None:
        empty = [one.value for one in kin if not one.facts.listed]
        has_rows = all(one.value == ITEMS and one.facts.listed for one in own)
        if has_rows and empty and all(value is None for value in empty):
            return when(Measured("is_empty"), Constant(None), Items())  # as the siblings do, and Go
        if not kin or any(seen.value == ITEMS for seen in own + kin):
            return None
        return self._leaf(name, own + kin) or self._split(name, own + kin, _splits_for(name, own[0].facts), 0)

    def _object(self, name: str, own: list[Seen], kin: list[Seen]) -> Expression | None:
        values = [seen.value for seen in own]
        if name and (tally := _first_fitting(measures.tallies(values, self.fields), own)):
            return tally
        members = self._members(name, own, kin)
        is_open = name and len(set(map(frozenset, values))) > 1 and not _holds_items(own)
        # Members that come and go for no known reason may be joined by others that were never seen.
        return None if members and is_open and any(unexplained_places(members)) else members

    def _members(self, holder: str, own: list[Seen], kin: list[Seen]) -> Members | None:
        members: dict[str, Expression] = {}
        for name in dict.fromkeys(name for seen in own + kin for name in seen.value):
            ours = [Seen(seen.facts, seen.value.get(name, ABSENT)) for seen in own]
            showing = {seen.facts.call.url for seen in kin if name in seen.value}
            theirs = [Seen(s.facts, s.value.get(name, ABSENT)) for s in kin if s.facts.call.url in showing]
            if all(seen.value is ABSENT for seen in ours) and all(
                seen.value is not ABSENT for seen in theirs
            ):
                continue  # Siblings always have it and this list never does, so it is not theirs to lend.
            node = self.explain(holder if name in ADDRESS_NAMES and holder else name, ours, theirs)
            if not self.for_headers and (node is None or _is_untested_summary(name, node, ours + theirs)):
                if not self._may_be_unknown(name, ours):
                    return None
                node = _as_first_recorded(ours)
            if node is not None and node != Omitted():
                members[name] = node
        return Members(members)

    def _may_be_unknown(self, name: str, seen: list[Seen]) -> bool:
        """The rows can do without any member but those that lead to more of them."""
        if _holds_items(seen) or not ONWARD_WORDS.isdisjoint(words(name)):
            return False
        needed = ("has_next", "is_last", *(("matched",) if self.doubts_totals else ()))
        is_scalar = all(type(one.value) not in (dict, list) for one in seen)
        if not is_scalar:
            names = (at.rpartition("/")[2] for one in seen for at, _ in pointers.walk(one.value) if at)
            return all(ONWARD_WORDS.isdisjoint(words(inner)) for inner in names)
        return not any(squash(name) in MEASURE_NAMES[measure] for measure in needed)

    def _split(
        self, name: str, seen: list[Seen], tests: Sequence[PageValue], splits: int
    ) -> Expression | None:
        if splits >= _MAX_SPLITS or self._is_link_header(name):
            return None
        for test in tests:
            yes = [one for one in seen if test.value(one.facts)]
            no = [one for one in seen if not test.value(one.facts)]
            # A test explains a member that comes and goes, or an echo; it never picks between two numbers.
            if yes and no and (_forms(yes).isdisjoint(_forms(no)) or _echoes(test, yes)):
                then = self.explain(name, yes, [], splits + 1)
                if then and (otherwise := self.explain(name, no, [], splits + 1)):
                    return when(test, then, otherwise)
        return None

    def _leaf(self, name: str, seen: list[Seen]) -> Expression | None:
        if all(one.value == ITEMS for one in seen):
            return Items()
        if all(one.value is ABSENT for one in seen):
            return Omitted()
        if self._is_link_header(name):
            return link_header(seen)
        if any(one.value is ABSENT or one.value == ITEMS for one in seen):
            return None
        if rule := pager(seen) or _by_page(seen):
            return rule
        facts, value = _example(seen)
        candidates = measures.suggested(name, value, facts, self.fields)
        # A value that never varied is computed only if its name says how.
        if not (is_steady := all(exact.same(one.value, value) for one in seen)):
            candidates = chain(candidates, measures.others(value, facts, self.fields))
        if value is not None and type(value) is not dict and (node := _first_fitting(candidates, seen)):
            return node
        # The way to the next page depends on the page, even if only one page was recorded.
        onward = "next" in words(name) and type(value) in (int, str) and value not in ("", 0, -1)
        return self._text(name, seen) or (Constant(value) if is_steady and not onward else None)

    def _text(self, name: str, seen: list[Seen]) -> Expression | None:
        if any(type(one.value) is not str or not one.value for one in seen):
            return None
        if link := links(name, seen, next(iter(self.link_styles), None)):
            self.link_styles.append(link.style)
            return link
        if node := self._numbers_in_text(name, seen):
            return node
        onward = all(one.facts.has_next or one.facts.size == len(one.facts.listed) for one in seen)
        opaque = not any("?" in one.value for one in seen)
        return PageToken() if onward and opaque and set(words(name)) & ONWARD_WORDS else None

    def _numbers_in_text(self, name: str, seen: list[Seen]) -> Expression | None:
        """A number as a header spells it, or a range such as `0-9/42`."""
        pieces = [_DIGITS.split(one.value) for one in seen]
        names = {3: [name], 5: ["offset", "end"], 7: ["offset", "end", "total"]}.get(len(pieces[0]))
        if not names or any(piece[::2] != pieces[0][::2] for piece in pieces):
            return None
        if len(names) > 1 and "range" not in words(name):
            return None
        parts: list[Expression] = [Constant(pieces[0][0])]
        for at, part in enumerate(names):
            numbers = [
                Seen(one.facts, int(piece[2 * at + 1])) for one, piece in zip(seen, pieces, strict=True)
            ]
            node = self._leaf(part, numbers)
            if node is None or (type(node) is Constant and len(names) == 1):
                return None
            parts += [node, Constant(pieces[0][2 * at + 2])]
        return Joined(tuple(part for part in parts if part != Constant("")))

    def _guarded(self, name: str, node: Expression, seen: list[Seen]) -> Expression:
        """A link that was empty on every recorded page is not known to be so on a page with neighbours."""
        said = set(words(name))
        test = "has_next" if "next" in said else "has_previous" if said & {"prev", "previous"} else ""
        if not test or type(node) is not Constant or node.value:
            return node
        if any(Measured(test).value(one.facts) for one in seen):
            return node
        counted = [style for style in self.link_styles if {"page", "offset"} & set(style.sets)]
        if counted and node.value is None:
            # By convention it mirrors the link that leads the other way.
            relation: Relation = "next" if test == "has_next" else "prev"
            return when(Measured(test), PageLink(relation, replace(counted[0], bare_start=True)), node)
        return when(Measured(test), Refused(name), node)

    def _nearly(self, name: str, seen: list[Seen]) -> Expression | None:
        """What the name says and most pages bear out; in the others the rows are taken to be at fault."""
        facts, value = _example(seen)
        fits = {
            node: sum(_gives(node, one) for one in seen)
            for node in measures.suggested(name, value, facts, self.fields)
        }
        best = max(fits, key=fits.__getitem__, default=None)
        return best if best and fits[best] * 3 >= len(seen) * 2 else None


def _gives(node: PageValue, seen: Seen) -> bool:
    try:
        return seen.value is not ABSENT and exact.same(node.value(seen.facts), seen.value)
    except Refusal:
        return False


def _first_fitting(candidates: Iterable[PageValue], seen: list[Seen]) -> PageValue | None:
    return next((node for node in candidates if all(_gives(node, one) for one in seen)), None)


def _holds_items(seen: list[Seen]) -> bool:
    return any(value == ITEMS for one in seen for _, value in pointers.walk(one.value))


def _splits_for(name: str, facts: Facts) -> list[PageValue]:
    """Of two pages the first has a next and the second a previous, so only the name tells the tests apart."""
    first = "has_next"
    if {"prev", "previous"} & set(words(name)):
        first = "has_previous"
    elif facts.paging.name_of("after") and squash(name) == "next":
        first = "is_full"  # Paging by a marker seldom looks ahead.
    return [Measured(test) for test in sorted(_SPLITS, key=lambda test: test != first)]


def _by_relation(seen: list[Seen]) -> list[Seen]:
    """Arrays of link objects such as `[{"rel": "next", "href": …}]`, as objects with a member for each."""
    if not any(one.value for one in seen) or any(type(one.value) is not list for one in seen):
        return []
    if not all(type(link) is dict and type(link.get("rel")) is str for one in seen for link in one.value):
        return []
    keyed = [Seen(facts, {link["rel"]: link for link in value}) for facts, value in seen]
    is_unique = all(len(a.value) == len(b.value) for a, b in zip(seen, keyed, strict=True))
    return sorted(keyed, key=lambda one: -len(one.value)) if is_unique else []


def _as_recorded(key: PageKey, seen: list[Seen], otherwise: Expression) -> Table:
    return Table(key, {case_of(key.value(facts)): constant(value) for facts, value in seen}, otherwise)


def _as_first_recorded(seen: list[Seen]) -> Expression:
    """A member that no rule explains is known for the recorded calls, and only until a write."""
    initial = [one for one in seen if one.facts.call.as_learned]
    return _as_recorded(PageKey("call"), initial, Unknown()) if initial else Unknown()


def _is_untested_summary(name: str, node: Expression, seen: list[Seen]) -> bool:
    """Whether figures about the rows were constant only because no recorded row came or went."""
    if SUMMARY_WORDS.isdisjoint(nouns(name)) or not VOLATILE_WORDS.isdisjoint(words(name)):
        return False
    has_figures = any(type(value) in (int, float) and value for _, value in pointers.walk(seen[0].value))
    is_constant = all(isinstance(part, Constant | Members) for part in node.walk())
    return has_figures and is_constant and len({len(one.facts.held) for one in seen}) == 1


def _checksum(name: str, seen: list[Seen]) -> Expression | None:
    """A tag that changes with the page is known for the recorded pages alone."""
    if not names_checksum(name) or not all(type(one.value) is str and one.value for one in seen):
        return None
    table = _as_recorded(PageKey("rows"), seen, Unknown())
    is_untested = len(table.cases) == 1 and "etag" in words(name)
    return table if len({one.value for one in seen}) > 1 or is_untested else None


def _by_page(seen: list[Seen]) -> Expression | None:
    """A list of links to pages, as a pager shows them."""
    if not all(type(one.value) is list and b"page=" in exact.encode(one.value) for one in seen):
        return None
    table = _as_recorded(PageKey("position"), seen, Refused("its list of pages"))
    return table if all(exact.same(value_on(table, facts), value) for facts, value in seen) else None


def _refused_between_pages(name: str, seen: list[Seen]) -> Expression | None:
    """A member that has a value only beside other pages costs those pages, and not the whole list."""
    for test in ("has_previous", "has_next", "is_paged"):
        others = [one.value for one in seen if not Measured(test).value(one.facts)]
        if (
            others
            and len(others) < len(seen)
            and all(value is others[0] for value in others)
            and others[0] in (ABSENT, None)
        ):
            return when(Measured(test), Refused(name), Omitted() if others[0] is ABSENT else Constant(None))
    return None


def _example(seen: list[Seen]) -> Seen:
    return max(seen, key=lambda one: (one.value not in (None, []), len(one.facts.arguments)))


def _forms(seen: list[Seen]) -> set[object]:
    """What kind of thing each value is, where an empty one is a kind of its own."""
    return {
        frozenset(value) if type(value) is dict else type(value) if value and value != ITEMS else repr(value)
        for _, value in seen
    }


def _echoes(test: PageValue, seen: list[Seen]) -> bool:
    return isinstance(test, WasSent) and all(
        type(value) in (str, int, bool) and (exact.spell(value),) == facts.arguments.get(test.name)
        for facts, value in seen
    )


def _volatile(name: str, seen: list[Seen]) -> Expression | None:
    """A timing, a clock or a request's id: no answer is the right one, and any recorded one will do."""
    if len({type(one.value) for one in seen} - {int, float}) > 1 or any(one.value is ABSENT for one in seen):
        return None
    if set(words(name)) & VOLATILE_WORDS or all(instant(one.value) is not None for one in seen):
        return Constant(min(one.value for one in seen) if type(seen[0].value) is int else seen[0].value)
    return None
