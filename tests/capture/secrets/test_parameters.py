import httpx
import pytest

import rea
from rea.capture.evidence import admit
from rea.capture.sources import read_capture
from rea.record.proxy import recording_proxy
from tests.support.har import capture_of, entry, har
from tests.support.shelf import KEY, Shelf, serving

RANDOM = "Zx81kQ0pL3m9Vb27TqY4"
JWT = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ.c2lnbmF0dXJl"


def price(query, usd, status=200):
    return entry(f"GET /api/price?{query}", {"usd": usd}, status=status)


@pytest.mark.parametrize("name", ["token", "sellToken"])
def test_short_words_that_get_different_replies_are_arguments(name, tmp_path):
    quotes = {coin: {name: coin, "usd": usd} for usd, coin in enumerate(["usd-coin", "ETH", "BTC"])}
    calls = (entry(f"GET /api/price?{name}={coin}", quote) for coin, quote in quotes.items())
    (tmp_path / "a.har").write_bytes(har(*calls))
    twin = rea.load(tmp_path / "a.har")
    assert {coin: twin.request("GET", f"/api/price?{name}={coin}").body for coin in quotes} == quotes


@pytest.mark.parametrize(
    "calls",
    [
        [price("token=ada", 1), price("token=ada", 2)],
        [price("token=ada", 1), price("token=omar", 1)],
        [price("token=ada", 1), price("token=wrong", 0, status=401)],
        [price("token=ada", 1), price("token=omar", 2), price(f"token={RANDOM}", 3)],
        [price("access_token=ada", 1), price("access_token=omar", 2)],
    ],
    ids=["one value", "one reply", "a refusal", "a random value", "a clear name"],
)
def test_without_that_evidence_the_parameter_is_a_credential(calls):
    assert {record.query for record in capture_of(*calls).records} == {()}


def test_what_the_proxy_took_out_of_a_query_is_still_a_credential_when_its_file_is_read(tmp_path):
    credentials = {"auth": RANDOM, "sid": RANDOM, "sig": RANDOM, "signature": RANDOM, "t": JWT}
    with serving(Shelf) as shelf, recording_proxy(shelf.url, tmp_path / "a.har") as address:
        query = credentials | {"state": "redacted"}
        httpx.get(f"{address}/api/books", params=query, headers={"x-api-key": KEY})
    capture = admit(read_capture(tmp_path / "a.har"))
    assert capture.credential_parameters == tuple(credentials)
    assert capture.records[0].query == (("state", "redacted"),)
