import pickle

import pytest

import rea
from rea.model import storage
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
        (b'"rea_model":1', b'"rea_model":2', "version 2.*upgrade"),
        (b'"rea_model":1', b'"model":1', "not a saved model"),
        (b'"op":"sent"', b'"op":"eval"', "damaged"),
        (b'"tools":[', b'"tools":[1,', "damaged"),
        (b"}\n", b"", "not valid"),
    ],
)
def test_a_model_that_cannot_be_read_is_refused(old, new, message):
    with pytest.raises(rea.BadInput, match=message):
        storage.load(storage.dump(whole_life().model()).replace(old, new))
