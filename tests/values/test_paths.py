import pytest

from rea.values import paths


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("/orgs/a%20b/notes/7.json", ["a%20b", "7"]),
        ("/orgs/a/notes/7.json/", ["a", "7"]),
        ("/orgs/a/notes/7", None),
        ("/orgs//notes/7.json", None),
        ("/orgs/a/tasks/7.json", None),
        ("/orgs/a/notes", None),
    ],
)
def test_matching_keeps_the_spelling(path, values):
    assert paths.match("/orgs/{org_id}/notes/{id}.json", path) == values


def test_decoding_happens_once_and_never_breaks_text():
    assert [paths.decode(text) for text in ("a%2520b", "%ff", "100%")] == ["a%20b", "%ff", "100%"]
    assert paths.decode(paths.encode("a/b %é")) == "a/b %é"


def test_paths_are_related_by_whole_segments():
    assert paths.related(["orgs", "{}", "notes"], ["orgs", "acme"])
    assert not paths.related(["notes"], ["notebooks", "1"])
