"""One instruction for each kind of write. Each states every value that the grader will demand."""

from rea.tasks.generation.choices import Choice
from rea.tasks.generation.stage import Write
from rea.tasks.generation.wording import in_words, listed, literal, with_article
from rea.values import paths, pointers
from rea.values.exact import Json
from rea.values.words import words

_VERBS = frozenset(
    "accept activate approve archive block cancel close complete deactivate disable empty enable flag "  # noqa: SIM905
    "lock mute pause pin publish reject reopen resolve restore resume revoke star start stop suspend "
    "unarchive unblock unlock unmute unpin unpublish unstar".split()
)
_NAMING = {"name": "named", "title": "titled"}


def creating(noun: str, place: str, choices: list[Choice]) -> str:
    title = next((choice for choice in choices if choice.what in _NAMING), None)
    called = f" {_NAMING[title.what]} {title.words}" if title else ""
    others = [_having(choice) for choice in choices if choice is not title]
    details = f"{',' if place else ''} with {listed(others)}" if others else ""
    return f"create {with_article(noun)}{called}{place}{details}"


def _having(choice: Choice) -> str:
    if type(choice.value) is bool:
        return f"{_flag(choice)} set to {choice.words}"
    if choice.words.startswith("the "):
        return f"{choice.words} as its {choice.what}"
    return f"the {choice.what} {choice.words}"


def updating(subject: str, choices: list[Choice], *, its: str = "its") -> str:
    first = choices[0]
    if first.input.mode != "set":
        field = in_words(pointers.split(first.input.place)[0])
        verb, joint = ("add", "to") if first.input.mode == "add" else ("remove", "from")
        return f"{verb} {first.words} {joint} the {field} of {subject}"
    if len(choices) > 1:
        return f"for {subject}, set {listed([_setting(choice, its) for choice in choices])}"
    if first.what == "name":
        return f"rename {subject} to {first.words}"
    if type(first.value) is bool:
        return f"set {_flag(first)} to {first.words} for {subject}"
    if type(first.value) in (list, dict):
        return f"replace the {first.what} of {subject} with {first.words}"
    return f"change the {first.what} of {subject} to {first.words}"


def configuring(path: str, pointer: str, choices: list[Choice]) -> str:
    literals = [step for step in paths.stems(path) if step[:1].isalpha() and step != "api" and len(step) > 2]
    name = " ".join(in_words(step) for step in literals[-1:] + pointers.split(pointer)[1:]) or "general"
    is_plural = name.endswith(("settings", "options", "preferences", "config", "configuration"))
    settings = listed([_setting(choice, "the") for choice in choices])
    return f"in the {name}{'' if is_plural else ' settings'}, set {settings}"


def _setting(choice: Choice, article: str) -> str:
    what = _flag(choice) if type(choice.value) is bool else f"{article} {choice.what}"
    return f"{what} to {'just ' if type(choice.value) is list else ''}{choice.words}"


def _flag(choice: Choice) -> str:
    return f'the "{choice.what}" flag'


def acting(write: Write, subject: str, results: dict[str, Json]) -> str:
    """For a write that takes no values. `results` is what it sets, by pointer; `...` for a made-up value."""
    states = listed([_resulting(at, value) for at, value in results.items()])
    last = words(paths.outline(write.tool.path_template)[-1])
    verb = next((word for word in last[:1] if word in _VERBS), "")
    if not verb and write.tool.method == "DELETE" and not last:
        verb = "delete"
    return f"{verb or 'update'} {subject}, so that {states}"


def _resulting(at: str, value: Json) -> str:
    name = " ".join(map(in_words, pointers.split(at)))
    if type(value) is bool:
        return f'the "{name}" flag is {literal(value)}'
    return f'"{name}" has a value' if value is ... else f"the {name} is {literal(value)}"


def deleting(write: Write, subject: str) -> str:
    is_forced = any(word in ("force", "permanent", "purge") for name in write.query() for word in words(name))
    return f"{'permanently ' if is_forced else ''}delete {subject}"
