"""The verifier follows links without the engine, and must arrive where the engine does."""

import pytest

import rea
from harness.showcases import named
from rea.tasks.links import portable_links
from rea.tasks.portable.diff import contents, state_diff, unknown_places, without
from rea.tasks.portable.links import Aftermath
from rea.tasks.portable.patterns import normal


@pytest.mark.parametrize("name", ["gitea", "jupyterhub", "redmine", "wordpress"])
def test_a_write_reaches_the_same_entities_in_the_verifier_as_in_the_engine(name):
    twin = rea.load(named(name).capture)
    links, reached = portable_links(twin.model, {}), 0
    for task in rea.generate_tasks(twin, count=30):
        episode = twin.fork()
        for step in task.reference:
            before = episode.state()["rea_state"]
            written = episode.call(step.tool, step.arguments).state
            after = episode.state()["rea_state"]
            changes = state_diff(before, after, {})
            own = [
                c for c in changes if (c.collection, c.id) == (written.get("collection"), written.get("id"))
            ]
            if own and len(changes) > len(own):
                reached += 1
                held = Aftermath(links, contents(before), contents(after), own).held
                others = (held.keys() | contents(after).keys()) - {own[0][1:4]}
                unknown = unknown_places(after)  # The grader passes over these.
                known = {k: normal(without(held.get(k), unknown.get(k, ()))) for k in others}
                assert known == {k: normal(contents(after).get(k)) for k in others}, step
    assert reached
