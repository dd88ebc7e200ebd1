"""`rea.toml`: each correction, its effect on calls that were never recorded, and what contradicts it."""

import json
import shutil

import pytest

import rea
from rea.learn.hints.corrections import json_schema
from rea.model import storage
from tests.support.collections import Collection, assumed, notes, read, refusal, row, unknown
from tests.support.commands import ROOT, files_in, run
from tests.support.tape import NOTHING, Tape, refused

NOTES = "/api/notes"


@pytest.fixture
def load(tmp_path):
    """The twin of a folder with a tape and these corrections, as it is once saved and opened again."""

    def load(app, corrections, **options):
        getattr(app, "tape", app).save(tmp_path)
        (tmp_path / "rea.toml").write_bytes(
            corrections if type(corrections) is bytes else corrections.encode()
        )
        return rea.Environment(storage.load(storage.dump(rea.load(tmp_path, **options).model)))

    return load


@pytest.fixture
def error(load, tmp_path):
    def error(app, corrections, **options):
        with pytest.raises(rea.BadInput) as caught:
            load(app, corrections, **options)
        return caught.value.message.replace(f"{tmp_path}/", "")

    return error


def written():
    app = Collection(*(row(id, rank=id * 7, locked=id == 2, code=f"N{id}x") for id in (1, 2, 3)))
    app.create({"title": "Jam", "rank": 5}, row(4, "Jam", rank=5, locked=False, code="JAM"))
    app.update(1, {"title": "Oat milk"})
    app.delete(3)
    return app


def test_the_published_schema_is_the_one_that_is_checked():
    assert json.loads((ROOT / "docs/corrections.schema.json").read_text()) == json_schema()


def test_a_tool_is_renamed_and_described(load):
    twin = load(written(), '[tools.post_notes]\nname = "add_note"\ndescription = "Jot something down."')
    tools = {tool.name: tool for tool in twin.tools}
    assert "post_notes" not in tools
    assert tools["add_note"].description.startswith("Jot something down. ")
    for name in "add_note", "post_notes":
        assert twin.call(name, {"body": {"title": name, "rank": 1}}).status == 201


def test_a_hidden_tool_is_in_no_catalog_or_task_and_its_route_still_answers(load):
    twin = load(written(), '[tools."DELETE /api/notes/{note}"]\nhide = true')
    assert "delete_notes_by_id" not in [tool.name for tool in twin.tools]
    assert refused(twin, "delete_notes_by_id", id=1).code == "unknown_tool"
    tasks = rea.generate_tasks(twin, count=10)
    assert tasks and not any(b"delete_notes_by_id" in task.to_json() for task in tasks)
    assert twin.request("DELETE", f"{NOTES}/1").status == 204


def test_an_rpc_method_is_renamed_described_and_hidden(tmp_path):
    shutil.copy(ROOT / "showcase/transmission/capture.har.gz", tmp_path)
    corrections = (
        '[tools]\nsession_get = { name = "settings", description = "Ours." }\ntorrent_remove.hide = true'
    )
    (tmp_path / "rea.toml").write_text(corrections)
    twin = rea.Environment(storage.load(storage.dump(rea.load(tmp_path).model)))
    tools = {tool.name: tool for tool in twin.tools}
    assert tools["settings"].description.startswith("Ours. Calls")
    assert tools.keys().isdisjoint(["session_get", "torrent_remove"])
    assert refused(twin, "torrent_remove", ids=[1]).code == "unknown_tool"
    assert not any(b"torrent_remove" in task.to_json() for task in rea.generate_tasks(twin, count=6))

    (tmp_path / "rea.toml").write_text("tools.torrent_remove.assume = true")
    with pytest.raises(rea.BadInput, match=r"line 1: put assume under the route .*: delete_torrents_by_id"):
        rea.load(tmp_path)


def test_a_route_template_holds_for_the_paths_below_it(load):
    tape = Tape()
    tape.get("/api/shops/acme/orders", [row(1), row(2)])
    tape.get("/api/years/2024", {"open": True})
    assert {tool.path_template for tool in load(tape, "").model.tools} == {
        "/api/shops/acme/orders",
        "/api/years/{id}",
    }
    twin = load(tape, 'routes = ["/api/shops/{shop}", "/api/years/2024"]')
    assert {tool.path_template for tool in twin.model.tools} == {
        "/api/shops/{shop_id}/orders",
        "/api/years/2024",
    }
    assert len(read(twin, "/api/shops/acme/orders")) == 2


