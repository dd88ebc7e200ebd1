"""A small application made of route handlers, to record once and then hold its twin against."""

import copy
import re
from collections import Counter

from tests.support.tape import NOT_FOUND, NOTHING, Tape


class Office:
    def __init__(self):
        self._routes, self._counts, self.tape = [], Counter(), Tape()

    def next(self, series):
        self._counts[series] += 1
        return self._counts[series]

    def on(self, line):
        """In the line, `*` is a parameter. A handler takes the body and these, and returns the answer."""

        def register(handler):
            self._routes.insert(0, (re.compile(line.replace("*", "([^/]+)")), handler))
            return handler

        return register

    def table(self, path, make=dict, show=dict):
        """The five usual routes over new rows, which are returned by id."""
        rows = {}

        @self.on(f"POST {path}")
        def create(body):
            id = self.next(path)
            rows[id] = make({"id": id} | body)
            return 201, show(rows[id])

        @self.on(f"PATCH {path}/*")
        def update(body, id):
            rows[id].update(body)
            return show(rows[id])

        @self.on(f"DELETE {path}/*")
        def delete(_, id):
            del rows[id]

        self.on(f"GET {path}")(lambda _: [show(row) for row in rows.values()])
        self.on(f"GET {path}/*")(lambda _, id: show(rows[id]))
        return rows

    def run(self, line, body=None):
        """The status and the answer. Nothing is recorded."""
        match, handler = next((m, h) for route, h in self._routes if (m := route.fullmatch(line)))
        try:
            answer = handler(copy.deepcopy(body), *(int(v) if v.isdigit() else v for v in match.groups()))
        except KeyError:
            return 404, NOT_FOUND
        return copy.deepcopy(answer if type(answer) is tuple else (204 if answer is None else 200, answer))

    def seed(self, path, *names, **members):
        for name in names:
            self.run(f"POST {path}", {"name": name} | members)

    def record(self, line, body=None):
        status, answer = self.run(line, body)
        self.tape.call(*line.split(), *(NOTHING if one is None else one for one in (body, answer)), status)
        return answer

    def read(self, *paths):
        for path in paths:
            self.record(f"GET {path}")


class Pair:
    """The twin of what one application recorded, beside another in its starting state."""

    def __init__(self, recorded, fresh):
        self.twin, self.live = recorded.tape.twin("all"), fresh

    def agree(self, line, body=None):
        """Calls both, and returns the answer that both must give."""
        status, expected = self.live.run(line, body)
        answer = self.twin.request(*line.split(), body)
        assert (answer.status, answer.body or None) == (status, expected or None)
        return expected

    def read(self, *paths):
        for path in paths:
            self.agree(f"GET {path}")
