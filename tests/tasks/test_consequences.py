"""What follows from a change is excused only where it was made, and only with the value that follows."""

import pytest
from msgspec.structs import replace

import rea
from rea.model.plans import FieldRule, Member
from rea.model.state import Link
from rea.rules.expression import Constant
from rea.rules.generated import Token, Uuid
from rea.rules.inputs import Item, Own, Sent
from rea.rules.references import Related
from rea.rules.structures import Each, Elements, Members, Table
from rea.rules.templates import Template
from rea.tasks.verifier import verifier_source
from tests.support.tracker import (
    BLOG,
    LABELS,
    NOW,
    PROJECTS,
    RETITLE,
    SHOP,
    TAGS,
    THEN,
    TICKETS,
    after,
    call,
    task,
    tracker,
)

SOLVE = RETITLE["reference"][0]
UNLABEL = call("delete_labels", id=1)


def variant(*, fields=None, rules=None, takes=None, links=None):
    """The tracker with more fields by type (or type and id), more rules and members by tool, other links."""
    model, fields, rules, takes = tracker().model, fields or {}, rules or {}, takes or {}
    entities = [
        replace(e, fields=e.fields | fields.get(e.type, {}) | fields.get((e.type, e.id), {}))
        for e in model.entities
    ]
    writes = []
    for plan in model.writes:
        added = rules.get(plan.tool, [])
        kept = [rule for rule in plan.rules if rule.field not in {new.field for new in added}]
        members = plan.members | {name: Member((kind,)) for name, kind in takes.get(plan.tool, {}).items()}
        writes.append(replace(plan, rules=(*kept, *added), members=members))
    links = links(model.links) if links else model.links
    return rea.Environment(replace(model, entities=tuple(entities), writes=tuple(writes), links=tuple(links)))


def echo(name, otherwise=None):
    return FieldRule(name, "echo", Sent(f"/{name}"), (name,), otherwise=otherwise)


def score(document, *calls, twin=None):
    """The score of `rea.grade`, after checking that the exported verifier gives the same checks."""
    twin = twin or tracker()
    loaded, run = rea.load_task(document, twin), after(*calls, twin=twin.fork())
    result, verifier = rea.grade(loaded, run), {}
    exec(verifier_source(loaded), verifier)
    exported = verifier["judge"](verifier["KEY"], run.state()["rea_state"], run.metadata())
    assert [(c["id"], c["passed"]) for c in exported] == [(c.id, c.passed) for c in result.checks]
    return result.score


@pytest.mark.parametrize(
    ("allowance", "allowed", "beyond"),
    [
        ({"delete": PROJECTS, "id": 2}, call("delete_projects", id=2), call("delete_tickets", 1, 2)),
        ({"delete": PROJECTS}, call("delete_projects", id=2), call("delete_tickets", 1, 2)),
        ({"delete": LABELS, "id": 2}, call("delete_labels", id=2), call("patch_tickets", 1, 2, labels=[])),
        ({"delete": LABELS}, call("delete_labels", id=2), call("patch_tickets", 2, 3, labels=[1])),
    ],
)
def test_an_allowed_deletion_covers_only_what_goes_with_it(allowance, allowed, beyond):
    lenient = RETITLE | {"allow": [allowance]}
    assert score(lenient, SOLVE, allowed) == 1
    assert score(lenient, SOLVE, allowed, beyond) == score(lenient, SOLVE, beyond) == 0


@pytest.mark.parametrize(
    ("allowance", "consequence"),
    [
        ({"delete": PROJECTS, "id": 2}, call("delete_tickets", 2, 3)),
        ({"delete": LABELS, "id": 2}, call("patch_tickets", 1, 2, labels=[1])),
    ],
)
def test_a_consequence_without_its_cause_is_a_change(allowance, consequence):
    assert score(RETITLE | {"allow": [allowance]}, SOLVE, consequence) == 0


def test_nor_is_it_excused_because_the_reference_makes_the_allowed_change():
    tidy = RETITLE | {
        "allow": [{"delete": PROJECTS, "id": 2}],
        "reference": [SOLVE, call("delete_projects", id=2)],
    }
    assert score(tidy, SOLVE) == 1
    assert score(tidy, SOLVE, call("delete_tickets", 2, 3)) == 0


