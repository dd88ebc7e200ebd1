"""The twin's clock. It moves one second with each write, and never stands before the times that it wrote."""

from collections.abc import Iterator

from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.model.model import Model
from rea.rules.generated import Clock
from rea.values import clocks, pointers

_DAY_SECONDS = 86_400  # A clock that is shifted by more gives an expiry, and not the time of a write.
_NEVER = 10**10 * clocks.SECOND  # A later time, as in the year 9999, stands for none.


def time_of_write(model: Model, store: Store, number: int) -> int:
    """Writes are numbered from 1 since the last reset or load."""
    return max(model.write_clock, store.base.last_stamped) + number * clocks.SECOND


def last_stamped(model: Model, snapshot: Snapshot) -> int:
    """The latest whole second in the fields that writes stamp with their time; or 0."""
    latest = max((instant for instant in _stamps(model, snapshot) if instant < _NEVER), default=0)
    return latest - latest % clocks.SECOND


def _stamps(model: Model, snapshot: Snapshot) -> Iterator[int]:
    stamped = {
        (plan.type, rule.field, part.shift_seconds)
        for whole in model.writes
        for plan in whole.branches
        for rule in plan.rules
        for part in (*rule.value.walk(), *(rule.otherwise.walk() if rule.otherwise else ()))
        if isinstance(part, Clock) and part.format.kind != "date" and abs(part.shift_seconds) < _DAY_SECONDS
    }
    for type, field, shift in stamped:
        for entity in snapshot.entities(type):
            for _, value in pointers.leaves([entity.fields.get(field)]):
                if reading := clocks.read(value, dates=True):
                    yield reading.instant - shift * clocks.SECOND
