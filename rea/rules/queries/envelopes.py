"""The small language in which a list's envelope and headers are computed from the facts of a page."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from rea.errors import Refusal
from rea.rules.queries.facts import MEASURES, Facts
from rea.rules.queries.fields import Path, dotted, values_at
from rea.rules.queries.filters import Condition
from rea.rules.queries.link_styles import LinkStyle, Relation
from rea.rules.queries.operators import number
from rea.values import basis, exact
from rea.values.basis import UNKNOWN, NeedsUnknown
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT
from rea.values.words import truth

Scope: TypeAlias = Literal["held", "matched", "listed", "following"]
_SCOPES = {"held": "all rows", "matched": "matching rows", "listed": "listed rows", "following": "later rows"}


def _rows(facts: Facts, scope: Scope) -> list[JsonObject]:
    if scope == "following":
        return facts.matched[facts.end :]
    return {"held": facts.held, "matched": facts.matched, "listed": facts.listed}[scope]


class _Node(Struct, frozen=True, omit_defaults=True, tag_field="is"):
    def rules(self, at: str) -> Iterator[str]:
        """What is computed here and below, in words."""
        if phrase := self.phrase():
            yield f"{at} is {phrase}"

    def phrase(self) -> str:
        return ""


class Items(_Node, frozen=True, tag="items"):
    def value(self, facts: Facts) -> Json:
        return facts.items


class Missing(_Node, frozen=True, tag="missing"):
    def value(self, facts: Facts) -> Json:
        return ABSENT


class Constant(_Node, frozen=True, tag="constant"):
    recorded: Json
    volatile: bool = False

    def value(self, facts: Facts) -> Json:
        return self.recorded

    def phrase(self) -> str:
        return "different in each recorded answer; one of them is repeated" * self.volatile


class Unknown(_Node, frozen=True, tag="unknown"):
    """A value that the recording does not show, such as the link to a second page where there was none."""

    member: str

    def value(self, facts: Facts) -> Json:
        raise Refusal(
            f"the recording does not show what `{self.member}` holds for such a page", "unsupported_query"
        )

    def phrase(self) -> str:
        return "unknown, so the call is refused"


class Unexplained(_Node, frozen=True, tag="unexplained"):
    """A member that no rule gives. It is left out and named as unknown."""

    def value(self, facts: Facts) -> Json:
        raise NeedsUnknown("no rule gives what this list answers")

    def phrase(self) -> str:
        return "unknown"


class Assumption(_Node, frozen=True, tag="assumption"):
    """A member whose rule is untested. It stands directly in `Members`."""

    of: "Node"

    def value(self, facts: Facts) -> Json:
        return basis.assumed(self.of.value(facts))

    def rules(self, at: str) -> Iterator[str]:
        yield from (f"{rule} (assumed)" for rule in self.of.rules(at))


class Measured(_Node, frozen=True, tag="measured"):
    measure: str

    def value(self, facts: Facts) -> Json:
        return MEASURES[self.measure].of(facts)

    def phrase(self) -> str:
        return "whether " * self.measure.startswith(("has_", "is_")) + MEASURES[self.measure].phrase


class Count(_Node, frozen=True, tag="count"):
    condition: Condition
    scope: Scope

    def value(self, facts: Facts) -> Json:
        return sum(map(self.condition.check(), _rows(facts, self.scope)))

    def phrase(self) -> str:
        return f"the number of {_SCOPES[self.scope]} whose {self.condition.describe()}"


class Aggregate(_Node, frozen=True, tag="aggregate"):
    function: Literal["list", "distinct", "sum", "max", "first", "last"]
    path: Path
    scope: Scope

    def value(self, facts: Facts) -> Json:
        values = values_at(_rows(facts, self.scope), self.path)
        if self.function in ("first", "last"):
            return values[0 if self.function == "first" else -1] if values else None
        if self.function == "list":
            return values
        if self.function == "distinct":
            return sorted({v for v in values if type(v) is str}, key=lambda text: (text.lower(), text))
        numbers = [value for value in values if type(value) in (int, float)]
        return sum(numbers) if self.function == "sum" else max(numbers, default=0)

    def phrase(self) -> str:
        what = "distinct values" if self.function == "distinct" else self.function
        return f"the {what} of `{dotted(self.path)}` over {_SCOPES[self.scope]}"


class Echo(_Node, frozen=True, tag="echo"):
    name: str
    kind: Literal["string", "number", "boolean"] = "string"

    def value(self, facts: Facts) -> Json:
        text = ",".join(facts.arguments.get(self.name, ()))
        return text if self.kind == "string" else number(text) if self.kind == "number" else truth(text)

    def phrase(self) -> str:
        return f"the `{self.name}` sent"


class Token(_Node, frozen=True, tag="token"):
    def value(self, facts: Facts) -> Json:
        return facts.paging.tokens.write(facts.end)

    def phrase(self) -> str:
        return "a token for the next page"


class Checksum(_Node, frozen=True, tag="checksum"):
    """A tag that changes with the page. Only those of recorded pages are the application's own."""

    recorded: dict[str, str]  # by `digest_of` the page

    def value(self, facts: Facts) -> Json:
        digest = digest_of(facts)
        like = next(iter(self.recorded.values()))
        return self.recorded.get(digest) or re.sub(
            r"\w+(?=\W*$)", lambda run: digest[: max(len(run[0]), 8)], like
        )

    def phrase(self) -> str:
        return "a checksum of the page, made up unless that page was recorded"