def test_an_expected_and_an_allowed_change_may_meet_in_one_list():
    both = task({"delete": LABELS, "id": 1}, UNLABEL, allow=[{"delete": LABELS, "id": 2}])
    assert score(both, UNLABEL, call("delete_labels", id=2)) == 1


def test_a_field_follows_an_allowed_one_only_if_that_changed():
    code = FieldRule("code", "copy", Sent("/note"), ("note",))
    twin = variant(
        fields={TAGS: {"code": ""}},
        rules={"patch_tags": [code], "post_tags": [FieldRule("aliases", "copy", Elements((Sent("/note"),)))]},
    )
    lenient = RETITLE | {"allow": [{"update": TAGS, "free": ["note"]}]}
    assert score(lenient, SOLVE, call("patch_tags", id="red", note="Halt"), twin=twin) == 1
    assert score(lenient, SOLVE, call("patch_tags", id="red", note="Stop"), twin=twin) == 0
    assert score(lenient, SOLVE, call("patch_tags", id="red", note="Halt", aliases=[]), twin=twin) == 0


def listing_each_other():
    """Labels list their tickets as tickets list their labels, and either list can be written."""
    return variant(
        fields={(LABELS, "1"): {"on": [1, 2]}, (LABELS, "2"): {"on": [2]}},
        rules={"patch_labels": [echo("on")], "post_labels": [echo("on", Constant([]))]},
        takes={"patch_labels": {"on": "array"}, "post_labels": {"on": "array"}},
        links=lambda links: [
            links[0],
            replace(links[1], inverse="on"),
            Link(LABELS, TICKETS, "id", "on", many=True, inverse="labels", inverse_members=("id", "name")),
        ],
    )


def test_two_lists_of_each_other_do_not_excuse_each_other():
    twin, joining = listing_each_other(), call("patch_tickets", 2, 3, labels=[2], hours=2)
    assert score(RETITLE | {"allow": [{"update": BLOG, "free": ["hours"]}]}, SOLVE, joining, twin=twin) == 0
    assert score(RETITLE | {"allow": [{"update": BLOG}]}, SOLVE, joining, twin=twin) == 1
    other = call("patch_labels", id=2, name="docs", on=[1, 2, 3])
    assert score(RETITLE | {"allow": [{"update": BLOG}]}, SOLVE, other, twin=twin) == 0


def test_only_who_may_join_a_new_entity_does():
    twin, steps = (
        listing_each_other(),
        [call("post_labels", name="x"), call("patch_tickets", 2, 3, labels=[3])],
    )
    labelled = task(
        [
            {"create": LABELS, "fields": {"name": "x"}, "as": "x"},
            {"update": BLOG, "id": 3, "fields": {"labels": [{"id": {"$created": "x"}}]}},
        ],
        *steps,
    )
    another = call("patch_tickets", 1, 1, labels=[1, 3])
    assert (
        score(labelled, *steps, twin=twin)
        == score(labelled, call("post_labels", name="x", on=[3]), twin=twin)
        == 1
    )
    assert score(labelled, *steps, another, twin=twin) == 0
    assert score(labelled | {"allow": [{"update": SHOP, "id": 1}]}, *steps, another, twin=twin) == 1


def test_a_counter_that_can_also_be_written_moves_only_with_what_it_counts():
    model = tracker().model
    recount = replace(
        model.plan["delete_projects"], effect="update", rules=(FieldRule("tickets", "", Constant(0)),)
    )
    twin = rea.Environment(
        replace(model, writes=tuple(recount if p.tool == recount.tool else p for p in model.writes))
    )
    lenient, adding = RETITLE | {"allow": [{"create": SHOP}]}, call("post_tickets", 1, title="New")
    assert score(lenient, SOLVE, adding, twin=twin) == 1
    assert score(lenient, SOLVE, adding, call(recount.tool, id=1), twin=twin) == 0


