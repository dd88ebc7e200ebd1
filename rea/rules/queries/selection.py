"""Which rows a call selects: its filters, and the default ones that it leaves in force."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rea.rules.queries.arguments import Arguments, BadArgument
from rea.rules.queries.fields import Path, dotted, values_at
from rea.rules.queries.filters import Condition, Filter, Match
from rea.rules.queries.operators import Operator
from rea.rules.queries.rows import Rows, Test, any_passes, kept
from rea.values.basis import NeedsUnknown
from rea.values.exact import JsonObject
from rea.values.words import WILDCARDS, truth

_TERM = re.compile(r'(?:([-!]?[A-Za-z_][\w.-]*):(?!//))?("[^"]*"|\S+)')
_MAX_VALUES = 1000
# Words that applications give a meaning of their own, so that finding no equal value proves nothing.
_RESERVED = WILDCARDS | {"none", "null", "me"}


def split_terms(arguments: Arguments, languages: Iterable[str]) -> Arguments:
    """Give each `key:value` term of a search its own argument: `q=tag:a b` is `q tag:`=a and `q`=b."""
    for name in languages:
        if name not in arguments:
            continue
        arguments = dict(arguments)
        for key, value in _TERM.findall(" ".join(arguments.pop(name))):
            term = f"{name} {key.lower().replace('!', '-')}:" if key else name
            arguments[term] = (*arguments.get(term, ()), value.strip('"') if key else value)
    return arguments


def satisfying(conditions: Iterable[Condition], rows: Rows) -> Rows:
    for condition in conditions:
        rows = kept(condition.test(), rows)
    return rows


class Selection(Struct, frozen=True, omit_defaults=True):
    filters: dict[str, Filter] = {}
    defaults: tuple[Condition, ...] = ()
    defaults_assumed: bool = False  # no recorded row was hidden by them
    languages: tuple[str, ...] = ()  # arguments that hold `key:value` terms
    flags: dict[str, Operator] = {}  # arguments that, when true, change how text is searched
    required: str = ""  # the search that every recorded call made
    constant: tuple[str, ...] = ()  # arguments that every call sent, whose absence no rule covers

    def manner(self, arguments: Arguments) -> Operator | None:
        return next((operator for flag, operator in self.flags.items() if _is_on(arguments, flag)), None)

    def narrows(self, name: str, value: str) -> bool:
        """Whether the argument, with this value, can keep a row out."""
        rule = self.filters.get(name)
        return rule is not None and (
            value in rule.outcomes or bool(rule.named.get(value, rule.match and value))
        )

    def apply(self, arguments: Arguments, rows: Rows) -> tuple[Rows, bool]:
        """The rows selected, and whether that rests on a convention. Terms are already split."""
        sent: Arguments = {name: values for name, values in arguments.items() if name in self.filters}
        blank: list[str] = [
            name for name, values in sent.items() if len(values) == 1 and not values[0].strip(' "')
        ]
        sent = {name: values for name, values in sent.items() if name not in blank}
        if self.required and not sent:
            raise BadArgument(self.required, "is required: no recorded call went without it")
        if lacking := next((name for name in self.constant if name not in arguments), None):
            raise BadArgument(lacking, "is required: no recorded call went without it")
        assumed = any("" not in self.filters[name].recorded for name in blank)
        lifting = [*sent, *(name for name in blank if "" in self.filters[name].named)]
        if self.defaults and not any(self.filters[name].lifts_defaults for name in lifting):
            held, rows = len(rows), satisfying(self.defaults, rows)
            assumed |= self.defaults_assumed and len(rows) < held
        manner = self.manner(arguments)
        # Rivals go last, so that they are compared only on rows that the other filters keep.
        for name in sorted(sent, key=lambda name: bool(self.filters[name].rivals)):
            try:
                rows, doubted = _narrow(self.filters[name], sent[name], rows, manner)
            except ValueError as error:
                raise BadArgument(name, str(error)) from None
            assumed |= doubted
        return rows, assumed


def _is_on(arguments: Arguments, flag: str) -> bool:
    if (state := truth(arguments[flag][-1]) if arguments.get(flag) else False) is None:
        raise BadArgument(flag, "takes true or false")
    return state


def _narrow(rule: Filter, texts: Sequence[str], rows: Rows, manner: Operator | None) -> tuple[Rows, bool]:
    spelled = ",".join(texts)
    if spelled.count(",") + spelled.count(" ") > _MAX_VALUES:
        raise ValueError(f"takes at most {_MAX_VALUES} values or words")
    if spelled in rule.unexplained:
        raise ValueError(f"was recorded with `{spelled}`, but no rule explains what came back")
    if spelled in rule.outcomes:
        return rule.outcomes[spelled].of(rows), True
    if spelled in rule.named:
        return satisfying(rule.named[spelled], rows), spelled not in rule.recorded
    if rule.match is None:
        if len(texts) > 1 and all(rule.named.get(text) for text in texts):
            return satisfying((condition for text in texts for condition in rule.named[text]), rows), True
        raise ValueError(
            f"supports only {', '.join(f'`{value}`' for value in (*rule.named, *rule.outcomes))}"
        )
    if spelled not in rule.recorded and _is_reserved(rule.match, spelled, rows):
        if rule.lifts_defaults and spelled in WILDCARDS:
            return rows, True
        raise ValueError(f"may give `{spelled}` a special meaning, which the recording does not show")

    def differs(match: Match) -> bool:
        if (
            len(texts) == 1
            and not set(spelled) & set(",|" + match.separator)
            and replace(match, separator="", every=False) == single
        ):
            return False
        try:
            test = match.test(texts, manner)
            return len(kept(test, rows)) != len(matched) or len(kept(test, matched)) != len(matched)
        except ValueError:
            return False  # the value makes no sense under that reading
        except NeedsUnknown:
            return True

    matched: Rows = kept(rule.match.test(texts, manner), rows)
    single: Match = replace(rule.match, separator="", every=False)
    if rival := next(filter(differs, rule.rivals), None):
        raise ValueError(
            f"has two readings that the recording cannot tell apart: {_contrast(rule.match, rival)}"
        )
    return matched, not rule.recorded or any(map(differs, rule.doubts))


def _is_reserved(match: Match, text: str, rows: Sequence[JsonObject]) -> bool:
    if match.operator != "equals" or text not in _RESERVED:
        return False
    return not any(any_passes(_holds(field.path, text), rows) for field in match.fields)


def _holds(path: Path, text: str) -> Test:
    return Test(("holds", path, text), lambda row: text in values_at(row, path))


def _contrast(match: Match, rival: Match) -> str:
    if match.fields == rival.fields:
        return "rows that match any of the values, or all of them; send one value"
    return f"a filter on `{dotted(match.fields[0].path)}`, or on `{dotted(rival.fields[0].path)}`"
