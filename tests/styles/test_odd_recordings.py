"""Whatever part of a recording is missing or odd, learning and serving end in an answer or a refusal."""

import json
from contextlib import suppress
from random import Random

import pytest

import rea
from rea.model import storage
from rea.values import pointers
from tests.support.har import har
from tests.support.styles import learned_from, recording, routed
from tests.support.styles.graphql_apps import Generated, Library, Tracker, Wiki
from tests.support.styles.rpc_apps import Board, Catalog, Ledger, Monitor

ODDITIES = (
    None,
    False,
    0,
    "",
    "text",
    [],
    {},
    [[]],
    [1, "a"],
    {"id": {}},
    [{"id": None}],
    1.5,
    pointers.ABSENT,
)


def spoiled(value, random):
    places = [at for at, _ in pointers.walk(value)]
    at, oddity = random.choice(places), random.choice(ODDITIES)
    is_element = type(pointers.get(value, at.rpartition("/")[0])) is list
    return pointers.put(value, at, None if is_element and oddity is pointers.ABSENT else oddity)


def try_out(application, seed):
    random = Random(seed)
    entries = json.loads(recording(application))["log"]["entries"]
    share = random.choice([0.15, 0.5])
    kept = [entries[1], *(each for each in entries if random.random() < share)]
    for each in kept:
        for message in (each["request"]["postData"], each["response"]["content"]):
            if random.random() < 0.15 and (value := json.loads(message["text"])):
                message["text"] = json.dumps(spoiled(value, random))
    with suppress(rea.BadInput):
        twin = learned_from(har(*kept))
        assert storage.load(storage.dump(twin.model)).endpoints == twin.model.endpoints
        for tool in twin.tools:
            with suppress(rea.Refusal):
                twin.call(
                    tool.name, dict.fromkeys(tool.input_schema["properties"], random.choice(ODDITIES[:-1]))
                )
        for call in application.SCRIPT:
            path, body = routed(application, call)
            for sent in (body, spoiled(body, random) if body else body):
                with suppress(rea.Refusal):
                    json.dumps(twin.request("POST", path, sent).body)


@pytest.mark.parametrize("application", [Library, Generated, Wiki, Tracker, Board, Monitor, Ledger, Catalog])
def test_nothing_breaks(application):
    for seed in range(4):
        try_out(application, seed)
