"""Finds a list's default filters, then each filter argument in the light of the others."""

import dataclasses
import re

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints.fields import STATE_WORDS
from rea.learn.hints.filters import SEARCH_FLAGS
from rea.learn.hints.values import LIVE_VALUES
from rea.learn.reads.queries.conditions import distinct, learn_defaults, opposites
from rea.learn.reads.queries.filters import learn_filter
from rea.learn.reads.queries.listings import ListTool
from rea.learn.reads.queries.matches import is_search, named_candidates
from rea.learn.reads.queries.membership import Case
from rea.learn.reads.queries.naming import path_words
from rea.learn.reads.queries.trials import Trial, Trials
from rea.rules.queries.filters import Condition, Filter
from rea.rules.queries.selection import Selection, split_terms
from rea.values.words import WILDCARDS, truth, words

_KEYED_TERM = re.compile(r"(?:^| )[-!]?[A-Za-z_][\w.-]*:[^/ ]")


def with_terms(tool: ListTool) -> tuple[ListTool, tuple[str, ...]]:
    """The recordings with the `key:value` terms of searches split out, and those searches' names."""
    languages = tuple(
        name for name in tool.names if is_search(name) and any(map(_KEYED_TERM.search, tool.values(name)))
    )
    if not languages:
        return tool, ()
    listings = [
        dataclasses.replace(one, arguments=split_terms(one.arguments, languages)) for one in tool.listings
    ]
    return dataclasses.replace(tool, listings=listings), languages


def learn_selection(tool: ListTool, cases: list[Case], names: list[str]) -> Selection:
    switches = [name for name in names if all(truth(text) is not None for text in tool.values(name))]
    flags = {
        name: SEARCH_FLAGS[said[-1]]
        for name in switches
        if (said := words(name)) and said[-1] in SEARCH_FLAGS
    }
    names = [name for name in names if name not in flags]
    sent = {case: [name for name in names if name in case.listing.arguments] for case in cases}
    fixed = {name for name in names if _is_fixed(tool, name)}
    plain = [case for case in cases if fixed.issuperset(sent[case])]
    selection = Selection(defaults=learn_defaults(tool, plain), flags=flags)
    # Arguments that some call sent alone come first; the others are tried again once all are known.
    company = {name: [len(sent[case]) for case in cases if name in sent[case]] for name in names}
    ordered = sorted(names, key=lambda name: min(company[name]))
    for name in [*ordered, *(name for name in ordered if max(company[name]) > 1)]:
        others = {other: rule for other, rule in selection.filters.items() if other != name}
        rule = _learn(
            tool, name, replace(selection, filters=others), {c: n for c, n in sent.items() if name in n}
        )
        selection = replace(selection, filters={**others, name: rule} if rule.recorded else others)
    selection = replace(selection, filters={n: selection.filters[n] for n in names if n in selection.filters})
    if not plain and not any("" in rule.named for rule in selection.filters.values()):
        selection = replace(selection, required=next(filter(is_search, selection.filters), ""))
    idle = (n for n, rule in selection.filters.items() if not rule.match and not any(rule.named.values()))
    always = (name for name in idle if len(tool.sending(name)) == len(tool.listings) and tool.values(name))
    constant = tuple(name for name in always if "" not in tool.values(name))
    return _with_implied_default(replace(selection, constant=constant), plain)


def _is_fixed(tool: ListTool, name: str) -> bool:
    """Whether every call sent the argument alike, and its name suggests no field and no search."""
    is_always_sent = len(tool.sending(name)) == len(tool.listings) and len(tool.values(name)) == 1
    return is_always_sent and not is_search(name) and not any(named_candidates(tool, name))


def _learn(tool: ListTool, name: str, known: Selection, sent: dict[Case, list[str]]) -> Filter:
    """The filter, tried both under the default filters and in their place."""
    kept = learn_filter(tool, name, _trials(name, known, sent))
    if not known.defaults:
        return kept
    hiding = {condition.field.path[0] for condition in known.defaults}
    asks_for_all = not kept.match and any(value.lower() in WILDCARDS for value in kept.named)
    if not kept.unexplained and not hiding & _members(kept) and not asks_for_all:
        return kept
    lifted = learn_filter(tool, name, _trials(name, replace(known, defaults=()), sent))
    if len(lifted.unexplained) > len(kept.unexplained) or (
        len(lifted.unexplained) == len(kept.unexplained)
        and not hiding & _members(lifted)
        and not asks_for_all
    ):
        return kept
    # A switch that lifts the defaults leaves them in force when it is off.
    off = {
        o: known.defaults for v, rules in lifted.named.items() if truth(v) and not rules for o in opposites(v)
    }
    return replace(lifted, named=off | lifted.named, lifts_defaults=True)


def _members(rule: Filter) -> set[str]:
    fields = [condition.field for conditions in rule.named.values() for condition in conditions]
    if rule.match and rule.match.syntax != "expression":
        fields += rule.match.fields
    return {field.path[0] for field in fields}


def _trials(name: str, known: Selection, sent: dict[Case, list[str]]) -> Trials:
    trials = []
    for case, names in sent.items():
        arguments = case.listing.arguments
        settled = all(other in known.filters for other in names if other != name)
        try:
            rows, _ = (known if settled else replace(known, defaults=())).apply(arguments, case.listing.rows)
        except Refusal:
            rows, settled = case.listing.rows, False
        trials.append(Trial(case, arguments[name], rows, settled, known.manner(arguments)))
    return Trials.of(trials)


def _with_implied_default(selection: Selection, plain: list[Case]) -> Selection:
    """A list that must be asked for `state=all`, and showed only open rows unasked, hides the others."""
    shown = [row for case in plain for row in case.listing.listed]
    for name, rule in selection.filters.items():
        if selection.defaults or not rule.match or not rule.named.keys() & WILDCARDS:
            continue
        field = rule.match.fields[0]
        states = distinct(shown, field)
        if set(path_words(field.path)) & STATE_WORDS and len(states) == 1 and states[0] in LIVE_VALUES:
            filters = {**selection.filters, name: replace(rule, lifts_defaults=True)}
            return replace(
                selection, filters=filters, defaults=(Condition(field, (states[0],)),), defaults_assumed=True
            )
    return selection
