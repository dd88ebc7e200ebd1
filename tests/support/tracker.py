"""A small twin whose model is written out, so that tests of grading do not depend on what is learned.

Tickets belong to projects and carry labels. Tags have ids that the client chooses.
"""

import rea
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.model.state import Counter, Document, Entity, EntityType, Link
from rea.model.tools import Recording, Response, Tool
from rea.model.views import Address, Line, Reply, View
from rea.rules.expression import Constant
from rea.rules.generated import Clock, Sequence, Token
from rea.rules.inputs import Item, Own, Sent
from rea.rules.references import Related
from rea.rules.structures import Each
from rea.rules.templates import Template
from rea.rules.transforms import Transform
from rea.values import paths
from rea.values.clocks import ClockFormat

PROJECTS, TICKETS, LABELS, TAGS = "/projects", "/projects/{project_id}/tickets", "/labels", "/tags"
SHOP, BLOG = "/projects/1/tickets", "/projects/2/tickets"
NOW = Clock(ClockFormat("iso", "T", 0, "Z"))
THEN = "2026-01-01T00:00:00Z"
OK = Response(0, 200, "application/json", body={})
BUG, DOCS = {"id": 1, "name": "bug"}, {"id": 2, "name": "docs"}


def _ticket(collection, id, title, hours, labels):
    fields = {"id": id, "title": title, "slug": title.lower().replace(" ", "-"), "hours": hours}
    fields |= {"labels": labels, "urgent": False, "seen": False, "url": f"/t/{id}", "pin_hash": "aaaa"}
    return Entity(
        TICKETS, collection, str(id), fields | {"created": THEN, "updated": THEN, "archived_at": None}
    )


ENTITIES = (
    Entity(PROJECTS, PROJECTS, "1", {"id": 1, "name": "Shop", "tickets": 2}),
    Entity(PROJECTS, PROJECTS, "2", {"id": 2, "name": "Blog", "tickets": 1}),
    _ticket(SHOP, 1, "Cart is slow", 25, [BUG]),
    _ticket(SHOP, 2, "Write the guide", 3, [BUG, DOCS]),
    _ticket(BLOG, 3, "Fix the feed", 1, []),
    Entity(LABELS, LABELS, "1", BUG),
    Entity(LABELS, LABELS, "2", DOCS),
    Entity(TAGS, TAGS, "red", {"key": "red", "note": "Stop", "aliases": ["rot", "rouge"]}),
    Entity(TAGS, TAGS, "green", {"key": "green", "note": "Go", "aliases": []}),
)
SETTINGS = Document("get_settings", "/settings", {"theme": "light", "limits": {"pages": 20, "files": 5}})

_TICKET_MEMBERS = {
    "title": Member(("string",), "Add a search box"),
    "hours": Member(("number",), 8),
    "labels": Member(("array",), [1], refers_to=(LABELS, "id")),
    "urgent": Member(("boolean",), True),
}


def _echo(name, **otherwise):
    default = Constant(otherwise["default"]) if otherwise else None
    return FieldRule(name, "echo", Sent(f"/{name}"), when_sent=(name,), otherwise=default)


def _ticket_rules(creating):
    def default(value):
        return {"default": value} if creating else {}

    copies = Each(Sent("/labels"), Related(Item(), LABELS, "id", members=("id", "name")))
    return (
        _echo("title"),
        FieldRule("slug", "slug", Transform(Sent("/title"), "slug"), when_sent=("title",)),
        _echo("hours", **default(0)),
        _echo("urgent", **default(False)),
        FieldRule("labels", "copy", copies, ("labels",), otherwise=Constant([]) if creating else None),
        FieldRule("updated", "clock", NOW),
    )


def _plan(tool, effect, type, members=None, *rules, name="id"):
    address = Address(type, "none" if effect == "create" else "path", name)
    reply = Reply(OK, "entity", fields=("id",)) if effect == "create" and type != TAGS else Reply(OK)
    body = "object" if members else "none"
    return WritePlan(
        tool, effect, address=address, body=body, members=members or {}, rules=rules, reply=reply
    )


