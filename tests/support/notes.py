"""The recordings of a notes API that most tests of the rules start from."""

from tests.support.tape import Tape

NOTES = "/api/notes"
LIST, ITEM, CREATE = "get_notes", "get_notes_by_id", "post_notes"
PATCH, PUT, DELETE = "patch_notes_by_id", "put_notes_by_id", "delete_notes_by_id"


def note(id, title=None, **fields):
    return {"id": id, "title": title or f"Note {id}", **fields}


def started(*notes, path=NOTES, **options):
    """A tape that has read the list and its first item."""
    notes = list(notes) or [note(1), note(2)]
    tape = Tape(**options)
    tape.get(path, notes)
    tape.get(f"{path}/{notes[0]['id']}", notes[0])
    return tape


def create(tape, sent, made, path=NOTES):
    """A create that answers with the entity, and a read that shows it. Returns the read's ordinal."""
    tape.post(path, sent, made)
    return tape.get(f"{path}/{made['id']}", made)


def update(tape, sent, stored, method="PATCH"):
    """An update that answers with the entity, and a read that shows it. Returns the read's ordinal."""
    tape.call(method, f"{NOTES}/{stored['id']}", sent, stored)
    return tape.get(f"{NOTES}/{stored['id']}", stored)


def whole_life():
    """A recording from which the create, the update, the delete and a settings write are all served."""
    old = {"done": False, "tags": [], "version": 1, "updated": "2024-01-01T00:00:00Z"}
    first, second = (note(id, ref=f"00000000-0000-4000-8000-00000000000{id}", **old) for id in (1, 2))
    tape = started(first, second)
    tape.get("/api/settings", {"theme": "dark", "size": 12})
    made = note(3, "Third", ref="7d444840-9dc0-41d1-b245-5ffdce74fad2", **old | {"updated": tape.now()})
    create(tape, {"title": "Third", "tags": []}, made)
    tape.get(NOTES, [first, second, made])
    update(
        tape,
        {"title": "Renamed", "done": True},
        made | {"title": "Renamed", "done": True, "version": 2, "updated": tape.now()},
    )
    tape.delete(f"{NOTES}/3")
    tape.gone(f"{NOTES}/3")
    tape.patch("/api/settings", {"theme": "light"}, {"saved": True})
    tape.get("/api/settings", {"theme": "light", "size": 12})
    tape.act(f"{NOTES}/1/share")
    return tape
