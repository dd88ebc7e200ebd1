"""The manifest: one tool for each method and path template of the origin that carries the API."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from msgspec import Struct

from rea.capture.bodies import is_json
from rea.capture.records import Record
from rea.errors import BadInput
from rea.learn.hints.corrected_tools import renamed
from rea.learn.hints.routes import ASSET_PATH, PAGE_OR_ASSET_TYPE, QUERY_WORDS
from rea.learn.options import Options
from rea.learn.recordings import segments
from rea.learn.recordings.bodies import Bodies
from rea.learn.recordings.logins import Route, login_calls
from rea.learn.recordings.templates import templates
from rea.model.endpoints import Endpoint, PlainRoutes
from rea.model.spellings import PathSpelling
from rea.model.tools import Tool, with_short_names
from rea.values import paths, words
from rea.values.budget import Budget

_LONGEST_NAME = 60
_BYTES_PER_LINE = 256
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Excluded(Struct, frozen=True):
    origin: str
    method: str
    path_template: str
    reason: str
    record_ordinals: tuple[int, ...]


@dataclass(frozen=True)
class Manifest:
    origin: str
    tools: tuple[Tool, ...]
    excluded: tuple[Excluded, ...]
    logins: dict[Route, list[Record]]
    endpoints: tuple[Endpoint, ...]
    spelling: PathSpelling = field(default_factory=PathSpelling)


def build_manifest(
    records: Sequence[Record],
    endpoints: tuple[Endpoint, ...],
    bodies: Bodies,
    options: Options,
    budget: Budget,
) -> Manifest:
    for record in records:
        size = len(record.path) + sum(len(name) + len(value) for name, value in record.query)
        budget.charge(_BYTES_PER_LINE + size, "grouping the records")
    origin, plain = options.origin, PlainRoutes(endpoints)
    assert origin
    own = [record for record in records if record.origin == origin and not record.url_redacted]
    adapted = [record for record in own if record.path in plain]
    own = [record for record in own if record.path not in plain]
    calls = [record for record in own if not _is_page_or_asset(record)]
    logins = login_calls(calls, bodies) if options.rules == "all" else {}
    signing = {record.ordinal for group in logins.values() for record in group}
    calls = [record for record in calls if record.ordinal not in signing]
    groups: dict[tuple[str, str], list[Record]] = {}
    for record, template in zip(calls, templates(calls, bodies, options), strict=True):
        groups.setdefault((record.method, template), []).append(record)
    api_roots = {
        segments.root(template) for (_, template), group in groups.items() if any(map(_speaks_json, group))
    }
    api = {key: group for key, group in groups.items() if _is_api(*key, group, api_roots)}
    for record in adapted:
        api.setdefault((record.method, plain.template(record.method, record.path)), []).append(record)
    if not api:
        raise BadInput(_no_api(origin))
    _adopt_error_pages([record for record in own if _is_page_or_asset(record) and record.status >= 400], api)
    offered = {procedure.name for endpoint in endpoints for procedure in endpoint.procedures}
    tools = renamed(options.corrections, with_short_names(_tools(api, plain, offered)), endpoints)
    used = {ordinal for tool in tools for ordinal in tool.record_ordinals}
    return Manifest(
        origin,
        tools,
        _excluded([r for r in records if r.ordinal not in used], origin, signing),
        logins,
        endpoints,
    )


def _no_api(origin: str | None = None) -> str:
    return (
        f"the recording holds no JSON API{f' on {origin}' if origin else ''}: no request has a JSON "
        "response. Record the application while it loads or changes data, and keep response bodies"
    )


def _speaks_json(record: Record) -> bool:
    return record.status >= 100 and (is_json(record.response) or is_json(record.request))


def _is_page_or_asset(record: Record) -> bool:
    if record.method not in SAFE_METHODS:
        return False
    if is_json(record.response) and not record.path.endswith((".json", ".map", ".webmanifest")):
        return False
    return bool(
        PAGE_OR_ASSET_TYPE.search(record.response.content_type.lower()) or ASSET_PATH.search(record.path)
    )


def _is_api(method: str, template: str, group: list[Record], api_roots: set[tuple[str, ...]]) -> bool:
    if method in ("HEAD", "OPTIONS"):
        return False
    if any(map(_speaks_json, group)):
        return True
    # A delete or an action often has no JSON on either side, but a page's form is no API call.
    is_page_form = all(300 <= r.status < 400 or (r.response.text is None and r.status >= 100) for r in group)
    own = segments.root(template)
    beside_the_api = own in api_roots or (len(own) > 1 and any(root[:-1] == own[:-1] for root in api_roots))
    return method != "GET" and beside_the_api and not is_page_form


def primary_origin(records: Sequence[Record], wanted: str | None) -> str:
    routes = {
        (record.origin, record.method, *map(_rough, paths.stems(record.path)))
        for record in records
        if is_json(record.response) and record.status >= 100 and not _is_page_or_asset(record)
    }
    counts = Counter(route[0] for route in routes)
    origins = list(dict.fromkeys(record.origin for record in records))
    if wanted is not None:
        parts = urlsplit(wanted if "://" in wanted else f"//{wanted}")
        host = parts.netloc.lower().removesuffix({"http": ":80", "https": ":443"}.get(parts.scheme, ""))
        for origin in origins:
            if urlsplit(origin).netloc == host and parts.scheme in ("", urlsplit(origin).scheme):
                return origin
        raise BadInput(f"the recording has no request to {wanted}; its origins are {', '.join(origins[:10])}")
    if not counts:
        raise BadInput(_no_api())
    return max(origins, key=lambda origin: counts[origin])


def _rough(segment: str) -> str:
    return "{}" if segments.is_plain_parameter(segment, "") or segments.is_opaque(segment) else segment


def _adopt_error_pages(errors: Sequence[Record], api: dict[tuple[str, str], list[Record]]) -> None:
    """Some APIs answer a missing entity with an HTML page."""
    for record in errors:
        for (method, template), group in api.items():
            if (
                method == record.method
                and paths.match(template, record.path)
                and not ASSET_PATH.search(record.path)
            ):
                group.append(record)
                break


def _tools(
    groups: dict[tuple[str, str], list[Record]], plain: PlainRoutes, taken: set[str]
) -> tuple[Tool, ...]:
    tools: dict[str, Tool] = {}
    # Sorted, so that a name does not depend on which route the recording met first.
    for (method, template), group in sorted(groups.items(), key=lambda item: (len(item[0][1]), item[0])):
        base = _name(method, template)
        suffixes = ("" if n == 1 else f"_{n}" for n in range(1, len(groups) + len(taken) + 2))
        name = next(
            n
            for s in suffixes
            if (n := base[: _LONGEST_NAME - len(s)].rstrip("_") + s) not in {*tools, *taken}
        )
        statuses = tuple(sorted({record.status for record in group}))
        is_query = (
            method == "POST" and 201 not in statuses and _names_a_query(template) and template not in plain
        )
        slashed = template != "/" and all(
            record.path.endswith("/") for record in group if record.status < 300
        )
        tools[name] = Tool(
            name=name,
            method=method,
            path_template=template + "/"
            if slashed and any(r.path.endswith("/") for r in group)
            else template,
            params=paths.parameters(template),
            query_parameter_names=tuple(sorted({key for record in group for key, _ in record.query})),
            statuses=statuses,
            record_ordinals=tuple(sorted(record.ordinal for record in group)),
            changes_state=method != "GET" and not is_query,
        )
    return tuple(sorted(tools.values(), key=lambda tool: (paths.outline(tool.path_template), tool.name)))


def _names_a_query(path: str) -> bool:
    first_words = (words.words(segment)[:1] for segment in paths.outline(path))
    return any(word in QUERY_WORDS for found in first_words for word in found)


def is_write(record: Record) -> bool:
    """For a record that belongs to no tool."""
    return record.method not in SAFE_METHODS and not (record.method == "POST" and _names_a_query(record.path))


def _name(method: str, template: str) -> str:
    outline = paths.outline(template)
    literals = [
        paths.decode(segment)
        for previous, segment in zip(("", *outline), outline, strict=False)
        if segment not in ("{}", "api") and not segments.is_version(segment, previous)
    ]
    text = re.sub(r"[^a-z0-9]+", "_", "_".join([method, *literals]).lower()).strip("_")
    if paths.ends_in_parameter(template):
        return text[: _LONGEST_NAME - len("_by_id")].rstrip("_") + "_by_id"
    return text if words.words(text) != (method.lower(),) else f"{text}_root"


def _excluded(records: Sequence[Record], origin: str, logins: set[int]) -> tuple[Excluded, ...]:
    groups: dict[tuple[str, str, str, str], list[int]] = {}
    for record in records:
        reason = "other-origin" if record.origin != origin else "non-json"
        if record.ordinal in logins:
            reason = "login"
        elif record.origin == origin and _is_page_or_asset(record):
            reason = "ui-page-or-asset"
        elif record.origin == origin and record.url_redacted:
            reason = "redacted-url"
        template = paths.join(["{id}" if _rough(s) == "{}" else s for s in paths.split(record.path)])
        groups.setdefault((record.origin, record.method, template, reason), []).append(record.ordinal)
    return tuple(Excluded(*key, tuple(ordinals)) for key, ordinals in groups.items())
