"""The twin's container: `python -m rea.export.harbor.sidecar MODEL START PIPE HOST PORT`.

It serves the tools and no data plane, not even on loopback, since Harbor may put the agent in the same
network namespace. The state leaves through a named pipe, whose first reader ends the episode.
"""

import os
import signal
import sys
from pathlib import Path

from rea.engine.environment import Environment
from rea.model import storage
from rea.serve import server
from rea.serve.data_plane import state_part
from rea.serve.settings import Settings
from rea.values import exact


def main(model: str, start: str, pipe: str, host: str, port: str) -> None:
    twin = Environment(storage.load(Path(model).read_bytes()))
    if document := exact.parse_file(Path(start).read_bytes()):
        twin.load_state(document)
    os.mkfifo(pipe)
    settings = Settings(host=host, port=int(port), rest_port=None, tools_only=True)
    with server.in_background(twin, settings):
        collector = Path(pipe).open("wb")  # noqa: SIM115 - waits for the reader, and outlives the server
    with collector:
        collector.write(exact.encode({"parts": [state_part(twin)]}))
    signal.pause()  # The container must run until Harbor has copied the state out of it.


if __name__ == "__main__":
    main(*sys.argv[1:])
