"""Which filters, searches, sorts and paging arguments each list takes.

Most guessed names are ignored, so many are sent at once, and told apart only if the answer changes. A call
is recorded only when its argument has been seen to work.
"""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from rea.explore import conventions
from rea.explore.answers import rows_in
from rea.explore.arguments import NOTHING, Argument, Guesses
from rea.explore.examples import Example
from rea.explore.experiments.reads import Read
from rea.explore.reader import Query, Reader
from rea.explore.routes import bare, noun
from rea.explore.turns import take_turns
from rea.record.reader import Answer
from rea.values import exact
from rea.values.exact import JsonObject

_AT_ONCE = 24
_MOST_SORTS = 6
_Steps = Generator[None, None, list[Argument]]  # pauses after each call, and gives the arguments that work
_Listed = tuple[tuple[str, ...], frozenset[str]]  # the rows' identities, and the members of the first


class Queries:
    def __init__(
        self, reader: Reader, reads: Sequence[Read], examples: Sequence[Example], random: Random
    ) -> None:
        self._reader, self._reads, self._examples, self._random = reader, reads, examples, random
        self.lists: list[ListTrials] = []
        self.is_done = False

    def explore(self) -> None:
        """Of the lists of one route, the longest is tried, and any whose rows are of another kind.

        If the calls ran out, exploring again goes on where they did.
        """
        rows, template = self._reader.rows, self._reader.routes.template
        for path in sorted(rows, key=lambda path: -len(rows[path])):
            is_telling = rows[path] and len(self._all_rows(path)) > 1
            if is_telling and self._reader.spelled(path) and not self._trials_for(path):
                sent = [each.members for each in self._examples if each.collection == template(path)]
                self.lists.append(ListTrials(self._reader, path, Guesses(self._all_rows(path), sent)))
        take_turns(each.explore(self._reads) for each in self.lists if not each.is_done)
        self.is_done = True
        take_turns(self._combine(each) for each in self.lists)

    def some(self, path: str, count: int = 1) -> Query:
        """Arguments that the list is known to take, with any of their values."""
        known = trials.known if (trials := self._trials_for(path)) else []
        chosen = self._random.sample(known, min(count, len(known)))
        pairs = (pair for each in chosen for pair in each.given(self._random.choice(each.values)))
        return tuple(dict(pairs).items())

    def values_of(self, path: str, name: str) -> Sequence[str]:
        known = (each for trials in self.lists if trials.path == path for each in trials.known)
        return [value for each in known if each.name == name for value in each.values]

    def _combine(self, trials: "ListTrials") -> Iterator[None]:
        """Arguments together, and on the other lists of the route."""
        alike = [path for path in self._reader.rows if self._trials_for(path) is trials]
        for turn in range(min(6, len(trials.known))):
            path = self._random.choice(alike) if turn % 2 else trials.path
            self._reader.get(self._reader.spelled(path) or path, self.some(path, 2), is_guess=True)
            yield

    def _all_rows(self, path: str) -> list[JsonObject]:
        """A search shows a few of the rows that a longer list with the same members has."""
        rows = self._reader.rows
        if self._reader.routes.template(path) not in self._reader.standing:
            return rows[path]
        return max(
            (each for each in rows.values() if each and each[0].keys() == rows[path][0].keys()), key=len
        )

    def _trials_for(self, path: str) -> "ListTrials | None":
        template, members = self._reader.routes.template, set[str]().union(*self._reader.rows.get(path, []))
        for each in self.lists:
            is_alike = len(members & each.members) >= 0.6 * len(members)
            if is_alike and template(each.path) == template(path):
                return each
        return None


