"""Real recordings that read less than the capture does, and must not spoil what it taught."""

import pytest

import rea
from harness.showcases import named


def learned(name, *probes):
    capture = named(name).capture
    return rea.load([capture, *(capture.with_name(f"probe-{probe}.har.gz") for probe in probes)])


def write_tools(twin):
    return {tool.name for tool in twin.tools if not tool.annotations["readOnlyHint"]}


def test_a_soft_delete_is_told_by_the_list_that_another_recording_read():
    assert write_tools(learned("roundup")) <= write_tools(learned("roundup", "crud"))


@pytest.mark.parametrize(
    ("name", "probe", "target", "sent"),
    [
        (
            "eve",
            "errors",
            "/pets",
            {"name": "Rio", "species": "cat", "born": 2020, "owner": "6b2e574fcbc4aa0f05fb9526"},
        ),
        ("rt", "query", "/REST/2.0/queue", {"Name": "Legal", "Description": "Contracts"}),
    ],
)
def test_a_create_that_no_item_read_followed_makes_nothing_unknown(name, probe, target, sent):
    answer = learned(name, probe).request("POST", target, sent)
    assert (answer.status, answer.state.get("unknown")) == (201, None)


def test_deleting_twice_what_no_read_showed_is_no_rejection_of_its_likes():
    answer = learned("argilla", "errors").request(
        "DELETE", "/api/v1/questions/0c402384-63ef-47d3-99a4-67dc9944a66d"
    )
    assert answer.status == 200


def test_a_flag_that_a_read_set_is_not_put_down_to_the_write_before_it():
    twin, id = learned("mailpit", "crud"), "6IeZVg7UYyNnt16GWSAIQg"
    twin.request("PUT", "/api/v1/tags", {"IDs": [id], "Tags": ["billing"]})
    rows = twin.request("GET", "/api/v1/messages").body["messages"]
    assert [row["Read"] for row in rows if row["ID"] == id] == [False]
