"""A world as an agent can come to know it: tables of rows, each with the calls that show it."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from random import Random

from rea.engine.environment import Environment
from rea.errors import Refusal
from rea.model.state import Entity
from rea.tasks.generation.hard.columns import Column, Shown, columns_of, keys_of
from rea.tasks.generation.hard.listing import PAGE_SIZE, Listing, listing_of
from rea.tasks.generation.hard.offers import offered_pages
from rea.tasks.generation.hard.scopes import Scope, scopes_of
from rea.tasks.generation.naming import TITLES, folded
from rea.tasks.generation.stage import Stage
from rea.tasks.generation.wording import is_plain
from rea.tasks.provenance import made_up, marked_places, served_plans
from rea.values import exact, pointers
from rea.values.english import in_words, literal, many

_MOST_SCOPES = 4  # of one type
_FEWEST_GROUPS = 3
_NAMES = ("title", "subject", "label", "name")
_WORDY = re.compile(
    r"(?!.*[a-z][A-Z].*[a-z][A-Z])(?!.*\d.*[A-Za-z].*\d).*[A-Za-z]{3}.*"
)  # no token, and no number


class Table:
    def __init__(self, stage: Stage, twin: Environment, scope: Scope, listing: Listing) -> None:
        model, self.scope, self.listing = twin.model, scope, listing
        self.reads = offered_pages(twin, listing.pages)
        held = {row.id: row for row in scope.rows(twin)}
        numbers = [int(id) for id in held if id.isdecimal()]
        self.has_counted_ids = len(numbers) == len(held) and max(numbers) - min(numbers) < 10 * len(held)
        self.rows = [held.pop(id) for id in listing.shown if id in held]
        self.hidden = list(held.values())  # the rows that no tested call lists
        self.noun = stage.names.noun[scope.type]
        self.nouns = many(self.noun)
        self.id_field = model.type[scope.type].id_field
        self._shows: dict[str, bool] = {}
        self._shown = Shown(listing.pagers[0].view, self.rows, listing.shown)
        # What the application makes up would be another value in the real one.
        plans = [plan for plan in served_plans(model) if plan.type == scope.type]
        chosen = {input.place for write in stage.writes if write.plan in plans for input in write.inputs}
        made = {at for plan in plans for at in made_up(plan)} - chosen
        passed_over = [*stage.ignored.get(scope.type, ()), *marked_places(model, scope.type), *made]
        self.columns = columns_of(model, self.rows, self._shown, passed_over)

    @cached_property
    def standing(self) -> Column | None:
        """The column whose one value sets the listed rows apart from the hidden ones."""
        for column in self.columns if self.hidden else ():
            listed = {repr(column.of(row)) for row in self.rows}
            is_apart = not any(repr(column.of(row)) in listed for row in self.hidden)
            is_known = not any(column.at in (*row.unknown, *row.assumed) for row in self.hidden)
            if column.kind == "category" and len(listed) == 1 and is_apart and is_known:
                return column
        return None

    @cached_property
    def title(self) -> Column:
        """What rows are called by: a text that few share, or else the id."""
        own = Column(pointers.join([self.id_field]), in_words(self.id_field), "text")
        texts = [column for column in self.columns if column.kind == "text"]
        for column in sorted(texts, key=lambda c: (*TITLES, c.name).index(c.name)):
            is_title = column.name in TITLES or column.name.endswith((" name", " title", "email"))
            is_rival = column.name not in _NAMES and self._has_wordy_ids
            if (
                is_title
                and not is_rival
                and len({column.of(row) for row in self.rows}) > len(self.rows) * 0.7
            ):
                return column
        return own

    @cached_property
    def _has_wordy_ids(self) -> bool:
        return sum(bool(_WORDY.fullmatch(row.id)) for row in self.rows) > len(self.rows) * 0.7

    @property
    def has_own_titles(self) -> bool:
        """Whether rows are called by something that a person chose."""
        return self.title in self.columns

    @cached_property
    def goes_by_name(self) -> bool:
        """Whether a title alone says which row is meant, with no word about its field."""
        return self.title.name in _NAMES or (
            self.title.at == pointers.join([self.id_field]) and self._has_wordy_ids
        )

    def called(self, row: Entity) -> str:
        """`"bug"`, or `with the login "ada"`."""
        title = literal(self.title.of(row))
        return title if self.goes_by_name else f"with the {self.title.name} {title}"

    @cached_property
    def titled(self) -> dict[str, Entity]:
        """By title, the rows that alone have theirs."""
        titles = [(self.title_of(row), row) for row in (*self.rows, *self.hidden)]
        counts = Counter(folded(title) for title, _ in titles)
        fit = (
            pair for pair in titles[: len(self.rows)] if is_plain(pair[0]) and any(map(str.isalnum, pair[0]))
        )
        return {title: row for title, row in fit if counts[folded(title)] == 1}

    def title_of(self, row: Entity) -> str:
        value = self.title.of(row)
        return "" if value is None else exact.spell(value)

    def is_titled(self, row: Entity) -> bool:
        return self.title_of(row) in self.titled

    @cached_property
    def lookalikes(self) -> dict[str, Entity]:
        """By id, a row whose title is that row's and a little more, or the other way round."""
        found: dict[str, Entity] = {}
        titles = sorted(title for title in self.titled if not title.isdecimal())
        for shorter, longer in pairwise(titles):
            if longer.startswith(shorter):
                found[self.titled[shorter].id] = self.titled[longer]
                found.setdefault(self.titled[longer].id, self.titled[shorter])
        return found

    @cached_property
    def first_page(self) -> list[Entity]:
        """What an agent has seen if it reads no further. It may ask for a larger page than the reference."""
        return self.rows[: PAGE_SIZE if len(self.rows) > PAGE_SIZE else len(self.listing.pages[0].rows)]

    @cached_property
    def telling(self) -> list[Column]:
        """The columns in which rows differ."""
        return [column for column in self.columns if len({repr(column.of(row)) for row in self.rows}) > 1]

    @cached_property
    def groupings(self) -> list[Column]:
        """The columns that sort the rows into several groups, each of which has a name."""

        def is_fit(column: Column) -> bool:
            keys = [key for row in self.rows for key in keys_of(column, row)]
            return all(type(key) is str for key in keys) and _FEWEST_GROUPS <= len(set(keys)) < len(keys)

        return [c for c in self.telling if (c.link or c.kind in ("category", "tags")) and is_fit(c)]

    def is_shared(self, column: Column, fewest: int = 1) -> bool:
        """Whether some rows have a value in common, so that others may; and there are so many values."""
        held = [repr(value) for row in self.rows if (value := column.of(row)) is not None]
        return fewest <= len(set(held)) < len(held)

    def shows(self, at: str) -> bool:
        if at not in self._shows:
            self._shows[at] = self.column_at(at) is not None or self._shown.shows(at)
        return self._shows[at]

    def pages_up_to(self, row: Entity) -> int:
        shown = self.listing.shown[row.id]
        pages = enumerate(self.listing.pages, 1)
        return next(number for number, page in pages if any(one is shown for one in page.rows))

    def column_at(self, place: str) -> Column | None:
        """A reference is also found by the place of its key."""
        return next(
            (c for c in self.columns if c.at == place or (c.link and place.startswith(f"{c.at}/"))), None
        )


