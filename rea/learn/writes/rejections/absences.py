"""What each tool answers for an entity that is not there."""

import dataclasses
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rea.engine import addressing
from rea.learn.hints.errors import SAYS_ABSENT, SAYS_MISSING
from rea.learn.observations.observer import Write
from rea.learn.recordings import segments
from rea.learn.resources.nouns import noun_of
from rea.learn.search.error_replies import about_another_type, fixed_text, missing_reply, reworded
from rea.learn.writes.rejections.attempts import Attempt, Attempts
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import Address, Reply, View
from rea.rules.inputs import Item, PathValue
from rea.values import pointers


def says_absent(attempt: Attempt) -> bool:
    status = attempt.event.record.status
    is_plain = status in (404, 410) or SAYS_ABSENT.search(attempt.said) is not None
    may_fault_the_call = attempt.body or status in (405, 412) or SAYS_MISSING.search(attempt.said)
    return attempt.finds_nothing and (is_plain or not may_fault_the_call)


def absence_of(attempts: Attempts, writes: Sequence[Write], model: Model) -> Reply | None:
    """As recorded, or else as the type's reads say it. For a create, the entity is its parent."""
    plan = attempts.plan
    missed = list(filter(says_absent, attempts.rejected))
    own = [dataclasses.replace(one.event, is_absence=True) for one in missed]
    if plan.address is None or plan.effect == "create":
        return missing_reply(own, Address("", name=own[0].request.tool.params[-1])) if own else None
    recorded, repeated = missing_reply(own, plan.address), _repeated_delete(plan, writes)
    # A 400 that does not say so may be about the form of an id that was made up, and not its absence.
    is_unsure = all(one.event.record.status == 400 and not SAYS_ABSENT.search(one.said) for one in missed)
    if repeated and is_unsure:
        return repeated
    if reply := recorded or repeated:
        return reply
    # A `PUT` or a `POST` whose effect is not known may create what it does not find.
    needs_its_entity = plan.served or model.tool[plan.tool].method in ("PATCH", "DELETE")
    if plan.address.source == "element" or not (attempts.accepted and needs_its_entity):
        return None
    if any(one.finds_nothing and not says_absent(one) for one in attempts.rejected):
        return None
    absences = (view.missing for view in model.views if view.type == plan.type and view.missing)
    own_type = next(
        (reply for reply in absences if reply.response.status >= 400 or reply.response.body), None
    )
    borrowed = own_type or _usual_absence(model.views, plan.type)
    return borrowed if borrowed and _is_a_frameworks(borrowed) else None


def _is_a_frameworks(absence: Reply) -> bool:
    """Then all of a type's routes share it. Plain text, or JSON that says nothing, is one handler's own."""
    response = absence.response
    if response.body in (None, ""):
        return response.status == 404
    is_json = type(response.body) is not str or "json" in response.content_type
    return is_json and next(pointers.leaves([response.body]), None) is not None


def with_usual_absences(model: Model) -> tuple[View, ...]:
    """An item read that was never seen to miss says so as the others do, if its ids cannot be names."""
    listed = {type for type, _ in model.listed}
    named = {one.type for one in model.entities if not (one.id.isdecimal() or segments.is_opaque(one.id))}

    def completed(view: View) -> View:
        if (
            view.shape != "item"
            or view.missing
            or view.type not in listed - named
            or not view.address
            or view.address.keys
        ):
            return view
        return replace(view, missing=_usual_absence(model.views, view.type))

    return tuple(map(completed, model.views))


def _fits_any_path(reply: Reply) -> bool:
    parts = (part for value in reply.values.values() for part in value.walk())
    return reply.response.status >= 400 and not any(isinstance(part, PathValue) for part in parts)


def _usual_absence(views: Iterable[View], type: str) -> Reply | None:
    """The one way in which the application says that any entity is missing, if several types show it."""
    recorded = {view.type: view.missing for view in views if view.missing}
    replies = [about_another_type(reply, noun_of(other), noun_of(type)) for other, reply in recorded.items()]
    said = {(reply.response.status, fixed_text(reply)) for reply in replies}
    return replies[0] if len(replies) > 1 and len(said) == 1 and _fits_any_path(replies[0]) else None


def _repeated_delete(plan: WritePlan, writes: Sequence[Write]) -> Reply | None:
    """Some applications report success for an entity that they have already deleted."""
    if plan.address is None or plan.address.source not in ("path", "query"):
        return None
    deleted = set()
    for write in writes:
        if write.effect == "delete" and write.key and write.store and write.event.response:
            if (write.event.recording, write.key) in deleted and write.before is None:
                name = addressing.asked(plan.address, write.event.request)[0]
                return reworded(write.event, [(name, Item())])
            deleted.add((write.event.recording, write.key))
    return None
