"""Objects and arrays that are built from other values."""

from dataclasses import replace

from rea.errors import Refusal
from rea.rules.expression import Expression, Node, Scope, quoted
from rea.rules.transforms import Unary
from rea.values import basis, exact, pointers
from rea.values.basis import UNKNOWN, Assumed, NeedsUnknown
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Members(Node, frozen=True, tag="members"):
    members: dict[str, Expression]

    def produce(self, scope: Scope) -> Json:
        values = {name: scope.marked(member.produce) for name, member in self.members.items()}
        return {name: value for name, value in values.items() if value is not ABSENT}

    def fits(self, value: Json, scope: Scope) -> bool:
        if type(value) is not dict or not value.keys() <= self.members.keys():
            return False
        return all(member.fits(value.get(name, ABSENT), scope) for name, member in self.members.items())

    def operands(self) -> tuple[Expression, ...]:
        return tuple(self.members.values())

    def in_words(self) -> str:
        return "{" + "; ".join(f"{name}: {member.in_words()}" for name, member in self.members.items()) + "}"


class Entry(Node, frozen=True, tag="entry"):
    """An object whose one member is named by a value."""

    name: Expression
    value: Expression

    def produce(self, scope: Scope) -> Json:
        return {exact.spell(self.name.produce(scope)): self.value.produce(scope)}

    def operands(self) -> tuple[Expression, ...]:
        return self.name, self.value

    def in_words(self) -> str:
        return f"{{{self.name.in_words()}: {self.value.in_words()}}}"


class Elements(Node, frozen=True, tag="elements"):
    elements: tuple[Expression, ...]

    def produce(self, scope: Scope) -> Json:
        return [value for element in self.elements if (value := element.produce(scope)) is not ABSENT]

    def fits(self, value: Json, scope: Scope) -> bool:
        if type(value) is not list or len(value) != len(self.elements):
            return False
        return all(element.fits(item, scope) for element, item in zip(self.elements, value, strict=True))

    def operands(self) -> tuple[Expression, ...]:
        return self.elements

    def in_words(self) -> str:
        return "[" + "; ".join(element.in_words() for element in self.elements) + "]"


class Each(Unary, frozen=True, tag="each"):
    becomes: Expression
    takes: tuple[str, ...] = ()  # when given, the only members that an element may have
    expects: tuple[str, ...] = ()  # those that are unknown in what becomes of an element without them

    def apply(self, value: Json, scope: Scope) -> Json:
        if type(value) is not list:
            return ABSENT
        if self.takes and any(type(item) is not dict or item.keys() - self.takes for item in value):
            return ABSENT
        results: list[Json] = []
        for item in value:
            made = scope.for_element(self.becomes, item, results)
            lacking = [name for name in self.expects if type(item) is dict and name not in item]
            results.append(made | dict.fromkeys(lacking, UNKNOWN) if lacking and type(made) is dict else made)
        return ABSENT if ABSENT in results else results

    def fits(self, value: Json, scope: Scope) -> bool:
        try:
            items = self.of.produce(scope)
        except Refusal:
            return False
        if type(items) is not list or type(value) is not list:
            return Expression.fits(self, value, scope)
        return len(items) == len(value) and all(
            self.becomes.fits(value[position], replace(scope, item=item, earlier=value[:position]))
            for position, item in enumerate(items)
        )

    def operands(self) -> tuple[Expression, ...]:
        return self.of, self.becomes

    def in_words(self) -> str:
        return f"for each of {self.of.in_words()}, {self.becomes.in_words()}"


def _held_elements(scope: Scope) -> list[Json]:
    held = scope.held()
    return list(held) if type(held) is list else []


def _alike(a: Json, b: Json) -> bool:
    return exact.same(basis.plain(a), basis.plain(b))


class Added(Unary, frozen=True, tag="added"):
    """What the field held, with the operand's elements that it lacked."""

    def apply(self, value: Json, scope: Scope) -> Json:
        held = _held_elements(scope)
        for element in value if type(value) is list else [value]:
            if not any(_alike(element, other) for other in held):
                held.append(element)
        return held

    def in_words(self) -> str:
        return f"what it held, and {self.of.in_words()}"


