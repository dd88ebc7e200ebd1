import pytest

from harness.containers import docker_run
from harness.errors import HarnessError
from harness.images import Images
from harness.sealed import CONFINED, require_sealed

pytestmark = pytest.mark.docker


def test_each_breach_of_the_seal_is_seen():
    with docker_run() as docker:
        base, sealed = Images(docker).base(), CONFINED | {"user": "nobody"}
        with docker.container(base, ["sleep", "600"], **sealed) as container:
            require_sealed(container)

        for breach, shown in [
            ({"network_mode": docker.internal_network().name}, r"'routes_out': \['eth0'\]"),
            ({"cap_add": ["CHOWN"]}, "'has_capabilities': True"),
            ({"user": "root"}, "'is_root': True"),
            ({"read_only": False}, "'is_writable': True"),
        ]:
            with (
                docker.container(base, ["sleep", "600"], **sealed | breach) as container,
                pytest.raises(HarnessError, match=shown),
            ):
                require_sealed(container)
