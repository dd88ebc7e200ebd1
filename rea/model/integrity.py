"""What the engine relies on and a model's types cannot say: that each name refers to something.

A check yields a member's name and what is wrong with it. Only the first fault is reported, so a check may
rely on those before it.
"""

from collections.abc import Container, Iterable, Iterator
from typing import TypeAlias

from msgspec import Struct

from rea.model.endpoints import Endpoint, Operation
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, Unsettled, WritePlan
from rea.model.reasons import READ_REASONS, WRITE_REASONS
from rea.model.rejections import Dangling, InUse
from rea.model.state import Document, Entity, EntityType, Link
from rea.model.tools import Tool
from rea.model.views import Address, Reply, View
from rea.rules.expression import quoted
from rea.rules.generated import Sequence
from rea.rules.references import Related
from rea.values import exact, paths

Faults: TypeAlias = Iterator[tuple[str, str]]


def reference_faults(struct: Struct, model: Model) -> Faults:
    match struct:
        case Model():
            yield from _model(model)
        case Tool() if len(struct.params) != len(paths.parameters(struct.path_template)):
            yield "params", "does not match the path's parameters"
        case EntityType() if not struct.collection_template.startswith("/"):
            yield "collection_template", "is not a path"
        case Endpoint():
            invoked = (procedure.operations for procedure in struct.procedures)
            if not all(own and all(0 <= index < len(struct.operations) for index in own) for own in invoked):
                yield "procedures", "has one that invokes no operation of the endpoint"
        case Operation() if len(paths.parameters(struct.path)) != (struct.argument("key") is not None):
            yield "path", "does not match the operation's key"
        case Entity():
            yield from _entity(struct, model)
        case Document():
            yield from among("tool", [struct.tool], model.view, "read tool")
        case Link():
            yield from among("holder", [struct.holder], model.type, "type")
            yield from among("target", [struct.target], model.type, "type")
        case View():
            yield from _view(struct, model)
        case WritePlan():
            yield from _plan(struct, model)
        case Reply() if struct.listed_by:
            lists = [view.tool for view in model.views if view.shape in ("list", "item")]
            yield from among("listed_by", [struct.listed_by], lists, "list or item tool")
        case Member() if struct.refers_to:
            yield from among("refers_to", struct.refers_to[:1], model.type, "type")
        case FieldRule() if struct.view:
            yield from among("view", [struct.view], model.view, "read tool")
        case Unsettled():
            yield from among("type", filter(None, [struct.type]), model.type, "type")
            yield from among("only_in", filter(None, [struct.only_in]), model.view, "read tool")
            yield from among("answers_of", filter(None, [struct.answers_of]), model.view, "read tool")
        case InUse():
            yield from among("holder", [struct.holder], model.type, "type")
        case Related() | Dangling():
            yield from among("type", [struct.type], model.type, "type")
        case Sequence():
            yield from among("shared_with", struct.shared_with, model.type, "type")


def among(member: str, names: Iterable[str], known: Container[str], kind: str) -> Faults:
    for name in names:
        if name not in known:
            yield member, f"names {quoted(name)}, which is no {kind}"


def _needed(owner: Struct, *members: str) -> Faults:
    for member in members:
        if not getattr(owner, member):
            yield member, "is missing"


def _model(model: Model) -> Faults:
    tools = {tool.name: tool for tool in model.tools}
    if any(model.tool.get(name) is not tool for name, tool in tools.items()):
        yield "tools", "has a name that is empty, or stands for another tool"
    for member, listed, by_name in (
        ("tools", model.tools, tools),
        ("types", model.types, model.type),
        ("views", model.views, model.view),
        ("writes", model.writes, model.plan),
    ):
        if len(by_name) < len(listed):
            yield member, "has two of one name"
    writes = [tool.name for tool in model.tools if tool.changes_state]
    reads = [tool.name for tool in model.tools if not tool.changes_state]
    yield from among("views", model.view, reads, "read tool")
    yield from among("writes", model.plan, writes, "write tool")
    yield from among("tools", reads, model.view, "view's tool")
    yield from among("tools", writes, model.plan, "write plan's tool")
    yield from among("listed", (type for type, _ in model.listed), model.type, "type")
    yield from among("reply_layouts", model.reply_layouts, tools, "tool")
    yield from among("request_layouts", model.request_layouts, tools, "tool")
    yield from among("batches", model.batches, writes, "write tool")
    yield from among("notes", model.notes, {*tools, *model.procedure}, "tool")
    yield from among("operations", filter(None, model.operations.values()), tools, "tool")
    yield from among("etags", model.etags, tools, "tool")
    yield from among("recordings", model.recordings, tools, "tool")
    for name, recordings in model.recordings.items():
        if any(len(recording.spelled) != len(model.tool[name].params) for recording in recordings):
            yield "recordings", f"has a call that does not match the path of {quoted(name)}"


def _entity(entity: Entity, model: Model) -> Faults:
    yield from among("type", [entity.type], model.type, "type")
    if paths.match(entity.type, entity.collection) is None:
        yield "collection", f"is not a path of {quoted(entity.type)}"
    if exact.spell(entity.fields.get(model.type[entity.type].id_field)) != entity.id:
        yield "fields", f"lacks the entity's id, {quoted(entity.id)}"
    yield from among("view_fields", entity.view_fields, model.view, "read tool")


def _view(view: View, model: Model) -> Faults:
    if view.reason:
        yield from among("reason", [view.reason], READ_REASONS, "known reason")
    if view.shape in ("item", "list", "values"):
        yield from _needed(view, "address")
    if view.shape in ("item", "values") or view.query:
        yield from _needed(view, "address", "response")
    if view.shape == "values":
        yield from _needed(view, "fields")
    if view.address and view.shape != "recorded":
        yield from _address(view.address, model.tool[view.tool], model, names_one=view.shape == "item")
    linked = [link.field for link in model.links if link.holder == view.type]
    yield from among("joins", (join.field for join in view.joins), linked, "linked field")


def _plan(plan: WritePlan, model: Model) -> Faults:
    if plan.creating and plan.creating.tool != plan.tool:
        yield "creating", "belongs to another tool"
    if plan.reason is not None:
        yield from among("reason", [plan.reason], WRITE_REASONS, "known reason")
    yield from among("document_tool", filter(None, [plan.document_tool]), model.view, "read tool")
    if not plan.served:
        return
    if plan.reason is None:
        yield from _needed(plan, "reply")
    if plan.effect == "none":
        yield "effect", "is none, in a write that is served"
    elif plan.effect == "document":
        documents = [view.tool for view in model.views if view.shape == "document"]
        yield from among("document_tool", [plan.document_tool], documents, "document's tool")
    else:
        yield from _needed(plan, "address")
    if plan.address:
        yield from _address(plan.address, model.tool[plan.tool], model, names_one=plan.effect != "create")


def _address(address: Address, tool: Tool, model: Model, *, names_one: bool) -> Faults:
    yield from among("address/type", [address.type], model.type, "type")
    if address.in_collection and len(paths.parameters(address.type)) > len(tool.params):
        yield "address/type", "has a parameter that the tool's path lacks"
    if names_one and address.source == "path":
        yield from among("address/name", [address.name], tool.params, "parameter of the path")
    yield from among("address/parents", dict(address.parents), tool.params, "parameter of the path")
    if address.source == "search":
        searches = [view.tool for view in model.views if view.query]
        yield from among("address/name", [address.name], searches, "tool that searches")
    if address.source == "element" and not address.keys:
        yield "address/keys", "is missing"
