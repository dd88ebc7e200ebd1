"""How each read tool is answered."""

from typing import Literal

from msgspec import Struct

from rea.model.tools import Response
from rea.rules.expression import Expression
from rea.rules.queries.plan import QueryPlan
from rea.values.clocks import ClockFormat


class Address(Struct, frozen=True, omit_defaults=True):
    """How a call names an entity."""

    type: str
    source: Literal["path", "query", "body", "search", "element", "none"] = "path"
    name: str = "id"  # the parameter, the body member, or the tool whose search it is
    keys: tuple[str, ...] = ()  # fields that may hold the name, besides the identity
    in_collection: bool = True  # the call's first path parameters name the collection
    within: int = 0  # otherwise: how many of them its collection shares
    prefix: str = ""  # what a query puts before the name, as in `id=eq.7`
    # Outside its collection: path parameters, each with a pointer to where the entity must have that value.
    parents: tuple[tuple[str, str], ...] = ()


class Reply(Struct, frozen=True, omit_defaults=True):
    """A recorded response, with the places that follow the call."""

    response: Response
    kind: Literal["entity", "identity", "empty", "recorded"] = "recorded"
    pointer: str = ""
    fields: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    clock_formats: dict[str, ClockFormat] = {}
    values: dict[str, Expression] = {}  # by pointer into the body
    headers: dict[str, Expression] = {}
    listed_by: str = ""  # the list or item tool whose answer, after the write, is the body


class Line(Struct, frozen=True, omit_defaults=True):
    """A request line whose latest recording the state reproduces."""

    spelled: tuple[str, ...]
    query: tuple[tuple[str, str], ...]
    response: Response  # a list's has no items
    target: str  # the collection, or the document's path
    members: tuple[str, ...] | None = None  # None when the line lists the whole collection
    page_size: int | None = None
    counters: tuple[str, ...] = ()  # pointers to the members that count the items
    counter_headers: tuple[str, ...] = ()


class Partition(Struct, frozen=True):
    """A list that was only read by one argument, such as its project, and is known for these values."""

    argument: str
    field: str
    values: tuple[str, ...]


class Join(Struct, frozen=True):
    """A list that is filtered by the names of the entities that its own refer to."""

    field: str  # that refers to them
    name: str  # their field that callers use
    column: str  # under which filters see the names, beside a row's own fields


class Variant(Struct, frozen=True, omit_defaults=True):
    """How a query changes an item's usual answer. The pointers lead into the body."""

    query: tuple[tuple[str, str], ...]
    unknown: tuple[str, ...] = ()  # the members that it adds, or shows in another form
    lacks: tuple[str, ...] = ()
    is_assumed: bool = False  # no recorded call had just this query


class View(Struct, frozen=True, omit_defaults=True):
    tool: str
    shape: Literal["item", "list", "values", "document", "recorded"]
    reason: str | None = None
    address: Address | None = None
    pointer: str = ""
    fields: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    clock_formats: dict[str, ClockFormat] = {}
    response: Response | None = None  # an item's frame
    queries: tuple[tuple[tuple[str, str], ...], ...] = ()  # those that an item view's recordings had
    variants: tuple[Variant, ...] = ()  # other queries that it answers, as far as it can
    lines: tuple[Line, ...] = ()
    missing: Reply | None = None
    projected_record_ordinals: tuple[int, ...] = ()
    unreproduced: tuple[int, ...] = ()  # the ordinals of reads that the state would answer wrongly
    query: QueryPlan | None = None
    partition: Partition | None = None
    unfinished: str = ""  # the collection of which only the first pages were read
    joins: tuple[Join, ...] = ()
    fills: dict[str, Expression] = {}  # required fields, for entities that were seen without them
    unknown: tuple[str, ...] = ()  # pointers to members that are unknown where an entity lacks them
    recasts: dict[str, Expression] = {}  # fields that it shows in a form of its own
    follows_writes: bool = False  # a replayed read whose answer was seen to change across writes
    unseen_after_writes: bool = False  # a document that was read only before the first write
    frame: dict[str, Expression] = {}  # by pointer, the frame's values that follow the entity
    minted: tuple[str, ...] = ()  # pointers to values that differ in every response
    any_order: bool = False  # the application lists in an order that nothing shown explains
    sorts: bool = False  # a list of values is in alphabetical order
    read_sets: dict[str, Expression] = {}  # fields that reading the entity changes

    @property
    def type(self) -> str:
        return self.address.type if self.address else ""

    @property
    def membership(self) -> str:
        return "all" if self.query or any(line.members is None for line in self.lines) else "recorded"
