from rea.capture.sources import read_exchanges
from tests.support.har import ORIGIN, capture_of, entry, har


def test_entries_that_say_nothing_are_counted_and_keep_their_numbers():
    capture = capture_of(
        entry(status=0),
        entry(status=-1),
        entry("OPTIONS /api/notes", status=204, headers={"Access-Control-Request-Method": "PUT"}),
        entry("CONNECT https://app.test:443"),
        entry("GET chrome-extension://abc/a.json", {}),
        entry("GET http://[broken/", {}),
        None,
        {"request": {"method": "GET"}},
        entry(reply=[]),
    )
    assert [record.ordinal for record in capture.records] == [8]
    assert capture.warnings == (
        "Skipped entries: 1 CORS preflight, 3 malformed, 1 not HTTP, "
        "1 tunnel or WebSocket, 2 unanswered read.",
    )


def test_an_unanswered_write_is_kept():
    capture = capture_of(entry(reply=[]), entry("POST /api/notes", sent={"a": 1}, status=-1))
    assert (capture.records[1].status, capture.records[1].response.text) == (0, None)
    assert "no answer" in capture.warnings[0]


def test_a_304_is_a_200_with_the_body_that_came_before_it_in_time():
    first = entry(reply=[1], reply_headers={"X-Total-Count": "1"}) | {
        "startedDateTime": "2020-01-01T00:00:00Z"
    }
    capture = capture_of(entry(status=304), first, entry(reply=[2], status=304), entry("GET /b", status=304))
    assert [(r.status, r.response.text) for r in capture.records] == [
        (200, "[1]"),
        (200, "[1]"),
        (200, "[2]"),
        (200, None),
    ]
    assert capture.records[0].headers == (("x-total-count", "1"),)


def test_start_times_are_instants_to_the_nanosecond():
    stamps = ["1970-01-01T05:30:01.000000009+05:30", "1970-01-01T00:00:01.1234567Z", "yesterday", None]
    capture = capture_of(*(entry(reply=[]) | {"startedDateTime": stamp, "time": -1} for stamp in stamps))
    assert [record.started_ns for record in capture.records] == [1_000_000_009, 1_123_456_700, None, None]
    assert {record.duration_ns for record in capture.records} == {0}


def test_urls_are_split_and_resolved():
    relative, lost = entry(reply=[], headers={"Host": "app.test"}), entry(reply=[])
    relative["request"]["url"] = lost["request"]["url"] = "/b"
    capture = capture_of(entry("GET HTTPS://App.Test:443/a/%2F?q=a+b&q=%26&flag#top", []), relative, lost)
    assert [(r.origin, r.path, r.query) for r in capture.records] == [
        (ORIGIN, "/a/%2F", (("q", "a b"), ("q", "&"), ("flag", ""))),
        (ORIGIN, "/b", ()),
    ]


def test_only_headers_that_carry_data_are_kept():
    kept = [
        "Link",
        "Location",
        "ETag",
        "X-Total-Count",
        "X-WP-TotalPages",
        "Next-Page",
        "X-Per-Page",
        "Content-Range",
        "X-Nomad-NextToken",
        "X-NextPageToken",
        "X-HasMore",
    ]
    dropped = [
        ":status",
        "Set-Cookie",
        "Content-Encoding",
        "Date",
        "X-RateLimit-Limit",
        "X-Account",
        "X-Nextjs-Cache",
    ]
    (record,) = capture_of(entry(reply=[], reply_headers=dict.fromkeys(kept + dropped, ["1"]))).records  # noqa: RUF024
    assert record.headers == tuple((name.lower(), "1") for name in kept)


def test_a_header_of_any_name_is_kept_when_it_leads_to_the_next_page():
    usual = {"Content-Language": "en-GB", "X-Session": "morning", "Content-Length": "1000"}
    asked = "lang=en-GB&shift=morning&size=1000&from=pears"
    capture = capture_of(
        entry("GET /api/fruit", ["apples"], reply_headers=usual | {"X-Resume-At": "pears"}),
        entry(f"GET /api/fruit?{asked}", ["pears"], reply_headers=usual | {"X-Resume-At": "plums"}),
    )
    assert [dict(record.headers) for record in capture.records] == [
        {"x-resume-at": "pears"},
        {"x-resume-at": "plums"},
    ]


def test_a_header_that_is_not_unicode_does_not_cost_the_entry():
    (record,) = capture_of(entry(reply=[], reply_headers={"X-Odd": "\udc80", "X-Total": "0"})).records
    assert record.headers == (("x-total", "0"),)


def test_exchanges_keep_what_is_needed_to_send_them_again(tmp_path):
    sent = entry("GET /a?api_key=k%20y", [], headers={":path": "/a", "Authorization": "Bearer abc"})
    (tmp_path / "probe.har").write_bytes(har(sent))
    (exchange,) = read_exchanges(tmp_path / "probe.har")
    assert exchange.target == "/a?api_key=k%20y"
    assert exchange.request_headers == (("authorization", "Bearer abc"),)
