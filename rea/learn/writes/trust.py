"""Which rules are known, which only assumed, and which are guesses too poor to serve.

A rule is known if it stores what was sent, makes up a value in the recorded form, or gave a call or an entity
that it was not fitted to. `docs/fidelity.md` says how often each kind of assumption is right.
"""

import dataclasses
import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import ENUM_WORDS, POSITION_WORDS, WORKFLOW_WORDS, is_secret
from rea.learn.search.samples import Population, Sample
from rea.learn.writes.path_values import constants_in
from rea.model.plans import FieldRule, WritePlan
from rea.rules import generated
from rea.rules.expression import Constant, Expression, Omitted
from rea.rules.generated import Token, Uuid, is_uuid
from rea.rules.inputs import Own, PathValue, Sent, members_read
from rea.rules.structures import Elements, Members, Table, case_of
from rea.rules.templates import Template
from rea.rules.untested import Assumption, Unknown, may_be_unknown
from rea.values import exact, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

DOUBTFUL_BLANK = "default: a blank that the entities do not bear out"
FIRST_PLACE = "a position that was always the first"

# The kinds that are right less than nine times in ten.
POOR = frozenset(
    {
        "one call: a constant that most entities lack",
        "one call: recorded text or elements around the input",
        "one call: a table",
        "default: the usual value",
        DOUBTFUL_BLANK,
        FIRST_PLACE,
        "a checksum",
        "a revision that skips numbers",
    }
)

_STARTING_VALUES: tuple[Json, ...] = (None, "", [], {}, 0, 1)  # and so both flags


def with_untested_rules_marked(plan: WritePlan, calls: Sequence[Sample], population: Population) -> WritePlan:
    """`calls` are those that the plan was fitted to."""
    return replace(plan, rules=tuple(_judged(rule, plan, calls, population) for rule in plan.rules))


def assumed(rule: Expression, kind: str) -> Expression:
    return Unknown(guess=Assumption(rule, kind)) if kind in POOR else Assumption(rule, kind)


def _judged(rule: FieldRule, plan: WritePlan, calls: Sequence[Sample], population: Population) -> FieldRule:
    if rule.assumption or rule.view or (is_secret(rule.field) and isinstance(rule.value, Constant)):
        return rule
    fitted = [call for call in calls if _was_fitted_to(rule, call, plan)]
    if kind := _only_looks_generated(rule, calls) or _untested(rule, plan, fitted, population):
        value = assumed(rule.value, kind)
    elif plan.effect == "create" and len(fitted) == 1:
        value = _constants_judged(rule.value, pointers.join([rule.field]), population)
    else:
        return rule
    if isinstance(value, Assumption):
        return replace(rule, value=value.of, assumption=value.kind)
    return replace(rule, value=value, rule="unknown" if isinstance(value, Unknown) else rule.rule)


def _was_fitted_to(rule: FieldRule, call: Sample, plan: WritePlan) -> bool:
    scope = call.scope
    is_sent = not rule.when_sent or not scope.body.keys().isdisjoint(rule.when_sent)
    is_changed = not exact.same(scope.before.get(rule.field, ABSENT), scope.fields.get(rule.field, ABSENT))
    return is_sent and (is_changed or plan.effect == "create")


def _untested(rule: FieldRule, plan: WritePlan, fitted: Sequence[Sample], population: Population) -> str:
    """The kind of a rule that gave just one value, and that no other entity bears out."""
    value, at = rule.value, pointers.join([rule.field])
    if plan.effect == "create" and _is_a_first_place(rule, population):
        return FIRST_PLACE
    if isinstance(value, Constant | Omitted):
        return "one call: an update sets a constant" if plan.effect != "create" and len(fitted) < 2 else ""
    is_as_sent = isinstance(value, PathValue) or value in (Sent(""), Sent(at))
    if is_as_sent or isinstance(value, Members) or value.is_generated() or may_be_unknown(value):
        return ""
    if len({exact.canonical(call.scope.fields.get(rule.field)) for call in fitted}) > 1:
        return ""
    reads_the_entity = any(isinstance(part, Own | PathValue) for part in value.walk())
    if reads_the_entity and not members_read(value) and population.support(value, at) == 1:
        return ""
    if isinstance(value, Table):
        return "" if _names_its_cases(value) else "one call: a table"
    kept = [leaf for leaf in constants_in(value) if _says_something(leaf)]
    own_id = Own(pointers.join([population.id_field]))
    is_a_link = isinstance(value, Template) and all(
        isinstance(p, Constant | PathValue) or p == own_id for p in value.parts
    )
    if (kept and not is_a_link) or isinstance(value, Elements):
        return "one call: recorded text or elements around the input"
    return "one call: another form of the input"


