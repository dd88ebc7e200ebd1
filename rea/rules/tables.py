"""The ordered tables of field rules, and every kind of expression that a saved model may hold."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from rea.rules import (
    generated,
    inputs,
    numbers,
    references,
    series,
    structures,
    templates,
    transforms,
    untested,
)
from rea.rules.expression import Constant, Expression, Node, Omitted, Scope
from rea.rules.queries import envelopes, summaries
from rea.values.exact import Json

Proposer: TypeAlias = Callable[[Json, Scope], Iterator[Expression]]
Table: TypeAlias = tuple[tuple[str, Proposer], ...]

# Rules that read the call come first, so that an identity which the client chose is an echo.
FROM_THE_CALL: Table = (
    ("echo", inputs.echoes),
    ("copy", inputs.copies),
    ("path", inputs.path_values),
    ("slug", transforms.slugs),
)
FOR_THE_IDENTITY: Table = (("identity", generated.identities),)
GENERATED: Table = (
    ("clock", generated.clock_values),
    ("sequence", generated.sequences),
    ("unique", generated.uniques),
)
AROUND_GENERATED: Table = (("template", templates.around_generated),)
UNSENT_CHANGES: Table = (
    ("clock", generated.clock_values),
    ("increment", transforms.increments),
    ("slug", transforms.slugs),
)

EXPRESSIONS: tuple[type[Node], ...] = (
    Constant,
    Omitted,
    inputs.Sent,
    inputs.PathValue,
    inputs.Own,
    inputs.Before,
    inputs.Item,
    generated.Clock,
    generated.Sequence,
    generated.Tally,
    generated.Ticket,
    generated.Uuid,
    generated.Token,
    transforms.Transform,
    transforms.Unwrap,
    transforms.Respell,
    transforms.Increment,
    templates.Template,
    templates.Joined,
    structures.Members,
    structures.Entry,
    structures.Elements,
    structures.Each,
    structures.Added,
    structures.Removed,
    structures.Swapped,
    structures.Merged,
    structures.Table,
    structures.Except,
    numbers.Decimals,
    numbers.Arithmetic,
    numbers.Total,
    series.NextInSeries,
    series.NextPosition,
    references.Related,
    untested.Unknown,
    untested.Assumption,
    untested.Rendered,
    envelopes.Items,
    envelopes.Refused,
    envelopes.Measured,
    envelopes.WasSent,
    envelopes.Echo,
    envelopes.PageToken,
    envelopes.PageLink,
    envelopes.Pager,
    envelopes.PageKey,
    envelopes.Checksum,
    summaries.Count,
    summaries.Aggregate,
    summaries.DecimalSum,
    summaries.Groups,
)


def first_explanation(table: Table, value: Json, scope: Scope) -> tuple[str, Expression] | None:
    """The first rule of the table that explains the value, with its name."""
    return next(((name, found) for name, propose in table for found in propose(value, scope)), None)
