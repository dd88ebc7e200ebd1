"""Hypotheses for values that the application made up, judged over all of a tool's calls."""

import itertools
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import GENERATED_TOKEN_WORDS, NUMBERING_WORDS, REVISION_WORDS
from rea.learn.recordings.segments import is_opaque
from rea.learn.search.samples import SHORTEST_WORD, Population, Sample
from rea.model.model import Model
from rea.rules import generated
from rea.rules.expression import Expression
from rea.rules.generated import CLOCK_WINDOW, Clock, Tally, Token, Uuid, is_uuid, number_in
from rea.values import clocks, exact, pointers, words
from rea.values.clocks import SECOND
from rea.values.exact import Json

_PATH = re.compile(r"/[a-z]+/")
_SLACK = 3 * SECOND
_QUARTER_HOUR = 900
_FEWEST_CODES = 5


def _is_held(samples: Sequence[Sample], held: Sequence[Json]) -> bool:
    return any(exact.same(sample.value, value) for sample in samples for value in held)


def clock_of(samples: Sequence[Sample], held: Sequence[Json]) -> Iterator[Clock]:
    """The time of the call, or a fixed way from it. `held` are the values that entities had before."""
    found = [reading for sample in samples if (reading := clocks.read(sample.value, dates=True))]
    if len(found) < len(samples) or any(sample.scope.world.now() is None for sample in samples):
        return
    widest = max((reading.format for reading in found), key=lambda spelling: spelling.fraction_digits)
    clock = Clock(widest, any_width=widest.kind == "iso")
    offsets = [r.instant - (s.scope.world.now() or 0) for r, s in zip(found, samples, strict=True)]
    slack = _SLACK + max(sample.duration for sample in samples)
    if widest.kind == "date" or all(abs(offset) <= slack for offset in offsets):
        yield clock
    elif max(offsets) - min(offsets) <= slack and not _is_held(samples, held):
        # The application's clock is another than the recorder's, or this is a local time or an expiry.
        shift = round(offsets[0] / (_QUARTER_HOUR * SECOND)) * _QUARTER_HOUR
        if abs(offsets[0]) <= CLOCK_WINDOW and (held or len({r.instant for r in found}) == len(found)):
            yield clock
        elif shift and abs(offsets[0] - shift * SECOND) <= slack:
            yield replace(clock, shift_seconds=shift)


def identity_of(samples: Sequence[Sample], population: Population, model: Model) -> Iterator[Expression]:
    value, name = samples[0].value, samples[0].scope.name
    alike = [held for held in population.values(name) if type(held) is type(value)]
    if is_uuid(value):
        yield Uuid(upper=value.isupper())
    elif _is_numbered([sample.value for sample in samples] + alike):
        scopes = [generated.numbered_like(value, per_collection=local) for local in _scopes_for(name)]
        in_type = generated.numbered_like(value)
        scopes += [replace(in_type, shared_with=(other,)) for other in model.type if other != population.type]
        best = max(scopes, key=lambda sequence: sum(sequence.fits(s.value, s.scope) for s in samples))
        is_partial = any(view.unfinished and view.type == population.type for view in model.views)
        is_partial |= not population.initial
        yield replace(best, gaps=True, least=(number_in(value) or 0) * is_partial)
    elif all(type(sample.value) is str for sample in samples) and not all(map(_is_made_of_input, samples)):
        yield token_of([*(sample.value for sample in samples), *alike])


def _is_made_of_input(sample: Sample) -> bool:
    """Whether an id starts with a word that the call sent, as a slug does. Then it is no random token."""
    sent = (value for _, value in pointers.leaves(sample.scope.body) if type(value) is str)
    first = words.words(sample.value)[:1]
    return any(len(word) > SHORTEST_WORD and (word,) == first for text in sent for word in words.words(text))


def _scopes_for(name: str) -> tuple[bool, bool]:
    """Whether a sequence is per collection, the likelier first: an `id` is mostly a table's."""
    return (False, True) if name.lower() == "id" else (True, False)


def _is_numbered(values: Sequence[Json]) -> bool:
    if any(number_in(value) is None for value in values):
        return False
    prefixes = {generated.numbered_like(value).prefix for value in values}
    return len(prefixes) == 1 and (len(values) > 1 or not next(iter(prefixes)))


