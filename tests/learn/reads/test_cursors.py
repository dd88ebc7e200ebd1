"""Paging on while rows are written, as an agent does that works through a list."""

import base64
import hashlib

import pytest

from tests.support.collections import read, refusal
from tests.support.tape import Tape

CHORES = "/api/chores"
TITLES = ["Sweep", "Dust", "Mop", "Iron", "Weed", "Rake", "Cook", "Shop", "Wash"]
TOKENS = {
    "opaque": lambda row: hashlib.sha256(row["title"].encode()).hexdigest()[:16],
    "spelled": lambda row: base64.urlsafe_b64encode(b"chore:%d" % row["id"]).decode(),
}


def session(token, order):
    tape, rows = Tape(), sorted(({"id": n, "title": t} for n, t in enumerate(TITLES, 1)), key=order)

    def walk():
        cursor = ""
        for start in range(0, len(rows), 2):
            page = rows[start : start + 2]
            onward = token(page[-1]) if start + 2 < len(rows) else None
            tape.get(f"{CHORES}?limit=2{cursor}", {"items": page, "next_cursor": onward})
            cursor = f"&cursor={onward}"

    walk()
    tape.get(f"{CHORES}/{rows[0]['id']}", rows[0])
    for gone in (rows[-1], rows[-2]):
        rows.remove(gone)
        tape.delete(f"{CHORES}/{gone['id']}")
        tape.gone(f"{CHORES}/{gone['id']}")
        walk()
    return tape.twin("all")


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize(("kind", "field"), [("opaque", "id"), ("opaque", "title"), ("spelled", "id")])
def test_deleting_each_page_before_fetching_the_next_skips_no_row(kind, field, size):
    twin = session(TOKENS[kind], lambda row: row[field])
    seen, cursor = [], ""
    while cursor is not None:
        page = read(twin, f"{CHORES}?limit={size}&cursor={cursor}")
        for row in page["items"]:
            seen.append(row["title"])
            twin.request("DELETE", f"{CHORES}/{row['id']}")
        cursor = page["next_cursor"]
    assert seen == (TITLES if field == "id" else sorted(TITLES))


def test_a_token_that_holds_an_identity_is_written_as_the_application_would():
    twin = session(TOKENS["spelled"], lambda row: row["id"])
    twin.request("DELETE", f"{CHORES}/1")
    assert read(twin, f"{CHORES}?limit=2")["next_cursor"] == TOKENS["spelled"]({"id": 3})


def test_a_place_that_nothing_marks_any_more_is_refused():
    twin = session(TOKENS["opaque"], lambda row: TOKENS["opaque"](row))
    first = read(twin, f"{CHORES}?limit=2")
    onward = f"{CHORES}?limit=2&cursor={first['next_cursor']}"
    second = read(twin, onward)["items"]
    twin.request("DELETE", f"{CHORES}/{first['items'][-1]['id']}")
    assert read(twin, onward)["items"] == second
    twin.request("DELETE", f"{CHORES}/{second[0]['id']}")
    assert refusal(twin, "GET", onward) == "unsupported_query"
