"""GraphQL applications. graphql-core executes their documents, as it does behind many real ones."""

import base64
from copy import deepcopy
from operator import eq, gt, itemgetter, lt, ne

from graphql import GraphQLError, build_schema, graphql_sync

from tests.support.styles import Table


def ask(query, **variables):
    return {"query": query, "variables": variables}


def gid(kind, number):
    return base64.b64encode(f"{kind}:{number}".encode()).decode()


def number_in(text):
    return int(base64.b64decode(text).decode().partition(":")[2])


class Application:
    PATH = "/graphql"

    def answer(self, path, body):
        if type(body) is list:
            return [self.answer(path, one) for one in body]
        options = {
            "variable_values": deepcopy(body.get("variables")),
            "operation_name": body.get("operationName"),
        }
        return graphql_sync(self.SCHEMA, body["query"], self, **options).formatted


def connection(rows, first=None, after=None, last=None):
    start = number_in(after) + 1 if after else 0
    end = len(rows) if first is None else min(start + first, len(rows))
    start = start if last is None else max(start, end - last)
    edges = [{"cursor": gid("arrayconnection", n), "node": rows[n]} for n in range(start, end)]
    info = {"hasNextPage": end < len(rows), "hasPreviousPage": bool(last and start)}
    info["endCursor"] = edges[-1]["cursor"] if edges else None
    return {"edges": edges, "pageInfo": info, "totalCount": len(rows)}


BOOK = "fragment Book on Book { id title pages status author { id name } }"
BOOKS = """query Books($first: Int, $after: String, $text: String, $status: Status, $order: String) {
  allBooks(first: $first, after: $after, title_Icontains: $text, status: $status, orderBy: $order) {
    totalCount pageInfo { hasNextPage endCursor } edges { cursor node { id title status } } } }"""
ONE_BOOK = "query Book($id: ID!) { book(id: $id) { ...Book } } " + BOOK
AUTHORS = "query Authors { allAuthors { edges { node { id name country } } } }"
ONE_AUTHOR = """query Author($id: ID!) { node(id: $id) { ... on Author {
  id name country books(first: 20) { totalCount edges { node { id title } } } } } }"""
_PAYLOAD = "{ book { ...Book } userErrors { field message } } } " + BOOK
CREATE_BOOK = "mutation CreateBook($input: NewBook!) { createBook(input: $input) " + _PAYLOAD
UPDATE_BOOK = "mutation UpdateBook($input: BookChange!) { updateBook(input: $input) " + _PAYLOAD
PUBLISH_BOOK = "mutation PublishBook($id: ID!) { bookPublish(id: $id) " + _PAYLOAD
DELETE_BOOK = "mutation DeleteBook($id: ID!) { deleteBook(input: {id: $id}) { ok deletedId } }"


def book(number):
    return gid("Book", number)


def author(number):
    return gid("Author", number)


