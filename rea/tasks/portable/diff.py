"""What differs between two states: entities created, updated and deleted, and documents changed."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rea.tasks.portable.patterns import MISSING, below, normal, overlaps, steps_of


class Change(NamedTuple):
    verb: str  # "create", "update", "delete" or "document"
    type: str  # a document's is its path
    collection: str  # likewise
    id: str
    before: Any  # the fields, or the document's value
    after: Any
    pointers: tuple[str, ...] = ()  # where an updated entity or a document differs


def state_diff(
    before: dict[str, Any],
    after: dict[str, Any],
    ignored: dict[str, list[str]],
    recreated: Iterable[Iterable[str]] = (),
    ordered: dict[str, list[str]] | None = None,
) -> list[Change]:
    """The changes from one `rea_state` to another, in an order that depends on neither's.

    Args:
        ignored: By type or document path, the pointers that never count. `*` stands for each element.
        recreated: The type, collection and id of entities that are in both, but are not the same one.
        ordered: As `ignored`, the pointers to lists whose order counts.
    """
    old, new = contents(before), contents(after)
    reborn = {tuple(key) for key in recreated}
    changes = []
    for key in old.keys() | new.keys():
        was, now = old.get(key, MISSING), new.get(key, MISSING)
        is_document = len(key) == 1
        place = (key[0], key[0], "") if is_document else (key[0], key[1], key[2])
        if not is_document and (was is MISSING or now is MISSING or key in reborn):
            if was is not MISSING:
                changes.append(Change("delete", *place, was, MISSING))
            if now is not MISSING:
                changes.append(Change("create", *place, MISSING, now))
        elif repr((parts := _unshared(was, now))[0]) != repr(parts[1]):  # `==` would take `true` for `1`
            pointers = changed_at(*parts, ignored.get(key[0], []), (ordered or {}).get(key[0], []))
            if pointers:
                changes.append(Change("document" if is_document else "update", *place, was, now, pointers))
    return sorted(changes, key=lambda change: change[:4])


def _unshared(before: Any, after: Any) -> tuple[Any, Any]:
    """Both values, less the members that are one and the same object, as most are in a twin's own states."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return before, after
    shared = {name for name, member in before.items() if after.get(name, MISSING) is member}
    was, now = ({name: side[name] for name in side if name not in shared} for side in (before, after))
    return was, now


def contents(state: dict[str, Any]) -> dict[tuple[str, ...], Any]:
    """Each entity's fields by its type, collection and id, and each document's value by its path."""
    held: dict[tuple[str, ...], Any] = {
        (entity["type"], entity["collection"], entity["id"]): entity["fields"] for entity in state["entities"]
    }
    return held | {(document["path"],): document["value"] for document in state["documents"]}


def unknown_places(state: dict[str, Any]) -> dict[tuple[str, ...], list[str]]:
    """Keyed as `contents`, the pointers to values that the twin does not know, and so leaves out."""
    entities = {(e["type"], e["collection"], e["id"]): e.get("unknown", []) for e in state["entities"]}
    documents = {(document["path"],): document.get("unknown", []) for document in state["documents"]}
    return {key: found for key, found in (*entities.items(), *documents.items()) if found}


def changed_at(before: Any, after: Any, unseen: list[str], ordered: list[str]) -> tuple[str, ...]:
    """Where two values differ, but for the unseen places. A list's order counts at the ordered ones."""
    return tuple(differences(*(_numbered(without(side, unseen), "", ordered) for side in (before, after))))


def _numbered(value: Any, at: str, ordered: list[str]) -> Any:
    """The value with its position beside each element of an ordered list, so that moving one changes it."""
    if not overlaps(at, ordered):
        return value
    if isinstance(value, dict):
        return {name: _numbered(member, below(at, name), ordered) for name, member in value.items()}
    if isinstance(value, list):
        items = [_numbered(item, f"{at}/*", ordered) for item in value]
        return [{str(index): item} for index, item in enumerate(items)] if at in ordered else items
    return value


def differences(before: Any, after: Any, pointer: str = "") -> Iterator[str]:
    """The pointers at which two values differ. Objects are entered; a list is one value."""
    if isinstance(after, dict) and (after or isinstance(before, dict)):
        members = before if isinstance(before, dict) else {}
        for name in sorted(members.keys() | after.keys()):
            yield from differences(members.get(name, MISSING), after.get(name, MISSING), below(pointer, name))
    elif normal(before) != normal(after):
        yield pointer


def without(value: Any, pointers: Iterable[str]) -> Any:
    for steps in map(_steps, pointers):
        value = _dropped(value, steps)
    return value


@lru_cache(maxsize=4096)
def _steps(pointer: str) -> list[str]:
    return steps_of(pointer)


def _dropped(value: Any, steps: list[str]) -> Any:
    step, *rest = steps
    if isinstance(value, list) and rest and (step == "*" or step.isdecimal()):  # Elements may have moved.
        return [_dropped(item, rest) for item in value]
    if not isinstance(value, dict) or step not in value:
        return value
    if rest:
        return value | {step: _dropped(value[step], rest)}
    return {name: member for name, member in value.items() if name != step}
