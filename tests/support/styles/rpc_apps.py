"""RPC applications, each with another way to name its methods and pass their arguments."""

import json
from operator import eq, gt, itemgetter, ne

from tests.support.styles import Table


class Fault(Exception):
    pass


def call(method, /, *positional, **named):
    return {"jsonrpc": "2.0", "id": len(method), "method": method, "params": list(positional) or named}


class Application:
    PATH = "/jsonrpc"

    def answer(self, path, body):
        if type(body) is list:
            return [self.answer(path, one) for one in body]
        method, params = getattr(self, body["method"].replace(".", "_")), body.get("params", {})
        try:
            outcome = {"result": method(*params) if type(params) is list else method(**params)}
        except Fault as fault:
            outcome = {"error": {"code": -32602, "message": "Invalid params.", "data": str(fault)}}
        return json.loads(json.dumps({"jsonrpc": "2.0", "id": body["id"]} | outcome))


def tasks_of(project, status=1):
    return call("getAllTasks", project_id=project, status_id=status)


class Board(Application):
    """Methods such as `createTask`, whose results are a bare id, `true`, `false` or `null`."""

    SCRIPT = (
        call("getVersion"), call("getAllProjects"), call("getProjectById", project_id=1),
        call("getProjectByName", name="Garden"), tasks_of(1), tasks_of(2), tasks_of(1, 0), tasks_of(2, 0),
        call("getTask", task_id=1), call("getTask", task_id=3), call("getAllComments", task_id=1),
        call("getAllComments", task_id=2),
        call("createTask", title="Order tiles", project_id=1, color="red"), call("getTask", task_id=6),
        tasks_of(1), call("createTask", title="Buy bulbs", project_id=2), call("getTask", task_id=7),
        tasks_of(2),
        call("updateTask", id=6, title="Order more tiles"), call("getTask", task_id=6),
        call("updateTask", id=2, color="green"), call("getTask", task_id=2),
        call("closeTask", task_id=6), call("getTask", task_id=6), tasks_of(1), tasks_of(1, 0),
        call("closeTask", task_id=3), call("getTask", task_id=3),
        call("createComment", task_id=1, content="Which shade?"), call("getAllComments", task_id=1),
        call("createComment", task_id=2, content="Done by May"), call("getAllComments", task_id=2),
        call("removeComment", comment_id=3), call("getAllComments", task_id=1),
        call("removeTask", task_id=7), call("getTask", task_id=7), tasks_of(2),
        call("createProject", name="Attic"), call("getProjectById", project_id=3), call("getAllProjects"),
        call("createTask", title="Nowhere", project_id=90), call("getTask", task_id=91),
        call("updateTask", id=92, title="Lost"), call("removeTask", task_id=93),
        call("getProjectByName", name="Cellar"), tasks_of(1),
    )  # fmt: skip

    def __init__(self):
        self.projects = Table({"name": "Kitchen"}, {"name": "Garden"})
        rows = (
            ("Paint walls", 1, "yellow", 1), ("Fit sink", 1, "blue", 1), ("Plant beans", 2, "yellow", 1),
            ("Measure", 1, "yellow", 0), ("Build shed", 2, "blue", 1),
        )  # fmt: skip
        names = "title", "project_id", "color", "is_active"
        self.tasks = Table(*(dict(zip(names, row, strict=True)) for row in rows))
        self.comments = Table({"task_id": 1, "comment": "Two coats"}, {"task_id": 2, "comment": "Call Jo"})

    def getVersion(self):
        return "1.2.40"

    def getAllProjects(self):
        return self.projects.where()

    def getProjectById(self, project_id):
        return self.projects.get(project_id)

    def getProjectByName(self, name):
        return next(iter(self.projects.where(name=name)), False)

    def createProject(self, name):
        return self.projects.add({"name": name})["id"]

    def getAllTasks(self, project_id, status_id):
        return self.tasks.where(project_id=project_id, is_active=status_id)

    def getTask(self, task_id):
        return self.tasks.get(task_id)

    def createTask(self, title, project_id, color="yellow"):
        row = {"title": title, "project_id": project_id, "color": color, "is_active": 1}
        return self.projects.get(project_id) is not None and self.tasks.add(row)["id"]

    def updateTask(self, id, **members):
        return self.tasks.get(id) is not None and not self.tasks.get(id).update(members)

    def closeTask(self, task_id):
        return self.updateTask(task_id, is_active=0)

    def removeTask(self, task_id):
        return self.tasks.rows.pop(task_id, None) is not None

    def getAllComments(self, task_id):
        return self.comments.where(task_id=task_id)

    def createComment(self, task_id, content):
        return self.comments.add({"task_id": task_id, "comment": content})["id"]

    def removeComment(self, comment_id):
        return self.comments.rows.pop(comment_id, None) is not None


