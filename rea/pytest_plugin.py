"""The `rea_episode` fixture.

pytest imports this in every project that installs rea, so it stays light and loads in old pytests too.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

import rea

_Learned = dict[tuple[tuple[Path, ...], str], "rea.Environment"]


@dataclass(frozen=True)
class Episode:
    """One test's own copy of a twin, and where it is served."""

    twin: rea.Environment
    url: str
    mcp_url: str
    rest_url: str


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rea_source", "the recording, model or bundle behind the rea_episode fixture")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "rea(source, **options): what rea_episode serves here; the options are those of rea.load"
    )


@pytest.fixture(scope="session")
def _rea_learned() -> _Learned:
    return {}


@pytest.fixture
def rea_episode(request: pytest.FixtureRequest, _rea_learned: _Learned) -> Iterator[Episode]:
    """A twin in its learned state, for this test alone: `.rest_url`, `.mcp_url`, `.url` and `.twin`."""
    from rea.serve.server import in_background

    twin = _twin(request, _rea_learned).fork()
    with in_background(twin) as served:
        yield Episode(twin, served.url, served.mcp_url, served.rest_url)


def _twin(request: pytest.FixtureRequest, learned: _Learned) -> rea.Environment:
    """Each source is learned once a run. A relative path starts at pytest's root folder."""
    config, marker = request.config, request.node.get_closest_marker("rea")
    options = dict(marker.kwargs) if marker else {}
    source = marker.args[0] if marker and marker.args else options.pop("source", config.getini("rea_source"))
    if not source:
        problem = "rea_episode needs a source: set rea_source, or mark the test @pytest.mark.rea(SOURCE)"
        pytest.fail(problem, pytrace=False)
    names = source if isinstance(source, list | tuple) else [source]
    key = tuple(config.rootpath / name for name in names), repr(sorted(options.items()))
    if key not in learned:
        try:
            learned[key] = rea.load(key[0], **options)
        except rea.BadInput as error:
            raise pytest.fail.Exception(f"rea: {error}", pytrace=False) from None
    return learned[key]
