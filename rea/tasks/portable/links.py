"""What some changes do to the entities that are linked with them.

This is `rea/engine/links.py` on plain JSON, since a verifier has no engine. The two must agree.
"""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from rea.tasks.portable.diff import Change
from rea.tasks.portable.patterns import MISSING, normal, value_at

_Key = tuple[str, ...]
_Json = dict[str, Any]
_DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_FORMAT_SUFFIX = re.compile(r"\.(?:json|xml|ya?ml|csv)$")


class Aftermath:
    """The state that the changes alone would leave: its `held` entities, and those `deleted` on the way."""

    def __init__(
        self, links: list[_Json], start: dict[_Key, Any], final: dict[_Key, Any], changes: list[Change]
    ) -> None:
        self.held = dict(start)
        self.deleted: set[_Key] = set()
        self._links, self._start, self._final = links, start, final
        self._spreading: list[_Key] = []
        self._indexes: dict[tuple[int, str], dict[str, dict[_Key, None]]] = {}
        updates, deletions, creations = (
            [change for change in changes if change.verb == verb] for verb in ("update", "delete", "create")
        )
        # What was moved out of a deleted parent does not go with it, nor does what was made in its successor.
        self.held |= {change[1:4]: change.after for change in updates}
        for change in deletions:
            self._put(change[1:4], MISSING)
        self.held |= {change[1:4]: change.after for change in creations}
        for change in (*updates, *creations):
            self._spread(change[1:4], change.before, change.after)

    def _put(self, key: _Key, new: Any) -> None:
        old = self.held.get(key, MISSING)
        if old is MISSING:
            return
        if new is MISSING:
            del self.held[key]
            self.deleted.add(key)
        else:
            self.held[key] = new = {name: value for name, value in new.items() if value is not MISSING}
        self._spread(key, old, new)

    def _spread(self, key: _Key, old: Any, new: Any) -> None:
        if key in self._spreading:
            return
        self._spreading.append(key)
        for link in self._links:
            if link["holder"] == key[0] and (link["inverse"] or link["counters"] or link["touches"]):
                self._update_targets(link, key, old, new)
            if link["target"] == key[0] and old is not MISSING and link["key"] in old:
                self._update_holders(link, key, old, new)
        self._spreading.pop()

    def _update_targets(self, link: _Json, holder: _Key, old: Any, new: Any) -> None:
        was, now = (_names(link, "holder", holder, fields) for fields in (old, new))
        for name in dict.fromkeys([*was, *now]):
            for key in self._linked(link, "target", name, holder):
                target, final = self.held[key], self._final.get(key, {})
                values = {clock: final.get(clock, MISSING) for clock in link["touches"]}
                for counter in link["counters"]:
                    step = _weight(counter, new) * (name in now) - _weight(counter, old) * (name in was)
                    if step and (count := _number(target.get(counter["field"]))) is not None:
                        values[counter["field"]] = _like(target[counter["field"]], count + step)
                if link["inverse"] and (name in was) != (name in now):
                    values |= _relisted(link, target, new if name in now else old, name in now)
                if values:
                    self._put(key, target | values)

    def _update_holders(self, link: _Json, target: _Key, old: Any, new: Any) -> None:
        labels = link.get("labels") or {}
        repeated = (*link["copied"], *labels.values())
        if new is not MISSING and all(normal(old.get(n)) == normal(new.get(n)) for n in repeated):
            return
        name = _spelled(old[link["key"]])
        for key in self._linked(link, "holder", name, target):
            holder = self.held[key]
            if new is MISSING and (link["cascades"] or link.get("orphans") == "deleted"):
                self._put(key, MISSING)
            elif new is not MISSING and labels:
                self._put(key, holder | {f: new.get(labels[f], MISSING) for f in labels if f in holder})
            elif new is not MISSING and not link["member"]:
                self._put(key, holder | {field: new.get(field, MISSING) for field in link["copied"]})
            elif new is not MISSING or link["many"]:
                self._put(key, holder | {link["field"]: _followed(link, holder[link["field"]], name, new)})
            elif link.get("orphans", "kept") != "kept":
                self._put(key, holder | {link["field"]: None if link["orphans"] == "nulled" else MISSING})

    def _linked(self, link: _Json, side: str, name: str, other: _Key) -> Iterator[_Key]:
        """The entities on that side of the link that now go by the name, or hold it, near the other."""
        near = _segments(other[1])[: link["shared_segments"]]
        for key in self._index(link, side).get(name, ()):
            is_near = all(a == b or "{}" in (a, b) for a, b in zip(near, _segments(key[1]), strict=False))
            if is_near and name in _names(link, side, key, self.held.get(key, MISSING)):
                yield key

    def _index(self, link: _Json, side: str) -> dict[str, dict[_Key, None]]:
        """By name, the entities that had it at the start or have it at the end."""
        if (id(link), side) not in self._indexes:
            index = self._indexes[id(link), side] = {}
            for key, fields in (*self._start.items(), *self._final.items()):
                for name in _names(link, side, key, fields) if key[0] == link[side] and key[1:] else ():
                    index.setdefault(name, {})[key] = None
        return self._indexes[id(link), side]