TOKEN = "9f2c41d7be0a4c6e8815a3d94b7e60c2"
PASSWORD = "correct-Horse-41"


def signed(method, *positional, **named):
    return call(method, *positional, **named) | {"auth": TOKEN}


def hosts(**arguments):
    return signed("host.get", **{"output": "extend"} | arguments)


def groups():
    return signed("hostgroup.get", output="extend")


class Monitor(Application):
    """Methods such as `host.create`, ids that are texts, and a token beside the arguments."""

    PATH = "/api_jsonrpc.php"
    SCRIPT = (
        call("user.login", username="admin", password=PASSWORD), hosts(), hosts(hostids=["2"]),
        hosts(hostids=["1", "3"]), hosts(output=["host"]), hosts(filter={"status": "1"}),
        hosts(search={"host": "web"}), hosts(sortfield="host", sortorder="DESC"), hosts(limit=2),
        hosts(output=["host"], selectTags="extend"), groups(),
        signed("hostgroup.create", name="Edge"), groups(),
        signed("hostgroup.create", name="Lab"), groups(), signed("hostgroup.delete", "3"), groups(),
        signed("host.create", host="mail-1", description="Relay"), hosts(hostids=["5"]), hosts(),
        signed("host.create", host="cache-1"), hosts(),
        signed("host.update", hostid="5", description="Outgoing mail"), hosts(hostids=["5"]),
        signed("host.update", hostid="1", status="1"), hosts(),
        signed("host.delete", "6"), hosts(hostids=["6"]), signed("host.delete", "2", "3"), hosts(),
        signed("host.create", host="web-1"), signed("host.update", hostid="90", status="1"),
        signed("host.delete", "91"), hosts(), hosts(hostids="1"),
    )  # fmt: skip

    def __init__(self):
        rows = (
            ("web-1", "0", "Front"),
            ("db-1", "0", "Orders"),
            ("web-2", "1", ""),
            ("backup", "1", "Nightly"),
        )
        self.hosts = Table(*(dict(zip(("host", "status", "description"), r, strict=True)) for r in rows))

        self.groups = Table({"name": "Servers"}, {"name": "Storage"})

    def hostgroup_get(self, output):
        return [{"groupid": str(row["id"]), "name": row["name"]} for row in self.groups.where()]

    def hostgroup_create(self, name):
        return {"groupids": [str(self.groups.add({"name": name})["id"])]}

    def hostgroup_delete(self, *ids):
        return {"groupids": [str(self.groups.rows.pop(int(id))["id"]) for id in ids]}

    def user_login(self, username, password):
        return TOKEN

    def host_get(
        self, output, hostids=None, filter=None, search=None, limit=None, selectTags=None, **sorting
    ):
        rows = [{"hostid": str(row["id"]), "tags": []} | row for row in self.hosts.where(**filter or {})]
        rows = [row for row in rows if all(text in row[name] for name, text in (search or {}).items())]
        rows.sort(key=itemgetter(sorting.get("sortfield", "id")), reverse=sorting.get("sortorder") == "DESC")
        shown = ["hostid", *(("host", "status", "description") if output == "extend" else output)]
        shown += ["tags"] if selectTags else []
        return [{n: row[n] for n in shown} for row in rows if not hostids or row["hostid"] in hostids][:limit]

    def host_create(self, host, description=""):
        if self.hosts.where(host=host):
            raise Fault(f'Host with the same name "{host}" already exists.')
        return {
            "hostids": [str(self.hosts.add({"host": host, "status": "0", "description": description})["id"])]
        }

    def host_update(self, hostid, **members):
        self._held(hostid).update(members)
        return {"hostids": [hostid]}

    def host_delete(self, *ids):
        for row in list(map(self._held, ids)):
            del self.hosts.rows[row["id"]]
        return {"hostids": ids}

    def _held(self, id):
        if row := self.hosts.get(id):
            return row
        raise Fault("No permissions to referred object or it does not exist!")


