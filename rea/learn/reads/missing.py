"""What an item read answers for an entity that is not there, where the recording never asked it for one."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.errors import NOT_FOUND_WORDS
from rea.learn.resources.nouns import noun_of
from rea.learn.search.error_replies import about_another_type
from rea.model.views import Reply, View
from rea.rules.expression import Expression
from rea.rules.inputs import PathValue
from rea.rules.untested import Unknown
from rea.values import exact, pointers, words
from rea.values.exact import Json


def with_borrowed_absences(views: Sequence[View]) -> tuple[View, ...]:
    """Types nearly always share the status, and about as often as not the words."""
    by_type = {v.type: v.missing for v in views if v.missing and not _reads_its_path(v.missing)}
    is_plain = {reply.response.status for reply in by_type.values()} == {404} and all(
        type(reply.response.body) is dict for reply in by_type.values()
    )

    def borrowed(type: str) -> Reply | None:
        if type in by_type or not is_plain:
            return by_type.get(type)
        noun = noun_of(type)
        return _for_any_type([about_another_type(r, noun_of(other), noun) for other, r in by_type.items()])

    return tuple(
        replace(view, missing=borrowed(view.type)) if view.shape == "item" and not view.missing else view
        for view in views
    )


def _reads_its_path(reply: Reply) -> bool:
    return any(isinstance(part, PathValue) for rule in reply.values.values() for part in rule.walk())


def _for_any_type(replies: Sequence[Reply]) -> Reply:
    """The first reply, in which whatever may speak of its own type is unknown."""
    first, body = replies[0], replies[0].response.body
    values: dict[str, Expression] = {}
    for name, value in body.items():
        at = pointers.join([name])
        is_shared = all(exact.same(reply.response.body.get(name), value) for reply in replies)
        follows_the_call = any(f"{place}/".startswith(f"{at}/") for place in first.values)
        if follows_the_call or not is_shared or (len(replies) == 1 and not _is_general(value)):
            values[at], body = Unknown(), body | {name: None}
    return Reply(replace(first.response, body=body), values=values)


def _is_general(value: Json) -> bool:
    texts = (leaf for _, leaf in pointers.leaves([value]) if type(leaf) is str)
    return all(word in NOT_FOUND_WORDS for text in texts for word in words.words(text))
