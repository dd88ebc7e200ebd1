"""What the accepted calls and the entities show of each member that a tool might be sent."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rea.engine.predicates import objects_in
from rea.learn.hints.errors import PERSON_WORDS
from rea.learn.hints.fields import ENUM_WORDS
from rea.learn.resources.nouns import names_type, noun_of
from rea.learn.search.samples import Population
from rea.learn.writes.members import EMPTY, echo_of
from rea.learn.writes.rejections.attempts import Attempts
from rea.learn.writes.rejections.complaints import spellings
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.inputs import Sent
from rea.rules.references import Related
from rea.rules.structures import Table, case_of
from rea.values import exact, paths, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_DAY = r"\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])([T ].*)?"
_NUMERIC = r"\s*[-+]?[\d.]*(e\d+)?\s*"
# By form: what every known value matches, and what text must match to have any chance of being taken.
FORMS = {
    "email": (r"[^@\s]+@[^@\s]+\.\w+", r"([^@\s]+@[^@\s]+)?"),
    "url": (r"https?://\S+", r"(\w+://\S+)?"),
    "date": (r"\d{4}-\d\d-\d\d", f"({_DAY})?"),
    "datetime": (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*", f"({_DAY})?"),
    "time": (r"\d\d:\d\d(:\d\d(\.\d+)?)?", r"(\d\d?:\d\d.*)?"),
    "uuid": (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", r"([0-9a-fA-F-]{32,36})?"),
    "colour": (r"#[0-9a-fA-F]{6}", r"(#?[0-9a-fA-F]{3,8})?"),
    "decimal": (r"-?\d+\.\d+", _NUMERIC),
}
# Text that a lenient application reads as a value of another type.
SPELLINGS = {
    "integer": _NUMERIC,
    "number": _NUMERIC,
    "boolean": r"(?i)(true|false|yes|no|on|off|null|[tfyn01])?",
    "array": "",
}
_MOST_CHOICES = 12


@dataclass(frozen=True)
class Profile:
    name: str
    field: str  # that stores it, if one does
    sent: tuple[Json, ...]  # in accepted calls
    held: tuple[Json, ...]  # by entities, at any time
    refers_to: tuple[str, str] | None = None  # a type, and its field
    may_refer_to: tuple[tuple[str, str], ...] = ()  # those whose ids its values resemble
    repeats: bool = False  # two entities have one value
    is_shared: bool = False  # even in one collection
    parts: tuple["Profile", ...] = ()  # of the objects that it was sent

    @cached_property
    def values(self) -> list[Json]:
        """All that are known to be valid, less the empty ones."""
        return [value for value in (*self.sent, *self.held) if value not in EMPTY]

    @cached_property
    def spellings(self) -> tuple[str, ...]:
        elements = (one for value in self.values for one in (value if type(value) is list else [value]))
        return tuple(dict.fromkeys(exact.spell(one) for one in elements if type(one) in (str, int, float)))

    @cached_property
    def type(self) -> str:
        """A JSON type, `integer`, one of `FORMS`, or nothing where the values differ."""
        types, texts = set(map(type, self.values)), [value for value in self.values if type(value) is str]
        for form, (pattern, _) in FORMS.items():
            others = {int, float} if form == "decimal" else set()
            if texts and types <= {str, *others} and all(re.fullmatch(pattern, text) for text in texts):
                return form
        kinds = set(map(exact.kind_of, self.values))
        return "integer" if types == {int} else kinds.pop() if len(kinds) == 1 else ""

    @property
    def is_text(self) -> bool:
        return self.type == "string" or self.type in FORMS

    @property
    def is_ever_empty(self) -> bool:
        return any(value in EMPTY for value in (*self.sent, *self.held))

    @property
    def is_reference(self) -> bool:
        """Also where the recording never lists what it refers to."""
        said = words.words(self.name)
        is_named_so = (len(said) > 1 and said[-1] == "id") or not PERSON_WORDS.isdisjoint(said[:1])
        return self.refers_to is not None or (is_named_so and self.type == "integer")

    @property
    def is_named_as_choice(self) -> bool:
        return not ENUM_WORDS.isdisjoint(words.words(self.name)[-1:])

    @property
    def has_few_values(self) -> bool:
        count = len(self.spellings)
        repeats = self.is_named_as_choice or (
            count * 2 <= len(self.values) and (self.repeats or not self.field)
        )
        return self.type in ("string", "integer", "array") and 0 < count <= _MOST_CHOICES and repeats


def writes_fields(plan: WritePlan, model: Model) -> bool:
    """A create, or an update at the entity's own path; not an action. It may be withheld."""
    tool = model.tool[plan.tool]
    at_item = plan.effect == "update" and paths.ends_in_parameter(tool.path_template)
    return plan.effect == "create" or (at_item and tool.method != "DELETE")


