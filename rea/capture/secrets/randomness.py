"""Telling what a generator made from what a person wrote."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote


class Span(NamedTuple):
    start: int
    end: int
    value: str  # decoded
    name: str = ""


SHORTEST = 12
_SHORTEST_IN_ONE_ALPHABET = 16  # hex, or letters of one case, say less with each character
_LONGEST_NUMBER = 19  # digits of a 64-bit id
UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")

# Each letter, then those that often follow it in words. Over half of all random pairs are not here.
_FOLLOWERS = (
    "a:bcdfghiklmnprstuvwxyz b:aceijlorsuy c:acehiklmorstuy d:abdefgilnorstuy e:abcdefgiklmnopqrstuvwxy "
    "f:aefilorstuy g:aeghilnorsu h:aeiortuy i:abcdefgklmnoprstvxz j:aeou k:aeilosuw l:acdeilopstuy "
    "m:abdeimopstuy n:acdefgiklnopstuvy o:abcdfgiklmnoprstuvwx p:adefhiloprstuy q:u r:abcdefgiklmnoprstuvwy "
    "s:acdefghiklmnoprstuwy t:acdefhilmnoprstuwy u:abcdefgilmnoprst v:aeio w:aehinors x:ceipt "
    "y:aeinopst z:aeio"
)
_USUAL_PAIRS = frozenset((row[0], letter) for row in _FOLLOWERS.split() for letter in row[2:])
_SHORT_WORDS = frozenset("id is in of on or to at by up no".split())  # noqa: SIM905
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]")
_SHORT_CODE = re.compile(rf"[A-Za-z0-9]{{6,{_SHORTEST_IN_ONE_ALPHABET - 1}}}")
_PIECE = re.compile(r"[A-Za-z0-9]+")
_SWITCH = re.compile(r"[0-9](?=[A-Za-z])|[A-Za-z](?=[0-9])")
_HEX = re.compile(r"(?:0x)?(?:[0-9a-f]+|[0-9A-F]+)")
_CLOCK = re.compile(r"(?<=\d\d)T(?=\d\d)([\d_-]+)Z?")
_RUN = re.compile(rf"[A-Za-z0-9+/_%-]{{{SHORTEST},}}")
_HEX_OR_UUID = re.compile(rf"[0-9a-f]{{{_SHORTEST_IN_ONE_ALPHABET},}}|(?i:{UUID.pattern[4:]})")
_HAS_LONG_PIECE = re.compile(r"[A-Za-z0-9+/%]{8}|(?:[A-Za-z0-9]{4,7}[_-]){2}")
_BASE64 = re.compile(r"(/?)([A-Za-z0-9+/]+)=*")
_PATH_SEGMENT = re.compile(
    r"^//|^/?(?:[a-z]{3,}|[A-Z][a-z]{3,}|v\d|\d\d+)[/+]|(?:^|[/+])(?:[a-z]{5,}|[0-9a-f]{16,})(?:[/+]|$)"
)
_BETWEEN_SEGMENTS = re.compile(r"%(?:25)?[0-9A-Fa-f]{2}|[+/%]")
_WITH_SYMBOLS = re.compile(
    r"(?=\S{12,64}$)(?=.*[!#$%^&*~@])(?=.*[a-z])(?=.*[A-Z])(?!.*(://|@.*\.|%[0-9A-F]{2}))[!#-~]+"
)


def _odd_pairs(word: str) -> int:
    return sum(pair not in _USUAL_PAIRS for pair in pairwise(word.lower()))


def _oddities(text: str) -> int:
    """How often the text does what words do not: mix digits in, break off, or pair letters unusually."""
    words = _WORD.findall(text)
    stubs = sum(len(word) <= 2 and word.lower() not in _SHORT_WORDS for word in words)
    return len(_SWITCH.findall(text)) + stubs + sum(map(_odd_pairs, words))


def _is_random(text: str) -> bool:
    pieces = _PIECE.findall(_CLOCK.sub(r"\1", text))
    joined = "".join(pieces)
    if len(joined) < SHORTEST or len(set(joined)) < 5 or joined.isdecimal():
        return False
    is_grouped = len(pieces) > 2 and len(set(map(len, pieces))) == 1 and len(pieces[0]) > 3  # 7KQ2-M9XD-4RTW
    if max(map(len, pieces)) < 8 and not is_grouped:
        return False
    if _HEX.fullmatch(joined):
        return len(joined) >= _SHORTEST_IN_ONE_ALPHABET
    if sum(map(str.isdecimal, joined)) > len(joined) * 0.7:  # an account's or a parcel's number
        return False
    oddities = sum(map(_oddities, pieces))
    if joined.isalpha() and (joined.islower() or joined.isupper() or joined.istitle()):
        return len(joined) >= _SHORTEST_IN_ONE_ALPHABET and oddities * 3 >= len(joined) - 1
    words = [word for word in _WORD.findall(text) if len(word) > 4 and word.istitle() and _is_affix(word)]
    is_mostly_words = sum(map(len, words)) * 2 > len(joined)  # Llama-3-70B-Instruct
    return oddities >= 4 and oddities * 4 >= len(joined) and not is_mostly_words


def _is_affix(piece: str) -> bool:
    """A word or number beside the random part, as in `key-…` and `3-…`."""
    is_word = piece.isalpha() and (piece.islower() or piece.isupper() or piece.istitle())
    return piece.isdecimal() or (is_word and _odd_pairs(piece) * 5 <= len(piece))


def _in_segment(text: str, at: int) -> Iterator[Span]:
    if _is_random(text) and len(set(map(len, _PIECE.findall(text)))) == 1:
        yield Span(at, at + len(text), text)
    elif pieces := [piece for piece in _PIECE.finditer(text) if not _is_affix(piece[0])]:
        whole = pieces[0].start(), pieces[-1].end()
        for start, end in [whole] if _is_random(text[slice(*whole)]) else [piece.span() for piece in pieces]:
            if _is_random(text[start:end]):
                yield Span(at + start, at + end, text[start:end])


@lru_cache(maxsize=65536)
def _in_run(run: str, is_path: bool) -> tuple[Span, ...]:
    """A run is base64, whose slashes are part of it, or else segments that are judged one by one."""
    if is_hex_or_uuid(run):
        return (Span(0, len(run), run),)
    if not _HAS_LONG_PIECE.search(run):
        return ()
    whole = _BASE64.fullmatch(unquote(run)) if _BETWEEN_SEGMENTS.search(run) and not is_path else None
    if whole and not _PATH_SEGMENT.search(whole[0]) and _is_random(re.sub("[+/]", "", whole[2])):
        unpadded = re.sub(r"(?i)(%3D)+$", "", run)
        return (Span(int(run.startswith("/")), len(unpadded), whole[2]),)
    if "/" in run and "%" in run:  # base64, percent-encoded as one segment of a path
        segments = re.finditer(r"[^/]+", run)
        return tuple(_moved(span, each.start()) for each in segments for span in _in_run(each[0], False))
    uuids = [Span(*match.span(), match[0]) for match in UUID.finditer(run) if is_hex_or_uuid(match[0])]
    rest = _BETWEEN_SEGMENTS.sub(_blank, UUID.sub(_blank, run))
    others = (span for part in re.finditer(r"\S{12,}", rest) for span in _in_segment(part[0], part.start()))
    return tuple(sorted((*uuids, *others)))


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by, span.value)


def is_hex_or_uuid(text: str) -> bool:
    """The commonest random values, which are quick to tell."""
    return bool(_HEX_OR_UUID.fullmatch(text)) and not text.isdecimal() and len(set(text)) > 4


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def spans(text: str) -> list[Span]:
    """The random-looking parts of a text, UUIDs included."""
    if len(text) < SHORTEST:
        return []
    if is_hex_or_uuid(text):
        return [Span(0, len(text), text)]
    found = [
        _moved(span, run.start())
        for run in _RUN.finditer(text)
        for span in _in_run(run[0], text[run.start() - 1 : run.start()] == "." and "/" in run[0])
    ]
    if not found and _WITH_SYMBOLS.fullmatch(text) and _is_random("".join(_PIECE.findall(text))):
        return [Span(0, len(text), text)]  # as a password manager makes them
    return found


def looks_random(value: str) -> bool:
    """Whether the value is one string with a random part, and not prose that mentions one."""
    return bool(spans(value)) and len(value.split()) == 1


def may_be_random(value: str) -> bool:
    """Whether a value that says too little to be sure of may still be random: `x7Kq9ZpL`, not `sha256`."""
    if value.isdecimal():
        return len(value) > _LONGEST_NUMBER
    if not _SHORT_CODE.fullmatch(value) or spans(value):
        return False
    return len(_SWITCH.findall(value)) > 2 or _oddities(value) * 2 >= max(len(value), 8)


@lru_cache(maxsize=65536)
def form_of(value: str) -> tuple[int, bool, bool]:
    """What the values of one generator have in common: a length, and which letters beyond hex they use."""
    return len(value), bool(re.search("[g-z]", value)), bool(re.search("[G-Z]", value))


def is_opaque(value: str) -> bool:
    """A UUID under a name that does not say `credential` is more likely an entity's identity."""
    return looks_random(value) and not UUID.fullmatch(value)


def is_plain(value: str) -> bool:
    """Whether the value is made of words and short numbers: `USDC`, `build-2291`, `color.brand.primary`."""
    pieces = _PIECE.findall(value)
    are_words = all(len(_SWITCH.findall(piece)) <= 1 and _oddities(piece) <= 3 for piece in pieces)
    return are_words and not re.search(r"\d{10}", value) and not spans(value)
