import os
import re
import socket
import subprocess
import sys

from rea.serve.settings import LOOPBACK
from tests.support.commands import GITEA, ROOT


def test_the_demo_changes_resets_and_grades(tmp_path):
    with socket.socket() as proxy:  # It accepts nothing, so the demo must not try it.
        proxy.bind((LOOPBACK, 0))
        proxied = os.environ | {"http_proxy": f"http://{LOOPBACK}:{proxy.getsockname()[1]}", "no_proxy": ""}
        command = [sys.executable, "-m", "rea", "demo"]
        done = subprocess.run(command, cwd=tmp_path, env=proxied, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    before, changed, after = (set(line.split(", ")) for line in re.findall(r"-> (.*, .*)", done.stdout))
    assert (changed - before, before - changed) == ({"security", "defect"}, {"bug", "performance"})
    assert after == before
    assert re.findall(r"(\w+ed) \S+/labels/", done.stdout) == ["created", "deleted", "updated"]
    assert "0 changes left" in done.stdout
    assert re.findall(r"score (\d)", done.stdout) == ["0", "1"]
    assert list(tmp_path.iterdir()) == []


def test_the_packaged_recording_is_the_showcases():
    packaged = ROOT / "rea/cli/demo_files/capture.har.gz"
    assert packaged.read_bytes() == GITEA.read_bytes(), f"recorded anew? Then: cp {GITEA} {packaged}"
