"""`rea export`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning, open_source
from rea.cli.terminal import count
from rea.errors import BadInput
from rea.export.bundle import DEFAULT_NAME, Destination, export_bundle
from rea.export.harbor.dataset import export_dataset
from rea.export.image import DEFAULT_BASE_IMAGE
from rea.model.model import Model


def export(
    *paths: Annotated[Path, Parameter(name="SOURCE... DIR")],
    format: Literal["agentenv", "harbor"] = "agentenv",
    name: str = DEFAULT_NAME,
    tasks: Path | None = None,
    base_image: str = DEFAULT_BASE_IMAGE,
    vendor_wheels: bool = False,
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Write a twin and its tasks as an AgentEnv bundle or a Harbor dataset.

    Args:
        paths: Recordings, a folder of them or a saved model; and last, a new or empty folder for the bundle.
        format: The framework that is to run it.
        name: The environment's name.
        tasks: Include the tasks in this folder instead of generated ones.
        base_image: The image to build on. It needs Python 3.11 or later, and pip.
        vendor_wheels: Download the requirements into the bundle, so that its build needs no network.
    """
    if len(paths) < 2:
        raise BadInput("give a SOURCE, and then a new or empty folder for the bundle")
    *sources, dir = paths
    destination = Destination(folder=dir, name=name, base_image=base_image, vendor_wheels=vendor_wheels)
    model = open_source(sources, learning).model
    with terminal.working("Exporting"):
        if format == "harbor":
            held = count(len(export_dataset(model, destination, tasks)), "Harbor task")
        else:
            held = _bundle(model, destination, tasks)
    terminal.say(f"Wrote {dir}: {held}.")
    if model.redactions:
        terminal.say("Secrets were replaced by placeholders in:")
        for place in model.redactions:
            terminal.say(f"  {place}")
        terminal.say("If a place holds no credential, export again with --keep 'PLACE'.")
    terminal.say("The bundle holds the recorded data, which may be private. Look before you share it.")


def _bundle(model: Model, destination: Destination, tasks: Path | None) -> str:
    """Write an AgentEnv bundle, and return what it holds in words."""
    exported = export_bundle(model, destination, tasks)
    for warning in exported.warnings:
        terminal.warn(warning)
    return (
        f"{count(exported.tool_count, 'tool')} ({count(len(exported.write_tools), 'write')}), "
        f"a smoke task and {count(len(exported.tasks), 'graded task')}"
    )
