"""Every reason for which a read is replayed or a write withheld: its cause, and what to record next."""

from typing import NamedTuple

from rea.model.plans import WritePlan


class Reason(NamedTuple):
    cause: str
    remedy: str


ALWAYS_EMPTY = "always-empty"

READ_REASONS = {
    ALWAYS_EMPTY: Reason(
        "it listed nothing whenever it was read, so a new entity's is assumed to be empty too",
        "Record it for an entity that has such items.",
    ),
    "query-body": Reason(
        "it is a query sent as a POST body, and no plan reproduces its answers",
        "Record it with an empty query, and read a few of its items by id.",
    ),
    "no-init-recording": Reason(
        "it was not read successfully before the first write to its resource",
        "Record this read before making any change.",
    ),
    "body-unusable": Reason(
        "its body is missing, is not exact JSON, or is too large",
        "Record it again with response bodies, or read a smaller page.",
    ),
    "not-entity": Reason(
        "its answer is neither an entity nor a list of entities",
        "Nothing is needed unless it should follow writes; then record a write to this path.",
    ),
    "no-identity": Reason(
        "no field could be shown to identify its items",
        "Record a list that has items, and a read of one of them by id.",
    ),
    "query-varies": Reason(
        "its answer depends on the query in a way that is not modelled",
        "Record it without query parameters.",
    ),
    "fields-differ": Reason(
        "its recordings disagree about an entity's fields",
        "Record all reads before the first write of any kind.",
    ),
    "envelope-varies": Reason(
        "the members around the entity differ from one entity to the next",
        "Record a list of these entities, which is then served instead.",
    ),
    "list-differs": Reason(
        "its recordings disagree about which entities it lists",
        "Record all reads before the first write of any kind.",
    ),
}

WRITE_REASONS = {
    "no-state-target": Reason(
        "it writes nothing that the state holds",
        "Record reads of what it changes, the list and the item, both before and after it.",
    ),
    "no-call": Reason("no call of it succeeded", "Record one successful call, then read what it changed."),
    "body-unusable": Reason(
        "its request body is missing, or is not a JSON object that the state can hold",
        "Record it again with request bodies kept, sending JSON.",
    ),
    "no-observation": Reason(
        "neither its response nor a later read shows what it wrote",
        "Record it again, then read the item and its list before changing anything else.",
    ),
    "unexplained-change": Reason(
        "it changed something that no rule explains",
        "Record it twice more with other values, changing one member a call and reading the item after each.",
    ),
    "contradicted": Reason(
        "a later read differs from what its rules predict",
        "Record it twice more with other values, reading the item and its list after each call.",
    ),
    "side-effect": Reason(
        "a later read shows a change to something that it does not model",
        "Record it twice, reading the affected resource before and after each call.",
    ),
    "unconfirmed": Reason(
        "no later read shows its effect",
        "Record it again, followed by a read of the item and of its list.",
    ),
    "incomplete-entities": Reason(
        "its answer shows fields that the reads never showed",
        "Record a read of an existing item that returns the fields which this write answers with.",
    ),
}


def withheld_because(plan: WritePlan) -> str:
    reason = WRITE_REASONS[plan.reason or "unconfirmed"]
    what = (
        f"{plan.tool} as {'an' if plan.effect == 'update' else 'a'} {plan.effect}"
        if plan.address
        else plan.tool
    )
    detail = f" ({plan.detail})" if plan.detail else ""
    return f"{what} is withheld, {plan.reason}: {reason.cause}{detail}. {reason.remedy}"
