"""What the entities of each type are called, as the routes tell."""

from rea.model.model import Model
from rea.values import paths
from rea.values.english import in_words, is_plural, literal, one, route_words

# They say which part of a collection is served, or how, and not what it holds.
_SCOPES = frozenset({"all", "data", "generic", "local", "search"})
_UNCOUNTABLE = frozenset({"metadata", "history", "media", "info", "feedback"})


class Nouns:
    """Types that would share a noun are told apart by the segment in which their routes differ."""

    def __init__(self, model: Model) -> None:
        plain = {type: noun_for(model, type) for type in model.type}
        self.noun = dict(plain)
        self.container = dict.fromkeys(plain, "")  # such as ` in the table "books"`
        for type, noun in plain.items():
            namesakes = [
                other
                for other in plain
                if other != type and plain[other] == noun and _holders(other) == _holders(type)
            ]
            for before, segment in reversed(_differences(type, noun, namesakes)):
                if is_plural(before) and one(in_words(before)) != noun:
                    name = literal(paths.decode(segment))
                    self.container[type] += f" in the {one(in_words(before))} {name}"
                else:
                    self.noun[type] = f"{in_words(segment)} {self.noun[type]}"


def noun_for(model: Model, type: str) -> str:
    """The last plural among the words of its own routes, or else the word before its id."""
    reads = (model.tool[view.tool] for view in model.views if view.type == type and view.shape == "item")
    routes = [own_words(type), *(own_words(_before_id(tool.path_template)) for tool in reads)]
    plurals = [word for route in routes for word in reversed(route) if is_plural(word)]
    last = [route[-1] for route in (*routes[1:], routes[0]) if route]
    noun = one(in_words(next(iter([*plurals, *last, "item"]))))
    return f"{noun} entry" if noun in _UNCOUNTABLE else noun


def _before_id(template: str) -> str:
    return paths.parent(template) if paths.ends_in_parameter(template) else template


def own_words(template: str) -> list[str]:
    """The words before a parameter name what holds the collection, so they count only if none follows."""
    stretches = paths.join(paths.outline(template)).split("/{}")
    found = ([word for word in route_words(stretch) if not _is_scope(word)] for stretch in stretches[::-1])
    return next(filter(None, found), [])


def _is_scope(word: str) -> bool:
    return word in _SCOPES or in_words(word).startswith("all ")


def _holders(type: str) -> list[str]:
    outline = ("", *paths.outline(type))
    return [outline[index - 1] for index, segment in enumerate(outline) if segment == "{}"]


def _differences(type: str, noun: str, namesakes: list[str]) -> list[tuple[str, str]]:
    """For each namesake, the last segment that its route lacks, with the segment before that one."""
    outline = ("", *paths.outline(type))
    telling = [
        index
        for index, segment in enumerate(outline)
        if segment and not _is_scope(segment.lstrip("@_")) and one(in_words(segment.lstrip("@_"))) != noun
    ]
    lacked = ([i for i in telling if outline[i] not in paths.outline(other)] for other in namesakes)
    return [(outline[i - 1], outline[i]) for i in sorted({found[-1] for found in lacked if found})]
