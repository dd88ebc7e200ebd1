"""The values of an enum that the description lists, and that no recording showed."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.writes.members import echo_of
from rea.learn.writes.rejections.attempts import Attempts
from rea.model.plans import FieldRule, WritePlan
from rea.model.rejections import NotAmong, Rejection
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import fields_read, members_read
from rea.rules.structures import Except, case_of
from rea.rules.untested import Assumption
from rea.values import exact
from rea.values.exact import Json


def with_described_choices(
    plan: WritePlan, name: str, described: Sequence[Json], attempts: Attempts
) -> WritePlan:
    """They are assumed to be stored as the others are, if nothing else follows from the member."""
    member, echo = plan.members[name], echo_of(name, plan.rules)
    known = {case_of(value): value for value in member.choices}
    new = [
        value
        for value in described
        if case_of(value) not in known
        and exact.kind_of(value) in member.types
        and not _was_rejected(name, value, known, attempts)
    ]
    if not (known and new and echo) or any(
        _follows(rule, name, echo) for rule in plan.rules if rule is not echo
    ):
        return plan
    as_known: dict[str, Expression] = {case: Constant(value) for case, value in known.items()}
    stored = replace(echo, value=Except(Assumption(echo.value, "a described value"), echo.value, as_known))
    return replace(
        plan,
        members=plan.members | {name: replace(member, choices=(*member.choices, *new))},
        rules=tuple(stored if rule is echo else rule for rule in plan.rules),
        rejections=tuple(_allowing(each, name, new) for each in plan.rejections),
    )


def _was_rejected(name: str, value: Json, known: dict[str, Json], attempts: Attempts) -> bool:
    """Itself, or by an error that lists the values which are allowed."""
    return any(
        exact.same(each.body.get(name), value)
        or (
            all(exact.spell(one) in each.said for one in known.values())
            and exact.spell(value) not in each.said
        )
        for each in attempts.rejected
        if name in each.body
    )


def _follows(rule: FieldRule, name: str, echo: FieldRule) -> bool:
    is_derived = name in members_read(rule.value) or echo.field in fields_read(rule.value)
    return is_derived or (echo.field in rule.when_changed and len(rule.when_changed) == 1)


def _allowing(rejection: Rejection, name: str, values: Sequence[Json]) -> Rejection:
    when = (
        replace(each, values=(*each.values, *map(exact.spell, values)))
        if isinstance(each, NotAmong) and each.member == name
        else each
        for each in rejection.when
    )
    return replace(rejection, when=tuple(when))
