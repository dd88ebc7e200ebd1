"""Learning from several recordings, however their starting data are related."""

import pytest

import rea
from tests.support.tape import Tape

FIRST_DATA = [(1, "Sweep"), (2, "Dust"), (3, "Mop")]
OTHER_DATA = [(1, "Paint"), (2, "Sand"), (5, "Varnish")]


class Chores:
    """A small application that writes its calls to a tape."""

    def __init__(self, data=FIRST_DATA, *, origin="", **added):
        self.rows = {id: {"id": id, "title": title, "done": False, **added} for id, title in data}
        self.added, self.base, self.tape = added, f"{origin}/api/chores", Tape()
        self.last_id = max(self.rows)

    def continued(self):
        later = Chores()
        later.rows, later.last_id = dict(self.rows), self.last_id
        return later

    def list(self, done=None):
        query = "" if done is None else f"?done={str(done).lower()}"
        self.tape.get(self.base + query, [row for row in self.rows.values() if done in (None, row["done"])])
        return self

    def read(self, id):
        if id in self.rows:
            self.tape.get(f"{self.base}/{id}", self.rows[id])
        else:
            self.tape.gone(f"{self.base}/{id}")
        return self

    def create(self, title):
        id = self.last_id = self.last_id + 1
        self.rows[id] = {"id": id, "title": title, "done": False, **self.added}
        self.tape.post(self.base, {"title": title}, self.rows[id])
        return self.read(id)

    def finish(self, id):
        self.rows[id] = self.rows[id] | {"done": True}
        self.tape.patch(f"{self.base}/{id}", {"done": True}, self.rows[id])
        return self.read(id)

    def delete(self, id):
        del self.rows[id]
        self.tape.delete(f"{self.base}/{id}")
        return self.read(id)


def creating():
    return Chores().list().create("Iron").list().create("Weed").finish(1).finish(4).list()


@pytest.fixture
def load(tmp_path):
    def loaded(*recordings, **options):
        paths = [tmp_path / f"{number}.har" for number in range(len(recordings))]
        for path, recording in zip(paths, recordings, strict=True):
            path.write_bytes(getattr(recording, "tape", recording).har())
        return rea.load(paths, **options)

    return loaded


def titles(twin, target="/api/chores"):
    return [row["title"] for row in twin.request("GET", target).body]


@pytest.mark.parametrize(
    "second",
    [
        pytest.param(Chores().list().create("Rake").delete(4).delete(1).list(), id="same data"),
        pytest.param(creating().continued().list().create("Rake").delete(4).delete(1).list(), id="continued"),
        pytest.param(Chores(OTHER_DATA).list().create("Rake").delete(6).delete(1).list(), id="other data"),
        pytest.param(Chores(colour="red").list().create("Rake").delete(4).delete(1).list(), id="added field"),
        pytest.param(Chores(origin="http://localhost:81").list().delete(2).delete(1).list(), id="other port"),
    ],
)
def test_each_recording_teaches_a_write_and_the_first_gives_the_state(load, second):
    twin = load(creating(), second)
    assert twin.request("GET", "/api/chores").body == list(Chores().rows.values())
    assert twin.request("POST", "/api/chores", {"title": "Cook"}).body["id"] == 4
    assert twin.request("PATCH", "/api/chores/2", {"done": True}).body["done"] is True
    assert twin.request("DELETE", "/api/chores/3").status == 204
    assert titles(twin) == ["Sweep", "Dust", "Cook"]


def test_a_read_in_one_recording_does_not_confirm_a_write_in_another(load):
    first = Chores().list()
    first.tape.delete("/api/chores/3")
    twin = load(first, Chores(FIRST_DATA[:2]).list().read(3))
    with pytest.raises(rea.Refusal, match="confirm"):
        twin.request("DELETE", "/api/chores/2")


@pytest.mark.parametrize("start", [Chores, lambda: creating().continued()], ids=["same data", "continued"])
def test_a_later_recording_teaches_a_filter_without_reading_the_whole_list(load, start):
    second = start().read(1).finish(2).list(done=True).list(done=False)
    twin = load(creating(), second)
    twin.request("PATCH", "/api/chores/3", {"done": True})
    assert titles(twin, "/api/chores?done=true") == ["Mop"]


def test_a_create_that_answers_with_a_held_entity_teaches_nothing_about_new_ones(load):
    second = Tape()
    second.post("/api/chores", {"title": "SWEEP"}, Chores().rows[1], 200)
    twin = load(creating(), second)
    assert twin.request("POST", "/api/chores", {"title": "Cook"}).body["title"] == "Cook"


def test_a_later_recording_adds_entities_where_it_agrees(load):
    twin = load(Chores().read(1).read(2), Chores().list())
    assert titles(twin) == ["Sweep", "Dust", "Mop"]


def test_a_later_recording_of_other_data_adds_no_entity(load):
    twin = load(Chores().read(1).read(2), Chores(OTHER_DATA).list())
    assert [entity.fields["title"] for entity in twin.model.entities] == ["Sweep", "Dust"]


def test_what_the_first_recording_created_is_not_in_the_starting_state(load):
    first = Chores().read(1).create("Iron")
    twin = load(first, first.continued().list())
    assert "Iron" not in [entity.fields["title"] for entity in twin.model.entities]


def test_a_resource_that_only_a_later_recording_shows_is_served(load):
    rooms = Tape()
    rooms.get("/api/rooms", [{"id": 1, "title": "Hall"}])
    assert titles(load(creating(), rooms), "/api/rooms") == ["Hall"]


def test_links_of_a_recording_made_at_another_address_lead_to_the_first(load):
    second = Chores(origin="http://localhost:81").list()
    second.tape.get("http://localhost:81/api/about", {"home": "http://localhost:81/start"})
    assert load(creating(), second).request("GET", "/api/about").body == {"home": "https://app.test/start"}


