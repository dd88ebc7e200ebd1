"""What exploring takes each write of a casual recording for."""

import pytest

import rea
from rea.capture.sources import read_exchanges
from rea.explore.examples import find_examples
from rea.explore.route_finding import find_routes
from rea.explore.routes import Routes
from tests.support.commands import ROOT


@pytest.mark.parametrize(
    ("application", "route", "effect", "collection"),
    [
        ("gitea", "PATCH /api/v1/repos/demo/{}", "update", "/api/v1/user/repos"),
        ("gitea", "POST /api/v1/repos/demo/{}/issues/{}/labels", "other", "/api/v1/repos/demo/{}/issues"),
        ("mailpit", "POST /api/v1/send", "create", "/api/v1/messages"),
        ("redmine", "DELETE /versions/{}.json", "delete", "/projects/{}/versions"),
        ("syncthing", "POST /rest/config/devices", "create", "/rest/config/devices"),
        ("syncthing", "POST /rest/system/pause", "other", ""),
    ],
)
def test_a_write_is_tied_to_the_list_of_its_entity(application, route, effect, collection):
    casual = ROOT / "showcase" / application / "casual.har.gz"
    exchanges = read_exchanges(casual)
    routes = find_routes([exchange.record for exchange in exchanges], {}, rea.load(casual).model)
    [example] = [each for each in find_examples(exchanges, routes) if each.route == route]
    assert (example.effect, example.collection) == (effect, collection)


def test_an_entity_that_shows_no_id_is_addressed_as_its_own_link_says():
    partner = {"url": "http://shop.test/api/partners/5/", "name": "Toy Works"}
    bookmark = {"url": "http://elsewhere.test/articles/5", "name": "essay"}
    routes = Routes(keys={"/api/partners": ""})
    assert [routes.identity("/api/partners", row) for row in (partner, bookmark)] == ["5", "essay"]
