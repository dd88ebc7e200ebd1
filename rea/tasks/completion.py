"""Work out, from a task and its twin, all that the grader needs; and prove that the task is sound."""

from msgspec.structs import replace

from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.tasks import consequences
from rea.tasks.carried import carried_start, unplayable
from rea.tasks.excerpts import start_and_end
from rea.tasks.goals import Resolver
from rea.tasks.links import portable_links
from rea.tasks.ordering import order_asked, ordered_places
from rea.tasks.portable.diff import contents
from rea.tasks.portable.verdict import judge
from rea.tasks.provenance import ignored_places
from rea.tasks.rehearsal import Rehearsal
from rea.tasks.start import Start
from rea.tasks.task import Task
from rea.tasks.unknowns import require_known, unsettled_by, written_places
from rea.values import exact
from rea.values.exact import JsonObject


def complete(task: Task, environment: Environment) -> Task:
    """The task with its `grading`. Raises `BadInput` unless its reference scores 1 and doing nothing 0."""
    was_carried = is_current(task) and "carried" in task.key()
    if not is_from_another_twin(task, environment):
        return _completed(replace(task, grading=None), environment, is_carried=was_carried)
    start = task.start or carried_start(task.key(), environment)
    is_carried = was_carried or start is not task.start
    try:
        return _completed(replace(task, start=start, grading=None), environment, is_carried=is_carried)
    except BadInput as error:
        raise unplayable(task.name, error.message) from None


def is_from_another_twin(task: Task, environment: Environment) -> bool:
    """Whether the task was stored, and not edited since, with a twin that was learned otherwise."""
    made_for = (task.grading or {}).get("state_evidence_id")
    return made_for not in (None, environment.model.state_evidence_id) and is_current(task)


def _completed(task: Task, environment: Environment, *, is_carried: bool = False) -> Task:
    twin = environment.fork()
    try:
        task.prepare(twin)
    except BadInput as error:
        at = "/start" if error.message.startswith("/") else ""
        at = f"/world: {task.world.file}: " if task.world else at
        raise type(error)(at + error.message, error.code) from None
    start = task.world.start_on(twin) if task.world else Start(twin)
    return complete_from(start, task, ordered_places(twin.model), is_carried=is_carried)


def complete_from(
    whole: Start, task: Task, ordered: dict[str, list[str]], *, is_carried: bool = False
) -> Task:
    """As `complete`, for a new task whose starting state, and the model's `ordered_places`, are at hand."""
    twin, model = whole.twin, whole.twin.model
    resolver = Resolver(whole)
    expected, allowed = resolver.expected(task.expect), resolver.allowed(task.allow)
    ignored = ignored_places(model)

    rehearsal = Rehearsal(twin, ignored, ordered)
    for index, step in enumerate(task.reference):
        try:
            rehearsal.play(step)
        except ReaError as error:
            raise BadInput(f"/reference/{index}: {error.message}", "invalid_task") from None
    start, solved = start_and_end(rehearsal.twin, expected)
    resolver.check_members(solved)
    require_known(expected, start, solved)
    following = consequences.Consequences(rehearsal, solved, ignored, expected)
    for goal, unstated in following.creations():
        goal |= unstated
    key: JsonObject = {
        "state_evidence_id": model.state_evidence_id,
        "started_from": twin.started_from,
        "expect": expected,
        "allow": [*allowed, *following.allowances()],
        "links": portable_links(model, ignored),
        "marks": list(consequences.of_reading(model)),
        "ignored": ignored,
        "ordered": ordered,
        "written": written_places(model),
        "unsettled": unsettled_by(start, solved),
        "state": start,
    }
    if task.answer is not None:
        key["answer"] = task.answer
    if is_carried:
        key["carried"] = True

    for check in judge(key, solved, rehearsal.twin.metadata(), task.reference_answer):
        if not check["passed"]:
            fault = f"expected: {check['expected']}; found: {check['found']}"
            raise BadInput(f"the reference does not solve the task ({fault})", "invalid_task")
    _ask_for_order(key, rehearsal, solved, task.reference_answer)
    idle = judge(key, start, twin.metadata())
    if all(check["passed"] for check in idle):
        raise BadInput("the starting state already has all that the task expects", "invalid_task")
    key["met"] = [check["id"] for check in idle if check["passed"] and check["id"].startswith("expect-")]
    del key["state"]
    if task.world and task.world.spells_out(whole):
        return replace(task, grading={"seal": _seal(task, key), **key})
    seal = _seal(task, key | {"state": whole.canonical})
    return replace(task, grading={"seal": seal, **key, "state": whole.graded})


def _ask_for_order(key: JsonObject, rehearsal: Rehearsal, solved: JsonObject, answer: str | None) -> None:
    """Give each goal its `order`, but for lists that its own reference leaves in another one."""
    start = contents(key["state"])
    for goal in key["expect"]:
        identity = (
            (goal["type"],)
            if goal["verb"] == "document"
            else (goal["type"], goal["collection"], goal.get("id", ""))
        )
        ordered = key["ordered"].get(goal["type"], [])
        for at, pattern in order_asked(goal, ordered, rehearsal.outcomes, start.get(identity)).items():
            goal.setdefault("order", {})[at] = pattern
            if not all(check["passed"] for check in judge(key, solved, rehearsal.twin.metadata(), answer)):
                del goal["order"][at]


def renewed(task: Task, environment: Environment) -> Task:
    """The task, with its `grading` worked out again if that is another twin's, or of an older form."""
    key = task.key()
    is_stale = "met" not in key or key["state_evidence_id"] != environment.model.state_evidence_id
    return complete(task, environment) if is_stale else task


def is_current(task: Task) -> bool:
    """Whether `grading` is what `complete` made for the task as it now stands."""
    key = dict(task.grading or {})
    return bool(key.pop("seal", None) == _seal(task, key))


def _seal(task: Task, key: JsonObject) -> str:
    return exact.digest([task.fingerprint(), key])
