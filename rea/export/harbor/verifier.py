"""The verifier's container: `python verifier.py STATE ANSWER TRAJECTORY REWARD`. It needs only Python."""

import json
import sys
from pathlib import Path

from rea.tasks.portable.remote import read_reply
from rea.tasks.portable.verdict import judge, progress_of


def main(state: Path, answer: Path, trajectory: Path, reward: Path) -> None:
    """A state that is missing is a fault of the run. It writes no reward, so Harbor reports an error."""
    here = Path(__file__)
    key = json.loads(here.with_name("key.json").read_bytes())
    key["state"] = json.loads(here.with_name("start.json").read_bytes())
    is_saved = answer.is_file()
    message = (
        answer.read_text(encoding="utf-8-sig", errors="replace") if is_saved else _last_message(trajectory)
    )
    checks = judge(key, *read_reply(json.loads(state.read_bytes())), message)
    print(json.dumps(checks, indent=2))
    score = int(all(check["passed"] for check in checks))
    reward.write_text(json.dumps({"reward": score, "progress": progress_of(key, checks)}), encoding="utf-8")


def _last_message(trajectory: Path) -> str | None:
    """The agent's last message in Harbor's trajectory format, ATIF: text, or a list of parts."""
    try:
        steps = json.loads(trajectory.read_bytes())["steps"]
        *_, message = (step["message"] for step in steps if step["source"] == "agent")
        return message if isinstance(message, str) else "\n".join(part.get("text") or "" for part in message)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        # The agent can write this file, and must not turn a score of 0 into an error by spoiling it.
        print(f"No final message in {trajectory}: {error!a}", file=sys.stderr)
        return None


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
