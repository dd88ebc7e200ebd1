"""For each filter, the readings that the recordings leave standing."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.reads.queries.fitting import Fit, reproduces
from rea.learn.reads.queries.listings import RecordedPage
from rea.learn.reads.queries.matches import named_candidates
from rea.learn.search.findings import Finding, Subject, select
from rea.rules.queries.filters import Filter

_MOST_REFUTED = 4


def filter_findings(tool_name: str, fit: Fit) -> Iterator[Finding[Filter]]:
    """One for each recorded argument that does not page, sort or project. It may have no survivor."""
    plan = fit.plan
    for name in fit.tool.names:
        if name in plan.selection.filters or not plan.accepts(name):
            yield _finding(Subject("filter", tool_name, name), fit)


def _finding(subject: Subject, fit: Fit) -> Finding[Filter]:
    name, plan = subject.name, fit.plan
    pages = fit.tool.sending(name)
    rule = plan.selection.filters.get(name)
    if rule and (rule.match or rule.named) and (reproduced := [page for page in pages if page in fit.pages]):
        pages = reproduced  # The others are put down to the state, as they were when the rule was chosen.
        matches = (rule.match, *rule.rivals, *rule.doubts)
        readings = [replace(rule, match=match, rivals=(), doubts=()) for match in matches]
    else:
        readings = [Filter(one.match) for one in islice(named_candidates(fit.tool, name), _MOST_REFUTED)]

    def explains(reading: Filter, page: RecordedPage) -> bool:
        if reading == rule and page in fit.pages:
            return True
        selection = replace(plan.selection, filters=plan.selection.filters | {name: reading})
        tried = replace(plan, selection=selection)
        try:
            facts, _ = tried.facts(page.sample.call, page.arguments, page.stored(plan.insert))
        except Refusal:
            return False
        return reproduces(tried, page, facts)

    return select(subject, readings, {page.sample.ordinal: page for page in pages}, explains)
