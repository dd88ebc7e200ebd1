"""What follows from a task's expected changes, read from its reference solution and the model's links."""

from collections.abc import Iterable, Iterator

from rea.model.model import Model
from rea.rules.expression import Constant
from rea.rules.templates import token_spans
from rea.tasks.goals import goal
from rea.tasks.portable.diff import Change, contents, without
from rea.tasks.portable.patterns import MISSING, matches, operator_of, overlaps, value_at
from rea.tasks.provenance import inputs_of, made_up, served_plans, stored_rules
from rea.tasks.rehearsal import Outcome, Rehearsal
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject

_OPEN_ENDED = ("$any", "$contains", "$one_of")


class Consequences:
    """A value that follows is held to the reference's, unless another good run could make it otherwise."""

    def __init__(self, rehearsal: Rehearsal, ignored: dict[str, list[str]], goals: list[JsonObject]) -> None:
        self._outcomes, self._ignored, self._goals = rehearsal.outcomes, ignored, goals
        self._model = rehearsal.twin.model
        self._final = contents(rehearsal.state)
        self._made_up = rehearsal.made_up_values()
        self._is_open_ended = any(
            goal["free"]
            or any(operator_of(value) in _OPEN_ENDED for _, value in pointers.walk(goal["values"]))
            for goal in goals
        )

    def allowances(self) -> Iterator[JsonObject]:
        """The changes, beside those expected, that the expected ones bring about."""
        for outcome in self._outcomes:
            for change in outcome.indirect:
                yield self._allowing(change, change.pointers, [])
            for change in outcome.direct:
                if following := self._following(outcome, change):
                    made = [outcome.plan.pointer + at for at in made_up(outcome.plan)]
                    yield self._allowing(change, following, made)

    def defaults(self) -> Iterator[tuple[JsonObject, JsonObject]]:
        """Each expected creation, with the values of the fields that nobody asked to set."""
        made = [(o, change) for o in self._outcomes for change in o.direct if change.verb == "create"]
        for wanted in self._goals:
            fitting = [
                pair for pair in made if wanted["verb"] == "create" and self._resembles(wanted, pair[1])
            ]
            if fitting:
                made.remove(fitting[0])
                yield wanted, self._defaults(wanted, *fitting[0])

    def _resembles(self, wanted: JsonObject, change: Change) -> bool:
        fields = self._final.get(change[1:4])
        plain = {
            at: pattern
            for at, pattern in wanted["values"].items()
            if b'"$created"' not in exact.encode(pattern)
        }
        return (
            wanted["type"] == change.type
            and (
                "{" in wanted["collection"]
                or paths.decode(wanted["collection"]) == paths.decode(change.collection)
            )
            and fields is not None
            and all(matches(pattern, value_at(fields, at), {}) for at, pattern in plain.items())
        )

    def _defaults(self, wanted: JsonObject, outcome: Outcome, change: Change) -> JsonObject:
        stated = set() if self._is_open_ended else _stated(outcome, wanted["values"])
        views = (view for view in self._model.views if view.type == change.type)
        marks = [pointers.join([field]) for view in views for field in view.read_sets]  # it may be read back
        unseen = [*self._ignored.get(change.type, []), *made_up(outcome.plan), *marks]
        first, final = without(change.after, unseen), without(self._final[change[1:4]], unseen)
        defaults: JsonObject = {}
        # A field that only a later write could add has a default too: it is absent.
        writes = (plan for plan in served_plans(self._model) if plan.type == change.type)
        for field in dict.fromkeys(rule.field for plan in writes for rule in stored_rules(plan)):
            at = pointers.join([field])
            inputs = inputs_of(outcome.plan, field) & outcome.sent
            value = value_at(final, at)
            is_open = at in unseen or overlaps(at, [*wanted["values"], *wanted["free"]])
            was_chosen = not inputs <= stated or not exact.same(value, value_at(first, at))
            if not (is_open or was_chosen or (inputs and self._varies(value))):
                defaults |= _patterns(value, at, unseen)
        return defaults

    def _following(self, outcome: Outcome, change: Change) -> list[str]:
        """Where the write changed the entity as a result of what the task expects of it."""
        identity = (change.verb, change.type, change.collection, change.id)
        ours = (
            g for g in self._goals if (g["verb"], g["type"], g["collection"], g.get("id", "")) == identity
        )
        expected = [at for wanted in ours for at in (*wanted["values"], *wanted["free"])]
        if not any(overlaps(at, expected) for at in change.pointers):
            return []
        stated = _stated(outcome, expected)
        return [
            at
            for at in change.pointers
            if not overlaps(at, expected)
            and inputs_of(outcome.plan, _field(outcome, at)) & outcome.sent <= stated
        ]

    def _allowing(self, change: Change, changed: Iterable[str], made: list[str]) -> JsonObject:
        if change.verb == "document":
            found, final = goal(change.verb, change.type, change.collection), self._final[change.type,]
        else:
            found, final = goal(*change[:3], id=change.id), self._final.get(change[1:4], MISSING)
        unseen = self._ignored.get(change.type, [])
        final = without(final, unseen)
        for at in changed:
            value = value_at(final, at)
            if self._is_open_ended or overlaps(at, made) or self._varies(value):
                found["free"].append(at)
            else:
                found["values"] |= _patterns(value, at, unseen)
        return found

    def _varies(self, value: Json) -> bool:
        return any(
            exact.same(leaf, made) or (type(leaf) is str and token_spans(leaf, exact.spell(made)))
            for _, leaf in pointers.leaves([value])
            for made in self._made_up
        )