class Removed(Unary, frozen=True, tag="removed"):
    by: str = ""  # where the elements are objects: their member that the operand gives

    def apply(self, value: Json, scope: Scope) -> Json:
        gone = value if type(value) is list else [value]
        held = _held_elements(scope)
        names = (basis.get(element, pointers.join([self.by])) if self.by else element for element in held)
        pairs = zip(held, names, strict=True)
        return [element for element, name in pairs if not any(_alike(name, other) for other in gone)]

    def in_words(self) -> str:
        return f"what it held, less {self.of.in_words()}"


class Swapped(Unary, frozen=True, tag="swapped"):
    """What the field held, with the operand in place of one element."""

    old: Expression

    def apply(self, value: Json, scope: Scope) -> Json:
        old, held = self.old.produce(scope), _held_elements(scope)
        swapped = (value if _alike(element, old) else element for element in held)
        return list({exact.canonical(element): element for element in swapped}.values())

    def operands(self) -> tuple[Expression, ...]:
        return self.of, self.old

    def in_words(self) -> str:
        return f"what it held, with {self.of.in_words()} for {self.old.in_words()}"


class Merged(Unary, frozen=True, tag="merged"):
    null_removes: bool = False  # as in a JSON merge patch

    def apply(self, value: Json, scope: Scope) -> Json:
        return self._merge(scope.held(), value)

    def _merge(self, held: Json, sent: Json) -> Json:
        if type(sent) is dict and (held is UNKNOWN or type(held) is Assumed):
            return held if held is UNKNOWN else basis.assumed(self._merge(held.value, sent))
        if type(held) is not dict or type(sent) is not dict:
            return sent
        merged = held | {name: self._merge(held.get(name), member) for name, member in sent.items()}
        removed = {name for name, member in sent.items() if member is None and self.null_removes}
        return {name: value for name, value in merged.items() if name not in removed}

    def in_words(self) -> str:
        return (
            f"what it held, deeply merged with {self.of.in_words()}{', less the nulls' * self.null_removes}"
        )


class Table(Node, frozen=True, tag="table"):
    """A value that follows from another, as the recorded entities show."""

    of: Expression
    cases: dict[str, Expression]  # by `case_of` the operand
    otherwise: Expression | None = None
    exercised: tuple[str, ...] | None = None  # the cases that a recorded write went through; None: all
    is_open: bool = False  # any other case is unknown, and not refused

    def _case(self, scope: Scope) -> Expression:
        value = self.of.produce(scope)
        key = case_of(value)
        case = self.cases.get(key, self.otherwise)
        if case is None and self.is_open:
            raise NeedsUnknown(f"the recording does not show what {scope.name} becomes in this case")
        if case is None:
            raise Refusal(
                f"the recording does not show what {scope.name} becomes when {self.of.in_words()} is "
                f"{quoted(value)}; it shows {', '.join(list(self.cases)[:12])}",
                "unrecorded_value",
            )
        scope.by_convention |= key not in (self.cases if self.exercised is None else self.exercised)
        return case

    def produce(self, scope: Scope) -> Json:
        return self._case(scope).produce(scope)

    def fits(self, value: Json, scope: Scope) -> bool:
        try:
            return self._case(scope).fits(value, scope)
        except Refusal:
            return False

    def operands(self) -> tuple[Expression, ...]:
        return self.of, *self.cases.values(), *filter(None, [self.otherwise])

    def in_words(self) -> str:
        cases = "; ".join(f"{key}: {case.in_words()}" for key, case in list(self.cases.items())[:4])
        return f"by {self.of.in_words()} ({cases}{'; …' if len(self.cases) > 4 else ''})"


class Except(Node, frozen=True, tag="except"):
    """A rule with exceptions for some values of a member, such as `null` stored as empty text."""

    usually: Expression
    member: Expression
    cases: dict[str, Expression]  # by `case_of` the member

    def produce(self, scope: Scope) -> Json:
        return self._case(scope).produce(scope)

    def fits(self, value: Json, scope: Scope) -> bool:
        return self._case(scope).fits(value, scope)

    def _case(self, scope: Scope) -> Expression:
        return self.cases.get(case_of(self.member.produce(scope)), self.usually)

    def operands(self) -> tuple[Expression, ...]:
        return self.usually, self.member, *self.cases.values()

    def in_words(self) -> str:
        cases = (f"for {case[:60]}, {rule.in_words()}" for case, rule in list(self.cases.items())[:4])
        return f"{self.usually.in_words()} ({'; '.join(cases)})"


def case_of(value: Json) -> str:
    return "absent" if value is ABSENT else exact.canonical(value).decode()
