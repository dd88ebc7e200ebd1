"""Lifts a model of version 1. What version 2 only adds has defaults, which mean what version 1 meant."""

from rea.rules.structures import case_of
from rea.values import pointers, words
from rea.values.exact import Json, JsonObject

_TAGS = {"unknown": "refused", "token": "page-token", "link": "page-link"}
_ASSUMPTIONS = {
    "is_a_guess": ("assumption", "unique value seen once"),
    "otherwise_by_convention": ("otherwise_assumption", "default"),
}


def lift(document: JsonObject) -> JsonObject:
    views = document.get("views")
    lifted = {"views": list(map(_view, views))} if type(views) is list else {}
    if type(document.get("writes")) is list:
        lifted["writes"] = list(map(_plan, document["writes"]))
    return document | lifted | {"rea_model": 2}


def _view(view: Json) -> Json:
    if type(view) is dict and type(view.get("joins")) is list:
        view = view | {"joins": list(map(_join, view["joins"]))}
    if type(view) is dict and type(query := view.get("query")) is dict:
        parts = {name: _envelope(query[name]) for name in ("body", "headers") if name in query}
        view = view | {"query": query | parts}
    return view


def _envelope(node: Json) -> Json:
    """Version 1 had a language of its own for envelopes. What is damaged is left for the reader to name."""
    match node:
        case {"is": "missing"}:
            return {"op": "omitted"}
        case {"is": "constant", "recorded": value}:
            return {"op": "constant", "value": value}
        case {"is": "members", "members": dict(members)}:
            return {"op": "members", "members": {name: _envelope(one) for name, one in members.items()}}
        case {"is": "text", "parts": list(parts), **rest}:
            return {"op": "joined", "parts": list(map(_envelope, parts)), **rest}
        case {"is": "when", "test": test, "then": then, "otherwise": otherwise}:
            of = {"op": "was-sent", "name": test} if node.get("sent") else {"op": "measured", "measure": test}
            return {
                "op": "table",
                "of": of,
                "cases": {"true": _envelope(then), "false": _envelope(otherwise)},
            }
        case {"is": "checksum", "recorded": dict(recorded)}:
            return _by_page("rows", recorded, {"op": "checksum", "like": next(iter(recorded.values()), None)})
        case {"is": "bypage", "recorded": dict(recorded)}:
            return _by_page("position", recorded, {"op": "refused", "member": "its list of pages"})
        case {"is": str(tag), **rest}:
            return {"op": _TAGS.get(tag, tag), **rest}
    return node


def _by_page(by: str, recorded: JsonObject, otherwise: JsonObject) -> JsonObject:
    cases = {case_of(key): {"op": "constant", "value": value} for key, value in recorded.items()}
    return {"op": "table", "of": {"op": "page-key", "by": by}, "cases": cases, "otherwise": otherwise}


def _plan(plan: Json) -> Json:
    if type(plan) is dict and type(plan.get("rules")) is list:
        plan = plan | {"rules": list(map(_rule, plan["rules"]))}
    if type(plan) is dict and type(objections := plan.get("objections")) is list:
        rest = {name: value for name, value in plan.items() if name != "objections"}
        plan = rest | {
            "rejections": [one for objection in objections for one in _rejections(objection, plan)]
        }
    if type(plan) is dict and "creating" in plan:
        plan = plan | {"creating": _plan(plan["creating"])}
    return plan


def _rejections(objection: Json, plan: JsonObject) -> list[Json]:
    """Version 1 had six kinds of objection, some of whose conditions stood in the plan's members."""
    if type(objection) is not dict:
        return [objection]
    kind, name = objection.get("kind"), objection.get("member")
    lifted = {"member": "" if kind == "in-use" else name}
    if objection.get("by_convention"):
        lifted["assumed"] = "convention"
    if objection.get("reply") is not None:
        subjects: JsonObject = {
            "missing": {"op": "constant", "value": name},
            "in-use": {"op": "item", "pointer": "/id"},
        }
        subject = subjects.get(str(kind), {"op": "item", "pointer": "/value"})
        lifted["reply"] = _with_subject(objection["reply"], subject)
    member = pointers.get(plan, pointers.join(["members", str(name)]))
    conditions = _conditions(
        objection, member if type(member) is dict else {}, plan.get("effect") == "create"
    )
    at = [{"is": "asked", "values": objection["only_at"]}] if objection.get("only_at") else []
    return [lifted | {"when": [condition, *at]} for condition in conditions]


def _conditions(objection: JsonObject, member: JsonObject, creates: bool) -> list[Json]:
    """Each of which is enough."""
    name, field = objection.get("member"), objection.get("field", "")
    match objection.get("kind"), member:
        case "missing", _:
            blank = {"is": "equal", "member": name, "value": ""}
            return [{"is": "missing", "member": name}, blank] if creates else [blank]
        case "duplicate", _:
            return [{"is": "taken", "member": name, "field": field}]
        case "in-use", _:
            return [{"is": "in_use", "holder": name, "field": field}]
        case "malformed", {"pattern": pattern} if pattern:
            return [{"is": "malformed", "member": name, "pattern": pattern}]
        case "mistyped", {"types": list(types)} if objection.get("sent_type") not in types:
            return [{"is": "of_type", "member": name, "type": objection.get("sent_type")}]
        case "unknown", {"refers_to": [target, key]}:
            return [{"is": "dangling", "member": name, "type": target, "key": key}]
        case (("malformed" | "mistyped" | "unknown"), _):
            return []
    return [{"is": objection.get("kind")}]


def _with_subject(node: Json, subject: JsonObject) -> Json:
    """A reply's `item` was the one thing that it spoke of. Recorded JSON is not entered."""
    if node == {"op": "item"}:
        return subject
    if type(node) is dict and node.get("op") != "constant":
        return {key: one if key == "response" else _with_subject(one, subject) for key, one in node.items()}
    return [_with_subject(one, subject) for one in node] if type(node) is list else node


def _rule(rule: Json) -> Json:
    """Version 1 said that a rule was assumed, but not why."""
    if type(rule) is not dict:
        return rule
    lifted = {name: value for name, value in rule.items() if name not in _ASSUMPTIONS}
    return lifted | {name: kind for flag, (name, kind) in _ASSUMPTIONS.items() if rule.get(flag)}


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
