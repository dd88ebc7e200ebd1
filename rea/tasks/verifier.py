"""A task's grader as one Python file for AgentEnv: the text of the modules that `rea grade` runs."""

import ast
from importlib.resources import files

from rea.tasks import portable
from rea.tasks.task import Task
from rea.values import exact

# Each comes after those that it imports.
_MODULES = ("answers", "patterns", "diff", "fit", "links", "strays", "unknowns", "verdict", "remote")
_HEAD = '''"""Grades one task. Written by rea; it needs only the standard library."""

import asyncio
import base64
import zlib
'''
_KEY = "KEY = json.loads({key!a})\n"
# AgentEnv loads this one file, so it has to hold a world too.
_WORLD = 'KEY["state"] = json.loads(zlib.decompress(base64.b64decode({packed!a})))\n'
_TAIL = """async def verify(mcp_url):
    return await asyncio.to_thread(rows_for, KEY, mcp_url)
"""
# AgentEnv passes the conversation to a verifier that has a parameter called `run`.
_TAIL_WITH_ANSWER = """async def verify(mcp_url, run=None):
    reply = run.turns[-1].reply if run and run.turns else None
    return await asyncio.to_thread(rows_for, KEY, mcp_url, reply and reply.text)
"""


def verifier_source(task: Task) -> str:
    """The source of a module with `async def verify(mcp_url)`."""
    # Recorded text enters the program only as one escaped string literal.
    world = task.world if task.grading and "state" not in task.grading else None
    key = _KEY.format(key=exact.encode(task.grading if world else task.key()).decode())
    key += _WORLD.format(packed=world.packed) if world else ""
    tail = _TAIL if task.answer is None else _TAIL_WITH_ANSWER
    return "\n\n".join([_HEAD, *map(_text_of, _MODULES), key, tail])


def _text_of(module: str) -> str:
    text = files(portable).joinpath(f"{module}.py").read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    for node in reversed(ast.parse(text).body):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(portable.__name__):
            del lines[node.lineno - 1 : node.end_lineno]
    return "".join(lines)
