"""Members that no recorded call of a tool sent, and what may follow from them."""

from collections.abc import Iterator

from msgspec.structs import replace

from rea.learn.hints.fields import COUNTER_WORDS, IMMUTABLE_FIELDS, SERVER_SET_WORDS, is_secret
from rea.learn.search.samples import Population
from rea.learn.writes.members import member_for
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Constant, Omitted
from rea.rules.inputs import Sent, fields_read, members_read
from rea.rules.numbers import decimal_of
from rea.rules.untested import Unknown, may_be_unknown
from rea.values import clocks, exact, pointers, words
from rea.values.exact import Json

_FIXED = Constant | Omitted


def with_plain_fields(
    plan: WritePlan, create: WritePlan | None, model: Model, population: Population
) -> WritePlan:
    """The plan, storing each field that looks like the caller's to set just as it is sent."""
    rules, members = {(rule.field, rule.view): rule for rule in plan.rules}, dict(plan.members)
    if not any(rule.value == Sent(pointers.join([rule.field])) for rule in plan.rules):
        return plan  # Its members are not named as the fields are.
    for name in _plain_fields(plan, create, model, population):
        own = rules.get((name, ""))
        if name in members or (own and (plan.effect != "create" or not isinstance(own.value, _FIXED))):
            continue
        rule = FieldRule(name, "echo", Sent(pointers.join([name])), (name,), assumption="field never sent")
        if plan.effect == "create":
            default = own.value if own else Omitted()
            rule = replace(rule, otherwise=default, otherwise_by_convention=bool(own and own.assumption))
        examples = [row[name] for row in population.rows if name in row]
        rules[name, ""] = rule
        members[name] = replace(member_for(name, examples, [rule], population), by_convention=True)
    return replace(plan, rules=tuple(rules.values()), members=members)


def _plain_fields(
    plan: WritePlan, create: WritePlan | None, model: Model, population: Population
) -> Iterator[str]:
    type = model.type[plan.type]
    taken = {type.id_field, *type.volatile_fields, *(plan.address.keys if plan.address else ())}
    for link in model.links:
        if link.target == plan.type:
            taken |= {link.inverse, *link.touches, *(counter.field for counter in link.counters)}
        if link.holder == plan.type:
            taken |= {link.field, *link.mirrors}
    if create:
        taken |= {rule.field for rule in create.rules if rule.view or not isinstance(rule.value, _FIXED)}
    shown = (name for view in model.views if view.type == plan.type for name in view.fields)
    for name in dict.fromkeys(shown):
        said = set(words.words(name))
        is_the_servers = (
            said & {*SERVER_SET_WORDS, *COUNTER_WORDS} or words.names_identity(name) or not name[:1].isalpha()
        )
        if (
            name not in taken
            and name.lower() not in IMMUTABLE_FIELDS
            and not is_the_servers
            and not is_secret(name)
        ):
            values = [row[name] for row in population.rows if row.get(name) is not None]
            if values and all(map(_is_plain, values)):
                yield name


def _is_plain(value: Json) -> bool:
    if type(value) is str:
        return "://" not in value and clocks.read(value) is None
    return type(value) in (int, float, bool) and clocks.read(value) is None


def with_consequences(
    update: WritePlan, create: WritePlan | None, untested: set[str], population: Population
) -> WritePlan:
    """What may follow from fields that no recorded call changed is derived anew, or unknown."""
    rules = list(update.rules)
    stored = {rule.field for rule in (*rules, *(create.rules if create else ())) if rule.rule == "echo"}
    made = {rule.field: rule for rule in create.rules if not rule.view} if create else {}
    for name in dict.fromkeys(name for row in population.rows for name in row):
        own = next((rule for rule in rules if rule.field == name), None)
        rule = made.get(name)
        if name in stored or name == population.id_field or (rule and rule.value.is_generated()):
            continue
        if own:
            if may_be_unknown(own.value) and own.when_sent:
                rules[rules.index(own)] = replace(
                    own, when_sent=(*own.when_sent, *_causes(name, untested, population))
                )
            continue
        read = {*fields_read(rule.value), *members_read(rule.value)} if rule else set()
        if rule and read & untested and set(members_read(rule.value)) <= untested:
            is_borne_out = not members_read(rule.value) and not rule.assumption
            kind = "" if is_borne_out else "derived anew"
            rules.append(
                FieldRule(name, rule.rule, rule.value, when_changed=tuple(sorted(read)), assumption=kind)
            )
        elif (rule is None or may_be_unknown(rule.value)) and (causes := _causes(name, untested, population)):
            rules.append(FieldRule(name, "unknown", Unknown(), when_changed=causes))
    return replace(update, rules=tuple(rules))


def _causes(name: str, fields: set[str], population: Population) -> tuple[str, ...]:
    return tuple(cause for cause in sorted(fields) if _may_follow(name, cause, population))


def _may_follow(name: str, cause: str, population: Population) -> bool:
    """Whether the recorded entities allow that the one field is worked out from the other."""
    pairs = [(row[cause], row[name]) for row in population.rows if row.get(cause) and row.get(name)]
    if len({exact.canonical(value) for _, value in pairs}) < 2 or words.names_identity(name):
        return False
    if all(decimal_of(given) is not None and decimal_of(value) is not None for given, value in pairs):
        return not any(clocks.read(value) for _, value in pairs)
    texts = [
        (words.squash(given), words.squash(exact.spell(value)))
        for given, value in pairs
        if type(given) is str
    ]
    return sum(len(given) > 2 and given[:20] in value for given, value in texts) * 2 > len(pairs)
