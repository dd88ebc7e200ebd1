"""What a name says of the value that it holds. A random-looking value needs no name to be replaced."""

import re
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache

from rea.capture.secrets import randomness
from rea.values.words import singular


class Kind(Enum):
    PASSWORD = "chosen by a person, so it may be any text"
    TOKEN = "issued by a program, so it is no plain word"
    PAGE_TOKEN = "a position in a list, which is no secret"


TAKEN_OUT = "redacted-credential"  # what a recorder writes for a query parameter that authenticates

_HAS_PASSWORD = (
    r"db|database|\w*sql|user|admin|root|login|auth|new|old|current|confirm|smtp|imap|e?mail|ldap|bind|s?ftp"
    r"|ssh|proxy|redis|key|\w*store"
)
_PAGING = (
    r"page|paging|pagination|next|prev|previous|continuation|continue|cursor|scroll|sync|skip|delta|resume"
    r"|start|starting|after|before|forward|backward"
)
# Names are matched as lower-case words joined by one space. The first pattern that fits decides.
_KINDS: tuple[tuple[str, Kind | None], ...] = (
    (r"(has|is|use|uses|show|require|requires|allow|enable|max|min|num|total) .*", None),
    (rf"(.* )?({_PAGING}) ?token", Kind.PAGE_TOKEN),
    (r"(.* )?(idempotency|concurrency|version|change|public) ?(token|key)", None),
    (r".*(password|passwd|passphrase|pass phrase|passcode|secret|mnemonic|(seed|recovery) phrase)"
     r"( (hash|digest|salt|confirm|confirmation|again|repeat|new|old|value|string|text|plain|plaintext"
     r"|encrypted|answer))?", Kind.PASSWORD),
    (rf"(.* )?(pwd?( hash)?|psk|otp|totp|cv[cv]|({_HAS_PASSWORD}) ?pass)|pass|pin( code)?", Kind.PASSWORD),
    (r"(.* )?(recovery|backup|mfa|security|verification) (code|codes|answer)", Kind.PASSWORD),
    (r".*token( (value|string|hash))?|(.* )?(jwt|bearer|authorization|cookie|csrf|xsrf|credential)",
     Kind.TOKEN),
    (r"(.* )?(api|access|secret|private|auth|licen[cs]e|signing|encryption|master|subscription|consumer"
     r"|session) ?key( base)?|.*apikey|(.* )?(auth|authorization) (string|code)", Kind.TOKEN),
)  # fmt: skip
MAX_NAME_LENGTH = 80
# Every name that is or hints at a credential's holds one of these, and most other text holds none.
_NAME_HINT = re.compile(
    r"token|key|pass|secret|pw|psk|otp|jwt|bearer|auth|cookie|srf|credential|code|pin|cv|mnemo|phrase|answer"
    r"|sess|sid|hook|sig|access|reset|refresh|verify|confirm|activate|invit|login|licen|seed|salt|dsn"
)
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIANT = re.compile(r" (v|prod|production|staging|dev|test|live|base|b)$")  # digits are gone: `v2`, `b64`

# What a name says of a random-looking value.
_IDENTITY = re.compile(r"(.* )?((?!paid|grid|void)\w{0,2}ids?|\w*uuid|objectid|pk|arn|urn)")
_CREDENTIAL_ID = re.compile(r"(.* )?(secret|access key|\w*sess|\w*session) ?id|sid")
_CALLER = re.compile(r"(app|application|api|client) ?id")
_POSITION = re.compile(rf"(.* )?(({_PAGING}|last evaluated)( ?(token|key))?|marker|offset|since)")
_CURSOR = re.compile(r"(.* )?(cursor|bookmark|(next|page|paging|pagination|continuation) ?token)")
_DOUBTFUL = re.compile(
    r"(.* )?(\w*(key|token|secret|hook|password)|auth\w*(?<!author)(?<!authors)|credential|session|sig"
    r"|signature|code|access|refresh|reset|verify|confirm|activate|invite|invitation|login|licen[cs]e|seed|salt|dsn|pass)s?"
    r"( (url|uri|link|hash|digest))?"
)
_DESCRIBED = re.compile(
    # Digests and revisions.
    r"(.* )?(\w*(hash|sum|digest|etag)( string| hex)?|sha|md|crc|match|fingerprint|thumbprint|integrity"
    r"|commit|tree|blob|head|rev|revision|seq|version|build|traceparent|boundary"
    # Other ways to name a thing.
    r"|\w*name|slug|trace|span|number|serial|sku|vin|iban|address|host|branch|tag"
    r"|(idempotency|concurrency|version|change|public|pub|partition|sort|cache|dedup) ?(token|key)"
    r"|certificate)(e?s)?"
)
_PICTURE = re.compile(r"(.* )?(g?r?avatar|thumbnail|image|icon)s?( url)?")
_USER_NAME = re.compile(r"(.* )?user ?names?")  # many services take a key in its place
_REFERENCE = re.compile(
    r"(.* )?(owner|parent|author|creator|assignee|user|by|tenant|project|account|customer|organi[sz]ation"
    r"|ref|reference)s?"
)
_KEY = re.compile(r"(.* )?(\w*keys?|(access|invit\w+|reset|login|activation) codes?)")
_OWN_ADDRESS = re.compile(r"(.* )?(id|ref|href|self|self link|location)")

