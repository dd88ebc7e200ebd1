"""Values taken from another entity that the call names."""

from rea.errors import Refusal
from rea.rules.expression import Scope, quoted
from rea.rules.transforms import Unary
from rea.values import basis, clocks, exact
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Related(Unary, frozen=True, tag="related"):
    """A value of the entity that the operand names: the one at `pointer`, or a copy of some members."""

    type: str
    key: str
    pointer: str = ""
    members: tuple[str, ...] = ()
    optional: bool = False  # where that entity has no such value, neither has this one

    def produce(self, scope: Scope) -> Json:
        return self.apply(self.of.produce(scope), scope) if self.optional else Unary.produce(self, scope)

    def apply(self, value: Json, scope: Scope) -> Json:
        fields = scope.world.lookup(self.type, self.key, value)
        if fields is None:
            raise Refusal(f"no entity of {self.type} has the {self.key} {quoted(value)}", "unknown_reference")
        if self.pointer:
            return scope.read(basis.get(fields, self.pointer))
        if any(name not in fields for name in self.members):
            return ABSENT
        return {name: fields[name] for name in self.members}

    def fits(self, value: Json, scope: Scope) -> bool:
        """A copy's counts and clocks may have moved with this very write; the gate checks those."""
        try:
            made = basis.plain(self.produce(scope))
        except Refusal:
            return False
        if not self.members or type(made) is not dict or type(value) is not dict:
            return exact.same(made, value)
        steady = [name for name, held in made.items() if name == self.key or not _may_move(held)]
        return made.keys() == value.keys() and all(exact.same(made[name], value[name]) for name in steady)

    def in_words(self) -> str:
        what = f"the {self.pointer[1:]}" if self.pointer else "a copy"
        return f"{what} of the entity of {self.type} named by {self.of.in_words()}"


def _may_move(value: Json) -> bool:
    return type(value) in (int, float) or clocks.read(value) is not None
