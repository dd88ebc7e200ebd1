"""What a create stores for a member that no recorded call left out. These are conventions, and marked so."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import REMARK_WORDS, is_naming
from rea.learn.observations.observer import Write
from rea.learn.search.samples import Population
from rea.learn.writes.members import EMPTY
from rea.learn.writes.trust import DOUBTFUL_BLANK, assumed
from rea.model.model import Model
from rea.model.plans import FieldRule
from rea.rules.expression import Constant, Expression, Omitted, constant
from rea.rules.untested import Assumption
from rea.values import pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

BLANK_DEFAULT = "default: blank, off or left out"
_TELLING = 4  # entities


def _never_shows_blanks(model: Model) -> bool:
    """Some applications leave every empty member out, so that their entities differ in which they have."""
    has_blanks = any(
        value in EMPTY and value is not False for entity in model.entities for value in entity.fields.values()
    )
    return not has_blanks and any(
        len(view.required) < len(view.fields) for view in model.views if view.shape != "values"
    )


def blank_text(model: Model, writes: Sequence[Write]) -> Json:
    """How this application stores text that it was not sent: as `""`, as `null`, or not at all."""
    blanks: dict[Json, set[str]] = {"": set(), None: set()}
    for write in writes:
        sent = {pointers.split(at)[-1] for at, _ in pointers.walk(write.event.sent)}
        for name, value in (write.after or {}).items() if write.effect == "create" else ():
            if name not in sent and (value is None or value == ""):
                blanks[value].add(name)
    if not blanks[None] and not blanks[""] and _never_shows_blanks(model):
        return ABSENT
    return None if blanks[None] and len(blanks[""]) < 2 else ""


def conventional_default(
    member: str,
    sent: Json,
    rule: FieldRule,
    model: Model,
    population: Population,
    blank: Json,
    *,
    has_a_name: bool,
) -> Expression | None:
    """None where the member is more likely required."""
    field = rule.field
    if is_naming(member) or field == model.type[population.type].id_field:
        return None
    values = population.values(field)
    views = [view for view in model.views if view.type == population.type and field in view.fields]
    if len(values) < len(population.initial) and any(field not in view.required for view in views):
        return Assumption(Omitted(), BLANK_DEFAULT)
    is_plain_text = type(sent) is str and rule.rule == "echo" and None not in values
    is_remark = bool(set(words.words(member)) & REMARK_WORDS) and (
        has_a_name or member.lower() == "description"
    )
    if is_plain_text and ("" in values or is_remark):
        shows_empty_text = any("" in row.values() for row in population.rows)
        is_doubtful = (blank is None and "" in values) or (blank == "" and not shows_empty_text)
        return assumed(constant(blank), DOUBTFUL_BLANK if is_doubtful else BLANK_DEFAULT)
    if empty := [value for value in values if value in EMPTY and type(value) is not bool]:
        return Assumption(Constant(None if None in empty else empty[0]), BLANK_DEFAULT)
    is_container = type(sent) in (list, dict) and all(type(value) is type(sent) for value in values)
    if is_container and rule.rule in ("echo", "each"):
        if type(sent) is list and len(values) >= _TELLING and member.lower() not in ("tags", "labels"):
            # No entity is without: rows such as an order's lines are needed, and others have a default.
            return None if dict in map(type, sent) else assumed(Constant([]), DOUBTFUL_BLANK)
        return Assumption(Omitted() if blank is ABSENT else Constant(type(sent)()), BLANK_DEFAULT)
    return _the_usual(field, values, model, population)


def blank_for(sent: Json, blank: Json) -> Expression | None:
    """For a member that is known to be optional: how the application would store none."""
    return Assumption(constant(blank), BLANK_DEFAULT) if type(sent) is str or blank != "" else None


def _the_usual(field: str, values: Sequence[Json], model: Model, population: Population) -> Expression | None:
    link = population.link(field)
    # A reference to something that users make, such as a project, has no usual value; a priority has.
    is_made = link is not None and any(
        plan.type == link.target and plan.effect == "create" for plan in model.writes
    )
    if not values or is_made:
        return None
    value, count, runner_up = population.commonest(values)
    is_setting = type(value) is bool or link is not None or bool(population.choices(field))
    if count <= max(runner_up, 1) or not (is_setting or count * 2 > len(values)):
        return None
    return assumed(Constant(value), BLANK_DEFAULT if value is False else "default: the usual value")


def with_default(rule: FieldRule, default: Expression | None) -> FieldRule:
    if isinstance(default, Assumption):
        return replace(rule, otherwise=default.of, otherwise_assumption=default.kind)
    return replace(rule, otherwise=default)
