"""Explains each member of a list's envelope, and each header, by the facts of the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from rea.learn.hints.envelopes import VOLATILE_WORDS
from rea.learn.hints.paging import ONWARD_WORDS
from rea.learn.reads.queries import measures
from rea.learn.reads.queries.page_links import link_header, links
from rea.rules.queries.envelopes import (
    ByPage,
    Checksum,
    Constant,
    Items,
    Link,
    Members,
    Missing,
    Node,
    Text,
    Token,
    Unknown,
    When,
    digest_of,
    holds,
    page_of,
)
from rea.rules.queries.facts import Facts
from rea.rules.queries.fields import Field
from rea.rules.queries.link_styles import LinkStyle
from rea.rules.queries.operators import instant
from rea.values import exact
from rea.values.exact import Json
from rea.values.pointers import ABSENT
from rea.values.words import names_checksum, words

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
    lenient: bool = False  # leave out what cannot be explained, as suits headers
    link_styles: list[LinkStyle] = field(default_factory=list)  # found so far; later links follow them

    def explain(self, name: str, own: list[Seen], kin: list[Seen], splits: int = 0) -> Node | None:
        """A node that yields each of `own` and, if one can, also what sibling lists showed in `kin`."""
        is_text = all(type(seen.value) is str and seen.value for seen in own)
        if is_text and names_checksum(name) and not self.lenient:
            recorded = {digest_of(seen.facts): seen.value for seen in own}
            if len(set(recorded.values())) > 1 or (len(recorded) == 1 and "etag" in words(name)):
                return Checksum(recorded)
        if all(type(seen.value) is dict for seen in own):
            members = self._members(own, [seen for seen in kin if type(seen.value) is dict])
            if members or len({frozenset(seen.value) for seen in own}) == 1:
                return members
        elif node := self._shared(name, own, kin):
            return node if splits else self._guarded(name, node, own + kin)
        elif node := self._leaf(name, own):
            return node if splits else self._guarded(name, node, own)
        sent = dict.fromkeys(argument for seen in own for argument in seen.facts.arguments)
        arguments = sorted(sent, key=lambda argument: own[0].facts.paging.roles.get(argument) != "page")
        tests = (*_splits_for(name), *arguments) if name else (*arguments, *_SPLITS)
        node = self._split(name, own, tests, splits) or _volatile(name, own) or self._nearly(name, own)
        return node or (None if self.lenient or splits or not name else _unknown_between_pages(name, own))

    def _is_link_header(self, name: str) -> bool:
        return self.lenient and name.lower() == "link"

    def _shared(self, name: str, own: list[Seen], kin: list[Seen]) -> Node | None:
        if not kin or any(seen.value == ITEMS for seen in own + kin):
            return None
        return self._leaf(name, own + kin) or self._split(name, own + kin, _splits_for(name), 0)

    def _members(self, own: list[Seen], kin: list[Seen]) -> Node | None:
        members: dict[str, Node] = {}
        for name in dict.fromkeys(name for seen in own + kin for name in seen.value):
            ours = [Seen(seen.facts, seen.value.get(name, ABSENT)) for seen in own]
            showing = {seen.facts.call.url for seen in kin if name in seen.value}
            theirs = [Seen(s.facts, s.value.get(name, ABSENT)) for s in kin if s.facts.call.url in showing]
            if all(seen.value is ABSENT for seen in ours) and all(
                seen.value is not ABSENT for seen in theirs
            ):
                continue  # Siblings always have it and this list never does, so it is not theirs to lend.
            node = self.explain(name, ours, theirs)
            if node is None and not self.lenient:
                return None
            if node is not None and node != Missing():
                members[name] = node
        return Members(members)

    def _split(self, name: str, seen: list[Seen], tests: Sequence[str], splits: int) -> Node | None:
        for test in tests if splits < _MAX_SPLITS and not self._is_link_header(name) else ():
            sent = test not in _SPLITS
            yes = [one for one in seen if holds(test, sent, one.facts)]
            no = [one for one in seen if not holds(test, sent, one.facts)]
            # A test explains a member that comes and goes, or an echo; it never picks between two numbers.
            if yes and no and (_forms(yes).isdisjoint(_forms(no)) or _echoes(test, yes)):
                then = self.explain(name, yes, [], splits + 1)
                if then and (otherwise := self.explain(name, no, [], splits + 1)):
                    return When(test, then, otherwise, sent)
        return None

    def _leaf(self, name: str, seen: list[Seen]) -> Node | None:
        if all(one.value == ITEMS for one in seen):
            return Items()
        if all(one.value is ABSENT for one in seen):
            return Missing()
        if self._is_link_header(name):
            return link_header(seen)
        if any(one.value is ABSENT or one.value == ITEMS for one in seen):
            return None
        if pager := _by_page(seen):
            return pager
        facts, value = _example(seen)
        candidates = measures.suggested(name, value, facts, self.fields)
        # A value that never varied is computed only if its name says how.
        if not (constant := all(exact.same(one.value, value) for one in seen)):
            candidates = chain(candidates, measures.others(value, facts, self.fields))
        for node in candidates if value is not None and type(value) is not dict else ():
            if all(exact.same(node.value(one.facts), one.value) for one in seen):
                return node
        # The way to the next page depends on the page, even if only one page was recorded.
        onward = "next" in words(name) and type(value) in (int, str) and value not in ("", 0, -1)
        return self._text(name, seen) or (Constant(value) if constant and not onward else None)

    def _text(self, name: str, seen: list[Seen]) -> Node | None:
        if any(type(one.value) is not str or not one.value for one in seen):
            return None
        if link := links(name, seen, next(iter(self.link_styles), None)):
            self.link_styles.append(link.style)
            return link
        if node := self._numbers_in_text(name, seen):
            return node
        onward = all(one.facts.has_next or one.facts.size == len(one.facts.listed) for one in seen)
        opaque = not any("?" in one.value for one in seen)
        return Token() if onward and opaque and set(words(name)) & ONWARD_WORDS else None

    def _numbers_in_text(self, name: str, seen: list[Seen]) -> Node | None:
        """A number as a header spells it, or a range such as `0-9/42`."""
        pieces = [_DIGITS.split(one.value) for one in seen]
        names = {3: [name], 5: ["offset", "end"], 7: ["offset", "end", "total"]}.get(len(pieces[0]))
        if not names or any(piece[::2] != pieces[0][::2] for piece in pieces):
            return None
        if len(names) > 1 and "range" not in words(name):
            return None
        parts: list[Node] = [Constant(pieces[0][0])]
        for at, part in enumerate(names):
            numbers = [
                Seen(one.facts, int(piece[2 * at + 1])) for one, piece in zip(seen, pieces, strict=True)
            ]
            node = self._leaf(part, numbers)
            if node is None or (type(node) is Constant and len(names) == 1):
                return None
            parts += [node, Constant(pieces[0][2 * at + 2])]
        return Text(tuple(part for part in parts if part != Constant("")))

    def _guarded(self, name: str, node: Node, seen: list[Seen]) -> Node:
        """A link that was empty on every recorded page is not known to be so on a page with neighbours."""
        said = set(words(name))
        test = "has_next" if "next" in said else "has_previous" if said & {"prev", "previous"} else ""
        if not test or type(node) is not Constant or node.recorded:
            return node
        if any(holds(test, False, one.facts) for one in seen):
            return node
        counted = [style for style in self.link_styles if {"page", "offset"} & set(style.sets)]
        if test == "has_previous" and counted and node.recorded is None:
            # By convention it mirrors the link to the next page.
            return When(test, Link("prev", replace(counted[0], bare_start=True)), node)
        return When(test, Unknown(name), node)

    def _nearly(self, name: str, seen: list[Seen]) -> Node | None:
        """What the name says and most pages bear out; in the others the rows are taken to be at fault."""
        facts, value = _example(seen)
        fits = {
            node: sum(
                one.value is not ABSENT and exact.same(node.value(one.facts), one.value) for one in seen
            )
            for node in measures.suggested(name, value, facts, self.fields)
        }
        best = max(fits, key=fits.__getitem__, default=None)
        return best if best and fits[best] * 3 >= len(seen) * 2 else None


def _splits_for(name: str) -> list[str]:
    """Of two pages the first has a next and the second a previous, so only the name tells the tests apart."""
    leads_back = bool({"prev", "previous"} & set(words(name)))
    return sorted(_SPLITS, key=lambda test: not (leads_back and test == "has_previous"))


def _by_page(seen: list[Seen]) -> Node | None:
    """A list of links to pages, as a pager shows them."""
    if not all(type(one.value) is list and b"page=" in exact.encode(one.value) for one in seen):
        return None
    node = ByPage({page_of(facts): value for facts, value in seen})
    return node if all(exact.same(node.value(facts), value) for facts, value in seen) else None


def _unknown_between_pages(name: str, seen: list[Seen]) -> Node | None:
    """A member that has a value only beside other pages costs those pages, and not the whole list."""
    for test in ("has_previous", "has_next", "is_paged"):
        others = [one.value for one in seen if not holds(test, False, one.facts)]
        if others and all(value is others[0] for value in others) and others[0] in (ABSENT, None):
            return When(test, Unknown(name), Missing() if others[0] is ABSENT else Constant(None))
    return None


def _example(seen: list[Seen]) -> Seen:
    return max(seen, key=lambda one: (one.value not in (None, []), len(one.facts.arguments)))


def _forms(seen: list[Seen]) -> set[object]:
    """What kind of thing each value is, where an empty one is a kind of its own."""
    return {
        frozenset(value) if type(value) is dict else type(value) if value and value != ITEMS else repr(value)
        for _, value in seen
    }


def _echoes(argument: str, seen: list[Seen]) -> bool:
    return all(
        type(value) in (str, int, bool) and (exact.spell(value),) == facts.arguments.get(argument)
        for facts, value in seen
    )


def _volatile(name: str, seen: list[Seen]) -> Node | None:
    """A timing, a clock or a request's id: no answer is the right one, and any recorded one will do."""
    if len({type(one.value) for one in seen} - {int, float}) > 1 or any(one.value is ABSENT for one in seen):
        return None
    if set(words(name)) & VOLATILE_WORDS or all(instant(one.value) is not None for one in seen):
        return Constant(
            min(one.value for one in seen) if type(seen[0].value) is int else seen[0].value, volatile=True
        )
    return None
