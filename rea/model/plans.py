"""What each write tool does to the state, and the gate's verdict on it."""

from typing import Literal

from msgspec import Struct

from rea.model.rejections import Rejection
from rea.model.views import Address, Reply
from rea.rules.expression import Expression
from rea.rules.inserts import Insert
from rea.values.exact import Json, JsonObject

Effect = Literal["create", "update", "delete", "document", "none"]

ONLY_ELEMENT = "0"  # as a wrapper: the body is an array of one object


class Member(Struct, frozen=True, omit_defaults=True):
    """A body member that a write accepts."""

    types: tuple[str, ...]
    example: Json = None
    required: bool = False
    choices: tuple[Json, ...] = ()  # when given, the only values accepted
    is_identity: bool = False  # it must repeat the id that the call names
    element_types: tuple[str, ...] = ()
    refers_to: tuple[str, str] | None = None  # the type and field that it must name
    pattern: str = ""  # that a string must match
    by_convention: bool = False  # no recorded call of this tool sent it
    clears: bool = False  # it was never sent `null`, which some entities have in its field


class FieldRule(Struct, frozen=True, omit_defaults=True):
    """With neither `when_sent` nor `when_changed`, a rule applies to every call."""

    field: str
    rule: str
    value: Expression
    when_sent: tuple[str, ...] = ()
    when_changed: tuple[str, ...] = ()
    otherwise: Expression | None = None
    otherwise_assumption: str = ""  # as `assumption`, of `otherwise`
    view: str = ""  # the one tool that shows this value
    assumption: str = ""  # if `value` is untested, what kind of assumption it is
    may_merge: bool = False  # it replaces an object, but merging would fit the recording as well


class Unsettled(Struct, frozen=True, omit_defaults=True):
    """Values that a write may change in a way that is not modelled, so they are unknown after it."""

    pointers: tuple[str, ...]  # with nothing below, into what is written
    only_in: str = ""  # the one read tool that shows them otherwise
    type: str = ""  # into the other entities of this type
    named: bool = False  # but only those whose id the call or its entity gives
    document: str = ""  # into the document at this path
    answers_of: str = ""  # into every answer of this read tool; `""` points to the whole, which is refused
    below: bool = False  # but only where the path ends in a list of the entity that is written
    spares: tuple[str, ...] = ()  # a call that sends none but these members was seen to leave them alone

    @property
    def is_own(self) -> bool:
        return not (self.type or self.document or self.answers_of)


class Difference(Struct, frozen=True):
    pointer: str
    recorded: str
    served: str


class Contradiction(Struct, frozen=True):
    record_ordinal: int
    request: str
    differences: tuple[Difference, ...]


class WritePlan(Struct, frozen=True, omit_defaults=True):
    tool: str
    effect: Effect
    reason: str | None = None  # why it is withheld
    detail: str = ""
    address: Address | None = None
    document_tool: str = ""
    pointer: str = ""  # of the document's object that is written
    replaces: bool = False
    body: Literal["object", "none", "value"] = "object"  # "value": stored whole, whatever its members
    wrapper: str = ""  # the request member that holds the others
    options: dict[str, Member] = {}  # the members that stand beside the wrapper
    members: dict[str, Member] = {}
    needs_a_member: bool = False
    query: dict[str, tuple[str, ...]] = {}  # the values recorded for each name
    required_query: tuple[str, ...] = ()
    rules: tuple[FieldRule, ...] = ()
    unsettles: tuple[Unsettled, ...] = ()
    set_aside: tuple[
        JsonObject, ...
    ] = ()  # members, or `{path values}`, with which one call did the inexplicable
    insert: Insert | None = None  # for an update: the entity moves to the end
    tied_to: str | None = None  # the one collection that a create is known for
    reply: Reply | None = None
    missing: Reply | None = None
    rejections: tuple[Rejection, ...] = ()
    answers_errors: bool = False  # though withheld, its route gives the errors that are known
    only_once: bool = False  # repeating it on the same entity was never recorded
    upserts: bool = False  # the id in its body may be a new one
    creating: "WritePlan | None" = None  # what an update does when the entity is missing
    is_assumed: bool = False  # it is served though no read confirms it
    checked_record_ordinals: tuple[int, ...] = ()
    contradiction: Contradiction | None = None

    @property
    def type(self) -> str:
        return self.address.type if self.address else ""

    @property
    def branches(self) -> tuple["WritePlan", ...]:
        return (self, self.creating) if self.creating else (self,)

    @property
    def served(self) -> bool:
        return any(branch.reason is None for branch in self.branches)
