"""Hypotheses for values that the application made up, judged over all of a tool's calls."""

import os.path
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.general.samples import Population, Sample
from rea.learn.manifest.segments import is_opaque
from rea.model.model import Model
from rea.rules import generated
from rea.rules.expression import Expression
from rea.rules.generated import CLOCK_WINDOW, Clock, Tally, Uuid, is_uuid, number_in
from rea.values import clocks, exact, words
from rea.values.clocks import SECOND

_SLACK = 3 * SECOND
_REVISION_WORDS = frozenset(
    {"index", "rev", "revision", "serial", "seq", "sequence", "generation", "version"}
)
_TOKEN_WORDS = _REVISION_WORDS | {"hash", "etag", "token", "secret", "key", "salt", "nonce", "id", "accessor"}
_MODIFIED_WORDS = frozenset({"updated", "modified", "changed", "edited", "update", "modify", "mtime"})


def says_modified(name: str) -> bool:
    return bool(_MODIFIED_WORDS & set(words.words(name)))


def clock_of(samples: Sequence[Sample], population: Population, name: str) -> Iterator[Expression]:
    """The time of the call, or a fixed way from it."""
    readings = [clocks.read(sample.value, dates=True) for sample in samples]
    found = [reading for reading in readings if reading]
    if len(found) < len(samples) or any(sample.scope.world.now() is None for sample in samples):
        return
    widest = max((reading.format for reading in found), key=lambda spelling: spelling.fraction_digits)
    clock = Clock(widest, any_width=widest.kind == "iso")
    if widest.kind == "date":
        yield clock
        return
    offsets = [r.instant - (s.scope.world.now() or 0) for r, s in zip(found, samples, strict=True)]
    slack = _SLACK + max(sample.duration for sample in samples)
    if all(abs(offset) <= slack for offset in offsets):
        yield clock
    elif max(offsets) - min(offsets) <= slack and not any(
        exact.same(s.value, v) for s in samples for v in population.values(name)
    ):
        # The application's clock is another than the recorder's, or this is a local time or an expiry.
        quarters = round(offsets[0] / (900 * SECOND))
        if abs(offsets[0]) <= CLOCK_WINDOW:
            yield clock
        elif abs(offsets[0] - quarters * 900 * SECOND) <= slack:
            yield replace(clock, shift_seconds=quarters * 900)


def identity_of(samples: Sequence[Sample], population: Population, model: Model) -> Iterator[Expression]:
    value = samples[0].value
    if is_uuid(value):
        yield Uuid(upper=value.isupper())
    elif _is_numbered([sample.value for sample in samples] + population.values(samples[0].scope.name)):
        scopes = [generated.numbered_like(value, per_collection=local) for local in (False, True)]
        scopes += [
            replace(scopes[0], shared_with=(other,)) for other in model.type if other != population.type
        ]
        best = max(scopes, key=lambda sequence: sum(sequence.fits(s.value, s.scope) for s in samples))
        yield replace(best, gaps=True)
    elif type(value) is str:
        yield _token([sample.value for sample in samples])


def _is_numbered(values: Sequence[exact.Json]) -> bool:
    if any(number_in(value) is None for value in values):
        return False
    prefixes = {generated.numbered_like(value).prefix for value in values}
    return len(prefixes) == 1 and (len(values) > 1 or not next(iter(prefixes)))


def _token(values: Sequence[str]) -> Expression:
    """Like the first value, keeping a start or an end that all share up to a mark, as in `tok_…`."""
    start, end = (os.path.commonprefix(list(texts)) for texts in (values, [value[::-1] for value in values]))
    prefix, suffix = (
        re.sub(r"[A-Za-z0-9]*$", "", text) if len(set(values)) > 1 else "" for text in (start, end)
    )
    middle = values[0][len(prefix) : len(values[0]) - len(suffix)]
    return replace(generated.token_like(middle), prefix=prefix, suffix=suffix[::-1])


def made_up(
    samples: Sequence[Sample], population: Population, name: str, *, creating: bool
) -> Iterator[Expression]:
    """Values other than the identity that are new with every call."""
    values, own_words = [sample.value for sample in samples], set(words.words(name))
    is_new = len({exact.canonical(v) for v in values if exact.kind_of(v) != "object"}) == len(values)
    if not is_new or any(exact.same(value, held) for value in values for held in population.values(name)):
        if not (creating and all(type(value) is int for value in values)):
            return
    if all(map(is_uuid, values)):
        yield Uuid(upper=values[0].isupper())
    elif all(type(value) is str and _looks_random(value) for value in values):
        if own_words & _TOKEN_WORDS or (creating and population.is_distinct(name) and len(values) > 1):
            yield _token(values)
    elif all(type(value) is int for value in values) and name == samples[0].scope.name:
        if (
            creating
            and (len(values) > 1 or own_words & {"number", "position", "order", "iid"})
            and len(set(values)) == len(values)
        ):
            yield from (generated.Sequence(per_collection=local) for local in (True, False))
        held = [value for value in population.values(name) if type(value) is int]
        if own_words & _REVISION_WORDS and held and min(values) > max(held) and population.is_distinct(name):
            yield generated.Sequence(gaps=True)


def tally_of(samples: Sequence[Sample]) -> Iterator[Expression]:
    """A number in a reply that goes up by one with every write, such as a job's."""
    if len(samples) > 1 and type(samples[0].value) is int:
        yield Tally(samples[0].value - samples[0].scope.world.writes_so_far())


def _looks_random(text: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9+/_=-]+", text)
    longest = max(runs, key=len, default="")
    return (
        " " not in text
        and "://" not in text
        and len(longest) * 2 > len(text)
        and is_opaque(re.sub(r"[+/]", "", longest))
    )
