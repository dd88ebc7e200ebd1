"""A create below another entity's path may copy that one: `/invoices/7/duplicate`, `/quotes/3/convert`."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import WORKFLOW_WORDS
from rea.learn.resources.nouns import names_type
from rea.learn.search.samples import Population, Sample
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.inputs import PathValue, members_read
from rea.rules.references import Related
from rea.values import exact, paths, pointers, words


def with_copied_fields(
    model: Model, plan: WritePlan, calls: Sequence[Sample], population: Population
) -> WritePlan:
    """Once the new entity has its original's text, every field in which they agree is taken for a copy."""
    tool = model.tool[plan.tool]
    if len(tool.params) <= len(paths.parameters(plan.type)):
        return plan
    name = tool.params[-1]
    for type in (type for type in model.type if names_type(name, type)):
        copies = {
            rule.field: Related(PathValue(name), type, model.type[type].id_field, pointers.join([rule.field]))
            for rule in plan.rules
            if rule.field != population.id_field
            and not (rule.view or members_read(rule.value) or rule.value.is_generated())
        }
        fitting = {
            field: copy
            for field, copy in copies.items()
            if all(copy.fits(call.scope.fields.get(field, pointers.ABSENT), call.scope) for call in calls)
        }
        texts = (calls[0].scope.fields.get(field) for field in fitting if population.tells_apart(field))
        if type == plan.type or any(isinstance(text, str) and text for text in texts):
            rules = (_as_copy(rule, fitting.get(rule.field), calls) for rule in plan.rules)
            return replace(plan, rules=tuple(rules))
    return plan


def _as_copy(rule: FieldRule, copy: Related | None, calls: Sequence[Sample]) -> FieldRule:
    varies = len({exact.canonical(call.scope.fields.get(rule.field)) for call in calls}) > 1
    # A copy mostly starts its workflow anew, whatever state its original is in.
    if copy is None or rule.view or (words.nouns(rule.field) & WORKFLOW_WORDS and not varies):
        return rule
    return FieldRule(rule.field, "reference", copy, assumption="" if varies else "form seen once")
