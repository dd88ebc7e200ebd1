"""The stage in one piece."""

import dataclasses
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rea.capture.records import Capture, Record
from rea.learn.options import Options
from rea.learn.recordings.adapters.stage import Adapted, adapt
from rea.learn.recordings.bodies import Bodies
from rea.learn.recordings.etags import learn_etags, without_etags
from rea.learn.recordings.events import build_timeline, cache_busters
from rea.learn.recordings.joining import joined
from rea.learn.recordings.logins import learn_logins
from rea.learn.recordings.manifest import Manifest, build_manifest, primary_origin
from rea.learn.recordings.timeline import Timeline
from rea.model.model import Model
from rea.values.budget import Budget


@dataclass(frozen=True)
class Recordings:
    model: Model  # with its tools and their recorded answers, and no state yet
    timeline: Timeline

    @property
    def identities(self) -> dict[str, str]:
        """By type, the member that an endpoint's operations show to name its entities."""
        operations = (each for endpoint in self.model.endpoints for each in endpoint.operations)
        return {each.collection: each.identity for each in operations if each.identity.lower().endswith("id")}

    def replaying(self, model: Model, same_data: Collection[int]) -> Model:
        """The model without replies that show other data than its own, unless a tool has no others."""
        foreign = {e.record.ordinal for e in self.timeline.events if e.recording not in same_data}
        kept = {
            tool: tuple(one for one in found if one.response.record_ordinal not in foreign) or found
            for tool, found in model.recordings.items()
        }
        return replace(model, recordings=kept)


def grouped(
    captures: Sequence[Capture], bodies: Bodies, options: Options, budget: Budget
) -> tuple[list[Sequence[Record]], Manifest]:
    """Each recording's records, as calls of plain routes, and the tools that they make together."""
    recorded = joined([capture.records for capture in captures], options.origin)
    origin = primary_origin(recorded[0], options.origin)
    recorded, endpoints, spelling = (
        adapt(recorded, origin, bodies) if options.rules == "all" else Adapted(recorded)
    )
    records = [record for one in recorded for record in one]
    manifest = build_manifest(records, endpoints, bodies, dataclasses.replace(options, origin=origin), budget)
    return recorded, dataclasses.replace(manifest, spelling=spelling)


def read_recordings(captures: Sequence[Capture], options: Options, budget: Budget) -> Recordings:
    bodies = Bodies(budget, options)
    with_etags, manifest = grouped(captures, bodies, options, budget)
    recorded = [without_etags(records) for records in with_etags]
    records = [record for one in recorded for record in one]
    is_general = options.rules == "all"
    busters = cache_busters([r for r in records if r.origin == manifest.origin]) if is_general else ()
    timeline = build_timeline(recorded, manifest, bodies, ignored_query=busters, lenient=is_general)
    model = Model(
        rules=options.rules,
        origin=manifest.origin,
        write_clock=timeline.write_clock,
        tools=timeline.tools,
        recordings={tool.name: timeline.first_answers(tool) for tool in timeline.tools},
        etags=learn_etags(with_etags, timeline.tools, bodies),
        logins=learn_logins(manifest.logins, bodies),
        spelling=manifest.spelling,
        endpoints=manifest.endpoints,
        ignored_query=(*_distinct(capture.credential_parameters for capture in captures), *busters),
        warnings=(*_distinct(capture.warnings for capture in captures), *_limitations(timeline)),
        redactions=_distinct(capture.redactions for capture in captures),
    )
    return Recordings(model, timeline)


def _distinct(groups: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for group in groups for text in group))


def _limitations(timeline: Timeline) -> list[str]:
    redacted = sum(event.record.url_redacted for event in timeline.writes)
    if not redacted:
        return []
    return [f"{redacted} write(s) had a redacted URL; the first bounds the initial state of every type"]
