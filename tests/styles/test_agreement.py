"""A twin answers new calls exactly as the application does, in each common style."""

import pytest

from tests.support.styles import disagreements
from tests.support.styles import graphql_apps as g
from tests.support.styles import rpc_apps as r
from tests.support.styles.graphql_apps import ask, author, book, change, todo, todos
from tests.support.styles.rpc_apps import action, call, command, execute, hosts, partner, partners, signed

PROBES = {
    g.Library: [
        ask(g.CREATE_BOOK, input={"title": "Sea Glass", "pages": 88, "authorId": author(3)}),
        ask(g.ONE_BOOK, id=book(6)), ask(g.BOOKS, text="sea", first=2),
        ask(g.BOOKS, first=3, after=g.gid("arrayconnection", 2)), ask(g.BOOKS, status="PUBLISHED"),
        ask(g.UPDATE_BOOK, input={"id": book(5), "title": "Closed Sea", "authorId": author(1)}),
        ask(g.ONE_AUTHOR, id=author(1)), ask(g.ONE_AUTHOR, id=author(2)),
        ask(g.PUBLISH_BOOK, id=book(5)),
        ask(g.BOOKS, order="-title", first=4),
        ask(g.DELETE_BOOK, id=book(2)), ask(g.ONE_BOOK, id=book(2)), ask(g.DELETE_BOOK, id=book(2)),
        ask(g.UPDATE_BOOK, input={"id": book(70), "pages": 1}), ask(g.ONE_AUTHOR, id=author(2)),
        ask(g.CREATE_BOOK, input={"title": "Harmattan", "authorId": author(1)}), ask(g.BOOKS),
        ask("{ allBooks(last: 2) { pageInfo { hasPreviousPage } edges { node { name: title pages } } } }"),
        ask("{ allBooks { totalCount } allAuthors(first: 1) { edges { node { name } } } }"),
        ask(f'{{ book(id: "{book(1)}") {{ author {{ country }} }} }}'),
        ask(f'{{ node(id: "{book(4)}") {{ id ... on Book {{ title }} ... on Author {{ name }} }} }}'),
    ],
    g.Generated: [
        change(f'insert_todos_one(object: {{title: "Stack the wood", rank: 25}}) {g.TODO}'), todo(6),
        change('insert_todos(objects: [{title: "A", rank: 1}, {title: "B", rank: 2}, {title: "C", rank: 3}])'
               "{ affected_rows returning { id } }"),
        todos("(where: {done: {_eq: false}, rank: {_gt: 2}}, order_by: {title: asc}, limit: 3)"),
        todos("(where: {rank: {_lt: 25}})"), todos('(where: {title: {_eq: "Weed"}})'),
        change('update_todos_by_pk(pk_columns: {id: 1}, _set: {title: "Mow"}) { title done }'),
        change("update_todos(where: {id: {_eq: 4}}, _set: {rank: 8}) { affected_rows }"),
        change("update_todos(where: {id: {_eq: 70}}, _set: {rank: 8}) { affected_rows }"),
        change("delete_todos_by_pk(id: 2) { id title }"), change("delete_todos_by_pk(id: 2) { id }"), todo(2),
        change("delete_todos(where: {id: {_eq: 5}}) { affected_rows }"), todos(),
        ask("{ todos_aggregate(where: {done: {_eq: false}}) { aggregate { count } } }"),
    ],
    g.Wiki: [
        ask(g.CREATE_PAGE, path="jobs", title="Work with us"), ask(g.ONE_PAGE, id=4),
        ask(g.RENAME_PAGE, id=1, title="Hello"), ask(g.DELETE_PAGE, id=2), ask(g.ONE_PAGE, id=2),
        ask(g.DELETE_PAGE, id=70), ask(g.CREATE_PAGE, path="news", title="More"), ask(g.PAGES),
        ask(g.UPDATE_SITE, theme="blue"), ask(g.SITE),
        ask("{ site { theme } pages { a: single(id: 1) { ... on Page { title } } list { path } } }"),
    ],
    g.Tracker: [
        g.issue("create", projectId="1", title="Freeze"), g.project("1", state="open"),
        g.issue("update", id="3", state="closed"), g.project("2", state="closed"),
        g.issue("delete", id="2"), g.project("1"),
    ],
    r.Board: [
        call("createTask", title="Hang door", project_id=2, color="blue"), call("getTask", task_id=6),
        call("updateTask", id=5, title="Build a shed", color="red"), r.tasks_of(2),
        call("closeTask", task_id=1),
        r.tasks_of(1), r.tasks_of(1, 0), call("createComment", task_id=6, content="Oak"),
        call("getAllComments", task_id=6), call("removeComment", comment_id=2),
        call("getAllComments", task_id=2),
        call("removeTask", task_id=3), call("getTask", task_id=3), call("removeTask", task_id=3),
        call("updateTask", id=70, title="Lost"), call("createTask", title="Lost", project_id=71),
        call("createProject", name="Porch"), call("getProjectByName", name="Porch"),
        call("getProjectByName", name="Roof"), call("getVersion"),
        [call("getTask", task_id=2), call("getAllProjects")],
    ],
    r.Monitor: [
        signed("host.create", host="web-3", description="Spare"), hosts(search={"host": "web"}),
        signed("host.update", hostid="2", status="1"), hosts(filter={"status": "1"}, output=["status"]),
        signed("host.delete", "1", "4"), hosts(hostids=["1", "2"]), hosts(sortfield="host", sortorder="DESC"),
        signed("host.create", host="db-1"), signed("host.delete", "70"), hosts(limit=1),
        hosts(hostids="2", output=["status"], selectTags="extend"), signed("hostgroup.create", name="Cloud"),
        signed("hostgroup.delete", "1", "2"), r.groups(),
    ],
    r.Ledger: [
        execute("res.partner", "create", {"name": "Bake House", "city": "Spa"}), partner(5, 1),
        partners(["name", "ilike", "bake"]), partners(["city", "!=", "Ghent"], fields=["city"]),
        execute("res.partner", "write", [2, 4], {"city": "Spa"}), partners(limit=3, offset=1),
        execute("res.partner", "search", [["city", "=", "Spa"]]), execute("res.partner", "unlink", [2]),
        execute("res.partner", "search_count", [["city", "=", "Spa"]]), partner(2),
        partners(order="city asc"),
        execute("res.partner", "write", [70], {"city": "Spa"}),
        execute("product.product", "create", {"name": "Salt", "price": 2}), r.products(),
    ],
    r.Catalog: [
        action("dataset_create", name="stairs", title="Public stairs"), action("dataset_search", q="air"),
        action("dataset_patch", id=2, title="Buses"), action("dataset_delete", id=1),
        action("dataset_show", id=1), action("dataset_delete", id=70), action("dataset_search"),
    ],
    r.Reader: [
        command("addFeed", title="Birds"), command("renameFeed", feed_id=2, title="Go"),
        command("deleteFeed", feed_id=1), command("getFeed", feed_id=1), command("listFeeds"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("application", PROBES, ids=lambda application: application.__name__)
def test_new_calls_are_answered_as_the_application_answers_them(application):
    assert disagreements(application, PROBES[application]) == []
