"""Assemble a Harbor dataset: a folder for each task, with all that its containers are built from."""

from importlib.resources import files
from pathlib import Path

from rea.engine.environment import Environment
from rea.export import image, rendering
from rea.export.bundle import Destination
from rea.export.folder import write_folder
from rea.model import storage
from rea.model.model import Model
from rea.serve.settings import AGENTENV_PORT
from rea.tasks import portable
from rea.tasks.generation import generate_tasks
from rea.tasks.loading import load_tasks
from rea.tasks.task import Task
from rea.values import exact

_SERVICE = "twin"
_URL = f"http://{_SERVICE}:{AGENTENV_PORT}/mcp"
_ANSWER = "/logs/artifacts/answer.txt"
# Not every agent leaves a trajectory in which the verifier could find its final message.
_ASK_FOR_THE_ANSWER = f" If you can write files, also save your final message as `{_ANSWER}`."
_TEMPLATES = {
    "environment/Dockerfile": "agent.Dockerfile",
    "environment/docker-compose.yaml": "docker-compose.yaml",
    "solution/solve.sh": "solve.sh",
    "tests/test.sh": "test.sh",
}


def export_dataset(model: Model, destination: Destination, task_folder: Path | None = None) -> list[Task]:
    """Write the tasks in `task_folder`, or else generated ones, and return them."""
    environment = Environment(model)
    tasks = load_tasks(task_folder, environment) if task_folder else generate_tasks(environment)
    common = _common_files(model, destination)
    preamble = f"Use the tools of the MCP server `{destination.name}`."
    if any(task.reference_answer for task in tasks):  # Said in all, so that it gives no decline away.
        preamble += _ASK_FOR_THE_ANSWER
    written = {
        f"{_opaque_name(task)}/{name}": content
        for task in tasks
        for name, content in (common | _own_files(task, preamble, destination)).items()
    }
    write_folder(destination.folder, written, link_copies=True)
    return tasks


def _opaque_name(task: Task) -> str:
    """Harbor puts it in paths that the agent can see, where `006-decline` would give the solution away."""
    return f"task-{exact.digest([task.name, task.fingerprint()])[-12:]}"


def _common_files(model: Model, destination: Destination) -> dict[str, bytes]:
    """Harbor uploads a task's folder alone, so each has these."""
    twin = image.build_context(
        storage.dump(model),
        name=destination.name,
        base_image=destination.base_image,
        vendor_wheels=destination.vendor_wheels,
    )
    twin["Dockerfile"] += _render("twin.Dockerfile", destination)
    grader = (file for file in files(portable).iterdir() if file.name.endswith(".py"))
    return {
        **{name: _render(template, destination) for name, template in _TEMPLATES.items()},
        **{f"environment/{_SERVICE}/{name}": content for name, content in twin.items()},
        **{f"tests/rea/tasks/portable/{file.name}": file.read_bytes() for file in grader},
        "environment/.dockerignore": f"{_SERVICE}\n".encode(),
        "tests/verifier.py": files(__package__).joinpath("verifier.py").read_bytes(),
        "solution/oracle.py": files(__package__).joinpath("oracle.py").read_bytes(),
    }


def _own_files(task: Task, preamble: str, destination: Destination) -> dict[str, bytes]:
    """A starting state has files of its own, which are the same for all the tasks of a world."""
    key = dict(task.key())
    start = key.pop("state")
    return {
        "instruction.md": f"{preamble}\n\n{task.prompt}\n".encode(),
        "task.toml": _render("task.toml", destination, task=_opaque_name(task), own_name=task.name),
        f"environment/{_SERVICE}/start.json": exact.encode(task.start),
        "tests/key.json": exact.encode(key),
        "tests/start.json": exact.encode(start),
        "solution/solution.json": exact.encode({"calls": task.reference, "answer": task.reference_answer}),
    }


def _render(template: str, destination: Destination, **more: str) -> bytes:
    return rendering.render(
        f"harbor/{template}",
        name=destination.name,
        base=destination.base_image,
        service=_SERVICE,
        port=AGENTENV_PORT,
        url=_URL,
        pipe="/data/pipe",
        state="/data/state.json",
        answer=_ANSWER,
        trajectory="/logs/agent/trajectory.json",
        **more,
    )
