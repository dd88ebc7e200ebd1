"""Plays steps on a twin. As a program, it learns a recording and plays the episodes on its standard input."""

import json
import sys

import rea
from rea.values import exact


def transcript(twin, steps):
    """For each step, a tool call or `("load", document)`: the encoded answer and state, or the refusal."""
    said = []
    for name, argument in steps:
        try:
            answer = twin.load_state(argument) if name == "load" else twin.call(name, argument)
        except rea.ReaError as error:
            said.append(f"refused: {error.message}")
        else:
            said.append(exact.encode([answer, twin.started_from, twin.state()]).decode())
    return said


if __name__ == "__main__":
    learned = rea.load(sys.argv[1], rules=sys.argv[2])
    json.dump([transcript(learned.fork(), steps) for steps in json.load(sys.stdin)], sys.stdout)
