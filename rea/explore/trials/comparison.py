"""Where the application's rows differ from the twin's, in the values that tasks rest on."""

from collections.abc import Collection, Iterable
from urllib.parse import parse_qsl

from msgspec.structs import replace

from rea.engine.environment import Environment
from rea.errors import Refusal
from rea.explore.trials.application import Application
from rea.explore.trials.identities import Disagreement
from rea.model.state import Document, Entity
from rea.tasks.generation.hard.columns import Column, keys_of
from rea.tasks.generation.hard.listing import Listing
from rea.tasks.generation.hard.tables import Table
from rea.tasks.generation.sight import item_arguments, path_values
from rea.tasks.portable.patterns import normal, overlaps, shown
from rea.values import clocks, exact, pointers
from rea.values.exact import Json

ROWS = ""  # as a place: which rows there are


class Comparison:
    def __init__(self, application: Application, twin: Environment) -> None:
        self._application, self._twin = application, twin

    def table(self, table: Table, changed: Collection[str] = ()) -> dict[str, str]:
        """By the place of each column that differs, or by `ROWS`, the first difference.

        A value that the twin only assumes is passed over, unless it is at one of the `changed` places.
        """
        scope, pagers = table.scope, table.listing.pagers
        ours = Listing.read(pagers, self._twin).shown
        if not ours:  # The twin's writes have left it no tested way to list them.
            return {}
        try:
            theirs = Listing.read(pagers, self._application).shown
            rows = [row for row in scope.rows(self._twin) if row.id in ours]
            pairs = [(row, theirs.get(self._their_id(row))) for row in rows]
        except Disagreement as fault:
            return {ROWS: str(fault)}
        if len(ours) != len(theirs) or any(other is None for _, other in pairs):
            return {
                ROWS: f"the application lists other {table.nouns} ({len(theirs)}; the twin has {len(ours)})"
            }
        found: dict[str, str] = {}
        for row, other in pairs:
            places = [
                column.at
                for column in table.columns
                if overlaps(column.at, changed) or not overlaps(column.at, row.assumed)
            ]
            found = (
                self.row(row, ours[row.id], other, set(places) - {pointers.join([table.id_field])}) | found
            )
        return found

    def entity(self, before: Entity, places: Iterable[str]) -> dict[str, str]:
        """As `table`, by the first read of the entity itself that the twin answers."""
        model = self._twin.model
        for view in model.views:
            if (view.type, view.shape) != (before.type, "item"):
                continue
            arguments = item_arguments(model, view, before)
            try:
                ours = self._twin.fork().answer(view.tool, arguments)
            except Refusal:
                continue
            theirs, row = self._application.answer(view.tool, arguments), self._twin.held(before.key)
            if (ours.status < 300) != (theirs.status < 300):
                return {ROWS: f"{view.tool} then answers {theirs.status}, and the twin {ours.status}"}
            sides = (self._application.inside(view.tool, answer, view.pointer) for answer in (ours, theirs))
            return self.row(row, next(sides), next(sides), places) if isinstance(row, Entity) else {}
        return {}

    def document(self, document: Document, places: Iterable[str]) -> dict[str, str]:
        tool = self._twin.model.tool[document.tool]
        path, _, query = document.path.partition("?")
        arguments = dict(zip(tool.params, path_values(tool.path_template, path), strict=True))
        answer = self._application.answer(tool.name, arguments | dict(parse_qsl(query)))
        theirs = self._application.inside(tool.name, answer, "")
        pairs = ((at, pointers.get(document.value, at), pointers.get(theirs, at)) for at in places)
        return {at: _difference(document.path, at, a, b) for at, a, b in pairs if not _are_same(a, b)}

    def row(self, row: Entity, ours: Json, theirs: Json, places: Iterable[str]) -> dict[str, str]:
        """`ours` and `theirs` are the row as one tool shows it on either side."""
        if type(ours) is not dict or type(theirs) is not dict:
            return {}
        links = {link.field: link for link in self._twin.model.links_of[row.type] if link.holder == row.type}
        found = {}
        for at in places:
            a, b = pointers.get(ours, at), pointers.get(theirs, at)
            if overlaps(at, row.unknown) or (a is pointers.ABSENT and pointers.get(row.fields, at) is not a):
                continue
            if link := links.get(pointers.split(at)[0]):
                column, under = Column(at, "", "reference", link), path_values(row.type, row.collection)
                a, b = (keys_of(column, replace(row, fields=side)) for side in (ours, theirs))
                a = [self._application.identities.theirs((link.target, link.key), key, under) for key in a]
            if not _are_same(a, b):
                found[at] = _difference(f"{row.id} in {row.collection}", at, a, b)
        return found

    def _their_id(self, row: Entity) -> str:
        target = row.type, self._twin.model.type[row.type].id_field
        return exact.spell(self._application.identities.theirs(target, row.id, path_values(*row.key[:2])))


def _are_same(ours: Json, theirs: Json) -> bool:
    """No task tells a missing value from an empty one."""
    ours, theirs = (None if side is pointers.ABSENT or side in ("", []) else side for side in (ours, theirs))
    return bool(normal(ours) == normal(theirs)) or clocks.same_instant(ours, theirs)


def _difference(subject: str, at: str, ours: Json, theirs: Json) -> str:
    a, b = ("nothing" if side is pointers.ABSENT else shown(side) for side in (ours, theirs))
    return f"{subject} has {at[1:]} = {b} in the application, and {a} in the twin"
