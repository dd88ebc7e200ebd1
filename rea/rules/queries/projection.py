"""An argument that chooses the members of each listed row."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from rea.rules.queries.arguments import Arguments, BadArgument
from rea.values.exact import MAX_DEPTH, Json, JsonObject


def names_in(texts: Sequence[str]) -> list[str]:
    return [part.strip() for text in texts for part in text.split(",") if part.strip()]


class Projection(Struct, frozen=True, omit_defaults=True):
    name: str
    always: tuple[str, ...] = ()  # members shown whether asked for or not
    drops: bool = False  # the argument names what to leave out
    adds: bool = False  # it may name members that are not shown without it

    def widened(self, arguments: Arguments, row: JsonObject, shown: JsonObject) -> JsonObject:
        asked = names_in(arguments.get(self.name, ())) if self.adds else []
        if unknown := next((name for name in asked if name not in row), None):
            raise BadArgument(self.name, f"names `{unknown}`, which the recording did not show for every row")
        return {name: row[name] for name in asked} | shown if asked else shown

    def shaper(self, arguments: Arguments) -> Callable[[JsonObject], JsonObject]:
        names = names_in(arguments.get(self.name, ()))
        if odd := next((name for name in names if name != "*" and set(name) & set("*():")), None):
            raise BadArgument(self.name, f"supports member names joined by commas, not `{odd}`")
        if self.drops:
            return lambda row: {key: value for key, value in row.items() if key not in names}
        if not names or "*" in names:
            return lambda row: row
        paths = [name.split(".", MAX_DEPTH) for name in (*names, *self.always)]
        return lambda row: _keep(row, paths)

    def describe(self) -> str:
        always = f"; {', '.join(self.always)} always show" if self.always else ""
        return f"The members to {'leave out' if self.drops else 'show'}, joined by commas{always}."


def _keep(value: Json, paths: list[list[str]]) -> Json:
    if type(value) is list:
        return [_keep(item, paths) for item in value]
    if type(value) is not dict or [] in paths:
        return value
    below = {key: [path[1:] for path in paths if path[0] == key] for key in value}
    return {key: _keep(member, below[key]) for key, member in value.items() if below[key]}
