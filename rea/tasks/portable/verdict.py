"""The verdict on a whole state diff: every expected change is there, and nothing else is."""

import itertools
from collections.abc import Iterator
from typing import Any

from rea.tasks.portable.answers import gives_answer, spelled_answer
from rea.tasks.portable.diff import Change, contents, state_diff
from rea.tasks.portable.fit import concerns, fulfils, misses, subject_of
from rea.tasks.portable.patterns import asked, overlaps, pair_off, shown, value_at
from rea.tasks.portable.strays import strays
from rea.tasks.portable.unknowns import known_parts, with_known_defaults

_MOST_NAMINGS = 256
_MOST_REPORTED = 20


def judge(
    key: dict[str, Any], state: dict[str, Any], metadata: dict[str, Any], answer: str | None = None
) -> list[dict[str, Any]]:
    """The checks, each with `id`, `passed`, `expected` and `found`. The score is 1 when all passed.

    Args:
        key: A task's `grading`. Each goal in its `expect` and `allow` has a `verb`, a `type`, a
            `collection`, and its `values` by JSON pointer; `order` has further patterns for their lists.
            Its `marks` are allowed on what was read, and its `links` say what a change does to other
            entities. `ignored` and `ordered` are as for `state_diff`. In the same form, `written` has
            the fields that writes are for, and `unsettled` those that the reference makes unknown.
        state: The `rea_state` that `data/get` reports.
        metadata: What `data/get` reports beside it.
        answer: The agent's final message. It counts only if the key has an `answer`.
    """
    key = {"ordered": {}} | key | {"allow": [*key["allow"], *_marks_allowed(key, metadata)]}
    key["expect"] = with_known_defaults(key, state)
    key["state"], final = known_parts(key, state)
    changes = state_diff(key["state"], final, key["ignored"], metadata.get("recreated", ()), key["ordered"])
    held = contents(state)
    new = [change for change in changes if change.verb == "create"]
    named = [goal for goal in key["expect"] if "as" in goal]
    # Which new entity a name stands for may show only in what refers to it, so each way is tried.
    namings = itertools.islice(_namings(named, new, {}), _MOST_NAMINGS)
    verdicts = (_checks(key, changes, held, naming) for naming in namings)
    best = min(verdicts, key=lambda checks: sum(not check["passed"] for check in checks))
    return [_check_start(key["started_from"], metadata["started_from"]), *_check_answer(key, answer), *best]


def progress_of(key: dict[str, Any], checks: list[dict[str, Any]]) -> float:
    """The share that is done of what there was to do; 0 for a run that spoiled anything.

    The key's `met` has the ids of the checks that pass in the starting state.
    """
    due = [
        c for c in checks if c["id"].startswith(("expect-", "answer")) and c["id"] not in key.get("met", ())
    ]
    if not all(check["passed"] for check in checks if check not in due):
        return 0.0
    return sum(check["passed"] for check in due) / max(len(due), 1)


def _check_answer(key: dict[str, Any], message: str | None) -> list[dict[str, Any]]:
    if "answer" not in key:
        return []
    lines = (message or "").strip().splitlines()
    fault = f"it ends with {shown(lines[-1])}" if lines else "no answer was given"
    is_right = gives_answer(key["answer"], message or "")
    return [_check("answer", f"the reply gives {spelled_answer(key['answer'])}", "" if is_right else fault)]