def token_of(values: Sequence[str]) -> Expression:
    """Like the first value, keeping a start or an end that all share up to a mark, as in `tok_…`."""
    prefix, suffix = _shared_start(values), _shared_start([value[::-1] for value in values])[::-1]
    middle = values[0][len(prefix) : len(values[0]) - len(suffix)]
    token = Token(re.sub(r"\w", "x", middle)) if is_uuid(middle) else generated.token_like(middle)
    return replace(token, prefix=prefix, suffix=suffix)


def _shared_start(texts: Sequence[str]) -> str:
    if len(set(texts)) < 2:
        return ""
    alike = itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return re.sub(r"[A-Za-z0-9]*$", "", "".join(letters[0] for letters in alike))


def made_up(
    samples: Sequence[Sample], held: Sequence[Json], name: str, *, creating: bool
) -> Iterator[Expression]:
    """Values other than the identity that are new with every call."""
    values = [sample.value for sample in samples]
    if any(type(value) not in (str, int) for value in values):
        return
    # After a reset the same numbers are given again, but random text does not recur.
    if len({(s.recording if type(s.value) is int else 0, s.value) for s in samples}) < len(samples):
        return
    if all(type(value) is int for value in values):
        yield from _new_numbers(samples, held, name, creating) if name == samples[0].scope.name else ()
    elif _is_held(samples, held):
        return
    elif all(map(is_uuid, values)):
        yield Uuid(upper=values[0].isupper())
    elif all(type(value) is str and _looks_random(value) for value in values):
        is_named, is_repeated = bool(set(words.words(name)) & GENERATED_TOKEN_WORDS), len(values) > 1
        if (is_named and is_repeated) or (_are_distinct(held) and (is_named or (creating and is_repeated))):
            yield token_of(values)
    elif creating and len(values) > 1 and _are_short_codes([*held, *values]):
        yield token_of(values)


def _are_short_codes(values: Sequence[Json]) -> bool:
    """Each is too short to look random, but there are many, all of one length, and together they do."""
    if len(values) < _FEWEST_CODES or any(type(value) is not str for value in values):
        return False
    joined = "".join(values)
    switches = len(re.findall(r"(?=[A-Za-z][0-9]|[a-z][A-Z])", joined))
    is_mixed = is_opaque(joined) and switches > len(values) and len({value[:2] for value in values}) > 2
    return is_mixed and len(set(map(len, values))) == 1 and _are_distinct(values)


def _are_distinct(values: Sequence[Json]) -> bool:
    return len(set(map(exact.canonical, values))) == len(values)


def _new_numbers(
    samples: Sequence[Sample], held: Sequence[Json], name: str, creating: bool
) -> Iterator[Expression]:
    said, first = set(words.words(name)), samples[0]
    if creating and (len(samples) > 1 or said & NUMBERING_WORDS):
        yield from (generated.Sequence(per_collection=local) for local in _scopes_for(name))
    numbers = [value for value in held if type(value) is int]
    if not numbers or not (_are_distinct(held) or (said & REVISION_WORDS and len(set(numbers)) > 2)):
        return
    is_revision = bool(said & {*REVISION_WORDS, "id"}) and (creating or name.lower() != "id")
    if is_revision and min(sample.value for sample in samples) > max(numbers):
        yield generated.Sequence(gaps=True)
    if creating:
        yield from generated.sequences(first.value, first.scope)


def tally_of(samples: Sequence[Sample]) -> Iterator[Expression]:
    """A number in a reply that goes up by one with every write, such as a job's."""
    if type(samples[0].value) is int:
        yield Tally(samples[0].value - samples[0].scope.world.writes_so_far())


def _looks_random(text: str) -> bool:
    if number_in(text) is not None and generated.numbered_like(text).encoded:
        return False
    longest = max(re.findall(r"[A-Za-z0-9+/_=-]+", text), key=len, default="")
    is_one_run = (
        " " not in text and "://" not in text and not _PATH.match(text) and len(longest) * 2 > len(text)
    )
    return is_one_run and (is_opaque(re.sub(r"[+/]", "", longest)) or text.startswith("redacted-"))
