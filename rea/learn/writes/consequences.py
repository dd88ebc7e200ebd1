"""What may follow when an update changes a field as no recorded call did. It is never left stale."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rea.learn.search.samples import Population
from rea.model.plans import FieldRule, WritePlan
from rea.rules.inputs import fields_read, members_read
from rea.rules.transforms import Transform
from rea.rules.untested import Unknown, may_be_unknown
from rea.values import clocks, exact, words
from rea.values.exact import Json, JsonObject

_QUANTITY = re.compile(r"-?[0-9]+([.:][0-9]+)*")  # also a duration, such as 1:35:00


def with_consequences(
    update: WritePlan,
    create: WritePlan | None,
    tested: Mapping[str, Sequence[JsonObject]],
    population: Population,
) -> WritePlan:
    """`tested` has, by field, the entities just after a recorded call gave it a new value."""
    made = {rule.field: rule for rule in create.rules if not rule.view} if create else {}
    written = sorted(rule.field for rule in update.rules if rule.when_sent and members_read(rule.value))
    never_changed = [name for name in written if not tested.get(name)]
    rules = [_widened(rule, never_changed, update) for rule in update.rules]
    rules = [_beside_creation(made[rule.field], rule) if rule.field in made else rule for rule in rules]
    settled = {population.id_field, *(rule.field for rule in rules)}
    settled |= {name for name, rule in made.items() if rule.rule == "echo" or rule.value.is_generated()}
    for name in dict.fromkeys(name for row in population.rows for name in row if name not in settled):
        # That a blank stayed blank says nothing of a field with a value.
        untested = [cause for cause in written if not any(row.get(name) for row in tested.get(cause, ()))]
        rule = made.get(name)
        if rule is None or may_be_unknown(rule.value):
            if causes := tuple(cause for cause in untested if _may_follow(name, cause, population)):
                rules.append(FieldRule(name, "unknown", Unknown(), when_changed=causes))
        elif derived := _derived_anew(rule, never_changed):
            rules.append(derived)
    return replace(update, rules=tuple(rules))


def _widened(rule: FieldRule, untested: Sequence[str], update: WritePlan) -> FieldRule:
    """What was seen to move with some members may move with the others."""
    if may_be_unknown(rule.value) and rule.when_sent and rule.field not in update.members:
        return replace(rule, when_sent=tuple(dict.fromkeys([*rule.when_sent, *untested])))
    if rule.rule == "increment" and rule.when_changed:
        return replace(rule, when_changed=tuple(dict.fromkeys([*rule.when_changed, *untested])))
    return rule


def _beside_creation(at_creation: FieldRule, rule: FieldRule) -> FieldRule:
    """An application works a field out in one way, so the create's calls bear on the update's rule."""
    made, value = at_creation.value, rule.value
    if isinstance(made, Unknown) and made.guess and value.is_generated():  # It only looks generated.
        return replace(rule, rule="unknown", value=Unknown())
    if isinstance(made, Transform) and isinstance(value, Transform):
        standing = [name for name in (made.name, *made.rivals) if name in (value.name, *value.rivals)]
        if standing:
            return replace(rule, value=Transform(value.of, standing[0], tuple(standing[1:])))
    return rule


def _derived_anew(rule: FieldRule, untested: Sequence[str]) -> FieldRule | None:
    """A create's rule, for the update."""
    sent = set(members_read(rule.value))
    read = sent.union(fields_read(rule.value))
    if read.isdisjoint(untested) or not sent <= set(untested):
        return None
    kind = "derived anew" if sent or rule.assumption else ""
    return FieldRule(rule.field, rule.rule, rule.value, when_changed=tuple(sorted(read)), assumption=kind)


def _may_follow(name: str, cause: str, population: Population) -> bool:
    """Whether the recorded entities allow that the one field is worked out from the other."""
    pairs = [(row[cause], row[name]) for row in population.rows if row.get(cause) and row.get(name)]
    if len({exact.canonical(value) for _, value in pairs}) < 2 or words.names_identity(name):
        return False
    if all(_is_quantity(given) and _is_quantity(value) for given, value in pairs):
        return not words.names_identity(cause)
    texts = [(words.squash(given), words.squash(exact.spell(v))) for given, v in pairs if type(given) is str]
    return sum(len(given) > 2 and given[:20] in value for given, value in texts) * 2 > len(pairs)


def _is_quantity(value: Json) -> bool:
    is_number = type(value) in (int, float) or (type(value) is str and bool(_QUANTITY.fullmatch(value)))
    return is_number and clocks.read(value) is None
