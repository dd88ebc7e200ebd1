"""`rea tasks`."""

from collections import Counter
from pathlib import Path

from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning, Source, open_source
from rea.export.folder import require_vacant, write_folder
from rea.tasks.generation import DEFAULT_COUNT, Level, check_options, generate_tasks
from rea.tasks.task import task_files


def tasks(
    *sources: Source,
    out: Path,
    count: int = DEFAULT_COUNT,
    seed: int = 0,
    level: Level = "basic",
    rows: int | None = None,
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Generate tasks for a twin.

    Args:
        out: A new or empty folder, which gets one JSON file for each task.
        count: How many tasks to write.
        seed: The same twin and seed give the same tasks.
        level: Basic tasks make one to three changes. Hard ones take reading and reasoning, in a larger world.
        rows: The size to which that world's main collections are grown; 300 by default.
    """
    check_options(count, level, rows)
    require_vacant(out)
    made = generate_tasks(open_source(sources, learning), count=count, seed=seed, level=level, rows=rows)
    write_folder(out, task_files(made))
    if len(made) < count:
        terminal.warn(f"only {len(made)} distinct tasks were found; record more kinds of write, or more data")
    kinds = ", ".join(f"{number} {kind}" for kind, number in Counter(task.kind for task in made).items())
    terminal.say(f"Wrote {terminal.count(len(made), 'task')} to {out}: {kinds}.")
