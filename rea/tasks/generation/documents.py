"""Calling a document what a person would call it: `the mail settings of the project "Shop"`."""

from itertools import pairwise

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.script import Script
from rea.tasks.generation.stage import Stage
from rea.tasks.generation.wording import is_opaque, is_plain
from rea.values import paths, pointers
from rea.values.english import in_words, literal, one, route_words

SETTINGS = ("settings", "options", "preferences", "config", "configuration")
_ROOTS = ("rest", "admin", "json")


def topic(stage: Stage, template: str, pointer: str) -> str:
    """The words that tell the document from the others that can be written."""
    others = (stage.twin.model.tool[held.tool].path_template for w in stage.writes for held in w.documents)
    inside = [in_words(step) for step in pointers.split(pointer)[1:]]
    short = _last_words(template)
    if any(other != template and _last_words(other) == short for other in others):
        short = [in_words(step) for step in paths.outline(template) if step not in ("{}", "api")]
    elif inside:
        short = short[-1:] if inside[-1] in SETTINGS else []
    return " ".join([*short, *inside[-1:]])


def _last_words(template: str) -> list[str]:
    """The last word, and the one just before it where the last says little alone."""
    *_, last = ("general", *route_words(template))
    before, final = ("", "", *paths.outline(template))[-2:]
    says_little = in_words(last) in SETTINGS or final.startswith("_")
    above = [word for word in route_words(f"/{before}") if says_little and word not in (*_ROOTS, last)]
    return [in_words(word) for word in (*above, last)]


def owners(script: Script, template: str, path: str) -> str:
    """` of the project "Shop"` for a document under an entity, and nothing for one at the top."""
    names, segments, phrase = script.stage.names, paths.split(path), ""
    for index, (before, step) in enumerate(pairwise(("", *paths.outline(template)))):
        if step != "{}":
            continue
        value = paths.decode(paths.stem(segments[index]))
        owner = _entity(script, paths.join(segments[:index]), value)
        if owner and (called := names.of(owner)):
            script.mention(owner)
            phrase = f" of {called}"
        elif is_plain(value) and not is_opaque(value):
            kind = "".join(f"the {one(in_words(word))} " for word in route_words(f"/{before}"))
            phrase = f" of {kind}{literal(value)}{phrase}"
        else:
            raise Unfit
    return phrase


def _entity(script: Script, collection: str, id: str) -> Entity | None:
    held = script.stage.twin.model.entities
    return next((entity for entity in held if (entity.collection, entity.id) == (collection, id)), None)
