"""What follows from a task's expected changes in the same entity, read from its reference solution."""

from collections.abc import Iterable, Iterator

from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.expression import Constant
from rea.rules.references import Related
from rea.rules.templates import token_spans
from rea.tasks.followers import makings, shares_input
from rea.tasks.goals import goal
from rea.tasks.portable.diff import Change, contents, unknown_places, without
from rea.tasks.portable.patterns import MISSING, is_inside, matches, operator_of, overlaps, value_at
from rea.tasks.provenance import inputs_of, marked_places, served_plans, stored_rules
from rea.tasks.rehearsal import Outcome, Rehearsal
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject

_OPEN_ENDED = ("$any", "$contains", "$in_order", "$one_of")


class Consequences:
    """A value that follows is held to the reference's, unless another good run could make it otherwise."""

    def __init__(
        self, rehearsal: Rehearsal, solved: JsonObject, ignored: dict[str, list[str]], goals: list[JsonObject]
    ) -> None:
        self._outcomes, self._ignored, self._goals = rehearsal.outcomes, ignored, goals
        self._model = rehearsal.twin.model
        self._final = contents(solved)
        self._unknown = unknown_places(solved)
        self._made_up = rehearsal.made_up_values()

    def allowances(self) -> Iterator[JsonObject]:
        """The changes, beside those expected, that the expected ones bring about."""
        for outcome in self._outcomes:
            for change in outcome.direct:
                identity = (change.verb, change.type, change.collection, change.id)
                ours = [
                    g
                    for g in self._goals
                    if (g["verb"], g["type"], g["collection"], g.get("id", "")) == identity
                ]
                if following := _following(outcome, change, ours):
                    yield self._allowing(outcome, change, following, ours)

    def creations(self) -> Iterator[tuple[JsonObject, JsonObject]]:
        """Each expected creation, with what holds for the fields that nobody asked to set."""
        made = [(o, change) for o in self._outcomes for change in o.direct if change.verb == "create"]
        for wanted in self._goals:
            fitting = [
                pair for pair in made if wanted["verb"] == "create" and self._resembles(wanted, pair[1])
            ]
            if fitting:
                made.remove(fitting[0])
                lists = self._lists(wanted, *fitting[0])
                yield wanted, {"lists": lists, "defaults": self._defaults(wanted, *fitting[0], lists)}

    def _resembles(self, wanted: JsonObject, change: Change) -> bool:
        fields = self._final.get(change[1:4])
        plain = {at: pattern for at, pattern in wanted["values"].items() if not _uses(pattern, ["$created"])}
        return (
            wanted["type"] == change.type
            and (
                "{" in wanted["collection"]
                or paths.decode(wanted["collection"]) == paths.decode(change.collection)
            )
            and fields is not None
            and all(matches(pattern, value_at(fields, at), {}) for at, pattern in plain.items())
        )

    def _lists(self, wanted: JsonObject, outcome: Outcome, change: Change) -> JsonObject:
        """By field, the new entity's lists of its holders, as they are before any has joined."""
        links = self._model.links_of.get(change.type, ())
        naming = {link.field for link in links if link.holder == change.type}
        lists = {}
        for field in (link.inverse for link in links if link.target == change.type and link.inverse):
            is_open = overlaps(pointers.join([field]), [*_places(wanted), *outcome.made_up(change)])
            was_sent = bool(inputs_of(outcome.plan, field) & outcome.sent)
            if field in change.after and not is_open and (field in naming or not was_sent):
                lists[field] = [] if was_sent else change.after[field]
        return lists

    def _defaults(
        self, wanted: JsonObject, outcome: Outcome, change: Change, lists: JsonObject
    ) -> JsonObject:
        stated = _stated(outcome, wanted["values"])
        marks = marked_places(self._model, change.type)  # it may be read back
        unseen = [
            *self._ignored.get(change.type, []),
            *outcome.made_up(change),
            *marks,
            *self._unknown_in(change),
        ]
        first, final = without(change.after, unseen), without(self._final[change[1:4]], unseen)
        defaults: JsonObject = {}
        # A field that only a later write could add has a default too: it is absent.
        writes = (plan for plan in served_plans(self._model) if plan.type == change.type)
        for field in dict.fromkeys(rule.field for plan in writes for rule in stored_rules(plan)):
            at = pointers.join([field])
            value = value_at(final, at)
            is_open = at in unseen or field in lists or overlaps(at, _places(wanted))
            inputs = inputs_of(outcome.plan, field) & outcome.sent
            was_chosen = not inputs <= stated or not exact.same(value, value_at(first, at))
            if not (is_open or was_chosen or (inputs and self._varies(outcome.plan, at, value, [wanted]))):
                defaults |= _patterns(value, at, unseen)
        return defaults

    def _allowing(
        self, outcome: Outcome, change: Change, changed: Iterable[str], goals: list[JsonObject]
    ) -> JsonObject:
        if change.verb == "document":
            found, final = goal(change.verb, change.type, change.collection), self._final[change.type,]
        else:
            found, final = goal(*change[:3], id=change.id), self._final.get(change[1:4], MISSING)
        unseen, made = self._ignored.get(change.type, []), outcome.made_up(change)
        unknown = self._unknown_in(change)
        # What is made up in each element of a list leaves the rest of them to be held.
        unseen = [*unseen, *(at for at in made if "/*/" in at), *unknown]
        final = without(final, unseen)
        for at in changed:
            value = value_at(final, at)
            is_made_up = overlaps(at, [place for place in made if place not in unseen])
            held = _patterns(value, at, unseen)
            if (
                is_made_up
                or is_inside(at, unknown)
                or not held
                or self._varies(outcome.plan, at, value, goals)
            ):
                found["free"].append(at)
            elif at in held and (others := self._by_other_writes(outcome.plan, at, goals)):
                found["values"][at] = {"$one_of": [held[at], *({"$exactly": other} for other in others)]}
            else:
                found["values"] |= held
        return found

    def _unknown_in(self, change: Change) -> list[str]:
        """Where the entity or document is unknown at the end."""
        places = self._unknown.get((change.type,) if change.verb == "document" else change[1:4], ())
        return [at for at in places if at]

    def _varies(self, plan: WritePlan, at: str, value: Json, goals: list[JsonObject]) -> bool:
        """Whether the value follows one that the goals leave open, or holds something of a new entity's."""

        def own(places: Iterable[str]) -> list[str]:
            return [place.removeprefix(plan.pointer) for place in places if overlaps(place, [plan.pointer])]

        at = at.removeprefix(plan.pointer)
        loose = [*_using(goals, _OPEN_ENDED), *(place for wanted in goals for place in wanted["free"])]
        if shares_input(plan, at, own(loose)):
            return True
        looks_up = any(isinstance(part, Related) for part in makings(plan, at))
        return (looks_up or shares_input(plan, at, own(_using(goals, ["$created"])))) and any(
            exact.same(leaf, made) or (type(leaf) is str and token_spans(leaf, exact.spell(made)))
            for _, leaf in pointers.leaves([value])
            for made in self._made_up
        )

    def _by_other_writes(self, plan: WritePlan, at: str, goals: list[JsonObject]) -> list[Json]:
        """What the place becomes by the other actions that meet the goals' open values."""
        wanted = {place: g["values"][place] for g in goals for place in _using([g], _OPEN_ENDED)}
        found = []
        for other in served_plans(self._model) if wanted and plan.effect == "update" else ():
            rules = stored_rules(other) if (other.effect, other.type) == (plan.effect, plan.type) else []
            fixed = {rule.field: rule.value.value for rule in rules if isinstance(rule.value, Constant)}
            if all(matches(pattern, value_at(fixed, place), {}) for place, pattern in wanted.items()):
                found.append(value_at(fixed, at))
        return [value for value in found if value is not MISSING]


