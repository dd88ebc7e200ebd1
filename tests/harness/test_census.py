from harness import showcases, snapshots
from harness.__main__ import main
from harness.census import UPDATE_COMMAND, can_be_accepted, take_census
from tests.support.showcases import copy_of, forget_deletes


def test_lost_coverage_fails_with_a_diff_and_changes_no_file(tmp_path):
    showcase = copy_of("kinto", tmp_path)
    showcase.census_file.unlink()
    updated = take_census(showcase, update=True)
    assert [(check.name, check.failure) for check in updated.checks] == [("census", None), ("task", None)]
    committed = showcase.census_file.read_bytes()

    forget_deletes(showcase)
    (failed,) = take_census(showcase, update=False).failures
    assert '\n-      "delete_buckets_groups_by_id": "delete"' in failed.failure
    assert '\n-    "model_sha256": ' in failed.failure
    assert UPDATE_COMMAND in failed.failure
    assert showcase.census_file.read_bytes() == committed


def test_each_group_has_a_total_and_recordings_alone_make_an_application(tmp_path, monkeypatch, capsys):
    for name in ("kinto", "mailpit", "shaarli"):
        copy_of(name, tmp_path / "showcase").census_file.unlink(missing_ok=True)
    monkeypatch.setattr(showcases, "SHOWCASES", tmp_path / "showcase")
    assert main(["showcase", "--update", "--out", str(tmp_path)]) == 0

    *table, _, _ = capsys.readouterr().out.splitlines()
    head, _, *lines = ([cell.strip() for cell in line.strip("|").split("|")] for line in table)
    rows = {line[0]: dict(zip(head, line, strict=True)) for line in lines}
    assert list(rows) == ["kinto", "mailpit", "shaarli", "**first (2)**", "**surveyed (1)**"]
    assert int(rows["**first (2)**"]["steps"]) == int(rows["kinto"]["steps"]) + int(rows["mailpit"]["steps"])
    for share in "right %", "exact %", "wrong %":
        assert rows["**surveyed (1)**"][share] == rows["shaarli"][share]


def test_acceptance_needs_a_live_container_and_all_three_effects(tmp_path):
    showcase = copy_of("kinto", tmp_path)

    def accepted(**served):
        snapshots.write(showcase.census_file, {"capture.har.gz": {"writes_served": served}})
        return can_be_accepted(showcase)

    assert not accepted(post="create", delete="delete")
    assert accepted(put="create or update", delete="delete")
    showcase.live_file.unlink()
    assert not accepted(put="create or update", delete="delete")
