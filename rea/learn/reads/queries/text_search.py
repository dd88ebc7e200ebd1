"""Finds the fields that a search looks in."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from rea.learn.hints.fields import LABEL_FIELDS, PERSONAL_FIELDS, PROSE_FIELDS
from rea.learn.reads.queries.listings import ListTool, identities
from rea.learn.reads.queries.naming import is_named
from rea.learn.reads.queries.trials import Trial, Trials
from rea.rules.queries.fields import Field, values_at
from rea.rules.queries.filters import Match
from rea.values.exact import JsonObject
from rea.values.words import words

_ROWS_TRIED = 200  # to propose fields; the proposal is then checked on every row
_MANNERS = (
    Match((), "contains", folded=True, syntax="words"),
    Match((), "contains", folded=True),
    Match((), "contains"),
    Match((), "word_starts", folded=True, syntax="words"),
    Match((), "word", folded=True, syntax="words"),
    Match((), "starts", folded=True),
    Match((), "like", folded=True),
)


def searches(tool: ListTool, trials: Trials) -> Iterator[Match]:
    """For each manner of matching: the prose that no call rules out, then only the fields that calls need."""
    texts = sorted(
        (f for f in tool.fields if f.kind == "text"),
        key=lambda f: (not is_named(f, LABEL_FIELDS), not is_named(f, PROSE_FIELDS)),
    )
    calls = trials.every()
    for manner in _MANNERS:
        hits = {field: found for field in texts if (found := _hits(manner, field, calls)) is not None}
        needed = _cover(
            hits, {(at, row) for at, trial in enumerate(calls) for row in trial.case.listing.shown}
        )
        rows = [row for trial in calls for row in trial.rows[:20]]
        usual = (
            PROSE_FIELDS | PERSONAL_FIELDS
            if any(is_named(field, PERSONAL_FIELDS) for field in needed)
            else PROSE_FIELDS
        )
        likely = [f for f in hits if is_named(f, usual) or _is_a_name(f)]
        prose = [f for f in hits if f in needed or (f in likely and not _embeds(f, needed, rows))]
        for fields in dict.fromkeys((tuple(prose), tuple(needed))):
            if len(fields) == 1 and manner.syntax == "words" and manner.operator == "contains":
                yield replace(manner, fields=fields, syntax="plain")
            if fields:
                yield replace(manner, fields=fields)


def _is_a_name(field: Field) -> bool:
    """Such as `company_name`."""
    return len(field.path) == 1 and words(field.path[0])[-1:] == ("name",)


def _hits(manner: Match, field: Field, calls: list[Trial]) -> set[tuple[int, int]] | None:
    """The listed rows of each call that the field accounts for; none if it matches a row left out."""
    hits: set[tuple[int, int]] = set()
    for at, trial in enumerate(calls):
        # Words may be found in different fields, so any one of them makes a field worth having.
        loose = (
            [word for text in trial.texts for word in text.split()]
            if manner.syntax == "words"
            else trial.texts
        )
        match = replace(manner, fields=(field,))
        listing = trial.case.listing
        left_out = filter(trial.case.leaves_out, trial.rows if trial.settled else ())
        try:
            if any(map(match.check(trial.texts, trial.manner), islice(left_out, _ROWS_TRIED))):
                return None
            touched = identities(
                filter(
                    replace(match, syntax="plain").check(loose, trial.manner), listing.listed[:_ROWS_TRIED]
                )
            )
        except ValueError:
            return None
        hits |= {(at, row) for row in touched}
    return hits


def _embeds(field: Field, others: list[Field], rows: list[JsonObject]) -> bool:
    """Whether a field is built around another, as a full name is, so that its hits prove nothing."""

    def text(row: JsonObject, of: Field) -> str:
        return " ".join(map(str, values_at(row, of.path)))

    return any(all(text(row, other) in text(row, field) for row in rows) for other in others)


def _cover(hits: dict[Field, set[tuple[int, int]]], wanted: set[tuple[int, int]]) -> list[Field]:
    """Few fields that account for what was listed, prose before others."""
    chosen = []
    for pool in ([field for field in hits if is_named(field, PROSE_FIELDS | PERSONAL_FIELDS)], list(hits)):
        while pool and wanted & hits[field := max(pool, key=lambda field: len(wanted & hits[field]))]:
            chosen.append(field)
            wanted = wanted - hits[field]
    return chosen