class Library(Application):
    """Relay: connections, global ids, `input` objects, and payloads with `userErrors`."""

    SCHEMA = build_schema("""
        interface Node { id: ID! }
        enum Status { DRAFT PUBLISHED }
        type Author implements Node { id: ID! name: String country: String books(first: Int): Books }
        type Book implements Node { id: ID! title: String pages: Int status: Status author: Author }
        type PageInfo { hasNextPage: Boolean! hasPreviousPage: Boolean! endCursor: String }
        type BookEdge { cursor: String node: Book }
        type AuthorEdge { cursor: String node: Author }
        type Books { edges: [BookEdge] pageInfo: PageInfo totalCount: Int }
        type Authors { edges: [AuthorEdge] pageInfo: PageInfo totalCount: Int }
        type UserError { field: String message: String }
        type BookPayload { book: Book userErrors: [UserError] }
        type Deleted { ok: Boolean deletedId: ID }
        input NewBook { title: String! pages: Int authorId: ID! }
        input BookChange { id: ID! title: String pages: Int authorId: ID }
        input ById { id: ID! }
        type Query {
          node(id: ID!): Node  book(id: ID!): Book  allAuthors(first: Int): Authors
          allBooks(first: Int, after: String, last: Int, title_Icontains: String, status: Status,
                   orderBy: String): Books }
        type Mutation {
          createBook(input: NewBook!): BookPayload  updateBook(input: BookChange!): BookPayload
          bookPublish(id: ID!): BookPayload  deleteBook(input: ById!): Deleted }""")
    SCRIPT = (
        ask(BOOKS), ask(AUTHORS), *(ask(ONE_BOOK, id=book(n)) for n in range(1, 6)),
        ask(ONE_AUTHOR, id=author(1)), ask(ONE_AUTHOR, id=author(2)),
        ask(BOOKS, first=2), ask(BOOKS, first=2, after=gid("arrayconnection", 1)), ask(BOOKS, text="sea"),
        ask(BOOKS, status="DRAFT"), ask(BOOKS, order="-title"), ask(BOOKS, order="title"),
        ask(CREATE_BOOK, input={"title": "Night Ferry", "pages": 210, "authorId": author(2)}),
        ask(ONE_BOOK, id=book(6)), ask(BOOKS), ask(ONE_AUTHOR, id=author(2)),
        ask(CREATE_BOOK, input={"title": "Low Tide", "authorId": author(1)}), ask(ONE_BOOK, id=book(7)),
        ask(UPDATE_BOOK, input={"id": book(6), "title": "Day Ferry"}), ask(ONE_BOOK, id=book(6)),
        ask(UPDATE_BOOK, input={"id": book(2), "pages": 99, "authorId": author(3)}),
        ask(ONE_BOOK, id=book(2)),
        ask(PUBLISH_BOOK, id=book(6)), ask(ONE_BOOK, id=book(6)), ask(PUBLISH_BOOK, id=book(4)), ask(BOOKS),
        ask(DELETE_BOOK, id=book(7)), ask(ONE_BOOK, id=book(7)), ask(DELETE_BOOK, id=book(1)), ask(BOOKS),
        ask(ONE_AUTHOR, id=author(1)),
        ask(CREATE_BOOK, input={"title": "Day Ferry", "authorId": author(1)}), ask(ONE_BOOK, id=book(90)),
        ask(UPDATE_BOOK, input={"id": book(91), "title": "Lost"}), ask(DELETE_BOOK, id=book(92)), ask(BOOKS),
    )  # fmt: skip

    def __init__(self):
        people = ("Ines Roa", "Chile"), ("Tom Berg", "Norway"), ("Ada Obi", "Ghana")
        self.authors = Table(*({"name": name, "country": country} for name, country in people))
        books = (
            ("The Sea Wall", 320, "PUBLISHED", 1), ("Salt Roads", 180, "DRAFT", 2),
            ("Open Sea", 240, "PUBLISHED", 1), ("Harmattan", 150, "DRAFT", 3), ("Fjord", 410, "DRAFT", 2),
        )  # fmt: skip
        self.books = Table(*(dict(zip(("title", "pages", "status", "by"), b, strict=True)) for b in books))

    def _book(self, row):
        by = self.authors.get(row["by"])
        return row | {"__typename": "Book", "id": book(row["id"]), "author": lambda _: self._author(by)}

    def _author(self, row):
        def books(_, first=None):
            return connection(list(map(self._book, self.books.where(by=row["id"]))), first)

        return row | {"__typename": "Author", "id": author(row["id"]), "books": books}

    def _held(self, id):
        if row := self.books.get(number_in(id)):
            return row
        raise GraphQLError("Book matching query does not exist.")

    def node(self, info, id):
        is_author = base64.b64decode(id).startswith(b"Author")
        return self._author(self.authors.get(number_in(id))) if is_author else self.book(info, id)

    def book(self, _, id):
        row = self.books.get(number_in(id))
        return row and self._book(row)

    def allAuthors(self, _, first=None):
        return connection(list(map(self._author, self.authors.where())), first)

    def allBooks(self, _, title_Icontains="", status=None, orderBy="id", **paging):
        rows = [r for r in self.books.where(status=status) if title_Icontains.lower() in r["title"].lower()]
        rows.sort(key=itemgetter(orderBy.lstrip("-")), reverse=orderBy.startswith("-"))
        return connection(list(map(self._book, rows)), **paging)

    def createBook(self, _, input):
        if self.books.where(title=input["title"]):
            return {"userErrors": [{"field": "title", "message": f"{input['title']} is already taken"}]}
        return self._saved(self.books.add({"pages": None, "status": "DRAFT"}), input)

    def updateBook(self, _, input):
        return self._saved(self._held(input.pop("id")), input)

    def bookPublish(self, _, id):
        return self._saved(self._held(id), {"status": "PUBLISHED"})

    def _saved(self, row, members):
        row.update(members, **{"by": number_in(members["authorId"])} if "authorId" in members else {})
        return {"book": self._book(row), "userErrors": []}

    def deleteBook(self, _, input):
        del self.books.rows[self._held(input["id"])["id"]]
        return {"ok": True, "deletedId": input["id"]}


