"""A tool loop with the SDKs of the model APIs."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import anthropic.types
import openai.types.chat
import openai.types.responses
import pytest
from pydantic import TypeAdapter

import rea
from tests.support.commands import GITEA, ROOT
from tests.support.tracker import tracker
from tests.support.world_tasks import write_world_tasks


@pytest.mark.parametrize(
    ("api", "shape"),
    [
        ("anthropic", anthropic.types.ToolParam),
        ("openai", openai.types.chat.ChatCompletionFunctionToolParam),
        ("openai-responses", openai.types.responses.FunctionToolParam),
    ],
)
def test_the_sdk_knows_every_member_and_misses_none(api, shape):
    twin = rea.load(GITEA)
    tools = rea.tools_for(twin, api)
    assert len(tools) == len(twin.tools)
    assert TypeAdapter(list[shape]).validate_python(tools) == tools


def test_the_documented_loop_with_the_real_client(tmp_path):
    task = write_world_tasks(tmp_path)[2]["both"]
    page = (ROOT / "docs/trainers.md").read_text(encoding="utf-8")
    loop = {}
    exec(re.search(r"# loop\.py\n(.*?)```", page, re.DOTALL)[1], loop)

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            message = {"role": "assistant", "content": task.reference_answer}
            if remaining := task.reference[sum(each["role"] == "tool" for each in messages) :]:
                function = {"name": remaining[0].tool, "arguments": json.dumps(remaining[0].arguments)}
                message |= {
                    "content": None,
                    "tool_calls": [{"id": "1", "type": "function", "function": function}],
                }
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        direct = openai.DefaultHttpxClient(trust_env=False)
        url = f"http://127.0.0.1:{server.server_port}"
        grade = loop["play"](
            openai.OpenAI(api_key="unused", base_url=url, http_client=direct), "m", tracker(), task
        )
        server.shutdown()
    assert grade.score == 1
