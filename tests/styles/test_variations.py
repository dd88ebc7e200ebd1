"""The common applications again, recorded in other ways or with other habits."""

import json

import pytest
from graphql import extend_schema, parse

import rea
from tests.support.har import entry, har
from tests.support.styles import Table, disagreements, learned_from, twin_of
from tests.support.styles import graphql_apps as g
from tests.support.styles import rpc_apps as r
from tests.support.styles.graphql_apps import ask, author, book
from tests.support.styles.rpc_apps import call, execute, hosts, signed


class ReadNarrowly(r.Monitor):
    SCRIPT = (
        hosts(selectTags="extend"), hosts(hostids=["1"], selectTags="extend"),
        signed("host.update", hostid="1", description="Back"), hosts(hostids=["1"]),
        signed("host.update", hostid="2", description="Stock"), hosts(hostids=["2"]),
    )  # fmt: skip


def test_a_read_of_fewer_members_shows_what_a_write_did():
    calls = [signed("host.update", hostid="3", description="Spare"), hosts(hostids=["3"])]
    assert disagreements(ReadNarrowly, calls) == []


def test_a_method_takes_a_list_of_fields_as_its_namesakes_do():
    asked = signed("hostgroup.get", output=["groupid"])
    twin = twin_of(r.Monitor)
    assert twin.request("POST", r.Monitor.PATH, asked).body["result"] == [{"groupid": "1"}, {"groupid": "2"}]
    assert twin.call("hostgroup_get", {}).body["result"][0] == {"groupid": "1", "name": "Servers"}


class Counting(r.Monitor):
    SCRIPT = (*r.Monitor.SCRIPT, hosts(countOutput=True))

    def answer(self, path, body):
        if "countOutput" not in body["params"]:
            return super().answer(path, body)
        others = {name: value for name, value in body["params"].items() if name != "countOutput"}
        listed = super().answer(path, body | {"params": others})
        return listed | {"result": str(len(listed["result"]))}


def test_a_flag_gives_the_number_of_the_rows():
    calls = [
        signed("host.delete", "1"), hosts(countOutput=True), hosts(countOutput=True, filter={"status": "1"}),
        hosts(countOutput=True, hostids=["1", "2"]),
        signed("hostgroup.get", output="extend", countOutput=True),
    ]  # fmt: skip
    assert disagreements(Counting, calls) == []


class AllText(r.Board):
    def answer(self, path, body):
        numbers = {n: int(v) if str(v).isdecimal() else v for n, v in body["params"].items()}
        answer = super().answer(path, body | {"params": numbers})
        if type(answer["result"]) in (dict, list):
            answer["result"] = json.loads(json.dumps(answer["result"]), parse_int=str)
        return answer


@pytest.mark.parametrize("project", [2, "2"])
def test_where_every_value_is_text_a_number_may_be_sent_either_way(project):
    calls = [call("createTask", title="Dig", project_id=project), call("getTask", task_id=6)]
    assert disagreements(AllText, calls) == []


def test_a_status_of_digits_takes_a_value_that_was_never_recorded():
    calls = [signed("host.update", hostid="2", status="3"), hosts(hostids=["2"])]
    assert disagreements(r.Monitor, calls) == []


def test_a_write_fails_for_a_missing_entity_as_the_others_do():
    assert disagreements(r.Board, [call("removeTask", task_id=1), call("closeTask", task_id=1)]) == []


def task(method, *positional, **named):
    made = execute("project.task", method, *positional, **named)
    made["params"]["args"] = made["params"]["args"][: None if named else -1]
    return made


