"""The pages of a list, as the calls that an agent which follows the catalog makes."""

from rea.engine.arguments import as_offered
from rea.engine.environment import Environment
from rea.errors import Refusal
from rea.tasks.generation.hard.paging import Page
from rea.tasks.task import Step
from rea.values import pointers

_WINDOW = ("limit", "offset")  # by which the route behind a GraphQL connection is paged


def offered_pages(twin: Environment, pages: list[Page]) -> list[Step]:
    """Raises `Refusal` where no tool makes one of the calls."""
    steps: list[Step] = []
    for page in pages:
        try:
            steps.append(Step(*as_offered(twin.model, page.step.tool, page.step.arguments)))
        except Refusal:
            steps.append(_of_connection(twin, page.step, steps[-1] if steps else None))
    return steps


def _of_connection(twin: Environment, step: Step, previous: Step | None) -> Step:
    """A connection takes `first` for the size, and `after` for the cursor at which the last page ended."""
    others = {name: value for name, value in step.arguments.items() if name not in _WINDOW}
    tool, arguments = as_offered(twin.model, step.tool, others)
    paging = {"first": step.arguments.get("limit")}
    if previous and step.arguments.get("offset"):
        shown = pointers.leaves(twin.answer(previous.tool, previous.arguments).body)
        paging["after"] = next((value for at, value in shown if at.endswith("/pageInfo/endCursor")), None)
    made = Step(tool, arguments | paging)
    if None in paging.values() or "" in twin.answer(made.tool, made.arguments).state.get("assumed", ()):
        raise Refusal(f"no recorded operation pages {step.tool}", "not_recorded")
    return made
