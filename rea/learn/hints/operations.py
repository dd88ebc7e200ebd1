"""What the name of an RPC method or a GraphQL field suggests, and the names in their envelopes."""

import re
from itertools import takewhile
from typing import Literal

from rea.values.words import singular, squash, vocabulary, words

Verb = Literal["read", "count", "create", "update", "upsert", "delete", "act"]

_VERBS: dict[Verb, frozenset[str]] = {
    "count": vocabulary("count aggregate"),
    "read": vocabulary(
        "get list read search find fetch show query filter lookup browse describe retrieve tell view info "
        "exists has is"
    ),
    "create": vocabulary("create add new insert launch register make append submit"),
    "update": vocabulary("update edit modify mod patch write change"),
    "upsert": vocabulary("set put upsert save store"),
    "delete": vocabulary("delete del remove destroy unlink drop purge erase"),
    "act": vocabulary(
        "accept activate apply approve archive assign attach cancel clear clone close complete confirm copy "
        "deactivate detach disable duplicate enable finish flag import like link lock mark merge move open "
        "pause pin post publish reject rename reopen reorder reset resolve restart restore resume retry "
        "revoke run send star start stop subscribe suspend sync terminate toggle trash trigger unarchive "
        "unassign unlock unpause unpin unpublish unstar unsubscribe upvote vote"
    ),
}
_FILLERS = vocabulary(
    "all one many multiple bulk batch model api rpc core service mutation node connection collection detail "
    "details id ids"
)
_ENDS_THE_SUBJECT = vocabulary("by or")  # `userByName`, `runOrError`

# The members of a request that name its method, hold its arguments, and are repeated by its reply.
NAME_MEMBERS = ("method", "action", "op", "operation", "command", "cmd", "function", "wsfunction")
ARGUMENT_MEMBERS = ("params", "arguments", "args", "parameters")
ID_MEMBERS = ("id", "tag", "seq", "requestId", "request_id")
# Those of a reply that hold its result, and the values with which others tell of success.
RESULT_MEMBERS = ("result", "arguments", "data", "content", "response")
SUCCESS_WORDS = vocabulary("success ok")

# The arguments with which a generic method says what it stands for.
SELECTORS = ("service", "model", "method")

# An argument of a read that only holds other arguments.
WRAPPERS = vocabulary("input args arguments params kwargs options request")

# The first word of an argument that adds a member to each entity, as `selectTags` does.
EXPANDING_WORDS = vocabulary("select with include expand")

# The type of a result that tells of a failure.
FAILURE_TYPE = re.compile(
    r"(Error|Errors|Failure|Failed|Exception|Problem|NotFound|Denied|Exists|Taken|Conflict|Unauthori[sz]ed"
    r"|Forbidden|OperationInfo)$|^Invalid"
)
SUCCESS_FLAGS = vocabulary("ok success succeeded successful")

_ID_NAMES = ("id", "pk", "uuid", "uid", "gid", "guid")
_KEY_WORDS = ("key", "hash", "slug", "code", "name")


def _verb_word(name: str) -> tuple[Verb, str] | None:
    """A verb stands first or last, and `list` or `run` in another place is a noun."""
    *_, last = name.replace("/", ".").split(".")
    said = [word for word in words(last) if word not in ("bulk", "batch", "force")]
    found = [(verb, word) for word in (*said[:1], *said[-1:]) for verb in _VERBS if word in _VERBS[verb]]
    found += [(verb, word) for word in said[1:-1] for verb in _VERBS if word in _VERBS[verb] and not found]
    if len(found) == 2 and found[1][0] != "act" and (found[0][0] == "act" or found[0][1] == "list"):
        return found[1]  # `postCreate`, `list_delete`
    return next((each for each in found if each[0] == "count"), found[0] if found else None)


def verb_of(name: str) -> Verb | None:
    found = _verb_word(name)
    return found[0] if found else None


def nouns_of(name: str, *, reads: bool = False) -> tuple[str, ...]:
    """What a method is about, in the singular: `("task", "tag")` for `getAllTaskTags`.

    `reads`: it is known to, so that `runs` and `post` are nouns.
    """
    found = _verb_word(name)
    verbs = {found[1]} if found and (not reads or found[0] in ("read", "count")) else set()
    if found and found[0] in ("read", "count"):
        verbs |= {"search", "read"}
    said = list(takewhile(lambda word: word not in _ENDS_THE_SUBJECT, words(name)))
    nouns = [word for word in said if word not in verbs and word not in _FILLERS]
    return tuple(dict.fromkeys(map(singular, nouns or (said[-1:] if reads else []))))


def says_id(name: str, nouns: tuple[str, ...]) -> bool:
    """Whether a member of this name holds the id of what the nouns name: `id`, `taskIds`, `hostid`."""
    said = squash(name).removesuffix("s")
    owners = {"".join(nouns[start:end]) for start in range(len(nouns)) for end in range(len(nouns) + 1)}
    return any(said == owner + ending for owner in {"", *owners} for ending in _ID_NAMES)


def identity_rank(name: str, nouns: tuple[str, ...], *, is_first: bool = False) -> int | None:
    """How likely the member is to name its entity; the least is the likeliest."""
    said = words(name)
    if squash(name) in _ID_NAMES:
        return _ID_NAMES.index(squash(name))
    if says_id(name, nouns) and not name.endswith("s"):
        return len(_ID_NAMES)
    if is_first and len(said) == 1 and name.endswith("id"):  # the `groupid` of a `hostgroup`
        return len(_ID_NAMES) + 1
    ranks = (rank for rank, word in enumerate(_KEY_WORDS, len(_ID_NAMES) + 2) if word in said)
    is_own = len(said) == 1 or said[0] in _KEY_WORDS or said[0] in nouns
    return next(ranks, None) if is_own else None


def is_id_rank(rank: int | None) -> bool:
    return rank is not None and rank <= len(_ID_NAMES) + 1
