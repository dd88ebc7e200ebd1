"""The application's routes. A template has `{}` for each identity: `/notes/{}`.

A *collection* is where entities are listed, and their *home* is what stands before an identity in their own
paths. Mostly the two are the same. They differ for `/projects/1/versions` and `/versions/5`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rea.explore.answers import usual_key
from rea.record import entities
from rea.values import paths
from rea.values.exact import JsonObject
from rea.values.words import singular, words

SLOT = "{}"
_LINKS = ("url", "href", "self", "@id", "uri", "resource_uri", "self_link")


def bare(path: str) -> str:
    """Without a trailing slash or a format suffix."""
    return entities.split_suffix(path)[0]


def ending(path: str) -> str:
    return entities.split_suffix(path)[1]


def prefixes(path: str) -> Iterator[tuple[str, str]]:
    """Each segment, after the path that leads to it."""
    segments = bare(path).split("/")
    for at in range(1, len(segments)):
        yield "/".join(segments[:at]), segments[at]


def noun(template: str) -> str:
    """What a route is about: `ticket` for `/user_tickets/{}`."""
    said = words(bare(template).replace(SLOT, ""))
    return singular(said[-1]) if said else ""


def is_at_or_below(path: str, top: str) -> bool:
    return f"{path}/".startswith(f"{top}/")


@dataclass
class Routes:
    """The keys and values of its tables are templates without an ending."""

    keys: dict[str, str] = field(default_factory=dict)  # by home or collection, the member that names an item
    literals: set[str] = field(default_factory=set)  # such as `/notes/search`, which is no item
    homes: dict[str, str] = field(default_factory=dict)  # by collection, where it is not its own
    collections: dict[str, str] = field(default_factory=dict)  # by a home or a create that lists nothing
    named: dict[str, str] = field(default_factory=dict)  # by a random id in the recordings, its collection

    def template(self, path: str) -> str:
        found = ""
        for _, segment in prefixes(path):
            is_identity = found in self.keys and f"{found}/{segment}" not in self.literals
            found += "/" + (SLOT if is_identity else segment)
        return found + ending(path)

    def collection(self, template: str) -> str:
        return self.collections.get(template, template)

    def home(self, collection: str) -> str:
        """Of a path: `/repos/shop/comments` for `/repos/shop/issues/7/comments`."""
        home = self.homes.get(self.template(collection))
        if home is None:
            return collection
        above, slot, below = home.rpartition(SLOT)
        return "/".join(collection.split("/")[: above.count("/") + 1]) + below if slot else home

    def key(self, template: str) -> str:
        return self.keys.get(self.homes.get(template, template), "")

    def identity(self, collection: str, row: JsonObject) -> str | None:
        """The segment that names a row of the collection."""
        key = self.key(bare(self.template(collection)))
        if key not in row and (linked := _last_of_own_link(row, self.home(collection))):
            return linked
        value = row.get(key if key in row else usual_key(row))
        return paths.encode(str(value)) if type(value) in (str, int) and str(value).strip(".") else None


def _last_of_own_link(row: JsonObject, home: str) -> str | None:
    """An entity may show its id only at the end of its `url`."""
    for link in (row.get(name) for name in _LINKS):
        above, _, last = bare(link).rpartition("/") if type(link) is str else ("", "", "")
        if last and home and above.endswith(home):
            return last
    return None
