"""`rea view`."""

from pathlib import Path
from typing import Literal

from rea.capture.sources import read_capture
from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning
from rea.learn.analysis import manifest_evidence, state_evidence
from rea.learn.options import TEMPLATE_RULES, Options


def view(
    kind: Literal["capture", "environment-manifest", "environment-state"],
    capture: Path,
    /,
    *,
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Print one step of the analysis as Evidence.

    Args:
        kind: The records, the tools, or the state with its write plans.
        capture: A HAR or capture Evidence.
    """
    options = Options(
        rules=learning.rules,
        template_rules=TEMPLATE_RULES if learning.template_rules is None else learning.template_rules,
        origin=learning.origin,
        budget_mib=learning.budget_mib,
    )
    evidence = read_capture(capture, secrets=learning.secret)
    if kind == "environment-manifest":
        evidence = manifest_evidence(evidence, options)
    elif kind == "environment-state":
        evidence = state_evidence(evidence, options)
    terminal.print_json(evidence)
