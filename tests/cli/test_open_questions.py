"""What `rea inspect` says is unknown or assumed, and that the calls which it names do settle it."""

import json

import pytest

import rea
from tests.support.commands import run, write_har

ORDERS = "/api/orders"


def order(id, item, check):
    return {"id": id, "item": item, "check": check}


def create(id, item, check):
    made = order(id, item, check)
    return [("POST", ORDERS, {"item": item}, 201, made), ("GET", f"{ORDERS}/{id}", None, 200, made)]


START = [
    ("GET", ORDERS, None, 200, [{"id": 1, "item": "ink"}, {"id": 2, "item": "pen"}]),
    ("GET", f"{ORDERS}/1", None, 200, order(1, "ink", 47)),
]
CREATES = [*create(3, "pad", 83), *create(4, "nib", 29)]
SECOND = ("GET", f"{ORDERS}/2", None, 200, order(2, "pen", 61))


@pytest.fixture
def inspect(tmp_path, capsys):
    def inspect(calls, *options):
        return run(capsys, "inspect", write_har(tmp_path / "a.har", calls), *options).out

    return inspect


def tools(printed):
    return {tool["name"]: tool for resource in json.loads(printed)["resources"] for tool in resource["tools"]}


def test_a_value_that_no_rule_gives_is_named_under_its_write(inspect):
    lines = [" ".join(line.split()) for line in inspect([*START, *CREATES]).splitlines()]
    at = lines.index("served post_orders POST /api/orders")
    assert lines[at + 1 : at + 3] == [
        "unknown: check",
        "next: Record POST /api/orders twice more with other values, then GET /api/orders/{id}.",
    ]


def test_the_read_that_is_named_for_an_entity_settles_its_values(inspect):
    [question] = tools(inspect([*START, *CREATES], "--json"))["get_orders_by_id"]["open_questions"]
    assert question == {
        "basis": "unknown",
        "names": ["check"],
        "where": "for 1 of 2 entities",
        "settled_by": "GET /api/orders/2, before any write",
    }
    assert tools(inspect([*START, SECOND, *CREATES], "--json"))["get_orders_by_id"]["open_questions"] == []


def test_a_member_that_only_the_create_was_sent_is_assumed_until_an_update_sends_it(inspect):
    def assumed(*bodies):
        held, calls = {"id": 1, "item": "ink", "note": "red"}, []
        calls += [("GET", ORDERS, None, 200, [held]), ("GET", f"{ORDERS}/1", None, 200, held)]
        for body in bodies:
            held = held | body
            calls += [("PATCH", f"{ORDERS}/1", body, 200, held), ("GET", f"{ORDERS}/1", None, 200, held)]
        questions = tools(inspect(calls, "--json"))["patch_orders_by_id"]["open_questions"]
        return [(question["basis"], question["names"], question["settled_by"]) for question in questions]

    settle = "PATCH /api/orders/{id} with note, then GET /api/orders/{id}"
    assert assumed({"item": "pen"}) == [("assumed", ["note"], settle)]
    assert assumed({"item": "pen"}, {"note": "blue"}) == []


def test_a_write_that_takes_only_its_recorded_values_is_not_called_served(inspect, tmp_path):
    calls = [("GET", ORDERS, None, 200, [order(1, "ink", 47)]), START[1]]
    for sent, stored in ("rush", 83), ("slow", 29):
        after = order(1, "ink", stored)
        calls += [
            ("PATCH", f"{ORDERS}/1", {"check": sent}, 200, after),
            ("GET", f"{ORDERS}/1", None, 200, after),
        ]
    shown = inspect(calls, "--html", tmp_path / "report.html")
    assert "0 of 1 write served, and 1 limited to recorded values" in shown
    assert "limited    patch_orders_by_id" in shown
    assert "It takes only its recorded values." in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert tools(inspect(calls, "--json"))["patch_orders_by_id"]["is_limited"]
    [offered] = [tool for tool in rea.load(tmp_path / "a.har").tools if tool.name == "patch_orders_by_id"]
    assert "known only for the recorded values of: check." in offered.description
