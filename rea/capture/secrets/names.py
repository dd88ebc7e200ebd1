"""Whether a name, with the value that it holds, says that the value is a credential."""

import re
from enum import Enum
from functools import lru_cache


class Kind(Enum):
    PASSWORD = "chosen by a person, so it may be any text"
    TOKEN = "issued by a program, so it is never a sentence"
    AMBIGUOUS = "a credential unless the value is a word or a number"
    DOUBTFUL = "a credential only if the value looks random"
    PAGE_TOKEN = "a position in a list, which is no secret"


TAKEN_OUT = "redacted-credential"  # what a recorder writes for a query parameter that authenticates

_HAS_PASSWORD = (
    r"db|database|\w*sql|user|admin|root|login|auth|new|old|current|confirm|smtp|imap|e?mail|ldap|bind|s?ftp"
    r"|ssh|proxy|redis|key|\w*store"
)
# Names are matched as lower-case words joined by one space. The first pattern that fits decides.
_KINDS: tuple[tuple[str, Kind | None], ...] = (
    (r"(has|is|use|uses|show|require|requires|allow|enable|max|min|num|total) .*", None),
    (r"(.* )?(page|paging|pagination|next|prev|previous|continuation|continue|cursor|scroll|sync|skip|delta"
     r"|resume|start|starting|after|before|forward|backward) ?token", Kind.PAGE_TOKEN),
    (r"(.* )?(idempotency|concurrency|version|change|public) ?(token|key)", None),
    (r".*(password|passwd|passphrase|pass phrase|passcode|secret)"
     r"( (hash|digest|salt|confirm|confirmation|again|repeat|new|old|value|string|text|plain|plaintext"
     r"|encrypted))?", Kind.PASSWORD),
    (rf"(.* )?(pwd|pw|psk|otp|totp|({_HAS_PASSWORD}) ?pass)|pass", Kind.PASSWORD),
    (r"(.* )?(boarding|season|day|gate) pass", None),
    (r".* pass", Kind.AMBIGUOUS),
    (r".*token( (value|string|hash))?|(.* )?(jwt|bearer|authorization|cookie|csrf|xsrf|credential)",
     Kind.TOKEN),
    (r"(.* )?(api|access|secret|private|auth|licen[cs]e|signing|encryption|master|subscription|consumer"
     r"|session) ?key( base)?|.*apikey", Kind.TOKEN),
    (r"(.* )?(auth|authorization|recovery|backup|mfa) (string|code|codes)|code verifier", Kind.TOKEN),
    (r"jsessionid|phpsessid|x (amz|goog) signature", Kind.TOKEN),
    (r"(.* )?(auth|authentication|credentials|secrets|passwords|tokens|(api|access) ?keys|sessionid|sessid"
     r"|(app|application|client|account|shared|token) ?key)|sig|signature|sid|pin|wpnonce", Kind.DOUBTFUL),
)  # fmt: skip
MAX_NAME_LENGTH = 80
# Every name above holds one of these, and most other text holds none.
_NAME_HINT = re.compile(
    r"token|key|pass|secret|pw|psk|otp|jwt|bearer|auth|cookie|srf|credential|code|sid|sessionid|sig|pin|nonce"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIANT = re.compile(r" (v|prod|production|staging|dev|test|live|base|b)$")  # digits are gone: `v2`, `b64`
_MASK = re.compile(
    r"(?is).*(\*\*\*|•••|●●●).*|[*x•●#.\s-]*|[\[<(_]*(redacted|hidden|masked|filtered|removed|encrypted)[\]>)_]*"
    r"|null|none|undefined|true|false|\$\{[^}]*\}|\{\{[^}]*\}\}"
)
_WORDS = re.compile(r"[^\W\d_]++[.,:!']*+(\s++\S++)*+")
_LONGEST_WORD = 15
_UNSPEAKABLE = re.compile(r"(?i)[^aeiouy]{6}|^[^aeiouy]{4,}$")
_HEADER_HINT = re.compile(r"auth(?!or\b)|token|key|secret|passw|cookie|session|[cx]srf|nonce|signature|jwt")
_PLAIN_HEADER = re.compile(r"access-control-.*|sec-.*|(www|proxy)-authenticate|.*idempotency.*")
_EVERYDAY = re.compile(r"(\w+ )?token")
_SAYS_CREDENTIAL = re.compile(r"access|auth\b|api|private|refresh|session|bearer|srf|user|admin|\bid\b")
UUID = re.compile(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@lru_cache(maxsize=16384)
def kind_of(name: str) -> Kind | None:
    is_sentence = name.count(" ") > 1  # as in a table of translations
    if len(name) > MAX_NAME_LENGTH or is_sentence or not _NAME_HINT.search(name.lower()):
        return None
    words = words_of(name)
    readings = dict.fromkeys((words, _VARIANT.sub("", words)))
    return next((kind for each in readings for pattern, kind in _KINDS if re.fullmatch(pattern, each)), None)


def words_of(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def is_mask(value: str) -> bool:
    return bool(_MASK.fullmatch(value))


def looks_random(value: str) -> bool:
    """A long run that mixes letters and digits, or both cases throughout, as no word or slug does."""
    return any(
        len(re.findall(r"[0-9][A-Za-z]|[A-Za-z][0-9]|[a-z][A-Z]", run)) >= 3
        for run in re.findall(r"[A-Za-z0-9+/_=-]{12,}", value)
    ) and not re.search(r"\s", value)


def is_opaque(value: str) -> bool:
    """A UUID under a name that does not say `credential` is more likely an entity's identity."""
    return looks_random(value) and not UUID.fullmatch(value)


def reads_as_words(value: str) -> bool:
    """Whether the value is a word or prose, which other data may hold by chance."""
    if len(pieces := value.split()) == 1:
        return _is_word(pieces[0].rstrip(".:…"))
    words = [word for piece in pieces for word in re.findall(r"[^\W_]+", piece) if not word.isdecimal()]
    return (
        bool(words) and all(len(word) <= 3 or _is_word(word) for word in words) and any(map(_is_word, words))
    )


def _is_word(text: str) -> bool:
    if not text.isascii():
        return text.isalpha()
    has_one_case = text.islower() or text.isupper() or text.istitle()
    return text.isalpha() and has_one_case and len(text) <= _LONGEST_WORD and not _UNSPEAKABLE.search(text)


def is_credential(name: str, value: str, *, in_error: bool = False) -> bool:
    """In an error reply, words under a credential's name are a message about it: `is too short`."""
    kind = kind_of(name)
    if kind in (None, Kind.PAGE_TOKEN) or is_mask(value) or value.startswith(("http://", "https://")):
        return False
    if kind is Kind.DOUBTFUL:
        return looks_random(value) or (name.lower() == "pin" and value.isdecimal() and len(value) >= 4)
    if kind is Kind.AMBIGUOUS:
        return len(value) >= 6 and not reads_as_words(value) and any(map(str.isalpha, value))
    if not _WORDS.fullmatch(value):
        return True
    is_label = value == name and name[0].isupper()
    return not (in_error or is_label or (kind is Kind.TOKEN and value.count(" ") > 1))


def is_credential_parameter(name: str, value: str = "") -> bool:
    """Whether a query parameter authenticates the call, and so says nothing of what is asked for."""
    if value == TAKEN_OUT or (value.lower() == "redacted" and kind_of(name) is Kind.DOUBTFUL):
        return True
    if name == "_token":  # a leading underscore marks a list control, beside `_limit` and `_sort`
        return False
    if value in ("true", "false"):  # a filter, as in `?secret=true`
        return False
    return kind_of(name) in (Kind.PASSWORD, Kind.TOKEN) or is_credential(name, value)


def may_select(name: str) -> bool:
    """Whether a credential's name is also an everyday one, as `token` is for a coin or a word."""
    words = words_of(name)
    return bool(_EVERYDAY.fullmatch(words)) and not _SAYS_CREDENTIAL.search(words)


def may_name_session(name: str) -> bool:
    """Such a member may hold a login's session, which is a credential, or the identity of a chat."""
    return name.lower().replace("_", "").replace("-", "") in ("session", "sessionid")


def may_authenticate(header: str) -> bool:
    """Whether a header, named in lower case, is one that a recording should not show."""
    hinted = _HEADER_HINT.search(header) and not _PLAIN_HEADER.fullmatch(header)
    return bool(hinted) and kind_of(header) is not Kind.PAGE_TOKEN
