import pytest

from harness.agentenv.play import DATA_PLANE, conformance_faults

SOUND = {
    "environment_card": {
        "validated_environment_card": {"accessible": True, "required_fields": {"name": {"present": True}}}
    },
    "env_core_protocol": {method: {"supported": True} for method in DATA_PLANE},
    "mcp_tool_schema": {"passed": True},
    "grade": {"score": 1},
}


@pytest.mark.parametrize(
    ("verdict", "fault"),
    [
        ({"environment_card": {"validated_environment_card": {"accessible": False}}}, "the card"),
        ({"env_core_protocol": SOUND["env_core_protocol"] | {"data/add": {"supported": None}}}, "data/add"),
        ({"mcp_tool_schema": {"passed": False}}, "tool schemas"),
        ({"grade": {"score": 0}}, "load_artifact"),
    ],
)
def test_each_verdict_that_the_framework_only_records_is_a_fault(verdict, fault):
    (found,) = conformance_faults(SOUND | verdict)
    assert fault in found
