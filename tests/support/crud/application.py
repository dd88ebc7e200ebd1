"""A running application of some design, and a recording of it. It shares no code with rea."""

import copy
import random
import uuid
from datetime import datetime, timedelta

from tests.support.crud.designs import CLOCKS, ITEMS, LISTS, REPLIES
from tests.support.tape import NOT_FOUND, NOTHING, START, Tape

SEEDED = 3
# In neither order, so that a list's order is never taken for an order by id.
_LEADS = "c5e1a7d3"


class Application:
    def __init__(self, design):
        self.design, self.chance = design, random.Random(0)
        self.rows, self.made, self.is_seeded = [], 0, False
        for day in range(SEEDED):
            self.now = START - timedelta(days=30 - day)
            self.create(design.body(recorded_members(design, day) | self.client_id()))
        self.is_seeded = True

    def new_uuid(self):
        return str(uuid.UUID(int=self.chance.getrandbits(128), version=4))

    def client_id(self):
        """What a client adds to a create's members, if it is the one to choose the id."""
        chooses = self.design.id_kind == "client"
        return {self.design.id_field: f"{_LEADS[self.made % 8]}-name-{self.made}"} if chooses else {}

    def _new_id(self):
        lead, pick = _LEADS[self.made % 8], self.chance.choice
        return {
            "integer": 40 + self.made,
            "digits": str(98 + self.made),
            "uuid": lead + self.new_uuid()[1:],
            "token": "tk_"
            + "mczf"[self.made % 4]
            + "".join(pick("KQX") + pick("379") + pick("gpw") for _ in range(4)),
        }.get(self.design.id_kind)

    def create(self, body):
        entity = {self.design.id_field: self._new_id()} | self._members(body)
        for trait in self.design.traits:
            trait.created(self, entity)
        self.made += 1
        self.rows.insert(0 if self.design.newest_first else len(self.rows), entity)
        self.last_id = entity[self.design.id_field]
        return 201, self._reply(self.design.create_reply, entity)

    def list(self):
        return 200, LISTS[self.design.list]([self._shown(row, self.design.list_clock) for row in self.rows])

    def read(self, id):
        entity = self._find(id)
        return (200, self._reply("entity", entity)) if entity else self._absence(id)

    def update(self, id, body):
        if not (entity := self._find(id)):
            return self._absence(id)
        sent = self._members(body)
        for trait in self.design.traits:
            sent = trait.merged(entity, sent)
        entity |= sent
        for trait in self.design.traits:
            trait.updated(self, entity, sent)
        return _with_status(self._reply(self.design.update_reply, entity))

    def delete(self, id):
        if not (entity := self._find(id)):
            return self._absence(id)
        self.rows.remove(entity)
        for trait in self.design.traits:
            trait.deleted(self, entity)
        return _with_status(self._reply(self.design.delete_reply, entity))

    def ids(self):
        return [row[self.design.id_field] for row in self.rows]

    def _members(self, body):
        for trait in reversed(self.design.traits):
            body = trait.unwrap(body)
        return copy.deepcopy(body)

    def _absence(self, id):
        body = NOT_FOUND
        for trait in self.design.traits:
            body = trait.absence(id, body)
        return 404, body

    def _find(self, id):
        return next((row for row in self.rows if row[self.design.id_field] == id), None)

    def _shown(self, entity, clock):
        fields = {
            n: CLOCKS[clock](v) if isinstance(v, datetime) else copy.deepcopy(v) for n, v in entity.items()
        }
        for trait in self.design.traits:
            fields = trait.shown(self, fields)
        return fields

    def _reply(self, kind, entity):
        item = ITEMS[self.design.item](self._shown(entity, self.design.clock))
        return REPLIES[kind](item, self.design.id_field, entity[self.design.id_field])


def _with_status(reply):
    return 204 if reply is NOTHING else 200, reply


def recorded_members(design, turn, *, optional=True):
    members = (member for member in design.members if optional or not member.optional)
    return {member.name: member.recorded[turn % len(member.recorded)] for member in members}


def record(design):
    """Each write twice, with the item and the list read after each."""
    app, tape = Application(design), Tape()

    def call(method, id, act, *arguments):
        app.now = START + timedelta(seconds=tape.seconds)
        status, reply = act(*([] if id is None else [id]), *arguments)
        path = design.path if id is None else f"{design.path}/{id}"
        tape.call(method, path, *(arguments or [NOTHING]), reply, status)

    def look(*ids):
        for id in ids:
            call("GET", id, app.read)
        call("GET", None, app.list)

    look(*app.ids())
    made = []
    for turn in (SEEDED, SEEDED + 1):
        members = recorded_members(design, turn, optional=turn == SEEDED) | app.client_id()
        call("POST", None, app.create, design.body(members))
        made.append(app.last_id)
        look(app.last_id)
    for turn, id in enumerate(made, SEEDED + 2):
        members = recorded_members(design, turn)
        if id == made[-1] and design.update_method != "PUT":
            del members["title"]
        call(design.update_method, id, app.update, design.body(members))
        look(id)
    for id in made:
        call("DELETE", id, app.delete)
        look(id)
    return tape
