"""What each analysis tool does. Nothing here knows of MCP."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from rea.capture.evidence import decode_evidence
from rea.capture.sources import read_capture
from rea.cli.analysis import arguments, excerpts
from rea.engine.answers import ToolSpec
from rea.engine.portable import portable_schema
from rea.errors import BadInput
from rea.export.bundle import Destination, Exported, export_bundle
from rea.learn.analysis import learn, manifest_evidence, state_evidence
from rea.record import scenario
from rea.record.browser import capture_browser_scenario
from rea.values import exact
from rea.values.evidence import Evidence
from rea.values.exact import JsonObject

MAX_RETAINED = 32


class Analysis:
    """The operations, and the Evidence they returned most lately, which later calls name by id."""

    def __init__(self) -> None:
        self._retained: dict[str, Evidence] = {}

    def call(self, name: str, given: JsonObject) -> msgspec.Struct:
        if name not in _OPERATIONS:
            raise BadInput(
                f"there is no tool {name!r}; the tools are {', '.join(_OPERATIONS)}", "unknown_tool"
            )
        operation = _OPERATIONS[name]
        try:
            checked = msgspec.convert(given, operation.arguments)
        except msgspec.ValidationError as error:
            raise BadInput(str(error), "invalid_arguments") from None
        result = operation.run(self, checked)
        return excerpts.outline(result) if isinstance(result, Evidence) and not given.get("whole") else result

    def inspect_capture(self, call: arguments.InspectCapture) -> Evidence:
        path = Path(call.path)
        return self._retain(
            read_capture(path, secrets=call.secrets, keep=call.keep, sensitive_values=call.sensitive_values)
        )

    def capture_scenario(self, call: arguments.CaptureScenario) -> Evidence:
        return self._retain(capture_browser_scenario(call.scenario, secrets=call.secrets, keep=call.keep))

    def inspect_view(self, call: arguments.InspectView) -> Evidence:
        derive = state_evidence if call.view.kind == "environment-state" else manifest_evidence
        return self._retain(derive(self._parent(call.source), call.view.options()))

    def read_evidence(self, call: arguments.ReadEvidence) -> excerpts.Page:
        return excerpts.page(self._recall(call.evidence_id), call.pointer, call.start)

    def export(self, call: arguments.ExportBundle) -> Exported:
        destination = Destination(
            folder=Path(call.directory),
            name=call.name,
            base_image=call.base_image,
            vendor_wheels=call.vendor_wheels,
        )
        return export_bundle(learn([self._parent(call.source)], call.options()), destination)

    def _parent(self, source: arguments.Source) -> Evidence:
        match source.evidence_id, source.evidence, source.path:
            case str(evidence_id), msgspec.UNSET, msgspec.UNSET:
                return self._recall(evidence_id)
            case msgspec.UNSET, {"evidence_id": str(evidence_id), "omitted": _}, msgspec.UNSET:
                return self._recall(evidence_id)  # an outline stands for the whole
            case msgspec.UNSET, dict(inline), msgspec.UNSET:
                return decode_evidence(exact.encode(inline))
            case msgspec.UNSET, msgspec.UNSET, str(path):
                return read_capture(Path(path))
        raise BadInput("`source` takes exactly one of evidence_id, evidence and path", "invalid_arguments")

    def _recall(self, evidence_id: str) -> Evidence:
        if evidence_id not in self._retained:
            raise BadInput(
                f"no Evidence {evidence_id!r} is retained: this server keeps the {MAX_RETAINED} "
                "used last; inspect the capture again",
                "unknown_evidence",
            )
        return self._retain(self._retained[evidence_id])

    def _retain(self, evidence: Evidence) -> Evidence:
        self._retained.pop(evidence.evidence_id, None)
        self._retained[evidence.evidence_id] = evidence
        if len(self._retained) > MAX_RETAINED:
            del self._retained[next(iter(self._retained))]
        return evidence


@dataclass(frozen=True)
class _Operation:
    run: Callable[[Analysis, Any], msgspec.Struct]
    arguments: type[arguments.Arguments]
    annotations: dict[str, bool]
    description: str


_OPERATIONS = {
    "inspect_web_network_capture": _Operation(
        Analysis.inspect_capture,
        arguments.InspectCapture,
        {"readOnlyHint": True, "openWorldHint": False},
        "Read a HAR file and return its exchanges as capture Evidence, with credentials replaced by "
        "placeholders. Pass its `evidence_id` as the source of a view or an export.",
    ),
    "capture_browser_scenario": _Operation(
        Analysis.capture_scenario,
        arguments.CaptureScenario,
        {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": True},
        "Drive a browser through a scenario on a running application, and return the traffic as capture "
        "Evidence. Whatever the scenario changes is changed in the real application.",
    ),
    "inspect_analysis_view": _Operation(
        Analysis.inspect_view,
        arguments.InspectView,
        {"readOnlyHint": True, "openWorldHint": False},
        "Derive Evidence from a capture. `environment-manifest` lists the tools. `environment-state` holds "
        "the entities, how each read is answered, and each write's plan or the reason it is withheld.",
    ),
    "export_environment_bundle": _Operation(
        Analysis.export,
        arguments.ExportBundle,
        {"readOnlyHint": False, "destructiveHint": False},
        "Learn a twin from a capture and write it, with generated tasks, as an AgentEnv bundle. "
        "Returns what the bundle holds. Nothing is overwritten.",
    ),
    "read_evidence": _Operation(
        Analysis.read_evidence,
        arguments.ReadEvidence,
        {"readOnlyHint": True, "openWorldHint": False},
        "Read any part of Evidence, a page at a time. Large Evidence comes from the other tools without the "
        "parts that its `omitted` lists; give one of those pointers here.",
    ),
}


def tools() -> list[ToolSpec]:
    specs = {
        name: ToolSpec(name, each.description, scenario.inlined_schema(each.arguments), each.annotations)
        for name, each in _OPERATIONS.items()
    }
    specs["capture_browser_scenario"].input_schema["properties"]["scenario"] |= scenario.SCHEMA
    return [replace(spec, input_schema=portable_schema(spec.input_schema)) for spec in specs.values()]
