import subprocess
import sys
import tomllib

import pytest

import rea
from tests.support.commands import ROOT, cards_har

PUBLIC = {
    "Answer",
    "BadInput",
    "Environment",
    "Grade",
    "OverLimit",
    "ReaError",
    "Refusal",
    "Task",
    "ToolSpec",
    "call_as_text",
    "generate_tasks",
    "grade",
    "grpo_arguments",
    "load",
    "load_task",
    "render_report",
    "run_on_ray",
    "tools_for",
}


def modules_after(program):
    listing = f"import sys\n{program}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_the_public_names_are_exactly_these():
    assert set(rea.__all__) == set(dir(rea)) == PUBLIC


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_each_public_name_exists_and_is_documented(name):
    assert getattr(rea, name).__doc__
    assert f"`rea.{name}" in (ROOT / "docs/python-api.md").read_text(encoding="utf-8")


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="lode"):
        _ = rea.lode


def test_the_version_is_the_distributions():
    assert rea.__version__ == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_importing_rea_imports_next_to_nothing():
    modules = modules_after("import rea")
    assert {name for name in modules if name.startswith("rea.")} == {"rea.errors", "rea.version"}
    assert "msgspec" not in modules


def test_inspecting_does_not_pay_for_serving(tmp_path):
    har = str(cards_har(tmp_path / "cards.har"))
    modules = modules_after(f"from rea.cli.app import main; assert main(['inspect', {har!r}]) == 0")
    assert "rea.learn.analysis" in modules
    assert not modules & {"mcp", "starlette", "uvicorn", "httpx", "jinja2", "playwright"}
