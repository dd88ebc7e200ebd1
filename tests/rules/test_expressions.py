"""Each kind of expression, on a scope that needs no state."""

import pytest

from rea.errors import Refusal
from rea.rules.expression import Constant, Omitted, Scope
from rea.rules.inputs import Item, PathValue, Sent
from rea.rules.structures import Added, Each, Members, Merged, Removed, Swapped, Table, case_of
from rea.rules.transforms import TRANSFORMS, Increment, Transform, Unwrap
from rea.values.pointers import ABSENT

SENT = Sent("/member")
FORMS = {
    "local-part": ("ada@example.org", "ada"),
    "domain": ("ada@example.org", "example.org"),
    "basename": ("docs/2025/plan.txt", "plan.txt"),
    "repr": ({"a": True}, "{'a': True}"),
    "trim": (" A b ", "A b"),
    "lower": ("É B", "é b"),
    "upper": ("é b", "É B"),
    "trim-lower": (" A B ", "a b"),
    "capitalize": ("an iPad", "An iPad"),
    "sentence": ("due_date", "Due date"),
    "slug": ("Café, open!", "caf-open"),
    "ascii-slug": ("Ann's Café", "anns-cafe"),
    "accented-slug": ("Café, open!", "café-open"),
    "percent-encode": ("a b/c", "a%20b%2Fc"),
    "undotted": ("example.test.", "example.test"),
    "outline": ({"type": "text", "hint": "Why"}, ["text", "hint", "type"]),
    "number": ("-1.5", -1.5),
    "split": ("a, b,,c", ["a", "b", "c"]),
    "boolean": ("false", False),
    "text": (40, "40"),
    "duration": (3725, "1:02:05"),
    "padded-duration": (3725, "01:02:05"),
    "negate": (True, False),
    "bit": (True, 1),
    "sorted": (["b", 10, "A", 9], [9, 10, "A", "b"]),
    "by-name": ([{"name": "b"}, {"name": "A"}], [{"name": "A"}, {"name": "b"}]),
    "join": (["a", 2], "a,2"),
    "length": (["a", "b"], 2),
}


def call(sent=ABSENT, held=ABSENT, **path):
    body, before = ({} if value is ABSENT else {"member": value} for value in (sent, held))
    return Scope(None, body, path, before, name="member")


@pytest.mark.parametrize("name", TRANSFORMS)
def test_a_transform_gives_its_form_and_passes_over_nothing(name):
    sent, stored = FORMS[name]
    rule = Transform(SENT, name)
    assert rule.fits(stored, call(sent))
    assert rule.produce(call(None)) is None
    assert rule.produce(call()) is ABSENT


@pytest.mark.parametrize(
    ("rule", "scope", "code"),
    [
        (Transform(SENT, "number"), call("007"), "unrecorded_value"),
        (Transform(SENT, "boolean"), call("yes"), "unrecorded_value"),
        (Transform(SENT, "lower"), call(7), "unrecorded_value"),
        (Unwrap(SENT, "<p>", "</p>"), call("bare"), "unrecorded_value"),
        (Table(SENT, {case_of(1): Constant("one")}), call(True), "unrecorded_value"),
        (Increment(), call(held=True), "missing_field"),
        (Increment(), call(held=1e300), "inexact_json"),
        (PathValue("id", as_integer=True), call(id="²"), "wrong_type"),
    ],
)
def test_a_rule_refuses_where_its_evidence_ends(rule, scope, code):
    with pytest.raises(Refusal) as caught:
        rule.produce(scope)
    assert caught.value.code == code
    assert not rule.fits(None, scope)


@pytest.mark.parametrize(
    ("rule", "sent", "held", "stored"),
    [
        (Added(SENT), "b", ["a"], ["a", "b"]),
        (Added(SENT), ["a", "c"], ["a", "b"], ["a", "b", "c"]),
        (Added(SENT), "a", None, ["a"]),
        (Removed(SENT), 1, [1, True, 2], [True, 2]),
        (Swapped(SENT, Constant("a")), "c", ["a", "b", "c"], ["c", "b"]),
        (
            Merged(SENT),
            {"a": {"b": 2}, "d": [2]},
            {"a": {"c": 1}, "d": [1]},
            {"a": {"c": 1, "b": 2}, "d": [2]},
        ),
        (
            Each(SENT, Members({"name": Item(), "id": Omitted()})),
            ["a", "b"],
            None,
            [{"name": "a"}, {"name": "b"}],
        ),
    ],
)
def test_a_structure_is_built_without_changing_what_was_held(rule, sent, held, stored):
    scope = call(sent, held)
    before = repr(scope.before)
    assert repr(rule.produce(scope)) == repr(stored)
    assert repr(scope.before) == before


@pytest.mark.parametrize(("sent", "by_convention"), [("open", False), ("shut", True)])
def test_a_case_that_no_write_went_through_is_a_convention(sent, by_convention):
    cases = {case_of("open"): Constant(0), case_of("shut"): Constant(1)}
    scope = call(sent)
    Table(SENT, cases, exercised=(case_of("open"),)).produce(scope)
    assert scope.by_convention is by_convention
