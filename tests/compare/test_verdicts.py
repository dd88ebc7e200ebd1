"""Exact, partial, refused, follows and wrong, as `rea compare` tells them apart."""

import json

import pytest
from msgspec.structs import replace

import rea
from rea.model import storage
from tests.support import commands
from tests.support.har import entry, har

NOTES = "/api/notes"


def note(id, **fields):
    return {"id": id, "title": f"Note {id}", "words": 10 * id, "pinned": False, "color": "red"} | fields


def tag(value):
    return {"ETag": f'W/"{value}"'}


CAPTURE = [
    entry(f"GET {NOTES}", [note(1), note(2)], reply_headers={"X-Total-Count": "2"}),
    entry(f"GET {NOTES}/1", note(1), reply_headers=tag("a1")),
    entry("GET /api/users", [{"id": 1, "name": "Ada"}]),
    *(
        each
        for title in ("First", "Second")
        for each in (
            entry(f"PATCH {NOTES}/1", note(1, title=title), sent={"title": title}, reply_headers=tag(title)),
            entry(f"GET {NOTES}/1", note(1, title=title), reply_headers=tag(title)),
        )
    ),
]


@pytest.fixture
def compare(tmp_path, capsys):
    def compare(*probe, unknown=(), again=()):
        """The comparison with a twin that does not know the `unknown` fields of its second note."""
        (tmp_path / "capture.har").write_bytes(har(*CAPTURE))
        model = rea.load(tmp_path / "capture.har").model
        entities = tuple(
            replace(
                entity,
                fields={name: value for name, value in entity.fields.items() if name not in unknown},
                unknown=tuple(f"/{name}" for name in unknown),
            )
            if entity.id == "2"
            else entity
            for entity in model.entities
        )
        (tmp_path / "model.json").write_bytes(storage.dump(replace(model, entities=entities)))
        (tmp_path / "p.har").write_bytes(har(*probe))
        if again:
            (tmp_path / "p.again.har").write_bytes(har(*again))
        ran = commands.run(
            capsys, "compare", tmp_path / "model.json", "--probe", tmp_path / "p.har", "--json"
        )
        return json.loads(ran.out)

    return compare


def verdicts(comparison):
    return [step["verdict"] for step in comparison["results"]]


@pytest.mark.parametrize(
    ("unknown", "real", "verdict", "outcome"),
    [
        ([], note(2), "exact", "agree"),
        (["words"], note(2, words=99), "partial", "agree"),
        (["words"], note(2, words=[]), "partial", "agree"),
        (["words", "color"], note(2), "refused", "refused"),
        (["words"], note(2, title="Other"), "wrong", "misleading"),
        (["words", "color"], note(2, title="Other"), "wrong", "misleading"),
    ],
)
def test_an_answer_with_unknown_values_is_judged_by_the_rest(compare, unknown, real, verdict, outcome):
    comparison = compare(entry(f"GET {NOTES}/2", real), unknown=unknown)
    [step] = comparison["results"]
    assert (step["verdict"], step["outcome"]) == (verdict, outcome)
    assert sorted(step["unknown"]) == sorted(f"/body/{name}" for name in unknown)
    assert comparison[verdict] == comparison[outcome] == comparison["tools"][0][verdict] == 1


def test_an_unknown_value_is_not_exact_though_the_application_never_repeats_it(compare):
    first, second = (entry(f"GET {NOTES}/2", note(2, words=words)) for words in (5, 6))
    assert verdicts(compare(first, unknown=["words"], again=[second])) == ["partial"]


def test_a_difference_follows_a_refused_write_only_within_its_resource(compare):
    comparison = compare(
        entry(f"POST {NOTES}/search", [], sent={"text": "x"}),
        entry(f"DELETE {NOTES}/9", {"error": "no such note"}, status=404),
        entry(f"GET {NOTES}/2", note(2, color="blue")),
        entry(f"DELETE {NOTES}/2", status=204),
        entry(f"GET {NOTES}", [note(1)]),
        entry("GET /api/users", []),
    )
    assert verdicts(comparison) == ["refused", "refused", "wrong", "refused", "follows", "wrong"]
    assert comparison["results"][4]["follows"] == f"DELETE {NOTES}/2"
    assert (comparison["follows"], comparison["wrong"], comparison["misleading"]) == (1, 2, 3)


@pytest.mark.parametrize(("total", "again", "verdict"), [(2, 2, "exact"), (7, 7, "wrong"), (7, 8, "exact")])
def test_a_total_in_a_header_is_compared(compare, total, again, verdict):
    first, second = (
        entry(f"GET {NOTES}", [note(1), note(2)], reply_headers={"X-Total-Count": str(number)})
        for number in (total, again)
    )
    assert verdicts(compare(first, again=[second])) == [verdict]


def test_a_condition_names_the_twins_tag_in_place_of_the_applications(compare):
    def patch(title, holding, **reply):
        condition = {"If-Match": f'W/"{holding}"'}
        return entry(f"PATCH {NOTES}/2", sent={"title": title}, headers=condition, **reply)

    comparison = compare(
        entry(f"GET {NOTES}/2", note(2), reply_headers=tag("b1")),
        entry(f"GET {NOTES}/2", status=304, headers={"If-None-Match": 'W/"b1"'}),
        patch("New", "b1", reply=note(2, title="New"), reply_headers=tag("b2")),
        patch("Stale", "b1", status=412),
        patch("Newer", "b2", reply=note(2, title="Newer")),
    )
    assert verdicts(comparison) == ["exact", "exact", "exact", "refused", "exact"]
