"""Verbs and keys inside a segment, and multipart forms."""

import httpx
import pytest

import rea
from tests.support.har import entry, har
from tests.support.styles import learned_from


def pump(number, state="idle"):
    return {"id": number, "name": ["Inlet", "Outlet", "Spare"][number - 1], "state": state}


def test_a_verb_after_a_colon_is_an_action_on_the_entity():
    calls = [entry("GET /v1/pumps", [pump(1), pump(2), pump(3)])]
    for n in (1, 2):
        calls.append(entry(f"POST /v1/pumps/{n}:start", pump(n, "running"), sent={}))
        calls.append(entry(f"GET /v1/pumps/{n}", pump(n, "running")))
    twin = learned_from(har(*calls))

    assert twin.request("POST", "/v1/pumps/3:start", {}).body == pump(3, "running")
    assert twin.request("GET", "/v1/pumps/3").body == pump(3, "running")
    assert any("POST /v1/pumps/{pump_id}:start" in tool.description for tool in twin.tools)
    with pytest.raises(rea.Refusal, match="no route"):
        twin.request("POST", "/v1/pumps/3/start", {})


def test_a_name_keeps_its_colon():
    people = [{"id": f"account:{name}", "age": len(name)} for name in ("ada", "bernd")]
    reads = (entry(f"GET /people/{person['id']}", person) for person in people)
    twin = learned_from(har(entry("GET /people", people), *reads))
    assert twin.request("GET", "/people/account:bernd").body == people[1]


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["ada", "bo", "o'neil"], ["('ada')", "(%27bo%27)", "('o''neil')"]),
        ([4, 5, 6], ["(4)", "(5)", "%286%29"]),
        ([4, 5, 6], ["(ID=4)", "(ID=5)", "(ID=6)"]),
    ],
)
def test_an_odata_key_names_an_entity(names, keys):
    people = [{"ID": name, "City": city} for name, city in zip(names, ("Oslo", "Rome", "Cork"), strict=True)]
    calls = [entry("GET /odata/People", {"value": people})]
    for person, key, city in zip(people, keys, ("Bern", "Graz"), strict=False):
        calls.append(entry(f"GET /odata/People{key}", person))
        calls.append(entry(f"PATCH /odata/People{key}", sent={"City": city}, status=204))
        calls.append(entry(f"GET /odata/People{key}", person | {"City": city}))
    twin = learned_from(har(*calls))

    assert twin.request("PATCH", f"/odata/People{keys[2]}", {"City": "Lyon"}).status == 204
    assert twin.request("GET", f"/odata/People{keys[2]}").body == {"ID": names[2], "City": "Lyon"}


def multipart(file=None, **fields):
    parts = {name: (None, value) for name, value in fields.items()} | (
        {"photo": ("a.png", file)} if file else {}
    )
    request = httpx.Request("POST", "http://app.test", files=parts)
    return {"content": request.read(), "content_type": request.headers["content-type"]}


def test_a_multipart_form_is_learned_and_taken_unless_it_holds_a_file():
    rows = [{"id": 1, "title": "Sweep"}]
    calls = [entry("GET /api/chores", rows)]
    for title in ("Mop", "Iron"):
        rows = [*rows, {"id": len(rows) + 1, "title": title}]
        form, create = multipart(title=title), entry("POST /api/chores", rows[-1], status=201)
        create["request"]["postData"] = {"mimeType": form["content_type"], "text": form["content"].decode()}
        calls += [create, entry("GET /api/chores", rows)]
    twin = learned_from(har(*calls))

    assert (
        twin.request("POST", "/api/chores", **multipart(title="Crème & tea")).body["title"] == "Crème & tea"
    )
    with pytest.raises(rea.Refusal, match="without files"):
        twin.request("POST", "/api/chores", **multipart(title="Hang", file=b"png"))
