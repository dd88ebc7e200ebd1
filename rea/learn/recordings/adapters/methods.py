"""Groups an RPC endpoint's calls into methods, and sets aside the arguments that say nothing of the data."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rea.capture.secrets import names, placeholders
from rea.learn.hints import logins
from rea.learn.hints import operations as hints
from rea.learn.hints.arguments import PROJECTION_WORDS
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.model.endpoints import Argument
from rea.values import exact, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_NAME = re.compile(r"[A-Za-z_][\w.]*")
_FEWEST_SHARING = 3


def methods_of(path: str, calls: Sequence[Invoked]) -> list[Method]:
    by_name: dict[str, list[Invoked]] = {}
    for call in calls:
        by_name.setdefault(call.name, []).append(call)
    groups = [group for own in by_name.values() for group in _selected(own, ())]
    labels = [_label(path, own[0].name, selectors) for own, selectors in groups]
    labels = _without_product(labels)
    shared = list(_shared([own for (own, _), label in zip(groups, labels, strict=True) if not _signs(label)]))
    methods = []
    for (own, selectors), label in zip(groups, labels, strict=True):
        fixed = {each.at: each for each in (*shared, *selectors) if _has(own, each)}
        methods.append(Method(path, own[0].name, label, tuple(own), _writes(label, own), (*fixed.values(),)))
    return methods


def _has(calls: Sequence[Invoked], argument: Argument) -> bool:
    sent = [pointers.get(call.arguments, argument.at) is not ABSENT for call in calls]
    return all(sent) if argument.role == "constant" else any(sent)


def _selected(
    calls: list[Invoked], selectors: tuple[Argument, ...]
) -> Iterator[tuple[list[Invoked], tuple[Argument, ...]]]:
    """A generic method, such as `execute`, is as many methods as its arguments name."""
    places = [at for at in _selecting(calls) if all(at != each.at for each in selectors)]
    if not places:
        yield calls, selectors
        return
    groups: dict[tuple[str, ...], list[Invoked]] = {}
    for call in calls:
        groups.setdefault(tuple(pointers.get(call.arguments, at) for at in places), []).append(call)
    for values, own in groups.items():
        chosen = (Argument(at, "", "selector", value) for at, value in zip(places, values, strict=True))
        yield from _selected(own, (*selectors, *chosen))


def _selecting(calls: Sequence[Invoked]) -> Iterator[str]:
    def texts(at: str) -> set[str]:
        found = [pointers.get(call.arguments, at) for call in calls]
        return set(found) if all(type(text) is str and _NAME.fullmatch(text) for text in found) else set()

    if hints.nouns_of(calls[0].name) and hints.verb_of(calls[0].name):
        return
    if texts("/method"):
        yield from (f"/{name}" for name in hints.SELECTORS if texts(f"/{name}"))
    for at, _ in pointers.leaves(calls[0].arguments):
        parent, _, step = at.rpartition("/")
        verbs = {hints.verb_of(text) for text in texts(at)} - {None}
        if step.isdecimal() and at.count("/") <= 2 and len(verbs) > 1 and "read" in verbs:
            yield from filter(texts, (f"{parent}/{int(step) - 1}", at))


def _label(path: str, name: str, selectors: Sequence[Argument]) -> str:
    if selectors:
        return ".".join(each.example for each in selectors[-2:])
    last = path.rstrip("/").rpartition("/")[2]
    says_little = name == "call" or not (hints.nouns_of(name) or _signs(name))
    return f"{last}.{name}".removesuffix(".call") if says_little else name


def _without_product(labels: list[str]) -> list[str]:
    """A first word that every method has, before nouns of its own, names the application."""
    prefixes, rests = (
        zip(*(label.partition(".")[::2] for label in labels), strict=True) if labels else ((), ())
    )
    has_own_nouns = sum(bool(hints.nouns_of(rest)) for rest in rests) * 2 > len(rests)
    return list(rests) if len(set(prefixes)) == 1 and has_own_nouns else labels


def _signs(label: str) -> bool:
    last = label.rpartition(".")[2]
    return logins.says_login(last) or logins.says_logout(last)


def is_login(method: Method) -> bool:
    def holds(value: Json, kind: names.Kind) -> bool:
        return any(names.kind_of(at.rpartition("/")[2]) is kind for at, _ in pointers.leaves(value))

    is_about_tokens = any(map(logins.may_be_login, method.nouns))
    return bool(method.successes) and (
        _signs(method.label)
        or (is_about_tokens and all(holds(call.arguments, names.Kind.PASSWORD) for call in method.successes))
    )


def _shared(groups: Sequence[Sequence[Invoked]]) -> Iterator[Argument]:
    """The credentials, and the constants, that nearly every call has in the same place."""
    calls = [call for group in groups for call in group]
    values: dict[str, list[Json]] = {}
    for call in calls:
        for at, value in pointers.leaves(call.arguments):
            if at.count("/") <= 2 and value is not None:
                values.setdefault(at, []).append(value)
    for at, found in values.items():
        name = at.rpartition("/")[2]
        if len(groups) < 2 or len(found) < 0.8 * len(calls):
            continue
        if all(is_credential(name, exact.spell(value)) for value in found):
            yield Argument(at, name, "credential", "redacted-credential")
        elif (
            len(groups) >= _FEWEST_SHARING
            and len(set(found)) == 1
            and not words.names_identity(name)
            and name not in PROJECTION_WORDS
        ):
            yield Argument(at, name, "constant", found[0])


def with_scopes(methods: Sequence[Method]) -> list[Method]:
    """An argument that several methods always send with one value, and nothing shows, is a constant."""
    shown = {at.rpartition("/")[2] for m in methods for c in m.successes for at, _ in pointers.walk(c.result)}
    values: dict[str, set[Json]] = {}
    always: dict[Method, list[Argument]] = {}
    for method in methods:
        for at, value in (pair for call in method.calls for pair in pointers.leaves(call.arguments)):
            values.setdefault(at.rpartition("/")[2], set()).add(value)
        sent = pointers.leaves(method.calls[0].arguments)
        always[method] = [
            Argument(at, at.rpartition("/")[2], "constant", value)
            for at, value in sent
            if type(value) is str and all(pointers.get(call.arguments, at) == value for call in method.calls)
        ]
    senders = Counter(name for own in always.values() for name in {each.name for each in own})
    scopes = {
        name
        for name, count in senders.items()
        if count >= _FEWEST_SHARING and len(values[name]) == 1 and name not in shown
        if not name.isdecimal() and "id" not in words.words(name) and name not in PROJECTION_WORDS
    }

    def scoped(method: Method) -> Method:
        found = (each for each in always[method] if each.name in scopes)
        return dataclasses.replace(method, fixed=(*{a.at: a for a in (*found, *method.fixed)}.values(),))

    return list(map(scoped, methods))


def is_credential(name: str, text: str) -> bool:
    return (
        text.startswith("token:")
        or names.may_authenticate(name.lower())
        or names.may_name_session(name)
        or placeholders.stands_in(name, text)
    )


def _writes(label: str, calls: Sequence[Invoked]) -> bool:
    """With no verb to say so, a method writes if it has nothing to show."""
    if verb := hints.verb_of(label):
        return verb not in ("read", "count")

    def shows(call: Invoked) -> bool:
        said = [value for _, value in pointers.leaves([call.result])]
        sent = [value for _, value in pointers.leaves(call.arguments)]
        news = (value for value in said if type(value) is not bool and value not in (None, *sent))
        return call.result == [] or any(str(value).lower() not in hints.SUCCESS_WORDS for value in news)

    return not any(shows(call) for call in calls if not call.failed)
