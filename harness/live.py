"""A showcase's real application, started from its seed in a container that has no network."""

import http.client
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from docker.models.containers import Container

from harness.containers import last_words
from harness.errors import HarnessError
from harness.guest.relay import port_to_socket
from harness.guest.steps import send
from harness.images import Images
from harness.showcases import Showcase

START = "cd /opt/showcase; python relay.py /relay/socket {port} & exec sh -e start.sh"
START_SECONDS = 600


@contextmanager
def live_application(
    images: Images, showcase: Showcase, *, port: int = 0, as_of: datetime | None = None
) -> Iterator[int]:
    """Yield the loopback port at which a fresh copy of the application answers; 0 picks a free one.

    An application whose answers hold today's date shifts its clock by `CLOCK_SHIFT` seconds, to `as_of`.
    """
    with replaceable_application(images, showcase, port=port, as_of=as_of) as (bound, _):
        yield bound


@contextmanager
def replaceable_application(
    images: Images, showcase: Showcase, *, port: int = 0, as_of: datetime | None = None
) -> Iterator[tuple[int, Callable[[], None]]]:
    """As `live_application`, with a function that puts another fresh copy behind the same port."""
    image = images.application(showcase)
    shift = {"CLOCK_SHIFT": f"{as_of.timestamp() - time.time():+.0f}"} if as_of else {}
    command = ["sh", "-ec", START.format(port=showcase.live.port)]
    with ExitStack() as stack:
        shared = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rea-relay-")))
        try:
            port = stack.enter_context(port_to_socket(port, shared / "socket"))
        except OSError as error:
            raise HarnessError(
                f"cannot listen on port {port} for {showcase.name}: {error.strerror}"
            ) from None
        running = stack.enter_context(ExitStack())

        def start_afresh() -> None:
            running.close()
            (shared / "socket").unlink(missing_ok=True)
            container = running.enter_context(
                images.docker.container(
                    image, command, hostname="localhost", environment=shift, volumes=[f"{shared}:/relay"]
                )
            )
            _wait_until_ready(container, showcase, port)

        start_afresh()
        yield port, start_afresh


def _wait_until_ready(container: Container, showcase: Showcase, port: int) -> None:
    settings, deadline = showcase.live, time.monotonic() + START_SECONDS
    while time.monotonic() < deadline and container.status != "exited":
        with suppress(OSError, http.client.HTTPException):
            if send(port, "GET", settings.ready, None, settings.headers)[0] == 200:
                return
        time.sleep(0.25)
        container.reload()
    raise HarnessError(f"{showcase.name} never answered {settings.ready}. Its log:\n{last_words(container)}")
