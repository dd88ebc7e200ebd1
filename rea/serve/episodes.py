"""Isolated copies of a twin, each under an unguessable id."""

import secrets
import time
from collections import OrderedDict

from rea.engine.environment import Environment
from rea.serve.messages import Rejected


class Episodes:
    def __init__(self, root: Environment, *, most: int, idle_seconds: float) -> None:
        self.root = root
        self._most = most
        self._idle_seconds = idle_seconds
        self._open: OrderedDict[str, tuple[Environment, float]] = OrderedDict()  # longest idle first

    def begin(self) -> str:
        """The id of a new twin, in the state that the root's last reset or load installed."""
        now = self._expire()
        if len(self._open) >= self._most:
            raise Rejected(
                429,
                "too_many_episodes",
                f"the limit of {self._most:,} open episodes is reached; "
                "end one with DELETE, or raise --max-episodes",
            )
        id = secrets.token_hex(16)
        self._open[id] = self.root.fork_from_start(), now
        return id

    def use(self, id: str) -> Environment:
        """The episode's twin. Its idle time starts again."""
        now = self._expire()
        if id not in self._open:
            raise Rejected(
                404,
                "unknown_episode",
                f"no such episode; one ends with DELETE, or after {self._idle_seconds:g} idle seconds",
            )
        environment = self._open.pop(id)[0]
        self._open[id] = environment, now
        return environment

    def end(self, id: str) -> None:
        self.use(id)
        del self._open[id]

    def _expire(self) -> float:
        now = time.monotonic()
        while self._open and now - next(iter(self._open.values()))[1] > self._idle_seconds:
            self._open.popitem(last=False)
        return now
