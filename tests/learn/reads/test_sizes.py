"""The length of a list, and of its pages, does not change what is learned."""

import pytest

from tests.support.collections import column, read, refusal
from tests.support.tape import Tape

TICKETS = "/api/tickets"
WORDS = ["invoice", "report", "login", "export", "cache"]


def ticket(number, padding=""):
    title, text = f"{WORDS[number % 5]} {number * 37 % 1009}", f"about {WORDS[number % 3]}{padding}"
    return {"id": number, "title": title, "status": ("open", "closed")[number % 7 < 3], "description": text}


@pytest.mark.parametrize("counted", [True, False])
def test_filters_with_more_hits_than_a_page_are_learned_after_a_hundred_pages(counted):
    tape, rows = Tape(), [ticket(number) for number in range(1, 404)]

    def page(listed, number=1):
        return {"items": listed[number * 4 - 4 : number * 4]} | ({"total": len(listed)} if counted else {})

    for number in range(1, 102):
        tape.get(f"{TICKETS}?page={number}&per_page=4", page(rows, number))
    tape.get(f"{TICKETS}?page=1&per_page=4&status=open", page([r for r in rows if r["status"] == "open"]))
    tape.get(f"{TICKETS}?page=1&per_page=4&q=invoice", page([r for r in rows if "invoice" in r["title"]]))
    tape.get(f"{TICKETS}?page=1&per_page=4&sort=title", page(sorted(rows, key=lambda row: row["title"])))
    wanted = [row for row in rows if "login" in row["title"] and row["status"] == "closed"]
    answer = read(tape.twin("all"), f"{TICKETS}?page=2&per_page=4&q=login&status=closed&sort=title")
    assert answer == page(sorted(wanted, key=lambda row: row["title"]), 2)


def test_a_list_of_more_than_256_kib_enters_the_state():
    tape, rows = Tape(), [ticket(number, " and so on" * 1000) for number in range(1, 32)]
    tape.get(TICKETS, rows)
    tape.get(f"{TICKETS}/1", rows[0])
    tape.gone(f"{TICKETS}/99")
    assert read(tape.twin("all"), f"{TICKETS}/31") == rows[30]
    assert tape.model("core").view["get_tickets"].reason == "body-unusable"


def bare_list(ids, target=TICKETS):
    tape = Tape()
    tape.get(target, list(map(ticket, ids)))
    tape.get(f"{TICKETS}/{ids[0]}", ticket(ids[0]))
    tape.gone(f"{TICKETS}/999")
    return tape.twin("all")


@pytest.mark.parametrize("ids", [range(100, 70, -1), range(1, 21), range(100, 90, -1)])
def test_a_list_of_a_usual_page_size_rules_nothing_out(ids):
    twin = bare_list(ids)
    assert column(twin, TICKETS) == list(ids)
    assert refusal(twin, "GET", f"{TICKETS}/50") == "not_recorded"


@pytest.mark.parametrize(("count", "query"), [(29, ""), (10, ""), (20, "?limit=100")])
def test_any_other_list_is_whole(count, query):
    assert bare_list(range(1, count + 1), TICKETS + query).request("GET", f"{TICKETS}/50").status == 404


@pytest.mark.parametrize("query", ["order_id=7", "max_price=5"])
def test_a_filter_that_is_named_like_paging_does_not_show_the_whole_list(query):
    assert refusal(bare_list(range(1, 4), f"{TICKETS}?{query}"), "GET", TICKETS)