def _marks_allowed(key: dict[str, Any], metadata: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Looking around is free, even where a read leaves a mark, as opening a message marks it read.

    But a run that writes nothing, on a task that asks for such a mark, has given its answer by what it
    opened. Its marks count, or else opening everything would solve the task.
    """
    for mark in key["marks"]:
        expected = [at for goal in key["expect"] if goal["type"] == mark["type"] for at in goal["values"]]
        if metadata.get("only_read") and any(
            overlaps(at, expected) for at in (*mark["values"], *mark["free"])
        ):
            continue
        for type, collection, id in metadata.get("marked", ()):
            if type == mark["type"]:
                yield mark | {"collection": collection, "id": id}


def _check(id: str, expected: str, fault: str = "") -> dict[str, Any]:
    return {"id": id, "passed": not fault, "expected": expected, "found": fault or "as expected"}


def _check_start(expected: str, found: str) -> dict[str, Any]:
    fault = "" if found == expected else f"another state was loaded or restored ({found[:12]})"
    return _check("started-from", f"the run begins in the task's starting state ({expected[:12]})", fault)


def _namings(
    goals: list[dict[str, Any]], new: list[Change], created: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    if not goals:
        yield created
        return
    goal, *rest = goals
    for change in new:
        if fulfils(goal, change, created):
            others = [other for other in new if other is not change]
            yield from _namings(rest, others, created | _named(goal, change))
    # A near miss keeps its name, so that one wrong field does not fail all that refers to it.
    near = _nearest(goal, new, created)
    yield from _namings(rest, [other for other in new if other is not near], created | _named(goal, near))


def _named(goal: dict[str, Any], change: Change | None) -> dict[str, Any]:
    return {goal["as"]: {"id": change.id, "fields": change.after, "change": change}} if change else {}


def _checks(
    key: dict[str, Any], changes: list[Change], held: dict[tuple[str, ...], Any], created: dict[str, Any]
) -> list[dict[str, Any]]:
    goals = key["expect"]
    made = _assign_creations(goals, changes, created)
    deleted = {change[1:4] for change in changes if change.verb == "delete"}
    checks = []
    for index, goal in enumerate(goals):
        if goal["verb"] == "create":
            fault = _faults(goal, made[index].after, created) if index in made else "no such entity"
        elif goal["verb"] == "document":
            fault = _faults(goal, held.get((goal["type"],)), created)
        elif (identity := (goal["type"], goal["collection"], goal["id"])) in deleted:
            gone = "it was deleted and created again" if identity in held else "it was deleted"
            fault = "" if goal["verb"] == "delete" else gone
        else:
            fault = "it still exists" if goal["verb"] == "delete" else _faults(goal, held[identity], created)
        checks.append(_check(f"expect-{index + 1}", _demand(goal), fault))

    others = list(strays(key, changes, made, held, created))
    for number, (expected, found) in enumerate(others[:_MOST_REPORTED], 1):
        checks.append(_check(f"other-change-{number}", expected, found))
    if not 0 < len(others) <= _MOST_REPORTED:
        more = f"{len(others) - _MOST_REPORTED} more changes" if others else ""
        checks.append(_check("other-changes", "nothing else changes", more))
    return checks


def _assign_creations(
    goals: list[dict[str, Any]], changes: list[Change], created: dict[str, Any]
) -> dict[int, Change]:
    """By each goal's index, the new entity that fulfils it, or else the one that comes nearest."""
    made = {
        index: created[goal["as"]]["change"] for index, goal in enumerate(goals) if goal.get("as") in created
    }
    open_goals = [index for index, goal in enumerate(goals) if goal["verb"] == "create" and "as" not in goal]

    def unclaimed() -> list[Change]:
        return [c for c in changes if c.verb == "create" and not any(c is taken for taken in made.values())]

    new = unclaimed()
    pairs = pair_off(open_goals, new, lambda index, change: fulfils(goals[index], change, created))
    made |= {open_goals[one]: new[other] for one, other in pairs.items()}
    for index in open_goals:
        if index not in made and (near := _nearest(goals[index], unclaimed(), created)):
            made[index] = near
    return made


def _nearest(goal: dict[str, Any], new: list[Change], created: dict[str, Any]) -> Change | None:
    near = [c for c in new if concerns(goal, c, created) and not fulfils(goal, c, created)]
    return min(near, key=lambda change: len(misses(goal, change.after, created)), default=None)


def _faults(goal: dict[str, Any], fields: Any, created: dict[str, Any]) -> str:
    faults = []
    for at in misses(goal, fields, created):
        default = "" if at in goal["values"] else f", not its default {asked(goal['defaults'][at])}"
        faults.append(f"{at[1:] or 'the value'} is {shown(value_at(fields, at))}{default}")
    return "; ".join(faults)


def _demand(goal: dict[str, Any]) -> str:
    values = ", ".join(
        f"{at[1:] or 'value'} = {asked(pattern)}{' (order counts)' if at in goal.get('order', ()) else ''}"
        for at, pattern in goal["values"].items()
    )
    if goal["verb"] == "create":
        return f"a new entity in {goal['collection']}" + (f" with {values}" if values else "")
    subject = subject_of(goal["verb"], goal["collection"], goal.get("id", ""))
    return f"{subject} is deleted" if goal["verb"] == "delete" else f"{subject} has {values}"
