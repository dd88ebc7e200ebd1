"""The operations' arguments. One declaration both checks a call and yields the tool's schema."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from rea.export.bundle import DEFAULT_NAME
from rea.export.image import DEFAULT_BASE_IMAGE
from rea.learn.options import TEMPLATE_RULES, Options
from rea.values.budget import ANALYSIS_MIB

Secrets = Annotated[
    tuple[str, ...], Meta(description="Values to replace with placeholders. The capture stays learnable.")
]
Whole = Annotated[bool, Meta(description="Return all of the Evidence, however large. For programs.")]
Keep = Annotated[
    tuple[str, ...], Meta(description="Places, as `redactions` lists them, to leave as they are.")
]


class Arguments(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Source(Arguments):
    """The capture to analyse. Give exactly one member."""

    evidence_id: Annotated[str, Meta(description="Evidence that this server returned.")] | UnsetType = UNSET
    evidence: Annotated[dict[str, Any], Meta(description="Capture Evidence, inline.")] | UnsetType = UNSET
    path: Annotated[str, Meta(description="A HAR file, or saved capture Evidence.")] | UnsetType = UNSET


class Learning(Arguments):
    rules: Annotated[Literal["all", "core"], Meta(description="The table of rules to learn with.")] = "all"
    template_rules: Annotated[tuple[str, ...], Meta(description="The rules that find path parameters.")] = (
        TEMPLATE_RULES
    )
    origin: Annotated[str, Meta(description="The origin that carries the API.")] | UnsetType = UNSET
    budget_mib: Annotated[float, Meta(description="The memory that the analysis may take.")] = ANALYSIS_MIB

    def options(self) -> Options:
        return Options(
            rules=self.rules,
            template_rules=self.template_rules,
            origin=self.origin or None,
            budget_mib=self.budget_mib,
        )


class View(Learning, kw_only=True):
    """The view to derive, and how to learn it."""

    kind: Annotated[
        Literal["environment-manifest", "environment-state"],
        Meta(description="The tools, or the state with its write plans."),
    ]


class InspectCapture(Arguments):
    path: Annotated[str, Meta(description="A HAR file: plain, gzipped or zipped.")]
    secrets: Secrets = ()
    keep: Keep = ()
    sensitive_values: Annotated[
        tuple[str, ...],
        Meta(description="Values whose fields are dropped. No view can be derived from such Evidence."),
    ] = ()
    whole: Whole = False


class CaptureScenario(Arguments):
    scenario: Annotated[dict[str, Any], Meta(description="The steps for the browser to take.")]
    secrets: Secrets = ()
    keep: Keep = ()
    whole: Whole = False


class InspectView(Arguments):
    source: Source
    view: View
    whole: Whole = False


class ReadEvidence(Arguments):
    evidence_id: Annotated[str, Meta(description="Evidence that this server returned.")]
    pointer: Annotated[str, Meta(description="A JSON pointer, such as /normalized_result/writes.")]
    start: Annotated[int, Meta(ge=0, description="The `next_start` of the page before.")] = 0


class ExportBundle(Learning, kw_only=True):
    source: Source
    directory: Annotated[str, Meta(description="A new or empty folder.")]
    name: Annotated[str, Meta(description="The environment's name.")] = DEFAULT_NAME
    base_image: Annotated[str, Meta(description="The Docker image to build on.")] = DEFAULT_BASE_IMAGE
    vendor_wheels: Annotated[bool, Meta(description="Download the requirements into the bundle.")] = False
