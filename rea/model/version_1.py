"""Lifts a model of version 1. What version 2 only adds has defaults, which mean what version 1 meant."""

from rea.values import words
from rea.values.exact import Json, JsonObject


def lift(document: JsonObject) -> JsonObject:
    views = document.get("views")
    lifted = {"views": list(map(_view, views))} if type(views) is list else {}
    return document | lifted | {"rea_model": 2}


def _view(view: Json) -> Json:
    if type(view) is dict and type(view.get("joins")) is list:
        view = view | {"joins": list(map(_join, view["joins"]))}
    return view


def _join(join: Json) -> Json:
    """Version 1 did not save the column that its filters name, but made it from the field."""
    if type(join) is not dict:
        return join
    said = [word for word in words.words(str(join.get("field"))) if words.nouns(word) and word.isascii()]
    return join | {"column": f"{{{' '.join(sorted(set(map(_singular, said))))} name}}"}


def _singular(word: str) -> str:
    """As version 1 formed it."""
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "tuses", "xes", "ches", "shes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 2 else word
