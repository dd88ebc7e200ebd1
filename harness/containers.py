"""One run's use of Docker. All that it starts carries its label, and goes when the run ends."""

import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import docker
from docker.errors import DockerException, NotFound
from docker.models.containers import Container
from docker.models.networks import Network

from harness.errors import HarnessError

RUN_LABEL = "rea.harness.run"
CACHE_LABEL = "rea.harness.cache"


@dataclass(frozen=True)
class DockerRun:
    client: docker.DockerClient
    id: str

    @property
    def labels(self) -> dict[str, str]:
        return {RUN_LABEL: self.id}

    @contextmanager
    def container(self, image: str, command: list[str] | None = None, **options: Any) -> Iterator[Container]:
        """A started container, without a network unless `network_mode` gives it one."""
        options.setdefault("network_mode", "none")
        container = self.client.containers.create(image, command, labels=self.labels, **options)
        try:
            container.start()
            yield container
        finally:
            with suppress(NotFound):
                container.remove(force=True, v=True)

    def internal_network(self) -> Network:
        return self.client.networks.create(
            f"rea-harness-{secrets.token_hex(4)}", internal=True, labels=self.labels
        )


@contextmanager
def docker_run() -> Iterator[DockerRun]:
    """Connect to Docker, and sweep up afterwards: after a failure, Ctrl-C or SIGTERM too."""
    try:
        client = docker.from_env(timeout=900)
    except DockerException as error:
        raise HarnessError(f"this needs Docker, and no engine answers: {error}") from None
    run = DockerRun(client, secrets.token_hex(6))
    try:
        with _on_signal(signal.SIGTERM, signal.default_int_handler):
            yield run
    finally:
        with _on_signal(signal.SIGINT, signal.SIG_IGN), _on_signal(signal.SIGTERM, signal.SIG_IGN):
            remove_labelled(client, f"{RUN_LABEL}={run.id}")
            client.close()


def remove_labelled(client: docker.DockerClient, label: str) -> None:
    """Remove the containers, networks and images that carry the label."""
    for container in client.api.containers(all=True, filters={"label": label}):
        with suppress(NotFound):
            client.api.remove_container(container["Id"], force=True, v=True)
    for network in client.networks.list(filters={"label": label}):
        with suppress(NotFound):
            network.remove()
    # Docker lists the newest first, so an image goes before the one it was built on.
    for image in client.api.images(filters={"label": label}):
        with suppress(NotFound):
            client.api.remove_image(image["Id"], force=True)


def last_words(container: Container) -> str:
    return container.logs(tail=40).decode(errors="replace")


@contextmanager
def _on_signal(number: signal.Signals, handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
