"""Which described operations may be tried. The user made none of these calls, so the limits are narrower."""

from itertools import pairwise

from rea.capture.contents import FORM
from rea.compare.calls import Call
from rea.explore import safety
from rea.learn.hints.known_routes import SLOT, outline_of
from rea.learn.hints.openapi.operations import Operation
from rea.values import paths
from rea.values.words import singular, vocabulary, words

# Neither read nor written: the running of the application, and what holds a way in or may never end.
_PRIVATE = vocabulary(
    "admin internal debug system key certificate hook webhook stream watch poll backup dump"
)
# A write that reaches other people or systems, runs something, or takes its entity out of sight.
_FAR_REACHING = vocabulary(
    "mail email sms invite invitation notify notification send publish subscribe subscription mirror migrate "
    "import export sync push deploy install plugin run exec execute command script job cron dispatch trigger "
    "pay payment charge refund checkout grant share collaborator purge prune rename move transfer merge fork "
    "clone copy duplicate generate"
)
# What a GET that is no read is said to do.
_ACTS = vocabulary(
    "create add update set change mark start stop cancel close reopen complete approve reject accept confirm "
    "enable disable activate deactivate lock unlock reset restore run execute sync unsubscribe subscribe"
)


def may_try(operation: Operation, template: str) -> bool:
    """`template` is the operation's, as exploring spells it."""
    outline = outline_of(operation.template)
    # A read may be the one that signs out, and a write's summary may say more than its path.
    told = operation.name if operation.method == "GET" else f"{operation.name} {operation.summary}"
    said = {singular(word) for word in words(" ".join(outline))}
    is_private = safety.is_off_limits(Call(operation.method, paths.join(outline))) or said & _PRIVATE
    if is_private or safety.may_stop_the_application(template) or any(SLOT in s != SLOT for s in outline):
        return False
    joined = map("".join, pairwise(words(told)))  # as `log out` is
    if safety.is_off_limits(Call(operation.method, paths.join([*words(told), *joined]))):
        return False
    if operation.method == "GET":
        return operation.answers_json and not _acts(operation, outline)
    is_sendable = operation.body is None or "json" in operation.content_type or operation.content_type == FORM
    is_far_reaching = not _FAR_REACHING.isdisjoint({*said, *map(singular, words(told))})
    is_of_an_account = safety.concerns_accounts(template.replace(f"/{SLOT}", ""))  # however far below it
    return is_sendable and not (is_far_reaching or is_of_an_account)


def _acts(read: Operation, outline: tuple[str, ...]) -> bool:
    """By the verb that its summary or id starts with, or that ends its path. The rest may name anything."""
    summary = words(read.summary)
    verbs = [*summary[:1], *words(read.name)[:1]]
    is_off_limits = safety.is_off_limits(Call("GET", paths.join([*verbs, "".join(summary[:2])])))
    return is_off_limits or not _ACTS.isdisjoint([*map(singular, verbs), *outline[-1:]])
