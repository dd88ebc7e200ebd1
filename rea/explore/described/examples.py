"""Described writes, as examples like those that were recorded."""

from collections.abc import Iterator

from rea.compare.calls import Call
from rea.explore.described.bodies import sample
from rea.explore.examples import Effect, Example
from rea.explore.routes import SLOT, bare
from rea.explore.writer import Writer
from rea.learn.hints.openapi.operations import Operation
from rea.values.pointers import ABSENT


def described_examples(templates: dict[Operation, str], writer: Writer) -> Iterator[Example]:
    """Never a write to no entity, as to settings. Without a reset, no action and nothing that would stay."""
    routes = writer.reader.routes
    described = {(operation.method, bare(template)) for operation, template in templates.items()}
    for operation, template in templates.items():
        if operation.method == "GET" or any(each.is_required for each in operation.query.values()):
            continue
        effect = _effect(operation.method, bare(template), described, writer)
        is_at_the_list = effect == "create" and operation.method == "POST"
        home = bare(template) if is_at_the_list else template.rpartition(f"/{SLOT}")[0]
        is_deletable = ("DELETE", f"{routes.homes.get(home, home)}/{SLOT}") in described
        may_stay = effect == "other" or (effect == "create" and not is_deletable)
        body = sample(operation.body) if operation.body and operation.body.type else ABSENT
        # Whole entities that are posted to a list and have no route of their own cannot be followed.
        is_listed = effect == "other" and operation.method == "POST" and ("GET", bare(template)) in described
        is_lost = is_listed and type(body) is dict and len(body) > 1
        if home and not is_lost and (writer.may_touch_others or not may_stay):
            call = Call(
                operation.method, template.replace(SLOT, "sample"), content_type=operation.content_type
            )
            yield Example(effect, template, routes.collection(home), call, body, is_guess=True)


def _effect(method: str, template: str, described: set[tuple[str, str]], writer: Writer) -> Effect:
    routes = writer.reader.routes
    if not template.endswith(SLOT):
        return "create" if method == "POST" and template in routes.keys else "other"
    if method == "DELETE":
        return "delete"
    collection = routes.collection(template.removesuffix(f"/{SLOT}"))
    is_made_otherwise = ("POST", collection) in described or writer.examples_of("create", collection)
    return "create" if method == "PUT" and not is_made_otherwise else "update"
