from msgspec.structs import replace

from rea.learn.reads.queries.search import learn_queries
from tests.support.lists import PLAIN, sample


def findings(*samples):
    numbered = [replace(one, ordinal=ordinal) for ordinal, one in enumerate(samples)]
    return {found.subject.name: found for found in learn_queries({"books": numbered}, {}).findings}


def test_readings_that_no_call_tells_apart_all_survive():
    found = findings(PLAIN, sample("tags=war", [5, 7]), sample("limit=2", [1, 2]))
    assert list(found) == ["tags"]
    assert [(one.rule.match.every, one.supported_by) for one in found["tags"].survivors[:2]] == [
        (False, (1,)),
        (True, (1,)),
    ]


def test_a_call_that_tells_them_apart_leaves_no_rival():
    found = findings(PLAIN, sample("tags=war", [5, 7]), sample("tags=war,space", [5]))
    assert {one.rule.match.every for one in found["tags"].survivors} == {True}


def test_a_filter_that_nothing_explains_has_the_calls_against_each_reading():
    found = findings(PLAIN, PLAIN, sample("year=1961", [2, 5, 6]))["year"]
    assert not any(one.rule.match for one in found.survivors)
    assert {one.refuted_by for one in found.refuted} == {(2,)}
