import pytest

from harness import programs
from harness.containers import docker_run
from harness.errors import HarnessError
from harness.images import Images
from harness.recording import record_showcase
from tests.support.showcases import calls_in, copy_of

pytestmark = pytest.mark.docker

CAPTURE = """200 GET /rest/config/folders
200 GET /rest/config/folders/music
200 GET /rest/config/folders/docs
200 PATCH /rest/config/folders/docs {"label": "Papers"}
200 GET /rest/config/folders/docs
200 GET /rest/config/folders
"""


@pytest.fixture
def showcase(tmp_path):
    """Syncthing, with a short capture and one probe."""
    copy = copy_of("syncthing", tmp_path)
    for script in copy.folder.glob("steps/*"):
        script.unlink()
    (copy.folder / "steps/capture.steps").write_text(CAPTURE)
    (copy.folder / "steps/probe-crud.steps").write_text(CAPTURE.replace("Papers", "Files"))
    return copy


def test_every_run_starts_from_the_seed_and_the_recordings_give_a_twin(showcase):
    with docker_run() as docker:
        record_showcase(Images(docker), showcase)

    assert [method for _, method, _, _ in calls_in(showcase.capture)] == ["GET"] * 3 + ["PATCH", "GET", "GET"]
    probe = showcase.folder / "probe-crud.har.gz"
    assert list(calls_in(probe)) == list(calls_in(showcase.folder / "probe-crud.again.har.gz"))
    comparison = programs.rea_json("compare", showcase.capture, "--probe", probe)
    assert (comparison["steps"], comparison["agree"]) == (6, 6)


def test_an_unexpected_answer_replaces_no_recording(showcase):
    (showcase.folder / "steps/probe-crud.steps").write_text("200 GET /rest/config/folders/absent")
    before = showcase.capture.read_bytes()
    with docker_run() as docker, pytest.raises(HarnessError, match="steps:1: expected 200, got 404"):
        record_showcase(Images(docker), showcase)
    assert showcase.capture.read_bytes() == before
