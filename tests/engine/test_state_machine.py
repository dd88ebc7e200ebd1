"""Laws that hold over any sequence of calls, loads, resets and forks."""

import json
import os
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import rea
from rea.values import exact, pointers
from tests.support.commands import ROOT
from tests.support.episodes import transcript
from tests.support.notes import CREATE, DELETE, ITEM, LIST, PATCH, whole_life

TEXT = st.text(max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "__proto__"]), inner),
    max_leaves=4,
)
ID = st.integers(1, 6) | st.sampled_from(["2", "x", ""])
ANY_BODY = JSON | st.dictionaries(st.sampled_from(["title", "tags", "done", "id", "theme"]), JSON, max_size=3)


def calls(tool, **arguments):
    return st.tuples(st.just(tool), st.fixed_dictionaries(arguments))


CALLS = st.one_of(
    calls(CREATE, body=st.fixed_dictionaries({"title": TEXT, "tags": st.lists(JSON, max_size=2)})),
    calls(PATCH, id=ID, body=st.fixed_dictionaries({}, optional={"title": TEXT, "done": st.booleans()})),
    calls(DELETE, id=ID),
    calls("patch_settings", body=st.fixed_dictionaries({"theme": TEXT})),
    calls(CREATE, body=ANY_BODY)
    | calls(PATCH, id=ID, body=ANY_BODY)
    | calls("patch_settings", body=ANY_BODY),
    calls(ITEM, id=ID) | calls(LIST) | calls("get_settings"),
)


@cache
def learned(rules):
    return whole_life().twin(rules)


class Episode(RuleBasedStateMachine):
    def __init__(self, rules, episodes):
        super().__init__()
        self.twin, self.episodes = learned(rules).fork(), episodes
        self.saved = [self.twin.state()]
        self.steps, self.said = [], []  # what took effect since the last reset, and its answers

    def _take(self, *step):
        before = self.twin.state()
        [said] = transcript(self.twin, [step])
        if said.startswith("refused"):
            assert self.twin.state() == before
        else:
            self.steps.append(step)
            self.said.append(said)

    @rule(several=st.lists(CALLS, min_size=1, max_size=4))
    def call(self, several):
        for call in several:
            self._take(*call)

    @rule()
    def save(self):
        self.saved.append(self.twin.state())

    @rule(data=st.data(), damage=st.booleans())
    def load(self, data, damage):
        document = data.draw(st.sampled_from(self.saved))
        if damage:
            at = data.draw(st.sampled_from([at for at, _ in pointers.walk(document)]))
            document = pointers.put(document, at, data.draw(JSON | st.just(pointers.ABSENT)))
        self._take("load", document)

    @rule(call=CALLS)
    def go_on_in_a_fork(self, call):
        parent, self.twin = self.twin, self.twin.fork()
        before = self.twin.state()
        transcript(parent, [call])
        assert self.twin.state() == before

    @rule()
    def reset(self):
        """The same steps give the same bytes, though the refused ones are left out."""
        final = exact.encode(self.twin.state())
        self.twin.reset()
        assert self.twin.state() == self.saved[0]
        assert transcript(self.twin, self.steps) == self.said
        assert exact.encode(self.twin.state()) == final
        self.episodes.append((self.steps, self.said))
        self.twin.reset()
        self.steps, self.said = [], []

    @invariant()
    def the_state_loads_back(self):
        state, other = self.twin.state(), self.twin.fork()
        other.load_state(exact.parse_unchecked(exact.encode(state)))
        assert other.state() == state

    def teardown(self):
        if sys.exception() is None:
            self.reset()


@pytest.mark.parametrize("rules", ["core", "all"])
def test_episodes_are_lawful_and_the_same_in_any_process(rules, tmp_path):
    episodes = []
    quick = settings(derandomize=True, max_examples=40, stateful_step_count=15, deadline=None, database=None)
    run_state_machine_as_test(lambda: Episode(rules, episodes), settings=quick)
    steps, said = zip(*episodes, strict=True)
    assert sum('"view":"create"' in answer for episode in said for answer in episode) > 20
    har = whole_life().save(tmp_path)
    assert rea.load(har, rules=rules).model == learned(rules).model
    for seed in ("1", "2"):
        elsewhere = subprocess.run(
            [sys.executable, "-m", "tests.support.episodes", har, rules],
            input=json.dumps(steps).encode(),
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=ROOT,
            stdout=subprocess.PIPE,
            check=True,
        )
        assert json.loads(elsewhere.stdout) == list(said)