def of_reading(model: Model) -> Iterator[JsonObject]:
    """The marks that reading an entity may leave on it."""
    for view in model.views:
        for field, mark in view.read_sets.items():
            at = pointers.join([field])
            if isinstance(mark, Constant):
                yield goal("update", view.type, "", values={at: mark.value})
            else:
                yield goal("update", view.type, "", free=[at])


def _following(outcome: Outcome, change: Change, goals: list[JsonObject]) -> list[str]:
    """Where the write changed the entity as a result of what the task expects of it."""
    expected = [at for wanted in goals for at in _places(wanted)]
    if not any(overlaps(at, expected) for at in change.pointers):
        return []
    stated = _stated(outcome, expected)
    return [
        at
        for at in change.pointers
        if not overlaps(at, expected)
        and inputs_of(outcome.plan, _field(outcome, at)) & outcome.sent <= stated
    ]


def _places(wanted: JsonObject) -> list[str]:
    return [*wanted["values"], *wanted["free"]]


def _using(goals: list[JsonObject], operators: Iterable[str]) -> list[str]:
    return [at for wanted in goals for at, pattern in wanted["values"].items() if _uses(pattern, operators)]


def _uses(pattern: Json, operators: Iterable[str]) -> bool:
    return any(operator_of(part) in operators for _, part in pointers.walk([pattern]))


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
