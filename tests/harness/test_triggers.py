import subprocess
import time

from harness.errors import HarnessError
from harness.triggers import command_for


def run(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=False)


def test_each_run_of_the_command_waits_for_one_run_of_the_action():
    done = []

    def action():
        time.sleep(0.1)
        done.append(True)

    with command_for(action) as command:
        assert [(run(command).returncode, len(done)) for _ in range(2)] == [(0, 1), (0, 2)]


def test_a_failed_action_fails_the_command_with_its_message():
    def action():
        raise HarnessError("jotter never answered")

    with command_for(action) as command:
        ended = run(command)
    assert (ended.returncode, ended.stderr) == (1, "jotter never answered\n")
