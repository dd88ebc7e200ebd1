"""`rea view`."""

from pathlib import Path
from typing import Literal

from rea.capture.packing import read_file
from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning, options_of
from rea.errors import BadInput
from rea.learn.analysis import manifest_evidence, state_evidence
from rea.loading import captures_in, files_of


def view(
    kind: Literal["capture", "environment-manifest", "environment-state"],
    /,
    *captures: Path,
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Print one step of the analysis as Evidence.

    Args:
        kind: The records, the tools, or the state with its write plans.
        captures: HARs, capture Evidence, or a folder of those.
    """
    options = options_of(captures, learning)
    contents = {path: read_file(path) for path in files_of(captures)}
    evidence, *later = captures_in(
        contents, *options.corrections.with_secrets(learning.secret, learning.keep)
    )
    if kind == "capture" and later:
        raise BadInput("`rea view capture` shows one recording at a time")
    if kind == "environment-manifest":
        evidence = manifest_evidence(evidence, options, later)
    elif kind == "environment-state":
        evidence = state_evidence(evidence, options, later)
    terminal.print_json(evidence)
