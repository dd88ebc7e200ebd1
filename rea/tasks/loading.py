"""Read tasks from files or plain data."""

import logging
import os
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

import msgspec
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.tasks.completion import complete, is_current
from rea.tasks.task import TASK_VERSION, Task
from rea.tasks.world import World
from rea.values import exact, pointers
from rea.values.exact import Json

_log = logging.getLogger(__name__)
TaskSource: TypeAlias = Task | Mapping[str, Json] | str | os.PathLike[str]

DEEPEST = exact.MAX_DEPTH + 10  # a state's depth counts from each entity's fields, some levels down
_LONGEST_NAME = 64
_RESERVED_NAME = "smoke"  # a bundle's own check


def load_task(task: TaskSource, environment: Environment | None = None) -> Task:
    """Read a task and make it ready to grade.

    Args:
        task: A task file's path, its parsed JSON, or a `Task`. A `world` is read from beside the file,
            or for parsed JSON from the current folder.
        environment: The twin, which a task written or edited by hand needs. The task is checked
            against it and its reference solution is run on a fork.

    Raises:
        BadInput: The task is malformed, names what the twin lacks, or is not solved by its reference.
    """
    if isinstance(task, Task):
        return _ready(task, environment)
    if isinstance(task, Mapping):
        return _ready(_parse(dict(task), Path("task")), environment)
    path = Path(task)
    try:
        return _ready(_parse(read_json(path), path), environment)
    except BadInput as error:
        raise type(error)(f"{path}: {error.message}", error.code) from None


def load_tasks(folder: Path, environment: Environment) -> list[Task]:
    """Every `*.json` in the folder, in the order of their names."""
    paths = sorted(folder.glob("*.json"))
    if not paths:
        raise BadInput(f"{folder} is not a folder that holds tasks (*.json)")
    tasks: dict[str, Task] = {}
    for number, path in enumerate(paths, 1):
        _log.info("task %d of %d", number, len(paths))
        task = load_task(path, environment)
        if task.name == _RESERVED_NAME or tasks.setdefault(task.name, task) is not task:
            raise BadInput(f"{path}: the name {task.name} is taken; give the task another `name`")
    return list(tasks.values())


def read_json(path: Path) -> Json:
    return exact.parse_file(_read(path))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(exact.parse(files(__package__).joinpath("task.schema.json").read_bytes()))


def _parse(document: Json, path: Path) -> Task:
    if type(document) is not dict:
        raise BadInput("a task must be a JSON object", "invalid_task")
    version = document.get("rea_task")
    if type(version) is int and version > TASK_VERSION:
        raise BadInput(
            f"this task has version {version}, and this rea reads versions up to {TASK_VERSION}; upgrade rea"
        )
    exact.check(document, depth=DEEPEST)
    if error := best_match(_validator().iter_errors(document)):
        problem = error.message if len(error.message) <= 200 else "…" + error.message[-160:]
        if error.validator in ("oneOf", "pattern") or error.parent:
            failed = error.parent or error
            problem = f"is not valid. {pointers.get(failed.schema, '/description')}"
        raise BadInput(f"{pointers.join(error.absolute_path) or '/'}: {problem}", "invalid_task")
    name = "-".join(re.findall(r"[a-z0-9]+", path.stem.lower()))[:_LONGEST_NAME].rstrip("-") or "task"
    members = {"name": name, "expect": []} | exact.copy(document)
    members["rea_task"] = TASK_VERSION if members.keys() & {"answer", "world"} else 1
    file = members.pop("world", None)
    task = msgspec.convert(members, Task)
    if file is None:
        return task
    if task.start is not None:
        raise BadInput("/world: a task starts from `start` or from a `world`, not from both", "invalid_task")
    try:
        world = _world(file, _read(path.parent / file))
    except BadInput as error:
        raise BadInput(f"/world: {path.parent / file}: {error.message}", "invalid_task") from None
    return msgspec.structs.replace(task, world=world, start=world.document)


@lru_cache(maxsize=4)
def _world(file: str, content: bytes) -> World:
    """Tasks that are read one by one still share their world."""
    document = exact.parse_file(content)
    exact.check(document, depth=DEEPEST)
    if type(document) is not dict or "rea_state" not in document:
        raise BadInput("is not a state document: it needs `rea_state`")
    return World(file, document)


def _ready(task: Task, environment: Environment | None) -> Task:
    if environment is not None:
        return complete(task, environment)
    if not is_current(task):
        how = "written by hand" if task.grading is None else "edited after its `grading` was worked out"
        what = f"the task or its world, {task.world.file}," if task.world and task.grading else "the task"
        raise BadInput(f"{what} was {how}, so it needs its twin; give that as the source", "incomplete_task")
    return task
