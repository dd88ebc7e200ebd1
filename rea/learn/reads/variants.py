"""Queries that change how an item is shown, such as `?include=history`, and what they do to any entity."""

from collections.abc import Iterator, Sequence

from rea.engine.calls import Query
from rea.learn.hints.arguments import EXPANDING_WORDS, PRESENTING_VALUES, PRESENTING_WORDS
from rea.learn.recordings.timeline import Event
from rea.learn.resources.sources import Source
from rea.model.views import Variant
from rea.values import pointers, words


def variants(source: Source, usual: Sequence[Event]) -> tuple[Variant, ...]:
    """`usual` are the reads whose form the view has."""
    by_query: dict[Query, list[Event]] = {}
    for read in source.reads:
        by_query.setdefault(source.options_of(read)[0], []).append(read)
    known = {source.options_of(read)[0] for read in usual}
    members = [_members(source, read) for read in usual]
    found = list(_with_no_effect(known))
    for query, reads in by_query.items():
        if usual and query not in known and all(_shapes_an_answer(*pair) for pair in query):
            own = [_members(source, read) for read in reads]
            restyled = {source.pointer + pointers.join([n]) for r in reads for n in source.restyled_by(r)}
            unknown = set.union(*own).difference(*members) | restyled
            lacks = set.intersection(*members).difference(*own)
            found.append(Variant(query, tuple(sorted(unknown)), tuple(sorted(lacks))))
    return tuple(found)


def _members(source: Source, read: Event) -> set[str]:
    """Pointers to the entity's fields, and to what stands beside it."""
    places = dict.fromkeys(["", source.pointer])
    holders = ((at, pointers.get(read.json, at)) for at in places)
    return {at + pointers.join([name]) for at, found in holders if type(found) is dict for name in found}


def _with_no_effect(known: set[Query]) -> Iterator[Variant]:
    """Each argument that changed nothing; and no argument at all, where every read only chose a format."""
    pairs = sorted({pair for query in known for pair in query})
    if () in known:
        yield from (Variant((pair,), is_assumed=(pair,) not in known) for pair in pairs)
    elif all(words.squash(name) == "format" and value.lower() == "json" for name, value in pairs):
        yield Variant((), is_assumed=True)


def _shapes_an_answer(name: str, value: str) -> bool:
    """Any other argument, such as a `version`, may choose another entity than the path alone does."""
    said = set(words.words(name))
    is_a_switch = words.truth(value) is not None and not words.names_identity(name) and not value.isdecimal()
    return (
        bool(said & (EXPANDING_WORDS | PRESENTING_WORDS)) or value.lower() in PRESENTING_VALUES or is_a_switch
    )
