"""Which values of a create or an update are known, assumed and unknown."""

import pytest

from tests.support.collections import Collection, assumed, notes, read, refusal, row, unknown

NOTES = "/api/notes"


def lines(**more):
    figures = ((1, 3, 4), (2, 12, 2), (3, 5, 7))
    return Collection(*(row(id, price=p, quantity=q, total=p * q, **more) for id, p, q in figures))


def test_a_constant_is_known_once_a_second_create_bears_it_out():
    app = Collection(row(1, done=True), row(2, done=False), row(3, done=True))
    app.create({"title": "Fourth"}, row(4, "Fourth", done=False))
    assert assumed(app.twin().request("POST", NOTES, {"title": "New"})) == ["/done"]
    app.create({"title": "Fifth"}, row(5, "Fifth", done=False))
    assert not assumed(app.twin().request("POST", NOTES, {"title": "New"}))


def test_the_members_of_a_constant_object_are_judged_one_by_one():
    app = Collection(*(row(id, file={"kind": "text", "bytes": size}) for id, size in ((1, 310), (2, 47))))
    app.create({"title": "Third"}, row(3, "Third", file={"kind": "text", "bytes": 88}))
    made = app.twin().request("POST", NOTES, {"title": "New"})
    assert (made.body["file"], unknown(made)) == ({"kind": "text"}, ["/file/bytes"])


def test_a_flag_that_equals_the_one_sent_by_chance_does_not_follow_it():
    app = Collection(*(row(id, is_admin=id == 1, is_robot=False) for id in (1, 2, 3)))
    app.create({"title": "Dara", "is_admin": False}, row(4, "Dara", is_admin=False, is_robot=False))
    assert app.twin().request("POST", NOTES, {"title": "Emil", "is_admin": True}).body["is_robot"] is False


def test_a_product_is_worked_out_by_creates_and_by_updates_that_were_never_sent_its_factors():
    app = lines()
    app.create({"title": "Ink", "price": 6, "quantity": 9}, row(4, "Ink", price=6, quantity=9, total=54))
    app.update(4, {"title": "Blue ink"})
    twin = app.twin()
    assert twin.request("POST", NOTES, {"title": "Pen", "price": 10, "quantity": 10}).body["total"] == 100
    changed = twin.request("PATCH", f"{NOTES}/1", {"quantity": 100})
    assert (changed.body["total"], "/total" in assumed(changed)) == (300, True)


def test_a_number_that_may_follow_from_a_member_never_sent_is_not_left_stale():
    app = Collection(*(row(id, weight=weight, postage=cost) for id, weight, cost in ((1, 3, 41), (2, 9, 77))))
    for id, weight, cost in ((3, 20, 95), (4, 5, 58)):
        app.create({"title": "Box", "weight": weight}, row(id, "Box", weight=weight, postage=cost))
    app.update(1, {"title": "Parcel"})
    twin = app.twin()
    assert not unknown(twin.request("PATCH", f"{NOTES}/2", {"title": "Crate"}))
    assert unknown(twin.request("PATCH", f"{NOTES}/2", {"weight": 50})) == ["/postage"]


@pytest.mark.parametrize(("sent", "stored"), [(7, "7.00"), ("0.5", "0.50"), (19.9, "19.90")])
def test_a_number_is_stored_with_the_recorded_decimals(sent, stored):
    app = Collection(row(1, price="3.00"), row(2, price="12.50"))
    app.update(1, {"price": "4.5"}, {"price": "4.50"})
    app.update(2, {"price": 8}, {"price": "8.00"})
    answer = app.twin().request("PATCH", f"{NOTES}/1", {"price": sent})
    assert (answer.body["price"], assumed(answer)) == (stored, [])


def test_a_sum_of_decimal_texts_is_exact():
    figures = ((1, "0.10", "0.20", "0.30"), (2, "5.00", "1.25", "6.25"), (3, "2.00", "7.00", "9.00"))
    app = Collection(*(row(id, net=net, tax=tax, gross=gross) for id, net, tax, gross in figures))
    app.update(1, {"net": "4.00"}, {"net": "4.00", "gross": "4.20"})
    assert app.twin().request("PATCH", f"{NOTES}/1", {"net": "0.70"}).body["gross"] == "0.90"


@pytest.mark.parametrize("stored", [{"remark": ""}, {}])
def test_null_is_stored_as_empty_or_left_out(stored):
    app = Collection(row(1, remark="Some words"), row(2, **stored))
    app.create({"title": "Third", "remark": "Other words"}, row(3, "Third", remark="Other words"))
    app.create({"title": "Fourth", "remark": None}, row(4, "Fourth", **stored))
    twin = app.twin()
    assert twin.request("POST", NOTES, {"title": "a", "remark": "Mine"}).body["remark"] == "Mine"
    assert twin.request("POST", NOTES, {"title": "b", "remark": None}).body == row(4, "b", **stored)


