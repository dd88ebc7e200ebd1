"""The reference solution, as an agent: `python oracle.py MCP_URL TRAJECTORY`. It needs only Python."""

import json
import sys
import urllib.request
from pathlib import Path

_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


def main(url: str, trajectory: str) -> None:
    solution = json.loads(Path(__file__).with_name("solution.json").read_bytes())
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for number, call in enumerate(solution["calls"]):
        params = {"name": call["tool"], "arguments": call["arguments"]}
        message = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
        with direct.open(urllib.request.Request(url, json.dumps(message).encode(), _HEADERS)) as reply:
            print(call["tool"], ascii(json.load(reply)["result"]["content"][0]["text"][:200]))
    said = {
        "schema_version": "ATIF-v1.6",
        "agent": {"name": "oracle", "version": "1"},
        "steps": [{"step_id": 1, "source": "agent", "message": solution["answer"] or "Done."}],
    }
    Path(trajectory).write_text(json.dumps(said), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
