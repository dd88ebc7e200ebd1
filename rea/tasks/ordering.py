"""The lists whose order the application keeps, such as a recipe's steps, and what a task asks of it."""

from collections.abc import Iterator

from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.expression import Expression
from rea.rules.inputs import Item, Sent
from rea.rules.references import Related
from rea.rules.structures import Each, Members, Merged, Table
from rea.rules.transforms import Transform
from rea.rules.untested import Assumption
from rea.tasks.portable.patterns import matches, operator_of, overlaps, pair_off, value_at
from rea.tasks.provenance import WHOLE_BODY, accepted_calls, owners_of, served_plans, stored_rules, values_at
from rea.tasks.rehearsal import Outcome
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

_SORT_KEYS = ("id", "name")


def ordered_places(model: Model) -> dict[str, list[str]]:
    """By type or document path, the pointers to such lists. `*` stands for each element.

    A write must store the list in the order sent, and the recording must show it in an order that sorting
    would not give. `["a", "b"]` alone says nothing, for an application that sorts gives the same.
    """
    shown: dict[str, set[str]] = {}
    # Who is in an inverse list follows from other entities, and so does their order.
    rearranged = {(link.target, pointers.join([link.inverse])) for link in model.links}
    for plan in served_plans(model):
        bodies = [call["body"] for call in accepted_calls(model, plan)]
        for owner in owners_of(model, plan):
            rearranged.update((owner, at) for at in _sorted_by(plan))
            for source, at in _kept_by(plan):
                seen = [value for body in bodies for value in values_at(body, source)]
                seen += _held(model, owner, at)
                shown.setdefault(owner, set()).update(place for v in seen for place in _unsorted(v, at))
    kept = {
        owner: sorted(at for at in found if (owner, at) not in rearranged) for owner, found in shown.items()
    }
    return {owner: found for owner, found in kept.items() if found}


def _kept_by(plan: WritePlan) -> Iterator[tuple[str, str]]:
    """Pointers into the body, each with the place to which its value goes in the order sent."""
    for rule in stored_rules(plan):
        yield from _kept_in(rule.value, plan.pointer + pointers.join([rule.field]), "")


def _kept_in(expression: Expression, at: str, item: str) -> Iterator[tuple[str, str]]:
    """`item` is where in the body the element under `Each` comes from."""
    if isinstance(expression, Sent):
        yield expression.pointer, at
    elif isinstance(expression, Item) and item:
        yield item + expression.pointer, at
    elif isinstance(expression, Members):
        for name, member in expression.members.items():
            yield from _kept_in(member, at + pointers.join([name]), item)
    elif isinstance(expression, Table):
        for case in filter(None, (*expression.cases.values(), expression.otherwise)):
            yield from _kept_in(case, at, item)
    elif isinstance(expression, Each):
        for source, _ in _kept_in(expression.of, at, item):
            yield source, at
            yield from _kept_in(expression.becomes, f"{at}/*", f"{source}/*")
    elif isinstance(expression, Merged | Assumption) or (
        isinstance(expression, Transform) and expression.name == "split"
    ):
        yield from _kept_in(expression.of, at, item)


def _sorted_by(plan: WritePlan) -> Iterator[str]:
    for rule in stored_rules(plan):
        value = rule.value.of if isinstance(rule.value, Assumption) else rule.value
        if isinstance(value, Transform) and value.name == "sorted":
            yield plan.pointer + pointers.join([rule.field])


def _held(model: Model, owner: str, at: str) -> list[Json]:
    """The starting values at the place. References are left out: any field of their targets may sort them."""
    field = pointers.split(at)[0]
    rules = (r for plan in served_plans(model) if plan.type == owner for r in plan.rules if r.field == field)
    if any(isinstance(part, Related) for rule in rules for part in rule.value.walk()) or any(
        (link.holder, link.field) == (owner, field) for link in model.links
    ):
        return []
    wholes = [entity.fields for entity in model.entities if entity.type == owner]
    wholes += [document.value for document in model.documents if document.path == owner]
    return [value for whole in wholes for value in values_at(whole, at)]


def _unsorted(value: Json, at: str) -> Iterator[str]:
    """Where in the value, which is at that place, there are lists that no sorting explains."""
    if type(value) is dict:
        for name, member in value.items():
            yield from _unsorted(member, at + pointers.join([name]))
    elif type(value) is list:
        if not _may_be_sorted(value):
            yield at
        for element in value:
            yield from _unsorted(element, f"{at}/*")


def _may_be_sorted(items: list[Json]) -> bool:
    if all(exact.same(item, items[0]) for item in items):
        return True
    if all(type(item) is dict for item in items):
        columns = ([item[key] for item in items] for key in _SORT_KEYS if all(key in item for item in items))
        return any(map(_may_be_sorted, columns))
    if all(type(item) is str for item in items):
        return items in (sorted(items), sorted(items, key=str.casefold))
    return all(type(item) in (int, float) for item in items) and items == sorted(items)


def order_asked(goal: JsonObject, ordered: list[str], outcomes: list[Outcome], before: Json) -> JsonObject:
    """By pointer, patterns for the order of the goal's lists. `before` is its entity or document at first.

    A list that the reference sends whole must be as the goal spells it. In one that it only adds to or takes
    from, the elements that stay keep their order, and new ones go anywhere.
    """
    own = (o for o in outcomes if any(change.type == goal["type"] for change in o.direct))
    sent = [at for o in own for source, at in _kept_by(o.plan) if _member(source) in o.sent]
    defaults, asked = goal.get("defaults", {}), {}
    for at, pattern in (goal["values"] | defaults).items():
        is_whole = at in defaults or overlaps(at, sent)
        spelled = pattern if is_whole else _staying(pattern, value_at(before, at))
        if (in_order := _in_order(spelled, at, ordered)) != spelled:
            asked[at] = {"$contains": in_order} if type(in_order) is list and not is_whole else in_order
    return asked


def _member(source: str) -> str:
    return pointers.split(source)[0] if source else WHOLE_BODY


def _staying(pattern: Json, before: Json) -> list[Json]:
    """The pattern's elements that the list held before, in the order that they had."""
    if type(pattern) is not list or type(before) is not list:
        return []
    pairs = pair_off(before, pattern, lambda element, wanted: matches(wanted, element, {}))
    return [pattern[pairs[index]] for index in sorted(pairs)]


def _in_order(pattern: Json, at: str, ordered: list[str]) -> Json:
    if type(pattern) is list:
        elements = [_in_order(element, f"{at}/*", ordered) for element in pattern]
        return {"$in_order": elements} if at in ordered and len(elements) > 1 else elements
    if type(pattern) is dict and not operator_of(pattern):
        return {name: _in_order(part, at + pointers.join([name]), ordered) for name, part in pattern.items()}
    return pattern
