from harness import snapshots
from harness.census import can_be_accepted, take_census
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
    assert snapshots.UPDATE_COMMAND in failed.failure
    assert showcase.census_file.read_bytes() == committed


def test_acceptance_needs_a_live_container_and_all_three_effects(tmp_path):
    showcase = copy_of("kinto", tmp_path)

    def accepted(**served):
        snapshots.write(showcase.census_file, {"capture.har.gz": {"writes_served": served}})
        return can_be_accepted(showcase)

    assert not accepted(post="create", delete="delete")
    assert accepted(put="create or update", delete="delete")
    showcase.live_file.unlink()
    assert not accepted(put="create or update", delete="delete")