def parts(*skus):
    tape = Tape()
    tape.get("/api/parts", [{"id": n, "sku": sku} for n, sku in enumerate(skus)])
    return tape


def test_a_types_identity_is_set(load):
    twin = load(parts("bolt", "nut"), '[types."/api/parts"]\nidentity = "sku"')
    assert [entity.id for entity in twin.model.entities] == ["bolt", "nut"]


def test_an_entity_is_still_read_by_the_field_that_its_path_had(load):
    twin = load(written(), '[types."/api/notes"]\nidentity = "code"')
    assert [entity.id for entity in twin.model.entities] == ["N1x", "N2x", "N3x"]
    assert twin.request("PATCH", f"{NOTES}/2", {"title": "Tea"}).status == 200
    assert read(twin, f"{NOTES}/2")["title"] == "Tea"


def test_an_identity_that_a_list_repeats_is_contradicted(error):
    assert error(parts("nut", "nut"), '[types."/api/parts"]\nidentity = "sku"') == (
        'rea.toml, line 2: record 0, GET /api/parts, contradicts this: two entities have the sku "nut"'
    )


def test_a_rule_that_a_call_bears_out_is_known(load):
    app, sent = written(), {"title": "Tea", "rank": 2}
    assert "/code" in unknown(load(app, "").request("POST", NOTES, sent))
    twin = load(app, '[tools.post_notes.fields]\ncode = { member = "title", transform = "upper" }')
    answer = twin.request("POST", NOTES, sent)
    assert answer.body["code"] == read(twin, f"{NOTES}/4")["code"] == "TEA"
    assert "/code" not in assumed(answer)


@pytest.mark.parametrize(
    ("rule", "recorded", "expected"),
    [
        ('{ value = "new" }', "new", "new"),
        ("{ value = { null = true } }", None, None),
        ('{ template = "{title}#{id}" }', "Jam#4", "Tea#4"),
        ('{ field = "title", transform = "lower" }', "jam", "tea"),
        ('{ member = "rank", cases = { 5 = "high", 2 = "low" } }', "high", "low"),
        ('{ generate = "now" }', "2025-03-01", "2025-03-01"),
    ],
)
def test_each_kind_of_rule(load, rule, recorded, expected):
    app = notes(rank=1, mark="old")
    app.create({"title": "Jam", "rank": 5}, row(4, "Jam", rank=5, mark=recorded))
    twin = load(app, f"[tools.post_notes.fields]\nmark = {rule}")
    assert twin.request("POST", NOTES, {"title": "Tea", "rank": 2}).body["mark"] == expected


def test_a_rule_gives_the_identity(load):
    app = Collection(*({"id": f"n:{name}!", "title": name} for name in ("a", "b")))
    for name in "c", "d":
        app.create({"title": name}, {"id": f"n:{name}!", "title": name})
    twin = load(app, '[tools.post_notes.fields]\nid = { template = "n:{title}!" }')
    assert twin.request("POST", NOTES, {"title": "e"}).body["id"] == "n:e!"


def test_a_default_that_no_call_tested_is_assumed(load):
    app = written()
    assert refusal(load(app, ""), "POST", NOTES, {"title": "Tea"}) == "missing_member"
    twin = load(app, "[tools.post_notes.fields.rank]\ndefault = 3")
    answer = twin.request("POST", NOTES, {"title": "Tea"})
    assert answer.body["rank"] == 3
    assert "/rank" in assumed(answer)
    assert twin.request("POST", NOTES, {"title": "Rye", "rank": 8}).body["rank"] == 8


def test_an_update_recomputes_a_field_when_its_source_changes(load):
    app = Collection(*(row(id, f"t{id}", loud=f"T{id}", rank=1) for id in (1, 2)))
    app.update(1, {"rank": 2})
    fields = 'title = { member = "title" }\nloud = { field = "title", transform = "upper" }'
    twin = load(app, f"[tools.patch_notes_by_id.fields]\n{fields}")
    answer = twin.request("PATCH", f"{NOTES}/2", {"title": "tea"})
    assert answer.body["loud"] == "TEA"
    assert "/loud" in assumed(answer)


