"""Finds RPC endpoints, by a method's name in the body, in the query or at the end of the path."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints import operations as hints
from rea.learn.hints.errors import OUTCOME_CODES, OUTCOME_FLAGS
from rea.learn.recordings.adapters.calls import Invoked
from rea.learn.recordings.adapters.methods import is_credential
from rea.learn.recordings.adapters.traffic import Exchanged
from rea.model.endpoints import Envelope
from rea.styles import rpc
from rea.styles.arguments import several
from rea.values import exact, paths
from rea.values.exact import JsonObject

_FEWEST_METHODS = 3
_MOSTLY = 0.8


class Found(NamedTuple):
    path: str
    envelope: Envelope
    exchanges: Sequence[Exchanged]


def find_endpoints(traffic: Sequence[Exchanged]) -> Iterator[Found]:
    by_path: dict[str, list[Exchanged]] = {}
    for each in traffic:
        by_path.setdefault(each.request.path, []).append(each)
    by_prefix: dict[str, list[Exchanged]] = {}
    for path, exchanges in by_path.items():
        if envelope := _named_by_member(exchanges):
            yield Found(path, _with_replies(envelope, exchanges), exchanges)
        else:
            by_prefix.setdefault(path.rstrip("/").rpartition("/")[0] + "/", []).extend(exchanges)
    for prefix, exchanges in by_prefix.items():
        names = {paths.decode(each.request.path.removeprefix(prefix)).strip("/") for each in exchanges}
        verbal = {name for name in names if hints.verb_of(name) and hints.nouns_of(name)}
        has_more_below = any(other != prefix and other.startswith(prefix) for other in by_prefix)
        if len(verbal) >= _MOSTLY * len(names) and _are_methods(verbal, exchanges) and not has_more_below:
            yield Found(prefix, _with_replies(Envelope("path"), exchanges), exchanges)


def _named_by_member(exchanges: Sequence[Exchanged]) -> Envelope | None:
    bodies = [body for each in exchanges for body in several(each.request.body) if type(body) is dict]
    places: dict[Literal["body", "query"], list[JsonObject]] = {
        "body": bodies,
        "query": [dict(each.request.query) for each in exchanges],
    }
    for place, messages in places.items():
        for member in hints.NAME_MEMBERS:
            named = [message for message in messages if type(message.get(member)) is str]
            if not named or len(named) < _MOSTLY * len(exchanges):
                continue
            holders = (
                n for n in hints.ARGUMENT_MEMBERS if any(type(m.get(n)) in (dict, list) for m in bodies)
            )
            holder = next(holders, "params" if "jsonrpc" in named[0] else "")
            is_usual = place == "body" and member == "method" and bool(holder)
            if is_usual or _are_methods({message[member] for message in named}, exchanges):
                return Envelope(place, member, holder)
    return None


def _are_methods(names: set[str], exchanges: Sequence[Exchanged]) -> bool:
    """A REST route may take a `command` too, but none that reads."""
    verbs = {hints.verb_of(name) for name in names}
    return (
        len(names) >= _FEWEST_METHODS
        and "read" in verbs
        and not verbs.isdisjoint(("create", "update", "upsert", "delete"))
        and all(each.request.method in ("GET", "POST") for each in exchanges)
    )


def _with_replies(envelope: Envelope, exchanges: Sequence[Exchanged]) -> Envelope:
    singles = [each for each in exchanges if type(each.answer) is dict and type(each.request.body) is dict]
    sent = [body for each in exchanges for body in several(each.request.body) if type(body) is dict]
    if envelope.named_in == "body":
        ids = (name for name in hints.ID_MEMBERS if _is_repeated(name, singles, envelope))
        id = next(ids, "id" if envelope.name_member == "method" and envelope.arguments_member else "")
        own = (envelope.name_member, envelope.arguments_member, id)
        request = {
            name: value
            for name, value in _shared(sent).items()
            if name not in own and not is_credential(name, exact.spell(value))
        }
        envelope = replace(envelope, id_member=id, request=request if envelope.arguments_member else {})
    answers = (several(e.answer) if rpc.is_batch(envelope, e.request) else [e.answer] for e in exchanges)
    replies = [reply for each in answers for reply in each if type(reply) is dict]
    outcome = _signs_of_success(replies)
    good = [reply for reply in replies if not rpc.tells_failure(reply, outcome)]
    holders = (n for n in hints.RESULT_MEMBERS if n not in outcome and all(n in reply for reply in good))
    holder = next(holders, "")
    shared = {
        name: value for name, value in _shared(good).items() if name not in (envelope.id_member, holder)
    }
    if any(reply.keys() - {*shared, holder, envelope.id_member} for reply in good):
        holder = ""  # What else they hold is part of each method's result.
    return replace(envelope, result_member=holder, reply=shared if holder else outcome, outcome=outcome)


def _is_repeated(name: str, exchanges: Sequence[Exchanged], envelope: Envelope) -> bool:
    sending = [each for each in exchanges if name in each.request.body]
    is_beside_the_arguments = bool(envelope.arguments_member) or len(sending) == len(exchanges)
    repeated = [each for each in sending if each.answer.get(name) == each.request.body[name]]
    return bool(repeated) and is_beside_the_arguments and len(repeated) >= _MOSTLY * len(sending)


def _shared(messages: Sequence[JsonObject]) -> JsonObject:
    first, *others = messages or [{}]
    return {n: v for n, v in first.items() if all(n in other and exact.same(other[n], v) for other in others)}


def _signs_of_success(replies: Sequence[JsonObject]) -> JsonObject:
    said = Counter(
        (name, value)
        for reply in replies
        for name, value in reply.items()
        if (name in OUTCOME_FLAGS and value is True)
        or (name in OUTCOME_CODES and type(value) is str and value.lower() in hints.SUCCESS_WORDS)
        or (name in OUTCOME_CODES - {"result"} and type(value) is int and value in (0, 200))
    )
    # A `result` that is "OK" for writes and data for reads is no such sign.
    return {
        name: value
        for (name, value), count in said.items()
        if count * 2 > len(replies) and all(type(reply.get(name, value)) is type(value) for reply in replies)
    }


def calls_to(found: Found) -> Iterator[Invoked]:
    envelope = found.envelope
    for each in found.exchanges:
        is_batch = rpc.is_batch(envelope, each.request)
        for place, message in enumerate(each.request.body if is_batch else [each.request.body]):
            with suppress(Refusal):
                call = rpc.invocation(found.path, envelope, each.request, message)
                replies = [each.answer]
                if is_batch:
                    objects = (one for one in several(each.answer) if type(one) is dict)
                    replies = [one for one in objects if one.get(envelope.id_member) == call.id]
                for reply in replies[:1]:
                    outcome = rpc.outcome_of(envelope, each.record.status, reply)
                    yield Invoked((*each.position, place), each.record, call.name, call.arguments, outcome)