def test_one_odd_value_among_many_is_an_exception_to_the_rule():
    app = notes(owner="ann")
    for id, sent in enumerate(("bob", "cyd", "dee", "eve", "@me"), 4):
        app.create({"title": "T", "owner": sent}, row(id, "T", owner="root" if sent == "@me" else sent))
    twin = app.twin()
    made = (twin.request("POST", NOTES, {"title": "T", "owner": sent}) for sent in ("fay", "@me"))
    assert [answer.body["owner"] for answer in made] == ["fay", "root"]


def test_a_member_that_was_only_sent_blank_is_not_dropped():
    app = Collection(row(1, tags=None), row(2, tags=None))
    app.create({"title": "Third"}, row(3, "Third", tags=None))
    app.create({"title": "Fourth", "tags": []}, row(4, "Fourth", tags=None))
    made = app.twin().request("POST", NOTES, {"title": "New", "tags": ["red"]})
    assert (made.body["tags"], assumed(made)) == (["red"], ["/tags"])


def test_a_member_that_was_answered_but_never_read_is_unknown_to_reads():
    app = notes()
    app.create({"title": "Fourth"}, row(4, "Fourth"))
    app.tape.post(NOTES, {"title": "Fifth", "colour": "amber"}, row(5, "Fifth", colour="amber"))
    twin = app.twin()
    assert twin.request("POST", NOTES, {"title": "New", "colour": "teal"}).body["colour"] == "teal"
    assert [unknown(twin.request("GET", f"{NOTES}/{id}")) for id in (1, 4)] == [[], ["/colour"]]


def test_a_slug_seen_once_is_made_of_any_text():
    app = Collection(row(1, "milk", slug="milk"), row(2, "bread", slug="bread"))
    app.create({"title": "jam"}, row(3, "jam", slug="jam"))
    assert app.twin().request("POST", NOTES, {"title": "Crème Brûlée"}).body["slug"] == "creme-brulee"


def test_an_update_takes_the_fields_that_look_like_the_callers():
    app = notes(pinned=False, view_count=3, created_by="ann", html_url="https://app.test/n")
    app.update(1, {"title": "Renamed"})
    twin = app.twin()
    twin.request("PATCH", f"{NOTES}/2", {"pinned": True})
    assert read(twin, f"{NOTES}/2")["pinned"] is True
    assert assumed(twin.request("GET", f"{NOTES}/2")) == ["/pinned"]
    for member in ({"view_count": 9}, {"created_by": "bob"}, {"html_url": "x"}, {"id": 7}):
        assert refusal(twin, "PATCH", f"{NOTES}/2", member) == "member_not_accepted"


def test_a_checksum_is_unknown_and_a_table_over_free_text_is_no_rule():
    hashes = ("3f2a9c1e7b4d8a60", "a81c5e0f92d7b346", "0d94b7e2c6a1f358", "7e6b0a3d5c9f1284")
    app = Collection(*(row(id, hash=hashes[id - 1], remark="", after=None) for id in (1, 2)))
    for id, remark, after in ((3, "Knee", "two"), (4, "Crowded", "three")):
        app.create(
            {"title": "Run", "remark": remark},
            row(id, "Run", hash=hashes[id - 1], remark=remark, after=after),
        )
    assert unknown(app.twin().request("POST", NOTES, {"title": "Run", "remark": "Snow"})) == [
        "/after",
        "/hash",
    ]


def test_null_in_a_merged_object_removes_the_member():
    app = notes(meta={"a": 1, "b": 2})
    app.update(1, {"meta": {"c": 3}}, {"meta": {"a": 1, "b": 2, "c": 3}})
    assert app.twin().request("PATCH", f"{NOTES}/2", {"meta": {"a": None}}).body["meta"] == {"b": 2}


def test_an_action_with_a_reason_sets_its_flag():
    app = notes(locked=False, why=None)
    for id, reason in ((1, "Spam all over"), (2, "Off topic")):
        app.update(id, {"reason": reason}, {"locked": True, "why": reason}, "PUT", "/lock")
    assert app.twin().request("PUT", f"{NOTES}/3/lock", {"reason": "Old"}).body["locked"] is True


def test_a_nested_member_in_an_unexplained_form_is_not_repeated_for_another_value():
    app = notes(plan={"name": "Basic", "period": "1 day"})
    sent = {"title": "Fourth", "plan": {"name": "Gold plan", "period": "P7D"}}
    app.create(sent, row(4, "Fourth", plan={"name": "Gold plan", "period": "one week"}))
    made = app.twin().request("POST", NOTES, sent | {"plan": {"name": "Other", "period": "P1M"}})
    assert (made.body["plan"], unknown(made)) == ({"name": "Other"}, ["/plan/period"])


def test_a_rival_order_by_an_unknown_value_does_not_refuse_the_list():
    app = Collection(*(row(id, rank=rank) for id, rank in ((1, 1.5), (2, 20.25), (3, 31.75))))
    for id, rank in ((4, 47.5), (5, 90.125)):
        app.create({"title": row(id)["title"]}, row(id, rank=rank))
    twin = app.twin()
    twin.request("POST", NOTES, {"title": "New"})
    assert [one["id"] for one in read(twin, NOTES)] == [1, 2, 3, 4]
