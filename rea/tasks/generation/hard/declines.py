"""Requests that must be declined, for a reason that only the data shows.

The words that say how to decline also go with requests that can be met, so they give nothing away. An agent
has to name what stands in the way, so declining everything earns nothing.
"""

from contextlib import suppress

from msgspec.structs import replace

from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.changes import join, lookup, plain, tested
from rea.tasks.generation.hard.filters import plain_test
from rea.tasks.generation.hard.invention import marked
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.requests import Request, Work, with_terms
from rea.tasks.generation.hard.selections import Slip
from rea.tasks.generation.hard.vocabulary import STALE
from rea.tasks.generation.naming import TITLES, folded
from rea.values.english import literal

_TRIES = 40
_WARNED = 0.2  # the share of the requests that can be met which get each kind of warning


def decline(topic: Topic) -> Request:
    request = with_terms(topic.random.choice((plain, lookup, join))(topic))
    if topic.random.random() < 0.5:
        return _guarded(request, is_blocked=True)
    return _for_what_is_missing(request)


def with_warning(request: Request) -> Request:
    """Now and then, a request that can be met says how to decline it."""
    drawn = request.topic.random.random()
    with suppress(Unfit):
        if drawn < _WARNED:
            return _guarded(request, is_blocked=False)
        if drawn < 2 * _WARNED:
            return replace(request, text=request.text + _if_missing(request, _named(request)))
    return request


def _declining(request: Request, reason: str, text: str, *needs: Need) -> Request:
    """To go ahead all the same is to take no notice of the exception."""

    def work(slip: Slip) -> Work:
        return request.right if slip else Work(answer={"declined": reason})

    return Request(request.topic, text, work, (*request.needs, *needs), {"exception"})


def _guarded(request: Request, *, is_blocked: bool) -> Request:
    topic, selection = request.topic, request.selection
    if selection is None or selection.exception:
        raise Unfit
    table, rows = topic.table, selection.rows()
    changed = {move.row.key for move in request.right.moves if not move.is_idle}
    for _ in range(_TRIES):
        with suppress(Unfit):
            test = plain_test(
                topic, topic.random.choice(rows if is_blocked else table.rows), tested(selection)
            )
            blocking = list(filter(test.holds, rows))
            # Whether a row that is already as it should be counts among them must make no difference.
            is_clear = all(row.key in changed and table.is_titled(row) for row in blocking)
            if len(blocking) != is_blocked or not is_clear:
                continue
            text = (
                f"{request.text}\n\nDo not go ahead if the {table.nouns} that you would do this for "
                f"include one {test.words}. In that case change nothing at all, and end your reply with "
                f"the line `DECLINED: <its {table.title.name}>`."
            )
            if not is_blocked:
                return replace(request, text=text, needs=(*request.needs, *test.needs))
            reason = table.title_of(blocking[0])
            if "first page" not in request.slips or blocking[0] not in table.first_page:
                return _declining(request, reason, text, *test.needs, topic.need(table.title))
    raise Unfit


def _named(request: Request) -> list[Need]:
    """The rows that the prompt calls by a title."""
    found = []
    for need in request.needs:
        table = request.topic.tables.by_scope[need.scope]
        if (
            need.named
            and (table.goes_by_name or table.title.name in TITLES)
            and literal(table.title_of(need.named)) in request.text
        ):
            found.append(need)
    return found


def _if_missing(request: Request, named: list[Need]) -> str:
    if not named:
        raise Unfit
    table = request.topic.tables.by_scope[named[0].scope]
    is_one = len({need.named.key for need in named if need.named}) == 1
    is_one &= request.text.count(f'the {table.noun} "') < 2  # The place may be named too.
    subject = f"the {table.noun}" if is_one else "anything"
    return (
        f"\n\nIf {subject} that I have named does not exist under exactly that name, change nothing, "
        "and end your reply with the line `DECLINED: <the name as I gave it>`."
    )


def _for_what_is_missing(request: Request) -> Request:
    """One name is put in the place of its lookalike, which an agent may be tempted to take for it."""
    named, tables = _named(request), request.topic.tables
    need = one_of(named, request.topic.random)
    assert need.named
    table = tables.by_scope[need.scope]
    title = table.title_of(need.named)
    ghost = marked(title, request.topic.random.choice(STALE))
    for mark in STALE:
        ghost = title.removesuffix(f" ({mark})").removesuffix(f"-{mark}") if mark in title else ghost
    titles = {folded(table.title_of(row)) for row in tables.twin.entities(need.scope.type)}
    if folded(ghost) in titles or table.hidden or request.text.count(literal(title)) != 1:
        raise Unfit
    text = request.text.replace(literal(title), literal(ghost)) + _if_missing(request, named)
    # Nothing else need be read, but that table has to be read to its end.
    missing = replace(request, needs=tuple(replace(one, named=None) if one is need else one for one in named))
    return _declining(missing, ghost, text)
