"""A task's changes, checked against its twin and spelled out as the goals that the grader reads."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import NoReturn

from rea.errors import BadInput
from rea.rules.expression import quoted
from rea.tasks.followers import followers
from rea.tasks.members import Shapes
from rea.tasks.portable.patterns import is_inside, matches, operator_of, places, value_at
from rea.tasks.start import Start
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject

_MEMBERS = {
    "create": {"fields", "free", "as"},
    "update": {"id", "where", "fields", "free"},
    "delete": {"id", "where"},
    "document": {"fields", "free"},
}
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def goal(verb: str, type: str, collection: str, **members: Json) -> JsonObject:
    return {"verb": verb, "type": type, "collection": collection, "values": {}, "free": [], **members}


class Resolver:
    """Raises `BadInput`, with a JSON pointer, for whatever a task names that its twin lacks."""

    def __init__(self, start: Start) -> None:
        self._model, self._start, self._state = start.twin.model, start, start.state
        self._created: dict[str, str] = {}  # types, by the name that the task gave the entity
        self._fields: dict[str, list[str]] = {}  # by type
        self._patterns: list[tuple[str, JsonObject, str]] = []  # a type, a pattern, its place in the task

    def expected(self, changes: Iterable[JsonObject]) -> list[JsonObject]:
        return [
            found
            for index, change in enumerate(changes)
            for found in self._goals(change, f"/expect/{index}", is_expected=True)
        ]

    def allowed(self, changes: Iterable[JsonObject]) -> list[JsonObject]:
        return [
            found
            for index, change in enumerate(changes)
            for found in self._goals(change, f"/allow/{index}", is_expected=False)
        ]

    def check_members(self, solved: JsonObject) -> None:
        """Look inside the values of the changes so far. The reference's state may have members of its own."""
        shapes = Shapes(self._model, self._state, solved)
        for type, pattern, at in self._patterns:
            for fault in shapes.faults(type, pattern, at):
                _fault(*fault)

    def _goals(self, change: JsonObject, at: str, *, is_expected: bool) -> Iterator[JsonObject]:
        verb = next(verb for verb in _MEMBERS if verb in change)
        for name in sorted(change.keys() - {verb} - _MEMBERS[verb]):
            _fault(f"{at}/{name}", f"has no meaning beside `{verb}`")
        if is_expected and verb in ("update", "document") and "fields" not in change:
            _fault(at, "needs `fields`, the values that are expected")
        if verb == "document":
            type = collection = self._document(change[verb], f"{at}/{verb}")
        else:
            type, collection = self._collection(change[verb], f"{at}/{verb}")
        if type not in self._fields:
            self._fields[type] = self._fields_of(type)
        known = self._fields[type]
        for member in ("where", "fields", "free"):
            for name in change[member] if isinstance(change.get(member), dict | list) else ():
                _require_among(name, known, f"{at}/{member}", "field", type)
        self._check_references(change.get("fields"), f"{at}/fields")
        self._patterns += [(type, change[n], f"{at}/{n}") for n in ("where", "fields") if n in change]

        values = dict(places(change.get("fields", {})))
        free = change.get("free", not is_expected and not values)
        free = [""] if free is True else [pointers.join([name]) for name in free or ()]
        found = goal(verb, type, collection, values=values, free=free)
        # What follows from an expected value is taken from the reference. Nothing shows it for the rest.
        loose = [] if free == [""] else [*free, *(() if is_expected else values)]
        if following := followers(self._model, verb, type, loose):
            found |= {"free": [*free, *following]} if verb == "create" else {"follows": following}
        if "as" in change:
            if not is_expected or change["as"] in self._created:
                _fault(f"{at}/as", "must name one expected entity, and no other")
            self._created[change["as"]] = type
            found["as"] = change["as"]
        if verb in ("update", "delete") and (is_expected or change.keys() & {"id", "where"}):
            for entity in self._entities(change, type, collection, at, only_one=is_expected):
                yield found | {"collection": entity["collection"], "id": entity["id"]}
        else:
            yield found

    def _document(self, path: str, at: str) -> str:
        _require_among(path, [held["path"] for held in self._state["documents"]], at, "document", "the twin")
        return path

    def _collection(self, path: str, at: str) -> tuple[str, str]:
        """The type, and the path with `{}` for each parameter that may have any value."""
        fitting = [type for type in self._model.type if paths.match(type, path) is not None]
        if not fitting:
            _require_among(path, self._model.type, at, "type", "the twin")
        type = min(fitting, key=lambda type: len(paths.parameters(type)))
        spelled = []
        for value in paths.match(type, path) or ():
            slot = _PLACEHOLDER.fullmatch(value)
            if slot is None:
                value = paths.encode(paths.decode(value))
            elif slot[1] in paths.parameters(type) and slot[1] not in self._created:
                value = "{}"
            else:
                self._check_reference(slot[1], at)
            spelled.append(value)
        return type, paths.fill(type, spelled)

    def _fields_of(self, type: str) -> list[str]:
        model = self._model
        documents = [held for held in self._state["documents"] if held["path"] == type]
        names = self._start.members_of(type).copy()
        tools = [document["tool"] for document in documents]
        for plan in (branch for write in model.writes for branch in write.branches):
            if plan.type == type or (plan.document_tool in tools and not plan.pointer):
                names.update(rule.field for rule in plan.rules)
        return sorted(names)

    def _check_references(self, fields: Json, at: str) -> None:
        for pointer, value in pointers.walk(fields):
            if operator_of(value) == "$created" and "/$exactly" not in pointer:
                self._check_reference(value["$created"], at + pointer)

    def _check_reference(self, reference: str, at: str) -> None:
        name, _, field = reference.partition(".")
        if name not in self._created:
            _fault(at, f"refers to {quoted(name)}, but no earlier `create` has that name in `as`")
        if field:
            _require_among(field, self._fields_of(self._created[name]), at, "field", self._created[name])

    def _entities(
        self, change: JsonObject, type: str, collection: str, at: str, *, only_one: bool
    ) -> list[JsonObject]:
        if not change.keys() & {"id", "where"}:
            _fault(at, "needs `id` or `where`, to say which entity")
        named = self._start.with_id(exact.spell(change["id"])) if "id" in change else self._state["entities"]
        candidates = [
            entity
            for entity in named
            if entity["type"] == type
            and paths.related(paths.split(collection), paths.split(entity["collection"]))
        ]
        found = [
            e for e in candidates if "where" not in change or _is_chosen(change["where"], e, f"{at}/where")
        ]
        if not found:
            _fault(at, f"matches no entity of {collection} in the starting state")
        if only_one and len(found) > 1:
            ids = ", ".join(quoted(entity["id"]) for entity in found[:5])
            _fault(at, f"matches {len(found)} entities ({ids}), and must match one")
        return found


def _is_chosen(where: JsonObject, entity: JsonObject, at: str) -> bool:
    wanted = dict(places(where))
    unknown = [place for place in wanted if is_inside(place, entity.get("unknown", ()))]
    if not all(matches(wanted[p], value_at(entity["fields"], p), {}) for p in wanted.keys() - unknown):
        return False
    if unknown:
        _fault(
            at,
            f"the twin does not know {unknown[0][1:]} of {quoted(entity['id'])}, so it may or may not match",
        )
    return True


def _require_among(name: str, known: Iterable[str], at: str, kind: str, owner: str) -> None:
    known = list(known)
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        hint = (
            f"did you mean {quoted(close[0], 200)}?"
            if close
            else f"it has: {', '.join(known[:40]) or 'none'}"
        )
        _fault(at, f"{owner} has no {kind} {quoted(name, 200)}; {hint}")


def _fault(at: str, problem: str) -> NoReturn:
    raise BadInput(f"{at}: {problem}", "invalid_task")
