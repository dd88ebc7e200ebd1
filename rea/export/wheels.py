"""Download an image's requirements now, so that its build needs no network."""

import importlib.util
import logging
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rea.errors import BadInput

_log = logging.getLogger(__name__)
_NEWEST_GLIBC = 36  # Debian 12
# An image is often built elsewhere than it was exported, and pip takes the wheels that fit there.
_ARCHITECTURES = ("x86_64", "aarch64")


def python_of(base_image: str) -> str:
    """The Python version that an image's name shows, or else the running one."""
    named = re.search(r"python:?(3\.\d+)", base_image)
    return named[1] if named else "{}.{}".format(*sys.version_info)


def download(requirements: Path, python: str) -> dict[str, bytes]:
    """Linux wheels for amd64 and arm64, by file name, from the index that pip is set to use."""
    tags = [*(f"manylinux_2_{minor}" for minor in range(_NEWEST_GLIBC, 4, -1)), "manylinux2014"]
    with tempfile.TemporaryDirectory() as folder:
        for architecture in _ARCHITECTURES:
            _log.info("downloading wheels for %s", architecture)
            command = [*_pip(), "download", "--quiet", "--no-input", "--no-deps", "--only-binary=:all:"]
            command += [f"--python-version={python}", *(f"--platform={tag}_{architecture}" for tag in tags)]
            command += ["--requirement", str(requirements), "--dest", folder]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if done.returncode:
                *_, cause = ["", *done.stderr.decode(errors="replace").strip().splitlines()]
                problem = f"pip could not download wheels for Python {python} on {architecture}: {cause}"
                raise BadInput(problem, "wheels_unavailable")
        return {wheel.name: wheel.read_bytes() for wheel in sorted(Path(folder).iterdir())}


def _pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    # Environments made by uv or pipx have no pip of their own.
    if found := shutil.which("pip3") or shutil.which("pip"):
        return [found]
    raise BadInput("vendoring wheels needs pip, and none is installed or on PATH", "wheels_unavailable")
