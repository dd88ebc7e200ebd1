"""What a list answers for a numbered page past the last. Some list nothing, and some call it an error."""

from msgspec.structs import replace

from rea.learn.hints.paging import DJANGO_REST_PAGE, ENDLESS_PAGE_MEMBERS
from rea.learn.reads.queries.fitting import Fit
from rea.learn.reads.queries.rejections import learn_rejections
from rea.rules.queries.envelopes import Measured
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.rejections import Rejection
from rea.values import pointers

_SAYS_WHERE_IT_ENDS = frozenset({"matched", "pages", "pages_or_one", "last_page", "has_next", "is_last"})


def with_past_end(plan: QueryPlan, fit: Fit, kin: list[Fit]) -> QueryPlan:
    """One framework pages all of an application's lists, so any of them may have shown it."""
    page = plan.paging.name_of("page")
    if not page or any(one.cause == "past-end" for one in plan.rejections):
        return plan
    if any(
        facts.start and not facts.listed and facts.paging.name_of("page") in facts.arguments
        for one in (fit, *kin)
        for facts in one.pages.values()
    ):
        return replace(plan, paging=replace(plan.paging, past_end="empty"))
    envelope = fit.tool.listings[0].sample.body
    errors = [one for other in kin for one in learn_rejections(other) if one.cause == "past-end"]
    if type(envelope) is dict and envelope.keys() == DJANGO_REST_PAGE:
        errors.append(Rejection("past-end", {page: ()}, 404, {"detail": "Invalid page."}))
    if errors:
        return replace(plan, rejections=(*plan.rejections, replace(errors[0], is_assumed=True)))
    parts = (*plan.body.walk(), *plan.headers.walk())
    # A list that never says where it ends can only be read until a page is empty.
    if _SAYS_WHERE_IT_ENDS.isdisjoint(part.measure for part in parts if isinstance(part, Measured)):
        return plan
    if any(at.rpartition("/")[2] in ENDLESS_PAGE_MEMBERS for at, _ in pointers.walk(envelope)):
        return plan
    return replace(plan, paging=replace(plan.paging, past_end="unknown"))
