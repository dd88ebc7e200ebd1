"""Real GraphQL and RPC clients, unmodified, against twins of real applications."""

from urllib.parse import urlsplit

import pytest
import transmission_rpc
from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportQueryError
from gql.transport.httpx import HTTPXTransport

from tests.support.serving import serving
from tests.support.showcases import twin_of

CREATE = "mutation($name: String!) { createDataset(input: {name: $name}) { dataset { id name } } }"
PAGE = """query($after: String) { datasets(first: 3, after: $after) {
  edges { node { name } } pageInfo { hasNextPage endCursor } } }"""


def test_gql_creates_pages_and_meets_an_error():
    with serving(twin_of("phoenixgraphql"), rest_port=0) as served:
        client = Client(transport=HTTPXTransport(f"{served.rest_url}/graphql", trust_env=False))

        def run(text, **variables):
            return client.execute(GraphQLRequest(text, variable_values=variables))

        assert run(CREATE, name="field-notes")["createDataset"]["dataset"]["name"] == "field-notes"
        names, info = [], {"hasNextPage": True, "endCursor": None}
        while info["hasNextPage"]:
            page = run(PAGE, after=info["endCursor"])["datasets"]
            names, info = names + [edge["node"]["name"] for edge in page["edges"]], page["pageInfo"]
        assert (len(set(names)), names[-1]) == (7, "field-notes")
        with pytest.raises(TransportQueryError, match="A dataset named 'field-notes' already exists"):
            run(CREATE, name="field-notes")


def test_transmission_rpc_lists_changes_and_removes():
    with serving(twin_of("transmission"), rest_port=0) as served:
        client = transmission_rpc.Client(host="127.0.0.1", port=urlsplit(served.rest_url).port)
        assert len(client.get_torrents()) == 6

        client.change_torrent(3, labels=["animation"], download_limit=90)
        changed = client.get_torrent(3)
        assert (changed.name, changed.labels, changed.download_limit) == ("sintel", ["animation"], 90)
        client.set_session(peer_limit_global=75)
        assert client.get_session().peer_limit_global == 75

        client.remove_torrent(changed.hash_string, delete_data=True)
        assert "sintel" not in [torrent.name for torrent in client.get_torrents()]
        with pytest.raises(KeyError):
            client.get_torrent(3)
