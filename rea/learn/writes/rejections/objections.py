"""The application's own refusals of a write: a missing member, a duplicate, a malformed value."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from rea.learn.hints.errors import SAYS_DUPLICATE
from rea.learn.hints.fields import UNIQUE_FIELDS, is_naming
from rea.learn.observations.observer import Write
from rea.learn.observations.targets import unwrapped
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.nouns import noun_of
from rea.learn.search.error_replies import about_another_type, fixed_text, reworded
from rea.learn.search.samples import Population
from rea.learn.state.start import Start
from rea.learn.writes.members import echo_of
from rea.learn.writes.rejections.in_use import in_use
from rea.model.model import Model
from rea.model.plans import Objection, WritePlan
from rea.rules.inputs import Item
from rea.rules.references import Related
from rea.rules.templates import token_spans
from rea.rules.transforms import TRANSFORMS, Transform
from rea.values import exact, pointers, words

_REFUSING = (400, 409, 422, 500)


class Objections:
    """What one tool's recorded refusal shows, its siblings follow where the application's wording allows."""

    def __init__(
        self,
        model: Model,
        timeline: Timeline,
        writes: Sequence[Write],
        populations: dict[str, Population],
        starts: Mapping[int, Start],
    ) -> None:
        self._starts = starts
        self._model, self._timeline, self._writes, self._populations = model, timeline, writes, populations
        plans = (
            plan for whole in model.writes for plan in whole.branches if plan.address and not plan.reason
        )
        self._recorded = [(plan, objection) for plan in plans for objection in self._shown_by_calls(plan)]

    def _shown_by_calls(self, plan: WritePlan) -> Iterator[Objection]:
        if plan.effect == "delete":
            yield from in_use(
                self._model, plan, self._timeline.of_tool[plan.tool], self._writes, self._starts
            )
            return
        for event in self._timeline.of_tool[plan.tool]:
            if _is_refusal(event):
                readings = self._duplicate, self._missing, self._malformed, self._unacceptable
                found = (read(plan, event) for read in readings)
                yield from itertools.islice(filter(None, found), 1)

    def added_to(self, plan: WritePlan) -> WritePlan:
        own = [
            objection
            for other, objection in self._recorded
            if (other.tool, other.effect) == (plan.tool, plan.effect)
        ]
        every = (*self._borrowed(plan), *plan.objections, *own)
        found = {(objection.kind, objection.member): objection for objection in every}
        members = dict(plan.members)
        for (kind, name), objection in found.items():
            if kind == "missing" and plan.effect == "create" and not objection.only_at:
                members[name] = replace(members[name], required=True)
            if kind == "unknown":
                members[name] = replace(members[name], refers_to=self._referred(plan, name))
            if kind == "malformed":
                members[name] = replace(members[name], pattern=self._form(plan, name) or "")
        return replace(plan, members=members, objections=tuple(found.values()))

    def _duplicate(self, plan: WritePlan, event: Event) -> Objection | None:
        if not _says_duplicate(event):
            return None
        population, id_field = self._populations[plan.type], self._model.type[plan.type].id_field
        if plan.effect == "create" and plan.address and plan.address.source == "path":
            return Objection("duplicate", "", reworded(event, [(event.request.values[-1], Item())]), id_field)
        earlier = (w for w in self._writes if w.key and w.key[0] == plan.type and w.event.index < event.index)
        rows = [*population.initial, *(write.after for write in earlier if write.after)]
        body = unwrapped(event, plan.wrapper)
        texts = [name for name, value in body.items() if type(value) is str]
        for name in sorted(texts, key=lambda name: not is_naming(name)):
            field = _field_of(plan, name)
            other = next((row for row in rows if row.get(field) == body[name]), None)
            if other and (population.is_distinct(field) or is_naming(name)):
                its_id = (other.get(id_field), Related(Item(), plan.type, field, pointers.join([id_field])))
                reply = reworded(event, [(body[name], Item())], [its_id] if id_field != field else [])
                # Where two entities do share a value, more than this field decides what a duplicate is.
                return Objection("duplicate", name, None if population.is_shared(field) else reply, field)
        return None

    def _missing(self, plan: WritePlan, event: Event) -> Objection | None:
        name = _lacking_member(plan, event)
        if name is None:
            return None
        # A member that other calls could leave out is required by this collection alone.
        accepted = (unwrapped(e, plan.wrapper) for e in self._timeline.of_tool[plan.tool] if e.ok)
        is_local = plan.effect == "create" and any(name not in body for body in accepted)
        only_at = event.request.named_values if is_local else {}
        if is_local and not only_at:
            return None
        forms = [(TRANSFORMS[form][1](name), Transform(Item(), form)) for form in ("capitalize", "sentence")]
        return Objection("missing", name, reworded(event, [(name, Item()), *forms]), only_at=only_at)

    def _malformed(self, plan: WritePlan, event: Event) -> Objection | None:
        for name, value in unwrapped(event, plan.wrapper).items():
            form = self._form(plan, name) if name in plan.members and type(value) is str else None
            if form and not re.fullmatch(form, value) and value in (event.record.response.text or ""):
                return Objection("malformed", name, reworded(event, [(value, Item())]))
        return None

    def _unacceptable(self, plan: WritePlan, event: Event) -> Objection | None:
        """The one member that the refusal names, if its value has another type or names no entity."""
        body = unwrapped(event, plan.wrapper)
        named = _mentioned(
            [name for name in body if name in plan.members], [event.record.response.text or ""]
        )
        found = []
        for name, value in ((name, body[name]) for name in named):
            reply = reworded(event, [(value, Item())] if type(value) is str else [], [(value, Item())])
            if exact.kind_of(value) not in plan.members[name].types:
                found.append(Objection("mistyped", name, reply, sent_type=exact.kind_of(value)))
            elif shapes.is_key(value) and self._names_nothing(self._referred(plan, name), str(value)):
                found.append(Objection("unknown", name, reworded(event, [(str(value), Item())])))
        return found[0] if len(found) == 1 else None

    def _referred(self, plan: WritePlan, member: str) -> tuple[str, str] | None:
        rules = (rule.value for rule in plan.rules if rule.when_sent == (member,))
        related = ((rule.type, rule.key) for rule in rules if isinstance(rule, Related))
        return plan.members[member].refers_to or next(related, None)

    def _names_nothing(self, referred: tuple[str, str] | None, name: str) -> bool:
        if referred is None:
            return False
        type, key = referred
        return all(str(row.get(key)) != name for row in self._populations[type].rows)

    def _form(self, plan: WritePlan, member: str) -> str | None:
        """The pattern of a member whose values all have one length and one punctuation."""
        values = [row.get(_field_of(plan, member)) for row in self._populations[plan.type].rows]
        forms = {
            re.sub(r"[A-Za-z0-9]+", lambda run: f"[A-Za-z0-9]{{{len(run[0])}}}", re.escape(value))
            for value in values
            if type(value) is str
        }
        return forms.pop() if len(forms) == 1 else None

    def _borrowed(self, plan: WritePlan) -> Iterator[Objection]:
        for name in sorted(plan.members.keys() & UNIQUE_FIELDS):
            if (field := _field_of(plan, name)) and self._populations[plan.type].tells_apart(field):
                yield Objection("duplicate", name, None, field, by_convention=True)
        for other, objection in self._recorded:
            is_sibling = other.type == plan.type
            if objection.reply and not is_sibling:
                nouns = noun_of(other.type), noun_of(plan.type)
                objection = replace(objection, reply=about_another_type(objection.reply, *nouns))
            if objection.kind in ("mistyped", "unknown") and is_sibling and objection.member in plan.members:
                yield replace(objection, by_convention=True)
            if objection.kind == "missing" and not objection.only_at:
                for name in _required_likewise(plan, self._model.type[plan.type].id_field, other, objection):
                    yield replace(objection, member=name, by_convention=True)
            field = _field_of(plan, objection.member) if objection.kind == "duplicate" else ""
            if field and (is_sibling or self._populations[plan.type].is_distinct(field)):
                # Applications word this, and decide it, type by type.
                reply = objection.reply if is_sibling and plan.effect == "create" else None
                yield Objection("duplicate", objection.member, reply, field, by_convention=True)


def _is_refusal(event: Event) -> bool:
    return event.response is not None and event.record.status in _REFUSING and type(event.sent) is dict


def _says_duplicate(event: Event) -> bool:
    return event.record.status == 409 or SAYS_DUPLICATE.search(event.record.response.text or "") is not None


def passed_over(members: Sequence[str], events: Sequence[Event], wrapper: str) -> set[str]:
    """Members that a refused call left out, where the application found fault with something else."""
    found: set[str] = set()
    for event in filter(_is_refusal, events):
        lacking = [name for name in members if name not in unwrapped(event, wrapper)]
        named = _mentioned(lacking, [event.record.response.text or ""])
        if named or _says_duplicate(event):
            found.update(name for name in lacking if name not in named)
    return found


def _lacking_member(plan: WritePlan, event: Event) -> str | None:
    """The one member that the call left blank and the refusal names, or else the one that is required."""
    assert event.response
    body, unsent = unwrapped(event, plan.wrapper), "" if plan.effect == "create" else None
    lacking = [name for name in plan.members if body.get(name, unsent) == ""]
    places = list(pointers.leaves([event.response.body]))
    in_texts = _mentioned(lacking, [value for _, value in places if type(value) is str])
    in_keys = _mentioned(lacking, [at for at, _ in places])
    is_about_a_sent_one = _mentioned(list(body), [value for _, value in places if type(value) is str])
    is_mute = event.record.status < 500 and not is_about_a_sent_one
    required = [name for name in lacking if plan.members[name].required and is_mute]
    return next((names[0] for names in (in_texts, in_keys, required) if len(names) == 1), None)


def _required_likewise(plan: WritePlan, id_field: str, other: WritePlan, objection: Objection) -> list[str]:
    """The plan's members for which another plan's refusal of a missing member would do."""
    assert objection.reply
    is_sibling = other.type == plan.type
    if plan.effect != "create":
        member = plan.members.get(objection.member)
        return [objection.member] if is_sibling and member and "string" in member.types else []
    own = words.nouns(noun_of(other.type)) - words.nouns(noun_of(plan.type))
    names_its_type = bool(own & words.nouns(fixed_text(objection.reply)))
    # Only a refusal that names the member can be reworded for another.
    names_the_member = any(
        isinstance(p, Item) for rule in objection.reply.values.values() for p in rule.walk()
    )
    if not names_the_member or (names_its_type and not is_sibling):
        return []
    required = [name for name, member in plan.members.items() if member.required]
    return [
        name
        for name in required
        if is_naming(name) or _field_of(plan, name) == id_field or len(plan.members) == 1
    ]


def _field_of(plan: WritePlan, member: str) -> str:
    echo = echo_of(member, plan.rules)
    return echo.field if echo else ""


def _mentioned(names: Sequence[str], texts: Sequence[str]) -> list[str]:
    text = "\n".join(texts).lower()
    return [
        n for n in names if any(token_spans(text, spelled.lower()) for spelled in (n, n.replace("_", " ")))
    ]
