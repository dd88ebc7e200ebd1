from hypothesis import given, settings
from hypothesis import strategies as st

from rea.tasks.portable.diff import differences, state_diff
from rea.tasks.portable.patterns import matches, normal
from rea.values import exact
from tests.support.tracker import BLOG, LABELS, PROJECTS, TICKETS, after, call, tracker

SCALARS = st.sampled_from([None, True, False, 0, 1, 1.0, 2**63, 2**63 + 1, "1", "", "a"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab/~"), inner),
    max_leaves=6,
)


def summary(twin, ignored):
    changes = state_diff(tracker().state()["rea_state"], twin.state()["rea_state"], ignored)
    return [(change.verb, change.collection, change.id, change.pointers) for change in changes]


def test_it_lists_creations_updates_deletions_and_documents():
    twin = after(
        call("post_labels", name="idea"),
        call("delete_tickets", 2, 3),
        call("patch_settings", limits={"pages": 20, "files": 6}),
    )
    assert summary(twin, {}) == [
        ("create", LABELS, "3", ()),
        ("delete", BLOG, "3", ()),
        ("document", "/settings", "", ("/limits/files",)),
        ("update", PROJECTS, "2", ("/tickets",)),
    ]


def test_an_ignored_pointer_may_lead_through_lists():
    twin = after(call("patch_labels", id=1, name="fault"))
    assert len(summary(twin, {})) == 3
    assert summary(twin, {TICKETS: ["/labels/*/name"]}) == [("update", LABELS, "1", ("/name",))]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(VALUES, VALUES)
def test_the_graders_equality_is_the_twins(a, b):
    assert (normal(a, ordered=True) == normal(b, ordered=True)) == exact.same(a, b)
    assert (list(differences(a, b)) == []) == (normal(a) == normal(b))
    assert matches(a, a, {})
