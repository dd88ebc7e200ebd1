"""New rows for one scope, made and then aged through the twin's own writes."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from rea.engine.environment import Environment
from rea.errors import ReaError
from rea.model.state import Entity
from rea.tasks.generation.choices import ANY_SECRET, Choice, Unfit
from rea.tasks.generation.hard.invention import is_serial, marked, new_title, new_value
from rea.tasks.generation.hard.scopes import Scope, hiding_places, list_views
from rea.tasks.generation.hard.vocabulary import COPY, STALE, Theme
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.moves import aimed
from rea.tasks.generation.naming import TITLES, folded
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.generation.wording import is_plain, is_secret
from rea.tasks.portable.patterns import overlaps
from rea.tasks.task import Step
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

POLICY = "policy"  # in the titles of the rows that are meant to hold rules

_POLICIES = 6
_MOST_NAMED = 24  # of the rows that references may name, so that each is named by several
_MOST_FAILURES = 40  # in a row


class Made(Struct, frozen=True):
    """A call that built the world, and the entity that it created, if any."""

    step: Step
    created: Entity | None = None


def writes_of(stage: Stage, type: str, effect: str) -> list[Write]:
    """Those that a read confirmed, and that name what they change."""
    found = (write for write in stage.writes if (write.plan.type, write.plan.effect) == (type, effect))
    sources = ("path", "query", "body", "none")
    return [w for w in found if not w.plan.is_assumed and w.plan.address and w.plan.address.source in sources]


def tested_inputs(write: Write) -> list[Input]:
    return [input for input in write.inputs if not input.member.by_convention]


class RowMaker:
    def __init__(self, stage: Stage, twin: Environment, scope: Scope, create: Write, random: Random) -> None:
        self._stage, self._twin, self._scope, self._create, self._random = stage, twin, scope, create, random
        self._inputs, self._samples = tested_inputs(create), create.samples(scope.collection)
        self._starting = scope.rows(twin)
        self._recorded: Callable[[Write, int], list[Json]] = cache(
            lambda write, index: write.samples(scope.collection).recorded(write.inputs[index])
        )
        self._hiding = [at for view in list_views(twin, scope.type) for at in hiding_places(view)]
        self._targets: dict[tuple[str, str], list[Json]] = {}
        self._unique = [i for i in self._inputs if self._is_unique(i)]
        self._unique.sort(key=lambda input: (*TITLES, input.name).index(input.name))
        self._titles = [
            t for row in self._starting for i in self._unique[:1] if type(t := i.held_in(row.fields)) is str
        ]
        self._taken = {
            folded(i.held_in(row.fields)) for row in twin.entities(scope.type) for i in self._unique
        }
        self._ageing = self._ways_to_age()
        self._is_harmless: dict[tuple[str, str], bool] = {}  # by tool and place
        self._ids = {row.id for row in self._starting}
        self.made: list[Made] = []

    def fill(self, size: int) -> None:
        """Grow the scope towards the size."""
        count, failures = len(self._starting), 0
        while count < size and failures < _MOST_FAILURES:
            # Where the twin refuses a full row, one that keeps to its example may pass.
            arguments, title = self._arguments(count - len(self._starting), size, is_full=failures % 4 < 2)
            row = self._play(Step(self._create.tool.name, arguments), is_new=True)
            count, failures = (count + 1, 0) if row else (count, failures + 1)
            if row:
                self._titles += [title] if title else []
                self._age(row)

    def _is_unique(self, input: Input) -> bool:
        *owner, last = input.name.split() or [""]
        noun = self._stage.names.noun[self._scope.type]
        is_own_name = last in TITLES and owner[-1:] == noun.split()[-1:]  # such as "dashboard title"
        return self._samples.is_title(input) or (
            not input.target and (is_own_name or is_serial(self._seen(self._create, input)))
        )

    def _seen(self, write: Write, input: Input) -> list[Json]:
        return self._recorded(write, next(index for index, own in enumerate(write.inputs) if own is input))

    def _arguments(self, number: int, size: int, *, is_full: bool) -> tuple[Json, str]:
        theme, values, title = Theme.drawn(self._random), [], ""
        example = self._samples.example(self._inputs, self._random)
        for input, like in zip(self._inputs, example, strict=True):
            is_held = input.place and any(
                pointers.get(r.fields, input.place) is not ABSENT for r in self._starting
            )
            if not (
                input.member.required or like is not ABSENT or (is_held and is_full) or is_secret(input.name)
            ):
                continue
            if self._scope.parent_at and overlaps(input.place or "?", [self._scope.parent_at]):
                value = input.held_in(self._starting[0].fields)
            elif any(input is unique for unique in self._unique):
                value = self._title(input, theme, number, size)
                title = value if input is self._unique[0] and value is not ABSENT else title
            else:
                value = self._value(self._create, input, like, theme)
            if value is not ABSENT:
                values.append((input, value))
        return self._create.arguments(self._create.placing(self._scope.collection), values), title

    def _title(self, input: Input, theme: Theme, number: int, size: int) -> Json:
        random, noun = self._random, self._stage.names.noun[self._scope.type]
        likes = [like for like in self._seen(self._create, input) if type(like) is str] or [
            input.member.example
        ]
        is_policy = input is self._unique[0] and number < 2 * _POLICIES and size >= 16 * _POLICIES
        for attempt in range(_MOST_FAILURES if type(likes[0]) is str else 0):
            theme = replace(theme, thing=POLICY) if is_policy else theme
            title = new_title(input, noun, likes, theme, random)
            plain = [t for t in self._titles[-200:] if not t.lower().rstrip(")").endswith((*STALE, COPY))]
            if input is self._unique[0] and plain and not attempt:
                title = self._near_duplicate(title, plain, number if is_policy else -1, size)
            elif attempt > _MOST_FAILURES // 8:
                title = marked(title, str(random.randrange(2, 2 + attempt**2)))
            if folded(title) not in self._taken and is_plain(title):
                self._taken.add(folded(title))
                return title
            theme = Theme.drawn(random)
        return ABSENT

    def _near_duplicate(self, title: str, earlier: list[str], policy: int, size: int) -> str:
        """Now and then, in place of the title. A few that look like copies have no original."""
        if policy >= 0:
            return marked(earlier[-1], STALE[0]) if policy % 2 else title
        share, drawn = 0.12 if size > 2 * _MOST_NAMED else 0.22, self._random.random()
        if drawn < 2 * share:
            mark = COPY if drawn < share else self._random.choice(STALE)
            return marked(self._random.choice(earlier), mark)
        return marked(title, COPY) if drawn < 2.25 * share else title

    def _value(self, write: Write, input: Input, like: Json, theme: Theme) -> Json:
        if input.target:
            return self._reference(input)
        if input.place and overlaps(input.place, self._hiding):
            # With another value, such as that of a trashed row, no tested call might list it.
            held = [value for row in self._starting if (value := input.held_in(row.fields)) is not ABSENT]
            if len(set(map(repr, held))) > 1:
                return self._random.choice(held)
        recorded = self._seen(write, input)
        if is_secret(input.name) and "string" in input.member.types:
            return ANY_SECRET
        if like is ABSENT:
            like = self._random.choice(recorded) if recorded else input.member.example
        if like is None or not input.place:
            return ABSENT if like is None else like
        return new_value(input, like, recorded, theme, self._random)

    def _reference(self, input: Input) -> Json:
        assert input.target
        (type, key), random = input.target, self._random
        if input.target not in self._targets:
            near = [
                e
                for e in self._twin.entities(type)
                if Stage.agree(e, self._scope.type, self._scope.collection)
            ]
            keys = [entity.fields[key] for entity in near if key in entity.fields]
            is_one_each = input.place == self._create.id_at
            self._targets[input.target] = random.sample(
                keys, len(keys) if is_one_each else min(len(keys), _MOST_NAMED)
            )
        keys = self._targets[input.target]
        if not keys or (type == self._scope.type and not input.member.required):
            return [] if input.is_list else ABSENT
        weights = [1 / (rank + 4) for rank in range(len(keys))]
        chosen = random.choices(keys, weights, k=random.choice((1, 1, 2)))
        return list(dict.fromkeys(chosen)) if input.is_list else chosen[0]

    def _ways_to_age(self) -> list[tuple[Write, Input | None]]:
        """Actions, such as closing, and the inputs that only an update takes."""
        given = [input.place for input in self._inputs if input.place]
        found: dict[str, tuple[Write, Input | None]] = {}
        for write in writes_of(self._stage, self._scope.type, "update"):
            if not write.inputs and write.tool.method != "DELETE":
                found[write.tool.name] = write, None
            for input in tested_inputs(write):
                is_simple = input.place and input.mode != "remove" and (input.distance < 2 or input.target)
                if is_simple and not overlaps(input.place, given) and not self._samples.is_title(input):
                    found.setdefault(input.place, (write, input))
        return list(found.values())

    def _age(self, row: Entity) -> None:
        actions = sum(input is None for _, input in self._ageing)
        for write, input in self._ageing:
            if self._random.random() < (0.6 if input else 1 / (2 + actions)):
                row = self._update(row, write, input) or row

    def _update(self, row: Entity, write: Write, input: Input | None) -> Entity | None:
        value = self._value(write, input, ABSENT, Theme.drawn(self._random)) if input else None
        if value is ABSENT or value == [] or (input and exact.same(value, input.held_in(row.fields))):
            return None
        try:
            step = Step(write.tool.name, aimed(write, row, [Choice(input, value, "")] if input else []))
        except Unfit:
            return None
        way = write.tool.name, input.place if input else ""
        if way not in self._is_harmless:
            self._is_harmless[way] = self._keeps_values_known(row, step)
        return self._play(step, is_new=False) if self._is_harmless[way] else None

    def _keeps_values_known(self, row: Entity, step: Step) -> bool:
        trial = self._twin.fork()
        with suppress(ReaError):
            trial.answer(step.tool, step.arguments)
        after = trial.held(row.key) or row
        lost = set(after.unknown) - set(row.unknown)
        return set(after.assumed) <= set(row.assumed) and not any(
            overlaps(i.place, lost) for i in self._inputs if i.place
        )

    def _play(self, step: Step, *, is_new: bool) -> Entity | None:
        """The row as the call left it; None if the call failed, or made none in the scope."""
        try:
            answer = self._twin.answer(step.tool, step.arguments)
        except ReaError:
            return None
        if answer.status >= 300:
            return None
        row = self._twin.held(
            (self._scope.type, answer.state.get("collection", ""), answer.state.get("id", ""))
        )
        is_created = isinstance(row, Entity) and answer.state["view"] == "create" and row.id not in self._ids
        self.made.append(Made(step, row if isinstance(row, Entity) and is_created else None))
        if not isinstance(row, Entity) or is_created != is_new or not self._scope.holds(row):
            return None
        self._ids.add(row.id)
        return row
