"""A task in the making. Each call is played at once, so what the task expects is what really happened."""

from random import Random

from rea.errors import ReaError
from rea.model.state import Entity
from rea.tasks.generation.choices import Choice, Unfit
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.portable.diff import Change
from rea.tasks.rehearsal import Rehearsal
from rea.tasks.task import Step
from rea.values import pointers
from rea.values.english import capitalised
from rea.values.exact import Json, JsonObject


class Script:
    """No two steps meet in one entity, for then they would need an order that the prompt does not give."""

    def __init__(self, stage: Stage, random: Random) -> None:
        self.stage, self.random = stage, random
        self.rehearsal = Rehearsal(stage.twin, stage.ignored, stage.ordered)
        self.steps: list[Step] = []
        self.expect: list[JsonObject] = []
        self.is_sequence = False  # each sentence builds on the one before
        self.reworked: list[Json] = []  # stated values that are not stored as they are sent
        self._sentences: list[str] = []
        self._changed: set[tuple[str, ...]] = set()
        self._mentioned: set[tuple[str, ...]] = set()

    def prompt(self) -> str:
        closing = "Change nothing else."
        if any("create" in change for change in self.expect):
            closing = "Leave other fields at their defaults, and change nothing else."
        if self.is_sequence:
            return f"{capitalised('. Then '.join(self._sentences))}. {closing}"
        lines = [f"{capitalised(sentence)}." for sentence in self._sentences]
        if len(lines) == 1:
            return f"{lines[0]} {closing}"
        return "\n".join(["Make these changes:", *(f"- {line}" for line in lines), closing])

    def play(self, write: Write, arguments: JsonObject, verb: str) -> tuple[Change, ...]:
        """What the call does to the entities that it names, if that is what the verb says."""
        step = Step(write.tool.name, arguments)
        try:
            outcome = self.rehearsal.play(step)
        except ReaError:
            raise Unfit from None
        if outcome is None or {change.verb for change in outcome.direct} != {verb}:
            raise Unfit
        gone = (change for change in outcome.indirect if change.verb == "delete")
        keys = [change[1:4] for change in (*outcome.direct, *gone)]
        if not (self._changed | self._mentioned).isdisjoint(keys):
            raise Unfit
        self._changed.update(keys)
        self.steps.append(step)
        return outcome.direct

    def say(self, sentence: str, choices: list[Choice]) -> None:
        if len({choice.what for choice in choices}) < len(choices):
            raise Unfit  # one name for two values reads as a contradiction
        self._sentences.append(sentence)
        for choice in choices:
            if choice.input.distance and not choice.named:
                self.reworked += [leaf for _, leaf in pointers.leaves([choice.value]) if leaf is not None]
            if choice.named and not choice.new:
                self.mention(choice.named)

    def mention_place(self, type: str, collection: str) -> None:
        if parent := self.stage.names.parent(type, collection):
            self.mention(parent)

    def mention(self, entity: Entity) -> None:
        if entity.key in self._changed:
            raise Unfit
        self._mentioned.add(entity.key)
        self.mention_place(entity.type, entity.collection)
