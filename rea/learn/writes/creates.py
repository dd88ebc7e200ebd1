"""A create's plan, from all its calls."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import is_naming, is_secret
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.learn.search import generators
from rea.learn.search.explaining import as_far_as_known, explain
from rea.learn.search.question import Setting
from rea.learn.search.samples import SHORTEST_WORD, Population, Sample, call_sample
from rea.learn.search.tables import table_by, table_by_collection, table_by_option
from rea.learn.writes.defaults import BLANK_DEFAULT, blank_for, conventional_default, with_default
from rea.learn.writes.members import EMPTY, member_of
from rea.learn.writes.no_plan import NoPlan
from rea.learn.writes.originals import with_copied_fields
from rea.learn.writes.path_values import mentions_path
from rea.learn.writes.rejections.complaints import passed_over
from rea.learn.writes.trust import with_untested_rules_marked
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules import generated
from rea.rules.expression import Constant, Expression, Omitted, constant
from rea.rules.inputs import Own, PathValue, Sent, members_read
from rea.rules.names import rule_name
from rea.rules.references import Related
from rea.rules.series import NextInSeries
from rea.rules.structures import Except, Table, case_of
from rea.rules.untested import Assumption, Unknown, may_be_unknown
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def plan_create(
    model: Model,
    aim: WritePlan,
    writes: Sequence[Write],
    population: Population,
    blank: Json,
    refused: Sequence[Event],
) -> WritePlan:
    # A create that met its entity and left it as it was shows nothing of a new one.
    observed = [write for write in writes if write.after is not None and write.store and not write.before]
    if not observed:
        raise NoPlan("no-observation")
    calls = [call_sample(model, aim, write) for write in observed]
    rules = _Rules(model, population, calls, observed)
    rules.explain_all()
    found = [*rules.found.values(), *rules.of_single_views()]
    sent = dict.fromkeys(name for call in calls for name in call.scope.body)
    members = {name: member_of(name, calls, found, population) for name in sent}
    has_a_name = any(map(is_naming, sent))
    optional = passed_over(list(sent), refused, aim.wrapper)
    always_sent = [name for name in sent if all(name in call.scope.body for call in calls)]
    for name in always_sent:
        readers = [rule for rule in found if name in rule.when_sent]
        example = members[name].example
        defaults = [
            rule.otherwise
            or conventional_default(name, example, rule, model, population, blank, has_a_name=has_a_name)
            or (blank_for(example, blank) if name in optional and not is_naming(name) else None)
            for rule in readers
        ]
        is_vital = is_naming(name) or len(sent) == 1 or (is_secret(name) and name not in optional)
        if None in defaults or (not readers and is_vital):
            members[name] = replace(members[name], required=True)
            continue
        for rule, default in zip(readers, defaults, strict=True):
            found[found.index(rule)] = with_default(rule, default)
    omissible = [name for name in always_sent if not members[name].required]
    found = [_only_with_its_causes(rule, omissible, population) for rule in found]
    tied_to = _only_collection(aim, observed, found)
    found = [_for_recorded_values(rule, calls, found) for rule in found]
    found = [_before_any_read(rule, model, aim.type) for rule in found]
    found += _answered_but_unread(observed, calls)
    plan = replace(aim, effect="create", members=members, rules=tuple(found), tied_to=tied_to)
    return with_copied_fields(model, with_untested_rules_marked(plan, calls, population), calls, population)


def _only_with_its_causes(rule: FieldRule, members: Sequence[str], population: Population) -> FieldRule:
    """A constant is unknown without a member that every call sent, if entities without that lack it."""
    if not isinstance(rule.value, Constant) or rule.value.value is None or rule.when_sent or rule.view:
        return rule
    rows = [row for row in population.initial if rule.field in row]
    without = {name: [row[rule.field] for row in rows if row.get(name, ABSENT) is None] for name in members}
    causes = tuple(name for name, held in without.items() if held and all(one is None for one in held))
    return replace(rule, when_sent=causes, otherwise=Unknown()) if causes else rule


def _for_recorded_values(rule: FieldRule, calls: Sequence[Sample], rules: Sequence[FieldRule]) -> FieldRule:
    """A field that holds what no rule makes of its member is known for the recorded values alone."""
    name = rule.field
    is_read = any(name in members_read(other.value) for other in rules)
    if is_read or rule.view or is_secret(name) or not isinstance(rule.value, Constant | Unknown):
        return rule
    pairs = [
        (case_of(call.scope.body.get(name, ABSENT)), call.scope.fields.get(name, ABSENT)) for call in calls
    ]
    cases = dict(pairs)
    if cases.keys() == {case_of(ABSENT)} or not all(exact.same(cases[case], value) for case, value in pairs):
        return rule
    member = Sent(pointers.join([name]))
    if all(call.scope.body.get(name) in EMPTY for call in calls):
        blanks = {case: constant(value) for case, value in cases.items()}
        return replace(
            rule, value=Except(Assumption(member, "a field that no write was sent"), member, blanks)
        )
    if isinstance(rule.value, Constant) and len(cases) > 1:
        return rule  # The member is ignored.
    # What came with the call's own identity or time is not for another call to store again.
    kept = {
        c: constant(v)
        for c, v in cases.items()
        if isinstance(rule.value, Constant) or c == case_of(ABSENT) or not v
    }
    return replace(rule, value=Except(Unknown(), member, kept)) if kept else rule


def _before_any_read(rule: FieldRule, model: Model, type: str) -> FieldRule:
    """A flag that reading sets was seen set because the new entity was read."""
    marks = (view.read_sets.get(rule.field) for view in model.views if view.type == type)
    if rule.value in (Constant(True), Constant(False)) and rule.value in marks:
        return replace(rule, value=Constant(rule.value == Constant(False)), assumption=BLANK_DEFAULT)
    return rule


def _answered_but_unread(writes: Sequence[Write], calls: Sequence[Sample]) -> Iterator[FieldRule]:
    """Members that answers gave back, of entities that were never read: a read may well show them."""
    unread: dict[str, bool] = {}
    for write, call in zip(writes, calls, strict=True):
        for name in call.scope.body:
            is_answered = name in (write.answered or {}) and name not in call.scope.fields
            unread[name] = (
                unread.get(name, True) and is_answered and not write.was_read and not is_secret(name)
            )
    return (
        FieldRule(n, "unknown", Unknown(), (n,), otherwise=Omitted()) for n, is_so in unread.items() if is_so
    )


def _only_collection(aim: WritePlan, writes: Sequence[Write], rules: Sequence[FieldRule]) -> str | None:
    """The one collection that was written to, if the rules keep text of its path."""
    collections = {write.key[1] for write in writes if write.key}
    is_telling = all(len(value) >= SHORTEST_WORD for value in writes[0].event.request.values)
    if len(collections) == 1 and "{" in aim.type and is_telling:
        return collections.pop() if any(mentions_path(rule.value, writes[0]) for rule in rules) else None
    return None


class _Rules:
    """Explains the fields in rounds, since one may be built from another."""

    def __init__(
        self, model: Model, population: Population, calls: Sequence[Sample], writes: Sequence[Write]
    ) -> None:
        self._model, self._population, self._calls, self._writes = model, population, calls, writes
        self._type = model.type[population.type]
        self.found: dict[str, FieldRule] = {}

    def explain_all(self) -> None:
        id_field = self._type.id_field
        names = list(dict.fromkeys([id_field, *(name for call in self._calls for name in call.scope.fields)]))
        sent = {name for call in self._calls for name in call.scope.body}
        # Stored inputs first, then scalars, then whatever may be built around those.
        for name in [n for n in names if n in sent]:
            self._try(name, Setting(self._model, self._population), direct=True)
        self._explain_identity(id_field)
        self._explain_mirrored(id_field)
        for name in [n for n in names if n not in self.found]:
            self._try(name, Setting(self._model, self._population), direct=True)
        for final in (False, False, True):
            for name in [n for n in names if n not in self.found]:
                self._try(
                    name, Setting(self._model, self._population, own=self._readable()), or_constant=final
                )
        for name in [n for n in names if n not in self.found]:
            self._by_table(name)

    def _readable(self) -> tuple[str, ...]:
        return tuple(
            name
            for name, rule in self.found.items()
            if not isinstance(rule.value, Constant) and not may_be_unknown(rule.value)
        )

    def _samples(self, name: str) -> list[Sample]:
        """The calls whose outcome shows the field, or would have."""
        shown = [
            view for view in self._model.views if view.type == self._population.type and name in view.required
        ]
        found = [call.at(call.scope.fields.get(name, ABSENT), name=name) for call in self._calls]
        # A flag that reading sets is as the create left it only where the entity was not read.
        marks = [view.read_sets.get(name) for view in self._model.views if view.type == self._population.type]
        found = [s for s in found if type(s.value) is not bool or Constant(s.value) not in marks] or found
        return [sample for sample in found if sample.value is not ABSENT or not shown]

    def _explain_identity(self, name: str) -> None:
        samples = self._samples(name)
        setting = Setting(self._model, self._population, own=self._readable(), at=pointers.join([name]))
        if name not in self.found:
            chosen = explain(setting, samples, or_constant=False)
            is_own_number = type(samples[0].value) is int and not self._population.link(name)
            is_counted = chosen and any(isinstance(part, NextInSeries | Table) for part in chosen.walk())
            if (
                chosen
                and not is_counted
                and (chosen.is_generated() or (is_own_number and not _is_from_the_call(chosen, name)))
            ):
                chosen = None
            chosen = chosen or next(generators.identity_of(samples, self._population, self._model), None)
            if chosen is None:
                raise NoPlan("unexplained-change", f"no rule explains the new entity's {name}")
            self._keep(name, chosen, label="identity" if chosen.generates else None)

    def _explain_mirrored(self, id_field: str) -> None:
        link = self._population.link(id_field)
        for name in [name for name in link.mirrors if name not in self.found] if link else ():
            assert link
            own_id, at = Own(pointers.join([id_field])), pointers.join([name])
            self._keep(name, Related(own_id, link.target, link.key, at, optional=True))

    def _try(self, name: str, setting: Setting, *, direct: bool = False, or_constant: bool = False) -> None:
        samples, setting = self._samples(name), dataclasses.replace(setting, at=pointers.join([name]))
        sending = [sample for sample in samples if name in sample.scope.body]
        if direct and not sending and (name == self._type.id_field or type(samples[0].value) in (dict, list)):
            return
        found = explain(setting, samples, or_constant=or_constant)
        if found and not (direct and _is_built(found)):
            return self._keep(name, found)
        # A member that only some calls sent: one rule for those, and a default for the others.
        for member in dict.fromkeys(m for sample in samples for m in sample.scope.body):
            having = [sample for sample in samples if member in sample.scope.body]
            lacking = [sample for sample in samples if member not in sample.scope.body]
            found = explain(setting, having, or_constant=False) if lacking else None
            if found and member in members_read(found) and not (direct and _is_built(found)):
                otherwise = explain(setting, lacking)
                if name == self._type.id_field:
                    otherwise = next(generators.identity_of(lacking, self._population, self._model), None)
                elif direct and otherwise and otherwise.is_generated() and _is_built(otherwise):
                    continue  # It may repeat the new id, which only a later round can read.
                if otherwise and not members_read(otherwise):
                    return self._keep(name, found, otherwise)
        return self._as_mask(name, samples)

    def _as_mask(self, name: str, samples: Sequence[Sample]) -> None:
        """A secret that shows as a mask when it was sent, and as a blank when it was not."""
        shown = [
            {case_of(s.value): s.value for s in samples if (name in s.scope.body) is sent}
            for sent in (True, False)
        ]
        if is_secret(name) and all(len(values) == 1 for values in shown):
            mask, blank = (constant(*values.values()) for values in shown)
            self.found[name] = FieldRule(name, "constant", mask, (name,), otherwise=blank)

    def _keep(
        self, name: str, value: Expression, otherwise: Expression | None = None, label: str | None = None
    ) -> None:
        read = members_read(value)
        if otherwise is None and any(
            member not in call.scope.body for member in read for call in self._calls
        ):
            if value == Sent(pointers.join([name])):
                otherwise = constant(ABSENT)
            else:
                read = ()
        self.found[name] = FieldRule(name, label or rule_name(name, value), value, read, otherwise=otherwise)

    def _by_table(self, name: str) -> None:
        samples = self._samples(name)
        if name in self._type.volatile_fields:
            return self._keep(name, constant(samples[0].value))
        causes = (cause for cause in self._readable() if not self.found[cause].value.is_generated())
        tables = [table_by(name, cause, samples, self._population) for cause in causes]
        tables += table_by_option(name, samples, self._population)
        for table in (table_by_collection(name, samples, self._population), *tables):
            if table and all(table.fits(sample.value, sample.scope) for sample in samples):
                return self._keep(name, table)
        setting = Setting(self._model, self._population, own=self._readable(), at=pointers.join([name]))
        return self._keep(name, as_far_as_known(setting, samples))

    def of_single_views(self) -> list[FieldRule]:
        rules = []
        for tool, name in dict.fromkeys(
            (t, n) for w in self._writes for t, own in w.views_after.items() for n in own
        ):
            pairs = zip(self._calls, self._writes, strict=True)
            samples = [
                call.at(w.views_after[tool][name], name=name)
                for call, w in pairs
                if name in w.views_after.get(tool, {})
            ]
            setting = Setting(self._model, self._population, own=tuple(self.found), at=pointers.join([name]))
            found, view = as_far_as_known(setting, samples), self._model.view[tool]
            is_spelling = name in view.clock_formats or name in view.recasts
            if not is_spelling and not (found == Unknown() and name in self._type.volatile_fields):
                rules.append(FieldRule(name, rule_name(name, found), found, view=tool))
        return rules


def _is_built(expression: Expression) -> bool:
    """Text, an object or a value that is made up, which is better explained once the simple fields are."""
    is_running_number = isinstance(expression, generated.Sequence) and not expression.gaps
    return is_running_number or rule_name("", expression) in ("template", "built", "token", "unique")


def _is_from_the_call(expression: Expression, name: str) -> bool:
    """A small number may equal any other by chance; only the member or the parameter of its name counts."""
    return expression in (Sent(pointers.join([name])), PathValue("id", as_integer=True))
