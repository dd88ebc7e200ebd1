"""A twin: a model and a store, behind the calls that servers and Python programs make."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from rea.engine import (
    batches,
    documents,
    empty_lists,
    items,
    lists,
    logins,
    procedures,
    rendering,
    state_document,
    values,
    writes,
)
from rea.engine.answers import Answer, ToolSpec
from rea.engine.arguments import Signatures
from rea.engine.calls import Call
from rea.engine.catalog import catalog
from rea.engine.clock import last_stamped, time_of_write
from rea.engine.endpoints import Transaction
from rea.engine.filling import Examples
from rea.engine.rejecting import rejected_read
from rea.engine.replay import repeats, replay
from rea.engine.store import Store
from rea.errors import BadInput, Refusal
from rea.model.endpoints import Endpoint
from rea.model.model import Model
from rea.model.reasons import withheld_because
from rea.model.state import Document, Entity, Key
from rea.rules.layouts import Layout
from rea.styles import endpoints
from rea.styles.calls import Request
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Mode = Literal["state", "replay", "unavailable"]
_READERS = {"item": items.read, "list": lists.read, "values": values.read, "document": documents.read}


class _Shared:
    """What an environment and all its forks work out once."""

    def __init__(self, model: Model, replay_only: bool, fill_unknown: bool) -> None:
        self.model = model
        self.examples = Examples(model) if fill_unknown else None
        self.signatures = Signatures(model)
        self.learned = state_document.learned(model)
        self.room = state_document.room_in(model, self.learned)
        self.mode: Mode = "replay" if replay_only else "state" if self.room >= 0 else "unavailable"
        self.withheld = {plan.tool for plan in model.writes if not plan.served and self.mode == "state"}

    @cached_property
    def tools(self) -> tuple[ToolSpec, ...]:
        return catalog(self.model, from_state=self.mode == "state")


class Environment:
    """A stateful, resettable copy of a recorded application. Use one from one thread at a time."""

    __slots__ = ("_room", "_shared", "_store")

    def __init__(self, model: Model, *, replay_only: bool = False, fill_unknown: bool = False) -> None:
        self._shared = _Shared(model, replay_only, fill_unknown)
        self.reset()

    @property
    def model(self) -> Model:
        return self._shared.model

    @property
    def mode(self) -> Mode:
        """`unavailable` when the learned state is too large to serve, and replay stands in."""
        return self._shared.mode

    @property
    def tools(self) -> tuple[ToolSpec, ...]:
        return self._shared.tools

    @property
    def started_from(self) -> str:
        """The digest of the state that the last reset or load installed."""
        return self._store.base.digest

    def metadata(self) -> JsonObject:
        """What a grader must know and the state cannot show: its start, and how some entities got there."""
        noted = {"recreated": self._store.recreated(), "marked": self._store.marked}
        listed = {name: sorted(map(list, keys)) for name, keys in noted.items() if keys}
        only_read = {"only_read": True} if self._store.marked and not self._store.writes else {}
        return {"started_from": self.started_from, **listed, **only_read}

    def call(self, name: str, arguments: JsonObject | None = None) -> Answer:
        """Call a tool. Raises `Refusal`, leaving the state as it was, for a call that is not modelled."""
        return _detached(self.answer(name, arguments))

    def request(
        self,
        method: str,
        target: str,
        json: Json = ABSENT,
        *,
        content: bytes | None = None,
        content_type: str = "",
    ) -> Answer:
        """Call one of the application's own routes; `target` is the path and query, percent-encoded."""
        if json is not ABSENT and json is not None:
            try:
                exact.check(json, "/body")
            except BadInput as error:
                raise Refusal(error.message, error.code, True) from None
            content, content_type = exact.encode(json), "application/json"
        return _detached(self.answer_request(method, target, content, content_type))

    def answer(self, name: str, arguments: Json) -> Answer:
        """As `call`, but the answer shares values with the state: encode it, never change it."""
        if type(name) is str and name in self.model.procedure and procedures.is_shown(self.model, name):
            made = procedures.tool_call(self.model, name, {} if arguments is None else arguments)
            return self._through_endpoint(made.endpoint, made.request())
        tool = self.model.tool.get(name) if type(name) is str else None
        if tool is None or self.model.notes_on(tool.name).is_hidden:
            raise Refusal(f"there is no tool named {ascii(name)[:80]}", "unknown_tool", True)
        if tool.name in self._shared.withheld:
            raise Refusal(withheld_because(self.model.plan[tool.name]), "withheld")
        call = self._shared.signatures.from_arguments(tool, {} if arguments is None else arguments)
        return self._answer(call, self._store)

    def answer_request(self, method: str, target: str, content: bytes | None, content_type: str) -> Answer:
        """As `request`, but the answer shares values with the state: encode it, never change it."""
        path, _, query = target.partition("?")
        if self.model.endpoints and (endpoint := endpoints.endpoint_at(self.model.endpoints, method, path)):
            body = self._shared.signatures.body(content, content_type)
            request = Request(method.upper(), path, self._shared.signatures.query(query), body)
            return self._through_endpoint(endpoint, request)
        if self.model.logins and (login := logins.login_at(self.model, method, path)):
            return logins.sign_in(login, path, self._shared.signatures.body(content, content_type))
        call = self._shared.signatures.from_request(method, target, content, content_type)
        return self._answer_route(call, self._store)

    def tool_for(self, method: str, target: str, content: bytes = b"") -> str | None:
        """The name of the tool that a route belongs to, served or not. At an endpoint, the body tells."""
        signatures, (path, _, query) = self._shared.signatures, target.partition("?")
        if endpoint := endpoints.endpoint_at(self.model.endpoints, method, path):
            with suppress(Refusal):
                request = Request(method, path, signatures.query(query), signatures.body(content, ""))
                for plain in endpoints.plain_requests(endpoint, request):
                    return signatures.from_plain(replace(plain, query=())).tool.name
        found = signatures.own_route(method, path)
        return found[0].name if found else None

    def last_written(self, type: str, collection: str) -> int | None:
        """When a collection last changed, on the twin's clock; None while it is as it was learned."""
        number = self._store.last_write(type, collection)
        if not number and self._store.base.learned:
            return None
        return time_of_write(self.model, self._store, number)

    def once_held(self, key: Key, current: Json, earlier: Json) -> bool:
        """Whether the entity's field that now holds one value has ever held the other, in any entity."""
        entity = self._store.get(*key)
        fields = (name for name, value in entity.fields.items() if value == current) if entity else ()
        return any(self._store.has_held(key[0], name, earlier) for name in fields)

    def entities(self, type: str) -> Iterator[Entity]:
        """Those of one type, in stored order. They share values with the state: never change them."""
        return self._store.entities(type)

    def held(self, key: tuple[str, ...]) -> Entity | Document | None:
        """As `entities`, the one with this type, collection and id; or the document with this path."""
        return self._store.document(*key) if len(key) == 1 else self._store.get(*key)

    def written(self) -> set[tuple[str, ...]]:
        """The keys, as `held` takes them, of all that may have changed since the last reset or load."""
        self._check_stateful()
        return self._store.written()

    def state(self) -> JsonObject:
        """The whole state, as the document that `load_state` takes."""
        self._check_stateful()
        return state_document.report(self.model, self._store)

    def encoded_state(self) -> bytes:
        """As `state`, in JSON."""
        self._check_stateful()
        return state_document.encode(self.model, self._store)

    def load_state(self, document: Json) -> None:
        """Replace the whole state, or raise `BadInput` naming the first fault and change nothing."""
        self._check_stateful()
        snapshot, self._room = state_document.load(self.model, document)
        snapshot.learned = snapshot.digest == self._shared.learned.digest
        if self.model.has_general_rules and not snapshot.learned:
            snapshot.last_stamped = last_stamped(self.model, snapshot)
        self._store = Store(snapshot)

    def reset(self) -> None:
        """Restore the learned state, and restart the clock and the generators."""
        self._store, self._room = Store(self._shared.learned), self._shared.room

    def restart_as(self, other: "Environment") -> None:
        """Install the state that another twin of this model last loaded, without reading it again."""
        self._check_stateful()
        self._store, self._room = Store(other._store.base), other._room

    def fork(self) -> "Environment":
        """An independent copy in the current state. Its cost does not depend on the state's size."""
        twin = object.__new__(Environment)
        twin._shared, twin._store, twin._room = self._shared, self._store.fork(), self._room
        return twin

    def fork_from_start(self) -> "Environment":
        """An independent copy in the state that the last reset or load installed."""
        twin = object.__new__(Environment)
        twin._shared, twin._store, twin._room = self._shared, Store(self._store.base), self._room
        return twin

    def _check_stateful(self) -> None:
        if self.mode == "replay":
            raise BadInput("this twin only replays its recording, so it has no state", "state_unavailable")
        if self.mode == "unavailable":
            raise BadInput("the state is unavailable: it is over the 32 MiB limit", "state_unavailable")

    def _through_endpoint(self, endpoint: Endpoint, request: Request) -> Answer:
        def route(plain: Request, store: Store) -> Answer:
            return self._answer_route(self._shared.signatures.from_plain(plain), store)

        transaction = Transaction(self.model, self._store, route)
        try:
            answer = transaction.answer(endpoints.answer(endpoint, request, transaction))
        except Refusal as refusal:
            raise procedures.in_own_words(refusal, self.model) from None
        self._store = transaction.store
        return answer

    def _answer_route(self, call: Call, store: Store) -> Answer:
        if call.tool.name in self._shared.withheld:
            layout = self.model.request_layouts.get(call.tool.name)
            plain = _plain(call, layout) if layout and layout.fits(call.body) else call
            return writes.withheld(self.model, self.model.plan[call.tool.name], plain, store)
        return self._answer(call, store)

    def _answer(self, call: Call, store: Store) -> Answer:
        model = self._shared.model
        if self._shared.mode != "state":
            return replay(model, call)
        if layout := model.request_layouts.get(call.tool.name):
            call = _plain(call, layout)
        answer = self._from_state(model, call, store)
        layout = model.reply_layouts.get(call.tool.name)
        if layout and answer.status < 300 and answer.state["source"] == "state":
            answer = rendering.rearranged(answer, layout.arranged)
        if self._shared.examples and "unknown" in answer.state:
            return self._shared.examples.filled(call.tool.name, answer)
        return answer

    def _from_state(self, model: Model, call: Call, store: Store) -> Answer:
        if call.tool.changes_state:
            return batches.write(model, model.plan[call.tool.name], call, store, self._room)
        if model.notes and (error := rejected_read(model, call, store)):
            return error
        view = model.view[call.tool.name]
        is_unreproduced = view.unreproduced and store.base.learned and repeats(model, call, view.unreproduced)
        if view.shape != "recorded" and not is_unreproduced:
            answer = _READERS[view.shape](model, view, call, store)
            unknown = store.unknown_answers and rendering.unknown_in(store, view.tool, call.values[-1:])
            return (
                rendering.without(answer, unknown, view.tool) if unknown and answer.status < 300 else answer
            )
        return (
            items.missing_ancestor(model, call, store)
            or empty_lists.of_new_entity(model, view, call, store)
            or items.recorded(model, view, call, store)
        )


def _plain(call: Call, layout: Layout) -> Call:
    if not layout.fits(call.body):
        raise Refusal(f"{call.tool.name} takes {layout.in_words()}", "invalid_body", True)
    return replace(call, body=layout.plain(call.body))


def _detached(answer: Answer) -> Answer:
    return replace(answer, headers=answer.headers.copy(), body=exact.copy(answer.body))
