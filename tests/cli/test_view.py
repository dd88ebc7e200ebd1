import json
import shutil

import pytest

from tests.support.commands import cards_har, refusal, run


@pytest.fixture
def har(tmp_path):
    return cards_har(tmp_path / "cards.har")


def view(capsys, *arguments):
    ran = run(capsys, "view", *arguments)
    assert (ran.status, ran.err) == (0, "")
    return json.loads(ran.out)


def test_each_kind_shows_its_step_of_the_analysis(har, capsys):
    capture, manifest, state = (
        view(capsys, kind, har) for kind in ("capture", "environment-manifest", "environment-state")
    )
    assert (capture["basis"], len(capture["normalized_result"]["records"])) == ("observed", 12)
    assert "get_cards_by_id" in [tool["name"] for tool in manifest["normalized_result"]["tools"]]
    assert state["basis"] == "inferred"
    assert [entity["id"] for entity in state["normalized_result"]["entities"]] == ["1", "2"]


def test_evidence_depends_on_neither_the_place_nor_a_saved_step(har, tmp_path, capsys):
    moved = shutil.copy(har, tmp_path / "elsewhere.json")
    saved = tmp_path / "capture.json"
    saved.write_text(run(capsys, "view", "capture", har).out)
    first, *others = (view(capsys, "environment-state", source) for source in (har, moved, saved))
    assert others == [first, first]


def test_learning_options_reach_the_view(har, capsys):
    options = [], ["--rules", "core"], ["--template-rule", "none"], ["--template-rule", "opaque-token"]
    assert len({view(capsys, "environment-state", har, *each)["evidence_id"] for each in options}) == 4


def test_a_secret_is_gone_from_the_output(tmp_path, capsys):
    har = cards_har(tmp_path / "a.har", title="-open sesame")
    assert "open sesame" in run(capsys, "view", "capture", har).out
    ran = run(capsys, "view", "capture", har, "--secret", "-open sesame")
    assert ran.status == 0
    assert "open sesame" not in ran.out


def test_control_characters_are_escaped_and_kept(tmp_path, capsys):
    title = "\x9b2J \u202e \x7f"
    ran = run(capsys, "view", "environment-state", cards_har(tmp_path / "a.har", title=title))
    assert not {"\x9b", "\u202e", "\x7f"} & set(ran.out)
    assert json.loads(ran.out)["normalized_result"]["entities"][0]["fields"]["title"] == title


def test_a_view_cannot_be_a_parent(har, tmp_path, capsys):
    saved = tmp_path / "state.json"
    saved.write_text(run(capsys, "view", "environment-state", har).out)
    assert "neither a HAR nor" in refusal(capsys, "view", "environment-manifest", saved)
