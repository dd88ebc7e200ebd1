"""Updates that change the name by which an entity is addressed."""

import pytest

import rea
from rea.rules.transforms import slug
from tests.support.office import Office, Pair
from tests.support.tape import refused

SPACES = ("north-yard", "south-gate", "east-wing")


def wiki():
    app, spaces, pages = Office(), [], []

    def find(name):
        return {space["slug"]: space for space in spaces}[name]

    def show(page):
        return page | {"space": page["space"]["slug"]}

    @app.on("PATCH /api/spaces/*")
    def update(body, name):
        space = find(name)
        space |= ({"slug": slug(body["name"])} if "name" in body else {}) | body
        return space

    app.on("GET /api/spaces")(lambda _: spaces)
    app.on("GET /api/spaces/*")(lambda _, name: find(name))
    app.on("GET /api/spaces/*/pages")(lambda _, name: [show(p) for p in pages if p["space"] is find(name)])
    for name in ("North yard", "South gate", "East wing"):
        spaces.append({"slug": slug(name), "name": name, "about": ""})
        pages.append({"id": len(spaces), "space": spaces[-1], "title": f"On the {name[:4].lower()}"})
    return app


def recorded(member):
    app = wiki()
    app.read("/api/spaces", *(f"/api/spaces/{name}{below}" for name in SPACES for below in ("", "/pages")))
    app.record("PATCH /api/spaces/east-wing", {"about": "Offices"})
    app.read("/api/spaces/east-wing")
    for old, new in (("north-yard", "Alpha one"), ("south-gate", "Bravo two")):
        app.record(f"PATCH /api/spaces/{old}", {member: new if member == "name" else slug(new)})
        app.read(f"/api/spaces/{slug(new)}", f"/api/spaces/{old}", f"/api/spaces/{slug(new)}/pages")
    app.read("/api/spaces")
    return app


@pytest.mark.parametrize("body", [{"name": "Old Mill"}, {"slug": "old-mill"}])
def test_an_entity_keeps_its_place_and_its_children_under_a_new_name(body):
    pair = Pair(recorded(*body), wiki())
    pair.agree("PATCH /api/spaces/south-gate", body)
    pair.read("/api/spaces", "/api/spaces/old-mill", "/api/spaces/old-mill/pages", "/api/spaces/south-gate")
    state = pair.twin.state()
    pair.twin.reset()
    pair.twin.load_state(state)
    pair.agree("PATCH /api/spaces/old-mill", {"about": "Flour"})
    pair.read("/api/spaces", "/api/spaces/old-mill/pages")


def test_what_was_read_under_a_new_name_is_not_in_the_starting_state():
    entities = recorded("slug").tape.twin("all").state()["rea_state"]["entities"]
    assert {e["collection"] for e in entities} == {"/api/spaces", *(f"/api/spaces/{s}/pages" for s in SPACES)}


def test_a_name_in_use_is_refused():
    twin = recorded("slug").tape.twin("all")
    assert refused(twin, "patch_spaces_by_id", id="north-yard", body={"slug": "east-wing"}).code == "conflict"


@pytest.mark.parametrize("member", ["name", "slug"])
def test_each_generated_task_is_met_by_its_reference(member):
    twin = recorded(member).tape.twin("all")
    tasks = rea.generate_tasks(twin, count=6, seed=0)
    assert tasks
    for task in tasks:
        episode = twin.fork()
        task.prepare(episode)
        assert rea.grade(task, episode).score == 0
        for step in task.reference:
            episode.call(step.tool, step.arguments)
        assert rea.grade(task, episode).score == 1
