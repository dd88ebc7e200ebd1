import json
from pathlib import Path

import pytest

import rea
from tests.support.commands import cards_har, write_har
from tests.support.serving import cards, rpc, serving

NOMAD = Path(__file__).parents[2] / "showcase" / "nomad" / "capture.har.gz"


def seen(reply):
    return reply.status_code, reply.headers["rea-source"]


def test_routes_tools_and_the_data_plane_share_one_state():
    with serving() as served:
        made = served.rest("POST", "/api/cards", json={"title": "By route", "size": 2**64 + 1})
        assert (seen(made), made.headers["content-type"]) == ((201, "state"), "application/json")
        assert served.call("get_cards_by_id", id=3)["structuredContent"]["body"] == made.json()
        assert made.json()["size"] == 2**64 + 1
        assert served.titles()[-1] == "By route"
        deleted = served.rest("DELETE", "/api/cards/3")
        assert (seen(deleted), deleted.content) == ((204, "state"), b"")
        assert served.rest("GET", "/api/cards/3").json() == {"error": "no such card"}


def test_a_replaying_twin_marks_its_answers_and_changes_nothing():
    with serving(cards(replay_only=True)) as served:
        before = served.rest("GET", "/api/cards").json()
        assert seen(served.rest("POST", "/api/cards", json={"title": "t", "size": 1})) == (201, "recording")
        assert served.rest("GET", "/api/cards").json() == before


@pytest.mark.parametrize(
    ("method", "target", "content", "status"),
    [
        ("POST", "/api/cards", b"{", 400),
        ("GET", "/api/decks", None, 501),
        ("DELETE", "/api/cards/1", None, 501),
        ("POST", "/agentenv", json.dumps(rpc("data/get")), 501),
        ("POST", "/episodes", None, 501),
    ],
)
def test_a_refusal_is_a_marked_json_error(tmp_path, method, target, content, status):
    with serving(rea.load(cards_har(tmp_path / "cards.har"))) as served:
        reply = served.rest(method, target, content=content)
    assert seen(reply) == (status, "refused")
    assert reply.json()["error"].keys() == {"code", "message"}


def test_the_applications_routes_are_not_on_the_mcp_port():
    with serving() as served:
        reply = served.http.get(served.url + "/api/cards")
    assert reply.status_code == 404
    assert "--rest-port" in reply.json()["error"]["message"]


def replaying(tmp_path, answer, headers=None):
    path = write_har(tmp_path / "one.har", [("GET", "/api/things", None, 200, answer)])
    har = json.loads(path.read_text())
    har["log"]["entries"][0]["response"]["headers"] = [
        {"name": n, "value": v} for n, v in (headers or {}).items()
    ]
    path.write_text(json.dumps(har))
    with serving(rea.load(path, replay_only=True)) as served:
        return served.rest_url, served.rest("GET", "/api/things")


def test_links_in_headers_lead_to_the_twin_and_not_to_the_recorded_application(tmp_path):
    links = '<http://cards.test/api/things?page=2>; rel="next", <http://cards.test.example/>; rel="help"'
    url, reply = replaying(
        tmp_path, [], {"Link": links, "Next-Page": "http://cards.test:80/b", "X-Total-Count": "9"}
    )
    assert reply.links["next"]["url"] == f"{url}/api/things?page=2"
    assert reply.links["help"]["url"] == "http://cards.test.example/"
    assert (reply.headers["next-page"], reply.headers["x-total-count"]) == (f"{url}/b", "9")


def test_a_page_with_a_token_in_its_header_does_not_look_like_the_last():
    with serving(rea.load(NOMAD)) as served:
        pages = [served.rest("GET", f"/v1/vars?per_page={size}").headers for size in (2, 3, 50)]
    assert pages[0]["x-nomad-nexttoken"] != pages[1]["x-nomad-nexttoken"]
    assert "x-nomad-nexttoken" not in pages[2]


def test_a_recorded_header_cannot_start_another(tmp_path):
    _, reply = replaying(tmp_path, [], {"Location": "/ż\r\nRefresh: 0", "a b-count": "1"})
    assert reply.headers["location"] == "/%C5%BC%0D%0ARefresh: 0"
    assert "refresh" not in reply.headers


def test_a_json_string_stays_json(tmp_path):
    assert replaying(tmp_path, "pong")[1].content == b'"pong"'


def test_a_form_that_is_not_utf8_is_refused():
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    with serving() as served:
        assert seen(served.rest("PATCH", "/api/cards/1", form, content=b"title=\xff")) == (400, "refused")
        assert served.titles()[0] == "Buy milk"


def test_a_request_that_offers_http2_keeps_its_body():
    offer = {"Connection": "Upgrade, HTTP2-Settings", "HTTP2-Settings": "AAMAAABk", "Upgrade": "h2c"}
    with serving() as served:
        for title in "first on the connection", "Upgrade: h2c":
            assert served.rest("PATCH", "/api/cards/1", offer, json={"title": title}).json()["title"] == title