_MASK = re.compile(
    r"(?is)[*x•●#.\s-]*|[\[<(_]*(redacted|hidden|masked|filtered|removed|encrypted)[\]>)_]*"
    r"|\w{0,8}[_-]?[*•●]{6,}\w{0,4}|[*•●]{3,}\w{0,4}|\*+\w+\*+|null|none|undefined|true|false"
    r"|\$\{[^}]*\}|\{\{[^}]*\}\}"
)
_WORDS = re.compile(r"[^\W\d_]++[.,:!']*+(\s++\S++)*+")
_HAS_SCHEME = re.compile(r"(?i)(bearer|basic|token) \S+$|.*=")
_PATH = re.compile(r"(~|\.{0,2}|[A-Z]:)([/\\][\w. -]+)+[/\\]?")
_LONGEST_WORD = 15
_UNSPEAKABLE = re.compile(r"(?i)[^aeiouy]{6}|^[^aeiouy]{4,}$")
_HEADER_HINT = re.compile(r"auth(?!or\b)|token|key|secret|passw|cookie|session|[cx]srf|nonce|signature|jwt")
_PLAIN_HEADER = re.compile(r"access-control-.*|sec-.*|(www|proxy)-authenticate|.*idempotency.*")
_EVERYDAY = re.compile(r"(\w+ )?token")
_SAYS_CREDENTIAL = re.compile(r"access|auth\b|api|private|refresh|session|bearer|srf|user|admin|\bid\b")
_LOGIN = re.compile(r"(?i)/((log|sign)[_-]?in|auth|authenticate|token|session)/?$")
_SEARCHES = re.compile(r"q|(.* )?(query|search|filter|term|text|contains)")


@lru_cache(maxsize=16384)
def kind_of(name: str) -> Kind | None:
    is_sentence = name.count(" ") > 1  # as in a table of translations
    if len(name) > MAX_NAME_LENGTH or is_sentence or not _NAME_HINT.search(name.lower()):
        return None
    words = words_of(name)
    readings = dict.fromkeys((words, _VARIANT.sub("", words)))
    return next((kind for each in readings for pattern, kind in _KINDS if re.fullmatch(pattern, each)), None)


@lru_cache(maxsize=16384)
def words_of(name: str) -> str:
    return " ".join(_WORD.findall(name[-MAX_NAME_LENGTH:])).lower()


def among(strings: Iterable[str]) -> list[str]:
    """The strings that may be a credential's name, found without a close look at each."""
    return [each for each in strings if len(each) <= MAX_NAME_LENGTH and _NAME_HINT.search(each.lower())]


def last_noun(name: str) -> str:
    return singular(words_of(name).rpartition(" ")[2].removesuffix("id"))


def is_identity(name: str) -> bool:
    words = words_of(name)
    stem = words.removesuffix("id")
    is_run_together = stem != words and (describes(stem) or may_refer(stem))  # `userid`
    return is_run_together or bool(_IDENTITY.fullmatch(words))


@lru_cache(maxsize=16384)
def may_refer(name: str) -> bool:
    """Whether the name is usual for a reference, even where no call reads what it refers to."""
    return bool(_REFERENCE.fullmatch(words_of(name)))


@lru_cache(maxsize=16384)
def is_credential_id(name: str) -> bool:
    """Whether what the name calls an id may be all that it takes to get in, as a session's is."""
    return bool(_CREDENTIAL_ID.fullmatch(words_of(name)))


def names_the_caller(parameter: str) -> bool:
    """Many services take an application's id, in a query, as its key."""
    return bool(_CALLER.fullmatch(words_of(parameter)))


