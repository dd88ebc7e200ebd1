import pytest

from rea.values import clocks

NOON = 1740830400  # 2025-03-01T12:00:00Z


@pytest.mark.parametrize(
    "value",
    [
        "2025-03-01T12:00:00Z",
        "2025-03-01 12:00:00",
        "2025-03-01T12:00:00.000000000+00:00",
        "2025-03-01T17:30:00.000+0530",
        "2025-03-01T04:00:00-08",
        NOON,
        NOON * 1000,
    ],
)
def test_a_spelling_is_read_and_written_back(value):
    reading = clocks.read(value)
    assert reading.instant == NOON * clocks.SECOND
    assert clocks.write(reading.instant, reading.format) == value


@pytest.mark.parametrize("value", ["2025-03-01", "2025-02-30T12:00:00Z", "noon", str(NOON), 12, True, None])
def test_other_values_are_no_instants(value):
    assert clocks.read(value) is None
    assert clocks.respell(value, clocks.ClockFormat("epoch-seconds")) == value


@pytest.mark.parametrize(
    ("stored", "like", "shown"),
    [
        ("2025-03-01T12:00:00Z", "2020-01-01 00:00:00.000+02:00", "2025-03-01 14:00:00.000+02:00"),
        ("2025-03-01T12:00:00.5Z", "2020-01-01T00:00:00.000Z", "2025-03-01T12:00:00.500Z"),
        ("2025-03-01T12:00:00.123456789Z", "2020-01-01T00:00:00.000Z", "2025-03-01T12:00:00.123456789Z"),
        ("2025-03-01T12:00:00.250Z", NOON * 1000, NOON * 1000 + 250),
        (NOON * 1000 + 250, "2020-01-01T00:00:00Z", "2025-03-01T12:00:00.25Z"),
        ("9999-12-31T23:59:59Z", "2020-01-01T00:00:00+02:00", "9999-12-31T23:59:59Z"),
    ],
)
def test_respelling_pads_and_drops_no_digit(stored, like, shown):
    assert clocks.respell(stored, clocks.read(like).format) == shown


def test_instants_differ_below_a_millisecond():
    assert clocks.same_instant("2025-03-01T12:00:00.0001Z", "2025-03-01T13:00:00.000100+01:00")
    assert not clocks.same_instant("2025-03-01T12:00:00.0001Z", "2025-03-01T12:00:00.0002Z")


def test_seconds_that_are_spelled_as_text_count_among_the_rarer_spellings():
    reading = clocks.read(str(NOON), dates=True)
    assert clocks.write(reading.instant + clocks.SECOND, reading.format) == str(NOON + 1)
    assert clocks.read("5550100123", dates=True) is None
