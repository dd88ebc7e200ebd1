"""Unknown and assumed values in the engine, whatever the learner makes of a recording."""

import json

import pytest
from msgspec.structs import replace

import rea
from rea.model import storage
from rea.model.plans import FieldRule, Unsettled
from rea.model.state import Counter, Link
from rea.rules.expression import Constant
from rea.rules.inputs import Own
from rea.rules.layouts import Layout
from rea.rules.queries import envelopes, summaries
from rea.rules.structures import Members
from rea.rules.untested import Assumption, Unknown
from tests.support.notes import CREATE, ITEM, LIST, NOTES, PATCH, create, note, update
from tests.support.serving import serving
from tests.support.tape import Tape, refused

ADA = {"id": 7, "name": "Ada", "karma": 4}


def full(id, title=None, rank=1, **fields):
    return note(id, title, rank=rank, meta={"a": 1, "b": 2}, owner=ADA, **fields)


def learned():
    tape, notes = Tape(), [full(1, rank=5), full(2, rank=3)]
    tape.get(NOTES, {"notes": notes, "total": 2})
    tape.get(f"{NOTES}?sort=rank", {"notes": notes[::-1], "total": 2})
    tape.get(f"{NOTES}?rank=3", {"notes": notes[1:], "total": 1})
    tape.get(f"{NOTES}/1", notes[0])
    tape.get("/api/users", [ADA])
    tape.get("/api/users/7", ADA)
    tape.get("/api/about", {"words": 40, "version": "1"})
    create(tape, {"title": "Third"}, full(3, "Third"))
    create(tape, {"title": "Fourth"}, full(4, "Fourth"))
    update(tape, {"rank": 9}, full(3, "Third", 9))
    update(tape, {"title": "Renamed"}, full(3, "Renamed", 9))
    return tape.model("all")


def changed(model, tool, *, unsettles=(), **values):
    """The model, with these rules for fields in the place of the learned ones."""
    plan = model.plan[tool]
    rules = [rule for rule in plan.rules if rule.field not in values]
    rules += [FieldRule(name, "given", value) for name, value in values.items()]
    plan = replace(plan, rules=tuple(rules), unsettles=unsettles)
    return replace(model, writes=tuple(plan if one.tool == tool else one for one in model.writes))


def with_view(model, tool, **changes):
    return replace(model, views=tuple(replace(v, **changes) if v.tool == tool else v for v in model.views))


@pytest.fixture(scope="module")
def model():
    meta = Members({"a": Assumption(Constant(1)), "b": Unknown()})
    made = changed(learned(), CREATE, rank=Unknown(), meta=meta, owner=Constant(ADA))
    return storage.load(storage.dump(made))


def after_a_create(model, **options):
    twin = rea.Environment(model, **options)
    return twin, twin.call(CREATE, {"body": {"title": "New"}})


def named(answer):
    return answer.state.get("unknown", []), answer.state.get("assumed", [])


def test_a_write_and_later_reads_leave_unknown_values_out_and_name_them(model):
    twin, made = after_a_create(model)
    for answer in (made, twin.call(ITEM, {"id": 3})):
        assert answer.body == {"id": 3, "title": "New", "meta": {"a": 1}, "owner": ADA}
        assert (set(answer.state["unknown"]), answer.state["assumed"]) == ({"/rank", "/meta/b"}, ["/meta/a"])
        assert answer.state["basis"] == "convention"
    assert set(twin.call(LIST).state["unknown"]) == {"/notes/2/rank", "/notes/2/meta/b"}
    assert twin.call(ITEM, {"id": 1}).state.keys().isdisjoint({"unknown", "assumed", "basis"})


def test_writing_a_value_makes_it_known(model):
    twin, _ = after_a_create(model)
    answer = twin.call(PATCH, {"id": 3, "body": {"rank": 4}})
    assert (answer.body["rank"], named(answer)) == (4, (["/meta/b"], ["/meta/a"]))
    assert [row["id"] for row in twin.call(LIST, {"sort": "rank"}).body["notes"]] == [2, 3, 1]


@pytest.mark.parametrize("arguments", [{"sort": "rank"}, {"rank": 3}])
def test_a_filter_or_a_sort_by_an_unknown_value_is_refused(model, arguments):
    twin, _ = after_a_create(model)
    refusal = refused(twin, LIST, **arguments)
    assert (refusal.code, "`rank`" in refusal.message) == ("unknown_value", True)


def test_what_follows_from_a_value_has_its_basis(model):
    twin, _ = after_a_create(changed(model, PATCH, rank=Own("/meta/a"), owner=Own("/meta/b")))
    unknown, assumed = named(twin.call(PATCH, {"id": 3, "body": {"title": "x"}}))
    assert ("/owner" in unknown, "/rank" in assumed) == (True, True)