TODO = "{ id title rank done }"
_TESTS = {"_eq": eq, "_neq": ne, "_gt": gt, "_lt": lt, "_ilike": lambda a, b: b.strip("%") in a.lower()}


def todos(arguments=""):
    return ask(f"{{ todos{arguments} {TODO} }}")


def todo(id):
    return ask(f"{{ todos_by_pk(id: {id}) {TODO} }}")


def change(text):
    return ask(f"mutation {{ {text} }}")


class Generated(Application):
    """A schema that is generated from tables, called by anonymous operations with inline arguments."""

    PATH = "/v1/graphql"
    SCHEMA = build_schema("""
        scalar json
        type todos { id: Int title: String rank: Int done: Boolean }
        type Count { count: Int }  type Aggregate { aggregate: Count }
        type Written { affected_rows: Int returning: [todos] }
        type Query { todos(where: json, order_by: json, limit: Int, offset: Int): [todos]
          todos_by_pk(id: Int!): todos  todos_aggregate(where: json): Aggregate }
        type Mutation { insert_todos_one(object: json): todos  insert_todos(objects: [json]): Written
          update_todos_by_pk(pk_columns: json, _set: json): todos
          update_todos(where: json, _set: json): Written
          delete_todos_by_pk(id: Int!): todos  delete_todos(where: json): Written }""")
    SCRIPT = (
        todos(), todo(1), todo(3), todos("(where: {done: {_eq: true}})"), todos("(where: {rank: {_gt: 20}})"),
        todos('(where: {title: {_ilike: "%the%"}})'), todos("(order_by: {rank: desc})"), todos("(limit: 2)"),
        todos("(limit: 2, offset: 2)"), ask("{ todos_aggregate { aggregate { count } } }"),
        change(f'insert_todos_one(object: {{title: "Oil the gate", rank: 15}}) {TODO}'), todo(6), todos(),
        change(f'insert_todos_one(object: {{title: "Sweep", rank: 70, done: true}}) {TODO}'), todo(7),
        change('insert_todos(objects: [{title: "Dig", rank: 3}, {title: "Sow", rank: 4}])'
               f"{{ affected_rows returning {TODO} }}"), todos(),
        change(f"update_todos_by_pk(pk_columns: {{id: 6}}, _set: {{done: true}}) {TODO}"), todo(6),
        change(f'update_todos_by_pk(pk_columns: {{id: 2}}, _set: {{title: "Rake", rank: 9}}) {TODO}'),
        todo(2),
        change("update_todos(where: {id: {_eq: 3}}, _set: {rank: 77}) { affected_rows }"), todo(3),
        change("update_todos(where: {id: {_eq: 8}}, _set: {rank: 61}) { affected_rows }"), todos(),
        change("delete_todos_by_pk(id: 7) { id }"), todo(7), change("delete_todos_by_pk(id: 4) { id }"),
        todos(),
        change("delete_todos(where: {id: {_eq: 9}}) { affected_rows }"), todos(), todo(90),
        change(f"update_todos_by_pk(pk_columns: {{id: 91}}, _set: {{done: true}}) {TODO}"),
        change("update_todos(where: {id: {_eq: 92}}, _set: {rank: 5}) { affected_rows }"),
        change("delete_todos_by_pk(id: 93) { id }"), todos(),
    )  # fmt: skip

    def __init__(self):
        rows = ("Mow the lawn", 30), ("Paint", 10), ("Fix the tap", 50), ("Weed", 20), ("Prune", 40)
        self.table = Table(
            *({"title": title, "rank": rank, "done": rank in (10, 50)} for title, rank in rows)
        )

    def todos(self, _, where=None, order_by=None, limit=None, offset=0):
        tests = [(name, _TESTS[op], v) for name, test in (where or {}).items() for op, v in test.items()]
        rows = [row for row in self.table.where() if all(test(row[name], v) for name, test, v in tests)]
        for name, direction in (order_by or {}).items():
            rows.sort(key=itemgetter(name), reverse=direction == "desc")
        return rows[offset:][:limit]

    def todos_by_pk(self, _, id):
        return self.table.get(id)

    def todos_aggregate(self, info, where=None):
        return {"aggregate": {"count": len(self.todos(info, where))}}

    def insert_todos_one(self, _, object):
        return self.table.add({"done": False} | object)

    def insert_todos(self, info, objects):
        return {"affected_rows": len(objects), "returning": [self.insert_todos_one(info, o) for o in objects]}

    def update_todos_by_pk(self, info, pk_columns, _set):
        self.update_todos(info, {"id": {"_eq": pk_columns["id"]}}, _set)
        return self.table.get(pk_columns["id"])

    def update_todos(self, info, where, _set):
        return {"affected_rows": len([row.update(_set) for row in self.todos(info, where)])}

    def delete_todos_by_pk(self, _, id):
        return self.table.rows.pop(id, None)

    def delete_todos(self, info, where):
        return {"affected_rows": len([self.table.rows.pop(row["id"]) for row in self.todos(info, where)])}


