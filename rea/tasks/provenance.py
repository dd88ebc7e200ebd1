"""Where each field's value comes from, as the write plans tell: the call, or the application."""

import re
from collections.abc import Iterable, Iterator

from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Expression
from rea.rules.inputs import Item, Own, PathValue, Sent, fields_read
from rea.rules.layouts import PLAIN
from rea.rules.references import Related
from rea.rules.structures import Each, Elements, Members
from rea.rules.transforms import Increment
from rea.tasks import copies
from rea.tasks.portable.patterns import overlaps
from rea.values import paths, pointers
from rea.values.exact import Json, JsonObject

WHOLE_BODY = "{}"
_INDEX = re.compile(r"/\d+(?=/|$)")


def served_plans(model: Model) -> list[WritePlan]:
    branches = (branch for plan in model.writes for branch in plan.branches)
    return [branch for branch in branches if branch.reason is None and branch.effect != "none"]


def owners_of(model: Model, plan: WritePlan) -> list[str]:
    """The type that the plan writes, or the paths of its documents."""
    if plan.effect == "document":
        return [held.path for held in model.documents if held.tool == plan.document_tool]
    return [plan.type]


def accepted_calls(model: Model, plan: WritePlan) -> list[JsonObject]:
    """The plan's recorded calls that succeeded, each as its `path` parameters and its `body` members."""
    layout, params = model.request_layouts.get(plan.tool, PLAIN), model.tool[plan.tool].params
    return [
        {
            "path": dict(zip(params, map(paths.decode, found.spelled), strict=True)),
            "body": pointers.get(layout.plain(found.body), pointers.join(filter(None, [plan.wrapper]))),
        }
        for found in model.recordings.get(plan.tool, ())
        if found.response.status < 300
    ]


def values_at(value: Json, at: str) -> Iterator[Json]:
    """`*` in the pointer stands for each element."""
    head, star, rest = f"{at}/".partition("/*/")
    if not star:
        yield pointers.get(value, at)
    elif type(elements := pointers.get(value, head)) is list:
        for element in elements:
            yield from values_at(element, f"/{rest}"[:-1])


def stored_rules(plan: WritePlan) -> list[FieldRule]:
    """The rules that set an entity's own fields, and not what one tool shows of it."""
    return [rule for rule in plan.rules if not rule.view]


def inputs_of(plan: WritePlan, field: str, seen: tuple[str, ...] = ()) -> set[str]:
    """The body members that the field follows, directly or through other fields; `{name}` for a parameter."""
    found: set[str] = set()
    for rule in stored_rules(plan):
        if rule.field != field:
            continue
        found.update(rule.when_sent)
        others = set(rule.when_changed)
        for part in _parts(rule):
            if isinstance(part, Sent):
                found.add(pointers.split(part.pointer)[0] if part.pointer else WHOLE_BODY)
            elif isinstance(part, PathValue):
                found.add(f"{{{part.name}}}")
            elif isinstance(part, Own):
                others.update(fields_read(part))
        for other in others - {field, *seen}:
            found |= inputs_of(plan, other, (*seen, field))
    return found


def _parts(rule: FieldRule) -> Iterator[Expression]:
    yield from rule.value.walk()
    if rule.otherwise:
        yield from rule.otherwise.walk()


def made_up(plan: WritePlan) -> list[str]:
    """Pointers to what the application may make up in this write: clocks, ids, and text built on them."""
    rules = stored_rules(plan)
    return made_up_by((r.field, branch) for r in rules for branch in filter(None, (r.value, r.otherwise)))


def made_up_by(expressions: Iterable[tuple[str, Expression]]) -> list[str]:
    """Likewise for these expressions, each after the field that it sets."""
    found: list[str] = []
    for field, expression in expressions:
        found += list(_made_up_in(expression, pointers.join([field]), found, None))
    return list(dict.fromkeys(found))


