"""`--openapi`: the hints that each version gives, and where the recordings overrule them."""

import json

import jsonschema
import pytest
import yaml

import rea
from rea.model import storage
from tests.support.collections import Collection, assumed, read, refusal, row
from tests.support.commands import refusal as refused_command
from tests.support.commands import run
from tests.support.tape import Tape

NOTES = "/api/notes"
USUAL = {"title": "Tea", "description": "Green", "rank": 2, "status": "open"}


def note(**changes):
    members = {
        "id": {"type": "integer", "readOnly": True},
        "title": {"type": "string", "maxLength": 8, "description": "shown in\nlists\n\nMore."},
        "description": {"type": "string"},
        "rank": {"type": "integer", "minimum": 1, "maximum": 30},
        "status": {"type": "string", "enum": ["open", "done", "parked"]},
    }
    return {"type": "object", "required": ["id", "title", "description"], "properties": members | changes}


def described(version="3.0.3", schema=None, paths=None):
    schema, is_old = schema or note(), version == "2.0"
    reference = {"$ref": "#/definitions/Note" if is_old else "#/components/schemas/Note"}
    body = (
        {"parameters": [{"in": "body", "name": "body", "schema": reference}]}
        if is_old
        else {"requestBody": {"content": {"application/json": {"schema": {"allOf": [reference]}}}}}
    )
    paths = paths or {
        "/notes": {
            "get": {"summary": "List the notes on the board"},
            "post": {"summary": "Pin a note", **body},
        },
        "/notes/{note-id}": {"get": {}, "delete": {}},
        "/boards": {"get": {}},
    }
    if is_old:
        return {"swagger": version, "basePath": "/api", "paths": paths, "definitions": {"Note": schema}}
    servers = [{"url": "https://{host}/{base}", "variables": {"base": {"default": "api"}}}]
    return {
        "openapi": version,
        "servers": servers,
        "paths": paths,
        "components": {"schemas": {"Note": schema}},
    }


def written(**sent):
    app = Collection(
        *(row(id, description="", rank=id * 7, status=("open", "done")[id % 2]) for id in (1, 2, 3))
    )
    sent = {"title": "Jam", "description": "Red", "rank": 5, "status": "open"} | sent
    sent = {name: value for name, value in sent.items() if value is not None}
    app.create(sent, {"id": 4, "description": ""} | sent)
    app.tape.delete(f"{NOTES}/4")
    return app.tape


@pytest.fixture
def load(tmp_path):
    def load(tape, description, **options):
        file = tmp_path / "api.txt"
        file.write_bytes((description if type(description) is str else json.dumps(description)).encode())
        model = rea.load(tape.save(tmp_path), openapi=file, **options).model
        return rea.Environment(storage.load(storage.dump(model)))

    return load


def tool(twin, name):
    return next(each for each in twin.tools if each.name == name)


def members(twin):
    return tool(twin, "post_notes").input_schema["properties"]["body"]["properties"]


def as_windows_yaml(description):
    return "\ufeff" + yaml.safe_dump(description).replace("\n", "\r\n")


@pytest.mark.parametrize("spelled", [json.dumps, yaml.safe_dump, as_windows_yaml])
@pytest.mark.parametrize("version", ["2.0", "3.0.3", "3.1.0"])
def test_every_version_gives_words_required_members_and_bounds(load, version, spelled):
    twin = load(written(), spelled(described(version)))
    assert tool(twin, "post_notes").description.startswith("Pin a note. ")
    assert members(twin)["title"]["description"].startswith("Shown in lists. It is refused if the length")
    assert (members(twin)["rank"]["minimum"], members(twin)["rank"]["maximum"]) == (1, 30)
    assert refusal(twin, "POST", NOTES, {"title": "Tea", "rank": 2, "status": "open"}) == "missing_member"
    for beyond in {"rank": 31}, {"rank": 0}, {"title": "Nine long"}:
        assert refusal(twin, "POST", NOTES, USUAL | beyond) == "not_allowed"
    assert twin.request("POST", NOTES, USUAL | {"rank": 30}).status == 201


