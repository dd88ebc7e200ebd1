"""The project's checks. Plain `nox` needs neither Docker nor a browser; `nox --list` shows the rest."""

import json
import re
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.error_on_external_run = True

PROJECT = nox.project.load_toml("pyproject.toml")
MCP_1, MCP_2 = "mcp<2", "mcp>=2"
PLAIN_TESTS = "not browser and not docker and not packaging"
TRAINERS = "tests/trainers/packages"
SPEAKS_MCP = re.compile(r"^\s*(from|import) (mcp|rea\.serve|tests\.support\.\w*(mcp|serv))", re.MULTILINE)


def install(session: nox.Session, *groups: str, extras: str = "", mcp: str = MCP_1) -> None:
    """Install this checkout, editable, with the named dependency groups."""
    tools = nox.project.dependency_groups(PROJECT, *groups)
    checkout = f".[{extras}]" if extras else "."
    session.install("--constraint", "constraints.txt", "--editable", checkout, mcp, *tools)


def pytest(session: nox.Session, marks: str, *arguments: str) -> None:
    report = f"--junitxml=reports/{session.name}.xml"
    session.run("pytest", "-m", marks, "-ra", report, *arguments)


def lend_other_mcp(session: nox.Session, mcp: str) -> None:
    """Put the other major version in a folder, for the test that crosses client and server."""
    folder = Path(session.virtualenv.location, "other-mcp").resolve()
    if not folder.exists():
        session.install("--target", str(folder), mcp)
    session.env["REA_OTHER_MCP"] = str(folder)


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff, mypy and import-linter."""
    install(session, "lint", "test", "harness", extras="browser,ray")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests that need only Python, with mcp 1.x."""
    install(session, "test", "harness", extras="browser,ray")
    lend_other_mcp(session, MCP_2)
    pytest(session, PLAIN_TESTS, *(session.posargs or ["--numprocesses=auto"]))


@nox.session
def tests_mcp2(session: nox.Session) -> None:
    """Run the tests that speak MCP again, with mcp 2.x."""
    install(session, "test", "harness", extras="browser", mcp=MCP_2)
    lend_other_mcp(session, MCP_1)
    every = sorted(Path("tests").rglob("test_*.py"))
    chosen = [str(path) for path in every if SPEAKS_MCP.search(path.read_text(encoding="utf-8"))]
    pytest(session, PLAIN_TESTS, *(session.posargs or ["--numprocesses=auto", *chosen]))


@nox.session
def showcase(session: nox.Session) -> None:
    """Hold every application to its committed census. `-- --update` rewrites the census."""
    install(session, "harness")
    session.run("python", "-m", "harness", "showcase", *session.posargs)


@nox.session(default=False)
def browser(session: nox.Session) -> None:
    """Run the tests that need Chromium."""
    install(session, "test", "harness", extras="browser")
    pytest(session, "browser", *session.posargs)


@nox.session(default=False)
def docker(session: nox.Session) -> None:
    """Run the tests that need Docker."""
    install(session, "test", "harness", "agentenv", extras="browser")
    pytest(session, "docker", *session.posargs)


@nox.session(default=False)
def packaging(session: nox.Session) -> None:
    """Run the tests that build the wheel and install it outside the checkout."""
    install(session, "test", "harness", extras="browser")
    pytest(session, "packaging", *session.posargs)


@nox.session(default=False)
def inspect_ai(session: nox.Session) -> None:
    """Test the Inspect AI task, and a tool loop with the SDKs of OpenAI and Anthropic."""
    install(session, "trainer-test", extras="inspect", mcp="mcp")
    session.install("anthropic", "openai")
    pytest(session, "", f"{TRAINERS}/test_inspect_ai.py", f"{TRAINERS}/test_model_apis.py", *session.posargs)


@nox.session(default=False)
def trl(session: nox.Session) -> None:
    """Train a tiny model with TRL."""
    install(session, "trainer-test", extras="trl")
    session.env.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")
    pytest(session, "", f"{TRAINERS}/test_trl.py", *session.posargs)


@nox.session(default=False, venv_backend="micromamba", python="3.12", venv_params=["--channel=conda-forge"])
def harbor(session: nox.Session) -> None:
    """Play an exported task with Harbor in Docker. Harbor needs Python 3.12 and Docker's Compose plugin."""
    session.conda_install("docker-compose=5.5.1", channel="conda-forge")
    config = Path(session.create_tmp()).resolve()
    (config / "config.json").write_text(json.dumps({"cliPluginsExtraDirs": [session.bin]}), encoding="utf-8")
    session.env["DOCKER_CONFIG"] = str(config)
    install(session, "trainer-test", "harness", mcp=MCP_2)
    session.install("harbor")
    pytest(session, "", f"{TRAINERS}/test_harbor.py", *session.posargs)


@nox.session(default=False)
def acceptance(session: nox.Session) -> None:
    """Prove a twin in AgentEnv, in a sealed container and against its live application."""
    install(session, "harness", "agentenv")
    session.run("python", "-m", "harness", "acceptance", *session.posargs)


@nox.session(default=False)
def explore(session: nox.Session) -> None:
    """Explore a casual recording in its application's container, and hold the twin to its floor."""
    install(session, "harness")
    session.run("python", "-m", "harness", "explore", *session.posargs)


@nox.session(default=False)
def tasks(session: nox.Session) -> None:
    """Measure every application's hard tasks. `-- --live` tries them in its container."""
    install(session, "harness")
    session.run("python", "-m", "harness", "tasks", *session.posargs)


@nox.session(default=False)
def record(session: nox.Session) -> None:
    """Record a showcase's capture and probes from its live application: `-- NAME`."""
    install(session, "harness")
    session.run("python", "-m", "harness", "record", *session.posargs)


@nox.session(default=False)
def record_native(session: nox.Session) -> None:
    """Record an application that runs without Docker: `-- showcase/NAME`."""
    install(session, "harness")
    session.run("python", "-m", "harness.native", *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Run the benchmarks."""
    install(session, "harness", "bench", extras="ray")
    session.run("python", "-m", "harness.bench", *session.posargs)
