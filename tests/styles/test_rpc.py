"""RPC's envelopes, credentials and tools."""

import pytest

import rea
from rea.model import storage
from tests.support.har import entry, har
from tests.support.styles import learned_from, twin_of
from tests.support.styles import rpc_apps as r
from tests.support.styles.rpc_apps import Board, Ledger, Monitor, call, execute


def post(twin, body, path=Board.PATH):
    return twin.request("POST", path, body)


@pytest.mark.parametrize("id", ["a-7", 0, None])
def test_the_reply_repeats_the_id_of_the_request(id):
    assert post(twin_of(Board), call("getVersion") | {"id": id}).body["id"] == id


def test_a_notification_takes_effect_and_gets_no_reply():
    twin, remove = twin_of(Board), call("removeTask", task_id=1)
    del remove["id"]
    assert post(twin, remove).status == 204
    assert post(twin, call("getTask", task_id=1)).body["result"] is None


def test_a_batch_with_a_refused_call_changes_nothing():
    twin = twin_of(Board)
    with pytest.raises(rea.Refusal, match='no call of "duplicateTask"'):
        post(twin, [call("removeTask", task_id=1), call("duplicateTask", task_id=2)])
    assert twin.state() == twin_of(Board).state()


@pytest.mark.parametrize(
    "body", [[], {}, {"method": 3}, "text", call("getTask", 2), call("getTask", task_id={})]
)
def test_a_call_in_no_recorded_form_is_refused(body):
    with pytest.raises(rea.Refusal):
        post(twin_of(Board), body)


def test_a_login_succeeds_with_a_placeholder_and_is_no_tool():
    twin = twin_of(Monitor)
    token = post(twin, call("user.login", username="admin", password="any"), Monitor.PATH).body["result"]
    assert token != r.TOKEN
    assert post(twin, r.hosts() | {"auth": token}, Monitor.PATH).body["result"]
    assert {tool.name.partition("_")[0] for tool in twin.tools} == {"host", "hostgroup"}


@pytest.mark.parametrize(
    ("application", "secret"), [(Monitor, r.TOKEN), (Monitor, r.PASSWORD), (Ledger, r.PASSWORD)]
)
def test_a_credential_in_the_body_is_not_kept(application, secret):
    assert secret.encode() not in storage.dump(twin_of(application).model)


def test_a_token_among_the_arguments_is_a_credential_and_no_argument_of_a_tool():
    rows = [{"gid": "2089b05ecca3d829", "status": "active"}, {"gid": "cca3d8292089b05e", "status": "paused"}]
    calls = [(call("files.list", "token:sesame"), rows)]
    calls += [(call("files.get", "token:sesame", row["gid"]), row) for row in rows]
    twin = learned_from(har(*(entry("POST /rpc", {"id": c["id"], "result": a}, sent=c) for c, a in calls)))

    assert b"sesame" not in storage.dump(twin.model)
    assert post(twin, call("files.get", "token:other", rows[1]["gid"]), "/rpc").body["result"] == rows[1]
    assert twin.call("files_get", {"gid": rows[0]["gid"]}).body["result"] == rows[0]


def test_a_hash_string_is_a_digest_and_no_credential():
    rows = [{"id": 1, "hashString": "46c8ee24462886d35ff69ad0ed28ba5e0e2cf683"}]
    twin = learned_from(har(entry("POST /rpc", {"id": 10, "result": rows}, sent=call("files.list"))))
    assert post(twin, call("files.list"), "/rpc").body["result"] == rows


def test_a_constant_argument_is_taken_only_as_it_was_recorded():
    other = r.partners()
    other["params"]["args"][0] = "another-database"
    with pytest.raises(rea.Refusal, match='only "shop"'):
        post(twin_of(Ledger), other)


def test_positional_arguments_are_named_for_what_they_do():
    twin = twin_of(Ledger)
    assert twin.call("res_partner_write", {"ids": [2, 3], "city": "Spa"}).body["result"] is True
    found = twin.call("res_partner_search_read", {"filter": [["city", "=", "Spa"]], "fields": ["name"]})
    assert found.body["result"] == [{"id": 2, "name": "Acme Tools"}, {"id": 3, "name": "Bakker"}]


def test_alternatives_are_never_read_as_conditions_that_must_all_hold():
    either = execute("res.partner", "search", ["|", ["city", "=", "Ghent"], ["city", "=", "Bruges"]])
    with pytest.raises(rea.Refusal):
        post(twin_of(Ledger), either)


def test_a_rest_route_that_takes_a_command_is_no_endpoint():
    commands = [entry("POST /api/job", {}, sent={"command": name}) for name in ("start", "pause", "delete")]
    twin = learned_from(har(entry("GET /api/job", {"state": "idle"}), *commands))
    assert twin.model.endpoints == ()