@pytest.mark.parametrize(
    "rank",
    [
        {"maximum": 30, "exclusiveMaximum": True},
        {"exclusiveMaximum": 30},
        {"anyOf": [{"type": "integer", "maximum": 29}, {"type": "null"}]},
    ],
)
def test_each_spelling_of_a_bound(load, rank):
    twin = load(written(), described(schema=note(rank=rank)))
    assert refusal(twin, "POST", NOTES, USUAL | {"rank": 30}) == "not_allowed"
    assert twin.request("POST", NOTES, USUAL | {"rank": 29}).status == 201


def test_a_described_choice_is_assumed_to_be_stored(load):
    twin = load(written(), described())
    assert sorted(members(twin)["status"]["enum"]) == ["done", "open", "parked"]
    answer = twin.request("POST", NOTES, USUAL | {"status": "parked"})
    assert (answer.body["status"], "/status" in assumed(answer)) == ("parked", True)
    assert "/status" not in assumed(twin.request("POST", NOTES, USUAL))
    assert refusal(twin, "POST", NOTES, USUAL | {"status": "lost"})


def test_a_described_choice_that_was_rejected_stays_so(load):
    tape = written()
    tape.post(NOTES, USUAL | {"status": "parked"}, {"error": "invalid status"}, 400)
    assert load(tape, described()).request("POST", NOTES, USUAL | {"status": "parked"}).status == 400


def test_a_call_that_succeeded_overrules_the_description(load):
    twin = load(written(rank=99, title="A long title", description=None, status="new"), described())
    assert twin.request("POST", NOTES, {"title": "A longer title", "rank": 50, "status": "new"}).status == 201
    assert "maximum" not in members(twin)["rank"]
    assert members(twin)["rank"]["minimum"] == 1


@pytest.mark.parametrize(
    ("name", "recorded", "choices"),
    [("rank", 5, ["5", "6"]), ("description", "", ["Red", "Green"]), ("description", ["Red"], ["Red"])],
)
def test_a_tools_schema_takes_the_recorded_call_whatever_the_enum(load, name, recorded, choices):
    twin = load(written(**{name: recorded}), described(schema=note(**{name: {"enum": choices}})))
    jsonschema.validate(recorded, members(twin)[name])


def test_a_large_bound_is_told_in_full(load):
    twin = load(written(), described(schema=note(title={"maxLength": 1048576})))
    assert "is above 1048576." in members(twin)["title"]["description"]


def test_half_a_character_is_no_fault(load):
    [warning] = load(written(), described() | {"x-more": {"$ref": "a\ud800.json"}}).model.warnings
    assert '"a?.json"' in warning


@pytest.mark.parametrize("value", ["!!bool maybe", "!!timestamp soon", "!!map text", "!!int ''"])
def test_a_value_that_does_not_fit_its_yaml_tag_gets_one_message(load, value):
    with pytest.raises(rea.BadInput, match="neither JSON nor YAML"):
        load(written(), f"{yaml.safe_dump(described())}x-more: {value}")


def test_yaml_words_and_dates_are_text(load):
    text = yaml.safe_dump(described(schema=note(status={"enum": ["open", "done", "CHOICES"]})))
    twin = load(written(), text.replace("CHOICES", "no"))
    assert twin.request("POST", NOTES, USUAL | {"status": "no"}).body["status"] == "no"


def templates(load, tape, *routes):
    twin = load(tape, described(paths={route: {"get": {}} for route in routes}))
    return {each.path_template for each in twin.model.tools}


def test_templates_are_hints(load):
    tape = Tape()
    tape.get("/api/shops/acme/orders", [row(1), row(2)])
    tape.get("/api/reports/2024", {"open": True})
    tape.get("/api/repos/ada/tools", {"name": "tools", "stars": 1})
    assert templates(load, tape, "/shops/{shop}/orders", "/reports/2024", "/repos/{owner}/{name}") == {
        "/api/shops/{shop_id}/orders",
        "/api/reports/2024",
        "/api/repos/ada/{id}",
    }


