"""What HTTP adds to a route's own answer (RFC 9110): `HEAD`, `ETag`, `If-Match` and `If-None-Match`."""

import re
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from rea.engine import rendering
from rea.engine.answers import Answer
from rea.engine.environment import Environment
from rea.errors import Refusal
from rea.model.etags import ETagRule, have_one_form, unquoted
from rea.values import clocks, exact, pointers
from rea.values.basis import Marks

PRECONDITION_FAILED = "precondition_failed"

_LISTED_TAG = re.compile(r'(?:W/)?"[^"]*"|[^\s,]+')  # Some applications leave the quotes out.


class RouteCall(Struct, frozen=True):
    method: str
    target: str
    content: bytes = b""
    content_type: str = ""
    if_match: bytes | None = None
    if_none_match: bytes | None = None

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]


def answer_call(twin: Environment, call: RouteCall) -> Answer:
    if call.method == "HEAD":
        try:
            return answer_call(twin.fork(), replace(call, method="GET"))  # A read may mark what it shows.
        except Refusal as refusal:
            if refusal.code == PRECONDITION_FAILED or twin.tool_for("HEAD", call.target) is None:
                raise
    is_read = call.method in ("GET", "HEAD")
    is_guarded = call.if_match is not None or (call.if_none_match is not None and not is_read)
    holds = not is_guarded or _conditions_hold(twin, call, is_read=is_read)
    if holds is False:
        return _precondition_failed(twin, call)
    answer = _tagged_answer(twin, call)
    if holds is None:
        marks = Marks((), answer.state.get("assumed", ()))
        answer = replace(answer, state=rendering.with_basis(answer.state, marks, all_assumed=True))
    tag = answer.headers.get("etag")
    if is_read and tag and call.if_none_match and _names(call.if_none_match, {unquoted(tag)}):
        return replace(answer, status=304)
    return answer


def _tagged_answer(twin: Environment, call: RouteCall) -> Answer:
    answer = twin.answer_request(call.method, call.target, call.content, call.content_type)
    if twin.model.etags and answer.status < 300:
        rule = twin.model.etags.get(twin.tool_for(call.method, call.target) or "")
        if rule and (tag := _tag(twin, rule, call, answer)):
            return replace(answer, headers=answer.headers | {"etag": rule.quoted(tag)})
    return answer


def _tag(twin: Environment, rule: ETagRule, call: RouteCall, answer: Answer) -> str | None:
    if rule.clock and "collection" in answer.state:
        instant = twin.last_written(answer.state["type"], answer.state["collection"])
        if instant is not None:
            return exact.spell(clocks.write(instant, rule.clock))
    if rule.clock and call.path in rule.recorded:
        return rule.recorded[call.path]
    # A client sends a write's tag with its next write, which is checked against a read.
    read = _resource(twin, call, answer) if rule.is_opaque and call.method != "GET" else None
    if read and "etag" in read.headers:
        return unquoted(read.headers["etag"])
    return None if answer.body is None else rule.of_body(answer.body)


def _resource(twin: Environment, call: RouteCall, outcome: Answer) -> Answer | None:
    """A read of the entity that a write concerns, or else of its path."""
    entity = outcome.state.get("collection"), outcome.state.get("id")
    own_path = ["{}/{}".format(*entity)] if None not in entity else []
    for path in [*own_path, call.path] if call.method == "POST" else [call.path, *own_path]:
        with suppress(Refusal):
            return _tagged_answer(twin.fork(), RouteCall("GET", path))
    return None


def _conditions_hold(twin: Environment, call: RouteCall, *, is_read: bool) -> bool | None:
    """None if the twin cannot tell.

    Conditions count only for a call that would succeed without them, so it is tried on a copy.
    """
    outcome = _tagged_answer(twin.fork(), call)
    if outcome.status >= 300 or (not is_read and outcome.state["source"] == "recording"):
        return True
    is_new = outcome.state.get("view") == "create"
    if is_new and call.method != "POST":
        return call.if_match is None

    def is_named(condition: bytes) -> bool:
        if condition.strip() == b"*":
            return True
        # A `POST` that creates is conditional on its collection.
        concerned = replace(outcome, state={}) if is_new else outcome
        return _names(condition, _tags_of(outcome if is_read else _resource(twin, call, concerned)))

    if call.if_match is not None and not is_named(call.if_match):
        read = None if is_read or is_new else _resource(twin, call, outcome)
        listed = map(unquoted, _LISTED_TAG.findall(call.if_match.decode("latin-1")))
        return None if read and any(_is_foreign(twin, read, tag) for tag in listed) else False
    return is_read or is_new or call.if_none_match is None or not is_named(call.if_none_match)


def _is_foreign(twin: Environment, read: Answer, tag: str) -> bool:
    """A tag that the application may have made, where the twin makes up its own and never issued this one."""
    rule = twin.model.etags.get(_tool_of(twin, read))
    if rule is None or "etag" not in read.headers:
        return False
    if rule.member in read.state.get("unknown", ()):
        return True
    if rule.is_opaque:
        return any(have_one_form(tag, real) for real in rule.recorded.values()) and not rule.has_issued(tag)
    current = unquoted(read.headers["etag"])
    held = pointers.get(read.body, rule.member) if rule.member is not None else None
    if type(held) is not str or "id" not in read.state or not have_one_form(tag, current):
        return False
    key = read.state["type"], read.state["collection"], read.state["id"]
    return not twin.once_held(key, held, held.replace(current, tag))


def _tool_of(twin: Environment, answer: Answer) -> str:
    ordinal = answer.replay["record_ordinal"]
    return next((tool.name for tool in twin.model.tools if ordinal in tool.record_ordinals), "")


def _tags_of(read: Answer | None) -> set[str]:
    if read is None:
        raise Refusal("the twin cannot read this resource, so it cannot check the condition", "not_recorded")
    if "etag" in read.headers:
        return {unquoted(read.headers["etag"])}
    # Without the header, a client can only have its tag from the body.
    return {unquoted(exact.spell(value)) for _, value in pointers.leaves(read.body)}


def _names(condition: bytes, tags: set[str]) -> bool:
    """Weak tags match too: an application that issues them has no others to check."""
    listed = _LISTED_TAG.findall(condition.decode("latin-1"))
    return listed == ["*"] or not tags.isdisjoint(map(unquoted, listed))


def _precondition_failed(twin: Environment, call: RouteCall) -> Answer:
    """The application's own 412, unless it was never seen or speaks of one entity."""
    for recording in twin.model.recordings.get(twin.tool_for(call.method, call.target) or "", ()):
        response = recording.response
        if response.status == 412:
            said = re.findall(r"[\w-]+", exact.encode(response.body).decode())
            if set(said).isdisjoint(recording.spelled):
                replay = {"exact_match": False, "record_ordinal": response.record_ordinal}
                return Answer(412, response.content_type, {}, response.body, replay, {"source": "recording"})
    raise Refusal("the resource is not as `If-Match` or `If-None-Match` requires", PRECONDITION_FAILED)
