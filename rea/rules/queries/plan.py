"""A list tool's learned query: select, order, page, project, wrap."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from msgspec import Struct

from rea.rules.expression import Expression
from rea.rules.queries.arguments import Arguments, BadArgument, arguments_of, query_name
from rea.rules.queries.calls import ListCall, Page
from rea.rules.queries.envelopes import Items, described, value_on
from rea.rules.queries.facts import Facts
from rea.rules.queries.gaps import Gap
from rea.rules.queries.operators import PHRASES
from rea.rules.queries.ordering import Ordering
from rea.rules.queries.paging import Paging
from rea.rules.queries.projection import Projection
from rea.rules.queries.rejections import Rejection
from rea.rules.queries.selection import Selection, split_terms
from rea.rules.structures import Members
from rea.values.basis import UNKNOWN
from rea.values.exact import JsonObject

MAX_PARAMETERS = 60
_MAX_NAMED_IN_TEXT = 24


class QueryPlan(Struct, frozen=True, omit_defaults=True):
    selection: Selection = Selection()
    ordering: Ordering = Ordering()
    paging: Paging = Paging()
    projection: Projection | None = None
    gap: Gap | None = None
    body: Expression = Items()
    headers: Expression = Members({})
    status: int = 200
    rejections: tuple[Rejection, ...] = ()
    ignored: tuple[str, ...] = ()  # arguments that only defeat caches, or that sort what is only counted
    unexplained: tuple[str, ...] = ()  # arguments with which no recorded call is reproduced
    recorded: tuple[str, ...] = ()  # the arguments that this tool was recorded with; others are conventions
    restyled: dict[
        str, tuple[str, ...]
    ] = {}  # by argument, the members that it adds, drops or shows otherwise

    @property
    def insert(self) -> Literal["first", "last", "latest"]:
        """Where created rows go in the stored order."""
        return self.ordering.insert

    @property
    def orders_by_fields(self) -> bool:
        return any(key.path for key in self.ordering.default)

    @property
    def order_is_known(self) -> bool:
        """False where a list has the right rows, but in an order that the recording does not explain."""
        return not self.ordering.unexplained

    def run(
        self, call: ListCall, rows: Sequence[JsonObject], show: Callable[[JsonObject], JsonObject]
    ) -> Page:
        """Answer a call from rows in stored order, or raise `Refusal`."""
        arguments = self._arguments(call)
        for rejection in self.rejections:
            if (rejection.cause == "call" and rejection.arguments == arguments) or (
                rejection.cause == "value" and rejection.arguments.items() <= arguments.items()
            ):
                return rejection.answer(arguments)
        try:
            facts, assumed = self.facts(call, arguments, rows)
        except BadArgument as fault:
            for rejection in self.rejections:
                if fault.malformed and rejection.cause == "malformed" and fault.name in rejection.arguments:
                    return rejection.answer(arguments)
            raise
        if facts.start and not facts.listed:
            for rejection in self.rejections:
                if rejection.cause == "past-end":
                    return rejection.answer(arguments)
            if self.paging.past_end == "unknown" and (name := self.paging.name_of("page")) in arguments:
                raise BadArgument(name, "is past the last page, and the recording does not show the answer")
        items = list(map(show, facts.listed))
        if self.projection:
            whole = map(partial(self.projection.widened, arguments), facts.listed, items)
            items = list(map(self.projection.shaper(arguments), whole))
        if unknown := dict.fromkeys(self.restyled_by(call), UNKNOWN):
            items = [item | unknown for item in items]
        facts = dataclasses.replace(facts, items=items)
        headers, body = value_on(self.headers, facts), value_on(self.body, facts)
        return Page(self.status, headers, body, facts.listed, assumed)

    def restyled_by(self, call: ListCall) -> list[str]:
        """The members of each row that are unknown in the answer to this call."""
        if not self.restyled:
            return []
        return [member for name in self._arguments(call) for member in self.restyled.get(name, ())]

    def select(self, call: ListCall, rows: Sequence[JsonObject]) -> list[JsonObject]:
        """The rows that match a call, in its order and without paging."""
        return list(self.facts(call, self._arguments(call), rows)[0].matched)

    def keeps_every_row(self, call: ListCall, listed: int) -> bool:
        """Whether a call that listed so many rows had no filter of its own, and did not fill its page."""
        idle = {*self.selection.constant, *self.ignored, self.ordering.sort, self.ordering.direction}
        idle |= {self.projection.name} if self.projection else set()
        arguments = self._arguments(call)
        if any(name not in idle and name not in self.paging.roles and name[0] != "{" for name in arguments):
            return False
        try:
            window = self.paging.window(arguments, [])
        except BadArgument:
            return False
        return window.start == 0 and (window.size is None or listed < window.size)

    def facts(self, call: ListCall, arguments: Arguments, rows: Sequence[JsonObject]) -> tuple[Facts, bool]:
        """The page that a call asks for, and whether it rests on a convention."""
        for name in arguments:
            if not self.accepts(name):
                supported = ", ".join(list(self._offered())[:_MAX_NAMED_IN_TEXT]) or "no arguments"
                raise BadArgument(
                    name, f"has no effect that the recording explains; this list supports {supported}"
                )
        matched, filtered = self.selection.apply(arguments, rows)
        matched, ordered = self.ordering.apply(arguments, matched)
        keys = self.ordering.keys_for(arguments)
        window = self.paging.window(arguments, matched, keys)
        unseen = self.gap.hidden_from(arguments, self.paging, window, matched) if self.gap else 0
        listed = window.of(matched)
        facts = Facts(
            call, arguments, self.paging, rows, matched, listed, window.start, window.size, unseen, keys
        )
        return facts, filtered or ordered or window.assumed or any(
            name not in self.recorded for name in arguments
        )

    def _arguments(self, call: ListCall) -> Arguments:
        return split_terms(arguments_of(call), self.selection.languages)

    def accepts(self, name: str) -> bool:
        return name not in self.unexplained and (
            name in self.selection.filters
            or name in self.paging.roles
            or name in (self.ordering.sort, self.ordering.direction, *self.selection.flags, *self.ignored)
            or (self.projection is not None and name == self.projection.name)
        )

    def parameters(self) -> dict[str, str]:
        """The query names to offer, recorded ones first, each with a description."""
        parts: dict[str, dict[str, str]] = {}
        for name, description in self._offered().items():
            if parameter := query_name(name):
                parts.setdefault(parameter, {})[name.removeprefix(parameter).strip()] = description
        return {name: self._summary(name, parts[name]) for name in list(parts)[:MAX_PARAMETERS]}

    def implied_parameters(self) -> list[str]:
        """Query names that are taken from a caller who knows them, though nothing shows that they exist."""
        return [parameter for name in self.selection.filters if (parameter := query_name(name))]

    def _offered(self) -> dict[str, str]:
        filters = self.selection.filters
        return {
            name: text
            for name, text in self._described().items()
            if name not in filters or filters[name].is_evidenced
        }

    def _summary(self, name: str, parts: dict[str, str]) -> str:
        own = parts.pop("", "")
        lead = "Takes `key:value` terms." if name in self.selection.languages else "Takes JSON, by pointer."
        return f"{own} {lead} {_listing(parts)}".strip() if parts else own

    def body_help(self) -> str:
        """What the body of a query POST may hold; empty if nothing is known."""
        members = {name: text for name, text in self._offered().items() if name.startswith("/")}
        return f"Members of the body, by JSON pointer. {_listing(members)}" if members else ""

    def describe(self) -> list[str]:
        """Each learned rule in words."""
        order = ", then ".join(key.describe() for key in self.ordering.default)
        placing = "new and changed rows last" if self.insert == "latest" else f"new rows {self.insert}"
        rules = [f"Ordered by {order}." if order else f"In stored order, with {placing}."]
        rules += ["The recording does not explain the default order."] * self.ordering.unexplained
        for name, keys in self.ordering.instead.items():
            order = ", then ".join(key.describe() for key in keys) or "something unknown"
            rules.append(f"With `{name}`, ordered by {order}.")
        rules += [f"With `{name}`, `{'`, `'.join(some)}` is unknown." for name, some in self.restyled.items()]
        rules += [f"By default lists rows whose {rule.describe()}." for rule in self.selection.defaults]
        if self.paging.default_size:
            rules.append(f"Lists {self.paging.default_size} rows at a time by default.")
        rules += [self.gap.describe()] if self.gap else []
        accepted = self._described()
        rules += [f"`{name}`: {text}" for name, text in accepted.items() if name in self.recorded]
        if assumed := [f"`{name}`" for name in accepted if name not in self.recorded]:
            more = f" and {len(assumed) - 12} more" if len(assumed) > 12 else ""
            rules.append(f"By convention also takes {', '.join(assumed[:12])}{more}.")
        rules += [
            f"`{name}` is refused: no rule explains it." for name in self.recorded if name not in accepted
        ]
        computed = (*described(self.body, "body"), *described(self.headers, "headers"))
        rules += [f"In the answer, {rule}." for rule in computed]
        return rules + [rejection.describe() for rejection in self.rejections]

    def _described(self) -> dict[str, str]:
        """Every argument accepted, with its description; recorded ones first."""
        found = {name: self.paging.describe(name) for name in self.paging.roles}
        if self.ordering.sort:
            found[self.ordering.sort] = self.ordering.describe_sort()
        if self.ordering.direction:
            found[self.ordering.direction] = f"The direction of the sort: {self.ordering.direction_values()}."
        if self.projection:
            found[self.projection.name] = self.projection.describe()
        for flag, operator in self.selection.flags.items():
            found[flag] = f"When true, a text search keeps rows whose field {PHRASES[operator]} the value."
        found |= dict.fromkeys(self.ignored, "Ignored.")
        found |= {name: rule.describe() for name, rule in self.selection.filters.items()}
        names = sorted(filter(self.accepts, found), key=lambda name: name not in self.recorded)
        return {name: found[name] for name in names}


def _listing(described: dict[str, str]) -> str:
    return " ".join(f"`{name}`: {text}" for name, text in list(described.items())[:_MAX_NAMED_IN_TEXT])
