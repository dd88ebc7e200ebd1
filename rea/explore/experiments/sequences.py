"""A run of calls such as an agent makes, with no reads added around its writes. Twins are judged on these."""

from rea.explore.composer import Composer
from rea.explore.examples import Example
from rea.explore.experiments import rejections
from rea.explore.experiments.members import known_members, replaces_whole
from rea.explore.experiments.queries import Queries
from rea.explore.reader import Item
from rea.explore.routes import SLOT, bare
from rea.explore.surroundings import Reach
from rea.values.exact import JsonObject


class Agent:
    def __init__(self, composer: Composer, queries: Queries) -> None:
        self._composer, self._queries = composer, queries
        self._writer, self._reader, self._random = composer.writer, composer.reader, composer.random

    def play(self, moves: int) -> None:
        """Ends when the moves or the allowance of calls are used up."""
        kinds = (self._browse, self._open, self._write, self._err)
        with self._writer.around.reaching(Reach.NOTHING):
            for move in self._random.choices(kinds, weights=(5, 1, 6, 3), k=moves):
                self._reader.forget_answers()
                move()

    def _browse(self) -> None:
        tried = [each.path for each in self._queries.lists if each.known and each.path in self._reader.rows]
        is_query = tried and self._random.random() < 0.7
        if path := self._random.choice(tried) if is_query else self._some_path(items=False):
            query = self._queries.some(path, self._random.randint(1, 2))
            self._reader.get(self._reader.spelled(path) or path, query)

    def _open(self) -> None:
        if path := self._some_path(items=True):
            self._reader.get(self._reader.spelled(path) or path)

    def _write(self) -> None:
        if not self._writer.examples:
            return
        composer, example = self._composer, self._random.choice(self._writer.examples)
        item = None
        if example.effect == "create":
            place = composer.place(example, elsewhere=self._random.random() < 0.4)
            item = composer.make(example, place, self._some_members(example)) if place else None
        elif not example.collection:
            if composer.apply(example, None, self._some_members(example)):
                self._writer.around.read(bare(example.call.path))
        elif item := composer.target(example, existing=self._random.random() < 0.6):
            composer.apply(example, item, self._some_members(example))
        if item:
            self._check(item)

    def _some_members(self, example: Example) -> JsonObject:
        known = known_members(self._composer, example)
        if example.effect == "other" or not known:
            return example.members
        some = self._random.sample(sorted(known), min(len(known), self._random.randint(1, 2)))
        if example.effect == "create" or replaces_whole(self._composer, example):
            some = [name for name in example.members if self._random.random() < 0.85] + some
        return {name: known[name] for name in some}

    def _check(self, item: Item) -> None:
        for path in map(self._reader.spelled, (item.path, item.collection)):
            if path and self._random.random() < 0.7:
                self._reader.get(path)

    def _err(self) -> None:
        self._random.choice([self._send_a_fault, self._send_a_fault, self._duplicate, self._miss])()

    def _send_a_fault(self) -> None:
        if examples := [each for each in self._writer.examples if each.members]:
            example = self._random.choice(examples)
            if found := rejections.faults(self._composer, example):
                for trial in rejections.spoiled(self._composer, example, [self._random.choice(found)]):
                    trial()

    def _duplicate(self) -> None:
        creates = self._writer.examples_of("create")
        if found := [(each, name) for each in creates for name in rejections.unique_members(each)]:
            rejections.duplicate(self._composer, *self._random.choice(found))

    def _miss(self) -> None:
        if templates := [template for template in self._reader.readable if template.endswith(SLOT)]:
            rejections.read_missing(self._composer, self._random.choice(templates))
        if deletes := self._writer.examples_of("delete"):
            rejections.write_to_deleted(self._composer, self._random.choice(deletes))

    def _some_path(self, *, items: bool) -> str | None:
        templates = [template for template in self._reader.readable if template.endswith(SLOT) == items]
        routes = [found for found in map(self._reader.paths, templates) if found]
        return self._random.choice(self._random.choice(routes)) if routes else None