def digest_of(facts: Facts) -> str:
    return exact.digest([facts.start, facts.total, facts.listed])


class ByPage(_Node, frozen=True, tag="bypage"):
    recorded: dict[str, Json]  # by `page_of`

    def value(self, facts: Facts) -> Json:
        return self.recorded.get(page_of(facts)) or Unknown("its list of pages").value(facts)

    def phrase(self) -> str:
        return "as recorded for that page of so many"


def page_of(facts: Facts) -> str:
    return f"{facts.page} of {max(facts.pages, 1)}"


class Link(_Node, frozen=True, tag="link"):
    relation: Relation
    style: LinkStyle

    def value(self, facts: Facts) -> Json:
        return self.style.link(self.relation, facts)

    def phrase(self) -> str:
        return f"a link to the {self.relation} page"


class Text(_Node, frozen=True, tag="text"):
    """Its parts spelled out and joined; missing if they all are."""

    parts: "tuple[Node, ...]"
    separator: str = ""

    def value(self, facts: Facts) -> Json:
        values = [value for part in self.parts if (value := part.value(facts)) is not ABSENT]
        return self.separator.join(map(exact.spell, values)) if values else ABSENT

    def rules(self, at: str) -> Iterator[str]:
        for part in self.parts:
            yield from part.rules(at if len(self.parts) == 1 or at.startswith("part of") else f"part of {at}")


class Members(_Node, frozen=True, tag="members"):
    members: "dict[str, Node]"

    def value(self, facts: Facts) -> Json:
        return {
            name: value
            for name, node in self.members.items()
            if (value := _marked(node, facts)) is not ABSENT
        }

    def rules(self, at: str) -> Iterator[str]:
        for name, node in self.members.items():
            yield from node.rules(f"{at}/{name}")


def _marked(node: "Node", facts: Facts) -> Json:
    try:
        return node.value(facts)
    except NeedsUnknown:
        return UNKNOWN


class When(_Node, frozen=True, tag="when"):
    test: str  # a measure, or with `sent` an argument
    then: "Node"
    otherwise: "Node"
    sent: bool = False

    def value(self, facts: Facts) -> Json:
        return (self.then if holds(self.test, self.sent, facts) else self.otherwise).value(facts)

    def rules(self, at: str) -> Iterator[str]:
        test = f"`{self.test}` is sent" if self.sent else MEASURES[self.test].phrase
        yield from (f"{rule}, when {test}" for rule in self.then.rules(at))
        yield from (f"{rule}, unless {test}" for rule in self.otherwise.rules(at))


def holds(test: str, sent: bool, facts: Facts) -> bool:
    return test in facts.arguments if sent else bool(MEASURES[test].of(facts))


Node: TypeAlias = (
    Items
    | Missing
    | Constant
    | Unknown
    | Unexplained
    | Assumption
    | Measured
    | Count
    | Aggregate
    | Echo
    | Token
    | Checksum
    | ByPage
    | Link
    | Text
    | Members
    | When
)
