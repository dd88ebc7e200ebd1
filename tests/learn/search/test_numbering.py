"""Running numbers: in text, and for each parent."""

import pytest

from tests.support.office import Office, Pair


def tracker(members, *, reuses):
    app = Office()
    projects = app.table("/api/projects")

    def numbered(issue):
        project = issue["project_id"]
        held = [row["number"] for row in issues.values() if row["project_id"] == project]
        number = max(held, default=0) + 1 if reuses else app.next(project)
        return issue | {"number": number, "key": f"{projects[project]['code']}-{number}"}

    hidden = {"number", "key"} - set(members)
    issues = app.table("/api/issues", numbered, lambda row: {n: row[n] for n in row if n not in hidden})
    for name, code in (("Web site", "WEB"), ("Operations", "OPS"), ("Mobile", "MOB")):
        app.seed("/api/projects", name, code=code)
    for index, project in enumerate([1, 1, 2, 1, 3, 2, 1]):
        app.seed("/api/issues", f"Fault {'abcdefg'[index]}", project_id=project)
    return app


@pytest.mark.parametrize("reuses", [False, True])
@pytest.mark.parametrize("members", [("number", "key"), ("key",)])
def test_each_parent_counts_for_itself_from_one(members, reuses):
    app = tracker(members, reuses=reuses)
    app.read("/api/projects", "/api/issues", "/api/issues/1")
    app.record("POST /api/projects", {"name": "Newsletter", "code": "NEWS"})
    app.read("/api/projects")
    for name, project in (("Crash", 1), ("Typo", 1), ("Leak", 2)):
        path = f"/api/issues/{app.record('POST /api/issues', {'name': name, 'project_id': project})['id']}"
        app.read(path)
        app.record(f"DELETE {path}")
        app.read(path)
    pair = Pair(app, tracker(members, reuses=reuses))
    pair.agree("POST /api/projects", {"name": "Zoo", "code": "ZOO"})
    made = [
        pair.agree("POST /api/issues", {"name": n, "project_id": id})
        for n, id in zip("ABC", (4, 3, 4), strict=True)
    ]
    assert [issue["key"] for issue in made] == ["ZOO-1", "MOB-2", "ZOO-2"]
    pair.agree(f"DELETE /api/issues/{made[-1]['id']}")
    again = pair.agree("POST /api/issues", {"name": "Again", "project_id": 4})
    assert again["key"] == ("ZOO-2" if reuses else "ZOO-3")


def test_a_number_in_text_goes_on_from_the_highest():
    def invoicing():
        app = Office()
        app.table("/api/invoices", lambda row: row | {"number": f"INV-{row['id'] + 40:05}"})
        app.seed("/api/invoices", "North", "South")
        return app

    app = invoicing()
    app.read("/api/invoices")
    app.record("POST /api/invoices", {"name": "East"})
    app.read("/api/invoices")
    pair = Pair(app, invoicing())
    pair.agree("POST /api/invoices", {"name": "West"})
    assert pair.agree("POST /api/invoices", {"name": "Centre"})["number"] == "INV-00044"
