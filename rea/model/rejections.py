"""The calls that the application rejects: predicates over the call and the state, and what it answers.

A condition that reads a body member holds only where the member was sent, `Missing` apart.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from rea.model.views import Reply
from rea.rules.expression import quoted
from rea.values.exact import Json


class _Condition(Struct, frozen=True, omit_defaults=True, tag_field="is"):
    """Each kind states its `tag`, the name that it has in saved models."""


class Missing(_Condition, frozen=True, tag="missing"):
    member: str

    def in_words(self) -> str:
        return f"{self.member} is missing"


class Present(_Condition, frozen=True, tag="present"):
    members: tuple[str, ...]

    def in_words(self) -> str:
        return f"the call has {', '.join(self.members)}"


class Equal(_Condition, frozen=True, tag="equal"):
    member: str
    value: Json

    def in_words(self) -> str:
        return f"{self.member} is {quoted(self.value)}"


class OfType(_Condition, frozen=True, tag="of_type"):
    member: str
    type: str

    def in_words(self) -> str:
        return f"{self.member} is of type {self.type}"


class NotAmong(_Condition, frozen=True, tag="not_among"):
    """Of an array, any element. `null` and empty text choose nothing, so they pass."""

    member: str
    values: tuple[str, ...]  # as a query would spell them

    def in_words(self) -> str:
        return f"{self.member} is none of {quoted(list(self.values))}"


class Malformed(_Condition, frozen=True, tag="malformed"):
    member: str
    pattern: str  # that the whole of a text must match
    quoted_by_application: bool = False  # and so not trusted to run in little time, nor anchored
    form: str = ""  # what the pattern stands for, such as `email`

    def in_words(self) -> str:
        return f"{self.member} " + (
            f"is no {self.form}" if self.form else f"does not match {quoted(self.pattern)}"
        )


class Beyond(_Condition, frozen=True, tag="beyond"):
    """A number, or a length, that is past a limit."""

    member: str
    side: Literal["above", "below"]
    limit: int | float
    inclusive: bool = False  # the limit itself is too far
    by_length: bool = False

    def in_words(self) -> str:
        subject = f"the length of {self.member}" if self.by_length else self.member
        return f"{subject} is {'at or ' * self.inclusive}{self.side} {self.limit:.16g}"


class Precedes(_Condition, frozen=True, tag="precedes"):
    """Such as an end that is before its start. What the call does not send is taken from the entity."""

    member: str
    other: str

    def in_words(self) -> str:
        return f"{self.member} is before {self.other}"


class Exceeds(_Condition, frozen=True, tag="exceeds"):
    """An amount that is more than the entity has, as a payment may be of its balance."""

    member: str
    field: str

    def in_words(self) -> str:
        return f"{self.member} is more than the entity's {self.field}"


class Taken(_Condition, frozen=True, tag="taken"):
    """Another entity of the collection has the value."""

    member: str  # empty for the last value in the path
    field: str
    within: tuple[str, ...] = ()  # members that the other must share as well

    def in_words(self) -> str:
        within = f" for the same {' and '.join(self.within)}" if self.within else ""
        return f"another entity has this {self.field}{within}"


class Dangling(_Condition, frozen=True, tag="dangling"):
    member: str
    type: str
    key: str

    def in_words(self) -> str:
        return f"{self.member} names no entity of {self.type}"


class InUse(_Condition, frozen=True, tag="in_use"):
    holder: str  # the type whose entities name this one
    field: str
    at_least: int = 1

    def in_words(self) -> str:
        return f"{self.at_least} or more entities of {self.holder} name the entity"


class InState(_Condition, frozen=True, tag="in_state"):
    field: str
    value: Json
    negated: bool = False

    def in_words(self) -> str:
        return f"the entity's {self.field} is {'not ' * self.negated}{quoted(self.value)}"


class Asked(_Condition, frozen=True, tag="asked"):
    """With no values, every call."""

    values: dict[str, str] = {}  # of the path and the query

    def in_words(self) -> str:
        return " and ".join(f"{name} is {quoted(value)}" for name, value in self.values.items()) or "called"


class SameBody(_Condition, frozen=True, tag="same_body"):
    body: Json

    def in_words(self) -> str:
        return f"the body is {quoted(self.body)}"


OfMember: TypeAlias = (
    Missing | Equal | OfType | NotAmong | Malformed | Beyond | Precedes | Exceeds | Taken | Dangling
)


class Inside(_Condition, frozen=True, tag="inside"):
    """For an object that the member holds, alone or in an array, such as a line of an order."""

    member: str
    condition: OfMember

    def in_words(self) -> str:
        return f"in {self.member}, {self.condition.in_words()}"


Condition: TypeAlias = OfMember | Inside | Present | InUse | InState | Asked | SameBody


class Rejection(Struct, frozen=True, omit_defaults=True):
    """With no `reply` it is a doubt: the application may reject such a call, so the twin refuses it.

    In the reply, `Item` has the `value` at fault, the `id` of the entity, the `other` entity that has a
    taken value, and the `count` of those that use the entity.
    """

    when: tuple[Condition, ...]  # all of them
    member: str = ""  # at fault. A member has one fault at most, the first that holds
    reply: Reply | None = None
    gathered_at: str | None = None  # the reply's object or array that lists every fault of a call
    counted_at: str = ""  # the reply's text that repeats the first fault, and counts the others
    before_lookup: bool = False  # it holds for an entity that does not exist, too
    assumed: str = ""  # the kind of assumption, if no recorded call of the tool showed it
    because: str = ""  # with no reply: why the user wants it refused

    def in_words(self) -> str:
        outcome = f"answers {self.reply.response.status}" if self.reply else "is refused"
        assumed = f" (assumed: {self.assumed})" if self.assumed and self.reply else ""
        return f"{outcome} when {' and '.join(condition.in_words() for condition in self.when)}{assumed}"
