"""What GraphQL's clients send, and what a twin makes of it."""

import hashlib
import json
from urllib.parse import urlencode

import pytest

import rea
from tests.support import showcases
from tests.support.har import entry, har
from tests.support.styles import disagreements, learned_from, recording, twin_of
from tests.support.styles import graphql_apps as g
from tests.support.styles.graphql_apps import Generated, Library, ask, author, book, change

NEW_BOOK = {"title": "Sea Glass", "pages": 88, "authorId": author(3)}


def post(twin, body, path="/graphql"):
    return twin.request("POST", path, body)


def refusal(twin, body, path="/graphql"):
    with pytest.raises(rea.Refusal) as caught:
        post(twin, body, path)
    return caught.value


def test_aliases_directives_batches_and_a_choice_of_operation():
    two = "query A { allAuthors { totalCount } } query B { allBooks(first: 1) { edges { node { title } } } }"
    shown = "query($full: Boolean!, $id: ID!) { b: book(id: $id) { title pages @include(if: $full) } }"
    calls = [
        [ask(g.CREATE_BOOK, input=NEW_BOOK), ask(g.ONE_BOOK, id=book(6))],
        ask(shown, id=book(1), full=False),
        ask(shown, id=book(2), full=True),
        ask(two) | {"operationName": "B"},
    ]
    assert disagreements(Library, calls) == []


def test_an_error_has_the_path_and_the_position_of_its_field_in_a_new_document():
    document = 'mutation {\n\n  gone: deleteBook(input: {id: "%s"}) { ok }\n}' % book(77)  # noqa: UP031
    assert disagreements(Library, [ask(document)]) == []


def test_a_query_may_come_in_a_url_and_a_mutation_may_not():
    twin = twin_of(Library)
    query = urlencode({"query": g.ONE_BOOK, "variables": json.dumps({"id": book(5)})})
    assert twin.request("GET", f"/graphql?{query}").body["data"]["book"]["title"] == "Fjord"
    query = urlencode({"query": g.DELETE_BOOK, "variables": json.dumps({"id": book(5)})})
    with pytest.raises(rea.Refusal, match="needs a POST"):
        twin.request("GET", f"/graphql?{query}")


def persisted(text):
    digest = hashlib.sha256(text.encode()).hexdigest()
    return {"extensions": {"persistedQuery": {"version": 1, "sha256Hash": digest}}}


def test_a_persisted_query_is_learned_and_served_by_its_hash():
    live, entries = Library(), []
    for number in (1, 2):
        call = ask(g.ONE_BOOK, id=book(number))
        sent = persisted(g.ONE_BOOK) | (call if number == 1 else {"variables": call["variables"]})
        entries.append(entry("POST /graphql", live.answer("", call), sent=sent))
    twin = learned_from(har(*entries))

    answer = post(twin, persisted(g.ONE_BOOK) | {"variables": {"id": book(2)}})
    assert answer.body["data"]["book"]["title"] == "Salt Roads"
    assert post(twin, persisted(g.BOOKS)).body["errors"][0]["message"] == "PersistedQueryNotFound"


def test_a_value_that_the_state_lacks_is_left_out_and_named_under_its_alias():
    twin = learned_from(recording(Library, [ask(g.BOOKS), ask(g.ONE_BOOK, id=book(1))]))
    answer = post(twin, ask("{ all: allBooks(first: 2) { edges { node { length: pages } } } }"))
    assert answer.body == {"data": {"all": {"edges": [{"node": {"length": 320}}, {"node": {}}]}}}
    assert answer.state["unknown"] == ["/data/all/edges/1/node/length"]


def test_a_connection_that_was_never_read_whole_serves_only_the_pages_that_were():
    after = g.gid("arrayconnection", 1)
    twin = learned_from(recording(Library, [ask(g.BOOKS, first=2), ask(g.BOOKS, first=2, after=after)]))
    assert post(twin, ask(g.BOOKS, first=3)).body == Library().answer("", ask(g.BOOKS, first=3))
    refusal(twin, ask(g.BOOKS, first=10))


