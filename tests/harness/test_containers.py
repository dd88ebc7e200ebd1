import signal
import sys

import pytest

from harness import programs
from harness.containers import RUN_LABEL, docker_run
from harness.images import Images

pytestmark = pytest.mark.docker

BUSY_RUN = """
import time
from harness.containers import docker_run
from harness.images import Images

with docker_run() as docker:
    # As AgentEnv does it: a container that the harness never saw, from an image of this run.
    image = Images(docker).for_this_run({base!r})
    docker.client.containers.run(image, ["sleep", "600"], network=docker.internal_network().name, detach=True)
    print(docker.id, flush=True)
    time.sleep(600)
"""


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_nothing_but_the_cache(interruption):
    with docker_run() as docker:
        base, api = Images(docker).base(), docker.client.api
        # A shell's background job starts with SIGINT ignored, and its children would inherit that.
        script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + BUSY_RUN
        with programs.started(sys.executable, "-c", script.format(base=base)) as process:
            own = {"label": f"{RUN_LABEL}={process.stdout.readline().strip()}"}

            def counts():
                found = (
                    api.containers(all=True, filters=own),
                    api.networks(filters=own),
                    api.images(filters=own),
                )
                return [len(each) for each in found]

            assert counts() == [1, 1, 1]
            process.send_signal(interruption)
            assert process.wait(120) != 0
        assert counts() == [0, 0, 0]
        assert docker.client.images.get(base)
