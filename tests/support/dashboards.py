"""A made-up recording shaped like Grafana's API: folders, a dashboard, annotations and preferences."""

from tests.support.tape import Raw, Tape

DASHBOARD = {
    "id": 12,
    "uid": "kq7Lm2Vz",
    "title": "Latency",
    "version": 3,
    "panels": [{"id": 1, "type": "graph"}],
}
META = {"slug": "latency", "folderUid": "fA3xk9Qp", "canEdit": True}
NO_FOLDER = {"message": "folder not found", "status": "not-found"}


def folder(id, uid, title, when="2024-11-05T08:30:00Z", version=1):
    return {
        "id": id,
        "uid": uid,
        "title": title,
        "url": f"/dashboards/f/{uid}",
        "createdBy": "admin",
        "updated": when,
        "version": version,
    }


def listed(*folders):
    return [{name: found[name] for name in ("id", "uid", "title")} for found in folders]


PLATFORM, BILLING = folder(4, "fA3xk9Qp", "Platform"), folder(7, "bZ8mw2Rt", "Billing")


def dashboards():
    tape = Tape()
    tape.get("/d/kq7Lm2Vz/latency", Raw("<html></html>", "text/html"))
    tape.get("/api/folders", listed(PLATFORM, BILLING))
    tape.get("/api/folders/fA3xk9Qp", PLATFORM)
    tape.get("/api/dashboards/uid/kq7Lm2Vz", {"meta": META, "dashboard": DASHBOARD})
    tape.get("/api/user/preferences", {"theme": "dark", "timezone": "utc"})
    tape.post("/api/ds/query", {"queries": [{"expr": "up"}]}, {"results": {"A": {"frames": []}}}, 200)
    tape.post("https://usage.test/report", {"event": "view"}, {"ok": True}, 200)

    tape.post("/api/annotations", {"text": "Deployed"}, {"id": 31, "message": "Annotation added"}, 200)
    tape.get("/api/annotations?limit=100", [{"id": 31, "text": "Deployed"}])
    tape.get("/api/folders/bZ8mw2Rt", BILLING)

    made = folder(8, "cH5ty1Wn", "Search", tape.now())
    tape.post("/api/folders", {"title": "Search"}, made, 200)
    tape.get("/api/folders", listed(PLATFORM, BILLING, made))
    renamed = folder(8, "cH5ty1Wn", "Discovery", tape.now(), version=2)
    tape.put("/api/folders/cH5ty1Wn", {"title": "Discovery", "overwrite": True}, renamed)
    tape.get("/api/folders/cH5ty1Wn", renamed)
    tape.delete("/api/folders/cH5ty1Wn", {"message": "Folder deleted"})
    tape.get("/api/folders/cH5ty1Wn", NO_FOLDER, 404)

    tape.patch("/api/user/preferences", {"theme": "light"}, {"message": "Preferences updated"})
    tape.get("/api/user/preferences", {"theme": "light", "timezone": "utc"})
    tape.delete("/api/dashboards/uid/kq7Lm2Vz", {"message": "Dashboard deleted"})
    # Browsers do not always file entries in the order in which they began.
    tape.entries.append(tape.entries.pop(2))
    return tape
