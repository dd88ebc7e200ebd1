"""Finds the argument that chooses members, and those that change them in ways not understood."""

from collections import Counter

from rea.learn.hints.arguments import PROJECTION_WORDS
from rea.learn.reads.queries.listings import ListTool, RecordedPage
from rea.rules.queries.projection import Projection, names_in
from rea.values.words import words


def usual_members(listings: list[RecordedPage]) -> set[str]:
    return {name for listing in listings for item in listing.items for name in item}


def learn_projection(tool: ListTool, names: list[str]) -> Projection | None:
    held = {field.path[0] for field in tool.fields} | usual_members(tool.listings)
    for name in names:
        using = [one for one in tool.sending(name) if one.items and "*" not in names_in(one.arguments[name])]
        if set(words(name)) & PROJECTION_WORDS:  # Then a call for members that its rows lack refutes nothing.
            using = [one for one in using if _asked(one, name) & set().union(*one.listed, *one.items)]
        asked = [_asked(one, name) for one in using]
        if not using or not all(members & held for members in asked):
            continue
        usual = usual_members([one for one in tool.listings if name not in one.arguments]) or held
        shown = [usual_members([one]) for one in using]
        pairs = list(zip(asked, shown, strict=True))
        if all(members & usual and not members & seen and seen >= usual - members for members, seen in pairs):
            return Projection(name, drops=True)
        always = Counter(member for members, seen in pairs for member in sorted(seen - members))
        narrowed = any(len(seen) < len(usual) - (not set(words(name)) & PROJECTION_WORDS) for seen in shown)
        is_unavoidable = len(tool.sending(name)) == len(tool.listings)
        adds = is_unavoidable or any(members & seen - usual for members, seen in pairs)
        if (
            (narrowed or (adds and set(words(name)) & PROJECTION_WORDS))
            and len(always) <= 3
            and all(members & seen for members, seen in pairs)
            and all(seen >= set(always) for seen in shown)
        ):
            return Projection(name, tuple(always), adds=adds)
    return None


def _asked(listing: RecordedPage, name: str) -> set[str]:
    return {text.split(".")[0] for text in names_in(listing.arguments[name])}


def reshaped(tool: ListTool, name: str, projection: Projection | None, least: int) -> set[str]:
    """The members that the same rows, at least so many, show only with the argument or only without it."""

    def members(listings: list[RecordedPage]) -> dict[str, set[frozenset[str]]]:
        found: dict[str, set[frozenset[str]]] = {}
        for listing in listings:
            if not projection or projection.name not in listing.arguments:
                for row, item in zip(listing.listed, listing.items, strict=True):
                    found.setdefault(str(row.get(tool.id_field)), set()).add(frozenset(item))
        return found

    sent = members(tool.sending(name))
    unsent = members([listing for listing in tool.listings if name not in listing.arguments])
    both = sent.keys() & unsent.keys()
    if len(both) < least or not all(sent[row].isdisjoint(unsent[row]) for row in both):
        return set()
    differences = ([one ^ other for one in sent[row] for other in unsent[row]] for row in both)
    return {member for found in differences for member in min(map(sorted, found), key=len)}


def restyled(tool: ListTool, name: str) -> set[str]:
    """The fields that calls with the argument show otherwise, as `expand=author` does."""
    sending = [listing for listing in tool.sending(name) if listing.sample.restyled]
    plain = [listing for listing in tool.listings if listing.items and not listing.sample.restyled]
    innocent = {argument for listing in plain for argument in listing.arguments}
    return {
        field
        for listing in sending
        if name not in innocent or innocent >= listing.arguments.keys()
        for field in listing.sample.restyled
    }
