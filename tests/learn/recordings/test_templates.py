import pytest

from rea.errors import BadInput
from rea.learn.options import TEMPLATE_RULES
from tests.support.tape import Tape

OK = {"ok": True}


def templates(calls, rules=TEMPLATE_RULES):
    tape = Tape()
    for path, reply in calls.items():
        tape.get(path, reply)
    return {tool["path_template"] for tool in tape.manifest(template_rules=tuple(rules))["tools"]}


@pytest.mark.parametrize(
    "value", ["17", "7d444840-9dc0-41d1-b245-5ffdce74fad2", "0123456789abcdef01", "2025-03-01"]
)
def test_some_segments_are_parameters_under_no_rule(value):
    assert templates({f"/api/days/{value}": OK}, ()) == {"/api/days/{id}"}


def test_a_version_number_is_no_parameter():
    assert templates({"/api/0/days/0": OK}) == {"/api/0/days/{id}"}


@pytest.mark.parametrize(
    ("rule", "calls", "template"),
    [
        ("observed-identity", {"/api/teams": [{"name": "blue"}], "/api/teams/blue": OK}, "/api/teams/{id}"),
        ("observed-identity", {"/api/teams/blue.json": {"slug": "blue"}}, "/api/teams/{id}.json"),
        ("after-uid-literal", {"/api/boards/uid/home": OK}, "/api/boards/uid/{id}"),
        ("opaque-token", {"/api/files/aZ3kP9qLm2Xv7": OK}, "/api/files/{id}"),
        (
            "sibling-variance",
            {"/api/hosts/web-1/load": OK, "/api/hosts/web-2/load": OK},
            "/api/hosts/{host_id}/load",
        ),
        (
            "prefix-variance",
            {"/api/runs/7d444840-9dc0-41d1-b245-5ffdce74fad2": OK, "/api/runs/run-7/logs": OK},
            "/api/runs/{run_id}/logs",
        ),
    ],
)
def test_each_rule_finds_a_parameter_that_the_others_do_not(rule, calls, template):
    assert template in templates(calls, [rule])
    assert template in templates(calls)
    assert template not in templates(calls, set(TEMPLATE_RULES) - {rule})


def test_route_words_stay_literal():
    calls = {f"/api/users/{name}": OK for name in ("u-1", "u-2", "me", "search")}
    assert templates(calls) == {"/api/users/{id}", "/api/users/me", "/api/users/search"}


def test_an_unknown_rule_is_refused():
    with pytest.raises(BadInput, match="unknown template rule 'guess'"):
        templates({"/api/days": OK}, ["guess"])


def test_plain_words_are_keys_when_three_answer_alike_and_another_is_not_found():
    tape = Tape()
    for name in ("billing", "mail", "backup"):
        tape.get(f"/v1/secret/data/{name}", {"data": {"host": "db", "port": 1}})
    assert len(tape.manifest()["tools"]) == 3
    tape.gone("/v1/secret/data/nothing")
    assert [tool["path_template"] for tool in tape.manifest()["tools"]] == ["/v1/secret/data/{id}"]
