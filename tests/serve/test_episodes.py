import re
from types import SimpleNamespace

from rea.serve import episodes
from tests.support.serving import cards, data_part, rpc, serving

LEARNED = ["Buy milk", "Call the bank"]


def is_open(episode):
    return episode.post("/agentenv", rpc("data/get")).status_code != 404


def test_an_episode_has_its_own_state_on_every_route():
    empty = cards().state()
    empty["rea_state"]["entities"] = []
    with serving() as root:
        one, two, three = root.episode(), root.episode(), root.episode()
        assert re.fullmatch(rf"{root.url}/episodes/[0-9a-f]{{32}}", one.url)
        one.call("delete_cards_by_id", id=1)
        two.rest("PATCH", "/api/cards/1", json={"title": "Buy cream"})
        three.data("data/add", data_part(empty))
        assert one.rest("GET", "/api/cards/1").status_code == 404
        assert [s.titles() for s in (root, one, two, three)] == [
            LEARNED,
            LEARNED[1:],
            ["Buy cream", LEARNED[1]],
            [],
        ]
        two.data("data/reset")
        assert (one.titles(), two.titles()) == (LEARNED[1:], LEARNED)


def test_an_episode_inherits_no_write_to_the_root():
    with serving() as root:
        root.call("delete_cards_by_id", id=1)
        assert (root.episode().titles(), root.titles()) == (LEARNED, LEARNED[1:])


def test_an_episode_begins_in_the_state_loaded_into_the_root_and_resets_to_the_learned_one():
    loaded = cards()
    loaded.call("delete_cards_by_id", {"id": 1})
    with serving() as root:
        root.data("data/add", data_part(loaded.state()))
        root.call("delete_cards_by_id", id=2)
        episode = root.episode()
        assert episode.titles() == LEARNED[1:]
        episode.data("data/reset")
        assert (episode.titles(), root.titles()) == (LEARNED, [])
        root.data("data/reset")
        assert root.episode().titles() == LEARNED


def test_an_ended_episode_is_gone_and_its_calls_never_reach_the_root():
    with serving() as root:
        episode = root.episode()
        assert root.http.delete(episode.url).status_code == 204
        for reply in (
            root.http.delete(episode.url),
            episode.post("/mcp", rpc("ping")),
            episode.rest("DELETE", "/api/cards/1"),
            root.rest("DELETE", "/api/cards/1", {"Rea-Episode": ""}),
        ):
            assert (reply.status_code, reply.json()["error"]["code"]) == (404, "unknown_episode")
        assert root.titles() == LEARNED


def test_the_maximum_refuses_clearly_until_one_ends():
    with serving(max_episodes=2) as root:
        first, second = root.episode(), root.episode()
        refused = root.http.post(root.url + "/episodes")
        assert refused.status_code == 429
        assert "limit of 2 open episodes" in refused.json()["error"]["message"]
        root.http.delete(first.url)
        assert is_open(root.episode())
        assert is_open(second)


def test_an_idle_episode_expires_and_makes_room(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(episodes, "time", clock)
    with serving(max_episodes=2, idle_seconds=60) as root:
        busy, idle = root.episode(), root.episode()
        clock.now = 50
        busy.rest("GET", "/api/cards")
        clock.now = 100
        assert [is_open(episode) for episode in (root.episode(), busy, idle)] == [True, True, False]


def test_episodes_are_not_listed_and_take_no_options():
    with serving() as root:
        assert root.http.get(root.url + "/episodes").status_code == 405
        assert root.post("/episodes", {}).status_code == 201
        assert root.post("/episodes", {"state": {}}).status_code == 400