_PAGE = "... on Page { id path title __typename } ... on Error { message __typename } __typename"
PAGES = "query Pages { pages { list { id path title __typename } __typename } }"
ONE_PAGE = f"query Page($id: Int!) {{ pages {{ single(id: $id) {{ {_PAGE} }} __typename }} }}"
_DONE = "responseResult { succeeded message __typename }"
CREATE_PAGE = f"""mutation CreatePage($path: String!, $title: String!) {{
  pages {{ create(path: $path, title: $title) {{ {_DONE} page {{ id __typename }} __typename }}
    __typename }} }}"""
RENAME_PAGE = f"""mutation RenamePage($id: Int!, $title: String!) {{
  pages {{ update(id: $id, title: $title) {{ {_DONE} __typename }} __typename }} }}"""
DELETE_PAGE = (
    f"mutation DeletePage($id: Int!) {{ pages {{ delete(id: $id) {{ {_DONE} __typename }} __typename }} }}"
)
SITE = "query Site { site { title theme __typename } }"
UPDATE_SITE = "mutation UpdateSite($theme: String) { updateSite(theme: $theme) }"


class Wiki(Application):
    """Operations in namespaces, unions for errors, and `__typename` everywhere, as Apollo's client asks."""

    SCHEMA = build_schema("""
        interface Error { message: String }
        type PageNotFound implements Error { message: String }
        type Page { id: Int path: String title: String }
        union PageOrError = Page | PageNotFound
        type Status { succeeded: Boolean message: String }
        type Response { responseResult: Status page: Page }
        type PageQuery { list: [Page] single(id: Int!): PageOrError }
        type PageMutation { create(path: String!, title: String!): Response
          update(id: Int!, title: String): Response  delete(id: Int!): Response }
        type Site { title: String theme: String }
        type Query { pages: PageQuery site: Site }
        type Mutation { pages: PageMutation updateSite(theme: String): Boolean }""")
    SCRIPT = (
        ask(PAGES), ask(SITE), ask(ONE_PAGE, id=1), ask(ONE_PAGE, id=2),
        ask(CREATE_PAGE, path="faq", title="Questions"), ask(ONE_PAGE, id=4), ask(PAGES),
        ask(CREATE_PAGE, path="team", title="Who we are"), ask(PAGES),
        ask(RENAME_PAGE, id=4, title="Answers"), ask(ONE_PAGE, id=4),
        ask(RENAME_PAGE, id=2, title="First steps"), ask(PAGES),
        ask(DELETE_PAGE, id=5), ask(ONE_PAGE, id=5), ask(DELETE_PAGE, id=3), ask(PAGES),
        ask(UPDATE_SITE, theme="dark"), ask(SITE), ask(UPDATE_SITE, theme="sepia"), ask(SITE),
        ask(CREATE_PAGE, path="home", title="Again"), ask(ONE_PAGE, id=90), ask(DELETE_PAGE, id=91),
        ask(PAGES),
    )  # fmt: skip

    def __init__(self):
        rows = ("home", "Welcome"), ("setup", "Setting up"), ("news", "What is new")
        self.table = Table(*({"path": path, "title": title} for path, title in rows))
        self.site = {"title": "Handbook", "theme": "light"}
        self.pages = self

    def list(self, _):
        return self.table.where()

    def single(self, _, id):
        if row := self.table.get(id):
            return row | {"__typename": "Page"}
        return {"__typename": "PageNotFound", "message": f"There is no page {id}."}

    def create(self, _, **members):
        if self.table.where(path=members["path"]):
            return {"responseResult": {"succeeded": False, "message": "A page already exists at this path."}}
        return {"responseResult": {"succeeded": True, "message": "Created."}, "page": self.table.add(members)}

    def update(self, _, id, **members):
        self.table.get(id).update(members)
        return {"responseResult": {"succeeded": True, "message": "Updated."}}

    def delete(self, _, id):
        found = self.table.rows.pop(id, None) is not None
        return {"responseResult": {"succeeded": found, "message": "Deleted." if found else "No such page."}}

    def updateSite(self, _, **members):
        self.site.update(members)
        return True


