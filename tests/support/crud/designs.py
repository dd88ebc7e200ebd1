"""The choices in which small CRUD applications differ."""

from dataclasses import dataclass
from datetime import timedelta, timezone

from hypothesis import strategies as st

from tests.support.crud.traits import Basics
from tests.support.tape import NOTHING

CLOCKS = {
    "zulu": lambda moment: moment.strftime("%Y-%m-%dT%H:%M:%SZ"),
    "microseconds": lambda moment: moment.isoformat(timespec="microseconds"),
    "offset": lambda moment: moment.astimezone(timezone(timedelta(hours=-5))).isoformat(" ", "milliseconds"),
    "epoch seconds": lambda moment: int(moment.timestamp()),
    "epoch milliseconds": lambda moment: int(moment.timestamp()) * 1000,
}
FRACTION_DIGITS = {"zulu": 0, "offset": 3, "microseconds": 6}
ITEMS = {
    "bare": lambda entity: entity,
    "member": lambda entity: {"data": entity, "ok": True},
    "array": lambda entity: [entity],
}
LISTS = {
    "bare": lambda items: items,
    "counted": lambda items: {"items": items, "total": len(items), "next": None},
    "meta": lambda items: {"data": items, "meta": {"total_count": len(items), "total_pages": 1}},
}
# Each takes the entity as an item read shows it, and its identity's name and value.
REPLIES = {
    "entity": lambda item, name, id: item,
    "id": lambda item, name, id: id,
    "id member": lambda item, name, id: {name: id},
    "message": lambda item, name, id: {"message": "done"},
    "empty": lambda item, name, id: NOTHING,
}


@dataclass(frozen=True)
class Design:
    path: str
    id_kind: str
    id_field: str
    clock: str
    list_clock: str
    item: str
    list: str
    newest_first: bool
    update_method: str
    create_reply: str
    update_reply: str
    delete_reply: str
    traits: tuple

    @property
    def members(self):
        return [member for trait in self.traits for member in trait.members]

    def body(self, members):
        for trait in self.traits:
            members = trait.wrap(members)
        return members


def designs(traits):
    """Applications with any subset of the traits."""
    one = st.sampled_from
    chosen = st.tuples(*(st.booleans() for _ in traits))
    return st.builds(
        Design,
        path=one(["/api/things", "/v2/teams/77/things"]),
        id_kind=one(["integer", "digits", "uuid", "token", "client"]),
        id_field=one(["id", "uid", "pk"]),
        clock=one(list(CLOCKS)),
        list_clock=one(list(CLOCKS)),
        item=one(list(ITEMS)),
        list=one(list(LISTS)),
        newest_first=st.booleans(),
        update_method=one(["PATCH", "PUT", "POST"]),
        create_reply=one(list(REPLIES)),
        update_reply=one(["entity", "message", "empty"]),
        delete_reply=one(["entity", "message", "empty"]),
        traits=chosen.map(
            lambda has: (Basics(), *(t for t, wanted in zip(traits, has, strict=True) if wanted))
        ),
    ).filter(_lists_every_digit)


def _lists_every_digit(design):
    """The core rules never cut a fraction, so they withhold the writes of an application whose list does."""
    return FRACTION_DIGITS.get(design.list_clock, 9) >= FRACTION_DIGITS.get(design.clock, 0)
