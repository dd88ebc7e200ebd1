import json

from harness.__main__ import main


def measured(folder, name, count):
    status = main(["tasks", "--app", name, "--count", str(count), "--out", str(folder)])
    (entry,) = json.loads((folder / "tasks.json").read_bytes())["apps"]
    return status, entry


def test_a_twin_with_many_varied_tasks_passes(tmp_path):
    status, entry = measured(tmp_path, "keystone", 18)
    assert (status, entry["tasks"], entry["failures"]) == (0, 18, {})


def test_each_shortfall_is_named(tmp_path):
    status, entry = measured(tmp_path, "couchdb", 6)
    assert status == 1
    for complaint in ("only 1 kinds", "over a third are of the kind question", "a median of only"):
        assert complaint in entry["failures"]["breadth"]
    assert measured(tmp_path, "vault", 6)[1]["failures"] == {"breadth": "no task"}
