from harness.__main__ import main
from tests.support.showcases import copy_of, forget_deletes


def test_lost_agreement_fails_with_a_diff_and_changes_no_file(tmp_path, capsys):
    application, survey = copy_of("kinto", tmp_path), ["survey", "--folder", str(tmp_path)]
    assert main([*survey, "--update"]) == main(survey) == 0
    assert "kinto" in capsys.readouterr().out
    committed = (tmp_path / "agreement.json").read_bytes()

    forget_deletes(application)
    assert main(survey) == 1
    assert '\n-    "agree": ' in capsys.readouterr().err
    assert (tmp_path / "agreement.json").read_bytes() == committed
