import sys

import pytest

from harness import programs
from harness.errors import HarnessError


def test_a_failure_quotes_the_program():
    with pytest.raises(HarnessError, match="exited with 1:\nout of luck"):
        programs.run(sys.executable, "-c", "raise SystemExit('out of luck')")


def test_a_missing_program_is_named():
    with pytest.raises(HarnessError, match="no-such-program is not installed"):
        programs.run("no-such-program")


def test_an_abandoned_program_gets_to_clean_up(tmp_path):
    script = f"trap 'touch {tmp_path}/cleaned; exit' TERM; echo ready; while :; do sleep 0.1; done"
    with programs.started("sh", "-c", script) as process:
        assert process.stdout.readline() == "ready\n"
    assert (tmp_path / "cleaned").exists()