_ISSUE = "{ id title state }"


def project(id, **variables):
    issues = f"issues(first: 20, state: $state) {{ totalCount edges {{ node {_ISSUE} }} }}"
    return ask(
        f"query Project($id: ID!, $state: String) {{ project(id: $id) {{ id {issues} }} }}",
        id=id,
        **variables,
    )


def issue(verb, **members):
    shown = "" if verb == "delete" else f"issue {_ISSUE}"
    return ask(
        f"mutation {verb}($input: json) {{ {verb}Issue(input: $input) {{ errors {shown} }} }}", input=members
    )


class Tracker(Application):
    """Issues show only inside their project, under a filter, and do not say which project that is."""

    SCHEMA = build_schema("""
        scalar json
        type Issue { id: ID title: String state: String }  type Edge { node: Issue }
        type Issues { edges: [Edge] totalCount: Int }
        type Project { id: ID issues(first: Int, state: String): Issues }
        type Payload { issue: Issue errors: [String] }
        type Query { project(id: ID!): Project }
        type Mutation { createIssue(input: json): Payload  updateIssue(input: json): Payload
          deleteIssue(input: json): Payload }""")
    SCRIPT = (
        project("1"), project("2"), project("1", state="open"), project("1", state="closed"),
        issue("create", projectId="2", title="Fresh"), project("2"),
        issue("create", projectId="1", title="Again"), project("1"),
        issue("update", id="5", title="Fresher"), project("2"),
        issue("update", id="1", state="closed"), project("1"), issue("delete", id="3"), project("2"),
    )  # fmt: skip

    def __init__(self):
        rows = ("Crash", "open", "1"), ("Typo", "closed", "1"), ("Slow", "open", "2"), ("Leak", "open", "1")
        self.issues = Table(*(dict(zip(("title", "state", "projectId"), row, strict=True)) for row in rows))

    def project(self, _, id):
        def issues(_, first, state=None):
            return connection(self.issues.where(projectId=id, state=state), first)

        return {"id": id, "issues": issues}

    def createIssue(self, _, input):
        return {"errors": [], "issue": self.issues.add(input | {"state": "open"})}

    def updateIssue(self, _, input):
        row = self.issues.get(input.pop("id"))
        row.update(input)
        return {"errors": [], "issue": row}

    def deleteIssue(self, _, input):
        del self.issues.rows[int(input["id"])]
        return {"errors": []}
