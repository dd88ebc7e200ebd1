"""Rounds of calls. Each starts from the application's starting data, and is a recording of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rea.capture.records import Exchange
from rea.compare.calls import Call
from rea.explore.client import Client, OutOfCalls, Stopped
from rea.explore.composer import Composer
from rea.explore.examples import find_examples
from rea.explore.experiments import reads as survey
from rea.explore.experiments.queries import Queries
from rea.explore.folder import Folder
from rea.explore.reader import Reader
from rea.explore.reset import Reset
from rea.explore.routes import SLOT, bare
from rea.explore.safety import is_off_limits
from rea.explore.translation import on_the_wire
from rea.explore.writer import Writer
from rea.model.model import Model
from rea.values.exact import JsonObject

_MOST_WATCHED = 8
_CALLS_TO_DELETE = 2  # the delete, and a read if it fails


@dataclass(frozen=True)
class Round:
    experiment: str
    file: Path
    exchanges: Sequence[Exchange]


class Session:
    def __init__(
        self,
        client: Client,
        folder: Folder,
        recorded: Sequence[Exchange],
        reset: str | None,
        random: Random,
    ) -> None:
        self.client, self._folder, self._recorded = client, folder, recorded
        self.reader = Reader(client)
        self.writer = Writer(self.reader, random)
        self.composer = Composer(self.writer)
        self.queries = Queries(self.reader, (), (), random)
        self.unjudged: list[Round] = []
        self._reset = None if reset is None else Reset(reset, self.reader)
        self.has_reset = reset is not None
        self._limit = 0  # the count of calls at which the round ends
        self._starting_rows: dict[str, list[JsonObject]] = {}
        reads = [each for each in recorded if each.record.method == "GET" and each.record.status == 200]
        calls = (Call("GET", each.record.path, each.record.query) for each in reads)
        self._first_read = next((call for call in calls if not is_off_limits(call)), Call("GET", "/"))
        if accepts := [value for each in reads for name, value in each.request_headers if name == "accept"]:
            client.accept = max(accepts, key=accepts.count)

    def survey(self, model: Model, allowance: int) -> Round | None:
        records = [exchange.record for exchange in self._recorded]

        def read() -> None:
            survey.find_the_way(self.reader, records, model)
            listed = dict(self.reader.rows)
            survey.read_everything(self.reader, records)
            if survey.reading_has_changed(self.reader, listed) and self._reset:
                self.client.has_written = True
                self._starting_rows = self.reader.rows

        if self._reset:
            self._reset.run(self._first_read)
        made = self.round("reads", allowance, read)
        examples = self.writer.examples = find_examples(self._recorded, self.reader.routes)
        self.queries = Queries(self.reader, survey.recorded_reads(records), examples, self.writer.random)
        self.writer.around.overviews = self._overviews()
        self.writer.around.written = [bare(path) for path in self._watched()]
        self._first_read = self.client.known_read or self._first_read
        return made

    def explore_queries(self) -> None:
        """A filter may show rows that the plain lists hide, which are then read too."""
        reader = self.reader
        done = {path + ending for each, ending in reader.readable.items() for path in reader.paths(each)}
        self.composer.selections = self.queries.values_of
        self.queries.explore()
        if reader.widest:
            survey.read_the_rest(
                reader, {path for path in done if bare(reader.routes.template(path)) not in reader.widest}
            )

    def explore_more_queries(self) -> None:
        """Lists are read as widely as before, since a reset is checked against what they showed then."""
        widest = dict(self.reader.widest)
        try:
            self.queries.explore()
        finally:
            self.reader.widest = widest

    def note_the_start(self, allowance: int) -> None:
        """Called before the first write."""
        self._starting_rows = dict(self.reader.rows)
        if self._reset:
            with self.client.finishing():
                self._reset.watch(
                    self._watched()[: min(_MOST_WATCHED, 1 + allowance // 10)], self._first_read
                )

    def round(self, experiment: str, allowance: int, work: Callable[[], object]) -> Round | None:
        """Whatever ends the work, its calls are saved and the data is put back, all within the allowance."""
        client, file, self._limit = self.client, self._folder.begin(), self.client.calls + allowance
        client.may_call = lambda: client.calls + self._calls_to_put_back() < self._limit
        self.reader.record = lambda traffic: file.add(on_the_wire(traffic))
        self.reader.forget_answers()
        made = Round(experiment, file.path, file.exchanges)
        try:
            with suppress(OutOfCalls):
                work()
        except Stopped as cause:
            if not self._recovers_from(cause):
                raise cause from None
        except BaseException:
            with suppress(Stopped):  # The first cause is the one to tell.
                self._put_back()
            raise
        else:
            self._put_back()
        finally:
            self.stop_recording()
            self._folder.end(file)
            if file.exchanges:
                self.unjudged.append(made)
        return made if file.exchanges else None

    @contextmanager
    def sparing(self, share: float) -> Iterator[None]:
        """For work that must leave a share of the round's calls to what follows it."""
        limit = self._limit
        self._limit -= int(share * (limit - self.client.calls))
        try:
            with suppress(OutOfCalls):
                yield
        finally:
            self._limit = limit

    def read_the_written_lists(self) -> None:
        """Shows the learner which data the round starts from."""
        for path in self._watched():
            self.writer.around.read(bare(path))

    def record_refusals_alone(self) -> None:
        """For the rest of the round."""
        record = self.reader.record
        self.reader.record = lambda t: record(t) if 400 <= t.status < 500 and t.method != "GET" else None

    def stop_recording(self) -> None:
        """For the rest of the round."""
        self.reader.record = lambda _: None

    def _recovers_from(self, cause: Stopped) -> bool:
        """Put the data back. A write to existing data may have taken the login away, until the reset."""
        with suppress(Stopped), self.client.finishing():  # The first cause is the one to tell.
            self._put_back()
            return cause.code == "unauthorized" and self.writer.may_touch_others and self.client.has_login()
        return False

    def _calls_to_put_back(self) -> int:
        if self._reset and self.writer.may_touch_others:
            return self._reset.calls + 1
        return _CALLS_TO_DELETE * (len(self.writer.own) + 1) + (self._reset.calls if self._reset else 0)

    def _put_back(self) -> None:
        self.stop_recording()
        if not self.client.has_written:
            return
        if not self._reset:
            self.writer.tidy()
        else:
            self.reader.rows = dict(self._starting_rows)
            try:
                with self.client.finishing():
                    self._reset.restore(self._first_read)
            except Stopped:
                with suppress(Stopped):
                    self.writer.tidy()
                raise
            self.writer.own.clear()
            self.writer.left.clear()
        self.client.has_written = False

    def trust_the_reset(self) -> None:
        """Called after the first writes, which are to its own entities alone, have been put back."""
        self.writer.may_touch_others = self.has_reset

    def _overviews(self) -> list[str]:
        """The recorded reads that are of no item and of no list that is added to, such as statistics."""
        template = self.reader.routes.template
        created = {each.collection for each in self.writer.examples_of("create")}
        reads = survey.recorded_reads([exchange.record for exchange in self._recorded])
        found = [
            path for path in dict.fromkeys(bare(read.path) for read in reads) if self.reader.spelled(path)
        ]
        found = [path for path in found if not (template(path).endswith(SLOT) or template(path) in created)]
        return sorted(
            found, key=lambda path: bool(self.reader.rows.get(path)) and len(self.reader.items(path))
        )

    def _watched(self) -> list[str]:
        """The lists and documents that writes will change."""
        found = []
        for example in sorted(self.writer.examples, key=lambda example: example.collection.count("/")):
            lists = self.reader.paths(example.collection) if example.collection else [bare(example.call.path)]
            found += [path for path in lists if example.call.path.startswith(self.reader.routes.home(path))][
                :1
            ] or lists[:1]
        return list(dict.fromkeys(filter(None, map(self.reader.spelled, found))))
