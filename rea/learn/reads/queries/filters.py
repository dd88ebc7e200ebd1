"""Finds what one filter argument means."""

from collections.abc import Iterator

from msgspec.structs import replace

from rea.learn.hints.filters import LIST_OPERATORS
from rea.learn.reads.queries.conditions import class_named, opposites
from rea.learn.reads.queries.listings import ListTool
from rea.learn.reads.queries.matches import Proposal, is_search, named_candidates, unrelated_candidates
from rea.learn.reads.queries.naming import AKIN, PART, SAME, UNRELATED
from rea.learn.reads.queries.text_search import searches
from rea.learn.reads.queries.trials import Trials
from rea.rules.queries.filters import Condition, Filter, Match
from rea.rules.queries.operators import ORDERINGS
from rea.values.words import WILDCARDS, truth

_MAX_RIVALS = 3
_MAX_DOUBTS = 2
_MAX_RECORDED = 50


def learn_filter(tool: ListTool, name: str, trials: Trials) -> Filter:
    """The simplest reading that explains the most values. Values that it cannot explain are listed."""
    suggested = list(named_candidates(tool, name))
    named = _special_values(tool, name, suggested, trials)
    plain = trials.without(named)
    rule, explained = _best_match(tool, name, suggested, plain)
    others = plain.without(explained)
    against = [value for value, calls in others.by_value.items() if rule.match and calls[0].reads(rule.match)]
    if len(against) > len(explained):
        rule, explained, others = Filter(), [], plain
    for value, calls in others.by_value.items():
        if (conditions := class_named(tool, name, calls)) is not None:
            named[value] = conditions
    recorded = (*explained, *named)
    for value, conditions in list(named.items()):
        if len(conditions) == 1:
            for other in opposites(value):
                named.setdefault(other, (conditions[0].opposite(),))
    unexplained = tuple(trials.without(recorded).by_value)
    named = {value: conditions for value, conditions in named.items() if value not in unexplained}
    return replace(rule, named=named, recorded=recorded[:_MAX_RECORDED], unexplained=unexplained)


def _special_values(
    tool: ListTool, name: str, suggested: list[Proposal], trials: Trials
) -> dict[str, tuple[Condition, ...]]:
    """Wildcards, and words such as `closed` where the argument's own field holds numbers."""
    idle = trials.passing(
        lambda trial: trial.value.lower() in WILDCARDS | {""} and trial.allows_conditions(())
    )
    named: dict[str, tuple[Condition, ...]] = dict.fromkeys(idle, ())
    if suggested and suggested[0].closeness == SAME:
        for value, calls in trials.without(idle).by_value.items():
            if not calls[0].reads(suggested[0].match) and (
                conditions := class_named(tool, name, calls, True)
            ):
                named[value] = conditions
    return named


def _best_match(
    tool: ListTool, name: str, suggested: list[Proposal], trials: Trials
) -> tuple[Filter, list[str]]:
    best: tuple[Proposal, list[Proposal]] | None = None
    explained: list[str] = []
    for group in _groups(tool, name, suggested, trials):
        for candidate in group:
            if len(explained) == len(trials.by_value):
                break
            values = trials.explained_by(candidate.match)
            if len(values) > len(explained) and _is_credible(candidate, trials.only(values)):
                best, explained = (candidate, group), values
        if len(explained) == len(trials.by_value) or (best and best[0].closeness <= PART):
            break
    if best:
        return _with_alternatives(*best, trials.only(explained)), explained
    # No value bears on the comparison, so the name alone speaks.
    return Filter(suggested[0].match if suggested and suggested[0].closeness <= PART else None), []


def _groups(tool: ListTool, name: str, suggested: list[Proposal], trials: Trials) -> Iterator[list[Proposal]]:
    """Candidates in groups, each built only if those before it fall short."""
    yield [candidate for candidate in suggested if candidate.closeness <= PART]
    if is_search(name):
        yield [Proposal(PART, match) for match in searches(tool, trials)]
    yield [candidate for candidate in suggested if candidate.closeness == AKIN]
    if any(trial.telling for trial in trials.every()):
        yield list(unrelated_candidates(tool, name))
        if not is_search(name) and all(truth(value) is None for value in trials.by_value):
            yield [Proposal(UNRELATED, match) for match in searches(tool, trials)]


def _is_credible(candidate: Proposal, trials: Trials) -> bool:
    """A comparison that the name hardly suggests must have divided the rows in some call."""
    match = candidate.match
    spelled = bool(candidate.operator) and candidate.closeness <= AKIN
    plain = candidate.closeness <= PART and not match.negated and match.operator not in ORDERINGS
    return spelled or plain or any(trial.telling for trial in trials.every())


def _with_alternatives(chosen: Proposal, group: list[Proposal], trials: Trials) -> Filter:
    """The chosen match beside the others that fit as well."""
    match, fields = chosen.match, chosen.match.fields
    rivals: list[Match] = []
    doubts: list[Match] = []
    for other in (one.match for one in group if one.closeness == chosen.closeness and one != chosen):
        elsewhere = replace(other, fields=match.fields) == match
        if not (elsewhere or other.fields == match.fields) or not all(
            t.allows_match(other) for t in trials.every()
        ):
            continue
        if not elsewhere:
            if replace(other, separator=match.separator, every=match.every) == match:
                rivals += [other] * (chosen.operator not in LIST_OPERATORS)
            elif other.operator not in ("regex", "like") and other.negated == match.negated:
                doubts.append(other)
        elif len(other.fields) != len(match.fields) or (match.operator in ORDERINGS and chosen.operator):
            doubts.append(other)
        elif other.fields[0].path[0] == match.fields[0].path[0]:
            fields += other.fields  # members of one embedded object: a value may name it by any of them
        else:
            rivals.append(other)

    def widened(matches: list[Match]) -> tuple[Match, ...]:
        return tuple(replace(one, fields=fields) if one.fields == match.fields else one for one in matches)

    return Filter(
        replace(match, fields=fields),
        rivals=widened(rivals[:_MAX_RIVALS]),
        doubts=widened(doubts[:_MAX_DOUBTS]),
    )