def test_a_documents_field_is_corrected_and_checked(load, error):
    tape = Tape()
    tape.get("/api/settings", {"city": "Graz", "code": "GRAZ"})
    tape.patch("/api/settings", {"city": "Linz"}, {"city": "Linz", "code": "LINZ"})
    tape.get("/api/settings", {"city": "Linz", "code": "LINZ"})
    corrections = '[tools.patch_settings.fields]\ncode = { member = "city", transform = "upper" }'
    assert load(tape, corrections).request("PATCH", "/api/settings", {"city": "Wels"}).body["code"] == "WELS"
    assert "contradicts this" in error(tape, corrections.replace("upper", "lower"))


def test_the_last_of_many_calls_contradicts_too(error):
    app = notes(rank=1)
    for id in range(4, 260):
        made = row(id, f"Note {id}", rank=1 + (id == 259))
        record = app.tape.post(NOTES, {"title": made["title"], "rank": made["rank"]}, made)
    for corrections in "fields.rank.value = 1", 'refuse = [{ when = [{ member = "rank", is = 2 }] }]':
        assert f"record {record}, POST" in error(app, f"[tools.post_notes]\n{corrections}")


def test_a_contradicted_rule_names_its_line_and_the_record(error):
    assert error(written(), '# Ours\n\n[tools.post_notes.fields]\ncode = { value = "X" }') == (
        'rea.toml, line 4: record 4, POST /api/notes, contradicts this: code became "JAM", and not "X"'
    )


UPPER_CODE = '[tools.patch_notes_by_id.fields]\ncode = { member = "title", transform = "upper" }'


class ListedByTitle(Collection):
    def list(self):
        self.tape.get(self.path, [row(id, each["title"]) for id, each in self.rows.items()])

    def look(self):
        self.list()
        for id, each in self.rows.items():
            self.tape.get(f"{self.path}/{id}", each)


def retitled_unseen(confirmed):
    """The last update's code is not its title in upper case, and nothing has shown it yet."""
    app = ListedByTitle(*(row(id, rank=id * 7, code=f"N{id}x") for id in (1, 2, 3)))
    for title in ("Oat", "Jam", "Fig", "Nut")[:confirmed]:
        app.update(1, {"title": title}, {"title": title, "code": title.upper()})
    app.tape.patch(f"{NOTES}/2", {"title": "Rye"}, {"id": 2, "title": "Rye"})
    app.change(2, title="Rye", code="RYE-2")
    return app


@pytest.mark.parametrize("confirmed", [1, 4])
def test_a_much_later_read_contradicts_a_rule_too(error, confirmed):
    app = retitled_unseen(confirmed)
    app.list()
    app.tape.delete(f"{NOTES}/3")
    record = app.tape.get(f"{NOTES}/2", app.rows[2])
    assert error(app, UPPER_CODE) == (
        f"rea.toml, line 2: record {record}, GET /api/notes/2, contradicts this: "
        '/code was "RYE-2", and not "RYE"'
    )


def test_a_field_that_a_second_write_may_have_changed_is_unknown(load):
    app = retitled_unseen(1)
    app.tape.get(f"{NOTES}/3", app.rows[3])
    app.tape.patch(f"{NOTES}/2", {"rank": 1}, {"id": 2, "rank": 1})
    app.change(2, rank=1)
    app.look()
    twin = load(app, UPPER_CODE)
    assert "/code" in unknown(twin.request("PATCH", f"{NOTES}/2", {"title": "Tea"}))
    assert "code is unknown after patch_notes_by_id" in twin.model.warnings[-1]


def test_a_contradiction_in_a_later_recording_names_its_file(error, tmp_path):
    later = notes(rank=1, locked=False, code="N")
    later.create({"title": "Rye"}, row(4, "Rye", rank=0, locked=False, code="RYE"))
    (tmp_path / "later.har").write_bytes(later.tape.har())
    message = error(written(), "[tools.post_notes.fields]\nrank = { default = 3 }")
    assert message.endswith("rank became 0, and not 3 (entry 4 of later.har)")


