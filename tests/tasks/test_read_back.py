"""`--live` reads a row back by itself where the twin can no longer list it."""

import pytest

import rea
from rea.engine.environment import Environment
from rea.explore.trials.round import Round
from rea.tasks.generation.hard.listing import Listing
from tests.explore.test_trials import HARD, PAGED, WRITES
from tests.support import workshop
from tests.support.commands import run


@pytest.fixture
def shop(tmp_path):
    with workshop.running(tmp_path) as running:
        yield running


def test_a_write_with_no_effect_is_found_though_the_twin_has_lost_its_list(
    capsys, tmp_path, monkeypatch, shop
):
    read, play = Listing.read, Round.play

    def lost(pagers, source):
        return Listing(pagers, [], {}) if isinstance(source, Environment) else read(pagers, source)

    def play_without_lists(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(Listing, "read", lost)
            play(*arguments)

    monkeypatch.setattr(Round, "play", play_without_lists)
    shop.intercept = lambda request: (204, None) if request.method == "DELETE" else None
    source = workshop.record(tmp_path / "careful.har", (("GET /api/projects", None), *PAGED, *WRITES))
    live = (
        "--live",
        shop.url,
        "--header",
        f"X-Api-Key: {workshop.KEY}",
        "--allow-writes",
        "--reset",
        shop.reset,
    )
    ran = run(capsys, "tasks", source, "--out", tmp_path / "tasks", "--count", 20, *HARD, *live)
    tasks = [rea.load_task(path) for path in (tmp_path / "tasks").glob("*.json")]
    assert "dropped" in ran.err
    assert tasks
    assert not any("delete" in change for task in tasks for change in task.expect)
