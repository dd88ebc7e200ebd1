"""RBTools, unmodified, against a twin of Review Board. It reaches every resource by a link in a body."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from rbtools.api.client import RBClient

import rea
from tests.support.serving import serving

RECORDING = Path(__file__).parents[2] / "showcase/reviewboard/capture.har.gz"


@pytest.fixture
def served(monkeypatch):
    """A twin, and no way to any other port: the recorded origin is on loopback too."""
    with serving(rea.load(RECORDING)) as served:
        ports, connect = {urlsplit(url).port for url in (served.url, served.rest_url)}, socket.socket.connect

        def connect_to_the_twin(self, address):
            assert address[1] in ports, f"the client left the twin for {address}"
            connect(self, address)

        monkeypatch.setattr(socket.socket, "connect", connect_to_the_twin)
        yield served


def groups(url):
    client = RBClient(url, save_cookies=False, in_memory_cache=True, disable_proxy=True)
    return client.get_url(f"{url}/api/groups/", max_results=2)


def names(page):
    return [group.name for group in page.all_items]


def test_it_pages_and_deletes_within_its_episode(served):
    before = names(groups(served.rest_url))
    assert len(before) > 2

    url = served.http.post(served.url + "/episodes").json()["rest_url"]
    groups(url)[0].get_self().delete()
    assert names(groups(url)) == before[1:]
    assert names(groups(served.rest_url)) == before
