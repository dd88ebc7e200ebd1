"""The servers that rea is measured against: `python -m harness.bench.baselines KIND ANSWERS_FILE`.

Both listen on $MCP_HOST and $MCP_PORT. The file maps each measured call's name to rea's answer.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any


def serve_agentenv(answers: dict[str, dict[str, Any]]) -> None:
    """An environment written the way agentenv-framework-protocol shows, with every default."""
    from agentenv_protocol import AgentEnvEnvironment, environment_card, tool

    def answer(self: object, call: str, id: int, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return a fixed answer."""
        return answers[call]

    fixed = type("Fixed", (AgentEnvEnvironment,), {"answer": tool()(answer)})
    environment_card(name="fixed")(fixed)().serve()


def serve_bare(answers: dict[str, dict[str, Any]]) -> None:
    """The floor: the same HTTP server as rea's, sending the first answer as fixed bytes."""
    import uvicorn

    answer = next(iter(answers.values()))
    content = [{"type": "text", "text": json.dumps(answer, separators=(",", ":"))}]
    result = {"content": content, "structuredContent": answer, "isError": False}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}, separators=(",", ":")).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]

    async def app(scope: Any, receive: Any, send: Any) -> None:
        await receive()
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    uvicorn.run(
        app,
        host=os.environ["MCP_HOST"],
        port=int(os.environ["MCP_PORT"]),
        lifespan="off",
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )


if __name__ == "__main__":
    kind, file = sys.argv[1:]
    {"agentenv": serve_agentenv, "bare": serve_bare}[kind](json.loads(Path(file).read_bytes()))
