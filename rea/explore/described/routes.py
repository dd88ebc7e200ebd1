"""A description's routes, added to those that the recordings and the live lists showed."""

from collections.abc import Iterable, Sequence

from rea.explore.routes import SLOT, Routes, bare, ending, noun
from rea.learn.hints.known_routes import outline_of
from rea.learn.hints.openapi.description import Api
from rea.learn.hints.openapi.operations import Operation
from rea.values import paths
from rea.values.words import singular, words

_KEYS = ("id", "number", "name", "slug", "key", "code", "title")


def templates_of(api: Api, recorded: Iterable[str], routes: Routes) -> dict[Operation, str]:
    """Each operation's template as exploring spells it, where `/repos/{owner}` may be `/repos/ada`."""
    fixed: dict[tuple[str, ...], str] = {}
    for path in recorded:
        outline, own = api.routes.outline(path), paths.split(bare(routes.template(path)))
        for depth, (described, segment) in enumerate(zip(outline, own, strict=False)):
            if described == SLOT:
                fixed.setdefault(outline[: depth + 1], segment)

    def template(operation: Operation) -> str:
        outline = outline_of(operation.template)
        spelled = (fixed.get(outline[: depth + 1], segment) for depth, segment in enumerate(outline))
        return paths.join(list(spelled)) + ending(operation.template)

    return {operation: template(operation) for operation in api.operations.values()}


def add_routes(routes: Routes, templates: dict[Operation, str]) -> None:
    """What exploring has found out stands."""
    known = set(routes.keys)
    for operation, template in templates.items():
        theirs, ours = paths.stems(operation.template), paths.split(bare(template))
        for depth in (depth for depth, segment in enumerate(ours) if segment == SLOT):
            home = paths.join(ours[:depth])
            if home not in known and (home not in routes.keys or _is_item_read(operation, ours, depth)):
                routes.keys[home] = _key(operation, theirs[depth].strip("{}"))
    for template in templates.values():
        ours = paths.split(bare(template))
        beside = (
            n for n, segment in enumerate(ours) if segment != SLOT and paths.join(ours[:n]) in routes.keys
        )
        routes.literals.update(paths.join(ours[: depth + 1]) for depth in beside)
    lists = {bare(template) for operation, template in templates.items() if operation.method == "GET"}
    made = {bare(template) for operation, template in templates.items() if operation.method == "POST"}
    # Teams are made and listed at `/orgs/{}/teams`, and each is at `/teams/{}`.
    for collection in sorted((lists & made) - routes.keys.keys()):
        homes = (home for home in sorted(routes.keys.keys() - known - lists) if SLOT not in home)
        if home := next((home for home in homes if noun(home) == noun(collection)), ""):
            routes.keys[collection], routes.homes[collection] = routes.keys[home], home
            routes.collections.setdefault(home, collection)


def _is_item_read(operation: Operation, segments: Sequence[str], depth: int) -> bool:
    return operation.method == "GET" and depth == len(segments) - 1


def _key(operation: Operation, parameter: str) -> str:
    """The field that the parameter most likely stands for. Empty leaves it to the rows."""
    fields = operation.answer.members
    is_number = parameter in operation.path and operation.path[parameter].schema.type == "integer"
    last = singular("".join(words(parameter)[-1:]))
    alike = [name for name in fields if words(name)[-1:] == (last,) and last != "id"]
    usual = ("id", "number") if is_number or last == "id" else _KEYS[2:]
    is_scalar = [name for name, field in fields.items() if field.type in ("string", "integer")]
    return next((name for name in (parameter, last, *usual, *alike) if name in is_scalar), "")
