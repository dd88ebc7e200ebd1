"""Values for new rows: recorded ones where the application may be choosy, else new ones in their style."""

import re
from decimal import Decimal
from random import Random

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.vocabulary import FIRST_NAMES, LAST_NAMES, NOTES, Theme
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PEOPLE, PROSE
from rea.tasks.generation.titles import qualified
from rea.tasks.generation.wording import is_code, is_opaque
from rea.values import clocks
from rea.values.exact import Json
from rea.values.words import names_identity

DAY = 86_400 * clocks.SECOND

_WORDS = re.compile(r"[^\W\d_]+([-_][^\W_]+)*")
_PERSON = re.compile(r"[A-Z][^\W\d_]+ [A-Z][^\W\d_]+")
_PERSONS = re.compile(r"author|owner|contact|customer|assignee|(full|display|real) name")
_DECIMAL = re.compile(r"[0-9]{1,9}\.[0-9]{1,4}")
_SERIAL = re.compile(r"[A-Z]*[-_]?[0-9]{3,9}|[^@\s]+@[^@\s]+")


def is_serial(recorded: list[Json]) -> bool:
    """Whether the values are of a kind of which each row has its own, as an article number is."""
    return bool(recorded) and all(type(value) is str and _SERIAL.fullmatch(value) for value in recorded)


def new_title(input: Input, noun: str, recorded: list[str], theme: Theme, random: Random) -> str:
    """A name, an address or a number that no other row is likely to have, in the style of a recorded one."""
    like, full_names = random.choice(recorded), sum(bool(_PERSON.fullmatch(text)) for text in recorded)
    is_person = noun.split()[-1] in (*PEOPLE, "contact", "owner", "account")
    is_person |= input.name == "name" and full_names > 0.7 * len(recorded) and len(recorded) > 2
    words = (theme.first_name.lower(), theme.last_name.lower()) if is_person else (theme.topic, theme.thing)
    # The application may write to an address or fetch one, so a new one leads nowhere.
    if re.fullmatch(r"[^@\s/]+@[^@\s]+", like):
        return f"{theme.first_name}.{theme.last_name}@example.com".lower()
    if re.match("https?://", like):
        return f"https://example.com/{'-'.join(words)}"
    if is_opaque(like) and re.fullmatch(r"[0-9a-fA-F:-]+", like):  # The first digits may say what kind it is.
        return like[:-5] + re.sub(r"\w", lambda _: str(random.randrange(10)), like[-5:])
    if re.fullmatch(r"v?[0-9]+(\.[0-9]+)+(/[0-9]+)?", like) or (
        _SERIAL.fullmatch(like) and like[-1].isdigit()
    ):
        return _renumbered(like, random)
    if like.islower() and (plain := _WORDS.fullmatch(like)):
        return (plain[1][0] if plain[1] else "" if is_person else "-").join(words)
    if not _is_phrase(like):
        return qualified(like, "".join(words), is_identifier=True)
    if not any(" " in text for text in recorded):  # Perhaps the application allows no space.
        return random.choice([f"{like}-{theme.place}", "-".join(map(str.title, words))])
    if is_person:
        return f"{theme.first_name} {theme.last_name}"
    plain_like = like.partition(" (")[0]
    styles = [f"{theme.topic.title()} {theme.thing}", f"{theme.place} {theme.topic} {theme.thing}"]
    return random.choice([*styles, f"{plain_like} in {theme.place}"])


def _is_phrase(text: str) -> bool:
    """As "Web shop" and "Intranet" are, and "web-shop", "WEB" and "a.txt" are not."""
    return " " in text or (text.replace("'", "").isalpha() and not (text.islower() or text.isupper()))


def suffix_for(title: str, mark: str) -> str:
    """What is put after a title to mark it, in the title's style."""
    if _is_phrase(title):
        return f" ({mark})"
    return f"{'_' if '_' in title else '-'}{mark.upper() if title.isupper() else mark}"


def with_suffix(title: str, suffix: str) -> str:
    """Raises `Unfit` where the title could not take it: an address or a file name has to keep its ending."""
    is_spaced = " " in title
    has_ending = not is_spaced and (not title[-1:].isalnum() or set(title) & set("@/:."))
    if has_ending or (suffix[0] == " " and not _is_phrase(title)):
        raise Unfit
    return title + suffix


def marked(title: str, mark: str) -> str:
    """A near-duplicate of the title. An address or a file name keeps its ending."""
    has_ending = " " not in title and re.search(r"[@/:]|\.[A-Za-z]|\W$", title)
    return qualified(title, mark, is_identifier=True) if has_ending else title + suffix_for(title, mark)


def new_value(input: Input, like: Json, recorded: list[Json], theme: Theme, random: Random) -> Json:
    """For an input that several rows may share. `like` is its value in the example that the row follows."""
    alike = [value for value in recorded if type(value) is type(like)] or [like]
    if input.member.choices:
        return random.choice(input.member.choices)
    if type(like) is bool:
        return like ^ (random.random() < 0.35)
    if reading := clocks.read(like, dates=True):
        return clocks.write(reading.instant + theme.days * DAY, reading.format)
    if type(like) in (int, float) or (type(like) is str and _DECIMAL.fullmatch(like)):
        return _number(input, like, recorded, random)
    if type(like) is list and all(type(element) is str for value in alike for element in value):
        elements = list(dict.fromkeys(element for value in alike for element in value))
        return random.sample(elements, min(len(elements), random.randint(1, 2)))
    if type(like) is not str:
        return like
    return _text(input, like, alike, theme, random)


def _text(input: Input, like: str, recorded: list[str], theme: Theme, random: Random) -> str:
    if input.name in PROSE and not input.member.pattern and (" " in like or like.isalpha()):
        return random.choice([*NOTES, *(text for text in recorded[:6] if " " in text)])
    if re.fullmatch("(first|given) ?name", input.name):
        return theme.first_name
    if re.fullmatch("(last|family|sur) ?name", input.name):
        return theme.last_name
    if _PERSONS.search(input.name) and _PERSON.fullmatch(like):
        return random.choice([*recorded[:8], *map(" ".join, zip(FIRST_NAMES[:8], LAST_NAMES, strict=False))])
    return random.choice(recorded)


def _number(input: Input, like: Json, recorded: list[Json], random: Random) -> Json:
    """An amount stays between the least and the greatest that were seen. A code is one that was seen."""
    numbers = [v for v in recorded if type(v) in (int, float) or (type(v) is str and _DECIMAL.fullmatch(v))]
    least, greatest = (int(end(Decimal(str(v)) for v in [like, *numbers])) for end in (min, max))
    if greatest - least < 5 or is_code(input.name) or names_identity(input.name):
        return random.choice([like, *numbers])
    is_round = all(Decimal(str(value)) % 5 == 0 for value in numbers) and greatest - least >= 50
    whole = random.randrange(
        least + (least < Decimal(str(like)) < least + 1), greatest + 1, 5 if is_round else 1
    )
    return f"{whole}.{'0' * len(like.partition('.')[2])}" if type(like) is str else whole


def _renumbered(like: str, random: Random) -> str:
    """An address keeps its first number and its last, which say what network it is and how large."""
    parts = re.split(r"([0-9]+)", like)
    places = range(1, len(parts), 2)
    for index in places[1:3] if len(places) > 3 else places:
        width = len(parts[index]) if len(places) == 1 else 1
        parts[index] = str(
            random.randrange(10 ** (width - 1), 10**width) if width > 1 else random.randrange(1, 25)
        )
    return "".join(parts)
