import json
from xml.etree import ElementTree

import pytest

from harness.reports import table, write_reports
from harness.results import Result, require
from harness.showcases import named

HOSTILE = "<script>alert(1)</script> \x1b[2J\nsecond line"


@pytest.fixture
def results():
    good = Result(named("gitea"), figures={"agent_score": 1.0, "live_agreement": 87.5})
    with good.check("live"):
        pass
    bad = Result(named("kinto"), figures={"agent_score": 0.0, "live_agreement": None})
    with bad.check("agentenv"):
        require(False, HOSTILE)
    with bad.check("sealed"):
        pass
    return [good, bad]


def test_a_failure_reaches_every_report(results, tmp_path):
    write_reports(tmp_path, "acceptance", results, seed=4)

    report = json.loads((tmp_path / "acceptance.json").read_bytes())
    assert (report["seed"], report["passed"]) == (4, False)
    assert report["apps"] == [
        {"name": "gitea", "agent_score": 1, "live_agreement": 87.5, "failures": {}},
        {"name": "kinto", "agent_score": 0, "live_agreement": None, "failures": {"agentenv": HOSTILE}},
    ]
    cases = ElementTree.parse(tmp_path / "acceptance.xml").iter("testcase")
    assert [(case.get("name"), len(case)) for case in cases] == [("live", 0), ("agentenv", 1), ("sealed", 0)]
    assert "failed: agentenv" in (tmp_path / "acceptance.html").read_text(encoding="utf-8")


def test_the_table_is_markdown_and_ends_with_a_count(results):
    assert table(results).splitlines() == [
        "| application | agent score | live agreement | verdict          |",
        "| ----------- | ----------- | -------------- | ---------------- |",
        "| gitea       | 1           | 87.5           | passed           |",
        "| kinto       | 0           | -              | failed: agentenv |",
        "",
        "2 passed, 1 failed",
    ]
