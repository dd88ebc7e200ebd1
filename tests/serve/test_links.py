"""On the REST port, links to the recorded application lead to the twin."""

import json
from urllib.parse import quote, quote_plus

import pytest

import rea
from tests.support.har import entry, har
from tests.support.serving import serving


def twin_of(tmp_path, *entries, **options):
    (tmp_path / "app.har").write_bytes(har(*entries))
    return rea.load(tmp_path / "app.har", **options)


def notes(tmp_path, own_name="https://app.test"):
    def note(id, title, parent):
        return {"id": id, "title": title, "see": parent, "url": f"{own_name}/api/notes/{id}"}

    rows = [note(1, "Alpha", "none"), note(2, "Beta", f"{own_name}/api/notes/1")]
    entries = [entry("GET /api/notes", rows), *(entry(f"GET /api/notes/{row['id']}", row) for row in rows)]
    for made in note(3, "Gamma", f"{own_name}/api/notes/2"), note(4, "Delta", "a book"):
        rows = [*rows, made]
        sent, location = {"title": made["title"], "see": made["see"]}, f"/api/notes/{made['id']}"
        entries += [
            entry("POST /api/notes", made, sent=sent, status=201, reply_headers={"Location": location}),
            entry(f"GET {location}", made),
            entry("GET /api/notes", rows),
        ]
    return twin_of(tmp_path, *entries)


def escaped(url):
    return url.replace("/", r"\/")


@pytest.mark.parametrize(
    ("origin", "ours", "others"),
    [
        (
            "https://app.test",
            ["https://app.test:443", "http://app.test", "http://app.test:80", "HTTPS://App.Test"],
            ["https://app.test.example", "https://app.test:8443", "https://app.tests", "https://my.app.test"],
        ),
        (
            "http://127.0.0.1:8110",
            ["https://127.0.0.1:8110", "http://localhost:8110", "http://127.0.0.1"],
            ["http://127.0.0.1:8111", "http://127.0.0.10", "http://localhost", "ssh://git@127.0.0.1"],
        ),
        ("http://[fd00::7]:81", ["http://[fd00::7]"], ["http://[fd00::7]:810", "ftp://[fd00::7]"]),
    ],
)
def test_every_spelling_of_the_origin_leads_to_the_twin_and_no_other_does(tmp_path, origin, ours, others):
    def spellings(base):
        link = f"{base}/a"
        plain = [base, link, f"See\n{base}.", f'<a href="{link}">', "//" + link.partition("//")[2]]
        return [*plain, escaped(link), quote(link), quote_plus(link), quote_plus(quote_plus(link))]

    kept = [*others, *map(quote_plus, others)]
    answer = {"ours": [spellings(base) for base in (origin, *ours)], "others": kept}
    answer["socket"] = "wss" + origin[origin.index(":") :] + "/feed"
    with serving(twin_of(tmp_path, entry(f"GET {origin}/api/page", answer), replay_only=True)) as served:
        assert served.rest("GET", "/api/page").json() == {
            "ours": [spellings(served.rest_url)] * (1 + len(ours)),
            "others": kept,
            "socket": served.rest_url.replace("http", "ws") + "/feed",
        }


def test_a_link_stays_in_its_episode_without_the_header(tmp_path):
    with serving(notes(tmp_path)) as served:
        made = served.episode().rest("POST", "/api/notes", json={"title": "Omega", "see": "x"}).json()
        assert served.http.get(made["url"]).json() == made
        assert "Omega" not in served.titles()


def test_an_episode_has_a_base_url_of_its_own(tmp_path):
    with serving(notes(tmp_path)) as served:
        base = served.http.post(served.url + "/episodes").json()["rest_url"]
        made = served.http.post(base + "/api/notes", json={"title": "Omega", "see": "x"})
        location = made.headers["location"]
        for link in made.json()["url"], made.url.join(location), base + location:
            assert served.http.get(link).json() == made.json()
        assert "Omega" not in served.titles()

        torn = served.http.get(base + "/api/notes", headers={"Rea-Episode": served.episode().id})
        assert (torn.status_code, torn.json()["error"]["code"]) == (400, "two_episodes")
        ended = served.http.get(base[:-4] + "/api/notes")
        assert (ended.status_code, ended.json()["error"]["code"]) == (404, "unknown_episode")


@pytest.mark.parametrize("own_name", ["https://app.test", "http://app.test"])
@pytest.mark.parametrize(
    ("content_type", "encode"),
    [
        ("application/json", lambda link: json.dumps({"title": "Omega", "see": link})),
        ("application/json", lambda link: escaped(json.dumps({"title": "Omega", "see": link}))),
        ("application/x-www-form-urlencoded", lambda link: f"title=Omega&see={quote_plus(link)}"),
    ],
)
def test_a_link_that_is_sent_back_is_stored_as_the_application_has_it(
    tmp_path, own_name, content_type, encode
):
    with serving(notes(tmp_path, own_name)) as served:
        episode = served.episode()
        link = episode.rest("GET", "/api/notes/2").json()["url"]
        made = episode.rest("POST", "/api/notes", {"Content-Type": content_type}, content=encode(link)).json()
        assert made["see"] == link
        stored = episode.call("get_notes_by_id", id=made["id"])["structuredContent"]["body"]
        assert stored["see"] == f"{own_name}/api/notes/2"


def test_a_link_in_a_query_is_understood(tmp_path):
    asked = [f"https://app.test/api/notes/{id}" for id in (1, 2)]
    entries = [entry(f"GET /api/embed?url={quote_plus(link)}", {"of": link}) for link in asked]
    with serving(twin_of(tmp_path, *entries, replay_only=True)) as served:
        link = served.rest_url + "/api/notes/2"
        assert served.rest("GET", "/api/embed", params={"url": link}).json() == {"of": link}


def test_a_bare_path_stays_in_its_episode_and_is_understood_when_sent_back(tmp_path):
    with serving(notes(tmp_path, own_name="")) as served:
        base = served.http.post(served.url + "/episodes").json()["rest_url"]
        link = served.http.get(base + "/api/notes/2").json()["url"]
        made = served.http.post(base + "/api/notes", json={"title": "Omega", "see": link})
        path = made.json()["url"]
        for followed in made.url.join(path), base + path:
            assert served.http.get(followed).json() == made.json()
        assert made.json()["see"] == link
        by_header = {"Rea-Episode": base.rpartition("/")[2]}
        plain = served.http.get(f"{served.rest_url}/api/notes/{made.json()['id']}", headers=by_header)
        assert plain.json()["see"] == "/api/notes/2"


def test_a_path_that_is_no_link_stays_as_it_is(tmp_path):
    data = {"file": "/etc/hosts", "vhost": "/", "said": 'see "/api/page"', "/api/page": "/api/other"}
    page = entry("GET /api/page", {"data": data, "next": "/api/page?after=2"})
    with serving(twin_of(tmp_path, page, entry("GET /", {}), replay_only=True)) as served:
        base = served.http.post(served.url + "/episodes").json()["rest_url"]
        following = base.removeprefix(served.rest_url) + "/api/page?after=2"
        assert served.http.get(base + "/api/page").json() == {"data": data, "next": following}
