"""Answers straight from the recording. They never change anything."""

from collections.abc import Sequence

from rea.engine import rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call, line_of
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.tools import Recording
from rea.values import exact, paths
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def replay(model: Model, call: Call, *, exact_only: bool = False) -> Answer:
    """The recording that matches most of the call's values, the earliest among equals."""
    recordings = model.recordings.get(call.tool.name, ())
    if not recordings:
        raise Refusal(f"the recording holds no answer of {call.tool.name} to replay", "not_recorded")
    best = max(recordings, key=lambda recording: _likeness(call, recording))
    exact_match = _likeness(call, best)[0]
    if exact_only and not exact_match:
        raise Refusal(
            f"{call.tool.name} can answer this call only from the recording, which holds "
            f"{_recorded_calls(call, recordings)}",
            "not_recorded",
        )
    state: JsonObject = {"source": "recording"}
    if call.tool.changes_state:
        state["note"] = "This is a recorded answer. The call changed nothing."
    return rendering.answer(best.response, best.response.body, state, exact_match=exact_match)


def repeats(model: Model, call: Call, ordinals: Sequence[int]) -> bool:
    """Whether the call is exactly one of those recorded calls."""
    chosen = (
        one for one in model.recordings.get(call.tool.name, ()) if one.response.record_ordinal in ordinals
    )
    return any(_likeness(call, recording)[0] for recording in chosen)


def was_recorded_late(model: Model, call: Call) -> bool:
    """Whether the call was first made, and succeeded, when the recording had already written."""
    late = (one for one in model.recordings.get(call.tool.name, ()) if one.after_writes)
    return any(one.response.status < 300 and _likeness(call, one)[0] for one in late)


def _likeness(call: Call, recording: Recording) -> tuple[bool, int, bool, int]:
    pairs = list(zip(recording.spelled, call.spelled, call.values, strict=True))
    in_path = sum(held == written or value in (held, paths.decode(held)) for held, written, value in pairs)
    verbatim = sum(held == written for held, written, _ in pairs)
    asked, held = set(call.query), set(recording.query)
    same_body = exact.same(_or_nothing(call.body), _or_nothing(recording.body))
    whole = in_path == len(pairs) and asked == held and same_body
    return whole, in_path + len(asked & held), same_body, verbatim - in_path


def _or_nothing(body: exact.Json) -> exact.Json:
    return None if body is ABSENT or body == {} else body


def _recorded_calls(call: Call, recordings: Sequence[Recording]) -> str:
    def spell(recording: Recording) -> str:
        path = paths.fill(call.tool.path_template, recording.spelled)
        body = "" if recording.body is None else f" with {exact.encode(recording.body).decode()[:120]}"
        return paths.with_query(path, line_of(recording.query))[:200] + body

    more = f" and {len(recordings) - 5} more" if len(recordings) > 5 else ""
    return "; ".join(map(spell, recordings[:5])) + more