class Planner(r.Application):
    """The name of its model holds that of another, to which its rows refer."""

    SCRIPT = (
        task("search_read", []), task("read", [1]), task("write", [1], {"project_id": 2}), task("read", [1]),
        task("write", [2], {"project_id": 3, "name": "Ship"}), task("read", [2]),
        task("search_read", [["project_id", "=", 3]]), task("search_count", [["project_id", "=", 2]]),
        execute("res.partner", "search_read", []), execute("res.partner", "read", [1], fields=["name"]),
    )  # fmt: skip

    def __init__(self):
        tasks = Table(*({"name": name, "project_id": 1} for name in ("Plan", "Pack", "Move")))
        self.tables = {"project.task": tasks, "res.partner": Table({"name": "Ada", "city": "Spa"})}

    def call(self, service, method, args):
        _, _, _, model, verb, (first, *rest), *named = args
        table = self.tables[model]
        if verb == "write":
            return not table.get(*first).update(*rest)
        if verb == "read":
            row = table.get(*first)
            return [{name: row[name] for name in ("id", *named[0]["fields"])} if named else row]
        rows = table.where(**{name: value for name, _, value in first})
        return len(rows) if verb == "search_count" else rows


@pytest.mark.parametrize(
    "calls",
    [
        [task("write", [3], {"project_id": 2}), task("search_read", [])],
        [task("search_count", [["project_id", "=", 1]])],
        [task("read", [3], fields=["name"])],
    ],
    ids=["a reference is no key", "a count that no list matched", "the fields of another model's read"],
)
def test_the_methods_of_a_generic_method(calls):
    assert disagreements(Planner, calls) == []


def test_a_tool_sends_an_argument_in_a_position_that_only_another_model_had():
    answer = twin_of(Planner).call("project_task_read", {"ids": [3], "fields": ["name"]})
    assert answer.body["result"] == [{"id": 3, "name": "Move"}]


class ByTitle(g.Library):
    SCHEMA = extend_schema(g.Library.SCHEMA, parse("extend type Query { work(id: ID, title: String): Book }"))
    WORK = "query Work($id: ID, $title: String) { work(id: $id, title: $title) { id title pages } }"
    SCRIPT = (ask(g.BOOKS), ask(WORK, id=book(1)), ask(WORK, id=book(2)), ask(WORK, title="Fjord"))

    def work(self, info, id=None, title=None):
        return self.book(info, id) if id else self._book(*self.books.where(title=title))


def test_one_field_reads_by_id_or_by_another_key():
    calls = [ask(ByTitle.WORK, title="Salt Roads"), ask(ByTitle.WORK, id=book(5))]
    assert disagreements(ByTitle, calls) == []


def test_a_nested_list_that_was_never_read_holds_the_rows_that_name_its_owner():
    assert disagreements(g.Library, [ask(g.ONE_AUTHOR, id=author(3))]) == []


def test_fields_that_lead_back_to_each_other_are_refused_before_they_multiply():
    selection = "title"
    for _ in range(24):
        selection = f"author {{ books {{ edges {{ node {{ {selection} }} }} }} }}"
    with pytest.raises(rea.Refusal, match="too much at once"):
        twin_of(g.Library).request("POST", "/graphql", ask(f'{{ book(id: "{book(1)}") {{ {selection} }} }}'))


def test_a_batch_without_end_is_refused():
    with pytest.raises(rea.Refusal, match="too much at once"):
        twin_of(r.Board).request("POST", r.Board.PATH, [call("getTask", task_id=1)] * 2100)


def test_a_placeholder_in_a_document_is_unknown():
    def exchange(method, result, **named):
        return entry(
            "POST /rpc", {"jsonrpc": "2.0", "id": len(method), "result": result}, sent=call(method, **named)
        )

    settings = {"port": 80, "theme": "dark", "session-id": "fK3xq9ZpLw07TbVn52HsYcRd81MgUeJa"}
    changed = exchange("session-set", True, port=81), exchange("session-get", settings | {"port": 81})
    twin = learned_from(har(exchange("session-get", settings), *changed))
    assert twin.request("POST", "/rpc", call("session-get")).body["result"] == {"port": 80, "theme": "dark"}
