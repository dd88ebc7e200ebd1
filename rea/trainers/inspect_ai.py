"""`inspect eval rea/twin`. Inspect AI imports this through an entry point, and rea itself never does."""

from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver
from inspect_ai.tool import Tool, ToolDef, ToolParams

from rea.engine.answers import ToolSpec
from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.loading import load
from rea.tasks.generation import generate_tasks
from rea.tasks.grading import grade
from rea.tasks.loading import load_tasks
from rea.trainers import schemas
from rea.trainers.tool_loop import call_as_text

MESSAGE_LIMIT = 200  # ends a model that would call tools for ever


def twin(source: str | list[str], tasks: str | None = None) -> inspect_ai.Task:
    """Evaluate a model on a twin's tasks, with a fork for each sample and epoch.

    Args:
        source: Recordings, a folder of them or a bundle.
        tasks: A folder of tasks. By default, those that `rea tasks` would generate.
    """
    # Inspect reads `-T` as YAML, so a folder `2025` arrives as a number, and `a,b` as a list.
    if isinstance(tasks, list):
        raise BadInput(f"`tasks` takes one folder, not {len(tasks)}")
    environment = load([str(one) for one in (source if isinstance(source, list | tuple) else [source])])
    chosen = load_tasks(Path(str(tasks)), environment) if tasks else generate_tasks(environment)
    by_name = {task.name: task for task in chosen}
    episodes: dict[str, Environment] = {}  # by the id of a sample's run

    @solver
    def fork() -> Solver:
        async def begin(state: TaskState, generate: Generate) -> TaskState:
            episode = episodes[state.uuid] = environment.fork()
            by_name[str(state.sample_id)].prepare(episode)
            state.tools = [_tool(episode, spec) for spec in episode.tools]
            return state

        return begin

    @scorer(metrics={"score": [mean(), stderr()], "progress": [mean(), stderr()]})
    def outcome() -> Scorer:
        async def judge(state: TaskState, target: Target) -> Score:
            task, answer = by_name[str(state.sample_id)], state.output.completion
            result = grade(task, episodes[state.uuid], answer=answer)
            failed = (check for check in result.checks if not check.passed)
            return Score(
                value={"score": result.score, "progress": result.progress},
                answer=answer,
                explanation="\n".join(f"Expected: {each.expected}. Found: {each.found}." for each in failed),
            )

        return judge

    async def forget(state: TaskState) -> None:
        episodes.pop(state.uuid, None)

    return inspect_ai.Task(
        dataset=[Sample(task.prompt, id=task.name, metadata={"kind": task.kind}) for task in chosen],
        setup=fork(),  # so that it stays when --solver names another
        solver=generate(),
        scorer=outcome(),
        cleanup=forget,
        message_limit=MESSAGE_LIMIT,
    )


# Inspect puts `rea/` before a task's name by itself, but not in an editable install of `rea-env`.
inspect_ai.task(twin)
inspect_ai.task(name="rea/twin")(twin)


def _tool(episode: Environment, spec: ToolSpec) -> Tool:
    async def call(**kwargs: Any) -> str:  # With just this signature, Inspect passes arguments unchanged.
        return call_as_text(episode, spec.name, kwargs)

    parameters = ToolParams.model_validate(spec.input_schema)
    for name, schema in spec.input_schema["properties"].items():  # Inspect demands a description of each.
        parameters.properties[name].description = schemas.description(schema) or name
    # By default Inspect cuts a result at 16 KiB, which would hide rows of a page.
    return ToolDef(call, spec.name, spec.description, parameters, max_output=0).as_tool()
