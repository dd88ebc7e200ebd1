"""Version 1 models, each with calls and the answers that its release gave to them."""

import json
import lzma
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "released" / "1"


def stored_models():
    """By name: `model`, and `episodes`, each a list of calls that starts from the learned state."""
    lines = lzma.decompress((FOLDER / "models.jsonl.xz").read_bytes()).splitlines()
    return {stored["name"]: stored for stored in map(json.loads, lines)}


def send(twin, call):
    return twin.request(call["method"], call["target"], call["json"])
