"""Finds the arguments that sort a list, and the field behind each word that they take."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from rea.learn.hints.fields import LABEL_FIELDS
from rea.learn.reads.queries.listings import ListTool
from rea.learn.reads.queries.naming import (
    AKIN,
    closeness,
    is_creation_clock,
    is_handle,
    is_named,
    is_update_clock,
)
from rea.learn.reads.queries.ordering import Sequenced, best_of, keys_for, serial_of
from rea.learn.recordings.segments import is_opaque
from rea.rules.queries.arguments import DIRECTION_KEYS, SORT_NAMES
from rea.rules.queries.fields import Field, dotted
from rea.rules.queries.ordering import Collation, Key, Ordering, is_descending, terms_of
from rea.values.words import singular, squash, words

_MAX_KEYS = 60


def sort_arguments(tool: ListTool, names: list[str]) -> tuple[str, str]:
    """The names of the argument that gives fields and of the one that gives a direction."""

    def is_direction(name: str) -> bool:
        texts = [part for text in tool.values(name) for part in text.split(",")]
        named = set(words(name)) & (DIRECTION_KEYS | SORT_NAMES) or all(
            t.lower() in ("asc", "desc") for t in texts
        )
        return bool(named) and all(is_descending(name, text) is not None for text in texts)

    def names_a_parent(name: str) -> bool:
        is_a_field = any(field.path[0] == name for field in tool.fields)
        return is_a_field and all(text.isdecimal() or is_opaque(text) for text in tool.values(name))

    names = [name for name in names if not names_a_parent(name)]
    direction = next(filter(is_direction, names), "")
    sorting = (
        name
        for name in names
        if name != direction
        and (
            squash(name.rpartition("/")[2]) in SORT_NAMES
            or {"sort", "orderby", "ordering"} & {*words(name), "".join(words(name)[-2:])}
        )
    )
    return next(sorting, ""), direction


def learn_sort(
    tool: ListTool, ordering: Ordering, evidence: list[Sequenced], collation: Collation
) -> Ordering:
    """`ordering` has the default order and the arguments' names; `evidence` sends the sort argument."""
    terms = {one: terms_of(one.listing.arguments[ordering.sort]) for one in evidence}
    styles = tuple(dict.fromkeys(term.style for said in terms.values() for term in said if term.style))
    # With a separate direction left out, a list runs the way that it does by default.
    downward = bool(ordering.direction and ordering.default and ordering.default[0].descending and not styles)
    asked = list(dict.fromkeys(term.word for said in sorted(terms.values(), key=len) for term in said))
    usual = usual_keys(tool, ordering, collation, downward)
    keys = {
        word: usual.get(word) or next(_keys(tool, word, collation, downward, False), Key()) for word in asked
    }
    ordering = replace(
        ordering,
        styles=styles,
        keys=keys,
        recorded={term.word: term.spelled for said in terms.values() for term in said},
        ties=ordering.default,
    )
    ties = list(_tie_breaks(tool, ordering))
    failed = []
    for word in asked:
        using = [one for one in evidence if any(term.word == word for term in terms[one])]
        anything = max(len(one.listing.listed) for one in using) >= 3
        candidates = (
            replace(ordering, keys={**ordering.keys, word: key}, ties=tie, ties_follow=follow)
            for key in chain([ordering.keys[word]], _keys(tool, word, collation, downward, anything))
            for tie, follow in dict.fromkeys([(ordering.ties, ordering.ties_follow), *ties])
            if key.path or word in usual or anything
        )
        best, missed = best_of(candidates, using)
        if best and missed * 2 <= len(using):
            ordering = best
        else:
            failed.append(word)
    ordering = best_of((replace(ordering, ties=t, ties_follow=f) for t, f in ties), evidence)[0] or ordering
    keys = {word: ordering.keys.get(word) or usual[word] for word in (*asked, *usual) if word not in failed}
    if len(failed) == len(asked):
        return Ordering(
            ordering.default, ordering.insert, ordering.unexplained, ordering.doubts, instead=ordering.instead
        )
    return replace(ordering, keys=keys, styles=styles)


def usual_keys(tool: ListTool, ordering: Ordering, collation: Collation, downward: bool) -> dict[str, Key]:
    """By convention a list that sorts by some fields sorts by any other, under its own name."""
    keys: dict[str, Key] = {}
    for field in tool.own_fields:
        if (
            not field.many
            and (len(field.path) == 1 or is_named(field, LABEL_FIELDS))
            and len(keys) < _MAX_KEYS
        ):
            own = next((key for key in ordering.default if key.path == field.path), None)
            key = own.facing(downward) if own else next(keys_for(field, collation, downward))
            keys.setdefault(
                squash(field.path[0] if field.path[-1] == "rendered" else dotted(field.path)), key
            )
    for word, is_meant in (("created", is_creation_clock), ("updated", is_update_clock)):
        if clock := next(filter(is_meant, tool.fields), None):
            keys.setdefault(word, next(keys_for(clock, collation, downward)))
    if not ordering.default or is_creation_clock(Field(ordering.default[0].path, "clock")):
        by_age = (
            ordering.default[0].facing(False) if ordering.default else Key((), ordering.insert == "first")
        )
        if by_age.path or not by_age.descending:
            keys.setdefault("id", by_age)  # an id that is never shown still counts rows as they come
    return keys


def _keys(tool: ListTool, word: str, collation: Collation, downward: bool, anything: bool) -> Iterator[Key]:
    """Keys that a word may stand for: on fields with a like name or, given enough rows, on any."""
    recent = any(part in word for part in ("updat", "modif", "activ"))

    def distance(field: Field) -> tuple[int, bool, bool]:
        near = min(closeness([singular(word)], field), closeness([word], field))
        if word in ("newest", "oldest", "latest", "recent", "date") or recent:
            near = min(near, AKIN) if (is_update_clock if recent else is_creation_clock)(field) else near
        return (
            near,
            not (is_named(field, LABEL_FIELDS) or is_handle(field)),
            not is_named(field, LABEL_FIELDS),
        )

    for field in sorted((field for field in tool.fields if len(field.path) < 3), key=distance)[:40]:
        if anything or distance(field)[0] <= AKIN:
            for down in (downward, not downward):
                yield from keys_for(field, collation, down)
    if anything:
        yield from (Key(), Key(descending=True))


def _tie_breaks(tool: ListTool, ordering: Ordering) -> Iterator[tuple[tuple[Key, ...], bool]]:
    serial = serial_of(tool) or next(filter(is_creation_clock, tool.fields), None)
    by_age = next(keys_for(serial, "exact")) if serial else Key()
    yield ordering.default, False
    yield from (((by_age,), False), ((by_age,), True), ((by_age.facing(True),), False))
    yield ordering.default or (Key(),), True
