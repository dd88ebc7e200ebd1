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


ROWS = [{"id": 1, "title": "One"}, {"id": 2, "title": "Two"}]


def test_an_entity_may_be_called_like_a_route():
    queues = [{"name": name, "workers": 2} for name in ("mail", "stats", "search")]
    calls = {"/api/queues": queues, "/api/queues/stats": queues[1], "/api/queues/search": queues}
    assert templates(calls) == {"/api/queues", "/api/queues/{id}", "/api/queues/search"}
    assert templates({"/api/plans/current": {"slug": "current"}}) == {"/api/plans/{id}"}


def test_any_text_that_tells_listed_rows_apart_may_stand_in_a_path():
    pages = [{"heading": "Home", "state": "draft"}, {"heading": "Help", "state": "public"}]
    calls = {"/api/pages": pages, "/api/pages/Home/links": ROWS, "/api/pages/draft": pages[:1]}
    assert templates(calls) == {"/api/pages", "/api/pages/{page_id}/links", "/api/pages/draft"}


@pytest.mark.parametrize(
    "answer",
    [
        lambda name: {"shop": name},
        lambda name: {"shop_slug": name},
        lambda name: {"shops": [{"key": name}]},
        lambda name: {"shop": {"name": name}},
    ],
)
def test_a_parent_that_was_recorded_once_is_a_parameter_if_answers_name_it_and_another(answer):
    calls = {"/api/jobs": [answer("acme")], "/api/shops/acme/orders": ROWS}
    assert "/api/shops/acme/orders" in templates(calls)
    calls["/api/jobs"].append(answer("zenith"))
    assert "/api/shops/{shop_id}/orders" in templates(calls)


def test_a_word_stays_literal_where_it_names_something_else():
    calls = {"/api/me": {"username": "admin", "role": {"slug": "admin"}}, "/api/reports/admin/logins": ROWS}
    calls |= {"/api/admin/users": ROWS, "/api/admin/groups": ROWS}
    assert templates(calls) == set(calls)


def test_a_parent_may_stand_first_in_the_path():
    calls = {"/api/me": {"team": {"slug": "acme"}}, "/api/acme/orders": ROWS, "/api/acme/clients": ROWS}
    assert templates(calls) == {"/api/me", "/api/{api_id}/orders", "/api/{api_id}/clients"}


def test_the_names_of_two_people_are_one_parameter():
    calls = {"/api/people": [{"login": "ada"}, {"login": "bob"}]}
    calls |= {"/api/shelves/ada/books": ROWS, "/api/shelves/bob/books": ROWS}
    assert templates(calls) == {"/api/people", "/api/shelves/{shelf_id}/books"}


def test_a_word_beside_listed_names_is_a_route_if_no_answer_shows_it():
    calls = {"/api/recipes": [{"slug": "soup"}], "/api/recipes/soup": {"slug": "soup"}}
    calls |= {"/api/recipes/timeline/events": ROWS, "/api/recipes/suggestions": [{"slug": "soup"}]}
    assert templates(calls) == set(calls) - {"/api/recipes/soup"} | {"/api/recipes/{id}"}


def tables():
    tape = Tape()
    tape.get("/api/tables", [{"name": "plants"}, {"name": "orders"}])
    for table, row in (("plants", {"id": 1, "species": "Sage"}), ("orders", {"id": 1, "total": 12})):
        tape.get(f"/api/tables/{table}", {"name": table})
        tape.get(f"/api/tables/{table}/rows", [row])
        tape.get(f"/api/tables/{table}/rows/1", row)
    return tape


def test_each_kind_behind_one_parameter_is_a_type_of_its_own():
    types = {found.collection_template for found in tables().model("all").types}
    assert types == {"/api/tables", "/api/tables/plants/rows", "/api/tables/orders/rows"}


def test_kinds_that_a_caller_can_make_keep_their_parameter():
    tape = tables()
    tape.post("/api/tables", {"name": "pots"}, {"name": "pots"})
    assert "/api/tables/{table_id}/rows" in {tool["path_template"] for tool in tape.manifest()["tools"]}
