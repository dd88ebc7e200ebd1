"""A generated prompt says what a person would say, all that is graded, and nothing that is not."""

import re

import pytest
from msgspec.structs import replace

import rea
from rea.model.plans import FieldRule
from rea.model.tools import Recording
from rea.rules.expression import Constant
from rea.rules.inputs import Sent
from rea.rules.structures import Elements
from rea.tasks.generation.titles import qualified
from tests.support.collections import Collection
from tests.support.tape import Tape
from tests.support.tracker import OK, WRITES, tracker

NAMES = ("alpha", "bravo", "coral", "delta", "ember", "flint")


def named(id, **fields):
    return {"id": id, "name": NAMES[id % 10 - 1], **fields}


def shelf(path="/api/boxes", tape=None, *, sent=lambda id: {}, stored=lambda id: {}, ids=(1, 2, 3, 4, 5)):
    """Three entities, then two that are created and one that is deleted."""
    held = Collection(*(named(id, **stored(id)) for id in ids[:3]), path=path, tape=tape)
    for id in ids[3:]:
        held.create({"name": named(id)["name"], **sent(id)}, named(id, **stored(id)))
    held.delete(ids[2])
    return held


def tasks_of(recording, kind):
    twin = recording.twin("all") if isinstance(recording, Tape) else recording.twin()
    return [task for task in rea.generate_tasks(twin, count=60) if task.kind == kind]


def prompts(recording, kind):
    """Without the sentence that closes every prompt."""
    return {re.sub(r" (Leave other|Change nothing).*", "", task.prompt) for task in tasks_of(recording, kind)}


def all_match(pattern, texts):
    return bool(texts) and all(re.fullmatch(pattern, text) for text in texts)


def test_a_list_that_is_stored_with_an_element_more_is_not_asked_for():
    def with_aliases(*added):
        stored = Elements((Sent("/aliases/0"), *added))
        rules = (
            FieldRule("note", "echo", Sent("/note"), ("note",)),
            FieldRule("aliases", "", stored, ("aliases",)),
        )
        twin = tracker(writes=[replace(plan, rules=rules) for plan in WRITES if plan.tool == "patch_tags"])
        return [task for task in rea.generate_tasks(twin, count=40) if "aliases" in task.expect[0]["fields"]]

    assert with_aliases()
    assert with_aliases(Constant("all")) == []


class TestValuesThatTheStateDoesNotShow:
    @pytest.mark.parametrize(
        "recording",
        [
            {"sent": lambda id: {"email": f"box{id}@example.org"}},
            {"sent": lambda id: {"parts": list(NAMES[:id])}, "stored": lambda id: {"part_count": id}},
        ],
        ids=["no-trace", "only-counted"],
    )
    def test_a_create_that_is_about_one_is_left_out(self, recording):
        boxes, [member] = shelf(**recording), recording["sent"](1)
        boxes.tape.post("/api/boxes", {"name": "flint"}, {"error": f"{member} is required"}, 400)
        assert boxes.twin().request("POST", "/api/boxes", {"name": "x", **recording["sent"](2)}).status == 201
        assert prompts(boxes, "create") == set()

    def test_a_create_from_a_source_that_leaves_no_trace_is_left_out(self):
        model = tracker().model
        moved = {"path_template": "/projects/{project_id}/copy", "params": ("project_id",)}
        tools = tuple(replace(tool, **moved) if tool.name == "post_labels" else tool for tool in model.tools)
        recordings = model.recordings | {"post_labels": (Recording(("1",), (), OK, {"name": "Wiki"}),)}
        twin = rea.Environment(replace(model, tools=tools, recordings=recordings))
        assert twin.fork().request("POST", "/projects/1/copy", {"name": "x"}).status == 200
        called = {step.tool for task in rea.generate_tasks(twin, count=60) for step in task.reference}
        assert called & {"post_labels", "post_tags"} == {"post_tags"}

    def test_any_password_will_do(self):
        users = shelf("/api/users", sent=lambda id: {"password": f"Correct-horse-{id}"})
        assert all_match(r'Create a user named "[a-z-]+" with any password\.', prompts(users, "create"))
        task, twin = tasks_of(users, "create")[0], users.twin()
        twin.request("POST", "/api/users", task.reference[0].arguments["body"] | {"password": "Another-1"})
        assert rea.grade(task, twin).score == 1


class TestNouns:
    @pytest.mark.parametrize(
        ("path", "noun"),
        [("/Site/@teams", "team"), ("/api/analysis", "analysis"), ("/api/v1/secret/data", "secret")],
    )
    def test_the_noun_is_the_collections_own(self, path, noun):
        assert all_match(rf'Delete the {noun} "\w+"\.', prompts(shelf(path), "delete"))

    def test_a_collection_is_not_called_after_what_holds_it(self):
        tape = Tape()
        Collection(*map(named, (1, 2)), path="/api/zones", tape=tape)
        shelf("/api/zones/1/metadata", tape, ids=range(11, 16))
        shelf("/api/zones/2/metadata", tape, ids=range(21, 26))
        expected = r'Create a metadata entry named "[a-z-]+" in the zone "(alpha|bravo)"\.'
        assert all_match(expected, prompts(tape, "create"))

    @pytest.mark.parametrize(
        ("template", "words"),
        [("/api/tables/{}/rows", 'in the table "{}"'), ("/api/{}/rules", " {} rule ")],
    )
    def test_collections_with_one_noun_are_told_apart(self, template, words):
        tape = Tape()
        shelf(template.format("sales"), tape)
        shelf(template.format("stock"), tape, stored=lambda id: {"size": 1}, ids=range(11, 16))
        tasks = tasks_of(tape, "create")
        places = {task.expect[0]["create"].split("/")[-2] for task in tasks}
        assert places == {"sales", "stock"}
        for task in tasks:
            assert words.format(task.expect[0]["create"].split("/")[-2]) in task.prompt

    def test_a_document_goes_by_its_owners_title(self):
        tape = Tape()
        Collection(*map(named, (1, 2)), tape=tape, path="/api/lists")
        for id in (1, 2):
            tape.get(f"/api/lists/{id}/config", {"theme": "light", "limit": 10})
        for id, theme in ((1, "dark"), (2, "blue")):
            tape.patch(f"/api/lists/{id}/config", {"theme": theme})
            tape.get(f"/api/lists/{id}/config", {"theme": theme, "limit": 10})
        assert all_match(r'In the config of the list "(alpha|bravo)", set .*', prompts(tape, "update"))


