import pytest

from tests.support import workshop
from tests.support.commands import run


@pytest.fixture
def shop(tmp_path):
    with workshop.running(tmp_path) as running:
        yield running


@pytest.fixture
def twin(tmp_path):
    return tmp_path / "twin"


@pytest.fixture
def explore(capsys, tmp_path, shop, twin):
    """Explore the shop from a casual recording, which may have more calls."""

    def explore(*options, more=(), source=None, calls=300):
        source = source or workshop.record(tmp_path / "casual.har", (*workshop.CASUAL, *more))
        login = ("--header", f"X-Api-Key: {workshop.KEY}")
        usual = ("--live", shop.url, "--allow-writes", "--out", twin, "--max-calls", calls)
        ran = run(capsys, "explore", source, *usual, *login, *options)
        assert "a fault in rea" not in ran.err
        return ran

    return explore
