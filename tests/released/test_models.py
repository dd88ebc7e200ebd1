"""Version 1 models that use the whole of that format. They are never made again."""

import json

import pytest

import rea
from rea.model import storage
from rea.values import exact
from tests.support import schema_coverage
from tests.support.released import FOLDER, send, stored_models

STORED = stored_models()
SCHEMA = json.loads((FOLDER / "model.schema.json").read_bytes())
# The release answered these with 404, though no complete list showed that the entity was absent.
NEVER_RULED_OUT = {
    "/api/v1/repos/demo/storefront/issues/comments/25",
    "/api/v1/metadata/samples/ag-film",
    "/api/v1/metadata/proposals/p-3110",
}


def test_together_they_use_every_struct_and_member():
    used = set().union(*(schema_coverage.used(SCHEMA, stored["model"]) for stored in STORED.values()))
    assert used == schema_coverage.declared(SCHEMA)
    assert sum("/" not in name for name in used) == 80


@pytest.mark.parametrize("sort_keys", [False, True])
@pytest.mark.parametrize("name", STORED)
def test_a_stored_model_answers_as_it_did(name, sort_keys, tmp_path):
    (tmp_path / "model.json").write_text(json.dumps(STORED[name]["model"], sort_keys=sort_keys))
    twin = rea.load(tmp_path / "model.json")
    assert twin.tools
    for episode in STORED[name]["episodes"]:
        twin.reset()
        for call in episode:
            if call["target"] in NEVER_RULED_OUT:
                with pytest.raises(rea.Refusal, match="may have more than the recording read"):
                    send(twin, call)
                continue
            answer = send(twin, call)
            assert (answer.status, answer.headers) == (call["status"], call["headers"]), call["target"]
            assert exact.canonical(answer.body) == exact.canonical(call["body"]), call["target"]


def test_lifting_loses_nothing_when_the_model_is_saved_again():
    for stored in STORED.values():
        lifted = storage.load(json.dumps(stored["model"]).encode())
        assert storage.load(storage.dump(lifted)) == lifted