@lru_cache(maxsize=16384)
def may_be_paging(name: str) -> bool:
    return bool(_POSITION.fullmatch(words_of(name)))


def is_cursor(name: str) -> bool:
    """Whether the name is used for nothing but a page token, unlike `next_key` and `marker`."""
    return bool(_CURSOR.fullmatch(words_of(name)))


@lru_cache(maxsize=16384)
def may_be_key(name: str) -> bool:
    """Whether even a short random value is suspect under this name. A bare `code` is a product's too."""
    return bool(_KEY.fullmatch(words_of(name))) and hints_at_credential(name)


@lru_cache(maxsize=16384)
def hints_at_credential(name: str) -> bool:
    """Whether the name may be a credential's, so that a digest's or a UUID's form excuses nothing."""
    words = words_of(name)
    is_excused = words.endswith(("key", "keys", "token")) and describes(name)
    return bool(_DOUBTFUL.fullmatch(words) or is_credential_id(name)) and not is_excused


def describes(name: str) -> bool:
    """Whether the name is that of a digest, a revision, a picture or a thing's own name."""
    words = words_of(name)
    return is_picture(name) or (bool(_DESCRIBED.fullmatch(words)) and not _USER_NAME.fullmatch(words))


def is_picture(name: str) -> bool:
    return bool(_PICTURE.fullmatch(words_of(name)))


def is_pin(name: str) -> bool:
    return words_of(name) in ("pin", "pin code")


def is_own_address(name: str) -> bool:
    """Whether a link under this name leads to an entity, and grants nothing: `href`, `owner_url`."""
    words = words_of(name)
    target = re.sub(r" (url|uri|link)$", "", words)
    return bool(_OWN_ADDRESS.fullmatch(words)) or describes(target) or may_refer(target)


def is_login(path: str) -> bool:
    return bool(_LOGIN.search(path))


def issues_credentials(method: str, path: str) -> bool:
    """Whether the call logs in, or makes a token or a key."""
    return is_login(path) or (method == "POST" and hints_at_credential(path.rstrip("/").rpartition("/")[2]))


def searches(parameter: str) -> bool:
    return bool(_SEARCHES.fullmatch(words_of(parameter)))


def is_mask(value: str) -> bool:
    return bool(_MASK.fullmatch(value))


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


def is_caption(value: str) -> bool:
    """Whether the value speaks of a password, as in a table of translations."""
    speaks = value.endswith(("?", ":", ".", ")")) or _NAME_HINT.search(value.lower())
    return (
        bool(speaks)
        and value[:1].isupper()
        and (" " in value or value == "Password")
        and reads_as_words(value)
    )


def is_credential(name: str, value: str, *, in_error: bool = False) -> bool:
    """In an error reply, words under a credential's name are a message about it: `is too short`."""
    kind = kind_of(name)
    if kind in (None, Kind.PAGE_TOKEN) or is_mask(value) or value.startswith(("http://", "https://")):
        return False
    if _PATH.fullmatch(value) and randomness.is_plain(value) and "pass" not in name.lower():
        return False
    if kind is Kind.TOKEN:
        is_one_word = value.isalpha() or value.isdecimal()
        may_be_data = is_one_word or may_select(name) or (" " in value and not _HAS_SCHEME.match(value))
        return not (may_be_data and randomness.is_plain(value))
    if is_pin(name):  # also a chip's, or a map's
        return value.isdecimal() and len(value) >= 4
    is_label = value == name and name[0].isupper()
    return not (_WORDS.fullmatch(value) and (in_error or is_label))


def is_credential_parameter(name: str, value: str = "") -> bool:
    """Whether a query parameter authenticates the call by its name, and so says nothing of what is asked."""
    if value == TAKEN_OUT or (value.lower() == "redacted" and hints_at_credential(name)):
        return True
    if name == "_token" or value in ("true", "false"):  # a list control like `_sort`; `?secret=true` filters
        return False
    return kind_of(name) in (Kind.PASSWORD, Kind.TOKEN) and not is_pin(name)


def may_be_credential_parameter(name: str, value: str) -> bool:
    """As above, where there is no recording yet to show what a random value is."""
    is_doubted = hints_at_credential(name) or names_the_caller(name)
    if is_credential_parameter(name, value) or (is_doubted and randomness.looks_random(value)):
        return True
    return may_be_key(name) and randomness.may_be_random(value)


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
