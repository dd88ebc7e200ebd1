"""The body of a recorded write, which the core rules need to be an object."""

from rea.learn.observations.observer import Write
from rea.learn.writes.no_plan import NoPlan
from rea.values.exact import JsonObject


def object_body(write: Write) -> JsonObject:
    sent = write.event.sent
    if type(sent) is not dict:
        raise NoPlan("body-unusable")
    return sent
