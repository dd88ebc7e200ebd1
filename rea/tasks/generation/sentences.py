"""One instruction for each kind of write. Each states every value that the grader will demand."""

import re

from rea.model.state import RETIRED
from rea.tasks.generation.choices import Choice
from rea.tasks.generation.documents import SETTINGS
from rea.tasks.generation.expectations import ANY
from rea.tasks.generation.naming import PROSE
from rea.tasks.generation.stage import Write
from rea.tasks.generation.wording import as_noun
from rea.values import paths, pointers
from rea.values.english import in_words, listed, literal, one, with_article
from rea.values.exact import Json
from rea.values.words import words

_VERBS = (
    *("accept", "activate", "approve", "archive", "block", "cancel", "close", "complete", "deactivate"),
    *("delete", "disable", "empty", "enable", "lock", "mute", "pause", "pin", "publish", "reject", "reopen"),
    *("resolve", "restore", "resume", "revoke", "star", "start", "stop", "suspend"),
)
_IN_A_PLACE = r'((?:[^"]|"[^"]*")+?) (?:in|for) (the .+)'


def creating(noun: str, place: str, choices: list[Choice]) -> str:
    title, called = _title(noun, choices)
    owner = next((choice for choice in reversed(choices) if _is_owner(choice)), None)
    if owner:
        place += f" for {_in_full(owner)}"
    others = [_having(choice) for choice in choices if choice is not title and choice is not owner]
    details = f"{',' if place else ''} with {listed(others)}" if others else ""
    return f"create {with_article(noun)}{called}{place}{details}"


def _title(noun: str, choices: list[Choice]) -> tuple[Choice | None, str]:
    """The choice that the new entity goes by, and the words that give it."""
    kind = noun.split()[-1]
    texts = {choice.what: choice for choice in choices if type(choice.value) is str and not choice.named}
    for what in ("name", "title", f"{kind} name", f"{kind} title", kind):
        if what in texts and what not in PROSE:
            return texts[what], f" {'titled' if what.endswith('title') else 'named'} {texts[what].words}"
    return None, ""


def joining(member: Choice, place: str, others: list[Choice]) -> str:
    details = f", with {listed([_having(choice) for choice in others])}" if others else ""
    return f"add {_in_full(member)} to {place.strip().partition(' ')[2]}{details}"


def _in_full(choice: Choice) -> str:
    return choice.words if choice.words.startswith("the ") else f"the {choice.what} {choice.words}"


def _is_owner(choice: Choice) -> bool:
    """Whether the new entity is made for the one that is named, as a comment is for a post."""
    is_of_kind = choice.is_named_after_its_kind or not choice.words.startswith("the ")
    is_needed = choice.input.member.required or choice.new is not None
    return choice.named is not None and is_of_kind and is_needed and not choice.input.is_list


def _having(choice: Choice) -> str:
    if choice.is_free:
        return choice.words
    is_one = type(choice.value) is list and len(choice.value) == 1
    what = one(choice.what) if is_one else choice.what
    if choice.words.startswith("the "):
        return choice.words if choice.is_named_after_its_kind else f"{choice.words} as its {as_noun(what)}"
    if choice.words.startswith('"') and as_noun(what) == what:
        return f"the {what} {choice.words}"
    return f"{_field(choice, '').strip()} set to {choice.words}"


def updating(subject: str, choices: list[Choice], title_at: str, *, many: bool) -> str:
    first = choices[0]
    if first.input.mode != "set":
        verb, joint = ("add", "to") if first.input.mode == "add" else ("remove", "from")
        if first.is_named_after_its_kind:
            return f"{verb} {first.words} {joint} {subject}"
        return (
            f"{verb} {first.words} {joint} the {in_words(pointers.split(first.input.place)[0])} of {subject}"
        )
    if len(choices) > 1 or many:
        return f"for {subject}, set {listed([_setting(choice, 'the') for choice in choices])}"
    if first.what == "name" and first.input.place == title_at:
        return f"rename {subject} to {first.words}"
    if type(first.value) in (list, dict):
        return f"replace {_field(first, 'the')} of {subject} with {first.words}"
    return f"change {_field(first, 'the')} of {subject} to {first.words}"


def configuring(topic: str, owners: str, choices: list[Choice]) -> str:
    last = topic.split()[-1]
    if [choice.what for choice in choices] == [last]:  # such as the `name` of `/site-name`
        return f"change the {topic}{owners} to {choices[0].words}"
    where = topic if last in SETTINGS else f"{topic} settings"
    return f"in the {where}{owners}, set {listed([_setting(choice, 'the') for choice in choices])}"


def _setting(choice: Choice, article: str) -> str:
    return f"{_field(choice, article)} to {'just ' if type(choice.value) is list else ''}{choice.words}"


def _field(choice: Choice, article: str) -> str:
    if choice.input.member.types == ("boolean",):
        return f'the "{choice.what}" flag'
    noun = as_noun(choice.what)
    return f"{article} {noun}" if noun == choice.what else f"the {noun}"


def acting(write: Write, subject: str, at: str, value: Json) -> str:
    """For a write that takes no values, and leaves this one at the pointer."""
    last = words(paths.outline(write.tool.path_template)[-1])
    verb = "delete" if write.tool.method == "DELETE" and not last else "update"
    if last and last[0].removeprefix("un") in _VERBS:
        verb = last[0]
        if value is True and verb in at:  # "pause" already says that it is `paused`
            return f"{verb} {subject}"
    if pointers.split(at) == [RETIRED]:
        return f"delete {subject}"
    name = " ".join(map(in_words, pointers.split(at)))
    field = f'"{name}" flag' if type(value) is bool else as_noun(name)
    return f"{verb} {subject}, so that its {field} is {'set' if value == ANY else literal(value)}"


def deleting(write: Write, subject: str) -> str:
    if write.is_membership and (parts := re.fullmatch(_IN_A_PLACE, subject)):
        return f"remove {parts[1]} from {parts[2]}"
    is_forced = any(word in ("force", "permanent", "purge") for name in write.query() for word in words(name))
    return f"{'permanently ' if is_forced else ''}delete {subject}"
