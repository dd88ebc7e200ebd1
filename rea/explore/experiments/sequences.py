"""The fifth experiment: a run of calls such as an agent makes, with no reads added around its writes.

Twins are judged on these too.
"""

from rea.explore.composer import Composer
from rea.explore.experiments import rejections
from rea.explore.experiments.queries import Queries
from rea.explore.reader import Item
from rea.explore.routes import SLOT


class Agent:
    def __init__(self, composer: Composer, queries: Queries) -> None:
        self._composer, self._queries = composer, queries
        self._writer, self._reader, self._random = composer.writer, composer.reader, composer.random

    def play(self, moves: int) -> None:
        """Ends when the moves or the allowance of calls are used up."""
        kinds = (self._browse, self._open, self._write, self._err)
        self._writer.reads_back = False
        try:
            for move in self._random.choices(kinds, weights=(4, 2, 6, 2), k=moves):
                self._reader.forget_answers()
                move()
        finally:
            self._writer.reads_back = True

    def _browse(self) -> None:
        if path := self._some_path(items=False):
            self._reader.get(
                self._reader.spelled(path) or path, self._queries.some(path, self._random.randint(0, 2))
            )

    def _open(self) -> None:
        if path := self._some_path(items=True):
            self._reader.get(self._reader.spelled(path) or path)

    def _write(self) -> None:
        if not self._writer.examples:
            return
        composer, example = self._composer, self._random.choice(self._writer.examples)
        item = None
        if example.effect == "create":
            item = composer.make(example, composer.place(example, elsewhere=self._random.random() < 0.4))
        elif not example.collection:
            composer.apply(example, None)
        elif item := composer.target(
            example, existing=example.effect != "delete" and self._random.random() < 0.6
        ):
            composer.apply(example, item)
        if item:
            self._check(item)

    def _check(self, item: Item) -> None:
        for path in self._writer.item_path(item), self._reader.spelled(item.collection):
            if path and self._random.random() < 0.6:
                self._reader.get(path)

    def _err(self) -> None:
        examples = [each for each in self._writer.examples if each.members and each.collection]
        if examples and self._random.random() < 0.5:
            example = self._random.choice(examples)
            if found := list(rejections.faults(self._composer, example, example.members)):
                name, bad = self._random.choice(found)
                rejections.send_fault(self._composer, example, {name: example.members[name]}, bad)
        elif templates := [template for template in self._reader.readable if template.endswith(SLOT)]:
            rejections.read_missing(self._composer, self._random.choice(templates))

    def _some_path(self, *, items: bool) -> str | None:
        templates = [template for template in self._reader.readable if template.endswith(SLOT) == items]
        routes = [found for found in map(self._reader.paths, templates) if found]
        return self._random.choice(self._random.choice(routes)) if routes else None