def of_allowed(model: Model, allowed: list[JsonObject]) -> Iterator[JsonObject]:
    """What may follow from changes that a task allows. No reference shows it, so any value will do."""
    pending = [(found["verb"], found["type"]) for found in allowed]
    for verb, type in pending:
        for link in model.links:
            if link.holder == type and link.inverse:
                yield _any_update(link.target, link.inverse)
            if link.target == type and verb == "delete" and link.cascades:
                yield goal("delete", link.holder, "")
                pending += [] if ("delete", link.holder) in pending else [("delete", link.holder)]
            elif link.target == type and verb == "delete" and link.many:
                yield _any_update(link.holder, link.field)


def of_reading(model: Model, expected: list[JsonObject]) -> Iterator[JsonObject]:
    """Looking around is free, even where a read leaves a mark, unless the task is about that mark."""
    for view in model.views:
        asked = [at for found in expected if found["type"] == view.type for at in found["values"]]
        for field, mark in view.read_sets.items():
            if overlaps(at := pointers.join([field]), asked):
                continue
            if isinstance(mark, Constant):
                yield goal("update", view.type, "", values={at: mark.value})
            else:
                yield _any_update(view.type, field)


def _any_update(type: str, field: str) -> JsonObject:
    return goal("update", type, "", free=[pointers.join([field])])


def _field(outcome: Outcome, at: str) -> str:
    return next(iter(pointers.split(at.removeprefix(outcome.plan.pointer))), "")


def _stated(outcome: Outcome, expected: Iterable[str]) -> set[str]:
    """The inputs that the expected values rest on, and the parameters that say where."""
    found = {name for at in expected for name in inputs_of(outcome.plan, _field(outcome, at))}
    return found | {name for name in outcome.sent if name.startswith("{") and outcome.plan.effect != "create"}


def _patterns(value: Json, at: str, unseen: list[str]) -> JsonObject:
    """By pointer, what asks for this value, from which the unseen places have been taken."""
    if value is MISSING:
        return {at: {"$absent": True}}
    if not overlaps(at, unseen):
        return {at: {"$exactly": value} if type(value) is dict else value}
    if type(value) is dict:
        inside = (_patterns(member, at + pointers.join([name]), unseen) for name, member in value.items())
        return {place: pattern for found in inside for place, pattern in found.items()}
    return {} if type(value) is list and {} in value else {at: value}
