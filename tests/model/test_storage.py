import json
import pickle

import pytest

import rea
from rea.model import storage
from rea.rules.layouts import Layout
from tests.support.notes import CREATE, PATCH, whole_life


def play(twin):
    made = twin.call(CREATE, {"body": {"title": "Mine", "tags": []}})
    return twin.tools, made, twin.call(PATCH, {"id": 3, "body": {"done": True}}), twin.state()


def test_a_saved_or_pickled_twin_behaves_as_the_learned_one():
    twin = whole_life().twin()
    saved = storage.dump(twin.model)
    assert storage.is_model(saved)
    assert storage.dump(storage.load(saved)) == saved
    copies = rea.Environment(storage.load(saved)), pickle.loads(pickle.dumps(twin))
    assert play(copies[0]) == play(copies[1]) == play(twin)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"rea_model":2', b'"rea_model":3', "version 3.*upgrade"),
        (b'"rea_model":2', b'"rea_model":0', "not a saved model"),
        (b'"rea_model":2', b'"model":2', "not a saved model"),
        (b'"tools":[', b'"tool":1,"tools":[', '"/tool" is not a known member'),
        (b'"op":"sent"', b'"op":"sent","odd":1', r'/rules/\d+/value/odd" is not a known member'),
        (b'"origin":"', b'"origin":"\xff', "not valid UTF-8"),
        (b'"op":"sent"', b'"op":"eval"', "damaged"),
        (b'"tools":[', b'"tools":[1,', "damaged"),
        (b"}\n", b"", "not valid"),
    ],
)
def test_a_model_that_cannot_be_read_is_refused(old, new, message):
    with pytest.raises(rea.BadInput, match=message):
        storage.load(storage.dump(whole_life().model()).replace(old, new))


def test_a_model_that_an_editor_saved_again_is_the_same(tmp_path):
    model, path = whole_life().model(), tmp_path / "model.json"
    text = json.dumps(json.loads(storage.dump(model)), indent=2)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert storage.dump(rea.load(path).model) == storage.dump(model)


def test_a_model_with_sorted_keys_gives_equal_answers(tmp_path):
    twin, path = whole_life().twin(), tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(storage.dump(twin.model)), sort_keys=True))
    assert play(rea.load(path))[1:] == play(twin)[1:]


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_nests_does_not_decide_where_a_new_field_goes(step):
    layout = Layout("", nests=dict([("data", ("tags",)), ("info", ("name", "status"))][::step]))
    assert layout.arranged({"colour": "red"}) == {"info": {"colour": "red"}}


def test_a_recording_that_quotes_a_model_is_no_model():
    assert not storage.is_model(json.dumps({"log": {"text": '{"rea_model": 2}'}}).encode())
