"""What a user may choose about learning."""

from dataclasses import dataclass, field

from rea.errors import BadInput
from rea.learn.hints.corrections_file import CorrectionsFile
from rea.learn.hints.openapi.description import Description
from rea.values.budget import ANALYSIS_MIB

RULE_SETS = ("core", "all")
TEMPLATE_RULES = (
    "observed-identity",
    "after-uid-literal",
    "opaque-token",
    "sibling-variance",
    "prefix-variance",
)


@dataclass(frozen=True, kw_only=True)
class Options:
    rules: str = "all"
    template_rules: tuple[str, ...] = TEMPLATE_RULES
    origin: str | None = None
    budget_mib: float = ANALYSIS_MIB
    corrections: CorrectionsFile = field(default_factory=CorrectionsFile)
    description: Description | None = None

    def __post_init__(self) -> None:
        if self.rules not in RULE_SETS:
            raise BadInput(f"unknown rules {self.rules!r}; choose {' or '.join(RULE_SETS)}")
        for name in self.template_rules:
            if name not in TEMPLATE_RULES:
                raise BadInput(f"unknown template rule {name!r}; choose from {', '.join(TEMPLATE_RULES)}")
        says = self.corrections.says
        if self.rules == "core" and (says.routes or says.tools or says.types):
            raise BadInput(f"the core rules take no corrections, and {self.corrections.path} has some")
        if self.rules == "core" and self.description:
            raise BadInput(f"the core rules take no API description, such as {self.description.path}")
        if not self.budget_mib > 0:
            raise BadInput("the budget must be more than 0 MiB")
        # In table order, so that the order given does not enter the Evidence id.
        object.__setattr__(
            self, "template_rules", tuple(r for r in TEMPLATE_RULES if r in self.template_rules)
        )