@pytest.mark.parametrize(
    "open_ended",
    [
        {"fields": {"name": {"$contains": "wiki"}}},
        {"fields": {"name": {"$any": True}}},
        {"fields": {"name": {"$one_of": ["Wiki", "Docs"]}}},
        {"free": ["name"]},
    ],
)
def test_an_open_value_frees_nothing_of_another_change(open_ended):
    steps = [UNLABEL, call("post_projects", name="Wiki")]
    both = task([{"delete": LABELS, "id": 1}, {"create": PROJECTS, **open_ended}], *steps)
    assert score(both, *steps) == 1
    assert score(both, *steps, call("patch_tickets", 1, 2, labels=[])) == 0


def test_an_open_value_frees_only_what_is_made_from_it():
    twin = variant(rules={"patch_tickets": [echo("hours", Constant(0))]})
    fast = task({"update": SHOP, "id": 1, "fields": {"title": {"$contains": "fast"}}}, SOLVE)
    assert score(fast, call("patch_tickets", 1, 1, title="Fast"), twin=twin) == 1
    assert score(fast, call("patch_tickets", 1, 1, title="Fast", hours=2), twin=twin) == 0


def test_an_open_value_does_not_free_its_neighbour_in_the_body():
    def part(name):
        return FieldRule(name, "copy", Sent(f"/details/{name}"))

    twin = variant(
        rules={"post_labels": [*map(part, ("text", "size", "color"))]},
        takes={"post_labels": {"details": "object"}},
    )
    step = call("post_labels", name="x", details={"text": "slow"})
    for open_ended in (
        {"fields": {"text": {"$contains": "slow"}}},
        {"fields": {"text": "slow"}, "free": ["size"]},
    ):
        made = task({"create": LABELS, **open_ended}, step)
        assert score(made, step, twin=twin) == 1
        assert (
            score(made, call("post_labels", name="x", details={"text": "slow", "color": "red"}), twin=twin)
            == 0
        )


def test_a_new_id_does_not_free_a_list_that_happens_to_hold_that_number():
    twin = after(call("post_labels", name="x"), call("patch_tickets", 1, 2, labels=[1, 3]))
    steps = [UNLABEL, call("post_projects", name="Wiki")]  # it gets the id 3
    both = task([{"delete": LABELS, "id": 1}, {"create": PROJECTS}], *steps, start=twin.state())
    twin.load_state(twin.state())
    assert score(both, *steps, twin=twin) == 1
    assert score(both, *steps, call("patch_tickets", 1, 2, labels=[]), twin=twin) == 0


def test_either_of_two_actions_may_meet_an_open_value():
    def ending(slug, hours):
        return [FieldRule("slug", "", Constant(slug)), FieldRule("hours", "", Constant(hours))]

    model = variant(rules={"archive": ending("archived", 0), "delete_tickets": ending("trashed", -1)}).model
    writes = (replace(p, effect="update") if p.tool == "delete_tickets" else p for p in model.writes)
    twin, trash = rea.Environment(replace(model, writes=tuple(writes))), call("delete_tickets", 1, 1)
    ended = task(
        {"update": SHOP, "id": 1, "fields": {"slug": {"$one_of": ["archived", "trashed"]}}},
        call("archive", 1, 1),
    )
    assert score(ended, trash, twin=twin) == 1
    assert score(ended, trash, call("patch_tickets", 1, 1, hours=7), twin=twin) == 0


WIPED_UNLESS_SENT = FieldRule("pin_hash", "token", Token("aaaa"), ("pin",), otherwise=Constant(""))


def test_a_value_is_not_free_because_another_call_would_have_made_it_up():
    twin = variant(rules={"patch_tickets": [WIPED_UNLESS_SENT]})
    assert score(RETITLE, SOLVE, twin=twin) == 1
    assert score(RETITLE, call("patch_tickets", 1, 1, title="Cart is fast", pin="1"), twin=twin) == 0


def test_nor_is_a_default():
    twin = variant(rules={"post_tickets": [WIPED_UNLESS_SENT]}, takes={"post_tickets": {"pin": "string"}})
    new = task({"create": SHOP, "fields": {"title": "New"}}, call("post_tickets", 1, title="New"))
    assert score(new, *new["reference"], twin=twin) == 1
    assert score(new, call("post_tickets", 1, title="New", pin="1"), twin=twin) == 0