class TestLabels:
    def test_a_nested_member_keeps_its_parents_name(self):
        jobs = shelf(
            "/api/jobs",
            sent=lambda id: {"runner": {"name": f"py{id}"}},
            stored=lambda id: {"runner": {"name": f"py{id}", "state": "idle"}},
        )
        found = prompts(jobs, "create")
        assert any('the runner name "py' in prompt for prompt in found)
        assert not any("the name" in prompt for prompt in found)

    def test_a_member_that_gives_a_new_value_goes_by_its_field(self):
        boxes = Collection(*map(named, (1, 2, 3)))
        for id, name in ((1, "ember"), (2, "flint")):
            boxes.update(id, {"new_name": name}, {"name": name})
        assert all_match(r'Rename the note "\w+" to "[a-z-]+"\.', prompts(boxes, "update"))

    def test_an_entity_that_is_given_by_its_title_is_not_called_an_id(self):
        def uuid(id):
            return f"7d1e5c3a-52b4-4f0e-9a6c-3b8d2f41e0a{id}"

        def home(id):
            return {"home_rack_uuid": uuid(id % 3 + 1)}

        tape = Tape()
        Collection(*(named(id) | {"id": uuid(id)} for id in (1, 2, 3)), path="/api/racks", tape=tape)
        shelf(tape=tape, sent=home, stored=home)
        found = prompts(tape, "create")
        assert any(re.search(r'home rack "(alpha|bravo|coral)"', prompt) for prompt in found)
        assert not any("UUID" in prompt for prompt in found)


class TestValues:
    @pytest.mark.parametrize(
        ("recorded", "new"),
        [
            ("shop.example.", "shop-spare.example."),
            ("reports/sales.csv", "reports/sales-spare.csv"),
            ("alpine-3.20", "alpine-3.20-spare"),
            ("DISK_GB", "DISK_GB_SPARE"),
            ("X-OWNER", "X-OWNER-SPARE"),
            ("Acme::Compute", "Acme::Compute-spare"),
            ("@ada:example.org", "@ada-spare:example.org"),
            ("ada@example.org", "ada.spare@example.org"),
            ("https://example.org", "https://example.org/spare"),
            ("https://example.org/guide/?page=2", "https://example.org/guide-spare/?page=2"),
            ("Web shop", "Web shop (spare)"),
            ("Été", "Été (spare)"),
        ],
    )
    def test_a_new_name_keeps_the_recorded_form(self, recorded, new):
        assert qualified(recorded, "spare") == new

    def test_encoded_text_is_never_extended(self):
        def key(id):
            return {"key": f"ZHVtbXktc2VjcmV0LWFjbW{'ABCDEF'[id]}="}

        found = prompts(shelf(sent=key, stored=key), "create")
        assert all_match(r'Create a box named "[a-z-]+" with the key "[A-Za-z0-9]+="\.', found)

    @pytest.mark.parametrize(
        ("field", "value"),
        [
            ("login", lambda id: "***" if id < 3 else None),
            ("created", lambda id: f"Fri, 0{1 if id < 3 else 8} May 2026 11:45:20 GMT"),
            ("href", lambda id: "/shelves/top" if id < 3 else "/shelves/low"),
        ],
        ids=["mask", "instant", "address"],
    )
    def test_nothing_is_found_by_what_no_person_would_look_for(self, field, value):
        boxes = shelf(stored=lambda id: {field: value(id), "colour": "red" if id == 1 else "blue"})
        assert all_match(r"Find (the|every) box whose colour is .*", prompts(boxes, "find"))

    @pytest.mark.parametrize(
        "pair", [("Paris", "paris"), ("Paris", "Paris "), (["Paris"], ["PARIS"]), ("7", 7)]
    )
    def test_nothing_is_found_by_a_value_that_another_entity_spells_otherwise(self, pair):
        boxes = shelf(stored=lambda id: {"city": pair[id - 1] if id < 3 else "Rome"})
        assert all_match(r'Find the box whose city is "Rome"\..*', prompts(boxes, "find"))

    def test_nothing_is_to_be_created_that_is_there_already(self):
        notes = Collection(*({"id": id, "remark": NAMES[id]} for id in (1, 2, 3)))
        for id in (4, 5):
            notes.create({"remark": NAMES[id]}, {"id": id, "remark": NAMES[id]})
        assert prompts(notes, "create") == {f'Create a note with the remark "{name}".' for name in NAMES[4:]}


def test_numbered_filler_that_was_only_sent_is_in_no_prompt():
    def sent(id):
        return {"name": f"Brisk meadow {id}50", "owner": f"Calm river {id}1"}

    def stored(id):
        return sent(id) if id > 3 else {"owner": ("Ada King", "Bo Lund", "Cy Roth")[id - 1]}

    created = prompts(shelf(sent=sent, stored=stored), "create")
    assert any("owner" in prompt for prompt in created)
    assert [prompt for prompt in created if re.search("meadow|river", prompt)] == []
