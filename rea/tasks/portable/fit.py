"""Whether a change is one that a goal speaks of, and has the goal's values."""

from typing import Any
from urllib.parse import unquote

from rea.tasks.portable.diff import Change
from rea.tasks.portable.patterns import created_value, matches, shown, value_at


def fulfils(goal: dict[str, Any], change: Change, created: dict[str, Any]) -> bool:
    return concerns(goal, change, created) and not misses(goal, change.after, created)


def concerns(goal: dict[str, Any], change: Change, created: dict[str, Any]) -> bool:
    """Whether the change is of the goal's kind and in its place, whatever the values."""
    if (goal["verb"], goal["type"], goal.get("id", change.id)) != (change.verb, change.type, change.id):
        return False
    for wanted, segment in zip(goal["collection"].split("/"), change.collection.split("/"), strict=False):
        if wanted.startswith("{"):  # a new entity's name, or with none, any value
            if wanted != "{}" and created_value(wanted[1:-1], created) != unquote(segment):
                return False
        elif unquote(wanted) != unquote(segment):
            return False
    return True


def misses(goal: dict[str, Any], fields: Any, created: dict[str, Any]) -> list[str]:
    wanted = goal["values"] | goal.get("defaults", {})
    patterns = [*wanted.items(), *goal.get("order", {}).items()]
    missed = {at for at, pattern in patterns if not matches(pattern, value_at(fields, at), created)}
    return [at for at in wanted if at in missed]


def subject_of(verb: str, collection: str, id: str) -> str:
    return f"the document {collection}" if verb == "document" else f"{shown(id)} in {collection}"