def test_a_default_is_contradicted_by_a_call_that_was_rejected_without_the_member(error):
    app = written()
    record = app.tape.post(NOTES, {"title": "Tea"}, {"error": "rank is required"}, 400)
    assert f"record {record}, POST" in error(app, "[tools.post_notes.fields]\nrank = { default = 3 }")


def test_a_required_member(load, error):
    app, corrections = notes(description=""), '[tools.post_notes]\nrequired = ["description"]'
    app.create({"title": "Jam", "description": "Red"}, row(4, "Jam", description="Red"))
    assert load(app, "").request("POST", NOTES, {"title": "Tea"}).status == 201
    twin = load(app, corrections)
    assert refusal(twin, "POST", NOTES, {"title": "Tea"}) == "missing_member"
    [tool] = [tool for tool in twin.tools if tool.name == "post_notes"]
    assert "description" in tool.input_schema["properties"]["body"]["required"]

    app.create({"title": "Rye"}, row(5, "Rye", description=""))
    assert error(app, corrections).endswith("contradicts this: it succeeded without description")


def test_a_call_gets_the_applications_error_under_a_condition(load):
    twin = load(
        written(),
        '[[tools.delete_notes_by_id.refuse]]\nwhen = [{ field = "locked", is = true }]\n'
        'status = 409\nbody = { error = "locked" }',
    )
    answer = twin.request("DELETE", f"{NOTES}/2")
    assert (answer.status, answer.body, assumed(answer)) == (409, {"error": "locked"}, [""])
    assert read(twin, f"{NOTES}/2")["locked"]
    assert twin.request("DELETE", f"{NOTES}/1").status == 204


@pytest.mark.parametrize(
    ("condition", "members"),
    [
        ('member = "rank", above = 30', {"rank": 31}),
        ('member = "rank", below = 1', {"rank": 0}),
        ('member = "rank", is = 13', {"rank": 13}),
        ('member = "rank", not_in = [5, 6]', {"rank": 7}),
        ('member = "title", longer_than = 4', {"title": "Bread"}),
        ('member = "rank", taken = true', {"rank": 14}),
    ],
)
def test_a_call_is_refused_with_the_users_reason(load, condition, members):
    twin = load(written(), f'[[tools.post_notes.refuse]]\nwhen = [{{ {condition} }}]\nbecause = "we say so"')
    usual = {"title": "Tea", "rank": 6}
    assert refused(twin, "post_notes", body=usual | members).message == "post_notes is refused: we say so"
    assert twin.request("POST", NOTES, usual).status == 201


def test_a_read_is_refused_by_its_argument(load):
    twin = load(
        written(), '[[tools.get_notes_by_id.refuse]]\nwhen = [{ argument = "id", is = 9 }]\nstatus = 403'
    )
    assert [twin.request("GET", f"{NOTES}/{id}").status for id in (9, 1)] == [403, 200]


def test_a_refusal_of_a_call_that_succeeded_is_contradicted(error):
    message = error(
        written(), '[[tools.delete_notes_by_id.refuse]]\nwhen = [{ field = "locked", is = false }]'
    )
    assert message.endswith("DELETE /api/notes/3, contradicts this: it was answered with 204")


def unread():
    app = notes(done=False)
    app.tape.post(f"{NOTES}/1/finish", NOTHING, {"ok": True}, 200)
    app.tape.patch(f"{NOTES}/2", {"title": "Tea"})
    app.tape.delete(f"{NOTES}/3")
    return app


def test_an_unconfirmed_write_is_served_as_assumed(load):
    app = unread()
    assert refusal(load(app, ""), "DELETE", f"{NOTES}/1") == "withheld"
    twin = load(app, "[tools]\ndelete_notes_by_id.assume = true\npatch_notes_by_id.assume = true")
    assert assumed(twin.request("DELETE", f"{NOTES}/1")) == [""]
    assert assumed(twin.request("PATCH", f"{NOTES}/3", {"title": "Rye"})) == [""]
    assert [(note["id"], note["title"]) for note in read(twin, NOTES)] == [(2, row(2)["title"]), (3, "Rye")]


