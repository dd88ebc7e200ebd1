"""In the gate, a write takes the values that the application made up for it."""

from collections.abc import Sequence

from rea.learn.gate.comparison import agrees_on
from rea.learn.gate.specification.run import Run
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Expression, Scope, quoted
from rea.values import clocks, exact
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class GeneratedValues:
    """Gives generated and transformed fields the values that the application gave them."""

    def __init__(
        self, run: Run, plan: WritePlan, event: Event, observed: Sequence[Write], sent: JsonObject
    ) -> None:
        self._run, self._plan, self._event, self._sent = run, plan, event, sent
        self._observed = observed
        self._verdict = run.ledger.verdict((plan.tool, plan.effect))

    def _write(self, scope: Scope) -> Write | None:
        if len(self._observed) < 2:
            return self._observed[0] if self._observed else None
        id = exact.spell(scope.before.get(self._run.model.type[self._plan.type].id_field))
        return next((write for write in self._observed if write.key and write.key[2] == id), None)

    def produce(self, rule: FieldRule, expression: Expression, scope: Scope) -> Json:
        write = self._write(scope)
        after = (write.views_after.get(rule.view) if rule.view else write.after) if write else None
        recorded = (after or {}).get(rule.field, ABSENT)
        if write and write.after is None and write.id_at is not None and rule.rule == "identity":
            recorded = _named_id(write, like=expression.produce(scope))
        transformed = rule.field in self._sent and rule.field not in self._plan.members
        if recorded is not ABSENT and transformed:
            return recorded
        if not expression.is_generated():
            return expression.produce(scope)
        if recorded is ABSENT:
            self._run.comparison.guessed.add((scope.world.now() or 0) // clocks.SECOND)
            return expression.produce(scope)
        misfit = not expression.fits(recorded, scope) and not (write and write.doubtful)
        if misfit and self._must_keep_its_form():
            self._fault(f"record {self._event.record.ordinal} gave {rule.field} a value of another form")
        return recorded

    def check_outcome(self, fields: JsonObject) -> None:
        """The read that showed a call's outcome does not check it, so what the plan missed counts here."""
        write, volatile = self._observed[0], self._run.model.type[self._plan.type].volatile_fields
        ruled = [rule.field for rule in self._plan.rules if not rule.view and rule.field not in volatile]
        for name in ruled if write.learned_from and not write.doubtful else ():
            if write.after and not agrees_on([name], write.after, fields):
                self._verdict.mismatch = (
                    f"record {self._event.record.ordinal} gave {name} {quoted(write.after[name])}"
                )

    def _must_keep_its_form(self) -> bool:
        """Only a tool's later creates are held to the forms that serving gives."""
        return any(branch == (self._plan.tool, "create") for branch, _ in self._run.ledger.calls_since(-1))

    def _fault(self, detail: str) -> None:
        self._verdict.fault = self._verdict.fault or detail


def _named_id(write: Write, *, like: Json) -> Json:
    assert write.key
    id = write.key[2]
    return int(id) if type(like) is int and id.isascii() and id.isdecimal() and len(id) < 40 else id
