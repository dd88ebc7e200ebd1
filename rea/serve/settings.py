"""How a twin is served."""

from dataclasses import dataclass
from pathlib import Path

from rea.errors import BadInput

LOOPBACK = "127.0.0.1"
AGENTENV_PORT = 18765
DEFAULT_NAME = "rea"
DATA_DIR = Path("/data")
MAX_EPISODES = 50_000
IDLE_SECONDS = 3600.0


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = LOOPBACK
    port: int = 0
    rest_port: int | None = 0  # None leaves the application's own routes unserved
    name: str = DEFAULT_NAME
    data_dir: Path = DATA_DIR
    allow_download: bool = False
    max_episodes: int = MAX_EPISODES
    idle_seconds: float = IDLE_SECONDS
    tools_only: bool = False  # the MCP port then has no data plane, episodes or card

    def __post_init__(self) -> None:
        for port in (self.port, self.rest_port or 0):
            if not 0 <= port <= 65535:
                raise BadInput(f"{port} is not a port: give one from 1 to 65535, or 0 for any free one")
        if self.port and self.port == self.rest_port:
            raise BadInput(f"MCP and the application's own routes cannot share port {self.port}")
        if not self.host:
            raise BadInput(f"the host is empty; give {LOOPBACK} for this machine alone, or 0.0.0.0 for all")
        if not self.name or not self.name.isprintable():
            raise BadInput(f"the name must be printable text, not {self.name!a}")
        if self.max_episodes < 0:
            raise BadInput(f"the most episodes must be 0 or more, not {self.max_episodes}")
        if not self.idle_seconds > 0:
            raise BadInput(f"an episode's idle time must be above 0 seconds, not {self.idle_seconds}")