def _made_up_in(expression: Expression, at: str, known: list[str], item: str | None) -> Iterator[str]:
    """`item` is where in the entity the element under `Each` comes from, if it does."""
    if isinstance(expression, Members):
        for name, member in expression.members.items():
            yield from _made_up_in(member, at + pointers.join([name]), known, item)
    elif (
        isinstance(expression, Each)
        and isinstance(expression.becomes, Members)
        and ((source := _read_from(expression.of, item)) or not _is_made_up(expression.of, known, item))
    ):
        yield from _made_up_in(expression.becomes, f"{at}/*", known, f"{source}/*" if source else None)
    elif isinstance(expression, Elements) and all(isinstance(e, Members) for e in expression.elements):
        for element in expression.elements:
            yield from _made_up_in(element, f"{at}/*", known, item)
    elif _is_made_up(expression, known, item):
        yield at


def _is_made_up(expression: Expression, known: list[str], item: str | None) -> bool:
    sources = filter(None, (_read_from(part, item) for part in expression.walk()))
    return any(part.generates or isinstance(part, Increment) for part in expression.walk()) or any(
        overlaps(source, known) or overlaps(_INDEX.sub("/*", source), known) for source in sources
    )


def _read_from(expression: Expression, item: str | None) -> str | None:
    """The place in its own entity that the expression reads."""
    if isinstance(expression, Own):
        return expression.pointer
    return item + expression.pointer if item and isinstance(expression, Item) else None


def ignored_places(model: Model) -> dict[str, list[str]]:
    """By type or document path, the pointers whose values only ever follow from other changes."""
    ignored = {name: _as_pointers(found.volatile_fields) for name, found in model.type.items()}
    chosen: dict[str, set[str]] = {}
    rules: list[tuple[str, str, FieldRule]] = []
    for plan in served_plans(model):
        for owner in owners_of(model, plan):
            rules += [(owner, plan.pointer, rule) for rule in stored_rules(plan)]
            follow = [at for rule in stored_rules(plan) for at in copies.embedded_by_rule(rule)]
            follow += _bookkeeping(plan) if plan.effect != "create" else []
            ignored.setdefault(owner, set()).update(plan.pointer + at for at in follow)
            if plan.effect != "create":
                chosen.setdefault(owner, set()).update(plan.pointer + at for at in _chosen(plan))
    for link in model.links:
        ignored[link.target] |= _as_pointers((*(counter.field for counter in link.counters), *link.touches))
        ignored[link.holder].update(copies.embedded_by_link(link))
        if pointers.join([link.inverse]) not in chosen.get(link.target, ()):
            ignored[link.target].update(copies.listed_by_link(model, link))
        own = (r for owner, _, r in rules if owner == link.holder and not isinstance(r.value, Related))
        ignored[link.holder] |= _as_pointers({*link.mirrors} - {link.field, *(rule.field for rule in own)})
    kept = {owner: found - chosen.get(owner, set()) for owner, found in ignored.items()}
    copies.spread(kept, model, rules)
    return {owner: sorted(found) for owner, found in kept.items() if found}


def marked_places(model: Model, type: str) -> list[str]:
    """The pointers to what reading an entity of the type changes in it."""
    return [pointers.join([field]) for view in model.views if view.type == type for field in view.read_sets]


def _as_pointers(fields: Iterable[str]) -> set[str]:
    return {pointers.join([field]) for field in fields}


def _chosen(plan: WritePlan) -> set[str]:
    """The fields that the write is for, which count even where they also change by themselves."""
    made = made_up(plan)
    return {
        at
        for rule in stored_rules(plan)
        if (at := pointers.join([rule.field])) not in made
        or any(isinstance(part, Sent) for part in rule.value.walk())
    }


def _bookkeeping(plan: WritePlan) -> list[str]:
    """What is made up beside a visible effect. Where there is none, as for a password's hash, it counts."""
    made = made_up(plan)
    visible = [rule.field for rule in stored_rules(plan) if pointers.join([rule.field]) not in made]
    shown = {name for field in visible for name in inputs_of(plan, field)}
    sole_traces = [
        pointers.join([r.field]) for r in plan.rules if r.when_sent and shown.isdisjoint(r.when_sent)
    ]
    return [at for at in made if at not in sole_traces] if visible else []
