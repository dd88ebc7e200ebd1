"""Tries hypotheses about one filter argument against the calls that sent it."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rea.learn.reads.queries.listings import identities
from rea.learn.reads.queries.membership import Case
from rea.rules.queries.filters import Condition, Match
from rea.rules.queries.operators import Operator, RowCheck
from rea.rules.queries.selection import satisfying
from rea.values.exact import JsonObject


class Trial(NamedTuple):
    case: Case
    texts: tuple[str, ...]
    rows: list[JsonObject]  # what the call's other filters leave
    settled: bool  # false while one of those is still unknown
    manner: Operator | None

    @property
    def value(self) -> str:
        return ",".join(self.texts)

    @property
    def telling(self) -> bool:
        """Whether the argument kept some rows and dropped others."""
        listing = self.case.listing
        kept = len(listing.listed) if self.case.whole else self.case.total
        if kept is None:
            return self.settled and any(id(row) in self.case.passed_over for row in self.rows)
        return self.settled and 0 < kept < len(self.rows)

    def allows(self, check: RowCheck) -> bool:
        if not all(map(check, self.case.listing.listed)):
            return False
        kept = identities(filter(check, self.rows))
        return self.case.fits(kept) if self.settled else self.case.listing.shown <= kept

    def reads(self, match: Match) -> bool:
        """Whether the value makes any sense to the match."""
        try:
            match.check(self.texts, self.manner)
        except ValueError:
            return False
        return True

    def allows_match(self, match: Match) -> bool:
        try:
            return self.allows(match.check(self.texts, self.manner))
        except ValueError:
            return False

    def allows_conditions(self, conditions: Sequence[Condition]) -> bool:
        kept = identities(satisfying(conditions, self.rows))
        return self.case.fits(kept) if self.settled else self.case.listing.shown <= kept


@dataclass(frozen=True)
class Trials:
    by_value: dict[str, list[Trial]]

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Trials":
        by_value: dict[str, list[Trial]] = {}
        for trial in trials:
            by_value.setdefault(trial.value, []).append(trial)
        return cls(by_value)

    def only(self, values: Sequence[str]) -> "Trials":
        return Trials({value: self.by_value[value] for value in values})

    def without(self, values: Container[str]) -> "Trials":
        return Trials({value: trials for value, trials in self.by_value.items() if value not in values})

    def every(self) -> list[Trial]:
        return [trial for trials in self.by_value.values() for trial in trials]

    def passing(self, allows: Callable[[Trial], bool]) -> list[str]:
        """The values for which a hypothesis holds. Most calls suffice: the state may be off in one."""
        return [value for value, trials in self.by_value.items() if holds(trials, allows)]

    def explained_by(self, match: Match) -> list[str]:
        return self.passing(lambda trial: trial.allows_match(match))


def holds(trials: Sequence[Trial], allows: Callable[[Trial], bool]) -> bool:
    spare = len(trials) // 4
    for trial in trials:
        spare -= not allows(trial)
        if spare < 0:
            return False
    return True
