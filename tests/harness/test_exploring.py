import json
import shutil

import pytest

from harness import exploring, snapshots
from harness.errors import HarnessError
from harness.results import Result
from harness.showcases import named
from tests.support.showcases import copy_of, read_har


def measured(name, twin):
    figure = {"after": {"steps": 40, "right": 30, "wrong": 1}}
    (twin / "exploration.json").write_text(json.dumps({"figure": figure | {"before": {}, "recordings": ""}}))
    result = Result(named(name))
    exploring.measure(result, twin)
    return result


def test_a_twin_that_exploring_did_not_improve_scores_as_the_casual_recording(tmp_path):
    shutil.copy(named("kinto").casual, tmp_path / "001.har.gz")
    figures = measured("kinto", tmp_path).figures
    assert figures["explored_right_percent"] == figures["casual_right_percent"]
    assert figures["explored_right_percent"] < figures["careful_right_percent"]
    assert figures["closing_figure_percent"] == 75


def test_the_day_of_an_exploration_does_not_change_its_score(tmp_path):
    """A new bill shows the day on which it was made."""
    har = read_har(named("ihatemoney").capture)
    for entry in har["log"]["entries"]:
        entry["startedDateTime"] = entry["startedDateTime"].replace("2026-12-25", "2027-03-09")
    later = {"log": har["log"] | {"entries": [har["log"]["entries"][0]]}}
    shutil.copy(named("ihatemoney").capture, tmp_path / "001.har.gz")
    (tmp_path / "002.har").write_text(json.dumps(later))
    figures = measured("ihatemoney", tmp_path).figures
    assert figures["explored_right_percent"] == figures["careful_right_percent"]


@pytest.mark.parametrize(("right", "wrong"), [(79, 2), (90, 8)])
def test_a_floor_allows_its_margins_and_no_more(tmp_path, right, wrong):
    def counts(right, wrong):
        return {"steps": 100, "explored_right": right, "explored_wrong": wrong}

    showcase = copy_of("kinto", tmp_path)
    snapshots.write(showcase.floor_file, exploring.floor_below(counts(90, 2)))
    exploring.require_floor(showcase, counts(80, 7))
    with pytest.raises(HarnessError, match=r"asks for at least 80% and at most 7%"):
        exploring.require_floor(showcase, counts(right, wrong))


def test_exploring_may_not_lower_a_careful_recording():
    exploring.require_no_worse_than_careful({"careful_right": 70, "explored_right": 70})
    with pytest.raises(HarnessError, match="right on 70 steps, and after exploring is on 69"):
        exploring.require_no_worse_than_careful({"careful_right": 70, "explored_right": 69})
