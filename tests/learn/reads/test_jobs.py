"""Jobs that move on while they are polled."""

from tests.support.tape import Tape


def job(id, name, status, **more):
    return {"id": id, "name": name, "status": status, "progress": 0, "finished_at": None} | more


def exports():
    tape = Tape()
    old = job(1, "January", "done", progress=100, finished_at="2025-01-31T10:00:00Z")
    tape.get("/api/exports", [old])
    for id, name in ((2, "March"), (3, "April")):
        tape.post("/api/exports", {"name": name}, job(id, name, "new"), 202)
        for status in ("queued", "running", "running"):
            tape.get(f"/api/exports/{id}", job(id, name, status))
        tape.get(f"/api/exports/{id}", job(id, name, "done", progress=100, finished_at=tape.now()))
    return tape.twin("all")


def test_each_read_takes_a_job_one_step_until_it_is_done():
    twin = exports()
    assert twin.request("POST", "/api/exports", {"name": "May"}).body == job(2, "May", "new")
    polls = [twin.request("GET", "/api/exports/2").body for _ in range(4)]
    assert [poll["status"] for poll in polls] == ["queued", "running", "done", "done"]
    assert [poll["progress"] for poll in polls] == [0, 0, 100, 100]
    assert polls[1]["finished_at"] is None
    assert polls[2]["finished_at"] == polls[3]["finished_at"] > "2025-03-01"


def test_reading_a_finished_job_changes_nothing():
    twin = exports()
    before = twin.state()
    twin.request("GET", "/api/exports/1")
    assert twin.state() == before