def test_an_action_that_nothing_showed_needs_its_fields(load, error):
    corrections = "[tools.post_notes_finish]\nassume = true\n"
    assert error(unread(), corrections).endswith("give its fields")
    twin = load(unread(), corrections + "fields.done.value = true")
    assert twin.request("POST", f"{NOTES}/2/finish").body == {"ok": True}
    answer = twin.request("GET", f"{NOTES}/2")
    assert (answer.body["done"], assumed(answer), unknown(answer)) == (True, ["/done"], [])


def test_the_gate_still_contradicts_an_assumed_write(error):
    app = notes()
    app.tape.delete(f"{NOTES}/3")
    record = app.tape.get(NOTES, list(app.rows.values()))
    assert f"line 2: record {record}, GET /api/notes, contradicts" in error(
        app, "[tools.delete_notes_by_id]\nassume = true"
    )


def test_a_confirmed_write_is_not_made_assumed(load):
    twin = load(written(), "[tools.delete_notes_by_id]\nassume = true")
    assert assumed(twin.request("DELETE", f"{NOTES}/1")) == []


def test_secrets_are_kept_and_replaced_by_place(load, tmp_path, capsys):
    key, word = "q8Zr4LmX0vTb7NcW2yHs5KdJ", "swordfish"
    app = notes(api_key=key, motto=word)
    saved = storage.dump(load(app, "").model).decode()
    assert key not in saved and word in saved
    saved = storage.dump(load(app, '[secrets]\nkeep = ["api_key"]\nreplace = ["motto"]').model).decode()
    assert key in saved and word not in saved
    assert word not in run(capsys, "view", "capture", tmp_path).out


@pytest.mark.parametrize("value", ["xq", "Zebra", 739, 73915])
def test_a_short_value_is_replaced_at_its_place(load, value):
    twin = load(notes(motto=value, rank=739), '[secrets]\nreplace = ["motto"]')
    assert f'"motto":{json.dumps(value)}'.encode() not in storage.dump(twin.model)
    assert read(twin, f"{NOTES}/1")["rank"] == 739


def test_a_replaced_value_is_followed_elsewhere(load):
    twin = load(notes(motto="Zebra", hint="It is Zebra"), '[secrets]\nreplace = ["motto"]')
    assert b"Zebra" not in storage.dump(twin.model)


def test_a_place_to_replace_that_no_recording_has_is_reported(load):
    [warning] = load(notes(), '[secrets]\nreplace = ["moto"]').model.warnings
    assert "moto" in warning