def _names(link: _Json, side: str, key: _Key, fields: Any) -> list[str]:
    """What a target is called by, or the names by which a holder calls its targets."""
    if fields is MISSING:
        return []
    if side == "target":
        return [_spelled(fields[link["key"]])] if link["key"] in fields else []
    if not link["field"]:
        return _segments(key[1])[link["depth"] : link["depth"] + 1]
    held = fields.get(link["field"])
    found = (_name_in(link, element) for element in (held if isinstance(held, list) else [held]))
    return [name for name in found if name is not None]


def _name_in(link: _Json, element: Any) -> str | None:
    if link["member"]:
        element = element.get(link["member"]) if isinstance(element, dict) else None
    return None if element is None or isinstance(element, dict | list) else _spelled(element)


def _spelled(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def _segments(collection: str) -> list[str]:
    return [unquote(_FORMAT_SUFFIX.sub("", part)) for part in collection.removesuffix("/").split("/")[1:]]


def _weight(counter: _Json, holder: Any) -> Decimal:
    if holder is MISSING or counter["unless"] in holder:
        return Decimal(0)
    if counter["where"] and normal(value_at(holder, counter["where"])) != normal(counter["equals"]):
        return Decimal(0)
    amount = Decimal(-1 if counter.get("subtracts") else 1)
    for name in filter(None, (counter["sums"], counter.get("times"))):
        amount *= _number(holder.get(name)) or 0
    return amount


def _number(value: Any) -> Decimal | None:
    if type(value) in (int, float):
        return Decimal(repr(value))
    return Decimal(value) if isinstance(value, str) and _DECIMAL.fullmatch(value) else None


def _like(held: Any, total: Decimal) -> Any:
    if not isinstance(held, str):
        return float(total)
    return f"{total:.{len(held.partition('.')[2])}f}" if "." in held else f"{total:f}"


def _relisted(link: _Json, target: _Json, holder: _Json, belongs: bool) -> _Json:
    """The target's list of its holders, if this one has to enter or leave it."""
    id_field, inverse = link["holder_id"], link["inverse"]
    holder_id = own = holder.get(id_field)
    if link["inverse_members"]:
        if inverse not in target:
            return {}
        own = {name: holder[name] for name in link["inverse_members"] if name in holder}
    listed = target[inverse] if isinstance(target.get(inverse), list) else []
    others = [one for one in listed if (one.get(id_field) if isinstance(one, dict) else one) != holder_id]
    if (len(others) < len(listed)) == belongs:
        return {}
    return {inverse: [*listed, own] if belongs else others}


def _followed(link: _Json, held: Any, name: str, target: Any) -> Any:
    kept = []
    for element in held if isinstance(held, list) else [held]:
        if _name_in(link, element) != name:
            kept.append(element)
        elif target is not MISSING:
            kept.append(element | {m: target[m] for m in link["copied"] if m in element and m in target})
    return kept if isinstance(held, list) else next(iter(kept), None)
