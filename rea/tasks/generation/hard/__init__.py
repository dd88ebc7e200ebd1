"""Hard tasks: a grown world, and requests that are composed from selections and edits of its tables."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard import changes
from rea.tasks.generation.hard.balances import balance
from rea.tasks.generation.hard.declines import decline, with_warning
from rea.tasks.generation.hard.groups import cascade, rollup
from rea.tasks.generation.hard.growth import grow
from rea.tasks.generation.hard.merges import merge
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.picks import pick
from rea.tasks.generation.hard.proof import (
    drafted,
    length_of,
    proved,
    require_pitfalls,
    require_tested,
    with_places,
)
from rea.tasks.generation.hard.questions import question
from rea.tasks.generation.hard.requests import Request, together, with_terms
from rea.tasks.generation.hard.rules import following, write_rules
from rea.tasks.generation.hard.tables import Tables
from rea.tasks.generation.stage import Stage
from rea.tasks.task import Task
from rea.tasks.world import World
from rea.values import exact

_log = logging.getLogger(__name__)
_ATTEMPTS = 400  # in a row without a new task, after which a kind has run dry
_DEPTHS = range(6, 13)
_PATIENCE = 8  # attempts at each depth
_FEWEST_CALLS = 7
_MOST_JOBS = 3
_FEWEST_KINDS = 4  # With fewer still giving, shorter tasks are let in, so that no kind takes over.
_ANSWERED = ("question", "decline")  # the kinds that change nothing


class Grounded(Struct, frozen=True):
    """A task, and the values that its outcome depends on."""

    task: Task
    needs: list[Need]


class Composer:
    """One world, and the tasks that can be set in it."""

    def __init__(self, stage: Stage, rows: int, random: Random) -> None:
        self._random = random
        _log.info("growing the world")
        grown, self.made = grow(stage, rows, random)
        rules, written = write_rules(Tables(stage, grown), random)
        self.made += written
        self.world = World.of(grown)
        self.world.install(grown)
        self.tables = Tables(stage, grown)
        self._seen: set[bytes] = set()
        self._kinds: dict[str, Callable[[Topic], Request]] = {
            "bulk": changes.bulk,
            "question": question,
            "join": changes.join,
            "rule": partial(following, rules),
            "lookup": changes.lookup,
            "decline": decline,
            "condition": changes.condition,
            "merge": merge,
            "compute": changes.compute,
            "rollup": rollup,
            "pick": pick,
            "balance": balance,
            "cascade": cascade,
        }

    def tasks(self, count: int) -> list[Grounded]:
        """The kinds take turns, for as long as each has more to give. Short changes are a last resort."""
        found: list[Grounded] = []
        for fewest_calls in (_FEWEST_CALLS, 0):
            kinds = list(self._kinds) if self.tables.by_scope else []
            while kinds and len(found) < count:
                _log.info("task %d of %d", len(found) + 1, count)
                kind = kinds.pop(0)
                # Where few requests can be met, more to decline would teach an agent to decline.
                spare = sum(bool(one.task.expect) - (one.task.kind == "decline") for one in found)
                if (kind != "decline" or spare > 0) and (made := self._next(kind, fewest_calls)):
                    task = replace(made.task, name=f"{len(found) + 1:03}-{kind}")
                    found.append(replace(made, task=task))
                    kinds.append(kind)
                if fewest_calls and len(kinds) < _FEWEST_KINDS:
                    break
        return found

    def _next(self, kind: str, fewest_calls: int) -> Grounded | None:
        for request in self._requests(kind, fewest_calls):
            with suppress(Unfit):
                worded = request if kind in _ANSWERED else with_warning(with_terms(request))
                draft = drafted(worded, kind, self.world)
                goal = b"\n".join(sorted(map(exact.canonical, (*draft.expect, draft.answer))))
                if goal not in self._seen:
                    task = proved(draft, worded)
                    self._seen.add(goal)
                    return Grounded(task, with_places(worded))
        return None

    def _requests(self, kind: str, fewest_calls: int) -> Iterator[Request]:
        """Shallow ones are the easiest to find, so each attempt settles for a little less depth.

        The largest tables are tried most, until they seem to have no more to give.
        One that takes too few calls is kept, to be joined with later ones.
        """
        depth, short = self._random.choice(_DEPTHS), list[Request]()
        for attempt in range(_ATTEMPTS):
            with suppress(Unfit):
                table = self.tables.any_table(self._random, is_even=attempt > _ATTEMPTS // 3)
                request = self._kinds[kind](Topic(self.tables, table, self._random))
                if request.depth < depth - attempt // _PATIENCE:
                    continue
                require_pitfalls(request)
                if kind in _ANSWERED or length_of(request) >= fewest_calls:
                    yield request
                    continue
                require_tested(request)
                short = [request, *filter(request.keeps_apart_from, short)][:_MOST_JOBS]
                joined = (together(short[: count + 1]) for count in range(1, len(short)))
                yield from islice((one for one in joined if length_of(one) >= fewest_calls), 1)