def test_a_refused_field_undoes_the_mutations_before_it():
    twin = twin_of(Generated)
    both = change("delete_todos_by_pk(id: 1) { id } delete_todos(where: {rank: {_gt: 1}}) { affected_rows }")
    assert "only with an id" in refusal(twin, both, Generated.PATH).message
    assert twin.state() == twin_of(Generated).state()


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (ask("{ allBooks { edges { node { colour } } } }"), "unknown_field"),
        (ask("{ __schema { types { name } } }"), "unknown_field"),
        (ask("{ title }"), "unknown_route"),
        (ask("{ allBooks { "), "invalid_document"),
        (ask("{ ...A } fragment A on Query { ...A }"), "invalid_document"),
        (ask("{ ...Missing }"), "invalid_document"),
        (ask("{" + "book {" * 2000 + "id" + "}" * 2001), "invalid_document"),
        (ask(g.ONE_BOOK), "missing_argument"),
        (ask(g.BOOKS, first=-1), "unsupported_query"),
        (ask(g.BOOKS, after="nonsense"), "unsupported_query"),
        ({"query": 7}, "invalid_document"),
        ({"variables": {}}, "invalid_document"),
        ([], "invalid_document"),
    ],
)
def test_a_request_that_cannot_be_answered_is_refused(body, code):
    assert refusal(twin_of(Library), body).code == code


def test_the_routes_that_stand_for_operations_are_not_served():
    with pytest.raises(rea.Refusal, match="no route"):
        twin_of(Library).request("GET", "/books")


def test_each_operation_is_a_tool_that_takes_its_variables():
    twin = twin_of(Library)
    tools = {tool.name: tool for tool in twin.tools}
    assert set(tools) == {
        "books", "book", "authors", "author", "create_book", "update_book", "publish_book", "delete_book",
    }  # fmt: skip
    schema = tools["create_book"].input_schema
    assert (schema["required"], set(schema["properties"]["input"]["properties"])) == (["input"], {*NEW_BOOK})
    assert [tools[name].annotations["readOnlyHint"] for name in ("book", "delete_book")] == [True, False]

    expected = Library().answer("", ask(g.CREATE_BOOK, input=NEW_BOOK))
    assert twin.call("create_book", {"input": NEW_BOOK}).body == expected
    with pytest.raises(rea.Refusal, match="createBook requires"):
        twin.call("create_book", {"input": {"pages": 3}})
    with pytest.raises(rea.Refusal, match="has no argument 'colour'"):
        twin.call("books", {"colour": "red"})


def test_anonymous_operations_that_differ_only_inline_are_one_tool():
    answer = twin_of(Generated).call("todos", {"order_by": {"rank": "desc"}, "limit": 1})
    assert [row["title"] for row in answer.body["data"]["todos"]] == ["Fix the tap"]


def test_a_mutation_that_no_read_confirms_is_withheld():
    twin = learned_from(recording(Library, [ask(g.BOOKS), ask(g.DELETE_BOOK, id=book(1))]))
    assert [tool.name for tool in twin.tools] == ["books"]
    assert refusal(twin, ask(g.DELETE_BOOK, id=book(2))).code == "withheld"


def test_extensions_are_repeated_as_far_as_they_never_varied():
    live, entries = Library(), []
    for number in (1, 2):
        call, cost = ask(g.ONE_BOOK, id=book(number)), {"spent": number, "limit": 5000}
        entries.append(
            entry("POST /graphql", live.answer("", call) | {"extensions": {"cost": cost}}, sent=call)
        )
    answer = post(learned_from(har(*entries)), ask(g.ONE_BOOK, id=book(1)))
    assert answer.body["extensions"] == {"cost": {"limit": 5000}}
    assert answer.state["unknown"] == ["/extensions/cost/spent"]


def test_labels_that_are_set_by_id_come_back_in_the_applications_order():
    twin, sent = showcases.twin_of("phoenixgraphql"), [g.gid("DatasetLabel", n) for n in (2, 1, 3)]
    members = {"datasetId": g.gid("Dataset", 4), "datasetLabelIds": sent}
    labels = twin.call("set_dataset_labels", {"input": members}).body["data"]["setDatasetLabels"]["dataset"][
        "labels"
    ]
    assert [label["name"] for label in labels] == ["golden", "production", "synthetic"]
