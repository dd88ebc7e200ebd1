"""Images without a registry: packages are fetched on the host, and builds have no network.

An image's tag is a digest of all that went into it, so a second run builds nothing.
"""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from docker.errors import ImageNotFound

from harness import programs
from harness.containers import CACHE_LABEL, RUN_LABEL, DockerRun, last_words
from harness.errors import HarnessError
from harness.progress import step
from harness.showcases import Packages, Showcase

GUEST = Path(__file__).with_name("guest")
DEBIAN_RELEASE, PYTHON_VERSION = "bookworm", "3.11"
BASE_PACKAGES = ("libstdc++6", "passwd", "python3", "python3-venv")
UNREAD_FOLDERS = (
    "/usr/share/locale",
    "/usr/share/man",
)  # Not doc/: some packages look there as they install.
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

# Like the public Python images, the base has `python` and a `pip` that may install.
MAKE_PYTHON = 'chroot "$1" python3 -m venv /opt/python'
ADD_CONDA = "cp -a /context/conda /opt/conda"
ADD_WHEELS = "pip install --quiet --no-index --no-deps /context/wheels/*"
SET_UP = "cp -r /context /opt/showcase; chmod -R a+rX /opt/showcase; cd /opt/showcase; sh -e setup.sh"
BUILD_SECONDS = 1200


@dataclass(frozen=True)
class Images:
    docker: DockerRun
    base_image: str | None = None
    """A Debian image with Python 3.11 and pip, for those who have a registry."""

    def base(self) -> str:
        if self.base_image is None:
            return self.debian(())
        if not self._has(self.base_image):
            with step(f"Pulling {self.base_image}"):
                self.docker.client.images.pull(self.base_image)
        return self.base_image

    def debian(self, packages: Sequence[str]) -> str:
        """Debian with Python and the packages, bootstrapped on the host."""
        options = [
            "--variant=essential",
            f"--include={','.join(sorted({*BASE_PACKAGES, *packages}))}",
            f"--customize-hook={MAKE_PYTHON}",
            *(f"--dpkgopt=path-exclude={folder}/*" for folder in UNREAD_FOLDERS),
            DEBIAN_RELEASE,
        ]
        changes = [f"ENV PATH=/opt/python/bin:{SYSTEM_PATH}", "ENV LANG=C.UTF-8", f"LABEL {CACHE_LABEL}=1"]

        def bootstrap(tag: str, scratch: Path) -> None:
            archive = scratch / "root.tar"
            programs.run("mmdebstrap", *_apt_options(), *options, archive)
            repository, version = tag.split(":")
            self.docker.client.api.import_image_from_file(str(archive), repository, version, changes=changes)

        return self._cached("debian", [*options, *changes], bootstrap)

    def with_packages(self, name: str, packages: Packages, requirements: Path) -> str:
        """The base with the packages, and with the wheels of the requirements file if there is one."""
        base = self.debian(packages.debian) if packages.debian else self.base()
        pins = requirements.read_text(encoding="utf-8") if requirements.exists() else ""
        if not packages.conda and not pins:
            return base
        script = "\n".join([ADD_CONDA] * bool(packages.conda) + [ADD_WHEELS] * bool(pins))

        def install(tag: str, context: Path) -> None:
            if packages.conda:
                fetch_conda(packages.conda, context / "conda", "--relocate-prefix=/opt/conda")
            if pins:
                _fetch_wheels(requirements, context / "wheels")
            self._derive(base, tag, script, context)

        return self._cached(f"{name}-packages", [self._id(base), script, *packages.conda, pins], install)

    def application(self, showcase: Showcase) -> str:
        """The showcase's application, with its `image/` folder at /opt/showcase and its `setup.sh` run."""
        folder = showcase.folder / "image"
        base = self.with_packages(showcase.name, showcase.live.packages, folder / "requirements.txt")
        own = sorted(path for path in folder.iterdir() if path.is_file())
        files = [*own, showcase.live_file, GUEST / "steps.py", GUEST / "relay.py"]

        def set_up(tag: str, context: Path) -> None:
            for path in files:
                shutil.copyfile(path, context / path.name)
            self._derive(base, tag, SET_UP, context)

        contents = (part for path in files for part in (path.name, path.read_bytes().hex()))
        return self._cached(showcase.name, [self._id(base), SET_UP, *contents], set_up)

    def for_this_run(self, image: str) -> str:
        """The image with the run's label, which all that others build on it or start from it inherits."""

        def label(tag: str, context: Path) -> None:
            self._derive(image, tag, "true", context, keep=False)

        return self._cached("run", [self._id(image), self.docker.id], label)

    def _derive(self, base: str, tag: str, script: str, context: Path, *, keep: bool = True) -> None:
        """Run the script on the base and commit once: without overlay2, each layer walks every file."""
        command, mounts = ["sh", "-ec", script], [f"{context}:/context:ro"]
        with self.docker.container(
            base, command, user="root", hostname="localhost", volumes=mounts
        ) as builder:
            if status := builder.wait(timeout=BUILD_SECONDS)["StatusCode"]:
                raise HarnessError(f"the build of {tag} exited with {status}:\n{last_words(builder)}")
            labels = [f"LABEL {CACHE_LABEL}=1 {RUN_LABEL}=none"] if keep else []
            repository, version = tag.split(":")
            builder.commit(repository, version, changes="\n".join(['CMD ["sh"]', *labels]))

    def _cached(self, name: str, inputs: Iterable[str], make: Callable[[str, Path], None]) -> str:
        digest = hashlib.sha256("\0".join(inputs).encode()).hexdigest()
        tag = f"rea-harness/{name}:{digest[:16]}"
        if not self._has(tag):
            with step(f"Building {tag}"), tempfile.TemporaryDirectory(prefix="rea-image-") as scratch:
                make(tag, Path(scratch))
        return tag

    def _has(self, tag: str) -> bool:
        try:
            self._id(tag)
        except ImageNotFound:
            return False
        return True

    def _id(self, tag: str) -> str:
        return str(self.docker.client.images.get(tag).id)


def fetch_conda(packages: Sequence[str], prefix: Path, *options: str) -> None:
    create = ("micromamba", "create", "--yes", "--quiet", "--always-copy", "--channel=conda-forge")
    programs.run(*create, f"--prefix={prefix}", *options, *packages)


def _fetch_wheels(requirements: Path, folder: Path) -> None:
    """A package that is published only as source is built here, and so must be pure Python."""
    pip, options = (sys.executable, "-m", "pip"), ("--quiet", "--no-deps")
    wanted = (f"--python-version={PYTHON_VERSION}", "-r", requirements)
    programs.run(*pip, "download", *options, *wanted, f"--dest={folder}")
    for source in list(folder.glob("*.tar.gz")):
        programs.run(*pip, "wheel", *options, f"--wheel-dir={folder}", source)
        source.unlink()


def _apt_options() -> list[str]:
    """Judge a mirror's dates as this machine's apt does, which may be set up for a snapshot."""
    settings = programs.run("apt-config", "dump", "Acquire::Check-Valid-Until", "Acquire::Check-Date")
    return [f"--aptopt={line}" for line in ['Acquire::Retries "3";', *settings.splitlines()]]
