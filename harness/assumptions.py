"""How often each kind of assumption was right, over the probe steps whose answer named one.

An answer that is assumed whole is right if its step agrees. A value that a write assumed is judged once, in
the first answer that shows it. Steps that follow a refused write are passed over.
"""

import gzip
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

Verdicts: TypeAlias = Counter[tuple[str, bool]]  # by kind, and by whether it was right

# The kind of an answer that is assumed whole, by its `state.view`.
_WHOLE_ANSWERS = {
    "list": "a list's convention",
    "item": "an item's query that was not recorded",
    "document": "a document that writes leave as it was",
    "rejected": "an error that was not recorded for this call",
    "delete": "what a delete does to dependants",
}
_OTHER_WRITE = "a write with a member or a tag that was not recorded"
_FILLED = "a field that only other entities showed"


def judge_assumptions(
    model: dict[str, Any], steps: Sequence[dict[str, Any]], probes: Iterable[Path]
) -> Verdicts:
    """`model` is a saved model, and `steps` are the `results` of `rea compare --json`."""
    verdicts: Verdicts = Counter()
    for probe in probes:
        entries = msgspec.json.decode(gzip.decompress(probe.read_bytes()))["log"]["entries"]
        bodies = [entry["request"].get("postData", {}).get("text", "") for entry in entries]
        own = (step for step in steps if probe.name.startswith(f"{step['probe']}."))
        verdicts.update(_of_probe(model, own, bodies))
    return verdicts


def shares(verdicts: Verdicts) -> dict[str, dict[str, float]]:
    """For each kind, the most frequent first: how often it was judged, and how often it was right."""
    judged = Counter(kind for kind, _ in verdicts.elements())
    return {
        kind: {"judged": count, "right_percent": round(100 * verdicts[kind, True] / count, 1)}
        for kind, count in judged.most_common()
    }


def _of_probe(
    model: dict[str, Any], steps: Iterable[dict[str, Any]], bodies: Sequence[str]
) -> Iterator[tuple[str, bool]]:
    plans = {plan["tool"]: plan for plan in model["writes"]}
    fills = {view["tool"]: view.get("fills", {}) for view in model["views"]}
    unjudged: dict[str, str] = {}  # the kind of each field that a write has assumed
    for step in steps:
        if step["view"] is None or step["verdict"] in ("refused", "follows"):
            continue
        differing = [difference["pointer"] for difference in step["differences"]]
        if "/body" in step["assumed"]:
            yield _kind_of_answer(step), not differing
        if "/status" in differing:
            continue
        if plan := plans.get(step["tool"]):
            branches = (one for one in (plan, plan.get("creating")) if one and one["effect"] == step["view"])
            rules = (rule for branch in branches for rule in branch.get("rules", ()))
            unjudged |= {
                rule["field"]: kind for rule in rules if (kind := _kind_of(rule, bodies[step["ordinal"]]))
            }
        kinds = dict.fromkeys(fills.get(step["tool"], ()), _FILLED) | unjudged
        for field, kind in kinds.items():
            if places := [at for at in step["assumed"] if field in at.split("/")]:
                unjudged.pop(field, None)
                yield kind, not any(_overlap(at, other) for at in places for other in differing)


def _kind_of_answer(step: dict[str, Any]) -> str:
    if step["view"] == "missing":
        return f"an absence that was not recorded for this {'read' if step['method'] == 'GET' else 'write'}"
    return _WHOLE_ANSWERS.get(step["view"], _OTHER_WRITE)


def _kind_of(rule: dict[str, Any], body: str) -> str:
    """Of the branch of a field's rule that a call with this body takes; empty if that is known."""
    members = rule.get("when_sent")
    is_sent = not members or any(f'"{name}"' in body or f"{name}=" in body for name in members)
    return str(rule.get("assumption" if is_sent else "otherwise_assumption", ""))


def _overlap(one: str, other: str) -> bool:
    """Whether one pointer leads to or into the place of the other."""
    return all(a == b or "*" in (a, b) for a, b in zip(one.split("/"), other.split("/"), strict=False))
