"""Users that join and leave a team by the team's own routes."""

import pytest

import rea
from tests.support.collections import Collection, column, read, refusal
from tests.support.tape import NOTHING, Tape

LOGINS = ("ada", "grace", "omar", "kenji", "lucia")


def user(id):
    return {"id": id, "login": LOGINS[id - 11], "email": f"{LOGINS[id - 11]}@example.org", "active": id != 15}


def as_it_is(team, row):
    return row


def as_a_seat(team, row):
    return {"teamId": team, "userId": row["id"], "login": row["login"], "email": row["email"], "rights": 0}


def by_path(team, id):
    return "PUT", f"/api/teams/{team}/members/{id}", None


def by_body(team, id):
    return "POST", f"/api/teams/{team}/members", {"userId": id}


@pytest.fixture(params=[(as_it_is, by_path), (as_a_seat, by_body)], ids=["put", "post"])
def teams(request):
    shown, joining = request.param
    tape = Tape()
    users = Collection(*map(user, range(11, 16)), path="/api/users", tape=tape)
    Collection(*({"id": id, "name": f"Team {id}"} for id in (1, 2, 3)), path="/api/teams", tape=tape)
    members = {1: [11], 2: [12, 13]}

    def look(team):
        tape.get(f"/api/teams/{team}/members", [shown(team, users.rows[id]) for id in members[team]])

    look(1)
    look(2)
    for team, id in ((1, 12), (2, 14)):
        method, target, sent = joining(team, id)
        tape.call(method, target, sent or NOTHING, status=204)
        members[team].append(id)
        look(team)
    tape.delete("/api/teams/2/members/12")
    members[2].remove(12)
    look(2)
    users.update(15, {"email": "l@example.org"})
    users.delete(15)
    return tape.twin("all"), shown, joining


def test_a_member_joins_as_the_user_is(teams):
    twin, shown, joining = teams
    assert twin.request(*joining(1, 15)).status == 204
    assert read(twin, "/api/teams/1/members") == [shown(1, user(11)), shown(1, user(15))]


def test_a_member_leaves_and_the_user_stays(teams):
    twin, shown, _ = teams
    twin.request("DELETE", "/api/teams/2/members/13")
    assert read(twin, "/api/teams/2/members") == [shown(2, user(12))]
    assert 13 in column(twin, "/api/users")


def test_a_member_follows_the_user(teams):
    twin, *_ = teams
    twin.request("PATCH", "/api/users/12", {"email": "new@example.org"})
    twin.request("DELETE", "/api/users/13")
    assert column(twin, "/api/teams/2/members", "email") == ["new@example.org"]


def test_an_unknown_user_cannot_join(teams):
    twin, _, joining = teams
    assert refusal(twin, *joining(1, 99)) == "unknown_reference"


def test_a_team_that_was_never_listed_has_unknown_members(teams):
    assert refusal(teams[0], "GET", "/api/teams/3/members") == "not_recorded"


def test_tasks_speak_of_joining_and_leaving(teams):
    tasks = rea.generate_tasks(teams[0], count=30)
    prompts = [
        task.prompt for task in tasks if len(task.reference) == 1 and "members" in task.reference[0].tool
    ]
    assert {prompt.split()[0] for prompt in prompts} >= {"Add", "Remove"}
    assert not any(prompt.startswith("Create") for prompt in prompts)


def test_a_post_that_names_a_known_entity_shows_a_membership():
    users = Collection(*map(user, range(11, 16)), path="/api/users")
    tape = Collection(
        *({"id": id, "name": f"Team {id}"} for id in (1, 2)), path="/api/teams", tape=users.tape
    ).tape
    tape.get("/api/teams/1/users", [user(11)])
    for members in ((11, 12), (11, 12, 14)):
        tape.post("/api/teams/1/users", {"user_id": members[-1]}, user(members[-1]))
        tape.get("/api/teams/1/users", list(map(user, members)))
    twin = tape.twin("all")
    twin.request("POST", "/api/teams/1/users", {"user_id": 13})
    assert read(twin, "/api/teams/1/users") == [user(11), user(13)]
