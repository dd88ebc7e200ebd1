"""`HEAD`, `ETag`, `If-Match` and `If-None-Match` on the REST port."""

import hashlib
import json
from pathlib import Path

import pytest

import rea
from tests.support.har import entry, har
from tests.support.serving import serving

MAILPIT = Path(__file__).parents[2] / "showcase/mailpit/capture.har.gz"
STALE = {"error": "edit conflict"}


def compact(note):
    return json.dumps(note, separators=(",", ":")).encode()


FORMS = {
    "member": lambda note: f'"{note["version"]}"',
    "weak digest": lambda note: f'W/"{hashlib.sha256(compact(note)).hexdigest()[:32]}"',
    "digest of spaced JSON": lambda note: f'"{hashlib.sha1(json.dumps(note).encode()).hexdigest()}"',
    "unquoted and keyed": lambda note: hashlib.md5(b"unknown key" + compact(note)).hexdigest(),
}


def notes(tmp_path, form, *more):
    def shown(line, note, **options):
        return entry(line, note, reply_headers={"ETag": FORMS[form](note)} if form else {}, **options)

    rows = [{"id": 1, "title": "Alpha", "version": 1}, {"id": 2, "title": "Beta", "version": 7}]
    entries = [entry("GET /api/notes", rows), *(shown(f"GET /api/notes/{row['id']}", row) for row in rows)]
    for row, title in zip(rows, ("Gamma", "Delta"), strict=True):
        path, changed = f"/api/notes/{row['id']}", row | {"title": title, "version": row["version"] + 1}
        entries += [shown(f"PATCH {path}", changed, sent={"title": title}), shown(f"GET {path}", changed)]
    (tmp_path / "notes.har").write_bytes(har(*entries, *more))
    return rea.load(tmp_path / "notes.har")


def retitle(served, title, **conditions):
    headers = {name.replace("_", "-"): value for name, value in conditions.items()}
    return served.rest("PATCH", "/api/notes/2", headers, json={"title": title})


@pytest.mark.parametrize("form", FORMS)
def test_the_tag_is_the_applications_own_wherever_that_can_be_known(tmp_path, form):
    with serving(notes(tmp_path, form)) as served:
        read = served.rest("GET", "/api/notes/2")
        assert read.headers["etag"] == FORMS[form](read.json())
        written = retitle(served, "Żółw")
        assert written.headers["etag"] == served.rest("GET", "/api/notes/2").headers["etag"]
        assert written.headers["etag"] != read.headers["etag"]
        written = retitle(served, "Omega")
        assert (written.headers["etag"] == FORMS[form](written.json())) == ("keyed" not in form)
        assert "etag" not in served.rest("GET", "/api/notes").headers


@pytest.mark.parametrize("form", FORMS)
def test_a_tag_holds_until_the_next_write(tmp_path, form):
    with serving(notes(tmp_path, form)) as served:
        tag = served.rest("GET", "/api/notes/2").headers["etag"]
        cached = served.rest("GET", "/api/notes/2", {"If-None-Match": f'"other", {tag}'})
        assert (cached.status_code, cached.headers["etag"], cached.content) == (304, tag, b"")
        assert retitle(served, "Kept", if_match=tag).status_code == 200

        assert served.rest("GET", "/api/notes/2", {"If-None-Match": tag}).json()["title"] == "Kept"
        assert served.rest("GET", "/api/notes/2", {"If-Match": tag}).status_code == 412
        for lost in retitle(served, "Lost", if_match=tag), retitle(served, "Lost", if_none_match="*"):
            assert (lost.status_code, lost.json()["error"]["code"]) == (412, "precondition_failed")
        assert served.titles() == ["Alpha", "Kept"]
        assert retitle(served, "Forced", if_match="*").status_code == 200


def test_without_the_header_a_tag_is_looked_for_in_the_body(tmp_path):
    with serving(notes(tmp_path, None)) as served:
        assert [retitle(served, "Omega", if_match='"7"').status_code for _ in range(2)] == [200, 412]


@pytest.mark.parametrize(
    ("said", "source"), [(STALE, "recording"), ({"error": "note 1 is stale"}, "refused")]
)
def test_the_applications_own_412_is_given_unless_it_speaks_of_one_entity(tmp_path, said, source):
    failed = entry(
        "PATCH /api/notes/1", said, sent={"title": "Late"}, status=412, headers={"If-Match": '"1"'}
    )
    with serving(notes(tmp_path, "member", failed)) as served:
        lost = retitle(served, "Lost", if_match='"6"')
        assert (lost.status_code, lost.headers["rea-source"]) == (412, source)
        assert (lost.json() == said) == (source == "recording")
        assert retitle(served, "Kept", if_match='"7"').status_code == 200


def test_a_call_that_fails_anyway_fails_in_its_own_way():
    with serving() as served:
        assert served.rest("DELETE", "/api/cards/9", {"If-Match": '"1"'}).status_code == 404


def test_head_is_a_get_without_the_body():
    with serving() as served:
        for path in "/api/cards", "/api/cards/9", "/api/decks":
            head, get = served.rest("HEAD", path), served.rest("GET", path)
            assert (head.status_code, head.content) == (get.status_code, b"")
            assert head.headers["content-length"] == str(len(get.content))


def test_head_marks_nothing_as_read():
    with serving(rea.load(MAILPIT)) as served:
        unread = next(
            one for one in served.rest("GET", "/api/v1/messages").json()["messages"] if not one["Read"]
        )
        before = served.part()
        assert served.rest("HEAD", f"/api/v1/message/{unread['ID']}").status_code == 200
        assert served.part() == before
        served.rest("GET", f"/api/v1/message/{unread['ID']}")
        assert served.part() != before


@pytest.mark.parametrize("where", ["header", "body"])
def test_a_tag_that_only_the_application_can_have_made_is_let_through_as_assumed(tmp_path, where):
    def shown(line, note, **options):
        tag = FORMS["unquoted and keyed"](note)
        return entry(
            line, note | {"etag": tag} if where == "body" else note, reply_headers={"ETag": tag}, **options
        )

    rows = [{"id": 1, "title": "Alpha"}, {"id": 2, "title": "Beta"}]
    entries = [shown(f"GET /api/notes/{row['id']}", row) for row in rows]
    for row, title in zip(rows, ("Gamma", "Delta"), strict=True):
        path, changed = f"/api/notes/{row['id']}", row | {"title": title}
        entries += [shown(f"PATCH {path}", changed, sent={"title": title}), shown(f"GET {path}", changed)]
    (tmp_path / "notes.har").write_bytes(har(*entries))
    with serving(rea.load(tmp_path / "notes.har")) as served:
        recorded = served.rest("GET", "/api/notes/2").headers["etag"]
        made_up = retitle(served, "First", if_match=recorded).headers["etag"]
        foreign = retitle(served, "Second", if_match="0123456789abcdef" * 2)
        assert (foreign.status_code, json.loads(foreign.headers["rea-assumed"])[0]) == (200, "")
        for tag in recorded, made_up, "0123456789abcdef", "z" * 32:
            assert retitle(served, "Lost", if_match=tag).status_code == 412
        assert served.rest("GET", "/api/notes/2").json()["title"] == "Second"
