import jsonschema
import pytest

import rea
from tests.support.notes import (
    CREATE,
    DELETE,
    ITEM,
    LIST,
    NOTES,
    PATCH,
    create,
    note,
    whole_life,
)
from tests.support.tape import Tape

READS = {LIST, ITEM, "get_settings"}
SERVED = {CREATE, PATCH, DELETE, "patch_settings"}


def catalog(**options):
    return {tool.name: tool for tool in whole_life().twin(**options).tools}


def test_only_served_writes_are_offered():
    assert catalog().keys() == READS | SERVED


def test_a_write_says_what_it_does_to_which_type_with_which_members():
    tools = catalog()
    assert all("applies the effect to the served state" in tools[name].description for name in SERVED)
    assert all(f"of {NOTES} " in tools[name].description for name in (CREATE, PATCH, DELETE))
    assert (
        "Required body members: title, tags. Accepted body members: title, tags." in tools[CREATE].description
    )
    assert "at least one of those accepted. Accepted body members: title, done." in tools[PATCH].description


def test_schemas_give_the_members_and_their_types():
    tools = catalog()
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
    body = tools[CREATE].input_schema["properties"]["body"]
    assert {name: member["type"] for name, member in body["properties"].items()} == {
        "title": "string",
        "tags": "array",
    }
    assert body["required"] == ["title", "tags"]
    assert tools[DELETE].input_schema["properties"].keys() == {"id"}


def test_annotations():
    def hinted(hint):
        return {name for name, tool in catalog().items() if tool.annotations[hint]}

    assert hinted("readOnlyHint") == READS
    assert hinted("destructiveHint") == SERVED - {CREATE}
    assert hinted("idempotentHint") == READS | {DELETE}


def test_under_replay_every_write_is_offered_and_says_that_it_changes_nothing():
    tools = catalog(replay_only=True)
    assert tools.keys() == READS | SERVED | {"post_notes_share"}
    assert all("changes nothing" in tools[name].description for name in tools.keys() - READS)


def test_served_writes_are_charged_to_the_discovery_budget():
    sent, tape = {f"m{number}".ljust(70, "x"): "a" * 120 for number in range(570)}, Tape()
    for path in (f"/api/{kind}" for kind in ("notes", "cards", "tasks", "books", "files", "teams")):
        tape.get(path, [note(1, **sent)])
        tape.get(f"{path}/1", note(1, **sent))
        create(tape, sent, note(2, **sent), path)
    assert len(tape.twin(replay_only=True).tools) == 18
    with pytest.raises(rea.OverLimit, match="1 MiB"):
        assert tape.twin().tools


def test_descriptions_say_what_is_not_modelled():
    team, tape = "/api/teams/7/notes", Tape()
    tape.get(f"{team}?tag=a", [note(1, url="/teams/7")])
    tape.get(f"{team}/1", note(1, url="/teams/7"))
    create(tape, {"title": "Note 2"}, note(2, url="/teams/7"), team)
    said = {tool.name: tool.description for tool in tape.twin().tools}
    assert "a created entity does not appear" in said["get_teams_notes"]
    assert f'served only for "{team}"' in said["post_teams_notes"]
    assert "No other entity changes" in said["post_teams_notes"]