def test_an_undescribed_route_is_not_taken_for_an_entity(load):
    tape = Collection(row(1), row(2)).tape
    tape.get(f"{NOTES}/recent", [row(2)])
    assert f"{NOTES}/recent" in templates(load, tape, "/notes", "/notes/{id}")


def test_the_recordings_say_where_the_api_is_mounted(load):
    twin = load(written(), described() | {"servers": [{"url": "https://elsewhere.test/v9"}]})
    assert tool(twin, "get_notes").description.startswith("List the notes on the board.")


def test_a_reference_to_another_file_is_reported_and_not_followed(load, tmp_path):
    (tmp_path / "rank.json").write_text('{"maximum": 3}')
    twin = load(written(rank=1), described(schema=note(rank={"$ref": "rank.json"})))
    assert twin.request("POST", NOTES, USUAL | {"rank": 9}).status == 201
    [warning] = twin.model.warnings
    assert '"rank.json"' in warning


@pytest.mark.parametrize(
    "rank",
    [
        {"$ref": "#/components/schemas/Note/properties/rank"},
        {"allOf": [{"$ref": "#/components/schemas/Note/properties/rank"}] * 3},
        {"maximum": "ten", "enum": 3, "type": [{}], "description": 7, "items": [], "minLength": 1e400},
        True,
    ],
)
def test_a_schema_that_is_circular_or_malformed_says_nothing(load, rank):
    twin = load(written(), described(schema=note(rank=rank)))
    assert twin.request("POST", NOTES, USUAL | {"rank": 99}).status == 201


def test_a_named_secret_does_not_enter_by_the_description(load):
    twin = load(
        written(), described(paths={"/notes": {"get": {"summary": "Use hunter22"}}}), secrets=["hunter22"]
    )
    assert b"hunter22" not in storage.dump(twin.model)


def test_a_twin_folder_has_its_description_and_a_correction_outranks_it(tmp_path):
    written().save(tmp_path)
    (tmp_path / "openapi.json").write_text(json.dumps(described()))
    (tmp_path / "rea.toml").write_text(
        '[tools.post_notes]\ndescription = "Ours."\nfields.description.default = "-"'
    )
    twin = rea.load(tmp_path)
    assert tool(twin, "get_notes").description.startswith("List the notes on the board.")
    assert tool(twin, "post_notes").description.startswith("Ours.")
    assert twin.request("POST", NOTES, {"title": "Tea", "rank": 2, "status": "open"}).status == 201
    assert read(twin, f"{NOTES}/4")["description"] == "-"


def test_inspect_says_how_much_is_covered(capsys, tmp_path):
    (file := tmp_path / "api.yaml").write_text(yaml.safe_dump(described()))
    command = "inspect", written().save(tmp_path), "--openapi", file
    assert (
        "3 of 5 described operations served (60%); 1 withheld, 1 never recorded" in run(capsys, *command).out
    )
    assert "GET /api/boards" in run(capsys, *command, "--explain").out
    assert json.loads(run(capsys, *command, "--json").out)["coverage"]["withheld"] == [
        "DELETE /api/notes/{note-id}"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "no `openapi` or `swagger` version"),
        ('{"openapi": "4.0.0"}', "version 4.0.0, and rea reads 2.0 to 3.1"),
        ("openapi: 3.1.0\npaths: {}", "no operation"),
        ("openapi: 3.1.0\npaths: [\n", "neither JSON nor YAML, at line 3"),
        ("openapi: !!python/object/apply:len [[]]", "neither JSON nor YAML"),
        pytest.param("[" * 100_000, "nest", id="deep"),
        ("openapi: 3.1.0\npaths:\n  /pets:\n    get: {}", "describes none of the recorded calls"),
    ],
)
def test_a_description_that_cannot_be_used_gets_one_message(capsys, tmp_path, text, expected):
    (file := tmp_path / "api.yaml").write_text(text)
    line = refused_command(capsys, "inspect", written().save(tmp_path), "--openapi", file)
    assert expected in line and "api.yaml" in line


def test_a_description_is_never_fetched(capsys, tmp_path):
    command = "inspect", written().save(tmp_path), "--openapi", "https://app.test/openapi.json"
    assert "download it" in refused_command(capsys, *command)