def table_of(stage: Stage, twin: Environment, scope: Scope) -> Table | None:
    """None unless an agent can know which rows there are."""
    listing = listing_of(twin, scope, may_assume=stage.may_assume)
    if not (listing and listing.shown and scope.rows(twin)):
        return None
    try:
        table = Table(stage, twin, scope, listing)
    except Refusal:
        return None
    return table if not table.hidden or table.standing else None


class Tables:
    def __init__(self, stage: Stage, twin: Environment) -> None:
        self.stage, self.twin = stage, twin
        scopes = (scope for type in twin.model.type for scope in scopes_of(twin, type)[:_MOST_SCOPES])
        self.by_scope = {scope: table for scope in scopes if (table := table_of(stage, twin, scope))}
        self._holding = {row.key: table for table in self.by_scope.values() for row in table.rows}
        self._targets: dict[tuple[Scope, str], dict[str, Entity]] = {}

    def any_table(self, random: Random, *, is_even: bool = False) -> Table:
        """The more there is to read in one, and to ask about it, the likelier it is; unless `is_even`."""
        tables = list(self.by_scope.values())
        if is_even:
            return random.choice(tables)
        return random.choices(
            tables, [len(t.rows) * min(1 + len(t.telling), 6) * len(t.listing.pages) ** 0.5 for t in tables]
        )[0]

    def holding(self, row: Entity) -> Table | None:
        return self._holding.get(row.key)

    def targets(self, table: Table, column: Column) -> dict[str, Entity]:
        """By key, the listed rows that a reference in the table may name."""
        assert column.link
        if (table.scope, column.at) not in self._targets:
            key, place = column.link.key, (table.scope.type, table.scope.collection)
            tables = (t for t in self.by_scope.values() if t.scope.type == column.link.target)
            near = [row for t in tables for row in t.rows if key in row.fields and Stage.agree(row, *place)]
            self._targets[table.scope, column.at] = {exact.spell(row.fields[key]): row for row in near}
        return self._targets[table.scope, column.at]