class ListTrials:
    def __init__(self, reader: Reader, path: str, guesses: Guesses) -> None:
        self.path, self.guesses = path, guesses
        self.members = set[str]().union(*reader.rows[path])
        self.known: list[Argument] = []  # each with the values that worked
        self.is_done = False
        self._reader, self._spelled = reader, reader.spelled(path) or path
        self._template = reader.routes.template(path)
        self._answers: dict[Query, Answer | None] = {}
        self._recorded: set[Query] = set()
        self._ignores_others = True  # whether an argument that it does not know changes nothing

    def explore(self, reads: Sequence[Read]) -> Iterator[None]:
        """Answers are kept, so starting again repeats no call unless the list has changed since."""
        self.known, earlier = [], self._answers.pop((), None)
        if earlier and (now := self._answer(())) and self._rows_of(now) != self._rows_of(earlier):
            self._answers = {(): now}
        yield from self._try_arguments(reads)
        self.is_done = True

    def _try_arguments(self, reads: Sequence[Read]) -> Iterator[None]:
        guesses, template = self.guesses, self._reader.routes.template
        self._ignores_others = self._listed(((NOTHING, "1"),)) == self._listed(())
        own = [read for read in reads if bare(template(read.path)) == self._template]
        for name, value in dict.fromkeys(pair for read in own for pair in read.query):
            argument = guesses.like(name, value)
            if argument.values not in (each.values for each in self.known):
                yield from self.vary(argument, is_recorded=True)
        yield from self._find_paging()
        if not own:  # Nobody was seen to use this list.
            return
        usual = {_renamed(name, read.path, self.path): value for read in reads for name, value in read.query}
        yield from self.find(guesses.like(name, value) for name, value in usual.items())
        for name in usual:
            for ways in guesses.analogous(name, in_a_body=own[0].posted is not None):
                yield from self.find(ways, one=True)
        yield from self.find(guesses.equalities())
        if not any(each.name in conventions.SEARCHES for each in self.known):
            yield from self.find(map(guesses.search, conventions.SEARCHES), one=True)
        yield from self._find_sorts()
        if self._ignores_others:
            yield from self.find(guesses.switches())
            yield from self.find(each for family in guesses.comparisons() for each in family)
            return
        for family in guesses.comparisons():
            if (yield from self.find(family[:2])):
                yield from self.find(family[2:])

    def find(self, guessed: Iterable[Argument], *, one: bool = False) -> _Steps:
        """Try arguments that the list may not have. With `one`, the first that works is enough."""
        taken = {each.name for each in self.known}
        fresh = list({each.name: each for each in guessed if each.values and each.name not in taken}.values())
        size = _AT_ONCE if self._ignores_others else 1
        batches, found = [fresh[at : at + size] for at in range(0, len(fresh), size)], list[Argument]()
        while batches and not (one and found):
            first, *others = batch = batches.pop(0)
            query = tuple(dict(pair for each in batch for pair in each.given(each.values[0])).items())
            is_ignored = self._listed(query) == self._listed(first.beside)
            yield
            if not is_ignored and others:
                batches[:0] = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            elif not is_ignored and self._may_work(first):
                found += yield from self.vary(first)
        return found

    def vary(self, argument: Argument, *, is_recorded: bool = False) -> _Steps:
        """Send each value of an argument, and record the calls if one of them shows that it works."""
        plain, hunches = list(dict.fromkeys(argument.values)), list(argument.hunches)
        for position, value in enumerate(plain):
            hunches += _choices_in(self._answer(argument.given(value)), argument.name, value)
            yield
            if position == 1 and not (is_recorded or self._works(argument, plain[:2])):
                del plain[2:]
        borne_out = []
        for value in dict.fromkeys(hunch for hunch in hunches if hunch not in plain):
            borne_out += [value] * self._has_effect(argument, value)
            yield
        if not (is_recorded or borne_out or self._works(argument, plain)):
            return []
        if argument.kind == "sort":  # It may pass over a field that it cannot sort by.
            plain = [value for value in plain if is_recorded or self._has_effect(argument, value)]
            if self._listed(argument.given(NOTHING)) is None:  # Or else it takes only those that it can.
                borne_out = [value for value in hunches if self._listed(argument.given(value)) is not None]
        for value in (*plain, *borne_out):
            self._record(argument.given(value))
        values = tuple(v for v in (*plain, *borne_out) if self._listed(argument.given(v)) is not None)
        self.known += (found := [replace(argument, values=values, hunches=())] * bool(values))
        return found

    def _find_paging(self) -> Iterator[None]:
        if not self._known("size"):
            yield from self.find(map(self.guesses.size, conventions.SIZES), one=True)
        size = next((each.given(each.values[0]) for each in self._known("size")), ())
        if size:
            self._reader.pages(self._spelled, size, most=4)
        recorded = [self.guesses.position(each.name, size) for each in self._known("position")]
        for position in recorded:
            yield from self.vary(position)
        if not recorded:
            guessed = (self.guesses.position(name, size) for name in conventions.POSITIONS)
            for position in (yield from self.find(guessed, one=True)):
                self._record(((position.name, position.values[0]),))
                if not size:  # It may count only beside a page's number.
                    beside = position.given(position.values[1])
                    sizes = (replace(self.guesses.size(name), beside=beside) for name in conventions.SIZES)
                    for found in (yield from self.find(sizes, one=True)):
                        yield from self.vary(
                            self.guesses.position(position.name, found.given(found.values[0])[-1:])
                        )

    def _find_sorts(self) -> Iterator[None]:
        for attempt in range(3):  # The list may be in the order of the first field already.
            if not self._known("sort"):
                sorts = map(self.guesses.sort, conventions.SORTS)
                guessed = (
                    replace(each, values=(*each.values, *each.hunches)[attempt:][:1]) for each in sorts
                )
                yield from self.find(guessed, one=True)
            if not self._ignores_others:
                break
        for sort in self._known("sort")[:1]:
            if len(sort.values) < 3:
                yield from self.vary(Argument(sort.name, (), conventions.SORT_WORDS, kind="sort"))
            yield from self._find_direction(sort)

    def _find_direction(self, sort: Argument) -> Iterator[None]:
        fields = [re.sub(r"(?i)^-|[_:., ](asc|desc)$", "", value) for value in sort.values]
        for form in conventions.DESCENDING:
            values = [form.format(field) for field in fields[:4]]
            values = [value.upper() for value in values] if sort.values[0].isupper() else values
            listed = self._listed(sort.given(values[0]))
            yield
            if listed and listed[0] and listed not in map(self._listed, ((), sort.given(fields[0]))):
                yield from self.vary(replace(sort, values=tuple(values)))
                return
        beside = sort.given(sort.values[0])
        sorts = [value for each in self._known("sort") for value in each.values]
        guessed = [Argument(name, ("desc", "asc"), beside=beside) for name in conventions.DIRECTIONS]
        guessed += [Argument(name, ("true", "false"), beside=beside) for name in conventions.REVERSALS]
        for direction in (yield from self.find(guessed if self._ignores_others else guessed[:2], one=True)):
            for value in sorts[1:_MOST_SORTS]:
                self._record((*sort.given(value), (direction.name, direction.values[0])))
                yield

    def _may_work(self, argument: Argument) -> bool:
        """Of one whose first value changed the answer. A refusal leads on only if it offers other values."""
        value = argument.values[0]
        if self._listed(argument.given(value)) is None and self._ignores_others:
            return bool(_choices_in(self._answer(argument.given(value)), argument.name, value))
        return self._ignores_others or self._has_effect(argument, value)

    def _known(self, kind: str) -> list[Argument]:
        return [each for each in self.known if each.kind == kind]

    def _works(self, argument: Argument, values: Sequence[str]) -> bool:
        """Where all rows are alike, a filter keeps them for one value and none for another."""
        listed = [found[0] for value in values if (found := self._listed(argument.given(value)))]
        divides = self._ignores_others and () in listed and any(listed)
        return divides or any(self._has_effect(argument, value) for value in values)

    def _has_effect(self, argument: Argument, value: str) -> bool:
        listed = self._listed(argument.given(value))
        return bool(listed and listed[0]) and listed != self._listed(argument.beside)

    def _answer(self, query: Query) -> Answer | None:
        if query not in self._answers:
            self._answers[query] = self._reader.peek(self._spelled, query)
        return self._answers[query]

    def _listed(self, query: Query) -> _Listed | None:
        return self._rows_of(self._answer(query))

    def _rows_of(self, answer: Answer | None) -> _Listed | None:
        rows = rows_in(answer.json, self.path) if answer else None
        if rows is None:
            return None
        identities = (self._reader.routes.identity(self.path, row) or exact.spell(row) for row in rows)
        return tuple(identities), frozenset(rows[0] if rows else ())

    def _record(self, query: Query) -> None:
        answer = self._answer(query)
        if answer and answer.traffic.status < 500 and query not in self._recorded:
            self._recorded.add(query)
            self._reader.record(answer.traffic)
            self._note_hidden_rows(query)

    def _note_hidden_rows(self, query: Query) -> None:
        """Keep the filter that shows the most rows, of those that show some which the plain list lacks."""
        reader, listed = self._reader, self._listed(query)
        if len(query) > 1 or not listed:
            return
        usual = {reader.routes.identity(self.path, row) for row in reader.pages(self._spelled, most=50)}
        widest = self._listed(reader.widest[self._template]) if self._template in reader.widest else None
        if None not in usual and set(listed[0]) - usual and len(listed[0]) > len(widest[0] if widest else ()):
            reader.widest[self._template] = query


def _renamed(argument: str, theirs: str, ours: str) -> str:
    """`flows.name` is `variables.name` for the other list."""
    first, dot, rest = argument.partition(".")
    return f"{ours.rpartition('/')[2]}.{rest}" if dot and noun(first) == noun(theirs) else argument


def _choices_in(refusal: Answer | None, name: str, value: str) -> list[str]:
    """The values that an error offers, as in "should be 'open' or 'closed'"."""
    if not refusal or refusal.traffic.status not in (400, 422):
        return []
    text = (refusal.traffic.response.content or b"").decode(errors="replace")
    offered = re.findall(r"'([\w-]{2,30})'", text)
    for listing in re.findall(
        r"(?i)(?:one of|valid \w+|allowed(?: \w+)?|choices)(?: are)?:? \[?([\w, -]+)", text
    ):
        offered += re.findall(r"[\w-]+", listing)
    return [each for each in dict.fromkeys(offered) if each not in (name, value, "or")][:8]