def test_a_recording_of_another_application_is_refused(load):
    other = Tape()
    other.get("https://shop.test/v2/orders", [{"id": 1}])
    with pytest.raises(rea.BadInput, match=r"recording 2: .* no route in common"):
        load(creating(), other)


def test_the_core_rules_take_one_recording(load):
    with pytest.raises(rea.BadInput, match="one recording"):
        load(creating(), creating(), rules="core")


def test_an_update_of_what_a_recording_never_read_is_no_create(load):
    later = Chores().list(done=True)
    later.tape.call("PUT", "/api/chores/2", {"title": "Polish"}, later.rows[2] | {"title": "Polish"})
    first = creating()
    first.rows[3] |= {"title": "Wipe"}
    first.tape.call("PUT", "/api/chores/3", {"title": "Wipe"}, first.rows[3])
    first.read(3).read(99)
    assert load(first, later).request("PUT", "/api/chores/77", {"title": "Lost"}).status == 404


@pytest.mark.parametrize("is_read_first", [False, True])
def test_an_entity_that_is_written_before_it_is_listed_keeps_its_place(load, is_read_first):
    later = Chores().read(2) if is_read_first else Chores()
    later.rows[2] = later.rows[2] | {"title": "Polish"}
    later.tape.patch("/api/chores/2", {"title": "Polish"}, later.rows[2])
    later.read(2).list()
    twin = load(later) if is_read_first else load(creating(), later)
    twin.request("PATCH", "/api/chores/3", {"title": "Wipe"})
    assert titles(twin) == ["Sweep", "Dust", "Wipe"]


def test_a_create_that_only_a_list_followed_does_not_unsettle_the_items_form(load):
    def recorded(*, reads_items):
        tape, rows = Tape(), [{"id": id, "title": title} for id, title in FIRST_DATA]
        for title in (None, "Iron", "Weed"):
            if title:
                rows.append({"id": len(rows) + 1, "title": title})
                tape.post("/api/chores", {"title": title}, {"id": len(rows)})
            tape.get("/api/chores", [row | {"files": 0} for row in rows])
            if reads_items:
                tape.get(f"/api/chores/{len(rows)}", rows[-1] | {"files": []})
        return tape

    twin = load(recorded(reads_items=True), recorded(reads_items=False))
    twin.request("POST", "/api/chores", {"title": "Rake"})
    assert twin.request("GET", "/api/chores/4").body == {"id": 4, "title": "Rake", "files": []}


def test_data_that_was_seeded_again_is_the_same_data_but_for_its_times(load):
    first = Chores(seeded="2025-01-05T08:00:00Z").read(1)
    again = Chores(seeded="2025-02-11T09:30:00Z").list()
    answer = load(first, again).request("GET", "/api/chores/3")
    assert (answer.body["title"], answer.state["unknown"]) == ("Mop", ["/seeded"])


def test_each_tool_keeps_its_own_form_of_a_field_that_several_recordings_show(load):
    listing, opening = Chores(helpers=None).list(), Chores(helpers=[]).read(1).read(2).read(3)
    opening.tape.get(opening.base, list(listing.rows.values()))
    twin = load(listing, opening)
    assert twin.request("GET", "/api/chores/3").body["helpers"] == []
    assert [row["helpers"] for row in twin.request("GET", "/api/chores").body] == [None] * 3


def open_chores(data, *, asks_for_all):
    """Those with even ids are done, and the plain list hides them."""
    app = Chores(data)
    app.rows = {id: row | {"done": id % 2 == 0} for id, row in app.rows.items()}
    app.tape.get(app.base, [row for row in app.rows.values() if not row["done"]])
    if asks_for_all:
        app.tape.get(f"{app.base}?done=all", list(app.rows.values()))
    return app.read(1)


def test_a_later_recording_adds_the_entities_that_the_plain_list_hides(load):
    twin = load(*(open_chores([*FIRST_DATA, (4, "Iron")], asks_for_all=turn == 1) for turn in range(3)))
    assert titles(twin) == ["Sweep", "Mop"]
    assert titles(twin, "/api/chores?done=all") == ["Sweep", "Dust", "Mop", "Iron"]


def test_a_hidden_entity_is_not_added_to_a_list_that_was_asked_for_all(load):
    first, later = (open_chores(data, asks_for_all=True) for data in (FIRST_DATA, [*FIRST_DATA, (4, "Iron")]))
    assert load(first.read(4), later).request("GET", "/api/chores/4").status == 404


@pytest.mark.parametrize("edit", [{"text": "Edited", "updated": "2025-03-01T12:00:20Z"}, {"archived": True}])
def test_an_edit_that_only_a_time_or_a_hidden_row_betrays_is_not_in_the_starting_state(load, edit):
    usual = {"updated": "2025-01-01T08:00:00Z", "text": "Old", "archived": False}
    rows = {id: {"id": id, "title": title, **usual} for id, title in FIRST_DATA}
    first, later = Tape(), Tape()

    def read(tape, id):
        listed = (row for row in rows.values() if not row["archived"])
        tape.get("/api/notes", [{name: row[name] for name in ("id", "title", "updated")} for row in listed])
        tape.get(f"/api/notes/{id}", rows[id])

    read(first, 2)
    rows[1] = rows[1] | edit
    first.patch("/api/notes/1", {name: value for name, value in edit.items() if name != "updated"}, rows[1])
    read(first, 1)
    read(later, 1)
    shown = load(first, later).request("GET", "/api/notes/1").body
    assert {name: shown.get(name, usual[name]) for name in usual} == usual
