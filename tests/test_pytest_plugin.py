"""The fixture, as another project's tests meet it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.serving import write_cards

THEIR_TESTS = """
import httpx, pytest

def ask(method, url):
    return httpx.request(method, url, trust_env=False)

@pytest.mark.parametrize("again", range(2))
def test_each_starts_anew(rea_episode, again):
    assert ask("DELETE", rea_episode.rest_url + "/api/cards/1").status_code == 204
    assert [card["id"] for card in rea_episode.twin.call("get_cards").body] == [2]
    assert ask("GET", rea_episode.url + "/.well-known/agent-env.json").status_code == 200
    assert rea_episode.mcp_url == rea_episode.url + "/mcp"

@pytest.mark.rea("cards.har", replay_only=True)
def test_the_marker_chooses(rea_episode):
    assert ask("GET", rea_episode.rest_url + "/api/cards").headers["Rea-Source"] == "recording"
"""


def run_pytest(folder, settings=""):
    write_cards(folder / "cards.har")
    (folder / "pytest.ini").write_text(f"[pytest]\n{settings}")
    (folder / "test_theirs.py").write_text(THEIR_TESTS)
    command = [sys.executable, "-m", "pytest", "-q", "--strict-markers", "-W", "error", str(folder)]
    return subprocess.run(command, cwd=folder.parent, capture_output=True, text=True).stdout


def test_each_test_gets_its_own_episode_and_urls(tmp_path):
    assert "3 passed in" in run_pytest(tmp_path, "rea_source = cards.har")


def test_a_test_without_a_source_is_told_how_to_name_one(tmp_path):
    output = run_pytest(tmp_path)
    assert "1 passed, 2 errors" in output
    assert "set rea_source, or mark the test" in output


@pytest.mark.packaging
def test_it_works_in_pytest_6(tmp_path, monkeypatch):
    old = tmp_path / "old"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--target", old, "pytest==6.2.5"], check=True
    )
    monkeypatch.setenv("PYTHONPATH", f"{old}:{Path(__file__).parents[1]}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # the other plugins need a later pytest
    output = run_pytest(
        tmp_path, "rea_source = cards.har\nnorecursedirs = old\naddopts = -v -p rea.pytest_plugin"
    )
    assert "pytest-6.2.5" in output and "3 passed in" in output
