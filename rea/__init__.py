"""Turn one recording of a web application into a stateful, resettable twin.

The names in `__all__` are the whole Python API. Each is imported on first use, so that
`import rea` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rea.errors import BadInput, OverLimit, ReaError, Refusal
from rea.version import VERSION

__all__ = [
    "Answer",
    "BadInput",
    "Environment",
    "Grade",
    "OverLimit",
    "ReaError",
    "Refusal",
    "Task",
    "ToolSpec",
    "call_as_text",
    "generate_tasks",
    "grade",
    "grpo_arguments",
    "load",
    "load_task",
    "render_report",
    "run_on_ray",
    "tools_for",
]
__version__ = VERSION

_HOMES = {
    "Answer": "rea.engine.answers",
    "Environment": "rea.engine.environment",
    "Grade": "rea.tasks.grading",
    "Task": "rea.tasks.task",
    "ToolSpec": "rea.engine.answers",
    "call_as_text": "rea.trainers.tool_loop",
    "generate_tasks": "rea.tasks.generation",
    "grade": "rea.tasks.grading",
    "grpo_arguments": "rea.trainers.trl",
    "load": "rea.loading",
    "load_task": "rea.tasks.loading",
    "render_report": "rea.cli.html.report",
    "run_on_ray": "rea.rollouts",
    "tools_for": "rea.trainers.tool_loop",
}

if TYPE_CHECKING:
    from rea.cli.html.report import render_report
    from rea.engine.answers import Answer, ToolSpec
    from rea.engine.environment import Environment
    from rea.loading import load
    from rea.rollouts import run_on_ray
    from rea.tasks.generation import generate_tasks
    from rea.tasks.grading import Grade, grade
    from rea.tasks.loading import load_task
    from rea.tasks.task import Task
    from rea.trainers.tool_loop import call_as_text, tools_for
    from rea.trainers.trl import grpo_arguments
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'rea' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted(__all__)
