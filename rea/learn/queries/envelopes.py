"""Explains each member of a list's envelope, and each header, by the facts of the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rea.learn.queries.conditions import classes
from rea.learn.queries.links import link_header, links
from rea.learn.queries.naming import UNRELATED, closeness
from rea.rules.queries.envelopes import (
    Aggregate,
    Constant,
    Count,
    Echo,
    Items,
    Measured,
    Members,
    Missing,
    Node,
    Scope,
    Text,
    Token,
    Unknown,
    When,
    holds,
)  # fmt: skip
from rea.rules.queries.facts import MEASURES, Facts
from rea.rules.queries.fields import Field
from rea.rules.queries.operators import instant
from rea.rules.queries.words import singular, vocabulary, words
from rea.values import exact
from rea.values.exact import Json
from rea.values.pointers import ABSENT

ITEMS = "\0items"  # stands for the listed items in a recorded body

# The names under which applications give each measure, after words such as `x` or `meta` are dropped.
_MEASURE_NAMES = {
    "matched": "total count totalcount totalitems totalresults totalelements totalhits totalrecords totalsize "
    "filteredcount filtercount numfound found hits nbhits estimatedtotalhits totalentries totalrows numresults",
    "listed": "count size itemcount length numberofelements returned results items",
    "held": "total totalcount",
    "offset": "offset start skip startat startindex from",
    "size": "limit perpage pagesize size maxresults itemsperpage hitsperpage take pagelen",
    "page": "page currentpage pagenumber number current pageindex",
    "pages": "pages totalpages pagecount numpages nbpages",
    "pages_or_one": "pages totalpages pagecount numpages",
    "last_page": "last lastpage",
    "next_page": "next nextpage",
    "previous_page": "prev previous prevpage previouspage",
    "next_offset": "next nextoffset offset",
    "previous_offset": "prev previous prevoffset previousoffset",
    "first_position": "from startindex",
    "last_position": "to end endindex",
    "remaining": "remaining",
    "has_next": "hasmore hasnext more hasnextpage truncated istruncated next",
    "has_previous": "hasprev hasprevious haspreviouspage hasprevpage",
    "is_last": "last islast islastpage done",
    "is_first": "first isfirst isfirstpage",
    "is_empty": "empty",
}
_FILLERS = vocabulary("x wp meta pagination paging")
_VOLATILE = vocabulary("took elapsed duration time ms timestamp request trace uid uuid nonce now generated")
_SPLITS = ("has_next", "has_previous", "is_empty", "is_full", "is_paged")
_SCOPES: tuple[Scope, ...] = ("matched", "held", "listed")
_DIGITS = re.compile(r"(\d+)", re.ASCII)


class Seen(NamedTuple):
    facts: Facts
    value: Json


@dataclass(frozen=True)
class Explainer:
    fields: Sequence[Field]
    lenient: bool = False  # leave out what cannot be explained, as suits headers

    def explain(self, name: str, own: list[Seen], kin: list[Seen], depth: int = 0) -> Node | None:
        """A node that yields each of `own` and, if one can, also what sibling lists showed in `kin`."""
        if all(type(seen.value) is dict for seen in own):
            shapes = {frozenset(seen.value) for seen in own}
            if members := self._members(own, [seen for seen in kin if type(seen.value) is dict]):
                return members
            if len(shapes) == 1:
                return None
        else:
            if kin and (node := self._leaf(name, own + kin) or self._split(name, own + kin, _SPLITS, depth)):
                return node
            if node := self._leaf(name, own):
                return _guarded(name, node, own)
        sent = dict.fromkeys(argument for seen in own for argument in seen.facts.arguments)
        paging_first = sorted(sent, key=lambda argument: own[0].facts.paging.roles.get(argument) != "page")
        tests = (*_SPLITS, *paging_first) if name else (*paging_first, *_SPLITS)
        return self._split(name, own, tests, depth) or _volatile(name, own)

    def _members(self, own: list[Seen], kin: list[Seen]) -> Node | None:
        members: dict[str, Node] = {}
        for name in dict.fromkeys(name for seen in own for name in seen.value):
            ours = [Seen(seen.facts, seen.value.get(name, ABSENT)) for seen in own]
            showing = {id(seen.facts.paging) for seen in kin if name in seen.value}
            theirs = [Seen(s.facts, s.value.get(name, ABSENT)) for s in kin if id(s.facts.paging) in showing]
            if node := self.explain(name, ours, theirs):
                members[name] = node
            elif not self.lenient:
                return None
        return Members(members)

    def _split(self, name: str, seen: list[Seen], tests: Sequence[str], depth: int) -> Node | None:
        for test in tests if depth < 2 else ():
            sent = test not in _SPLITS
            yes = [one for one in seen if holds(test, sent, one.facts)]
            no = [one for one in seen if not holds(test, sent, one.facts)]
            # A test explains a member that comes and goes, or an echo; it never picks between two numbers.
            if (
                not yes
                or not no
                or not (_shapes(yes).isdisjoint(_shapes(no)) or _echoes(test, yes) or _is_list(yes, no))
            ):
                continue
            if (then := self.explain(name, yes, [], depth + 1)) and (
                otherwise := self.explain(name, no, [], depth + 1)
            ):
                return When(test, then, otherwise, sent)
        return None

    def _leaf(self, name: str, seen: list[Seen]) -> Node | None:
        if all(one.value == ITEMS or (one.value == [] and not one.facts.listed) for one in seen) and any(
            one.value == ITEMS for one in seen
        ):
            return Items()
        if all(one.value is ABSENT for one in seen):
            return Missing()
        if name.lower() == "link" and self.lenient:
            return link_header(seen)
        if any(one.value is ABSENT or one.value == ITEMS for one in seen):
            return None
        constant = all(exact.same(one.value, seen[0].value) for one in seen)
        for node in self._computations(name, seen, constant):
            if all(exact.same(node.value(one.facts), one.value) for one in seen):
                return node
        if node := self._text(name, seen, constant):
            return node
        return Constant(seen[0].value) if constant else None

    def _text(self, name: str, seen: list[Seen], constant: bool) -> Node | None:
        if any(type(one.value) is not str or not one.value for one in seen):
            return None
        if node := links(name, seen):
            return node
        if all(one.facts.has_next or one.facts.size == len(one.facts.listed) for one in seen) and set(
            words(name)
        ) & {"token", "cursor", "next", "continue"}:
            return Token()
        pieces = [_DIGITS.split(one.value) for one in seen]
        if not 1 < len(pieces[0]) < 8 or any(piece[::2] != pieces[0][::2] for piece in pieces):
            return None
        ranged = "range" in words(name) and len(pieces[0]) > 3
        parts: list[Node] = []
        for at, text in enumerate(pieces[0]):
            part_name = (
                ("offset", "end", "total")[at // 2 % 3] if ranged else name if len(pieces[0]) == 3 else ""
            )
            numbers = (
                [Seen(one.facts, int(piece[at])) for one, piece in zip(seen, pieces, strict=True)]
                if at % 2
                else []
            )
            if part := self._leaf(part_name, numbers) if numbers else Constant(text):
                parts += [part] if text else []
            else:
                return None
        return None if all(type(part) is Constant for part in parts) else Text(tuple(parts))

    def _computations(self, name: str, seen: list[Seen], constant: bool) -> Iterator[Node]:
        """Candidates, those that the name suggests first. A value that never varied gets no others."""
        said = [word for word in words(name) if word not in _FILLERS]
        value = next((one.value for one in seen if one.value not in (None, [])), seen[0].value)
        spellings = {
            "".join(said),
            *(
                ["total"]
                if {"total", "count"} & set(said[-1:]) and len(said) > 1 and not self._speaks_of_field(said)
                else []
            ),
        }
        named = [measure for measure, names in _MEASURE_NAMES.items() if spellings & set(names.split())]
        yield from map(Measured, named + ["last_index"] * (name == "end"))
        if not said and type(value) is int:
            yield Measured("matched")
        for argument in seen[0].facts.arguments:
            if type(value) in (str, int, bool) and (not constant or words(argument)[-1:] == tuple(said[-1:])):
                yield Echo(
                    argument,
                    "string" if type(value) is str else "number" if type(value) is int else "boolean",
                )
        stems = [singular(word.removeprefix("un")) for word in said]
        near = [field for field in self.fields if closeness(stems, field) < UNRELATED]
        yield from self._over_rows(value, near, seen, stems)
        if not constant:
            yield from map(Measured, MEASURES)
            yield from self._over_rows(
                value, [field for field in self.fields if len(field.path) == 1], seen, []
            )

    def _speaks_of_field(self, said: list[str]) -> bool:
        return any(
            f.kind == "boolean" and closeness([w.removeprefix("un") for w in said], f) < UNRELATED
            for f in self.fields
        )

    def _over_rows(
        self, value: Json, fields: list[Field], seen: list[Seen], stems: list[str]
    ) -> Iterator[Node]:
        for scope in _SCOPES:
            if type(value) is list:
                yield from (
                    Aggregate("distinct", field.path, scope) for field in fields if field.kind == "text"
                )
            if type(value) in (int, float):
                rows = seen[0].facts.held
                yield from (Count(rule, scope) for rule in classes(fields, rows) if rule.values)
                states = (
                    rule
                    for rule in classes(self.fields, rows)
                    if set(rule.values) & set(stems) and not rule.negated
                )
                yield from (Count(rule, scope) for rule in states)
                for field in fields:
                    if field.kind == "number":
                        yield from (Aggregate("sum", field.path, scope), Aggregate("max", field.path, scope))
        if type(value) in (int, str) and (not stems or {"first", "last", "next"} & set(stems)):
            for field in fields or self.fields[:20]:
                yield from (Aggregate("last", field.path, "listed"), Aggregate("first", field.path, "listed"))


def _shapes(seen: list[Seen]) -> set[object]:
    return {
        frozenset(one.value) if type(one.value) is dict else type(one.value) if one.value else repr(one.value)
        for one in seen
    }


def _is_list(yes: list[Seen], no: list[Seen]) -> bool:
    return (yes[0].value == ITEMS) != (no[0].value == ITEMS)


def _echoes(argument: str, seen: list[Seen]) -> bool:
    return all(
        type(one.value) in (str, int, bool) and (exact.spell(one.value),) == one.facts.arguments.get(argument)
        for one in seen
    )


def _guarded(name: str, node: Node, seen: list[Seen]) -> Node:
    """A link that was empty on every recorded page is not known to be empty on a page with neighbours."""
    said = set(words(name))
    test = "has_next" if "next" in said else "has_previous" if said & {"prev", "previous"} else ""
    if (
        test
        and type(node) is Constant
        and not node.recorded
        and not any(holds(test, False, s.facts) for s in seen)
    ):
        return When(test, Unknown(name), node)
    return node


def _volatile(name: str, seen: list[Seen]) -> Node | None:
    """A timing, a clock or a request's id: no answer is the right one, and any recorded one will do."""
    if len({type(one.value) for one in seen} - {int, float}) > 1 or seen[0].value is ABSENT:
        return None
    if set(words(name)) & _VOLATILE or all(instant(one.value) is not None for one in seen):
        return Constant(seen[0].value, volatile=True)
    return None
