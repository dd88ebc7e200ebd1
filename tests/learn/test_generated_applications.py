"""Record a generated application, learn it, then put new calls to both."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rea.rules.untested import may_be_unknown
from tests.support.crud.application import Application, record
from tests.support.crud.designs import designs
from tests.support.crud.traits import CORE, GENERAL, HIDDEN
from tests.support.tape import NOTHING

# Each example learns a recording, so shrinking a failure would take minutes.
QUICK = settings(derandomize=True, max_examples=40, deadline=None, database=None, phases=[Phase.generate])
TRAITS = {"core": CORE, "all": CORE + GENERAL}
RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[a-z]{2}_[a-z]([A-Z]\d[a-z]){4}")


class Pair:
    """A fresh application and its twin, on one clock. Random values are compared by first appearance."""

    def __init__(self, design, rules):
        self.design, self.app = design, Application(design)
        self.twin = record(design).twin(rules, keep=["ref"])
        self.app.now = datetime.fromtimestamp(self.twin.model.write_clock // 10**9, UTC)
        self.twin_id = {id: id for id in self.app.ids()}
        self._seen = {}, {}

    def check(self, act, method, id=None, members=None):
        body = None if members is None else self.design.body(members)
        if method != "GET" and id in (None, *self.app.ids()):
            self.app.now += timedelta(seconds=1)
        status, reply = act(*(argument for argument in (id, body) if argument is not None))
        path = self.design.path if id is None else f"{self.design.path}/{self.twin_id[id]}"
        answer = self.twin.request(method, path, body)
        assert answer.state["source"] == "state"
        expected = self._masked(None if reply is NOTHING else reply, self._seen[0])
        assert (answer.status, self._masked(answer.body, self._seen[1])) == (status, expected)
        return answer

    @staticmethod
    def _masked(value, seen):
        text = json.dumps(value, sort_keys=True)
        return json.loads(RANDOM.sub(lambda match: f"<{seen.setdefault(match[0], len(seen))}>", text))


@pytest.mark.parametrize("rules", TRAITS)
@QUICK
@given(data=st.data())
def test_every_write_is_served_and_agrees_with_the_application(rules, data):
    design = data.draw(designs(TRAITS[rules]))
    pair = Pair(design, rules)
    app = pair.app
    assert [plan.reason for plan in pair.twin.model.writes] == [None] * 3
    required = {member.name: member.values for member in design.members if not member.optional}
    optional = {member.name: member.values for member in design.members if member.optional}
    whole = st.fixed_dictionaries(required | optional)
    some = st.fixed_dictionaries({}, optional=required | optional).filter(bool)
    for effect in data.draw(
        st.lists(st.sampled_from(["create", "update", "delete"]), min_size=3, max_size=8)
    ):
        if effect == "create":
            members = data.draw(st.fixed_dictionaries(required, optional=optional)) | app.client_id()
            answer = pair.check(app.create, "POST", None, members)
            id = app.last_id
            pair.twin_id[id] = answer.state["id"]
        else:
            id = data.draw(st.sampled_from(list(pair.twin_id)))
        if effect == "update":
            members = data.draw(whole if design.update_method == "PUT" else some)
            pair.check(app.update, design.update_method, id, members)
        elif effect == "delete":
            pair.check(app.delete, "DELETE", id)
        pair.check(app.read, "GET", id)
        pair.check(app.list, "GET")


@pytest.mark.parametrize("rules", TRAITS)
@QUICK
@given(data=st.data(), hidden=st.sampled_from(HIDDEN))
def test_a_write_with_a_hidden_effect_is_withheld_or_says_what_is_unknown(rules, data, hidden):
    design = data.draw(designs(TRAITS[rules]))
    model = record(replace(design, traits=(*design.traits, hidden))).model(rules)
    [plan] = [plan for plan in model.writes if plan.effect == hidden.effect]
    says_so = plan.unsettles or any(may_be_unknown(rule.value) for rule in plan.rules)
    assert (plan.served, bool(says_so)) == (rules == "all",) * 2
