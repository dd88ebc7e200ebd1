"""Expressions that read the page of a list. With the general ones they compute its envelope and headers."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NoReturn, cast

from rea.errors import Refusal
from rea.rules.expression import Constant, Expression, Node, Omitted, Scope, World
from rea.rules.queries.facts import MEASURES, Facts
from rea.rules.queries.link_styles import LinkStyle, Relation
from rea.rules.queries.operators import number
from rea.rules.structures import Elements, Members, Table
from rea.rules.templates import Joined
from rea.rules.untested import Unknown
from rea.values import exact, pointers
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject
from rea.values.words import truth

_MOST_BUTTONS = 13  # beyond these a pager leaves some out


class _NoWorld:
    def __getattr__(self, name: str) -> NoReturn:
        raise Refusal("a list's envelope is computed from its page alone", "unsupported_query")


@dataclass(slots=True)
class _PageScope(Scope):
    page: Facts = field(kw_only=True)


def value_on(expression: Expression, facts: Facts) -> Json:
    """What the expression gives for a page, with the marks of `rea.values.basis`."""
    return expression.produce(_PageScope(cast(World, _NoWorld()), {}, {}, page=facts))


class PageValue(Node, frozen=True):
    def value(self, facts: Facts) -> Json:
        raise NotImplementedError

    def produce(self, scope: Scope) -> Json:
        if not isinstance(scope, _PageScope):
            raise Refusal(f"only a list can give {self.in_words()}", "unrecorded_value")
        return self.value(scope.page)


class Items(PageValue, frozen=True, tag="items"):
    def value(self, facts: Facts) -> Json:
        return facts.items

    def in_words(self) -> str:
        return "the rows"


class Refused(PageValue, frozen=True, tag="refused"):
    """An unknown way to another page. Left out, it would say that there is no such page."""

    member: str

    def value(self, facts: Facts) -> Json:
        raise Refusal(
            f"the recording does not show what `{self.member}` holds for such a page", "unsupported_query"
        )

    def in_words(self) -> str:
        return "unknown, so the call is refused"


class Measured(PageValue, frozen=True, tag="measured"):
    measure: str

    def value(self, facts: Facts) -> Json:
        return MEASURES[self.measure].of(facts)

    def in_words(self) -> str:
        return "whether " * self.measure.startswith(("has_", "is_")) + MEASURES[self.measure].phrase


class WasSent(PageValue, frozen=True, tag="was-sent"):
    name: str

    def value(self, facts: Facts) -> Json:
        return self.name in facts.arguments

    def in_words(self) -> str:
        return f"whether `{self.name}` is sent"


class Echo(PageValue, frozen=True, tag="echo"):
    name: str
    kind: Literal["string", "number", "boolean"] = "string"

    def value(self, facts: Facts) -> Json:
        text = ",".join(facts.arguments.get(self.name, ()))
        return text if self.kind == "string" else number(text) if self.kind == "number" else truth(text)

    def in_words(self) -> str:
        return f"the `{self.name}` sent"


class PageToken(PageValue, frozen=True, tag="page-token"):
    def value(self, facts: Facts) -> Json:
        return facts.token_for(facts.end)

    def in_words(self) -> str:
        return "a token for the next page"


class PageLink(PageValue, frozen=True, tag="page-link"):
    relation: Relation
    style: LinkStyle

    def value(self, facts: Facts) -> Json:
        return self.style.link(self.relation, facts)

    def in_words(self) -> str:
        return f"a link to the {self.relation} page"


class Pager(PageValue, frozen=True, tag="pager"):
    """A button for each page, between those for the previous and the next, as Laravel lists them."""

    style: LinkStyle
    previous: JsonObject
    numbered: JsonObject
    next: JsonObject

    def value(self, facts: Facts) -> Json:
        last = max(facts.pages, 1)
        if last > _MOST_BUTTONS:
            return UNKNOWN

        def button(like: JsonObject, page: int | None) -> JsonObject:
            url = page and self.style.link("next", just_before(page, facts))
            return like | {name: value for name, value in (("url", url), ("page", page)) if name in like}

        pages = range(1, last + 1)
        return [
            button(self.previous, facts.page - 1 or None),
            *(
                button(self.numbered, page) | {"label": str(page), "active": page == facts.page}
                for page in pages
            ),
            button(self.next, facts.page + 1 if facts.has_next else None),
        ]

    def in_words(self) -> str:
        return "a button for each page"


def just_before(page: int, facts: Facts) -> Facts:
    """The page whose next one has this number."""
    return dataclasses.replace(facts, start=(page - 2) * facts.step)


class PageKey(PageValue, frozen=True, tag="page-key"):
    """What a `Table` of recorded values looks a page up by."""

    by: Literal["rows", "position", "call"]

    def value(self, facts: Facts) -> Json:
        if self.by == "rows":
            return exact.digest([facts.start, facts.total, facts.listed])
        if self.by == "position":
            return f"{facts.page} of {max(facts.pages, 1)}"
        sent = {name: list(values) for name, values in facts.arguments.items()}
        return exact.digest([facts.call.url, sent]) if facts.call.as_learned else None

    def in_words(self) -> str:
        return {
            "rows": "a page of the same rows",
            "position": "that page of so many",
            "call": "the same call until something is written",
        }[self.by]


class Checksum(PageValue, frozen=True, tag="checksum"):
    """A made-up tag that changes with the page. Only models of version 1 have one."""

    like: str

    def value(self, facts: Facts) -> Json:
        digest = PageKey("rows").value(facts)
        return re.sub(r"\w+(?=\W*$)", lambda run: digest[: max(len(run[0]), 8)], self.like)

    def in_words(self) -> str:
        return "made up"


def when(test: PageValue, then: Expression, otherwise: Expression) -> Table:
    return Table(test, {"true": then, "false": otherwise})


def described(expression: Expression, at: str) -> Iterator[str]:
    """In words, each value in an envelope that is not the same for every page."""
    match expression:
        case Constant() | Omitted() | Items():
            return
        case Members(members):
            for name, member in members.items():
                yield from described(member, f"{at}/{name}")
        case Joined(parts) | Elements(parts):
            is_whole = len(parts) == 1 or at.startswith("part of")
            for part in parts:
                yield from described(part, at if is_whole else f"part of {at}")
        case Table(PageKey() as key, _, Expression() as otherwise):
            yield f"{at} is as recorded for {key.in_words()}, and otherwise {otherwise.in_words()}"
        case Table(test, {"true": then, "false": otherwise}):
            condition = test.in_words().removeprefix("whether ")
            yield from (f"{rule}, when {condition}" for rule in described(then, at))
            yield from (f"{rule}, unless {condition}" for rule in described(otherwise, at))
        case _:
            yield f"{at} is {expression.in_words()}"


def unexplained_places(expression: Expression, at: str = "") -> Iterator[str]:
    """Pointers to the members that no rule computes."""
    if isinstance(expression, Unknown):
        yield at
    elif isinstance(expression, Members):
        for name, member in expression.members.items():
            yield from unexplained_places(member, at + pointers.join([name]))
    elif isinstance(expression, Table):
        for case in filter(None, (*expression.cases.values(), expression.otherwise)):
            yield from unexplained_places(case, at)