def _is_a_first_place(rule: FieldRule, population: Population) -> bool:
    """Each recorded entity may have been the first of its column, where the others count on."""
    is_a_place = not POSITION_WORDS.isdisjoint(words.words(rule.field))
    held = [row.get(rule.field) for row in population.rows] if is_a_place else []
    return any(rule.value == Constant(first) and first + 1 in held for first in (0, 1))


def _names_its_cases(table: Table) -> bool:
    """Whether it gives, for an id or a code, the object that the entities show with that id or code."""
    return all(
        isinstance(found, Constant)
        and type(found.value) is dict
        and case in map(case_of, found.value.values())
        for case, found in table.cases.items()
    )


def _says_something(constant: Json) -> bool:
    """Markup and punctuation come from the application. Words and figures may have come from the call."""
    if type(constant) is str:
        return re.search(r"\w", re.sub(r"<[^>]*>", "", constant)) is not None
    return constant not in _STARTING_VALUES


def _only_looks_generated(rule: FieldRule, calls: Sequence[Sample]) -> str:
    """The kind of a value that is new with every call, though the application does not make it up."""
    value, name = rule.value, rule.field
    is_a_handle = rule.rule == "identity" or words.words(name) in (("etag",), ("id",))
    if is_a_handle or any(name in call.scope.body for call in calls):
        return ""  # Callers need one to send back.
    samples = [(call.scope.fields.get(name), dataclasses.replace(call.scope, name=name)) for call in calls]
    is_a_names_hash = isinstance(value, Uuid) and all(
        is_uuid(one) and str(one)[14] in "35" for one, _ in samples
    )
    if (
        is_a_names_hash
        or (isinstance(value, Token) and words.names_checksum(name))
        or (isinstance(value, Template) and value.is_generated())
    ):
        return "a checksum"
    if isinstance(value, generated.Sequence) and value.gaps:
        is_unbroken = len(samples) > 1 and all(replace(value, gaps=False).fits(*sample) for sample in samples)
        return "" if is_unbroken else "a revision that skips numbers"
    return ""


def _constants_judged(rule: Expression, at: str, population: Population) -> Expression:
    """One create cannot tell a default from a value that follows from its input. The other entities may."""
    if isinstance(rule, Constant) and type(rule.value) is dict and rule.value:
        parts = Members({name: Constant(value) for name, value in rule.value.items()})
        judged = _constants_judged(parts, at, population)
        return rule if judged == parts else judged
    if isinstance(rule, Members):
        members = rule.members.items()
        return Members(
            {n: _constants_judged(part, at + pointers.join([n]), population) for n, part in members}
        )
    if not isinstance(rule, Constant):
        return rule
    held = [value for row in population.initial if (value := pointers.get(row, at)) is not ABSENT]
    alike = sum(exact.same(value, rule.value) for value in held)
    if held and alike == len(held):
        return rule
    if rule.value in _STARTING_VALUES:
        return assumed(rule, "one call: a blank, a flag, 0 or 1")
    if alike * 2 > len(held):
        return assumed(rule, "one call: a constant that most entities have")
    if type(rule.value) is str and words.nouns(at.rpartition("/")[2]) & (ENUM_WORDS | WORKFLOW_WORDS):
        return assumed(rule, "one call: a first state or kind")
    return assumed(rule, "one call: a constant that most entities lack")
