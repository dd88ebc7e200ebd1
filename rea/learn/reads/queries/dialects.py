"""Extends the filters that a capture shows to those that the same naming scheme implies."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from rea.learn.hints.filters import LIST_OPERATORS, OPERATOR_FAMILIES
from rea.learn.reads.queries.listings import ListTool
from rea.learn.reads.queries.naming import readings
from rea.rules.queries.fields import Field
from rea.rules.queries.filters import PREFIXES, Filter, Match
from rea.rules.queries.operators import MEANINGS, ORDERINGS, TEXT_TESTS
from rea.rules.queries.selection import Selection

_FIELD, _ROOT = "\0", "\1"  # stand in a scheme for a field's name, and for the collection's
_JOINERS = (".", "__", "_", "/", "][")
_PUNCTUATED = re.compile(r"__|[\[/.:$]")
_MAX_IMPLIED = 240


class Scheme(NamedTuple):
    """A filter's name with the field left open, such as `min_…` or `filter[…][eq]`."""

    template: str
    joiner: str  # between the steps of a path; empty if only top-level fields were seen
    operator: str
    match: Match


def schemes_of(tool: ListTool, selection: Selection) -> list[Scheme]:
    """The naming schemes that a tool's filters follow, if they follow any."""
    found = []
    for name, rule in selection.filters.items():
        if not rule.match or rule.match.syntax == "expression" or name.startswith("{"):
            continue
        path = rule.match.fields[0].path
        if name.endswith(":"):
            found.append(
                Scheme(f"{name.split(' ')[0]} {_FIELD}:", "", "", Match((), "contains", folded=True))
            )
        for joiner in _JOINERS if len(path) > 1 else ("",):
            spelled = re.compile(rf"(?<![A-Za-z]){re.escape(joiner.join(path))}(?![A-Za-z])")
            if len(rule.match.fields) == 1 and len(spelled.findall(name)) == 1 and not name.endswith(":"):
                template = spelled.sub(_FIELD, name).replace(f"/{_collection(tool)}/", f"/{_ROOT}/", 1)
                found.append(Scheme(template, joiner, _operator_in(template), rule.match))
    return found


def _collection(tool: ListTool) -> str:
    """The last segment but one of the route: `notes` in `/notes/filter`."""
    return urlsplit(tool.listings[0].sample.call.url).path.rstrip("/").rpartition("/")[0].rpartition("/")[2]


def _operator_in(name: str) -> str:
    spelled = (reading.operator for reading in readings(name.replace(_FIELD, " x "), frozenset()))
    return next((operator for operator in spelled if operator), "")


def is_systematic(schemes: Sequence[Scheme]) -> bool:
    """Whether filters are evidently generated from the fields, rather than written one by one."""
    return len({scheme.operator for scheme in schemes} - {""}) >= 3 or any(
        scheme.match.syntax in PREFIXES or _PUNCTUATED.search(scheme.template.lstrip("/"))
        for scheme in schemes
    )


def implied_filters(tool: ListTool, selection: Selection, schemes: Sequence[Scheme]) -> dict[str, Filter]:
    """Filters that no call sent: known ones with a related operator, then the schemes on other fields."""
    implied: dict[str, Filter] = {}
    for name, rule in selection.filters.items():
        if rule.match and name.endswith(":") and " -" not in name:
            opposite = replace(rule.match, negated=not rule.match.negated, every=False)
            implied[name.replace(" ", " -", 1)] = Filter(opposite)
        elif rule.match and (operator := _operator_in(name)):
            for other, match in _relatives(name, operator, {operator}, rule.match):
                if _suits(match, match.fields[0]):
                    implied.setdefault(other, Filter(match, lifts_defaults=rule.lifts_defaults))
    hiding = {condition.field.path[0] for condition in selection.defaults}
    if is_systematic(schemes):
        for name, match in _on_every_field(tool, schemes):
            if len(implied) < _MAX_IMPLIED and match.fields[0].path[0] not in hiding:
                implied.setdefault(name, Filter(match))
    return {name: rule for name, rule in implied.items() if name not in tool.names}


def _on_every_field(tool: ListTool, schemes: Sequence[Scheme]) -> Iterator[tuple[str, Match]]:
    operators = {scheme.operator for scheme in schemes}
    related = [
        Scheme(template, scheme.joiner, "", match)
        for scheme in schemes
        for template, match in _relatives(scheme.template, scheme.operator, operators, scheme.match)
    ]
    for group in (schemes, related):
        for field in tool.own_fields:
            for template, joiner, _, match in group:
                nested = len(field.path) == 2 and joiner and (joiner != "_" or field.path[1] == "id")
                if (len(field.path) == 1 or nested) and _suits(match, field):
                    spelled = joiner.join(field.path)
                    name = template.replace(_ROOT, _collection(tool))
                    name = name.replace(_FIELD, spelled.lower() if name.endswith(":") else spelled)
                    # A comma parts values only where the operator takes a list, or no value holds one.
                    listing = _operator_in(template) in LIST_OPERATORS or field.kind == "number"
                    yield name, replace(match, fields=(field,), separator=match.separator * listing)


def _relatives(name: str, operator: str, seen: set[str], match: Match) -> Iterator[tuple[str, Match]]:
    """The name with each other operator of the best-fitting families."""
    families = [family for text in OPERATOR_FAMILIES if operator in (family := text.split())]
    spelled = list(re.finditer(rf"(?<![A-Za-z]){operator}(?![A-Za-z])", name))
    if not families or not spelled:
        return
    start, end = spelled[-1].span()
    for other in max(families, key=lambda family: len(seen.intersection(family))):
        if other != operator:
            separator = "," if other in LIST_OPERATORS and not name.startswith("/") else ""
            yield name[:start] + other + name[end:], Match(match.fields, *MEANINGS[other], separator)


def _suits(match: Match, field: Field) -> bool:
    if match.operator in ORDERINGS:
        return field.kind in ("number", "clock")
    if match.operator in TEXT_TESTS:
        return field.kind == "text"
    return field.kind != "unknown" and (field.many or not match.every)
