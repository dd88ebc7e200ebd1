"""The committed showcases are whole, and their recordings are of their committed steps."""

import re

import pytest

from harness.errors import HarnessError
from harness.guest.steps import VARIABLE, read_steps
from harness.showcases import Showcase, every_showcase, groups, named
from tests.support.showcases import calls_in, copy_of

SCRIPTED = [showcase for showcase in every_showcase() if (showcase.folder / "steps").exists()]
READS_BY_POST = re.compile(r'"query": "(query|\{)|"method": "[\w.-]*(get|read|search|count)"')
each_scripted = pytest.mark.parametrize("showcase", SCRIPTED, ids=lambda each: each.name)


@each_scripted
def test_the_recordings_are_of_the_steps(showcase):
    for recording in [
        showcase.capture,
        *showcase.folder.glob("casual.har.gz"),
        *showcase.folder.glob("probe-*.har.gz"),
    ]:
        steps = read_steps(showcase.folder / "steps" / f"{recording.name.partition('.')[0]}.steps")
        for step, (status, method, target, _) in zip(steps, calls_in(recording), strict=True):
            assert (step.status, step.method) == (status, method), step.place
            assert re.fullmatch(r"[^/?&]+".join(map(re.escape, VARIABLE.split(step.target)[::2])), target)


@each_scripted
def test_no_probe_repeats_a_write_that_is_learned_from(showcase):
    def writes(script):
        return {
            (step.method, step.target, step.body)
            for step in read_steps(script)
            if step.body not in (None, "{}") and step.status < 300 and not READS_BY_POST.search(step.body)
        }

    probes = sorted(showcase.folder.glob("steps/probe-*.steps"))
    assert len(probes) == len(showcase.probes) >= 3
    for probe in probes:
        assert writes(probe)
        for learned in showcase.folder.glob("steps/ca*.steps"):
            assert not writes(probe) & writes(learned)


@pytest.mark.parametrize("showcase", every_showcase(live=True), ids=lambda each: each.name)
def test_a_casual_recording_is_short_and_shows_each_write_once(showcase):
    calls = list(calls_in(showcase.casual))
    assert len(calls) <= 30
    assert all(status < 300 for status, *_ in calls)
    paths = [(method, target.partition("?")[0]) for _, method, target, _ in calls if method != "GET"]
    writes = [(method, path) for method, path in paths if not path.endswith(("/filter", "/count"))]
    assert len(writes) == len(set(writes)) >= 5


def test_every_application_is_in_one_group(tmp_path):
    grouped = sorted(name for names in groups().values() for name in names)
    assert grouped == [showcase.name for showcase in every_showcase()]
    with pytest.raises(HarnessError, match=r"groups\.toml must name newcomer in one group"):
        Showcase(tmp_path / "newcomer").group  # noqa: B018


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(HarnessError, match=r"with a live container is named 'vault'; there are: gitea, "):
        named("vault", live=True)


def test_a_misspelt_setting_is_named(tmp_path):
    showcase = copy_of("kinto", tmp_path)
    showcase.live_file.write_text(showcase.live_file.read_text().replace("ready =", "redy ="))
    with pytest.raises(HarnessError, match=r"live\.toml: .*redy"):
        showcase.live  # noqa: B018
