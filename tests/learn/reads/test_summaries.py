"""Lists whose envelope says something about the rows."""

from collections import Counter
from decimal import Decimal

import pytest

from tests.support.collections import read
from tests.support.tape import Tape

LEADS = "/api/leads"


def lead(id, title, region="north", worth="10.10"):
    return {"id": id, "title": title, "region": region, "worth": worth}


def start():
    return [lead(1, "Bakery"), lead(2, "School", "south", "0.20"), lead(3, "Depot", worth="7.05")]


def session(summary):
    tape, rows = Tape(), start()
    tape.get(LEADS, {"rows": list(rows), **summary(rows)})
    for new in (lead(4, "Clinic", "east", "1.15"), lead(5, "Hall", "south", "33.00")):
        rows.append(new)
        tape.post(LEADS, {name: new[name] for name in ("title", "region", "worth")}, new)
        tape.get(f"{LEADS}/{new['id']}", new)
        tape.get(LEADS, {"rows": list(rows), **summary(rows)})
    for id in (4, 5):
        rows = [row for row in rows if row["id"] != id]
        tape.delete(f"{LEADS}/{id}")
        tape.gone(f"{LEADS}/{id}")
        tape.get(LEADS, {"rows": list(rows), **summary(rows)})
    return tape.twin("all")


def written(twin):
    made = twin.request("POST", LEADS, {"title": "Garage", "region": "west", "worth": "2.70"}).body
    twin.request("DELETE", f"{LEADS}/2")
    return [row for row in (*start(), made) if row["id"] != 2]


def worth(rows):
    return sum(Decimal(row["worth"]) for row in rows)


COMPUTED = {
    "tally": lambda rows: {"by_region": dict(Counter(row["region"] for row in rows))},
    "sum as text": lambda rows: {"count": len(rows), "total_amount": str(worth(rows))},
    "sum as a number": lambda rows: {"meta": {"total": float(worth(rows))}},
    "mean": lambda rows: {"average": f"{worth(rows) / len(rows):.3f}"},
}


@pytest.mark.parametrize("kind", COMPUTED)
def test_a_figure_that_a_rule_fits_follows_writes(kind):
    twin = session(COMPUTED[kind])
    rows = written(twin)
    assert read(twin, LEADS) == {"rows": rows, **COMPUTED[kind](rows)}


UNEXPLAINED = {
    "health": lambda rows: sum(len(row["title"]) for row in rows) / 4,
    "total_hours": lambda rows: 100 + 7 * len(rows),
    "initials": lambda rows: dict(Counter(row["title"][0] for row in rows)),
}


@pytest.mark.parametrize("name", UNEXPLAINED)
def test_any_other_is_known_until_a_write_and_costs_neither_the_rows_nor_the_write(name):
    twin = session(lambda rows: {"count": len(rows), name: UNEXPLAINED[name](rows)})
    assert read(twin, LEADS)[name] == UNEXPLAINED[name](start())
    rows = written(twin)
    answer = twin.request("GET", LEADS)
    assert (answer.body, answer.state["unknown"]) == ({"rows": rows, "count": 3}, [f"/{name}"])


def test_a_figure_that_was_never_seen_after_a_write_is_not_taken_for_a_constant():
    tape = Tape()
    tape.get(LEADS, {"rows": start(), "stats": {"score": 17}, "code": 200})
    tape.delete(f"{LEADS}/3")
    tape.get(f"{LEADS}/1", start()[0])
    tape.gone(f"{LEADS}/3")
    twin = tape.twin("all")
    twin.request("DELETE", f"{LEADS}/2")
    answer = twin.request("GET", LEADS)
    assert (answer.body["code"], answer.state["unknown"]) == (200, ["/stats"])
