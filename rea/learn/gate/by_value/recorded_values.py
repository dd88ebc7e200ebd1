"""In the replay, a write takes the values that the application made up for it, and those with no rule."""

from collections.abc import Sequence

from rea.learn.gate.by_value.trial import Trial
from rea.learn.hints.fields import is_secret
from rea.learn.observations.observer import Write
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Expression, Scope
from rea.rules.inputs import members_read
from rea.rules.untested import may_be_unknown
from rea.values import clocks, exact
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class RecordedValues:
    def __init__(self, trial: Trial, plan: WritePlan, observed: Sequence[Write]) -> None:
        self._trial, self._plan, self._observed = trial, plan, observed

    def produce(self, rule: FieldRule, expression: Expression, scope: Scope) -> Json:
        write = self._write(scope)
        after = (write.views_after.get(rule.view) if rule.view else write.after) if write else None
        recorded = (after or {}).get(rule.field, ABSENT)
        if write and not rule.view and _belies_its_answer(write, rule, scope, recorded):
            return scope.body[rule.field]  # So the read that shows otherwise contradicts the call.
        if recorded is not ABSENT and (expression.is_generated() or may_be_unknown(expression)):
            return recorded
        if expression.is_generated():
            self._trial.comparison.guessed.add((scope.world.now() or 0) // clocks.SECOND)
        return expression.produce(scope)

    def _write(self, scope: Scope) -> Write | None:
        if len(self._observed) < 2:
            return self._observed[0] if self._observed else None
        id = exact.spell(scope.before.get(self._trial.model.type[self._plan.type].id_field))
        return next((write for write in self._observed if write.key and write.key[2] == id), None)


def _belies_its_answer(write: Write, rule: FieldRule, scope: Scope, stored: Json) -> bool:
    """Whether the answer gave back a text as it was sent, and a read then showed quite another."""
    sent = scope.body.get(rule.field)
    if type(sent) is not str or type(stored) is not str or (write.answered or {}).get(rule.field) != sent:
        return False
    if is_secret(rule.field) or (members_read(rule.value) and not may_be_unknown(rule.value)):
        return False
    return (
        stored != ""
        and sent[:3].casefold() not in stored.casefold()
        and stored.casefold() not in sent.casefold()
    )
