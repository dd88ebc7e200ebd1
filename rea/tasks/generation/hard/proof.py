"""From a request to a task: its reference is played, and every shortcut must fail."""

from collections.abc import Iterator
from contextlib import suppress

from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.tasks.completion import complete
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.expectations import as_fields
from rea.tasks.generation.hard.computations import any_edit
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic, place_of
from rea.tasks.generation.hard.requests import BEFOREHAND, Request
from rea.tasks.generation.hard.scopes import Scope
from rea.tasks.generation.proof import fork_after, offered
from rea.tasks.grading import grade
from rea.tasks.portable.answers import spelled_answer
from rea.tasks.rehearsal import Rehearsal
from rea.tasks.task import TASK_VERSION, Step, Task
from rea.tasks.world import World
from rea.values.english import capitalised
from rea.values.exact import Json, JsonObject

_CLOSINGS = (
    "Change nothing else.",
    "Everything else must stay as it is.",
    "Leave everything else untouched.",
    "No other changes, please.",
)
_COLLATERAL_TRIES = 4


def drafted(request: Request, kind: str, world: World) -> Task:
    """The task, with what its reference really does as what it expects."""
    topic, work = request.topic, request.right
    moves = [move for move in work.moves if not move.is_idle]
    named = {need.named.key for need in request.needs if need.named}
    if (work.answer is None and len(moves) < 2) or any(move.row.key in named for move in work.moves):
        raise Unfit  # A named row that changes would mean one thing before, and another after.
    expect, steps = expected_of(topic, moves), [step for move in moves for step in (*move.reads, move.step)]
    text, gap, ending = request.text.partition("\n\n")
    if kind != "question":
        text += "" if BEFOREHAND in text else f" {capitalised(BEFOREHAND)}."
        text += f" {topic.random.choice(_CLOSINGS)}"
    return Task(
        rea_task=TASK_VERSION,
        name=kind,
        kind=kind,
        prompt=text + gap + ending,
        expect=expect,
        answer=work.answer,
        reference=(*_reads(request), *offered(topic.tables.twin.model, steps)),
        start=world.document,
        world=world,
    )


def length_of(request: Request) -> int:
    """How many calls its reference makes."""
    return len(_reads(request)) + sum(1 + len(m.reads) for m in request.right.moves if not m.is_idle)


def require_tested(request: Request) -> None:
    """It changes something, and the twin is sure how."""
    if not expected_of(request.topic, [move for move in request.right.moves if not move.is_idle]):
        raise Unfit


def expected_of(topic: Topic, moves: list[Move]) -> tuple[JsonObject, ...]:
    """What the moves do. Raises `Unfit` if the twin refuses one, or only assumes its outcome."""
    return tuple(_expectations(topic, moves))


def _expectations(topic: Topic, moves: list[Move]) -> Iterator[JsonObject]:
    stage = topic.tables.stage
    rehearsal = Rehearsal(topic.tables.twin, stage.ignored, stage.ordered)
    for move in moves:
        try:
            for step in move.reads:
                answer = rehearsal.twin.answer(step.tool, step.arguments)
                if answer.status >= 300 or "" in answer.state.get("assumed", ()):
                    raise Unfit
            outcome = rehearsal.play(move.step)
        except ReaError:
            raise Unfit from None
        if outcome is None or [change.verb for change in outcome.direct] != [move.verb]:
            raise Unfit
        change = outcome.direct[0]
        values = move.expecting(change)
        is_untested = outcome.is_assumed_at(values) and not stage.may_assume
        if is_untested or (move.verb != "create" and change[1:4] != move.row.key):
            raise Unfit
        naming = {} if move.verb == "create" else {"id": change.id}
        yield {move.verb: change.collection, **naming} | ({"fields": as_fields(values)} if values else {})


def with_places(request: Request) -> list[Need]:
    """What the request needs, each after what is needed to find its table."""
    tables, found = request.topic.tables, list[Need]()
    for need in request.needs:
        table = tables.by_scope.get(need.scope)
        if table is None or not all(at == table.title.at or table.column_at(at) for at in need.places):
            raise Unfit
        found += [*reversed(place_of(tables, table).needs), need]
    return found


def _reads(request: Request) -> list[Step]:
    """A table is read to its end, or as far as the rows that are named."""
    tables, pages = request.topic.tables, dict[Scope, int]()
    for need in with_places(request):
        table = tables.by_scope[need.scope]
        count = table.pages_up_to(need.named) if need.named else len(table.listing.pages)
        pages[need.scope] = max(count, pages.get(need.scope, 0))
    return [step for scope in pages for step in tables.by_scope[scope].reads[: pages[scope]]]


def require_pitfalls(request: Request) -> None:
    """Before anything is played: no shortcut comes to the same calls and the same answer."""
    right = request.right
    for work in map(request.work, request.slips):
        if (work.answer, work.writes) == (right.answer, right.writes):
            raise Unfit


def proved(draft: Task, request: Request) -> Task:
    twin, right = request.topic.tables.twin, request.right
    try:
        task = complete(draft, twin)  # The reference scores 1, and doing nothing 0.
    except BadInput:
        raise Unfit from None

    def passes(run: Environment, answer: Json = task.answer) -> bool:
        return bool(grade(task, run, answer=None if answer is None else spelled_answer(answer)).score)

    # An agent may take the rows in any order, and may write to one that is already as it should be.
    backwards = right.moves[::-1]
    moves = sorted(backwards, key=lambda move: (not move.is_idle, move.verb == "delete"))
    partial = fork_after(twin, [move.step for move in moves[:-1]])
    solved = fork_after(partial, [move.step for move in moves[-1:]])
    # Each write has a goal of its own, so where none is met at the start, none can be left out.
    if task.key()["met"] or not passes(solved) or (moves and passes(partial)):
        raise Unfit
    shortcuts = map(request.work, request.slips)
    if any(passes(fork_after(twin, work.writes), work.answer) for work in shortcuts):
        raise Unfit
    if any(map(passes, _with_collateral(request.topic, solved))):
        raise Unfit
    return task


def _with_collateral(topic: Topic, solved: Environment) -> list[Environment]:
    """The solved twin after a change to another row; none where there is no other row to change."""
    stage, written = topic.tables.stage, solved.written()
    for _ in range(_COLLATERAL_TRIES):
        with suppress(Unfit, ReaError):
            move = any_edit(topic).move(topic.random.choice(topic.table.rows))
            rehearsal = Rehearsal(solved, stage.ignored, stage.ordered)
            if move.row.key not in written and (outcome := rehearsal.play(move.step)) and outcome.direct:
                return [rehearsal.twin]
    return []
