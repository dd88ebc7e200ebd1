"""Where the answer of a plain route stands in a method's result."""

from collections import Counter
from collections.abc import Sequence

from rea.learn.recordings.adapters.calls import Invoked
from rea.learn.recordings.adapters.kinds import Kind
from rea.learn.recordings.adapters.payloads import Payload, constant_part, is_constant, lone_value
from rea.model.endpoints import Result
from rea.styles.arguments import several
from rea.values import exact, pointers
from rea.values.exact import Json


def of_list(calls: Sequence[Invoked], payload: Payload, *, bare: bool) -> Result:
    results = [call.result for call in calls]
    at = constant_part(results, payload.at, calls, is_list=True)
    return Result(
        _frame(results, at), at, bare=bare and at == payload.at, entities=payload.at.removeprefix(at)
    )


def of_entities(calls: Sequence[Invoked], payload: Payload, sizes: Sequence[int]) -> Result:
    """For a method that shows the entities that it names or writes. `sizes` is how many, in each call."""
    counts = _counts(calls, sizes, beside=payload.at) if payload.is_array else ()
    results = [_without(call.result, counts) for call in calls]
    at = constant_part(results, payload.at, calls, is_list=False)
    frame = _frame([call.result for call in calls], at)
    if at == payload.at:
        return Result(frame, at, each=payload.is_array, counts=counts, entities="")
    return Result(frame, at, entities=payload.at.removeprefix(at))


def of_write(
    calls: Sequence[Invoked], kind: Kind | None, sizes: Sequence[int], ids: Sequence[list[Json]] | None
) -> Result:
    """For a write that shows no entity. `ids` are those that each call names; None if it makes new ones."""
    results = [call.result for call in calls]
    at = lone_value(results, calls) if kind else None
    if at is not None:
        shown = [several(pointers.get(result, at)) for result in results]
        is_array = type(pointers.get(results[0], at)) is list
        is_count = ids is not None and not is_array and at in _counts(calls, sizes)
        spelled = [list(map(exact.spell, each)) for each in shown]
        are_ids = (
            spelled == [list(map(exact.spell, each)) for each in ids]
            if ids is not None
            else (len({id for each in spelled for id in each}) > 1 or len(calls) == 1)
        )
        if are_ids and not is_count:
            return Result(_frame(results, at), at, each=is_array, bare=True)
    counts = _counts(calls, sizes) if ids is not None else ()
    if is_constant([_without(result, counts) for result in results], calls):
        return Result(results[0] if results else None, None, counts=counts)
    return Result()


def usual_results(calls: Sequence[Invoked]) -> list[Invoked]:
    """Without those that say nothing, where the others say something."""
    kinds = Counter(call.result is None for call in calls)
    return [call for call in calls if call.result is not None] if kinds[False] else list(calls)


def _counts(calls: Sequence[Invoked], sizes: Sequence[int], beside: str = "/") -> tuple[str, ...]:
    places = [at for call in calls[:1] for at, _ in [("", None), *pointers.leaves(call.result)]]
    return tuple(
        at
        for at in places
        if not at.startswith(f"{beside}/")
        and all(
            exact.spell(pointers.get(c.result, at) or 0) == str(n)
            for c, n in zip(calls, sizes, strict=True)
            if pointers.get(c.result, at) is not pointers.ABSENT
        )
    )


def _without(result: Json, places: Sequence[str]) -> Json:
    for at in places:
        result = pointers.put(result, at, None)
    return result


def _frame(results: Sequence[Json], at: str) -> Json:
    return pointers.put(results[0], at, None) if results else None
