"""Two client libraries set up as their users would, and the real applications that they talk to."""

from contextlib import contextmanager
from pathlib import Path

import kinto_http
from redminelib import Redmine

RECORDINGS = Path(__file__).parents[1] / "clients" / "recordings"


def redmine_client(url):
    return Redmine(url, key="dummyapikey")


def kinto_client(url):
    return kinto_http.Client(
        server_url=f"{url}/v1", auth=("demo", "dummy-password"), bucket="library", collection="books"
    )


@contextmanager
def real_application(name):
    """The URL of the showcase's application, fresh from its seed. Needs Docker."""
    from harness.containers import docker_run
    from harness.images import Images
    from harness.live import live_application
    from harness.showcases import named

    with docker_run() as docker, live_application(Images(docker), named(name)) as port:
        yield f"http://127.0.0.1:{port}"
