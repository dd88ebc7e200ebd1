"""The kinds of entity that an endpoint's methods are about, and which method is about which."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rea.learn.hints import operations as hints
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.payloads import Payload
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject

_LEAST_OPAQUE = 8  # characters of an id that cannot belong to two kinds by chance


@dataclass(eq=False)
class Kind:
    identity: str
    typename: str = ""
    methods: list[Method] = field(default_factory=list)
    sightings: list[tuple[Invoked, JsonObject]] = field(default_factory=list)
    subjects: list[tuple[str, ...]] = field(default_factory=list)  # the nouns by which methods call it

    @property
    def nouns(self) -> tuple[str, ...]:
        return min(filter(None, self.subjects), key=len, default=("item",))

    @cached_property
    def fields(self) -> set[str]:
        return {name for _, row in self.sightings for name in row}

    @cached_property
    def keys(self) -> dict[str, dict[str, list[Invoked]]]:
        """For the identity and each other field that tells entities apart: the calls that show each value."""
        found: dict[str, dict[str, list[Invoked]]] = {self.identity: {}}
        owners: dict[tuple[int, str, str], Json] = {}
        shared = set()
        for call, row in self.sightings:
            for name, value in row.items():
                if type(value) is str or (
                    type(value) is int and hints.identity_rank(name, self.nouns) is not None
                ):
                    found.setdefault(name, {}).setdefault(str(value), []).append(call)
                    owner = row.get(self.identity)
                    if owners.setdefault((id(call), name, str(value)), owner) != owner:
                        shared.add(name)
        return {name: shown for name, shown in found.items() if name not in shared}

    def shows(self, field: str, value: Json) -> list[Invoked]:
        return self.keys[field].get(exact.spell(value), [])

    def opaque_ids(self) -> set[str]:
        """Those of its ids so far that could be no other kind's."""
        return {row[self.identity] for _, row in self.sightings if _is_opaque(row.get(self.identity))}

    def shows_before(self, field: str, value: Json, call: Invoked) -> bool:
        return any(call.follows(other) for other in self.shows(field, value))


def find_kinds(payloads: Mapping[Method, Payload | None]) -> dict[Method, Kind]:
    kinds: list[Kind] = []
    of_method: dict[Method, Kind] = {}
    # Those that show the most come first, so that the others have something to be compared with.
    for method in sorted(
        payloads, key=lambda m: (m.writes, m.verb != "create", -_rows_shown(m, payloads[m]))
    ):
        payload = payloads[method]
        shown = [(c, row) for c in method.successes for row in payload.rows(c)] if payload else []
        typename = _typename(method, payload) if payload and shown else ""
        kind = _showing(kinds, method, shown, typename) if shown else None
        if kind is None and not (shown and payload and _founds(method, payload, kinds)):
            kind = _named(kinds, method)
        if kind is None and (identity := _own_identity(method, payload if shown else None)):
            kinds.append(kind := Kind(identity, subjects=[method.nouns]))
        if kind is None:
            continue
        of_method[method] = kind
        kind.methods.append(method)
        if any(kind.identity in row for _, row in shown):
            kind.sightings += shown
            kind.typename = kind.typename or typename
            if not method.writes:
                kind.subjects.append(method.nouns)
    for kind in kinds:
        kind.sightings += _embedded(kind, list(payloads))
    return {method: kind for method, kind in of_method.items() if not _is_document(kind, payloads)}


def _is_document(kind: Kind, payloads: Mapping[Method, Payload | None]) -> bool:
    """One object that nothing lists, makes or names, such as the settings, though it has an id."""
    ids = {exact.spell(row[kind.identity]) for _, row in kind.sightings if kind.identity in row}
    calls = (call for method in kind.methods for call in method.calls)
    sent = {exact.spell(value) for call in calls for _, value in pointers.leaves(call.arguments)}
    has_several = any(m.verb == "create" or ((p := payloads[m]) and p.is_array) for m in kind.methods)
    has_key = any(
        call.arguments for m in kind.methods if not m.writes for call in m.calls
    ) and not ids.isdisjoint(sent)
    is_only_read_whole = any(not call.arguments for m in kind.methods if not m.writes for call in m.calls)
    return len(ids) == 1 and not has_several and not has_key and is_only_read_whole


def _rows_shown(method: Method, payload: Payload | None) -> int:
    return max((len(payload.rows(call)) for call in method.successes), default=0) if payload else 0


def _typename(method: Method, payload: Payload) -> str:
    return method.typenames.get(payload.at) or method.typenames.get(payload.at.removesuffix("/nodes"), "")


