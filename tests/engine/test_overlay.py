"""A list answered from shared selections is the list that a search of every row gives."""

import copy
import math
import random

import pytest
from msgspec.structs import replace

from harness.showcases import named
from rea.engine import list_rows
from rea.engine.overlay import Edits, Overlay
from rea.engine.selections import Selections
from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.state import Entity
from rea.rules.inserts import candidates
from rea.rules.queries.calls import ListCall
from rea.rules.queries.envelopes import Items, Measured, PageToken
from rea.rules.queries.fields import Field
from rea.rules.queries.filters import Condition, Filter, Match
from rea.rules.queries.ordering import Key, Ordering
from rea.rules.queries.paging import Paging
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.selection import Selection
from rea.rules.queries.summaries import Count
from rea.rules.queries.tokens import Tokens
from rea.rules.structures import Members
from rea.values.basis import UNKNOWN
from tests.support.showcases import calls_in, twin_of

VALUES = [
    None,
    True,
    False,
    0,
    1,
    1.0,
    7,
    12.5,
    "7",
    "007",
    "12.50",
    "10",
    "a",
    "A",
    "me",
    "",
    ["a", 7],
    {"x": 1},
]
VALUES += ["2026-01-01T00:00:00Z", "2026-01-01T01:00:00+01:00", 1767225600, 1767225600000]
TEXTS = ["1", "true", "no", "7", "007", "12.5", "a", "A", "me", "a,7", "2026-01-01", "1767225600"]
FIELDS = [Field(("a",)), Field(("b",), numerals="amounts"), Field(("c",), "clock")]


def any_row(chance, id):
    doubt = chance.choice([0, 0, 0, 0.1])
    return {"id": id} | {
        name: UNKNOWN if chance.random() < doubt else chance.choice(VALUES) for name in "abc"
    }


def any_plan(chance):
    def flip():
        return chance.random() < 0.3

    def match(syntax="plain"):
        operator = chance.choice(["equals", "equals", "equals", "above", "contains"])
        fields = tuple(chance.sample(FIELDS, chance.choice([1, 1, 2])))
        return Match(fields, operator, flip(), flip(), flip(), chance.choice(["", ","]), syntax)

    def key(paths):
        return Key(
            chance.choice(paths), flip(), chance.choice(["exact", "caseless", "number"]), flip(), flip()
        )

    def keys():
        return tuple(key([(), ("a",), ("b",), ("id",)]) for _ in range(chance.randrange(3)))

    hidden = Condition(FIELDS[2], ("a", "7"), negated=True)
    filters = {
        "x": Filter(match(), recorded=("a",), doubts=(match(),)),
        "y": Filter(match(), {"1": (hidden,)}, flip(), rivals=(match(),) * flip()),
        "dot": Filter(match("dot")),
        "where": Filter(Match(tuple(FIELDS), syntax="expression")),
    }
    ordering = Ordering(
        tuple(one if one.path else replace(one, may_be_text=False) for one in keys()),
        doubts=(key([("b",)]),) * flip(),
        sort="sort",
        styles=("sign",),
        keys={name: key([(name,)]) for name in "abc"},
        recorded={name: name for name in "abc"},
        ties=keys(),
        ties_follow=flip(),
    )
    roles = {"limit": "size", "offset": "offset", "after": "after"}
    body = {"items": Items(), "total": Measured("matched"), "held": Measured("held"), "next": PageToken()}
    return QueryPlan(
        Selection(filters, (hidden,) * flip(), flip()),
        ordering,
        Paging(roles, tokens=Tokens(holds="anchor", identity="id"), marker=("id",)),
        body=Members(body | ({"shown": Count(hidden, "matched")} if flip() else {})),
        recorded=(*filters, *roles, "sort"),
    )


def any_call(chance):
    text, other = chance.choices(TEXTS, k=2)
    arguments = {
        "x": text,
        "y": other,
        "dot": f"{chance.choice(['eq', 'not.eq', 'in'])}.{text}",
        "where": f"{chance.choice(['', 'not '])}a = '{text}' {chance.choice(['and', 'or'])} b != '{other}'",
        "sort": chance.choice(["a", "-a", "b,-c", "-b,a"]),
        "limit": str(chance.randint(1, 9)),
        "offset": str(chance.randrange(12)),
        "after": str(chance.randrange(30)),
    }
    return ListCall("", tuple(chance.sample(list(arguments.items()), chance.randrange(4))))


def outcome(action, *arguments):
    try:
        return action(*arguments)
    except Refusal as refusal:
        return refusal.code, refusal.message


@pytest.mark.parametrize("seed", range(40))
def test_a_query_gives_the_same_page_or_refusal_over_an_overlay(seed):
    chance = random.Random(seed)
    held = [any_row(chance, id) for id in range(chance.choice([1, 6, 25]))]
    shared, plans = Selections(held), [any_plan(chance) for _ in range(3)]
    for _ in range(12):
        gone = {
            at for at, row in enumerate(held) if chance.random() < (0.9 if UNKNOWN in row.values() else 0.2)
        }
        slots = [at for at in gone if chance.random() < 0.5]
        slots = sorted(slots + [chance.randint(0, len(held)) - 0.5 for _ in range(chance.randrange(4))])
        written = [any_row(chance, slot if slot in gone else 25 + n) for n, slot in enumerate(slots)]
        placed = [
            *zip(slots, written, strict=True),
            *(pair for pair in enumerate(held) if pair[0] not in gone),
        ]
        rows = [row for _, row in sorted(placed, key=lambda pair: pair[0])]
        edits = Edits(gone, dict(zip(map(id, written), slots, strict=True)))
        for _ in range(20):
            plan, call = chance.choice(plans), any_call(chance)
            overlay = Overlay(shared, shared.whole, edits, written)
            assert outcome(plan.run, call, overlay, dict) == outcome(plan.run, call, rows, dict)


@pytest.mark.parametrize("seed", range(20))
def test_changes_stand_where_the_stored_order_has_them(seed):
    chance = random.Random(seed)

    def entity(id):
        return Entity("/notes", "/notes", str(id), {"id": id, "rank": chance.randrange(9)})

    stores = [Store(Snapshot(map(entity, range(chance.choice([0, 3, 12]))), []))]
    for _ in range(250):
        store, changed = chance.choice(stores[-2:]), entity(chance.randrange(20))
        if chance.random() < 0.3:
            store.remove(changed)
        else:
            store.put(changed, chance.choice([*candidates(["rank"]), str(chance.randrange(20))]))
        if chance.random() < 0.05:
            stores.append(store.fork())
        if chance.random() < 0.5:
            changes = store.changes("/notes", "/notes")
            left = [pair for pair in enumerate(changes.table.entities) if pair[0] not in changes.gone]
            placed = sorted([*changes.written, *left], key=lambda pair: pair[0])
            assert [one for _, one in placed] == list(store.members("/notes", "/notes"))


@pytest.mark.parametrize("name", ["gitea", "kinto", "pocketbase", "redmine"])
def test_a_twin_answers_alike_from_shared_selections(name, monkeypatch):
    def answers(twin, few_rows):
        monkeypatch.setattr(list_rows, "FEW_ROWS", few_rows)

        def ask(method, target, text):
            return twin.answer_request(method, target, text and text.encode(), "application/json")

        return [outcome(ask, *call) for _, *call in calls_in(named(name).capture)]

    twin = twin_of(name)
    searched = answers(twin.fork(), math.inf)
    assert answers(twin.fork(), 0) == answers(twin.fork(), 0) == searched
    assert answers(copy.deepcopy(twin), 0) == searched
