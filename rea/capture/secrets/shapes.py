"""Credentials that give themselves away inside a text, by shape or by the words around them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from rea.capture.secrets import graphql_variables, names, randomness
from rea.capture.secrets.randomness import Span

TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9_-])|(?<=%[0-9A-F]{2}))"
    r"(?:eyJ[\w-]{6,}+\.[\w-]{2,}+\.[\w-]*+(?:\.[\w-]++\.[\w-]++)?"  # JWT
    r"|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}"
    r"|sk-(?:proj|svcacct|admin|ant|or)-(?=[\w-]{0,40}\d)[\w-]{30,}|(?:sk-|hf_|npm_)[A-Za-z0-9]{32,}"
    r"|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|A[KS]IA[A-Z0-9]{16}\b)"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?s:.*?)(?:-----END [A-Z ]{0,40}-----|\Z)"
    r"|\$(?:2[abxy]|[156y]|argon2i?d?|scrypt|pbkdf2[\w-]*|apr1)\$[\w$=,./+-]{20,}"  # a password's hash
    r"|\{S?(?:SHA|MD)\d*\}[\w+/=]{20,}",
    re.ASCII,
)
_TOKEN_HINT = re.compile(
    r"eyJ|gh[pousr]_|github_pat_|glpat-|xox|sk-|hf_|npm_|k_live|k_test|AIza|AKIA|ASIA|PRIVATE KEY|\$\w+[$-]"
    r"|\{[SM]"
)
_SCHEME = re.compile(r"B(?:earer|asic) ([\w.~+/=-]{8,})")
# A password may hold a slash, unless what stands before that is a port.
_USERINFO = re.compile(r"://([^\s/:@\"]*+)(?::([^\s/\"]+|(?!\d*/)[^\s\"@]{1,256}+))?@")
# Logins without a scheme: `curl -u ada:...`, `ada:...@tcp(db)`, `jdbc:oracle:thin:ada/...@db`, `mysql -p...`.
_LOGINS = (
    ("-u", re.compile(r"(?:-u|--user)[ =]['\"]?[\w.@-]+:(?!\d+\b)([^\s'\"]+)")),
    ("@tcp(", re.compile(r"\w:([^\s\":]+)@tcp\(")),
    ("@", re.compile(r"(?<=\w):(?=[^\s@]{0,64}[A-Z])(?=[^\s@]{0,64}\d)([^\s\"\\:/@<]{6,64}+)@\w+\.\w")),
    ("jdbc:", re.compile(r"jdbc:\w+:\w+:\w+/([^\s\"]+)@")),
    ("sshpass", re.compile(r"sshpass -p ?'?([^\s'\"$]+)")),
    ("mysql", re.compile(r"mysql\w* [^\n\"]{0,200}?(?<= )-p'?([^\s'\"]+)")),
)
_CONNECTION_SETTING = re.compile(r"(?i);[ ]?(password|pwd)=(?=(\{[^}]*+\}|[^;\"\n]++))")
# A password after its name and a space: `--password ...`, `PASSWORD '...'`, `the password is ...`.
_SPOKEN = re.compile(
    r"(?i)(?<![\w-])(--?[\w-]{2,40}+|pass(?:word|phrase|code))(?: is:?|:)?[ \t]++"
    r"['\"]?(?=([^\s'\"-][^\s'\"]*+))"
)
_ATTRIBUTE_PAIR = re.compile(
    r"""\b(?:name|key)=["']([\w.:-]{2,80}+)["'][^<>]{0,80}? value=["'](?=([^"']++))"""
)
_ELEMENT_PAIR = re.compile(r"<(?i:name|key)>([\w.:-]{2,80}+)</\w+>\s*+<(?i:value|string)>(?=([^<]++))")
_YAML_PAIR = re.compile(r"""name: ["']?([\w.-]{2,80}+)["']?\s++value: ["']?(?=([^\s"']++))""")
_YAML_BLOCK = re.compile(r"(?<![\w.-])([\w.-]{2,80}+): [|>][+-]?\r?\n(?=[ ]++([^\r\n]++))")
_CARD_NUMBER = re.compile(
    r"(?<![\w./-])[2-6]\d{3}(?:\d{11,12}|([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5}))(?![\w-])"
)
_MANY_DIGITS = re.compile(r"[2-6][0-9]{3}[ -]?[0-9]{4}")
_OF_A_CARD = re.compile(r"(?i)card|\b(pan|cc)|payment")
_PARAMETER = re.compile(r"(?<![\w.%\[\]-])([\w.%\[\]-]{2,80}+)=(?=[\"']?([^\s&;#\"'<>\\]{1,4096}+))")
_JSON_MEMBER = re.compile(r'"([\w.-]{2,80}+)"\s*+:\s*+"((?:[^"\\]|\\.)++)"')
_ASSIGNED = r"(?<![\w.$-])([\w.-]{2,80}+)'?[ \t]*+[:=][ \t]*+"
# A line of YAML or INI. A quote may bound it too, since it is also sought in a whole JSON text.
_SETTING = re.compile(
    r'(?m)(?:^|")[ \t-]*+([\w.-]{2,80}+)(?::| +=)[ \t]++(?=([^\s"\'$&*!|>{\[][^\s"]*+)[ \t\r]*+(?:$|"|#))'
)
_ELEMENT = r"<([\w:.-]{2,80}+)(?:\s[^<>]*+)?(?<!/)>"
_NAMED = (  # each with what must be there, which is far quicker to look for
    (re.compile(";"), _CONNECTION_SETTING),
    (re.compile("="), _PARAMETER),
    (re.compile(" value="), _ATTRIBUTE_PAIR),
    (re.compile("</"), _ELEMENT_PAIR),
    (re.compile("value: "), _YAML_PAIR),
    (re.compile(": [|>]"), _YAML_BLOCK),
    (re.compile('"'), _JSON_MEMBER),
    (re.compile(r'[:=](?<!":)[ \t]*+"'), re.compile(_ASSIGNED + r'(?="((?:[^"\\\n]|\\.)++)")')),
    (re.compile('"""'), re.compile(_ASSIGNED + r'(?="""([^"]++)""")')),
    (re.compile(r"[:=][ \t]*+'"), re.compile(_ASSIGNED + r"(?='([^'\n]++)')")),
    (re.compile(r'[:=](?<!":)[ \t]'), _SETTING),
    (re.compile("</"), re.compile(_ELEMENT + r"([^<]++)</")),
    (re.compile("CDATA"), re.compile(_ELEMENT + r"\s*+<!\[CDATA\[((?:(?!\]\]>|<!\[CDATA\[)(?s:.))++)\]\]>")),
)
_ANY_SIGN = re.compile(r"[=:<]")
_CODE = re.compile(r"(?i)(string|str|text|id|int|integer|bool|boolean)[!?]?|.*[(),;]")


def in_text(text: str, *, json_members: bool = True) -> Iterator[Span]:
    if _TOKEN_HINT.search(text):
        for match in TOKEN.finditer(text):
            yield Span(*match.span(), match[0])
    for match in _SCHEME.finditer(text):
        if randomness.looks_random(match[1]) or (
            match[0].startswith("Bearer") and re.search(r"\d", match[1])
        ):
            yield Span(*match.span(1), match[1])
    for match in _USERINFO.finditer(text):
        if randomness.looks_random(match[1]):
            yield Span(*match.span(1), unquote(match[1]))
        if match[2] and not names.is_mask(match[2]):
            yield Span(*match.span(2), unquote(match[2]))
    for hint, pattern in _LOGINS:
        if hint in text:
            yield from (Span(*match.span(1), match[1]) for match in pattern.finditer(text))
    if "$" in text:
        yield from graphql_variables.defaults(text)
    if "--" in text or "ass" in text or "ASS" in text:
        yield from _spoken(text)
    if _ANY_SIGN.search(text):
        for sign, pattern in _NAMED:
            if (json_members or pattern is not _JSON_MEMBER) and sign.search(text):
                yield from _named(pattern, text)


def _spoken(text: str) -> Iterator[Span]:
    """After an option any value counts. In prose, only one that is no word does."""
    for match in _SPOKEN.finditer(text):
        name, value = match[1], match[2].rstrip(".,;)")
        is_option = name.startswith("--") and not value.startswith(("$", "<"))
        is_no_word = len(value) >= 6 and re.search(r"[A-Za-z]\d|\d[A-Za-z]|\w[#$%&*@]\w", value)
        if (is_option or is_no_word) and names.is_credential(name, value):
            yield Span(match.start(2), match.start(2) + len(value), value, name)


def may_hold_card_number(text: str) -> bool:
    numbers = _CARD_NUMBER.finditer(text) if _MANY_DIGITS.search(text) else ()
    return any(_passes_luhn(match[0]) for match in numbers)


def card_numbers(text: str, name: str, *, is_text: bool) -> Iterator[Span]:
    """One id in ten has a card's check digit, so a bare number must be said to be a card's."""
    for match in _CARD_NUMBER.finditer(text):
        is_said = is_text or _OF_A_CARD.search(name)
        if (match[1] or (is_said and not names.is_identity(name))) and _passes_luhn(match[0]):
            yield Span(*match.span(), match[0])


def _passes_luhn(number: str) -> bool:
    digits = [int(character) for character in reversed(number) if character.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _named(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    at = 0
    while match := pattern.search(text, at):
        name, at = unquote(match[1]), match.end()
        if names.kind_of(name):
            value = unquote(match[2]) if pattern is _PARAMETER else match[2]
            in_query = pattern is _PARAMETER and text[match.start() - 1 : match.start()] in ("?", "&")
            is_sent = in_query and names.is_credential_parameter(name, value) and not names.is_mask(value)
            is_secret = names.is_credential(name, value) or (is_sent and not names.may_select(name))
            if is_secret and not (pattern is _SETTING and _is_no_setting(match)):
                yield Span(*match.span(2), value, name)
                at = match.end(2)


def _is_no_setting(line: re.Match[str]) -> bool:
    """A schema's `password: String!`, a program's `token = self.token`, or the message `token: expired`."""
    name, value = line.groups()
    is_variable = value.rstrip("!").rpartition(".")[2].lower() == name.rpartition(".")[2].lower()
    with_line_ends = line.string[max(line.start() - 1, 0) : line.end(2) + 2]
    is_message = value.isalpha() and "\n" not in with_line_ends
    return is_variable or is_message or _CODE.fullmatch(value) is not None


def in_userinfo(userinfo: str) -> Iterator[str]:
    user, _, password = userinfo.partition(":")
    if randomness.looks_random(user) or (not password and len(user) >= 16):  # a key sent as the user name
        yield user
    yield password
