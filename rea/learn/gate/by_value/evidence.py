"""What the replay finds out: which calls were confirmed or contradicted, and what differed besides."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rea.learn.gate.policy import Branch
from rea.learn.recordings.timeline import Event
from rea.model.plans import Contradiction, Unsettled
from rea.model.state import Key
from rea.values.exact import JsonObject


@dataclass(eq=False)
class Call:
    """One recorded write."""

    event: Event
    branch: Branch | None  # None if no plan carries it out, so that it was replayed from its outcome
    type: str = ""
    sent: JsonObject = field(default_factory=dict)
    keys: frozenset[Key] = frozenset()  # of what it wrote
    names: frozenset[str] = frozenset()  # every value by which it could name another entity
    confirmed_by: list[int] = field(default_factory=list)
    contradiction: Contradiction | None = None
    contradicted_fields: set[str] = field(default_factory=set)
    disproves_a_correction: bool = False  # so it is not set aside as odd: the user must hear of it


@dataclass(eq=False)
class OwnEffect:
    """What a call did to one entity or document that it was aimed at, less what later calls overwrote."""

    call: Call
    appears_or_goes: bool
    before: JsonObject
    stored: set[str]  # the fields that hold what was sent, in whatever form
    copied: set[str]  # those that hold it just as it was sent, which no read had to teach
    changed: set[str]
    answered: JsonObject  # as the call's own answer showed them
    observed: JsonObject  # as that answer and the reads just after it did
    fitted_to: Event | None  # the read that proposed the call's rules
    pointer: str = ""  # of the written object in a document
    is_aimed: bool = True  # false for an entity that went with another, which can contradict but not confirm
    shown_by: set[str] = field(default_factory=set)  # the tools that have confirmed it


@dataclass(frozen=True)
class Surprise:
    """A difference that is no write's own effect. For each write that may be its cause, what to unsettle."""

    read: Event
    calls: Sequence[Call]  # the suspects
    suspects: dict[Branch, Unsettled]  # the nearest to what differs
    since: dict[Branch, Unsettled]  # all that were made since it was last seen to agree


@dataclass
class Evidence:
    calls: list[Call] = field(default_factory=list)
    surprises: list[Surprise] = field(default_factory=list)
    drifting: dict[str, set[str]] = field(
        default_factory=dict
    )  # by tool: what changed for no recorded reason
