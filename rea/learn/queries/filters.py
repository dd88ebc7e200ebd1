"""Finds what one filter argument means."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from rea.learn.queries.conditions import classes, distinct, opposites
from rea.learn.queries.listings import Recordings
from rea.learn.queries.matches import (
    LIST_OPERATORS,
    Candidate,
    is_search,
    named_candidates,
    unrelated_candidates,
)
from rea.learn.queries.naming import AKIN, PART, UNRELATED, closeness, path_words
from rea.learn.queries.text_search import searches
from rea.learn.queries.trials import Trial, Trials, holds
from rea.rules.queries.filters import Condition, Filter, Match
from rea.rules.queries.operators import ORDERINGS, TEXT_TESTS
from rea.rules.queries.words import WILDCARDS, singular, truth, words

_MAX_RIVALS = 3
_MAX_RECORDED = 50


def learn_filter(tool: Recordings, name: str, trials: Trials) -> Filter:
    """The simplest reading that explains the most values. Values that it cannot explain are listed."""
    idle = trials.passing(
        lambda trial: trial.value.lower() in WILDCARDS | {""} and trial.allows_conditions(())
    )
    open_trials = trials.without(idle)
    rule, explained = _best_match(tool, name, open_trials)
    named: dict[str, tuple[Condition, ...]] = dict.fromkeys(idle, ())
    for value, calls in open_trials.without(explained).by_value.items():
        if (conditions := _class_named(tool, name, calls)) is not None:
            named[value] = conditions
    recorded = (*explained, *named)
    unexplained = tuple(value for value in trials.by_value if value not in recorded)
    if (
        rule.match
        and any(
            _refutes(rule.match, trials.by_value[v][0]) for v in trials.by_value if v not in explained + idle
        )
        and len(explained) <= len(trials.by_value) - len(idle) - len(explained) - 1
    ):
        rule, unexplained = Filter(), (*unexplained, *explained)
        recorded = tuple(named)
    for value, conditions in list(named.items()):
        if len(conditions) == 1:
            for other in opposites(value):
                named.setdefault(other, (conditions[0].opposite(),))
    return replace(rule, named=named, recorded=recorded[:_MAX_RECORDED], unexplained=unexplained)


def _refutes(match: Match, trial: Trial) -> bool:
    """Whether a value that the match did not explain was one that it could read."""
    try:
        match.check(trial.texts, trial.regex)
    except ValueError:
        return False
    return True


def _best_match(tool: Recordings, name: str, trials: Trials) -> tuple[Filter, list[str]]:
    suggested = list(named_candidates(tool, name))
    if not trials.by_value:
        return _with_alternatives(suggested[0], suggested, trials) if suggested and suggested[
            0
        ].closeness <= PART else Filter(), []
    best: tuple[Candidate, list[Candidate]] | None = None
    explained: list[str] = []
    for group in _groups(tool, name, suggested, trials):
        for candidate in group:
            if len(values := trials.explained_by(candidate.match)) > len(explained) and _is_credible(
                candidate, values, trials
            ):
                best, explained = (candidate, group), values
            if len(explained) == len(trials.by_value):
                break
        if len(explained) == len(trials.by_value) or (best and best[0].closeness <= PART):
            break
    if best:
        return _with_alternatives(
            *best, trials.without([v for v in trials.by_value if v not in explained])
        ), explained
    return Filter(suggested[0].match) if suggested and suggested[0].closeness <= PART else Filter(), []


def _groups(
    tool: Recordings, name: str, suggested: list[Candidate], trials: Trials
) -> Iterator[list[Candidate]]:
    """Candidates in groups, each built only if those before it fall short."""
    yield [candidate for candidate in suggested if candidate.closeness <= PART]
    if is_search(name):
        yield [Candidate(PART, match) for match in searches(tool, trials)]
    yield [candidate for candidate in suggested if candidate.closeness == AKIN]
    if any(trial.telling for trial in trials.every()):
        loose = list(unrelated_candidates(tool, name))
        yield [candidate for candidate in loose if candidate.match.operator not in TEXT_TESTS]
        if not is_search(name) and all(truth(value) is None for value in trials.by_value):
            yield [Candidate(UNRELATED, match) for match in searches(tool, trials)]


def _is_credible(candidate: Candidate, values: list[str], trials: Trials) -> bool:
    """A field that the name hardly suggests must have divided the rows in some call."""
    calls = [trial for value in values for trial in trials.by_value[value]]
    if candidate.closeness <= PART:
        plain = candidate.operator or not (candidate.match.negated or candidate.match.operator in ORDERINGS)
        return bool(plain) or any(trial.telling for trial in calls)
    return any(trial.telling for trial in calls) or (candidate.closeness == AKIN and bool(candidate.operator))


def _with_alternatives(chosen: Candidate, group: Iterable[Candidate], trials: Trials) -> Filter:
    """The chosen match beside the others that fit as well."""
    match = chosen.match
    rivals: list[Match] = []
    doubts: list[Match] = []
    for other in group:
        same_way = replace(other.match, fields=chosen.match.fields) == chosen.match
        same_fields = other.match.fields == chosen.match.fields
        if other == chosen or other.closeness != chosen.closeness or not (same_way or same_fields):
            continue
        if not trials.by_value and not same_fields:
            continue
        if not all(trial.allows_match(other.match) for trial in trials.every()):
            continue
        if same_fields and replace(other.match, separator=match.separator, every=match.every) == chosen.match:
            if chosen.operator not in LIST_OPERATORS:
                rivals.append(other.match)
        elif (
            same_fields
            or len(other.match.fields) != len(chosen.match.fields)
            or (
                chosen.operator
                and not same_fields
                and chosen.closeness == PART
                and match.operator in ORDERINGS
            )
        ):
            if other.match.operator not in ("regex", "like") and other.match.negated == match.negated:
                doubts.append(other.match)
        elif other.match.fields[0].path[0] == match.fields[0].path[0]:
            match = replace(match, fields=(*match.fields, *other.match.fields))
        else:
            rivals.append(other.match)
    if match != chosen.match:  # members of one embedded object: a value may name it by any of them
        rivals = [replace(r, fields=match.fields) if r.fields == chosen.match.fields else r for r in rivals]
        doubts = []
    return Filter(match, rivals=tuple(rivals[:_MAX_RIVALS]), doubts=tuple(doubts[:2]))


def _class_named(tool: Recordings, name: str, calls: list[Trial]) -> tuple[Condition, ...] | None:
    """The rows that a value such as `closed` or `unread` stands for; no conditions if it did nothing."""
    value = calls[0].value
    said = [singular(word) for text in (value, *opposites(value)) for word in words(text)]
    asked = [
        singular(word) for text in words(name.split(" ")[-1]) for word in (text, text.removeprefix("un"))
    ]

    def distance(condition: Condition) -> tuple[int, int]:
        by_value = closeness(said, condition.field) if truth(value) is None else UNRELATED
        return by_value, min(closeness(asked, condition.field), closeness(asked[::2], condition.field))

    rows = calls[0].case.listing.rows
    ranked = sorted(classes(tool.fields, rows), key=distance)
    close = [rule for rule in ranked if min(distance(rule)) < UNRELATED]
    telling = any(trial.telling for trial in calls)
    if not telling:
        # With nothing divided, only a flag that the value itself names is believed.
        close = [
            rule
            for rule in close
            if rule.field.kind == "boolean" and set(said) & set(path_words(rule.field.path))
        ]
    for rule in chain(close, (rule for rule in ranked if telling and rule not in close)):
        if _holds(calls, (rule,)) and (telling or distinct(rows, rule.field)):
            return (rule,)
    return () if _holds(calls, ()) else None


def _holds(calls: list[Trial], conditions: tuple[Condition, ...]) -> bool:
    return holds(calls, lambda trial: trial.allows_conditions(conditions))
