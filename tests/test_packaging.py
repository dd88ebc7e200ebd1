"""rea as people install it: from a wheel and from a Git URL, away from the checkout."""

import os
import re
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.support.commands import GITEA, ROOT, files_in, run

pytestmark = pytest.mark.packaging


def output_of(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def installed(requirement, folder):
    """The `bin` folder of a new environment that holds the requirement and nothing else."""
    venv.create(folder / "venv", with_pip=True)
    output_of(folder / "venv/bin/pip", "install", "--quiet", "--no-compile", requirement, cwd=folder)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, which is thereby shown to be whole."""
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    [built] = folder.glob("rea_env-*.whl")
    return built


def test_the_wheel_holds_only_the_product_and_its_licence(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"rea"}
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)


def test_the_wheel_runs_the_demo_and_exports_what_the_checkout_does(wheel, tmp_path, capsys):
    programs = installed(wheel, tmp_path)
    assert "score 1" in output_of(programs / "rea", "demo", cwd=tmp_path)
    output_of(programs / "rea", "inspect", GITEA, "--html", "report.html", cwd=tmp_path)
    output_of(programs / "rea", "export", GITEA, "installed", cwd=tmp_path)
    assert run(capsys, "export", GITEA, tmp_path / "checkout").status == 0
    assert files_in(tmp_path / "installed") == files_in(tmp_path / "checkout")


def test_an_install_from_git_runs_the_demo(tmp_path):
    programs = installed(f"git+{ROOT.as_uri()}", tmp_path)
    assert "score 1" in output_of(programs / "rea", "demo", cwd=tmp_path)


def test_vendored_wheels_are_all_that_a_bundle_needs(tmp_path, capsys):
    python = "python:{}.{}".format(*sys.version_info)
    assert (
        run(capsys, "export", GITEA, tmp_path / "out", "--vendor-wheels", "--base-image", python).status == 0
    )
    context = tmp_path / "out/envs/twin"
    for architecture in "x86_64", "aarch64":
        assert list(context.glob(f"wheels/msgspec-*_{architecture}.whl"))
    offline = ["--no-deps", "--no-index", "--find-links", context / "wheels", "--no-compile"]
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv/bin"
    output_of(programs / "pip", "install", *offline, "--requirement", "requirements.txt", cwd=context)
    output_of(programs / "pip", "check", cwd=context)
    assert "--rest-port" in output_of(programs / "python", "-m", "rea", "serve", "--help", cwd=context)
    assert "writes served" in output_of(programs / "python", "-m", "rea", "inspect", ".", cwd=context)


def test_the_readmes_demo_command_works_in_a_fresh_clone(tmp_path):
    output_of("git", "clone", "--quiet", ROOT, "clone", cwd=tmp_path)
    readme = (tmp_path / "clone/README.md").read_text(encoding="utf-8")
    [command] = re.findall(r"^python3 .* demo$", readme, re.MULTILINE)
    assert "score 1" in output_of("sh", "-c", command, cwd=tmp_path / "clone")
