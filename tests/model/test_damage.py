"""A model with one member changed is refused in one line, or else serves without a crash."""

import contextlib
import copy
import json
import random

import pytest

import rea
from rea.model import storage
from rea.model.structs import structs_in
from rea.model.summary import summarize
from tests.support.commands import refusal
from tests.support.notes import whole_life
from tests.support.released import send, stored_models

STORED = stored_models()
EDITS_A_MODEL = 20
REMOVED = object()
ODD = {str: ["", "odd", "/odd", "("], int: [0, -1, 10**30], list: [[], ["odd"]], dict: [{}, {"odd": "odd"}]}


def edits(document, chance):
    """Copies with one member changed. Every kind of member is as likely, however often it occurs."""
    kinds = {}
    for at, struct, saved in structs_in(storage.load(json.dumps(document).encode()), document):
        for name in struct.__struct_encode_fields__:
            kinds.setdefault((type(struct), name), []).append((at, saved, name))
    while True:
        alike = chance.choice(list(kinds.values()))
        (at, saved, name), (_, other, _) = chance.choice(alike), chance.choice(alike)
        before = copy.copy(saved)
        value = saved.get(name, chance.choice(["", 0, [], False]))
        saved[name] = changed = chance.choice([REMOVED, other.get(name), *variants(value, chance)])
        if changed is REMOVED:
            del saved[name]
        text = json.dumps(document).encode()
        saved.clear()
        saved.update(before)
        yield f"{at}/{name} = {changed!r:.200}", text


def variants(value, chance):
    found = [not value] if type(value) is bool else list(ODD.get(type(value), [None]))
    if value and type(value) is list:
        found += [value[1:], value * 2]
    if value and type(value) is dict:
        lost = chance.choice(list(value))
        found.append({"odd" if name == lost else name: member for name, member in value.items()})
    return found


def use(model, episodes):
    twin = rea.Environment(model)
    summarize(model)
    assert all(tool.description for tool in twin.tools)
    for episode in episodes:
        twin.reset()
        for call in episode:
            with contextlib.suppress(rea.Refusal):
                send(twin, call)
    with contextlib.suppress(rea.BadInput):
        twin.load_state(twin.state())


@pytest.mark.parametrize("name", STORED)
def test_no_edit_ends_in_a_traceback(name):
    changed, refused = edits(STORED[name]["model"], random.Random(name)), []
    for _ in range(EDITS_A_MODEL):
        edit, text = next(changed)
        try:
            use(storage.load(text), STORED[name]["episodes"])
        except rea.BadInput as error:
            refused.append(error.message)
        except Exception as error:
            error.add_note(f"after the edit {edit}")
            raise
    assert 0 < len(refused) < EDITS_A_MODEL
    assert not any("\n" in message for message in refused)


def test_a_name_that_refers_to_nothing_is_reported_with_its_place(tmp_path, capsys):
    document = json.loads(storage.dump(whole_life().model()))
    document["entities"][1]["type"] = "/api/\nnone"
    (tmp_path / "model.json").write_text(json.dumps(document))
    message = refusal(capsys, "inspect", tmp_path / "model.json")
    assert '"/entities/1/type" names "/api/\\nnone", which is no type' in message


@pytest.mark.parametrize("pointer", ["odd", "/odd", ""])
def test_a_counter_must_point_at_a_count(pointer):
    document = copy.deepcopy(STORED["counters-follow-the-members"]["model"])
    document["views"][0]["lines"][0]["counters"] = [pointer]
    with pytest.raises(rea.BadInput, match="/views/0/lines/0/counters"):
        storage.load(json.dumps(document).encode())
