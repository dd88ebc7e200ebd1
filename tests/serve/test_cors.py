import pytest

from tests.support.serving import serving, tool_call

PAGE = {"Origin": "http://localhost:5173"}
ASKING = {
    "Access-Control-Request-Method": "PATCH",
    "Access-Control-Request-Headers": "authorization,rea-episode",
}


@pytest.fixture(scope="module")
def served():
    with serving() as served:
        yield served


def allowed(reply):
    prefix = "access-control-allow-"
    return {
        name.removeprefix(prefix): value for name, value in reply.headers.items() if name.startswith(prefix)
    }


def test_a_preflight_from_this_machine_is_allowed_what_it_asks(served):
    reply = served.rest("OPTIONS", "/api/cards/1", PAGE | ASKING)
    assert (reply.status_code, reply.headers["vary"]) == (204, "Origin")
    assert allowed(reply) == {
        "origin": PAGE["Origin"],
        "credentials": "true",
        "methods": "PATCH",
        "headers": "authorization,rea-episode",
    }


@pytest.mark.parametrize(
    ("target", "status"), [("/api/cards", 200), ("/api/decks", 501), ("/rea-episode/none/api/cards", 404)]
)
def test_the_page_can_read_answers_refusals_and_their_headers(served, target, status):
    reply = served.rest("GET", target, PAGE)
    assert (reply.status_code, allowed(reply)["origin"]) == (status, PAGE["Origin"])
    assert "rea-source" in reply.headers["access-control-expose-headers"]


@pytest.mark.parametrize(
    ("headers", "status"), [({"Origin": "https://other.test"}, 403), (PAGE | {"Host": "other.test"}, 421)]
)
def test_other_origins_and_hosts_are_allowed_nothing(served, headers, status):
    for reply in (
        served.rest("OPTIONS", "/api/cards", headers | ASKING),
        served.rest("GET", "/api/cards", headers),
    ):
        assert (reply.status_code, allowed(reply)) == (status, {})


def test_mcp_and_the_data_plane_are_not_shared_with_pages(served):
    assert allowed(served.post("/mcp", tool_call("get_cards", {}), **PAGE)) == {}
    assert allowed(served.http.options(served.url + "/agentenv", headers=PAGE | ASKING)) == {}
