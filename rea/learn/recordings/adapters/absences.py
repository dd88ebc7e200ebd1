"""How a method treats an id that names nothing, where only other methods met one."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.recordings.adapters.answers import Plain
from rea.learn.recordings.adapters.routed import Routed
from rea.styles import results
from rea.values import exact, pointers, words
from rea.values.exact import JsonObject


def passing_over(routes: Sequence[Routed], plain: Sequence[Plain]) -> list[Routed]:
    """A write that never met a missing entity is taken to treat one as the others of its kind do."""
    absences = [each for each in plain if each.reply.status == 404]

    def passes_over(routed: Routed) -> bool:
        shape = routed.operation.result
        own = [each for each in absences if each.routed is routed]
        others = [
            e
            for e in absences
            if e.routed.kind is routed.kind and e.routed.method.writes == routed.method.writes
        ]
        met = own or others
        return (
            (shape.each or shape.at is None)
            and bool(met)
            and all(e.reply.body is results.PASSED_OVER for e in met)
        )

    return [r._replace(operation=replace(r.operation, passes_over=passes_over(r))) for r in routes]


def with_usual_absences(routes: Sequence[Routed], plain: Sequence[Plain]) -> list[Routed]:
    """Two writes that fail in the very same words for a missing entity speak for the others."""
    absences = [each for each in plain if each.reply.status == 404 and each.routed.method.writes]

    def is_alike(routed: Routed, other: Plain) -> bool:
        body, kind = other.reply.body, other.routed.kind
        said = {words.singular(w) for _, text in pointers.leaves(body) for w in words.words(str(text))}
        names_another = kind is not None and kind is not routed.kind and not said.isdisjoint(kind.nouns)
        # `false` is how a method fails that would have answered `true`.
        has_its_form = "error" in body or routed.operation.result == other.routed.operation.result
        return other.routed.method.endpoint == routed.method.endpoint and has_its_form and not names_another

    def usual(routed: Routed) -> JsonObject:
        met = [each for each in absences if routed.method.writes and routed.key and is_alike(routed, each)]
        is_agreed = all(exact.same(each.reply.body, met[0].reply.body) for each in met)
        return met[0].reply.body if is_agreed and len({each.routed.method for each in met}) > 1 else {}

    return [r._replace(operation=replace(r.operation, usual_absence=usual(r))) for r in routes]
