"""What counts as a difference, and how generated values are carried from one call to the next."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rea.compare.calls import Call, Reply
from rea.compare.differences import differences
from rea.compare.mapping import Mapping
from rea.compare.noise import Noise
from rea.compare.probes import read_probes, steps_of
from rea.values import exact

SHOWCASE = Path(__file__).parents[2] / "showcase"
READ = Call("GET", "/notes")
CREATE = Call("POST", "/notes", content="{}")
A, B, C = (f"{digit * 8}-aaaa-4bbb-8ccc-{digit * 12}" for digit in "123")
NO_SECOND_RUN = object()


def pointers(real, twin, *, again=NO_SECOND_RUN, call=READ, mapping=None):
    mapping = mapping or Mapping()
    noise = Noise() if again is NO_SECOND_RUN else Noise(real, again, exhaustive=True)
    mapping.learn(call, Reply(200, real), Reply(200, twin), noise)
    return [found.pointer for found in differences(Reply(200, real), Reply(200, twin), mapping, noise)]


def after_create(real, twin):
    mapping = Mapping()
    assert pointers(real, twin, call=CREATE, mapping=mapping) == []
    return mapping


@pytest.mark.parametrize(
    ("real", "twin", "expected"),
    [
        ({"a": 1, "b": 2}, {"b": 2.0, "a": 1}, []),
        ({"a": 1}, {"a": True}, ["/body/a"]),
        ({"a": 1}, {"a": "1"}, ["/body/a"]),
        ({"a": None}, {}, ["/body/a"]),
        ({}, {"a/b": {"c": 1}}, ["/body/a~1b"]),
        ({"id": 2**63}, {"id": 2**63 + 1}, ["/body/id"]),
        ([{"n": "x"}, {"n": "y"}], [{"n": "y"}], ["/body", "/body/0"]),
        ([{"n": "x", "m": 1}, {"n": "y", "m": 2}], [{"n": "y", "m": 2}, {"n": "x", "m": 1}], ["/body"]),
        ({"slug": "release-notes-2024-01"}, {"slug": "release-notes-2025-02"}, ["/body/slug"]),
        ({"kind": "CreateIssueCommentEvent"}, {"kind": "DeleteIssueCommentEvent"}, ["/body/kind"]),
        ("ok", "no", ["/body"]),
        ({"hash": "redacted-3c99eb68"}, {"hash": "redacted-41a894b8"}, []),
        ({"hash": "redacted-3c99eb68"}, {"hash": ""}, ["/body/hash"]),
    ],
)
def test_each_difference_has_its_pointer(real, twin, expected):
    assert pointers(real, twin) == expected


def test_another_status_is_the_one_difference():
    (found,) = differences(Reply(404, {"a": 1}), Reply(200, {"a": 2}), Mapping(), Noise())
    assert (found.pointer, found.application, found.twin) == ("/status", "404", "200")


def test_no_body_is_not_null():
    (found,) = differences(Reply(200), Reply(200, None), Mapping(), Noise())
    assert (found.application, found.twin) == ("(absent)", "null")


@pytest.mark.parametrize(
    ("real", "twin", "agrees"),
    [
        ("2026-01-02T03:04:05Z", "2025-01-01T00:00:00Z", True),
        ("2026-01-02T03:04:05.12Z", "2025-01-01T00:00:00.123Z", True),
        ("2026-01-02T03:04:05+01:00", "2025-07-01T00:00:00+02:00", True),
        (1798175875470, 1798000000000, True),
        ("2026-01-02T03:04:05Z", "2025-01-01T00:00:00+00:00", False),
        ("2026-01-02T03:04:05Z", "2025-01-01 00:00:00Z", False),
        ("2026-01-02T03:04:05.123Z", "2025-01-01T00:00:00Z", False),
        (1798175875470, 1798175875, False),
        ("2026-01-02", "2026-01-03", False),
    ],
)
def test_clocks_are_compared_by_format(real, twin, agrees):
    assert (pointers({"at": real}, {"at": twin}) == []) is agrees


def test_a_clock_that_was_given_must_come_back():
    real, twin = {"due": "2026-01-02T03:04:05Z"}, {"due": "2026-05-05T00:00:00Z"}
    sent = Call("POST", "/notes", content='{"due": "2026-01-02T04:04:05+01:00"}')
    assert pointers(real, twin, call=sent) == ["/body/due"]
    assert pointers(real, twin, mapping=Mapping([real["due"]])) == ["/body/due"]


def test_a_clock_quoted_back_becomes_the_twins():
    mapping = after_create({"modified": 1798175875470}, {"modified": 1798000000000})
    since = mapping.translate(Call("GET", "/notes", (("since", "1798175875470"),)))
    assert since.target == "/notes?since=1798000000000"


def test_a_created_token_is_mapped_wherever_it_stands():
    mapping = after_create({"id": A, "url": f"/notes/{A}"}, {"id": B, "url": f"/notes/{B}"})
    call = Call("PUT", f"/notes/{A}.json", (("ids", f"{A},{C}"),), json.dumps({"after": [A]}))
    translated = mapping.translate(call)
    assert translated.target == f"/notes/{B}.json?ids={B},{C}"
    assert json.loads(translated.content) == {"after": [B]}


@pytest.mark.parametrize(("again", "target"), [("K3WPF3", "/talks/QQ7ABC"), ("TWRNHN", "/talks/TWRNHN")])
def test_a_short_code_is_mapped_if_a_second_run_made_another(again, target):
    mapping = Mapping()
    pointers({"code": "TWRNHN"}, {"code": "QQ7ABC"}, again={"code": again}, call=CREATE, mapping=mapping)
    assert mapping.translate(Call("GET", "/talks/TWRNHN")).target == target


def test_tokens_map_one_to_one():
    assert pointers({"id": A}, {"id": C}, mapping=after_create({"id": A}, {"id": B})) == ["/body/id"]
    reused = pointers({"id": C}, {"id": B}, call=CREATE, mapping=after_create({"id": A}, {"id": B}))
    assert reused == ["/body/id"]


def test_an_id_that_was_given_is_not_mapped():
    assert pointers({"id": A}, {"id": B}, mapping=Mapping([A])) == ["/body/id"]
    assert pointers({"id": "x"}, {"id": "y"}, call=Call("POST", "/n", content='{"id": "x"}')) == ["/body/id"]


def test_a_created_number_is_mapped_only_where_it_names_its_collection():
    mapping = after_create({"note": {"id": 7}}, {"note": {"id": 4}})
    body = {"note_id": 7, "notes": ["7"], "note": {"id": 7}, "tag_id": 7, "stars": 7}
    call = mapping.translate(
        Call("PUT", "/tags/7/notes/7", (("noteId", "7"), ("page", "7")), json.dumps(body))
    )
    assert call.target == "/tags/7/notes/4?noteId=4&page=7"
    assert json.loads(call.content) == {
        "note_id": 4,
        "notes": ["4"],
        "note": {"id": 4},
        "tag_id": 7,
        "stars": 7,
    }
    real, twin = ({"id": n, "url": f"/notes#note-{n}", "stars": n, "title": f"Top {n}"} for n in (7, 4))
    assert pointers(real, twin, mapping=mapping) == ["/body/stars", "/body/title"]


def test_a_form_is_translated_too():
    form = Call(
        "POST", "/links", content="note_id=7&text=a+b", content_type="application/x-www-form-urlencoded"
    )
    assert after_create({"id": 7}, {"id": 4}).translate(form).content == "note_id=4&text=a+b"


@pytest.mark.parametrize(
    ("real", "again", "twin", "expected"),
    [
        ({"load": 3}, {"load": 9}, {"load": 1}, []),
        ({"load": 3}, {"load": 9}, {"load": "1"}, ["/body/load"]),
        ({"node": "a@x"}, {"node": "b@y"}, {"node": "c"}, ["/body/node"]),
        ({"stats": 1}, {}, {}, []),
        (["a", "b", "c"], ["c", "a", "b"], ["b", "a", "c"], []),
        (["a", "b", "c"], ["c", "a", "b"], ["b", "a", "d"], ["/body/2"]),
        (["a", "b"], ["a", "b"], ["b", "a"], ["/body"]),
        ([1], [1, 2], [], []),
        ({"sha": A}, {"sha": A}, {"sha": B}, ["/body/sha"]),
        ({"at": 1798175875470}, {"at": 1798175875470}, {"at": 1798175875471}, ["/body/at"]),
    ],
)
def test_a_second_run_decides_what_may_vary(real, again, twin, expected):
    assert pointers(real, twin, again=again) == expected


def test_an_id_that_varies_between_runs_must_still_stay_the_same_within_one():
    mapping = Mapping()
    assert pointers({"id": "k3Zq"}, {"id": "abcd"}, again={"id": "Pw-9"}, call=CREATE, mapping=mapping) == []
    assert pointers({"id": "k3Zq"}, {"id": "wxyz"}, again={"id": "Pw-9"}, mapping=mapping) == ["/body/id"]


def test_an_id_that_a_call_sent_must_come_back_though_each_run_sent_another():
    assert pointers({"id": A}, {"id": C}, again={"id": B}, call=Call("GET", f"/notes/{A}")) == ["/body/id"]


plain_json = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 3) | st.text("ab/", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(plain_json, plain_json)
def test_values_that_nothing_generated_agree_only_when_equal(real, twin):
    assert (pointers(real, twin) == []) is exact.same(real, twin)
    assert (pointers(real, twin, again=real) == []) is exact.same(real, twin)


@pytest.mark.parametrize("application", ["mailpit", "prefect", "wordpress"])
def test_a_real_application_agrees_with_itself_unaided(application):
    """The second run plays the twin, so only formats and the mapping can excuse what it generated."""
    (probe,) = read_probes([SHOWCASE / application / "probe-crud.har.gz"], "http://twin")
    first, second = (steps_of(run, "http://twin", ()) for run in (probe.exchanges, probe.again))
    assert [step.reply for step in first] != [step.reply for step in second]
    mapping = Mapping()
    for real, twin in zip(first, second, strict=True):
        assert mapping.translate(real.call).target == twin.call.target
        mapping.learn(real.call, real.reply, twin.reply, Noise())
        assert differences(real.reply, twin.reply, mapping, Noise()) == []


@pytest.mark.parametrize(("title", "expected"), [("New", []), ("Other", [f"/body/{A}/title"])])
def test_an_entity_under_its_generated_id_is_compared_with_its_counterpart(title, expected):
    mapping = after_create({"id": A}, {"id": B})
    real, again = {A: {"title": "New", "took": 5}}, {C: {"title": "New", "took": 6}}
    assert pointers(real, {B: {"title": title, "took": 7}}, again=again, mapping=mapping) == expected
