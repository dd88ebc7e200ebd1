"""Runs a GraphQL or RPC call as calls of the model's plain routes: all of them, or none."""

from collections.abc import Callable

from rea.engine import rendering
from rea.engine.answers import Answer
from rea.engine.index import Field
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.styles.calls import Reply, Request
from rea.values import basis, exact
from rea.values.basis import UNKNOWN
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

# Aliases, batches and fields that lead back to each other multiply the work of a short request.
_MOST_CALLS = 2_000
_MOST_STEPS = 30_000
_MORE_FOR_EACH_ENTITY = 200


class Transaction:
    """The twin as an endpoint sees it. Writes go to a copy of the store, which the caller may then keep."""

    def __init__(self, model: Model, store: Store, route: Callable[[Request, Store], Answer]) -> None:
        self._model, self._route = model, route
        self._before = self.store = store
        self._answers: list[Answer] = []
        self._steps_left = _MOST_STEPS + _MORE_FOR_EACH_ENTITY * len(model.entities)

    def send(self, request: Request) -> Reply:
        self.spend(1)
        if request.method != "GET" and self.store is self._before:
            self.store = self._before.fork()
        answer = self._route(request, self.store)
        self._answers.append(answer)
        state = answer.state
        body = basis.marked(answer.body, state.get("unknown", ()), filter(None, state.get("assumed", ())))
        is_lent = answer.status >= 300 and self._is_lent(request, answer)
        return Reply(answer.status, body, state.get("type", ""), is_lent)

    def _is_lent(self, request: Request, answer: Answer) -> bool:
        ordinal = answer.replay["record_ordinal"]
        own = (tool for tool in self._model.tools if ordinal in tool.record_ordinals)
        return all(tool.changes_state == (request.method == "GET") for tool in own)

    def entity(self, type: str, row: JsonObject) -> JsonObject:
        id = basis.plain(row.get(self._model.type[type].id_field, ABSENT))
        if id is ABSENT:
            return {}
        # What a delete answers with is held no longer.
        held = self.store.with_id(type, exact.spell(id)) or self._before.with_id(type, exact.spell(id))
        return held[0].marked if len(held) == 1 else {}

    def id_of(self, type: str, field: str, name: str) -> str | None:
        entity = self.store.first(self.store.having(type, Field(field), name))
        return entity.id if entity else None

    def target(self, type: str, field: str) -> str:
        for link in self._model.links_of[type]:
            if link.holder == type and link.field == field and link.member:
                return link.target
            if link.target == type and link.inverse == field:
                return link.holder
        return ""

    def lists(self, type: str, field: str, owner: JsonObject, row: JsonObject) -> bool | None:
        for link in self._model.links_of[type]:
            if link.target == type and link.inverse == field and link.field and not link.many:
                named = basis.bare(self.entity(link.holder, row).get(link.field, UNKNOWN))
                if link.member and isinstance(named, dict):
                    named = basis.bare(named.get(link.member, UNKNOWN))
                own = basis.bare(owner.get(link.key, UNKNOWN))
                return None if UNKNOWN in (named, own) else exact.spell(named) == exact.spell(own)
        return None

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0 or len(self._answers) > _MOST_CALLS:
            raise Refusal(
                "the request asks for too much at once; split it, or select less", "unsupported_query", True
            )

    def answer(self, reply: Reply) -> Answer:
        """It rests on all the plain answers, and is no better founded than the least of them."""
        last = self._answers[-1] if self._answers else None
        is_replayed = last is None or any(each.state["source"] == "recording" for each in self._answers)
        told = {
            n: v for n, v in (last.state if last else {}).items() if n not in ("unknown", "assumed", "basis")
        }
        body, marks = basis.separated(None if reply.body is ABSENT else reply.body)
        is_assumed = any("" in each.state.get("assumed", ()) for each in self._answers)
        state = rendering.with_basis(
            told | {"source": "recording" if is_replayed else "state"}, marks, all_assumed=is_assumed
        )
        replay = last.replay if last else {"exact_match": False, "record_ordinal": None}
        return Answer(
            reply.status, "" if reply.body is ABSENT else "application/json", {}, body, replay, state
        )
