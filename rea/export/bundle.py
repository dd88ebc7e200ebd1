"""Assemble an AgentEnv bundle. The same twin and options give the same bytes."""

import re
from pathlib import Path

from msgspec import Struct

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.export import image, rendering, smoke, steps
from rea.export.folder import require_vacant, write_folder
from rea.model import storage
from rea.model.model import Model
from rea.tasks.generation import generate_tasks
from rea.tasks.loading import load_tasks
from rea.tasks.task import Task

DEFAULT_NAME = "twin"

# A name becomes a folder, a Docker tag and a host name.
_NAME = re.compile(r"[a-z0-9]+([_-][a-z0-9]+)*")
_MAX_NAME = 48


class Destination(Struct, frozen=True, kw_only=True):
    """Where and how a bundle is written. Faults show here, before any time goes into learning."""

    folder: Path
    name: str = DEFAULT_NAME
    base_image: str = image.DEFAULT_BASE_IMAGE
    vendor_wheels: bool = False

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name) or len(self.name) > _MAX_NAME:
            raise BadInput(
                f"{self.name!r} cannot name an environment; use up to {_MAX_NAME} lower-case letters "
                "and digits, joined by single `-` or `_`"
            )
        image.check_base_image(self.base_image)
        require_vacant(self.folder)


class Exported(Struct, frozen=True):
    """What a bundle holds."""

    folder: str
    name: str
    tool_count: int
    write_tools: list[str]
    smoke_tool: str
    tasks: list[str]
    redactions: list[str]
    warnings: list[str]


def export_bundle(model: Model, destination: Destination, task_folder: Path | None = None) -> Exported:
    """Write the bundle, with the tasks in `task_folder` or else with generated ones."""
    environment = Environment(model)
    name = destination.name
    reads = [tool.name for tool in environment.tools if smoke.is_read(tool)]
    writes = [tool.name for tool in environment.tools if not smoke.is_read(tool)]
    read = smoke.choose_read(environment)
    tasks, warnings = (load_tasks(task_folder, environment), []) if task_folder else _generated(environment)

    files = steps.smoke_task(name, smoke.verifier_source(environment, read))
    for task in tasks:
        files |= steps.agent_task(name, task)
    files["README.md"] = rendering.render(
        "README.md",
        name=name,
        reads=reads,
        writes=writes,
        replayed=environment.mode != "state",
        smoke_tool=read.tool,
        tasks=[task.name for task in tasks],
        redactions=len(model.redactions),
    )
    context = image.build_context(
        storage.dump(model),
        name=name,
        base_image=destination.base_image,
        vendor_wheels=destination.vendor_wheels,
    )
    files |= {f"envs/{name}/{file}": content for file, content in context.items()}
    write_folder(destination.folder, files)
    return Exported(
        folder=str(destination.folder),
        name=name,
        tool_count=len(environment.tools),
        write_tools=writes,
        smoke_tool=read.tool,
        tasks=[task.name for task in tasks],
        redactions=list(model.redactions),
        warnings=warnings,
    )


def _generated(environment: Environment) -> tuple[list[Task], list[str]]:
    """A twin that yields no task is still worth a bundle, so the reason is only a warning."""
    try:
        return generate_tasks(environment), []
    except BadInput as error:
        return [], [f"no tasks were generated: {error.message}"]
