"""Record the client libraries' own traffic to the real applications. Needs Docker.

    python -m tests.clients.record [kinto] [redmine]

Each session reads before it writes, and reads again after each write, as the recording guide advises.
"""

import gzip
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from kinto_http import KintoException
from pytest import raises
from redminelib.exceptions import ResourceNotFoundError, ValidationError

from tests.support.client_libraries import (
    RECORDINGS,
    kinto_client,
    real_application,
    redmine_client,
)


def kinto_session(url):
    kinto = kinto_client(url)

    def look(id):
        kinto.get_record(id=id)
        kinto.get_records()

    def miss(id):
        with raises(KintoException):
            kinto.get_record(id=id)
        kinto.get_records()

    seeded = [record["id"] for record in kinto.get_records()]
    for id in seeded[:3]:
        kinto.get_record(id=id)
    miss("0b5e7a52-9d0c-4c1e-8f33-6a1d2f4e9c70")
    kinto.get_records(genre="scifi")
    kinto.get_records(_sort="year")
    kinto.get_records(_sort="-title")
    kinto.get_records(_limit=3)

    books = [
        {"title": "Kindred", "author": "Octavia Butler", "year": 1979, "genre": "scifi", "available": True},
        {"title": "L'Étranger", "author": "Albert Camus", "year": 1942, "genre": "novel", "available": False},
    ]
    created = []
    for book in books:
        created.append(kinto.create_record(data=book)["data"]["id"])
        look(created[-1])
    for id, change in (created[0], {"available": False}), (seeded[2], {"title": "Quiet", "year": 2012}):
        kinto.patch_record(id=id, data=change)
        look(id)
    for id, book in (
        (created[1], books[1] | {"title": "The Outsider"}),
        (seeded[1], books[0] | {"year": 2004}),
    ):
        kinto.update_record(id=id, data=book)
        look(id)
    for id in created[0], seeded[0]:
        kinto.delete_record(id=id)
        miss(id)


def redmine_session(url):
    redmine = redmine_client(url)
    issues, versions = redmine.issue, redmine.version

    def listed(manager):  # The library sends nothing until a list is iterated.
        return list(issues.all() if manager is issues else versions.filter(project_id=1))

    def look(manager, id):
        manager.get(id)
        listed(manager)

    def miss(manager, id):
        with raises(ResourceNotFoundError):
            manager.get(id)
        listed(manager)

    list(redmine.project.all())
    list(redmine.tracker.all())
    list(redmine.issue_status.all())
    list(redmine.enumeration.filter(resource="issue_priorities"))
    redmine.project.get(1)
    for manager, ids in (issues, (1, 3, 4, 5)), (versions, (1, 2)):
        listed(manager)
        for id in ids:
            manager.get(id)
        miss(manager, 999)
    list(issues.filter(status_id="*"))
    list(issues.filter(project_id=1, status_id="*"))
    list(issues.filter(project_id=3))
    list(issues.all(offset=2, limit=2))

    first = issues.create(
        project_id=1, tracker_id=1, priority_id=3, subject="Images load twice", description="Slow."
    )
    look(issues, first.id)
    second = issues.create(
        project_id=2, tracker_id=3, priority_id=1, subject="Neuer Drucker", description="Büro 4."
    )
    look(issues, second.id)
    with raises(ValidationError):
        issues.create(project_id=1, tracker_id=1, priority_id=2, description="What was it about?")
    issues.update(first.id, subject="Thumbnails load twice", priority_id=2)
    look(issues, first.id)
    issues.update(3, description="Für den Einkauf.", priority_id=3)
    look(issues, 3)
    for id in second.id, 7:
        issues.delete(id)
        miss(issues, id)

    made = []
    for name, description in ("3.0", "Marketplace"), ("1.2", "Hotfixes"):
        made.append(versions.create(project_id=1, name=name, description=description).id)
        look(versions, made[-1])
    for id, change in (made[0], {"name": "3.1"}), (2, {"name": "1.1.1", "description": "Small fixes"}):
        versions.update(id, **change)
        look(versions, id)
    for id in made[1], 1:
        versions.delete(id)
        miss(versions, id)


SESSIONS = {"kinto": kinto_session, "redmine": redmine_session}


@contextmanager
def recording_proxy(url, har):
    command = [sys.executable, "-m", "rea", "record", "--proxy", url, "--out", har]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            address = re.search(r"http://[\d.:]+", greeting)
            assert address, greeting
            yield address[0]
        finally:
            process.terminate()
            _, complaints = process.communicate()
    assert process.returncode == 0, complaints


def record(name):
    with tempfile.TemporaryDirectory() as scratch:
        har = Path(scratch, f"{name}.har")
        with real_application(name) as url, recording_proxy(url, har) as proxy:
            SESSIONS[name](proxy)
        (RECORDINGS / f"{name}.har.gz").write_bytes(gzip.compress(har.read_bytes(), mtime=0))


if __name__ == "__main__":
    for name in sys.argv[1:] or SESSIONS:
        record(name)
