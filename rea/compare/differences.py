"""Where a twin's reply differs from the application's, beyond what no twin could know."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rea.compare import shapes
from rea.compare.calls import Reply
from rea.compare.mapping import Mapping
from rea.compare.noise import Noise
from rea.compare.pairing import pair_items
from rea.compare.results import Difference
from rea.values import basis, exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_LONGEST_VALUE = 200


def differences(application: Reply, twin: Reply, mapping: Mapping, noise: Noise) -> list[Difference]:
    if application.status != twin.status:
        return [Difference("/status", str(application.status), str(twin.status))]
    totals = [
        Difference("/headers" + pointers.join([name]), total, _shorten(twin.headers[name]))
        for name, total in application.totals.items()
        if twin.headers.get(name, total) != total and name not in noise.headers
    ]
    if not application.body_known:
        return totals
    marked = basis.forget(twin.body, twin.unknown)
    return [*_Judge(mapping, noise).values(application.body, marked, "", ""), *totals]


def left_out(application: Reply, twin: Reply) -> tuple[str, ...]:
    """Pointers to what the application said and the twin did not: unknown members, and totals."""
    members = (at for at in twin.unknown if _without(application.body, [at]) != application.body)
    totals = (name for name in application.totals if name not in twin.headers)
    return (*("/body" + at for at in members), *("/headers" + pointers.join([name]) for name in totals))


def share_left_out(application: Reply, twin: Reply) -> float:
    """How much of the application's body the twin called unknown, counting scalars."""
    whole, rest = (
        sum(1 for _ in pointers.leaves(body))
        for body in (application.body, _without(application.body, twin.unknown))
    )
    return 1 - rest / whole if whole else 0


def _without(body: Json, places: Iterable[str]) -> Json:
    for pointer in places:
        body = basis.change(body, pointer, lambda _: ABSENT)
    return body


@dataclass(frozen=True)
class _Judge:
    mapping: Mapping
    noise: Noise

    def values(self, real: Json, twin: Json, at: str, member: str) -> Iterator[Difference]:
        if twin is basis.UNKNOWN or exact.same(real, twin):
            return
        if runs := self.noise.values_at(at):
            if not self._varies_alike(real, twin, runs, member):
                yield _difference(at, real, twin)
        elif type(real) is dict and type(twin) is dict:
            twin = self.mapping.under_their_names(real, twin)
            for name in real | twin:
                below = at + pointers.join([name])
                yield from self.values(real.get(name, ABSENT), twin.get(name, ABSENT), below, name)
        elif type(real) is list and type(twin) is list:
            yield from self._lists(real, twin, at, member)
        elif not self._stands_for(real, twin, member):
            yield _difference(at, real, twin)

    def _varies_alike(self, real: Json, twin: Json, runs: tuple[Json, ...], member: str) -> bool:
        if self.mapping.is_known_token(real):  # However random an id is, it has to stay the same one.
            return self.mapping.corresponds(real, twin, member)
        seen = (real, *runs)
        if any(shapes.outline(value) != shapes.outline(real) for value in runs):
            return any(shapes.kind(value) == shapes.kind(twin) for value in seen)
        return shapes.outline(twin) == shapes.outline(real)

    def _stands_for(self, real: Json, twin: Json, member: str) -> bool:
        if self.mapping.corresponds(real, twin, member):
            return True
        if shapes.is_placeholder(real):  # Which secret it hides cannot be told, only that there is one.
            return type(twin) is str and twin != ""
        if shapes.differ_in_placeholders(real, twin) and not self.mapping.is_given(real):
            return True
        if self.noise.exhaustive or self.mapping.is_given(real):
            return False
        return shapes.same_clock_format(real, twin)

    def _lists(self, real: list[Json], twin: list[Json], at: str, member: str) -> list[Difference]:
        def items(pairs: Iterable[tuple[int, int]]) -> list[Difference]:
            return [found for i, j in pairs for found in self.values(real[i], twin[j], f"{at}/{i}", member)]

        if len(real) != len(twin):
            return _unpaired(real, twin, at)
        in_place = items((i, i) for i in range(len(real)))
        pairs = pair_items(real, twin) if in_place else []
        if all(i == j for i, j in pairs):
            return in_place
        moved = items(pairs)
        if self.noise.reorders(at):
            return moved
        if len(moved) >= len(in_place):
            return in_place
        order = ", ".join(str(i) for i, _ in sorted(pairs, key=lambda pair: pair[1]))
        return [Difference("/body" + at, _count(real), _shorten(f"(in the order {order})")), *moved]


def _unpaired(real: list[Json], twin: list[Json], at: str) -> list[Difference]:
    """The two lengths, then the items that one list alone has."""
    partners = dict(pair_items(real, twin))
    shown = set(partners.values())
    return [
        Difference("/body" + at, _count(real), _count(twin)),
        *(_difference(f"{at}/{i}", item, ABSENT) for i, item in enumerate(real) if i not in partners),
        *(_difference(f"{at}/{j}", ABSENT, item) for j, item in enumerate(twin) if j not in shown),
    ]


def _difference(at: str, real: Json, twin: Json) -> Difference:
    return Difference("/body" + at, _show(real), _show(twin))


def _count(items: list[Json]) -> str:
    return "(1 item)" if len(items) == 1 else f"({len(items)} items)"


def _show(value: Json) -> str:
    return "(absent)" if value is ABSENT else _shorten(exact.encode(basis.plain(value)).decode())


def _shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"
