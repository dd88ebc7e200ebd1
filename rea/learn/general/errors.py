"""The application's own refusals: of a missing entity, a missing member, a duplicate, a malformed value."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from rea.engine import addressing
from rea.learn.general.links import noun_of
from rea.learn.general.members import is_naming
from rea.learn.general.samples import Population
from rea.learn.general.targets import unwrapped
from rea.learn.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.plans import Objection, WritePlan
from rea.model.views import Address, Reply
from rea.rules.expression import Expression
from rea.rules.inputs import Item, PathValue, Sent
from rea.rules.references import Related
from rea.rules.templates import around, token_spans
from rea.rules.transforms import TRANSFORMS, Transform
from rea.values import exact, pointers, words
from rea.values.exact import Json

_DUPLICATE = re.compile(r"exist|taken|duplicate|unique|conflict|already", re.IGNORECASE)


def _templated(
    event: Event,
    tokens: Sequence[tuple[str, Expression]],
    whole: Callable[[Json], Expression | None] = lambda _: None,
) -> Reply:
    """The recorded response, with a rule for each place that repeats something of the call."""
    assert event.response
    values: dict[str, Expression] = {}
    for at, value in [("", event.response.body), *pointers.walk(event.response.body)]:
        if any(at.startswith(done + "/") for done in values):
            continue
        if found := whole(value):
            values[at] = found
        elif type(value) is str:
            holes: dict[tuple[int, int], Expression] = {}
            for token, source in tokens:
                for span in token_spans(value, token):
                    if all(span[1] <= start or end <= span[0] for start, end in holes):
                        holes[span] = source
            if holes:
                values[at] = around(value, list(holes.items()))
    return Reply(replace(event.response, headers={}), values=values)


def missing_reply(events: Sequence[Event], address: Address) -> Reply | None:
    """From the latest absence, with the asked id wherever all the absences have theirs."""
    absences = [e for e in events if e.shows_absence and e.response and addressing.asked(address, e.request)]
    absences = [e for e in absences if e.record.status != 400] or absences
    if not absences:
        return None
    event = max(absences, key=lambda e: (len(addressing.asked(address, e.request)[0]), e.index))
    name, call = addressing.asked(address, event.request)[0], event.request
    tokens: list[tuple[str, Expression]] = [(name, Item())]
    tokens += [
        (v, PathValue(p))
        for p, v in zip(call.tool.params, call.values, strict=True)
        if p != address.name and len(v) >= 3
    ]
    assert event.response
    steady = [
        e.response.body for e in absences if e.response and addressing.asked(address, e.request)[0] != name
    ]
    if name == str(event.record.status) or any(exact.same(body, event.response.body) for body in steady):
        tokens = []
    return _templated(
        event,
        tokens,
        lambda v: Transform(Item(), "number") if tokens and type(v) is int and str(v) == name else None,
    )


class Objections:
    """What one tool's recorded refusal shows, its siblings follow where the application's wording allows."""

    def __init__(self, model: Model, timeline: Timeline, populations: dict[str, Population]) -> None:
        self._model, self._populations = model, populations
        self._own = {
            (plan.tool, plan.effect): [
                o for e in timeline.of_tool[plan.tool] if _is_refusal(e) for o in self._learn(plan, e)
            ]
            for whole in model.writes
            for plan in whole.branches
            if plan.address and not plan.reason and plan.effect != "delete"
        }

    def added_to(self, plan: WritePlan) -> WritePlan:
        found = {
            (o.kind, o.member): o
            for o in (*self._borrowed(plan), *self._own.get((plan.tool, plan.effect), ()))
        }
        members = dict(plan.members)
        for objection in found.values():
            member = members.get(objection.member)
            if member is None:
                continue
            if objection.kind == "missing" and plan.effect == "create":
                members[objection.member] = replace(member, required=True)
            if objection.kind == "malformed" and not member.pattern:
                members[objection.member] = replace(member, pattern=self._form(plan, objection.member) or "")
        return replace(plan, members=members, objections=tuple(found.values()))

    def _learn(self, plan: WritePlan, event: Event) -> Iterator[Objection]:
        assert event.response
        body, text = unwrapped(event, plan.wrapper), exact.encode(event.response.body).decode().lower()

        def echo(value: Json) -> Expression | None:
            return Sent("") if value and exact.same(value, event.sent) else None

        lacking = [
            name for name in plan.members if body.get(name, "" if plan.effect == "create" else None) == ""
        ]
        named = [name for name in lacking if _spellings(name, text)]
        for name, value in body.items():
            field = self._field_of(plan, name)
            held = self._populations[plan.type].rows
            is_held = field and type(value) is str and any(exact.same(row.get(field), value) for row in held)
            plausible = self._populations[plan.type].is_distinct(field) or is_naming(name)
            if (
                is_held
                and plausible
                and (event.record.status == 409 or _DUPLICATE.search(text))
                and not named[1:]
            ):
                yield Objection("duplicate", name, self._duplicate(plan, event, field, value, echo), field)
                return
        id_field = self._model.type[plan.type].id_field
        if plan.address and plan.address.source == "path" and _DUPLICATE.search(text):
            yield Objection(
                "duplicate", "", _templated(event, [(event.request.values[-1], Item())], echo), id_field
            )
        elif len(named) == 1 or (
            not named
            and len([n for n in lacking if plan.members[n].required]) == 1
            and event.record.status < 500
        ):
            name = named[0] if named else next(n for n in lacking if plan.members[n].required)
            tokens = [(TRANSFORMS[f][1](name), Transform(Item(), f)) for f in ("capitalize", "sentence")]
            yield Objection("missing", name, _templated(event, [(name, Item()), *tokens], echo))
        else:
            for name, value in body.items():
                form = self._form(plan, name) if name in plan.members and type(value) is str else None
                if form and not re.fullmatch(form, value) and value.lower() in text:
                    yield Objection("malformed", name, _templated(event, [(value, Item())], echo))

    def _field_of(self, plan: WritePlan, member: str) -> str:
        return next(
            (r.field for r in plan.rules if r.value == Sent(pointers.join([member])) and not r.view), ""
        )

    def _duplicate(
        self, plan: WritePlan, event: Event, field: str, value: str, echo: Callable[[Json], Expression | None]
    ) -> Reply:
        id_field = self._model.type[plan.type].id_field
        other = next(row for row in self._populations[plan.type].rows if exact.same(row.get(field), value))
        its_id = Related(Item(), plan.type, field, pointers.join([id_field]))
        is_its_id = lambda v: id_field != field and exact.same(v, other.get(id_field))
        return _templated(event, [(value, Item())], lambda v: its_id if is_its_id(v) else echo(v))

    def _form(self, plan: WritePlan, member: str) -> str | None:
        """The pattern of a member whose values all have one length and one punctuation."""
        values = [row.get(self._field_of(plan, member)) for row in self._populations[plan.type].rows]
        forms = {
            re.sub(r"[A-Za-z0-9]+", lambda run: f"[A-Za-z0-9]{{{len(run[0])}}}", re.escape(v))
            for v in values
            if type(v) is str
        }
        return forms.pop() if len(forms) == 1 else None

    def _borrowed(self, plan: WritePlan) -> Iterator[Objection]:
        for (tool, _), objections in self._own.items():
            other = self._model.plan[tool]
            for objection in objections:
                assert objection.reply
                text = exact.encode(objection.reply.response.body).decode().lower()
                is_general = other.type == plan.type or not words.nouns(noun_of(other.type)) & words.nouns(
                    text
                )
                if objection.kind == "missing":
                    yield from self._missing_like(plan, other, objection, is_general)
                elif objection.kind == "duplicate" and (field := self._unique_like(plan, other, objection)):
                    fits = other.type == plan.type and plan.effect == "create"
                    member = next(name for name in plan.members if self._field_of(plan, name) == field)
                    yield Objection(
                        "duplicate", member, objection.reply if fits else None, field, by_convention=True
                    )

    def _missing_like(
        self, plan: WritePlan, other: WritePlan, objection: Objection, is_general: bool
    ) -> Iterator[Objection]:
        assert objection.reply
        if plan.effect != "create":
            if (
                other.type == plan.type
                and objection.member in plan.members
                and "string" in plan.members[objection.member].types
            ):
                yield replace(objection, by_convention=True)
            return
        # Only a refusal that names the member can be reworded for another, and not one keyed by it.
        rewordable = any(
            isinstance(part, Item) for value in objection.reply.values.values() for part in value.walk()
        )
        for name, member in plan.members.items():
            surely = member.required and (is_naming(name) or len(plan.members) == 1)
            if (
                surely
                and is_general
                and (
                    rewordable
                    or (
                        name == objection.member
                        and _spellings(name, str(objection.reply.response.body).lower())
                    )
                )
            ):
                yield replace(objection, member=name, by_convention=True)

    def _unique_like(self, plan: WritePlan, other: WritePlan, objection: Objection) -> str | None:
        field = self._field_of(plan, objection.member) if objection.member in plan.members else ""
        return (
            field
            if field and (other.type == plan.type or self._populations[plan.type].is_distinct(field))
            else None
        )


def _is_refusal(event: Event) -> bool:
    return (
        event.response is not None
        and event.record.status in (400, 409, 422, 500)
        and type(event.sent) is dict
    )


def _spellings(name: str, text: str) -> bool:
    return any(token_spans(text, spelled.lower()) for spelled in (name, name.replace("_", " ")))
