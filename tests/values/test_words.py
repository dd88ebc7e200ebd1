import pytest

from rea.values.words import akin, singular


@pytest.mark.parametrize(
    ("word", "one"),
    [
        ("people", "person"),
        ("aliases", "alias"),
        ("statuses", "status"),
        ("policies", "policy"),
        ("drives", "drive"),
        ("media", "media"),
        ("news", "news"),
        ("previous", "previous"),
    ],
)
def test_a_singular_is_the_one_that_an_api_would_use(word, one):
    assert singular(word) == singular(one) == one


def test_a_reference_is_akin_to_an_irregular_collection():
    assert akin("personId", "people")