def test_the_state_document_keeps_the_basis(model):
    twin, _ = after_a_create(model)
    document, other = twin.state(), rea.Environment(model)
    assert (other.state()["rea_state"]["version"], document["rea_state"]["version"]) == (1, 2)
    other.load_state(document)
    assert other.state() == document
    assert named(other.call(ITEM, {"id": 3})) == named(twin.call(ITEM, {"id": 3}))
    [entity] = [one for one in document["rea_state"]["entities"] if "unknown" in one]
    entity["fields"]["rank"] = 6
    other.load_state(document)
    assert other.call(ITEM, {"id": 3}).state["unknown"] == ["/meta/b"]
    entity["assumed"] = ["rank"]
    with pytest.raises(rea.BadInput, match="assumed/0: must be a JSON pointer"):
        other.load_state(document)


def test_a_write_unsettles_other_entities_their_copies_and_documents(model):
    elsewhere = Unsettled(("/karma",), type="/api/users"), Unsettled(("/words",), document="/api/about")
    link = Link(NOTES, "/api/users", "id", "owner", member="id", copied=("name", "karma"))
    made = replace(changed(model, PATCH, unsettles=(*elsewhere, Unsettled(("/meta/a",)))), links=(link,))
    twin = rea.Environment(made)
    twin.call(PATCH, {"id": 1, "body": {"title": "x"}})
    assert set(twin.call(ITEM, {"id": 1}).state["unknown"]) == {"/meta/a", "/owner/karma"}
    assert twin.call(ITEM, {"id": 2}).body["owner"] == {"id": 7, "name": "Ada"}
    assert "/notes/*/owner/karma" in twin.call(LIST).state["unknown"]
    twin.load_state(twin.state())
    about = twin.request("GET", "/api/about")
    assert (about.body, about.state["unknown"]) == ({"version": "1"}, ["/words"])


def test_a_sum_over_an_unknown_value_is_unknown(model):
    link = Link(NOTES, "/api/users", "id", "owner", member="id", counters=(Counter("karma", sums="rank"),))
    twin, _ = after_a_create(replace(model, links=(link,)))
    assert twin.request("GET", "/api/users/7").state["unknown"] == ["/karma"]


def test_a_view_names_what_an_entity_lacks_and_what_its_envelope_cannot_give(model):
    members = {
        "notes": envelopes.Items(),
        "revision": Unknown(),
        "sum": summaries.Aggregate("sum", ("rank",), "held"),
        "kind": Assumption(Constant("page")),
    }
    query = replace(model.view[LIST].query, body=Members(members))
    made = with_view(with_view(model, LIST, query=query), ITEM, unknown=("/owner/email", "/title"))
    twin = rea.Environment(made)
    assert (twin.call(LIST).body["sum"], named(twin.call(LIST))) == (8, (["/revision"], ["/kind"]))
    assert twin.call(ITEM, {"id": 1}).state["unknown"] == ["/owner/email"]
    twin.call(CREATE, {"body": {"title": "New"}})
    assert "/sum" in twin.call(LIST).state["unknown"]


def test_pointers_follow_a_layout(model):
    layout = Layout("", nests={"attributes": ("title", "rank", "meta", "owner")}, outer=("id",))
    _, made = after_a_create(replace(model, reply_layouts={CREATE: layout}))
    assert set(made.state["unknown"]) == {"/attributes/rank", "/attributes/meta/b"}
    assert made.state["assumed"] == ["/attributes/meta/a"]


def test_filling_gives_every_member_and_still_names_it(model):
    twin, made = after_a_create(model, fill_unknown=True)
    assert (made.body["rank"], made.body["meta"]) == (1, {"a": 1, "b": 2})
    assert "/rank" in made.state["unknown"]
    assert [row["rank"] for row in twin.call(LIST).body["notes"]] == [5, 3, 5]
    assert all("rank" not in e["fields"] for e in twin.state()["rea_state"]["entities"] if e["id"] == "3")


def test_both_ports_name_the_values(model):
    with serving(rea.Environment(model)) as served:
        made = served.rest("POST", NOTES, json={"title": "New"})
        assert set(json.loads(made.headers["rea-unknown"])) == {"/rank", "/meta/b"}
        assert json.loads(made.headers["rea-assumed"]) == ["/meta/a"]
        assert "rea-unknown" not in served.rest("GET", f"{NOTES}/1").headers
        assert "/rank" in served.call(ITEM, id=3)["structuredContent"]["state"]["unknown"]
