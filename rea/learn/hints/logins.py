"""What the words of a path say of signing in and out."""

from rea.values.words import singular, squash, vocabulary, words

_LOGIN = ("login", "logon", "signin", "signon", "authenticate")
_LOGOUT = ("logout", "logoff", "signout")
_OWNERS = vocabulary(
    "user users account admin api app auth auto basic db do json jwt local password session web"
)

# These name a login only where the call also exchanges credentials.
_LOGIN_NOUNS = vocabulary("auth authentication jwt oauth refresh session sessions token tokens")

_SIGNUP = vocabulary("register registration signup create new reset change invite user password")

# A member with one of these in its name says when a token runs out.
EXPIRY_WORDS = vocabulary("exp expire expires expiry expiration until")


def says_login(segment: str) -> bool:
    return _ends_in(segment, _LOGIN)


def says_logout(segment: str) -> bool:
    return _ends_in(segment, _LOGOUT)


def may_be_login(segment: str) -> bool:
    return _ends_in(segment, _LOGIN + _LOGOUT) or not _LOGIN_NOUNS.isdisjoint(words(segment))


def says_signup(segment: str) -> bool:
    """Whether a route beside a login makes or changes an account."""
    return not _SIGNUP.isdisjoint([squash(segment), *words(segment)]) or singular(segment) != segment


def _ends_in(segment: str, phrases: tuple[str, ...]) -> bool:
    """`sign_in`, `userLogin` and `auth.login` do; `lastLogin` and `disable-login` speak of something else."""
    said = words(segment)
    return any("".join(said[-n:]) in phrases and _OWNERS.issuperset(said[:-n][-1:]) for n in (1, 2))