def execute(model, method, *positional, **named):
    arguments = ["shop", 2, PASSWORD, model, method, list(positional), named]
    return call("call", service="object", method="execute_kw", args=arguments)


def partners(*conditions, **named):
    return execute("res.partner", "search_read", list(conditions), **{"fields": ["name", "city"]} | named)


def partner(*ids):
    return execute("res.partner", "read", list(ids), fields=["name", "city"])


def products():
    return execute("product.product", "search_read", [], fields=["name", "price"])


_TESTS = {"=": eq, "!=": ne, ">": gt, "ilike": lambda held, text: text.lower() in held.lower()}


class Ledger(Application):
    """One generic method, whose positional arguments name the model and what to do with it."""

    SCRIPT = (
        call("call", service="common", method="login", args=["shop", "admin", PASSWORD]),
        partners(), partner(1), partner(2, 3), products(), partners(["city", "=", "Ghent"]),
        partners(["name", "ilike", "bak"]), partners(limit=2), partners(limit=2, offset=2),
        partners(order="name desc"), execute("res.partner", "search", []),
        execute("res.partner", "search_count", []),
        execute("res.partner", "create", {"name": "Mill & Co", "city": "Liege"}), partner(5), partners(),
        execute("res.partner", "create", {"name": "Dairy Row", "city": "Ghent"}), partner(6),
        execute("res.partner", "write", [5], {"city": "Namur"}), partner(5),
        execute("res.partner", "write", [1, 2], {"city": "Mons"}), partners(),
        execute("product.product", "create", {"name": "Rye", "price": 7}), products(),
        execute("product.product", "write", [1], {"price": 12}), products(),
        execute("res.partner", "unlink", [6]), partners(), execute("res.partner", "unlink", [3]), partners(),
        partner(90), execute("res.partner", "write", [91], {"city": "Spa"}), partners(),
    )  # fmt: skip

    def __init__(self):
        rows = ("Corner Bakery", "Ghent"), ("Acme Tools", "Bruges"), ("Bakker", "Leuven"), ("Zinc", "Ghent")
        self.models = {
            "res.partner": Table(*({"name": name, "city": city} for name, city in rows)),
            "product.product": Table({"name": "Flour", "price": 4}, {"name": "Yeast", "price": 9}),
        }

    def call(self, service, method, args):
        if service == "common":
            return 2
        *_, model, name, positional, named = args
        return getattr(self, name)(self.models[model], *positional, **named)

    def search_read(self, table, conditions, fields, limit=None, offset=0, order="id asc"):
        rows = [row for row in table.where() if all(_TESTS[op](row[n], v) for n, op, v in conditions)]
        rows.sort(key=itemgetter(order.split()[0]), reverse=order.endswith("desc"))
        return self.read(table, [row["id"] for row in rows[offset:][:limit]], fields)

    def search(self, table, conditions):
        return [row["id"] for row in self.search_read(table, conditions, [])]

    def search_count(self, table, conditions):
        return len(self.search(table, conditions))

    def read(self, table, ids, fields):
        return [{name: row[name] for name in ("id", *fields)} for row in map(table.get, ids) if row]

    def create(self, table, values):
        return table.add(values)["id"]

    def write(self, table, ids, values):
        for id in ids:
            if table.get(id) is None:
                raise Fault(f"Record {id} does not exist or has been deleted.")
            table.get(id).update(values)
        return True

    def unlink(self, table, ids):
        return all(table.rows.pop(id) for id in ids)


