"""The Docker build context that serves a model. It holds rea's own code, which no index provides."""

import re
from pathlib import Path

from rea.errors import BadInput
from rea.export import rendering, wheels

DEFAULT_BASE_IMAGE = "python:3.11.14-slim-bookworm"

_IMAGE_REFERENCE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._/:-]*(@sha256:[0-9a-f]{64})?")
_PACKAGE = Path(__file__).parents[1]
# Serving needs neither caches nor the demo's recording.
_LEFT_OUT = (".pyc", ".gz", "~")


def check_base_image(base_image: str) -> None:
    if not _IMAGE_REFERENCE.fullmatch(base_image):
        raise BadInput(f"{base_image!r} is not a Docker image reference such as {DEFAULT_BASE_IMAGE}")


def build_context(model: bytes, *, name: str, base_image: str, vendor_wheels: bool) -> dict[str, bytes]:
    """The files of `envs/NAME/`."""
    requirements = rendering.TEMPLATES / "requirements.txt"
    files = {
        "Dockerfile": rendering.render("Dockerfile", name=name, base=base_image, vendored=vendor_wheels),
        "env.toml": rendering.render("env.toml", name=name),
        "model.json": model,
        "requirements.txt": requirements.read_bytes(),
        **_product_code(),
    }
    if vendor_wheels:
        downloaded = wheels.download(requirements, wheels.python_of(base_image))
        files |= {f"wheels/{wheel}": content for wheel, content in downloaded.items()}
    return files


def _product_code() -> dict[str, bytes]:
    names = (file.relative_to(_PACKAGE) for file in sorted(_PACKAGE.rglob("*")) if file.is_file())
    return {
        f"rea/{name.as_posix()}": (_PACKAGE / name).read_bytes()
        for name in names
        if not name.name.endswith(_LEFT_OUT)
        and not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }
