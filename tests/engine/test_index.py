"""Entities are found by what they hold now, in this episode, whatever was looked up before."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.collections import Collection, read
from tests.support.tracker import BLOG, SHOP, tracker

_TICKETS = [f"{SHOP}/1", f"{SHOP}/2", f"{BLOG}/3"]
_LABELS = st.sampled_from([1, 2])
_STEPS = st.one_of(
    st.tuples(st.just("attach"), st.sampled_from(_TICKETS), st.lists(_LABELS, max_size=3)),
    st.tuples(st.just("rename"), _LABELS, st.sampled_from(["bug", "docs", "idea"])),
    st.tuples(st.just("fork"), st.none(), st.none()),
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(_STEPS, max_size=12))
def test_every_copy_of_a_label_follows_it(steps):
    twin, names = tracker(), {1: "bug", 2: "docs"}
    for action, subject, value in steps:
        if action == "attach":
            twin.request("PATCH", subject, {"labels": value})
        elif action == "rename":
            names[subject] = value
            twin.request("PATCH", f"/labels/{subject}", {"name": value})
        else:
            left, twin = twin, twin.fork()
            for ticket in _TICKETS:
                left.request("DELETE", ticket)
        copies = [label for path in (SHOP, BLOG) for ticket in read(twin, path) for label in ticket["labels"]]
        assert copies == [{"id": label["id"], "name": names[label["id"]]} for label in copies]


def users_read_by_login():
    rows = {"id": 1, "login": "ada", "city": "Bern"}, {"id": 2, "login": "bob", "city": "Oslo"}
    app = Collection(*rows, path="/api/users")
    for row in rows:
        app.tape.get(f"/api/users/{row['login']}", row)
    app.update(2, {"login": "robert"})
    app.update(2, {"city": "Lima"})
    return app.twin()


def test_an_entity_answers_to_its_latest_name_alone():
    twin = users_read_by_login()
    other = twin.fork()
    for login in ("lovelace", "byron"):
        twin.request("PATCH", "/api/users/1", {"login": login})
        assert read(twin, f"/api/users/{login}")["id"] == 1
    twin.request("PATCH", "/api/users/2", {"login": "ada"})
    twin.request("PATCH", "/api/users/1", {"login": "bob"})
    assert [read(twin, f"/api/users/{login}")["id"] for login in ("ada", "bob")] == [2, 1]
    assert read(other, "/api/users/ada")["id"] == 1


def test_of_two_with_one_name_the_first_in_the_state_answers():
    twin = users_read_by_login()
    document = twin.state()
    for entity in document["rea_state"]["entities"]:
        entity["fields"]["login"] = "ada"
    twin.load_state(document)
    twin.request("PATCH", "/api/users/1", {"city": "Rome"})
    assert read(twin, "/api/users/ada")["id"] == 1
