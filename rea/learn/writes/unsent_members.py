"""Members that no recorded call of a tool sent."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import COUNTER_WORDS, IMMUTABLE_FIELDS, SERVER_SET_WORDS, is_secret
from rea.learn.observations.observer import Write
from rea.learn.search.samples import Population
from rea.learn.writes.members import member_for
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Constant, Omitted
from rea.rules.inputs import Sent
from rea.rules.untested import Unknown
from rea.values import clocks, pointers, words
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
        rule = FieldRule(
            name, "echo", Sent(pointers.join([name])), (name,), assumption="a field that no write was sent"
        )
        if plan.effect == "create":
            default = own.value if own else Omitted()
            rule = replace(rule, otherwise=default, otherwise_assumption=own.assumption if own else "")
        examples = [row[name] for row in population.rows if name in row]
        rules[name, ""] = rule
        members[name] = replace(member_for(name, examples, [rule], population), by_convention=True)
    # In an update, what is stored as sent comes before whatever follows from it.
    ordered = sorted(rules.values(), key=lambda rule: plan.effect == "update" and rule.rule != "echo")
    return replace(plan, rules=tuple(ordered), members=members)


def _plain_fields(
    plan: WritePlan, create: WritePlan | None, model: Model, population: Population
) -> Iterator[str]:
    type = model.type[plan.type]
    taken = {type.id_field, *type.volatile_fields, *(plan.address.keys if plan.address else ())}
    for link in model.links:
        if link.target == plan.type:
            taken |= {link.inverse, *link.touches, *(counter.field for counter in link.counters)}
        if link.holder == plan.type:
            taken |= {link.field, *link.mirrors, *link.labels}
    if create:
        taken |= {rule.field for rule in create.rules if rule.view or not isinstance(rule.value, _FIXED)}
    shown = (name for view in model.views if view.type == plan.type for name in view.fields)
    for name in dict.fromkeys(shown):
        values = [row[name] for row in population.rows if row.get(name) is not None]
        if name not in taken and is_the_callers(name, values):
            yield name


def is_the_callers(name: str, values: Sequence[Json]) -> bool:
    """Whether a field with these values looks like one that a caller sets."""
    is_the_servers = (
        not {*SERVER_SET_WORDS, *COUNTER_WORDS}.isdisjoint(words.words(name)) or not name[:1].isalpha()
    )
    is_fixed = words.names_identity(name) or name.lower() in IMMUTABLE_FIELDS or is_secret(name)
    return not is_the_servers and not is_fixed and bool(values) and all(map(_is_plain, values))


def _is_plain(value: Json) -> bool:
    if type(value) is str:
        return "://" not in value and clocks.read(value) is None
    return type(value) in (int, float, bool) and clocks.read(value) is None


def with_unsent_fields_answered(plan: WritePlan, writes: Sequence[Write]) -> WritePlan:
    """An answer that lacked a field only because its entity did shows the field once it is sent."""
    if plan.reply is None or plan.reply.kind != "entity":
        return plan
    held = {name for write in writes for name in write.after or ()}
    answered = {name for write in writes for name in write.answered or ()}
    if not held <= answered:
        return plan  # It is a summary.
    lent = (
        r.field
        for r in plan.rules
        for name in r.when_sent
        if name in plan.members and plan.members[name].by_convention
    )
    new = tuple(name for name in dict.fromkeys(lent) if name not in held and name not in plan.reply.fields)
    reply = replace(plan.reply, fields=(*plan.reply.fields, *new), optional=(*plan.reply.optional, *new))
    return replace(plan, reply=reply)


def with_unread_fields_shown(model: Model) -> Model:
    """The model, whose item reads name what a create stores though no recorded read could show it."""
    shown = {(view.type, name) for view in model.views for name in view.fields}
    unread: dict[str, list[str]] = {}
    for plan in (branch for whole in model.writes for branch in whole.branches if branch.effect == "create"):
        names = (rule.field for rule in plan.rules if rule.when_sent and rule.value == Unknown())
        unread.setdefault(plan.type, []).extend(name for name in names if (plan.type, name) not in shown)
    views = (
        replace(view, fields=(*view.fields, *unread.get(view.type, ()))) if view.shape == "item" else view
        for view in model.views
    )
    return replace(model, views=tuple(views))
