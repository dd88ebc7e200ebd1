"""The routes by which a client signs in, renews its token and signs out. They are no tools."""

from msgspec import Struct

from rea.model.tools import Recording


class Login(Struct, frozen=True, omit_defaults=True):
    method: str
    path_template: str
    recordings: tuple[Recording, ...]  # the first succeeded
    credentials: tuple[str, ...] = ()  # pointers into the request's body
