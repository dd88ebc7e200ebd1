"""What a write that is not modelled may have changed."""

from rea.engine.store import Store
from rea.learn.recordings.timeline import Event
from rea.model.model import Model
from rea.model.state import Key
from rea.values import paths

_NEVER = -1


class Uncertainty:
    """Times are positions in the timeline."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._entities: dict[Key, int] = {}
        self._in_collection: dict[tuple[str, str], int] = {}
        self._prefixes: dict[str, dict[tuple[str, ...], int]] = {}  # by type; "" for documents
        self._shown: dict[Key, int] = {}
        self.latest = _NEVER

    def cast(self, event: Event, store: Store) -> None:
        self.latest = event.index
        segments = [] if event.record.url_redacted else paths.stems(event.record.path)
        plain = tuple(map(paths.decode, segments))
        self._prefixes.setdefault("", {})[plain] = event.index
        for type in self._model.type:
            outline = paths.outline(type)
            if not paths.related(outline, segments):
                continue
            if len(segments) <= len(outline):
                self._prefixes.setdefault(type, {})[plain] = event.index
                continue
            wanted, id = plain[: len(outline)], segments[len(outline)]
            values = tuple(value for value, mark in zip(wanted, outline, strict=True) if mark == "{}")
            collections = store.spellings(type, values)
            named = [e for c in collections for i in (paths.decode(id), id) if (e := store.get(type, c, i))]
            if named:
                self.cast_on(named[0].key, event)
            else:
                self._in_collection |= {(type, name): event.index for name in collections}

    def cast_on(self, key: Key, event: Event) -> None:
        self._entities[key] = self.latest = event.index

    def show(self, key: Key, read: Event) -> None:
        self._shown[key] = read.index

    def on_entity(self, key: Key) -> int:
        """When the entity was last cast into doubt."""
        return max(self._entities.get(key, _NEVER), self.on_members(key[0], key[1]))

    def on_members(self, type: str, collection: str) -> int:
        return max(self._in_collection.get((type, collection), _NEVER), self.on_path(type, collection))

    def on_path(self, type: str, path: str) -> int:
        """When a write at or above the collection, or the document, was last unmodelled."""
        prefixes = self._prefixes.get(type)
        if not prefixes:
            return _NEVER
        plain = tuple(map(paths.decode, paths.stems(path.partition("?")[0])))
        return max(prefixes.get(plain[:length], _NEVER) for length in range(len(plain) + 1))

    def on_document(self, path: str) -> int:
        plain = tuple(map(paths.decode, paths.stems(path.partition("?")[0])))
        below = (at for written, at in self._prefixes.get("", {}).items() if written[: len(plain)] == plain)
        return max(self.on_path("", path), max(below, default=_NEVER))

    def is_unknown(self, key: Key) -> bool:
        return self.on_entity(key) > self._shown.get(key, _NEVER)

    def membership_is_unknown(self, type: str, collection: str) -> bool:
        return self.on_members(type, collection) > _NEVER
