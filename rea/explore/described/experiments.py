"""The operations that were never recorded become reads and examples like any other, if they work."""

from collections.abc import Collection, Sequence

from rea.explore.described.bodies import sample
from rea.explore.described.examples import described_examples
from rea.explore.described.limits import may_try
from rea.explore.described.routes import add_routes, templates_of
from rea.explore.examples import Example
from rea.explore.experiments.writes import each_route
from rea.explore.routes import SLOT, bare
from rea.explore.safety import with_example_hosts
from rea.explore.session import Session
from rea.explore.surroundings import Reach
from rea.explore.turns import take_turns
from rea.learn.hints.openapi.description import Api
from rea.learn.hints.openapi.document import array_in
from rea.record.reader import Answer
from rea.values import exact

_PATHS_OF_A_ROUTE = 4
_MOST_PAGES = 5


class Unrecorded:
    def __init__(self, session: Session, api: Api, recorded: Sequence[str]) -> None:
        """`recorded` are the paths of the calls that succeeded."""
        self._session, self._composer = session, session.composer
        self._writer, self._reader = session.writer, session.reader
        templates = templates_of(api, recorded, self._reader.routes)
        self._templates = {each: template for each, template in templates.items() if may_try(each, template)}
        add_routes(self._reader.routes, self._templates)
        reads = (each for each in self._templates if each.method == "GET")
        self._reads = {
            self._templates[each]: each
            for each in sorted(reads, key=lambda each: self._depth(self._templates[each]))
            if bare(self._templates[each]) not in self._reader.readable
        }
        self._failed: set[str] = set()
        self._examples: list[Example] = []

    def read(self) -> None:
        """Each route once, and then for other entities."""
        self._begin()
        self._find_reads(self._reads)
        take_turns(map(self._read, self._paths(template)[1:]) for template in self._readable())

    def propose_writes(self) -> None:
        known = {(each.call.method, bare(each.template)) for each in self._writer.examples}
        proposed = described_examples(self._templates, self._writer)
        self._examples = [each for each in proposed if (each.call.method, bare(each.template)) not in known]
        self._writer.examples = [*self._writer.examples, *self._examples]

    def find_writes(self) -> None:
        """Try each once, off the record: those that the application turns away teach the twin nothing."""
        self._session.stop_recording()
        for effects in ("create",), ("update", "other"), ("delete",):
            self._write([each for each in self._examples if each.effect in effects], 0, Reach.NOTHING)
            self._drop([each for each in self._examples if each.effect == "create"])
            made = {each.collection for each in self._examples if each.route in self._writer.working}
            made |= {self._reader.routes.homes.get(each, each) for each in made}
            self._find_reads([each for each in self._reads if bare(each).removesuffix(f"/{SLOT}") in made])

    def drop_unproven_writes(self) -> None:
        """A delete that was not reached may still be needed to tidy up."""
        writer = self._writer
        made = {each.collection for each in writer.examples_of("create") if each.route in writer.working}
        self._drop(
            [each for each in self._examples if each.effect != "delete" or each.collection not in made]
        )

    def write(self) -> None:
        self._begin()
        for turn in range(3):
            self._write(self._examples, turn, Reach.LISTS)

    def read_around_writes(self) -> None:
        """Shows which of the new reads follow writes, so that none is served stale."""
        self._begin()
        watched = [path for template in self._readable() for path in self._paths(template)[:1]]
        working = [each for each in self._writer.examples if each.route in self._writer.working]
        for effects in (), ("create", "update", "other"), ("delete",):
            self._write(
                [each for each in working if each.effect in effects],
                0,
                Reach.ITEM,
                existing="delete" not in effects,
            )
            for path in watched:
                self._read(path)

    def _begin(self) -> None:
        """A recording with none of the recorded routes would be taken for another application's."""
        if known := self._reader.client.known_read:
            self._reader.get(known.path, known.query, is_guess=True)

    def _drop(self, examples: Collection[Example]) -> None:
        """Those of them that have not worked."""
        writer = self._writer
        writer.examples = [
            each for each in writer.examples if each not in examples or each.route in writer.working
        ]

    def _read(self, path: str) -> Answer | None:
        return self._reader.whole(path, is_guess=True, most_pages=_MOST_PAGES)

    def _write(
        self, examples: Collection[Example], turn: int, reach: Reach, *, existing: bool = False
    ) -> None:
        each_route(self._composer, turn, reach, examples.__contains__, existing=existing)

    def _find_reads(self, templates: Collection[str]) -> None:
        reader = self._reader
        for template in templates:
            if bare(template) in reader.readable or template in self._failed:
                continue
            needed = [each for each in self._reads[template].query.values() if each.is_required]
            if needed:
                made_up = {each.name: sample(each.schema, each.name) for each in needed}
                query = with_example_hosts(made_up, reader.client.origin)
                reader.standing[bare(template)] = tuple(
                    (name, exact.spell(each))
                    for name, value in query.items()
                    for each in array_in(value) or [value]
                )
            for path in self._paths(template)[:1]:
                if self._read(path):
                    reader.note_readable(path)
                else:
                    self._failed.add(template)

    def _readable(self) -> list[str]:
        return [template for template in self._reads if bare(template) in self._reader.readable]

    def _paths(self, template: str) -> list[str]:
        """First those of the entities that the recordings wrote to, which likely have most below them."""
        written = [each.call.path for each in self._writer.examples if not each.is_guess]

        def use(path: str) -> int:
            above = [path.rsplit("/", n)[0] + "/" for n in range(1, path.count("/"))]
            return sum(each.startswith(start) for start in above for each in written)

        return sorted(self._reader.paths(template), key=use, reverse=True)[:_PATHS_OF_A_ROUTE]

    def _depth(self, template: str) -> int:
        above, slot, below = template.partition(f"/{SLOT}")
        return (self._reader.routes.collection(above) + slot + below).count("/")
