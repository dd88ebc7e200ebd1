"""Gives each method a plain route: `GET /tasks`, `PATCH /tasks/{id}`, `POST /tasks/{id}/close`."""

import dataclasses
from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints import operations as hints
from rea.learn.recordings.adapters import results
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.conventions import (
    with_aliases,
    with_fields,
    with_ids_shown,
    with_numbers_as_text,
    with_shared_arguments,
)
from rea.learn.recordings.adapters.keys import find_key
from rea.learn.recordings.adapters.kinds import Kind, find_kinds
from rea.learn.recordings.adapters.methods import is_login
from rea.learn.recordings.adapters.payloads import Payload, find_payload
from rea.learn.recordings.adapters.routed import (
    Routed,
    finds_its_entities,
    makes_entities,
    shows_new_entities,
)
from rea.learn.recordings.adapters.signatures import Key, signature_of
from rea.learn.recordings.adapters.summaries import counts_rows_of, lists_ids, on_route_of
from rea.model.endpoints import Operation, Result
from rea.styles.arguments import is_blank, requests, several
from rea.values import english, pointers, words


def route_methods(methods: Sequence[Method], taken: Collection[str]) -> list[Routed]:
    """`taken`: the first segments of the application's own routes."""
    logins = [method for method in methods if is_login(method)]
    payloads = {method: find_payload(method) for method in methods if method not in logins}
    kinds = find_kinds(payloads)
    router = _Router(taken)
    # The first to ask gets the plainest route.
    for method in sorted(payloads, key=lambda m: _precedence(m, kinds.get(m), payloads[m])):
        router.add(method, kinds.get(method), payloads[method], method.calls)
    signing = (
        Operation(m.name, "", arguments=m.fixed, result=Result(m.successes[0].result, None)) for m in logins
    )
    return [
        *with_numbers_as_text(with_aliases(with_ids_shown(with_shared_arguments(router.routed)))),
        *(Routed(each, m, m.calls) for each, m in zip(signing, logins, strict=True)),
    ]


def _precedence(
    method: Method, kind: Kind | None, payload: Payload | None
) -> tuple[bool, bool, bool, int, int]:
    rows = max((len(payload.rows(call)) for call in method.successes), default=0) if payload else 0
    is_qualified = kind is not None and method.nouns != kind.nouns
    return (
        method.writes,
        payload is None,
        is_qualified or "by" in words.words(method.label),
        -rows,
        -len(method.calls),
    )


