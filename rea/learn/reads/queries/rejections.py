"""Finds why the application turned down each list call that it did."""

from rea.errors import Refusal
from rea.learn.reads.queries.fitting import Fit
from rea.learn.reads.queries.samples import ListSample
from rea.rules.queries.arguments import BadArgument, arguments_of
from rea.rules.queries.rejections import Rejection
from rea.rules.queries.selection import split_terms

_ABOUT_ARGUMENTS = (400, 416, 422)  # other statuses speak of the caller or of the path
_MAX_REJECTIONS = 20


def learn_rejections(fit: Fit) -> tuple[Rejection, ...]:
    found = {}
    for sample in fit.tool.refused:
        if rejection := _rejection(fit, sample):
            found[rejection.cause, *rejection.arguments.items()] = rejection
    return tuple(found.values())[:_MAX_REJECTIONS]


def _rejection(fit: Fit, sample: ListSample) -> Rejection | None:
    plan = fit.plan
    arguments = split_terms(arguments_of(sample.call), plan.selection.languages)
    if any(listing.arguments == arguments for listing in fit.tool.listings):
        return None
    about_arguments = sample.status in _ABOUT_ARGUMENTS
    try:
        facts, _ = plan.facts(sample.call, arguments, sample.rows)
    except Refusal as fault:
        if about_arguments and isinstance(fault, BadArgument) and fault.name in arguments:
            at_fault = {fault.name: arguments[fault.name]}
            if fault.malformed or plan.accepts(fault.name):
                return Rejection(
                    "malformed" if fault.malformed else "value", at_fault, sample.status, sample.body
                )
    else:
        if facts.start and not facts.listed and sample.rows and (about_arguments or sample.status == 404):
            paging = {name: values for name, values in arguments.items() if name in plan.paging.roles}
            return Rejection("past-end", paging, sample.status, sample.body)
    if not about_arguments:
        return None
    return Rejection("value" if len(arguments) == 1 else "call", arguments, sample.status, sample.body)
