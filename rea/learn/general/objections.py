"""The application's own refusals of a write: a missing member, a duplicate, a malformed value."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.general.errors import fixed_text, reworded
from rea.learn.general.links import noun_of
from rea.learn.general.members import echo_of, is_naming
from rea.learn.general.samples import Population
from rea.learn.general.targets import unwrapped
from rea.learn.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.plans import Objection, WritePlan
from rea.rules.inputs import Item
from rea.rules.references import Related
from rea.rules.templates import token_spans
from rea.rules.transforms import TRANSFORMS, Transform
from rea.values import exact, pointers, words

_DUPLICATE = re.compile(r"exist|taken|duplicate|unique|conflict|already", re.IGNORECASE)
_REFUSING = (400, 409, 422, 500)


class Objections:
    """What one tool's recorded refusal shows, its siblings follow where the application's wording allows."""

    def __init__(self, model: Model, timeline: Timeline, populations: dict[str, Population]) -> None:
        self._model, self._timeline, self._populations = model, timeline, populations
        self._recorded = [
            (plan, objection)
            for whole in model.writes
            for plan in whole.branches
            if plan.address and not plan.reason and plan.effect != "delete"
            for event in timeline.of_tool[plan.tool]
            if event.response and event.record.status in _REFUSING and type(event.sent) is dict
            if (
                objection := self._duplicate(plan, event)
                or self._missing(plan, event)
                or self._malformed(plan, event)
            )
        ]

    def added_to(self, plan: WritePlan) -> WritePlan:
        own = [
            objection
            for other, objection in self._recorded
            if (other.tool, other.effect) == (plan.tool, plan.effect)
        ]
        found = {(objection.kind, objection.member): objection for objection in (*self._borrowed(plan), *own)}
        members = dict(plan.members)
        for (kind, name), objection in found.items():
            if kind == "missing" and plan.effect == "create" and not objection.only_at:
                members[name] = replace(members[name], required=True)
            if kind == "malformed":
                members[name] = replace(members[name], pattern=self._form(plan, name) or "")
        return replace(plan, members=members, objections=tuple(found.values()))

    def _duplicate(self, plan: WritePlan, event: Event) -> Objection | None:
        if event.record.status != 409 and not _DUPLICATE.search(event.record.response.text or ""):
            return None
        population, id_field = self._populations[plan.type], self._model.type[plan.type].id_field
        if plan.effect == "create" and plan.address and plan.address.source == "path":
            return Objection("duplicate", "", reworded(event, [(event.request.values[-1], Item())]), id_field)
        for name, value in sorted(
            unwrapped(event, plan.wrapper).items(), key=lambda item: not is_naming(item[0])
        ):
            field = _field_of(plan, name)
            other = next((row for row in population.rows if exact.same(row.get(field), value)), None)
            if other and type(value) is str and (population.is_distinct(field) or is_naming(name)):
                its_id = (other.get(id_field), Related(Item(), plan.type, field, pointers.join([id_field])))
                return Objection(
                    "duplicate",
                    name,
                    reworded(event, [(value, Item())], [its_id] if id_field != field else []),
                    field,
                )
        return None

    def _missing(self, plan: WritePlan, event: Event) -> Objection | None:
        assert event.response
        body = unwrapped(event, plan.wrapper)
        lacking = [
            name for name in plan.members if body.get(name, "" if plan.effect == "create" else None) == ""
        ]
        places = list(pointers.leaves([event.response.body]))
        texts, keys = [v for _, v in places if type(v) is str], [at for at, _ in places]
        required = [name for name in lacking if plan.members[name].required and event.record.status < 500]
        for named in (_mentioned(lacking, texts), _mentioned(lacking, keys), required):
            if len(named) == 1:
                name = named[0]
                forms = [
                    (TRANSFORMS[form][1](name), Transform(Item(), form))
                    for form in ("capitalize", "sentence")
                ]
                # A member that other calls could leave out is required by this collection alone.
                is_local = any(
                    e.ok and name not in unwrapped(e, plan.wrapper) for e in self._timeline.of_tool[plan.tool]
                )
                only_at = event.request.named_values if is_local and plan.effect == "create" else {}
                if not (is_local and plan.effect == "create" and not only_at):
                    return Objection(
                        "missing", name, reworded(event, [(name, Item()), *forms]), only_at=only_at
                    )
        return None

    def _malformed(self, plan: WritePlan, event: Event) -> Objection | None:
        for name, value in unwrapped(event, plan.wrapper).items():
            form = self._form(plan, name) if name in plan.members and type(value) is str else None
            if form and not re.fullmatch(form, value) and value in (event.record.response.text or ""):
                return Objection("malformed", name, reworded(event, [(value, Item())]))
        return None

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
        for other, objection in self._recorded:
            assert objection.reply
            is_general = other.type == plan.type or not words.nouns(noun_of(other.type)) & words.nouns(
                fixed_text(objection.reply)
            )
            if objection.kind == "missing" and not objection.only_at:
                for name in _required_likewise(plan, other, objection) if is_general else ():
                    yield replace(objection, member=name, by_convention=True)
            field = _field_of(plan, objection.member) if objection.kind == "duplicate" else ""
            if field and (other.type == plan.type or self._populations[plan.type].is_distinct(field)):
                reply = objection.reply if other.type == plan.type and plan.effect == "create" else None
                yield Objection("duplicate", objection.member, reply, field, by_convention=True)


def _required_likewise(plan: WritePlan, other: WritePlan, objection: Objection) -> Iterator[str]:
    assert objection.reply
    if plan.effect != "create":
        member = plan.members.get(objection.member)
        yield from (
            [objection.member] if other.type == plan.type and member and "string" in member.types else []
        )
    elif any(isinstance(part, Item) for value in objection.reply.values.values() for part in value.walk()):
        # Only a refusal that names the member can be reworded for another.
        yield from (
            n for n, m in plan.members.items() if m.required and (is_naming(n) or len(plan.members) == 1)
        )


def _field_of(plan: WritePlan, member: str) -> str:
    echo = echo_of(member, plan.rules)
    return echo.field if echo else ""


def _mentioned(names: Sequence[str], texts: Sequence[str]) -> list[str]:
    text = "\n".join(texts).lower()
    return [
        n for n in names if any(token_spans(text, spelled.lower()) for spelled in (n, n.replace("_", " ")))
    ]
