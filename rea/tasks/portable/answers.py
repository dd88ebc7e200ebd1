"""Whether an agent's final message gives the answer that a task expects.

An expected answer is a number, a text, a list of texts in any order, or `{"declined": TEXT}`.
"""

import json
import re
from decimal import Decimal
from typing import Any

# A label may be in bold, and its value may stand on the next line or in a code block.
_LABELLED = r"\b(ANSWER|DECLINED)[*_`]*\s*:[*`\s]*(?:(?<=```)json\s*)?(\[\s*\n[^\]]*\]|.*)"
_FIGURE = re.compile(r"(?<![\w.])-?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?")
_TRIMMINGS = " \t\r*_`\"'\u201c\u201d\u2018\u2019."


def spelled_answer(expected: Any) -> str:
    """The line that gives the answer, in the form that prompts ask for."""
    label, value = _labelled(expected)
    return f"{label}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


def gives_answer(expected: Any, message: str) -> bool:
    """Every labelled line must give it, so that hedging earns nothing. With none, the whole message must."""
    label, value = _labelled(expected)
    given = re.findall(_LABELLED, message) or re.findall(_LABELLED, message, re.IGNORECASE)
    return all(
        its_label.upper() == label and _says(text, value)
        for its_label, text in given or [("ANSWER", message)]
    )


def _labelled(expected: Any) -> tuple[str, Any]:
    return ("DECLINED", expected["declined"]) if isinstance(expected, dict) else ("ANSWER", expected)


def _says(text: str, value: Any) -> bool:
    if isinstance(value, str):
        return _trimmed(value) in (_trimmed(text), _trimmed(str(_parsed(text))))
    if isinstance(value, list):
        items = _parsed(text)
        if not isinstance(items, list):
            items = re.split(r"[,;\n]", text)
        return sorted(_trimmed(str(item)) for item in items) == sorted(map(_trimmed, value))
    return {Decimal(figure.replace(",", "")) for figure in _FIGURE.findall(text)} == {Decimal(repr(value))}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.strip(" \t\r\n*_`."))
    except (ValueError, RecursionError):
        return text


def _trimmed(text: str) -> str:
    return " ".join(text.split()).strip(_TRIMMINGS).casefold()