class _Router:
    def __init__(self, taken: Collection[str]) -> None:
        self.routed: list[Routed] = []
        self._taken = set(taken)
        self._collections: dict[Kind, str] = {}

    def add(
        self, method: Method, kind: Kind | None, payload: Payload | None, calls: Sequence[Invoked]
    ) -> None:
        if payload and payload.identity and not (kind and _shows(kind, method, payload)):
            payload = None
        key = find_key(dataclasses.replace(method, calls=tuple(calls)), kind, payload) if kind else None
        keyed = [call for call in calls if key and not is_blank(pointers.get(call.arguments, key.at))]
        others = [call for call in calls if call not in keyed]
        if keyed:
            self.routed.append(self._route(method, keyed, kind, payload, key))
        if (
            keyed
            and payload
            and not (payload.is_array or method.writes)
            and any(not c.failed for c in others)
        ):
            self.add(method, kind, payload, others)  # `product(slug: ...)` beside `product(id: ...)`
            return
        if not keyed or any(
            not call.failed and (not method.writes or method.verb in ("upsert", None)) for call in others
        ):
            self.routed.append(self._route(method, others, kind, payload, None))

    def _route(
        self,
        method: Method,
        calls: Sequence[Invoked],
        kind: Kind | None,
        payload: Payload | None,
        key: Key | None,
    ) -> Routed:
        signature = signature_of(
            method, method.calls if key and not method.writes else calls, kind, payload, key
        )
        operation = Operation(method.name, "POST", "/{id}" if key else "/", *signature)
        operation = replace(operation, identity=kind.identity if kind else "", typenames=method.typenames)
        routed = Routed(operation, method, calls, kind, payload, key)
        return self._write(routed) if method.writes else with_fields(self._read(routed))

    def _read(self, routed: Routed) -> Routed:
        _, _, calls, kind, payload, key, _ = routed
        showing = [c for c in calls if not c.failed and payload and _has_payload(c, payload)]
        if kind and payload and key:
            result = results.of_entities(showing, payload, [len(payload.rows(call)) for call in showing])
            return self._at(routed, result, "GET", "{kind}/{id}", "{kind}/{rest}/{id}")
        whole = next(
            (r for r in self.routed if kind and r.operation.path == self._collections.get(kind)), None
        )
        if kind and payload and payload.is_array:
            result = results.of_list(showing, payload, bare=not payload.identity and lists_ids(routed))
            if result.bare and whole and whole.operation.result.entities == "":
                return on_route_of(whole, routed, result)
            return self._at(routed, result, "GET", "{kind}", "{kind}/{rest}")
        if whole and (at := counts_rows_of(whole, routed)) is not None:
            result = Result(routed.method.successes[0].result, None, counts=(at,))
            return on_route_of(whole, routed, result)._replace(is_derived=True)
        return self._at(routed._replace(payload=None), Result(), "GET", "{kind}/{rest}" if kind else "{own}")

    def _write(self, routed: Routed) -> Routed:
        operation, method, calls, kind, payload, key, _ = routed
        done = results.usual_results(
            [call for call in calls if not call.failed and finds_its_entities(routed, call)]
        )
        sizes = [_size(operation, call) for call in done]
        if kind and payload and payload.identity:
            done = [call for call in done if payload.rows(call)]
            result = results.of_entities(done, payload, [len(payload.rows(call)) for call in done])
        else:
            ids = [several(pointers.get(call.arguments, key.at)) for call in done] if key else None
            creates = kind is not None and method.verb in ("create", "upsert")
            result = results.of_write(done, kind, sizes, ids if key or creates else [[] for _ in done])
        if kind is None:
            subjects = (
                r
                for r in self.routed
                if not r.method.writes and not r.kind and r.method.nouns == method.nouns
            )
            document = next((r.operation.path for r in subjects if method.verb in ("update", "upsert")), None)
            return (
                self._at(routed, result, "PATCH", document)
                if document
                else self._at(routed, result, "POST", "{own}")
            )
        is_plain = set(method.nouns) <= {noun for subject in kind.subjects for noun in subject}
        if key is None:
            is_create = method.verb in ("create", "upsert") or (
                method.verb is None and shows_new_entities(routed)
            )
            return self._at(routed, result, "POST", *["{kind}"] * is_create, "{kind}/{rest}")
        plain = {
            "update": "PATCH",
            "upsert": "PUT" if makes_entities(routed) else "PATCH",
            "delete": "DELETE",
        }
        http = plain.get(method.verb or "") if is_plain or makes_entities(routed) else None
        if http and self._is_free(http, f"{self._collection(kind)}/{{id}}"):
            return self._at(routed, result, http, "{kind}/{id}")
        return self._at(
            routed, result, "POST", *["{kind}/{id}/delete"] * (http == "DELETE"), "{kind}/{id}/{rest}"
        )

    def _at(self, routed: Routed, result: Result, http: str, *forms: str) -> Routed:
        """At the first of these forms of path that is free."""
        kind, label = routed.kind, routed.method.label
        own = _dashed(routed.method.nouns if not routed.method.writes else words.words(label))
        rest = [
            w
            for w in words.words(label.rpartition(".")[2])
            if not kind or words.singular(w) not in kind.nouns
        ]
        names = {
            "id": "{id}",
            "rest": _dashed(rest or words.words(routed.method.name)[:1]),
            "kind": self._collection(kind) if kind else "",
        }
        names["own"] = self._root(own) if "{own}" in forms else ""
        paths = [form.format_map(names) for form in forms]
        numbered = (
            forms[-1].format_map(names | {"rest": f"{names['rest']}-{n}"})
            for n in range(2, len(self.routed) + 3)
        )
        path = next((path for path in (*paths, *numbered) if self._is_free(http, path)), paths[-1])
        return routed._replace(operation=replace(routed.operation, method=http, path=path, result=result))

    def _is_free(self, http: str, path: str) -> bool:
        return all((each.operation.method, each.operation.path) != (http, path) for each in self.routed)

    def _collection(self, kind: Kind) -> str:
        if kind not in self._collections:
            label = next(m.label for m in kind.methods if m.nouns == kind.nouns or m is kind.methods[-1])
            parts = (hints.nouns_of(part) for part in reversed(label.split(".")))
            *first, last = words.words(kind.typename) or next(filter(None, parts), kind.nouns)
            self._collections[kind] = self._root(_dashed([*first, english.many(last)]))
        return self._collections[kind]

    def _root(self, name: str) -> str:
        numbered = (f"{name}-{number}" for number in range(2, len(self._taken) + 3))
        free = next(each for each in (name, *numbered) if each not in self._taken)
        self._taken.add(free)
        return f"/{free}"


def _dashed(said: Sequence[str]) -> str:
    return "-".join(word for word in said if word.isascii())[:80] or "other"


def _shows(kind: Kind, method: Method, payload: Payload) -> bool:
    return any(kind.identity in row for call in method.successes for row in payload.rows(call))


def _has_payload(call: Invoked, payload: Payload) -> bool:
    return type(pointers.get(call.result, payload.at)) is (list if payload.is_array else dict)


def _size(operation: Operation, call: Invoked) -> int:
    with suppress(Refusal):
        return len(requests(operation, call.arguments))
    return 1
