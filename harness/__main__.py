"""`python -m harness`. The nox sessions of the same names install what each command needs."""

import secrets
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter
from docker.errors import DockerException

from harness import exploring, hard_tasks, reports
from harness.acceptance import accept, pick
from harness.assumptions import shares
from harness.census import take_census, totals
from harness.containers import CACHE_LABEL, docker_run, remove_labelled
from harness.errors import HarnessError
from harness.images import Images
from harness.progress import note
from harness.recording import record_showcase
from harness.results import Figures, Result
from harness.showcases import REPOSITORY, by_group, every_showcase, named

REPORTS = REPOSITORY / "reports"
FAILED, CANNOT_RUN, INTERRUPTED = 1, 2, 130

Names = Annotated[tuple[str, ...], Parameter(name="--app")]

cli = App(
    name="harness",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
    version_flags=(),
)


@cli.command
def showcase(*, apps: Names = (), update: bool = False, out: Path = REPORTS) -> int:
    """Learn and probe every recording, and hold the result to the committed census.

    Args:
        apps: Only this application. Repeatable.
        update: Rewrite the census with what is found.
        out: The folder for the reports.
    """
    chosen = by_group([named(name) for name in dict.fromkeys(apps)] or every_showcase())
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(take_census, update=update), chosen))
    assumptions = shares(sum((result.assumptions for result in results), Counter()))
    return _conclude(out, "showcase", results, totals(results), assumptions=assumptions)


@cli.command
def acceptance(
    *,
    apps: Names = (),
    all: bool = False,
    seed: int | None = None,
    update: bool = False,
    base_image: str | None = None,
    out: Path = REPORTS,
) -> int:
    """Prove a twin in AgentEnv, in a sealed container and against its live application.

    Args:
        apps: This showcase instead of a random one. Repeatable.
        all: Every showcase that has a live container and a task.
        seed: Repeat an earlier run's random pick.
        update: Record the live agreement that is found. Without --app, for all.
        base_image: A Debian 12 image with Python 3.11 and pip, instead of one built here.
        out: The folder for the reports.
    """
    for stale in out.glob("acceptance.*"):
        stale.unlink()
    if apps:
        chosen = [named(name, live=True) for name in dict.fromkeys(apps)]
    elif all or update:
        chosen = [each for each in every_showcase(live=True) if each.task_file.exists()]
    else:
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        chosen = [pick(every_showcase(), seed)]
        print(
            f"Seed {seed} picks {chosen[0].name}. To repeat: nox -s acceptance -- --seed {seed}", flush=True
        )
    results = []
    for each in chosen:
        with docker_run() as docker:
            results.append(accept(Images(docker, base_image), each, update=update))
    return _conclude(out, "acceptance", results, seed=seed)


@cli.command
def explore(
    *,
    apps: Names = (),
    all: bool = False,
    careful: bool = False,
    described: bool = False,
    seed: int = 0,
    update: bool = False,
    base_image: str | None = None,
    out: Path = REPORTS,
) -> int:
    """Explore a casual recording in its application's container, and score the twin on the probes.

    Args:
        apps: This showcase instead of Kinto. Repeatable.
        all: Every showcase that has a live container.
        careful: Explore the careful capture instead, and require that its twin gets no worse.
        described: Give `rea explore` the OpenAPI description that the application serves.
        seed: The seed of `rea explore`.
        update: Set each floor a margin below what is found.
        base_image: A Debian 12 image with Python 3.11 and pip, instead of one built here.
        out: The folder for the reports and the explored twins.
    """
    if (careful or described) and update:
        raise HarnessError("--update sets the floors of casual recordings alone: no --careful or --described")
    names = dict.fromkeys(apps or [exploring.CHEAPEST])
    chosen = every_showcase(live=True) if all else [named(name, live=True) for name in names]
    name = "explore" + "-careful" * careful + "-described" * described
    for stale in out.glob(f"{name}.*"):
        stale.unlink()
    results = []
    for each in chosen:
        with docker_run() as docker:
            images, twin = Images(docker, base_image), out / name / each.name
            results.append(
                exploring.check(
                    images, each, twin, careful=careful, described=described, seed=seed, update=update
                )
            )
    return _conclude(out, name, results, exploring.totals(results), seed=seed)


@cli.command
def tasks(
    *,
    apps: Names = (),
    live: bool = False,
    count: int = 200,
    seed: int = 0,
    base_image: str | None = None,
    out: Path = REPORTS,
) -> int:
    """Generate hard tasks for every recording, and require that they are many, varied and long.

    Args:
        apps: Only this application. Repeatable.
        live: Instead, try them in the application's container, and require that nearly all hold.
        count: How many tasks to ask for.
        seed: The seed of `rea tasks`.
        base_image: A Debian 12 image with Python 3.11 and pip, instead of one built here.
        out: The folder for the reports.
    """
    chosen = by_group([named(name, live=live) for name in dict.fromkeys(apps)] or every_showcase(live=live))
    if not live:
        results = [hard_tasks.check_breadth(each, count=count, seed=seed) for each in chosen]
        return _conclude(out, "tasks", results, seed=seed)
    with docker_run() as docker:
        images = Images(docker, base_image)
        results = [hard_tasks.check_live(images, each, count=count, seed=seed) for each in chosen]
    return _conclude(out, "tasks-live", results, seed=seed)


@cli.command
def record(name: str, /, *more: str, casual: bool = False, base_image: str | None = None) -> int:
    """Record showcases' scripts afresh from their live applications.

    Args:
        name: A showcase that has a live container.
        more: Further ones.
        casual: Only the casual recording.
        base_image: A Debian 12 image with Python 3.11 and pip, instead of one built here.
    """
    chosen = [named(each, live=True) for each in (name, *more)]
    with docker_run() as docker:
        for each in chosen:
            record_showcase(Images(docker, base_image), each, only_casual=casual)
    return 0


@cli.command
def clean() -> int:
    """Remove the images that the harness keeps between runs."""
    with docker_run() as docker:
        remove_labelled(docker.client, CACHE_LABEL)
    return 0


def _conclude(
    folder: Path,
    name: str,
    results: Sequence[Result],
    sums: Mapping[str, Figures] | None = None,
    **about: Any,
) -> int:
    reports.write_reports(folder, name, results, **about)
    note(f"Reports: {folder / name}.html, .json and .xml")
    print(reports.table(results, sums))
    return FAILED if any(result.failures for result in results) else 0


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return int(cli(arguments) or 0)
    except (HarnessError, DockerException) as error:
        note(f"error: {error}")
        return CANNOT_RUN
    except KeyboardInterrupt:
        note("Interrupted. All that this run started has been removed.")
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