def profiles_of(
    own: Attempts, siblings: Sequence[Attempts], populations: Mapping[str, Population]
) -> dict[str, Profile]:
    """`siblings` are the tools that take the same members, with this one."""
    sent: dict[str, list[Json]] = {}
    for attempts in (own, *(other for other in siblings if other is not own)):
        for attempt in attempts.accepted:
            for name, value in attempt.body.items():
                sent.setdefault(name, []).append(value)
    population = populations.get(own.plan.type)
    rows = population.rows if population else []
    shown = dict.fromkeys(name for row in rows for name in row)
    tried = (name for attempt in own.rejected for name in attempt.body)
    unsent = [name for name in shown if population and name != population.id_field and siblings]
    plans = [own.plan, *(other.plan for other in siblings)]
    found = {}
    for name in dict.fromkeys((*sent, *own.plan.members, *unsent, *tried)):
        echo = next(filter(None, (echo_of(name, plan.rules) for plan in plans)), None)
        field = echo.field if echo else name if name in shown else ""
        held = [row[field] for row in rows if field in row and (echo or type(row[field]) is not dict)]
        tables = (r.value for plan in plans for r in plan.rules if r.when_sent == (name,))
        known = (table for table in tables if isinstance(table, Table) and isinstance(table.of, Sent))
        held += [exact.parse(case) for table in known for case in table.cases if case != case_of(ABSENT)]
        profile = Profile(name, field, tuple(sent.get(name, ())), tuple(held))
        covering = list(_covering(profile, population, populations))
        found[name] = dataclasses.replace(
            profile,
            refers_to=_linked(profile, plans, population)
            or _named(profile, [place for place, _ in covering]),
            may_refer_to=tuple(place for place, share in covering if share >= 0.5 or profile.is_text),
            repeats=bool(population and not population.is_distinct(field)),
            parts=_parts(profile, populations),
            is_shared=bool(population and name in sent and population.is_shared(field)),
        )
    return found


def _parts(profile: Profile, populations: Mapping[str, Population]) -> tuple[Profile, ...]:
    sent, held = (
        [one for value in values for one in objects_in(value)] for values in (profile.sent, profile.held)
    )
    parts = []
    for name in dict.fromkeys(name for one in sent for name in one):
        part = Profile(
            name, "", tuple(one.get(name) for one in sent), tuple(one[name] for one in held if name in one)
        )
        covering = [place for place, _ in _covering(part, None, populations)]
        parts.append(dataclasses.replace(part, refers_to=_named(part, covering)))
    return tuple(parts)


def _linked(profile: Profile, plans: Sequence[WritePlan], own: Population | None) -> tuple[str, str] | None:
    name = profile.name
    for plan in plans:
        rules = (rule.value for rule in plan.rules if rule.when_sent == (name,))
        related = next(((rule.type, rule.key) for rule in rules if isinstance(rule, Related)), None)
        if found := (plan.members[name].refers_to if name in plan.members else None) or related:
            return found
    link = own.link(profile.field) if own else None
    return (link.target, link.key) if link and not link.member else None


def _covering(
    profile: Profile, own: Population | None, populations: Mapping[str, Population]
) -> Iterator[tuple[tuple[str, str], float]]:
    """Each type and field that has all the member's values, and what share of the field's they are."""
    if profile.sent and profile.spellings and not profile.is_named_as_choice:
        for type, other in populations.items():
            for key in dict.fromkeys((other.id_field, "slug")):
                held = {exact.spell(row[key]) for row in other.rows if key in row}
                if other is not own and held.issuperset(profile.spellings):
                    yield (type, key), len(profile.spellings) / len(held)


def _named(profile: Profile, covering: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
    said = words.squash(spellings(profile.name)["stem"])
    return next(
        (
            (type, key)
            for type, key in covering
            if names_type(profile.name, type) or said == words.singular(words.squash(noun_of(type)))
        ),
        None,
    )
