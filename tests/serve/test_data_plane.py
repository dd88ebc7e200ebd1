import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import rea
from rea.serve import jsonrpc
from tests.support.serving import cards, data_part, rpc, serving

LEARNED = ["Buy milk", "Call the bank"]


@pytest.fixture
def served():
    with serving() as served:
        yield served


def titled(title):
    document = cards().state()
    document["rea_state"]["entities"][0]["fields"]["title"] = title
    return document


def test_get_reports_the_state_and_what_it_started_from(served):
    twin = cards()
    assert served.data("data/get", {}) == {
        "jsonrpc": "2.0",
        "id": 1,
        "result": {
            "parts": [{"kind": "data", "data": twin.state(), "metadata": {"started_from": twin.started_from}}]
        },
    }


def test_a_write_keeps_the_starting_digest_and_loading_its_outcome_does_not(served):
    start = served.part()["metadata"]
    served.call("post_cards", body={"title": "New", "size": 1})
    written = served.part()
    assert written["metadata"] == start
    assert served.data("data/add", {"parts": [written]})["result"] == {}
    assert served.part()["data"] == written["data"]
    assert served.part()["metadata"] != start
    served.data("data/reset")
    assert (served.titles(), served.part()["metadata"]) == (LEARNED, start)


def test_a_loaded_state_is_what_tools_and_routes_answer_from(served):
    served.data("data/add", data_part(titled("Loaded")))
    assert served.call("get_cards_by_id", id=1)["structuredContent"]["body"]["title"] == "Loaded"
    assert served.rest("GET", "/api/cards/1").json()["title"] == "Loaded"


def test_a_faulty_document_changes_nothing_and_is_named_by_pointer(served):
    document = titled("Loaded")
    document["rea_state"]["entities"][1]["id"] = 2
    error = served.data("data/add", data_part(document))["error"]
    assert error["code"] == -32602
    assert "/rea_state/entities/1/id" in error["message"]
    assert served.titles() == LEARNED


def test_an_inexact_number_is_named_by_pointer(served):
    message = json.dumps(rpc("data/add", data_part(titled("X")))).replace('"X"', "0.12345678901234567890123")
    error = served.post("/agentenv", message.encode()).json()["error"]
    assert error["code"] == -32602
    assert error["message"].startswith("/rea_state/entities/0/fields/title:")


@pytest.mark.parametrize(
    ("message", "code", "id"),
    [
        (b"", -32700, None),
        (b"{", -32700, None),
        ([], -32600, None),
        ([rpc("data/get")] * 1001, -32600, None),
        ("data/get", -32600, None),
        (rpc(["data/get"], id=7), -32600, 7),
        (rpc("data/get", id={}), -32600, None),
        (rpc("data/get") | {"jsonrpc": "1.0"}, -32600, 1),
        (rpc("data/drop", id="a"), -32601, "a"),
        (rpc("data/reset", "all"), -32602, 1),
        (rpc("data/add"), -32602, 1),
    ],
)
def test_a_faulty_call_gets_the_standard_error(served, message, code, id):
    reply = served.post("/agentenv", message).json()
    assert (reply["error"]["code"], reply["id"]) == (code, id)


def test_a_batch_runs_in_order_past_its_faults_and_answers_no_notification(served):
    notification = {"jsonrpc": "2.0", "method": "data/reset"}
    batch = [
        rpc("data/add", data_part(titled("A")), 1),
        5,
        rpc("data/get", id=2),
        notification,
        rpc("data/get", id=3),
    ]
    added, faulty, first, second = served.post("/agentenv", batch).json()
    assert (added["id"], faulty["error"]["code"], first["id"], second["id"]) == (1, -32600, 2, 3)
    assert [reply["result"]["parts"][0]["data"] for reply in (first, second)] == [
        titled("A"),
        cards().state(),
    ]
    assert served.post("/agentenv", notification).status_code == 204


def test_nothing_comes_between_the_calls_of_a_batch(served):
    def round_trip(number):
        document = titled(f"client {number}")
        replies = served.post(
            "/agentenv", [rpc("data/add", data_part(document)), *[rpc("data/get")] * 5]
        ).json()
        return all(reply["result"]["parts"][0]["data"] == document for reply in replies[1:])

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(round_trip, range(64)))


def test_a_batch_stops_once_its_replies_are_too_large(served, monkeypatch):
    monkeypatch.setattr(jsonrpc, "MAX_BATCH_REPLY_BYTES", 100)
    got, added = served.post("/agentenv", [rpc("data/get"), rpc("data/add", data_part(titled("A")))]).json()
    assert "result" in got
    assert added["error"]["data"]["code"] == "resource_constraint"
    assert served.titles() == LEARNED


def test_a_replaying_twin_says_that_it_has_no_state():
    with serving(cards(replay_only=True)) as served:
        for reply in served.data("data/get"), served.data("data/add", data_part(titled("A"))):
            assert (reply["error"]["code"], reply["error"]["data"]["code"]) == (-32000, "state_unavailable")
        assert served.data("data/reset")["result"] == {}
        card = served.http.get(served.url + "/.well-known/agent-env.json").json()
        assert card["capabilities"]["operations"] == ["data/reset"]


def test_the_card_names_the_environment_its_routes_and_its_tools():
    with serving(name="cards") as served:
        card = served.http.get(served.url + "/.well-known/agent-env.json").json()
        assert served.http.get(served.episode().url + "/.well-known/agent-env.json").json() == card
    assert (card["name"], card["url"]) == ("cards", "/agentenv")
    assert card["additionalInterfaces"] == [{"url": "/mcp", "transport": "mcp"}]
    assert set(card["capabilities"]["operations"]) == {"data/reset", "data/add", "data/get"}
    assert card["capabilities"]["tools"] == [
        {"name": t.name, "description": t.description, "inputSchema": t.input_schema} for t in cards().tools
    ]


@pytest.mark.parametrize(("method", "slow"), [("data/get", "encoded_state"), ("data/add", "load_state")])
def test_calls_are_answered_while_a_state_is_reported_or_loaded(served, monkeypatch, method, slow):
    begun, may_end, work = Event(), Event(), getattr(rea.Environment, slow)

    def slowly(*arguments):
        begun.set()
        assert may_end.wait(30)
        return work(*arguments)

    monkeypatch.setattr(rea.Environment, slow, slowly)
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(served.data, method, data_part(titled("Loaded")))
        assert begun.wait(30)
        assert not served.call("post_cards", body={"title": "Meanwhile", "size": 1})["isError"]
        may_end.set()
        assert "Meanwhile" not in json.dumps(pending.result()["result"])
    assert served.titles() == ([*LEARNED, "Meanwhile"] if method == "data/get" else ["Loaded", LEARNED[1]])