def test_a_bundle_carries_the_corrections(load, tmp_path, tmp_path_factory, capsys):
    load(written(), '[tools.post_notes]\nname = "add_note"\nfields.rank.default = 3')
    bundle = tmp_path_factory.mktemp("out") / "bundle"
    assert run(capsys, "export", tmp_path, bundle).status == 0
    assert rea.load(bundle).call("add_note", {"body": {"title": "Tea"}}).body["rank"] == 3
    assert not any(b"post_notes" in text for name, text in files_in(bundle).items() if "tasks/" in name)


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ("\n[tools.post_notes\n", "(at line 2, column 18)"),
        ("[tools.post_notes]\n\nhid = true", 'line 3: "hid" is no key of this table; did you mean "hide"?'),
        ("[tools.post_notes]\nhide = 1", "line 2: hide: 1 is not of type 'boolean'"),
        ("\n[tools.post_note]", 'line 2: "post_note" is no tool; did you mean "post_notes"?'),
        ('[tools.post_notes]\nname = "a b"', "line 2: name must be letters"),
        ('[tools.post_notes]\nname = "get_notes"', "line 2: another tool is called get_notes"),
        ('[tools.post_notes]\n[tools."POST /api/notes"]', "line 2: rea.toml, line 1 is about this tool too"),
        (
            '[tools.post_notes]\nrequired = [\n"title",\n"rang",\n]',
            'line 4: "rang" is no member of post_notes',
        ),
        ("[tools.post_notes.fields]\nrnk.default = 1", 'line 2: "rnk" is no field of what post_notes writes'),
        ("[tools.post_notes.fields]\nrank.default = 2025-01-01", "line 2: JSON cannot hold 2025-01-01"),
        ("[tools.post_notes.fields]\nrank = {}", "line 2: give a default, or one of"),
        ('[tools.post_notes.fields]\ncode.template = "{__class__}"', 'line 2: "__class__" is no field'),
        ("[tools.get_notes]\nassume = true", "line 2: assume is for writes"),
        ('[[tools.post_notes.refuse]]\nwhen = [{ member = "rank" }]', "line 2: give this member one test"),
        ('routes = [\n"/api/notes/{id}",\n"/api/nodes/{id}",\n]', "line 3: no recorded call fits this route"),
        ('routes = ["api/{a}{b}"]', "line 1: routes must be paths"),
        ('[types."/api/note"]\nidentity = "id"', 'line 1: "/api/note" is no collection; did you mean'),
        ('[tools.post_notes]\nname = "add', "Unterminated string (at line 2, the last)"),
        ("[[tools.post_notes.refuse]]\nwhen = []\nstatus = 409.0", "line 3: status"),
        ("[tools.post_notes]\nfields.rank = 3", "line 2: rank needs a rule, as in fields.rank.value"),
        (
            '[tools.post_notes]\nfields.code.member = "titel"',
            'line 2: no recorded call sends "titel"; did you',
        ),
        (
            '[tools.post_notes]\nfields.rank.default = "3"',
            'line 2: rank has values such as 7, not "3"; leave',
        ),
        ('[tools.post_notes]\nfields.rank.default = 3\nrequired = ["rank"]', "line 3: rank is required and"),
        (
            '[[tools.delete_notes_by_id.refuse]]\nwhen = [{ field = "locked", is = "true" }]',
            'line 2: locked has values such as false, not "true"',
        ),
        ('[[tools.post_notes.refuse]]\nwhen = [{ member = "rank", is = "2" }]', "line 2: rank has values"),
        (
            '[[tools.post_notes.refuse]]\nwhen = [{ member = "title", above = 9 }]',
            "line 2: title is no number",
        ),
        ("version = 2", "line 1: version"),
        (b"# caf\xe9", "is not UTF-8"),
    ],
)
def test_a_mistake_names_its_line(error, corrections, expected):
    message = error(written(), corrections)
    assert message.startswith("rea.toml")
    assert expected in message


def test_a_file_saved_on_windows_means_the_same(load, error):
    assert load(written(), '\ufeff[tools.post_notes]\r\nname = "add"\r\n').model.tool["add"].method == "POST"
    assert "line 3:" in error(written(), "\ufeff[tools.post_notes]\r\n\r\nhid = true\r\n")


def test_a_file_that_powershell_wrote_means_the_same(load):
    assert "add" in load(written(), '[tools.post_notes]\r\nname = "add"\r\n'.encode("utf-16")).model.tool


def test_a_pointer_names_a_member_that_is_nearly_a_recorded_one(load):
    twin = load(written(), '[tools.post_notes]\nfields.code.member = "/title2"')
    assert twin.request("POST", NOTES, {"title": "Tea", "title2": "T", "rank": 2}).body["code"] == "T"


def test_the_core_rules_take_no_corrections(error):
    assert "core rules" in error(written(), "[tools.post_notes]\nhide = true", rules="core")


def test_inspect_prints_lines_that_can_be_pasted(load, tmp_path, capsys):
    app = notes(**{'odd "name"\x1b': "a"})
    app.create({"title": "Jam"}, row(4, "Jam", **{'odd "name"\x1b': "b\n\x7f"}))
    app.tape.delete(f"{NOTES}/3")
    load(app, "")
    assert "[tools.delete_notes_by_id]\nassume = true" in run(capsys, "inspect", tmp_path).out
    lines = run(capsys, "inspect", tmp_path, "--corrections").out
    assert load(app, lines).request("DELETE", f"{NOTES}/1").status == 204
    answer = load(app, lines.replace("# fields", "fields")).request("POST", NOTES, {"title": "Tea"})
    assert answer.body['odd "name"\x1b'] == "b\n\x7f"
    assert run(capsys, "inspect", tmp_path, "--corrections").out == "# Nothing to suggest.\n"
