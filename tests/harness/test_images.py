import pytest

from harness.containers import docker_run
from harness.errors import HarnessError
from harness.images import Images
from harness.showcases import Showcase

pytestmark = pytest.mark.docker


@pytest.fixture
def showcase(tmp_path):
    (tmp_path / "tiny/image").mkdir(parents=True)
    (tmp_path / "tiny/live.toml").write_text('port = 1\nready = "/"\n[headers]\n')
    return Showcase(tmp_path / "tiny")


def test_an_image_is_built_again_only_when_its_content_changes(showcase, capsys):
    with docker_run() as docker:
        images, tags = Images(docker), []
        images.base()
        capsys.readouterr()
        try:
            for script in ("echo one", "echo one", "echo two"):
                (showcase.folder / "image/setup.sh").write_text(script)
                tags.append(images.application(showcase))
        finally:
            for tag in set(tags):
                docker.client.images.remove(tag)
    assert tags[0] == tags[1] != tags[2]
    assert capsys.readouterr().err.count(": done") == 2


def test_a_build_has_no_network_and_its_failure_is_quoted(showcase):
    (showcase.folder / "image/setup.sh").write_text(
        "echo routes: $(tail -n +2 /proc/net/route | wc -l); exit 3"
    )
    with docker_run() as docker, pytest.raises(HarnessError, match="exited with 3:\nroutes: 0"):
        Images(docker).application(showcase)