_ID = FieldRule("id", "identity", Sequence())
_NAME = {"name": Member(("string",), "Wiki", required=True)}
_TAG = {"note": Member(("string",), "Wait"), "aliases": Member(("array",), ["gelb"])}
WRITES = (
    _plan(
        "post_projects", "create", PROJECTS, _NAME, _ID, _echo("name"), FieldRule("tickets", "", Constant(0))
    ),
    _plan("delete_projects", "delete", PROJECTS),
    _plan(
        "post_tickets",
        "create",
        TICKETS,
        _TICKET_MEMBERS | {"title": Member(("string",), "Add a search box", required=True)},
        _ID,
        *_ticket_rules(creating=True),
        FieldRule("url", "template", Template((Constant("/t/"), Own("/id")))),
        FieldRule("created", "clock", NOW),
        FieldRule("seen", "constant", Constant(False)),
        FieldRule("archived_at", "constant", Constant(None)),
    ),
    _plan(
        "patch_tickets",
        "update",
        TICKETS,
        _TICKET_MEMBERS | {"pin": Member(("string",), "1234"), "seen": Member(("boolean",), True)},
        *_ticket_rules(creating=False),
        _echo("seen"),
        FieldRule("pin_hash", "token", Token("aaaa"), when_sent=("pin",)),
    ),
    _plan(
        "archive", "update", TICKETS, None, FieldRule("archived_at", "", NOW), FieldRule("updated", "", NOW)
    ),
    _plan("delete_tickets", "delete", TICKETS),
    _plan("post_labels", "create", LABELS, _NAME, _ID, _echo("name")),
    _plan("patch_labels", "update", LABELS, _NAME, _echo("name")),
    _plan("delete_labels", "delete", LABELS),
    _plan(
        "post_tags",
        "create",
        TAGS,
        _TAG | {"key": Member(("string",), "amber", required=True)},
        *(_echo("key"), _echo("note", default=""), _echo("aliases", default=[])),
    ),
    _plan("patch_tags", "update", TAGS, _TAG, _echo("note"), _echo("aliases")),
    _plan("delete_tags", "delete", TAGS),
    WritePlan(
        "patch_settings",
        "document",
        document_tool="get_settings",
        members={
            "theme": Member(("string",), "dark"),
            "limits": Member(("object",), {"pages": 50, "files": 5}),
        },
        rules=(_echo("theme"), _echo("limits")),
        reply=Reply(OK),
    ),
)
_VIEWS = (
    View("get_settings", "document", lines=(Line((), (), OK, "/settings"),)),
    View(
        "get_ticket",
        "item",
        address=Address(TICKETS),
        response=OK,
        queries=((),),
        read_sets={"seen": Constant(True)},
    ),
    *(
        View(
            f"get_{type.rpartition('/')[2]}",
            "list",
            address=Address(type, "none"),
            fields=tuple(next(entity.fields for entity in ENTITIES if entity.type == type)),
            lines=tuple(Line(tuple(paths.match(type, path)), (), OK, path) for path in collections),
        )
        for type, collections in {
            PROJECTS: [PROJECTS],
            TICKETS: [SHOP, BLOG],
            LABELS: [LABELS],
            TAGS: [TAGS],
        }.items()
    ),
)
_LINKS = (
    Link(TICKETS, PROJECTS, "id", counters=(Counter("tickets"),), cascades=True),
    Link(TICKETS, LABELS, "id", "labels", many=True, member="id", copied=("name",)),
)


def _tool(name, method, template):
    return Tool(name, method, template, paths.parameters(template), (), (200,), (), method != "GET")


def _tools():
    for view in _VIEWS:
        yield _tool(view.tool, "GET", (view.type or "/settings") + ("/{id}" if view.shape == "item" else ""))
    for plan in WRITES:
        method, _, _ = plan.tool.upper().partition("_")
        item = "/{id}" if plan.effect in ("update", "delete") else ""
        if plan.tool == "archive":
            method, item = "POST", "/{id}/archive"
        yield _tool(plan.tool, method, (plan.type or "/settings") + item)


def tracker(entities=ENTITIES, writes=WRITES):
    tools = [t for t in _tools() if not t.changes_state or any(plan.tool == t.name for plan in writes)]
    model = Model(
        rules="all",
        origin="http://tracker.test",
        state_evidence_id="ev_tracker",
        write_clock=1_800_000_000 * 10**9,
        tools=tuple(tools),
        types=tuple(
            EntityType(t, "key" if t == TAGS else "id", "field-name")
            for t in (PROJECTS, TICKETS, LABELS, TAGS)
        ),
        entities=tuple(entities),
        documents=(SETTINGS,),
        links=_LINKS,
        views=_VIEWS,
        writes=tuple(writes),
        recordings={"get_settings": (Recording((), (), OK),)},
    )
    return rea.Environment(model)


def call(tool, project_id=None, id=None, **body):
    arguments = {"project_id": project_id, "id": id, "body": body or None}
    return {
        "tool": tool,
        "arguments": {name: value for name, value in arguments.items() if value is not None},
    }


def task(expect, *reference, **members):
    expect = expect if isinstance(expect, list) else [expect]
    return {"rea_task": 1, "prompt": "Do it.", "expect": expect, "reference": list(reference), **members}


def after(*calls, twin=None):
    twin = twin or tracker()
    for step in calls:
        twin.call(step["tool"], step["arguments"])
    return twin


def reply_of(twin):
    """What `data/get` would answer."""
    return {"parts": [{"kind": "data", "data": twin.state(), "metadata": twin.metadata()}]}


RETITLE = task(
    {"update": SHOP, "where": {"title": "Cart is slow"}, "fields": {"title": "Cart is fast"}},
    call("patch_tickets", 1, 1, title="Cart is fast"),
)