def _showing(
    kinds: Sequence[Kind], method: Method, shown: Sequence[tuple[Invoked, JsonObject]], typename: str
) -> Kind | None:
    """The kind whose entities these are: by their type, by an entity in common, or by the same nouns."""
    possible = [kind for kind in kinds if not (typename and kind.typename and typename != kind.typename)]
    same = [kind for kind in possible if (typename and typename == kind.typename) or _share(kind, shown)]
    named = (k for k in possible if method.nouns in k.subjects and any(k.identity in row for _, row in shown))
    if len(same) > 1:
        return _named(same, method) or same[0]
    return same[0] if same else next(named, None)


def _share(kind: Kind, shown: Sequence[tuple[Invoked, JsonObject]]) -> bool:
    ours = {exact.spell(row[kind.identity]): row for _, row in shown if kind.identity in row}
    for _, theirs in kind.sightings:
        id = theirs.get(kind.identity)
        if (row := ours.get(exact.spell(id))) is not None:
            texts = [
                n for n in row.keys() & theirs.keys() - {kind.identity} if type(row[n]) is str and row[n]
            ]
            agreeing = [name for name in texts if row[name] == theirs[name] and not row[name].isdecimal()]
            if _is_opaque(id) or len(agreeing) * 2 > len(texts):
                return True
    return False


def _is_opaque(id: Json) -> bool:
    return type(id) is str and len(id) >= _LEAST_OPAQUE and not id.isalpha()


def _founds(method: Method, payload: Payload, kinds: Sequence[Kind]) -> bool:
    """Whether entities that no other method showed are of a new kind. A delete's may show nothing else."""
    return not method.writes or (
        method.verb == "create" and not any(method.nouns in k.subjects for k in kinds)
    )


def _named(kinds: Sequence[Kind], method: Method) -> Kind | None:
    """By its nouns, or by the ids that it is sent or answers with."""
    if exact_ones := [kind for kind in kinds if method.nouns in kind.subjects]:
        return exact_ones[0]
    if not method.writes:
        return None
    leaves = [pair for call in method.successes for pair in pointers.leaves([call.arguments, call.result])]
    sent, names = {value for _, value in leaves}, {at.rpartition("/")[2] for at, _ in leaves}
    said = words.words(method.label)
    # In `addTagToTask`, it is the task that changes.
    whole = next(
        (set(map(words.singular, said[n:])) for n, w in enumerate(said) if w in ("to", "from")), set()
    )

    def likeness(kind: Kind) -> tuple[bool, bool, int, bool, bool]:
        is_sent = not kind.opaque_ids().isdisjoint(sent)
        subjects = [set(subject) for subject in kind.subjects if subject]
        within = max((len(s) for s in subjects if s <= set(method.nouns)), default=0)
        is_akin = any(subject[-1:] == method.nouns[-1:] for subject in kind.subjects)
        is_named = any(hints.says_id(name, kind.nouns) and not hints.says_id(name, ()) for name in names)
        return (
            any(s <= whole for s in subjects),
            is_sent and within > 0,
            within,
            within > 0 and is_named,
            is_sent or is_akin,
        )

    best = max(kinds, key=likeness, default=None)
    if best is None or not any(likeness(best)):
        return None
    # `createTaskLink` makes something else than a task, and answers with its id.
    is_other = method.verb == "create" and not whole and method.nouns[-1:] != best.nouns[-1:]
    answers_id = any(
        type(call.result) in (int, str) and call.result not in best.opaque_ids() for call in method.successes
    )
    return None if is_other and answers_id else best


def _own_identity(method: Method, payload: Payload | None) -> str:
    """The identity of a kind that this method is the first to be about."""
    if payload and payload.identity:
        return payload.identity
    sent = (at.rpartition("/")[2] for call in method.successes for at, _ in pointers.leaves(call.arguments))
    names_one = method.verb in ("update", "delete") and any(hints.says_id(n, method.nouns) for n in sent)
    return "id" if method.nouns and (names_one or method.verb == "create") else ""


def _embedded(kind: Kind, methods: Sequence[Method]) -> Iterator[tuple[Invoked, JsonObject]]:
    """A kind that no read is about may still show inside other entities."""
    if not all(method.writes for method in kind.methods):
        return
    for call in (call for method in methods for call in method.successes):
        for at, value in pointers.walk(call.result):
            if type(value) is dict and kind.identity in value:
                name = next((step for step in reversed(pointers.split(at)) if not step.isdecimal()), "")
                if kind.nouns[-1] in words.nouns(name):
                    yield call, value
