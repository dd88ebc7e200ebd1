"""`rea serve`."""

import gc
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning, Source, open_source
from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.serve import server
from rea.serve.card import CARD_PATH, DATA_PATH
from rea.serve.settings import (
    AGENTENV_PORT,
    DATA_DIR,
    DEFAULT_NAME,
    IDLE_SECONDS,
    LOOPBACK,
    MAX_EPISODES,
    Settings,
)
from rea.tasks.loading import read_json

_MODES = {
    "state": "from the state",
    "replay": "by replay alone",
    "unavailable": "by replay alone: the state is unavailable, as it is over the 32 MiB limit",
}


def serve(
    *sources: Source,
    host: Annotated[str, Parameter(env_var="MCP_HOST")] = LOOPBACK,
    port: Annotated[int, Parameter(env_var="MCP_PORT")] = AGENTENV_PORT,
    rest_port: int | None = None,
    state: Path | None = None,
    replay_only: bool = False,
    fill_unknown: bool = False,
    name: Annotated[str, Parameter(env_var="ENVIRONMENT_NAME")] = DEFAULT_NAME,
    data_dir: Path = DATA_DIR,
    allow_download: bool = False,
    max_episodes: int = MAX_EPISODES,
    idle_seconds: float = IDLE_SECONDS,
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Serve a twin over MCP, and on the application's own routes.

    Args:
        host: The address to listen on.
        port: The port for MCP, the AgentEnv card, the data plane and episodes. 0 picks a free one.
        rest_port: Also answer the application's own routes, on this port. 0 picks a free one.
        state: Start from this state document, such as a hard task's world, as if data/add had loaded it.
        replay_only: Answer every call from the recording and keep no state.
        fill_unknown: Put a recorded value where one is unknown, for typed clients that need every member.
        name: The name on the card and in MCP's handshake.
        data_dir: The only folder from which data/add reads a file URI.
        allow_download: Let data/add fetch an https URI.
        max_episodes: The most episodes that may be open at once.
        idle_seconds: End an episode that has had no request for this long.
    """
    settings = Settings(
        host=host,
        port=port,
        rest_port=rest_port,
        name=name,
        data_dir=data_dir,
        allow_download=allow_download,
        max_episodes=max_episodes,
        idle_seconds=idle_seconds,
    )
    environment = open_source(sources, learning, replay_only=replay_only, fill_unknown=fill_unknown)
    if state:
        try:
            environment.load_state(read_json(state))
        except BadInput as error:
            raise BadInput(f"{state}: {error.message}", error.code) from None
    gc.collect()
    gc.freeze()  # The model lives as long as the process, so later collections need not walk it.
    server.run(environment, settings, lambda addresses: _announce(environment, addresses))


def _announce(environment: Environment, addresses: server.Addresses) -> None:
    lines = [
        f"MCP         {addresses.mcp_url}",
        f"Data plane  {addresses.url}{DATA_PATH}",
        f"Card        {addresses.url}{CARD_PATH}",
        *([f"REST        {addresses.rest_url}"] if addresses.rest_url else []),
    ]
    terminal.say("\n".join(lines))
    tools = terminal.count(len(environment.tools), "tool")
    terminal.progress(f"Serving {tools} {_MODES[environment.mode]}. Ctrl-C stops.")
