"""Figures that are committed beside their recordings, so that a change in them shows as a diff."""

import difflib
import json
from pathlib import Path
from typing import Any

from harness.errors import HarnessError

UPDATE_COMMAND = "nox -s showcase acceptance -- --update"


def as_text(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def read(path: Path, update_command: str = UPDATE_COMMAND) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise HarnessError(f"cannot read {path} ({error}); `{update_command}` writes it") from None


def write(path: Path, value: Any) -> None:
    path.write_text(as_text(value), encoding="utf-8")


def require_unchanged(path: Path, value: Any, update_command: str = UPDATE_COMMAND) -> None:
    committed, found = as_text(read(path, update_command)).splitlines(), as_text(value).splitlines()
    if diff := "\n".join(difflib.unified_diff(committed, found, "committed", "now", lineterm="")):
        raise HarnessError(f"{path} no longer holds. If that is meant, run `{update_command}`.\n{diff}")
