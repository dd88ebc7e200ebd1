"""New names in the style of a recorded one, which an application that took the one would take too."""

import re

QUALIFIERS = ("draft", "next", "pilot", "spare", "trial", "east", "spring", "autumn", "north", "west")


def qualified(text: str, qualifier: str, *, is_identifier: bool = False) -> str:
    """An identifier gains no space or bracket, even where it reads as a word."""
    if version := re.fullmatch(r"(v?(?:\d+\.)+)(\d{1,6})", text):
        return f"{version[1]}{int(version[2]) + 1 + QUALIFIERS.index(qualifier)}"
    if address := re.fullmatch(r"([^@\s/]+)(@[^@\s]+)", text):
        return f"{address[1]}.{qualifier}{address[2]}"
    if url := re.fullmatch(r"(\w+://[^/?#\s]+)([^?#\s]*)(\S*)", text):
        path = _joined(url[2], qualifier) if url[2].strip("/") else f"/{qualifier}"
        return url[1] + path + url[3]
    if not any(map(str.isalnum, text)):
        return qualifier
    is_word = text.isalpha() and not (text[0].islower() or text.isupper())
    if " " in text or (is_word and not is_identifier):
        return f"{text} ({qualifier})"
    return _joined(text, qualifier)


def _joined(text: str, qualifier: str) -> str:
    """The qualifier goes before a domain, an extension or a closing mark."""
    start = text.rstrip("/").rfind("/") + 1
    ending = re.compile(r"(?<=\w)(\.[^\W\d_]|:[\w-]+\.\w|\W*$)|$").search(text, start)
    assert ending
    stem, rest = text[: ending.start()], text[ending.start() :]
    joint = next((mark for mark in "_-" if mark in stem[start:]), "_" if stem.isupper() else "-")
    return f"{stem}{joint}{qualifier.upper() if stem.isupper() else qualifier}{rest}"