def action(method, /, **members):
    return f"/api/3/action/{method}", members


class Catalog:
    """The path names the method, and the reply says whether it succeeded."""

    SCRIPT = (
        action("dataset_search"), action("dataset_show", id=1), action("dataset_show", id=2),
        action("dataset_search", q="air"),
        action("dataset_create", name="tides", title="Tide tables"), action("dataset_show", id=4),
        action("dataset_create", name="noise", title="Street noise"), action("dataset_search"),
        action("dataset_patch", id=4, title="Tides"), action("dataset_show", id=4),
        action("dataset_patch", id=1, title="Clean air"), action("dataset_search"),
        action("dataset_delete", id=5), action("dataset_show", id=5), action("dataset_delete", id=2),
        action("dataset_search"), action("dataset_show", id=90), action("dataset_delete", id=91),
    )  # fmt: skip

    def __init__(self):
        rows = ("air", "Air quality"), ("buses", "Bus stops"), ("fairs", "Fairs and markets")
        self.datasets = Table(*({"name": name, "title": title} for name, title in rows))

    def answer(self, path, body):
        name, members = path.rpartition("/")[2], dict(body)
        reply = {"help": f"/api/3/action/help_show?name={name}"}
        if "id" in members and not self.datasets.get(members["id"]):
            return reply | {"success": False, "error": {"message": "Not found"}}
        return json.loads(json.dumps(reply | {"success": True, "result": getattr(self, name)(**members)}))

    def dataset_search(self, q=""):
        rows = [row for row in self.datasets.where() if q in row["name"]]
        return {"count": len(rows), "results": rows}

    def dataset_show(self, id):
        return self.datasets.get(id)

    def dataset_create(self, **members):
        return self.datasets.add(members)

    def dataset_patch(self, id, **members):
        return self.datasets.get(id).update(members) or self.datasets.get(id)

    def dataset_delete(self, id):
        del self.datasets.rows[id]


def command(method, /, **members):
    return f"/api.php?action={method}", members


class Reader:
    """The query names the method, and the arguments are the whole body."""

    SCRIPT = (
        command("listFeeds"), command("getFeed", feed_id=1), command("getFeed", feed_id=2),
        command("addFeed", title="Rivers"), command("listFeeds"), command("addFeed", title="Trains"),
        command("getFeed", feed_id=4), command("renameFeed", feed_id=3, title="Lakes"), command("listFeeds"),
        command("renameFeed", feed_id=1, title="Skies"), command("getFeed", feed_id=1),
        command("deleteFeed", feed_id=4), command("listFeeds"), command("getFeed", feed_id=90),
    )  # fmt: skip

    def __init__(self):
        self.feeds = Table({"title": "Weather"}, {"title": "Chess"})

    def answer(self, path, body):
        name, feed = path.rpartition("=")[2], self.feeds.get(body.get("feed_id", 0))
        if "feed_id" in body and feed is None:
            return {"ok": False, "error": "feed_not_found"}
        if name == "addFeed":
            feed = self.feeds.add(body)
        elif name == "renameFeed":
            feed["title"] = body["title"]
        elif name == "deleteFeed":
            return {"ok": bool(self.feeds.rows.pop(feed["id"]))}
        return json.loads(
            json.dumps({"ok": True} | ({"feed": feed} if feed else {"feeds": self.feeds.where()}))
        )
