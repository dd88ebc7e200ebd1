"""Follow the manual as a reader would: run its code blocks in order, and look for the output it shows."""

import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from rea.serve.settings import AGENTENV_PORT, LOOPBACK
from tests.support.commands import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Setting up needs the package index, and `agent-env` needs Docker. Other checks run those.
ELSEWHERE = ("python3 -m venv", "agent-env", "echo 'mcp<2'")


class Reader:
    """A person at a terminal, in a folder that has the clone's showcases."""

    def __init__(self, folder, servers):
        (folder / "showcase").symlink_to(ROOT / "showcase")
        self.folder, self.servers, self.seen, self.commands = folder, servers, "", 0
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "no_proxy": "*"}

    def follow(self, language, block):
        if language == "text":
            assert block in self.seen
        elif language == "sh":
            for line in block.splitlines():
                if not line.startswith(ELSEWHERE):
                    self.type(line)
        elif saved_as := re.match(r"# (\w+\.py)\n", block):
            (self.folder / saved_as[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            self.type(f"python -c {shlex.quote(block)}")

    def type(self, line):
        self.commands += 1
        how = {"cwd": self.folder, "env": self.environment, "text": True, "stdout": subprocess.PIPE}
        if line.startswith("rea serve"):
            server = self.servers.enter_context(subprocess.Popen(shlex.split(line, comments=True), **how))
            self.servers.callback(server.terminate)
            self.seen = server.stdout.readline()
            assert self.seen.startswith("MCP"), line
            return
        done = subprocess.run(line, shell=True, timeout=300, **how)
        assert done.returncode == (1 if line.endswith("# exits with 1") else 0), f"{line}\n{done.stdout}"
        self.seen = done.stdout
        if moved := re.search(r"&& cd (\w+)$", line):
            self.folder /= moved[1]


def on_free_ports(text):
    with socket.create_server((LOOPBACK, 0)) as first, socket.create_server((LOOPBACK, 0)) as second:
        free = {str(AGENTENV_PORT + n): str(each.getsockname()[1]) for n, each in enumerate((first, second))}
    return re.sub("|".join(free), lambda port: free[port[0]], text)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/tutorial.md", "docs/python-api.md", "docs/bundles.md", "docs/trainers.md"]
)
def test_the_page_can_be_followed(page, tmp_path):
    with ExitStack() as servers:
        reader = Reader(tmp_path, servers)
        for language, block in BLOCK.findall(on_free_ports((ROOT / page).read_text(encoding="utf-8"))):
            reader.follow(language, block)
    assert reader.commands


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(
        r"^python3 .*/nox$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8")


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
