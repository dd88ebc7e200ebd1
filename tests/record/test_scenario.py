import json
import os
import re
import shutil
from pathlib import Path

import jsonschema
import pytest

from rea.errors import BadInput
from rea.record.browser import capture_browser_scenario
from rea.record.scenario import SCHEMA, filled_json, parse_scenario
from tests.support.notebook import KEY, notebook

DOCS = Path(__file__).parents[2] / "docs"
GOTO = {"action": "goto", "url": "/"}


def scenario(*steps, **members):
    return {"version": 1, "base_url": "http://app.test", "steps": list(steps), **members}


def test_the_published_schema_is_current_and_accepts_the_documented_example():
    assert json.loads((DOCS / "scenario.schema.json").read_text()) == SCHEMA
    example = json.loads(re.search(r"```json\n(.*?)```", (DOCS / "recording.md").read_text(), re.DOTALL)[1])
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    jsonschema.validate(example, SCHEMA)
    assert len(parse_scenario(example).steps) == len(example["steps"])


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ({"action": "hover", "selector": "a"}, "hover"),
        ({"action": "fill", "selector": "a"}, "`value`"),
        ({"action": "click", "selector": "a", "twice": True}, "`twice`"),
        ({"action": "request", "url": "/", "save": {"id": "id"}}, "save"),
        ({"action": "wait", "ms": 0}, "ms"),
    ],
)
def test_the_schema_and_the_reader_refuse_alike_and_the_error_names_the_step(step, fault):
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(scenario(GOTO, step))
    with pytest.raises(BadInput, match=f"step 2 .*{fault}"):
        parse_scenario(scenario(GOTO, step))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (scenario({"action": "wait"}), "step 1 .*one of"),
        (
            scenario({"action": "request", "url": "/${id}", "save": {"id": "/id"}}),
            r"step 1 \(request\): \${id}",
        ),
        (scenario({"action": "goto", "url": "/${HOME}"}), "not in `secrets`"),
        (scenario(GOTO, secrets=["REA_TEST_UNSET"]), "REA_TEST_UNSET has no value"),
        (scenario(GOTO, version=2), "upgrade rea"),
        ([], "Expected `object`"),
    ],
)
def test_faults_are_found_before_a_browser_starts(document, message):
    with pytest.raises(BadInput, match=message):
        capture_browser_scenario(document)


@pytest.mark.skipif(Path("/opt/google/chrome").exists(), reason="an installed Chrome is always found")
def test_a_missing_chromium_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(BadInput, match="playwright install chromium"):
        capture_browser_scenario(scenario(GOTO))


@pytest.mark.browser
def test_the_chromium_that_playwright_installed_is_found(monkeypatch, tmp_path):
    from playwright.sync_api import sync_playwright

    assert shutil.which("chromium"), "this test needs Debian's chromium on PATH"
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with sync_playwright() as playwright:
        installed = Path(playwright.chromium.executable_path)
    installed.parent.mkdir(parents=True)
    installed.write_text(f'#!/bin/sh\nPATH={os.defpath} exec {shutil.which("chromium")} "$@"\n')
    installed.chmod(0o755)
    monkeypatch.setenv("PATH", "")
    with notebook() as application:
        step = {"action": "request", "url": "/api/notes", "headers": {"x-api-key": KEY}}
        evidence = capture_browser_scenario({"version": 1, "base_url": application.url, "steps": [step]})
    assert [record["status"] for record in evidence.normalized_result["records"]] == [200]


def test_a_saved_value_keeps_its_type_when_it_stands_alone():
    assert filled_json({"a": ["${id}", "#${id}", "$${id}"]}, {"id": 7}) == {"a": [7, "#7", "${id}"]}