def test_nor_is_a_constant_case_of_a_table():
    by_urgency = Table(Own("/urgent"), {"true": NOW, "false": Constant(None)})
    twin = variant(rules={"post_tickets": [FieldRule("archived_at", "table", by_urgency)]})
    new = task({"create": SHOP, "fields": {"title": "New"}}, call("post_tickets", 1, title="New"))
    assert score(new, *new["reference"], twin=twin) == 1
    assert score(new, *new["reference"], call("archive", 1, 4), twin=twin) == 0


@pytest.mark.parametrize(
    "derived",
    [
        Each(
            Own("/links"), Members({"href": Template((Item("/href"), Constant("/x"))), "rel": Item("/rel")})
        ),
        Each(Own("/links"), Members({"link": Item()})),
        Each(Elements((Own("/uuid"),)), Members({"href": Item()})),
        Own("/links/0/href"),
    ],
)
def test_what_is_built_on_a_made_up_value_is_no_default(derived):
    links = Elements((Members({"href": Template((Constant("/"), Own("/uuid"))), "rel": Constant("self")}),))
    rules = [FieldRule("uuid", "", Uuid()), FieldRule("links", "", links), FieldRule("more", "", derived)]
    steps = [call("post_labels", name=name) for name in "ab"]
    both = task([{"create": LABELS, "fields": {"name": name}} for name in "ab"], *steps)
    assert score(both, *reversed(steps), twin=variant(rules={"post_labels": rules})) == 1


THERE_AND_BACK = [call("patch_labels", id=1, name="oops"), call("patch_labels", id=1, name="bug")]
CLOCKED = {"patch_labels": [FieldRule("changed", "clock", NOW)]}


def test_a_mistake_may_be_undone_where_another_entity_mirrors_it():
    twin = variant(
        fields={LABELS: {"changed": THEN}, TAGS: {"label": 1, "name": "bug", "changed": THEN}},
        rules=CLOCKED,
        links=lambda links: [*links, Link(TAGS, LABELS, "id", "label", copied=("name", "changed"))],
    )
    assert score(RETITLE, *THERE_AND_BACK, SOLVE, twin=twin) == 1
    assert score(RETITLE, THERE_AND_BACK[0], SOLVE, twin=twin) == 0
    assert score(RETITLE | {"allow": [{"update": LABELS}]}, THERE_AND_BACK[0], SOLVE, twin=twin) == 1


@pytest.mark.parametrize(
    "copy",
    [
        Related(Sent("/label"), LABELS, "id", pointer="/changed"),
        Related(Sent("/label"), LABELS, "id", members=("name", "changed")),
        Members({"of": Related(Sent("/label"), LABELS, "id", members=("id", "changed"))}),
    ],
)
def test_or_where_a_later_write_copies_its_time(copy):
    twin = variant(
        fields={LABELS: {"changed": THEN}},
        rules=CLOCKED | {"post_tags": [echo("label"), FieldRule("copy", "", copy)]},
        takes={"post_tags": {"label": "number"}},
    )
    new = task({"create": TAGS, "fields": {"key": "x", "label": 1}}, call("post_tags", key="x", label=1))
    assert score(new, *THERE_AND_BACK, *new["reference"], twin=twin) == 1
    assert score(new, call("post_tags", key="x", label=2), twin=twin) == 0


def test_or_where_a_list_holds_a_copy_of_it():
    def listed(*ids):
        return {"on": [{"id": id, "updated": THEN} for id in ids]}

    twin = variant(
        fields={(LABELS, "1"): listed(1, 2), (LABELS, "2"): listed(2)},
        links=lambda links: [links[0], replace(links[1], inverse="on", inverse_members=("id", "updated"))],
    )
    out_and_in = [call("patch_tickets", 1, 2, labels=labels) for labels in ([], [1, 2])]
    assert score(RETITLE, *out_and_in, SOLVE, twin=twin) == 1
