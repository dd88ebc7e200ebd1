"""Recordings written call by call, and what the core rules learn from them."""

import json
from datetime import UTC, datetime, timedelta

import pytest

import rea
from rea.capture.sources import parse_capture
from rea.learn.analysis import learn, manifest_evidence, state_evidence
from rea.learn.options import Options

ORIGIN = "https://app.test"
START = datetime(2025, 3, 1, 12, tzinfo=UTC)
NOTHING = object()
NOT_FOUND = {"error": "not found"}


class Raw:
    """A body as text. With `text=None`, one that was sent but not kept."""

    def __init__(self, text, content_type="application/json"):
        self.text, self.content_type = text, content_type


class Tape:
    """Calls are ten seconds apart unless `at` says when. Each method returns the record's ordinal."""

    def __init__(self, *, timed=True):
        self.calls, self.entries, self._timed = [], [], timed

    @property
    def seconds(self):
        """When the next call starts."""
        return 10 * len(self.entries)

    def now(self, spelling="%Y-%m-%dT%H:%M:%SZ", *, plus=0):
        return (START + timedelta(seconds=self.seconds + plus)).strftime(spelling)

    def call(
        self, method, target, sent=NOTHING, reply=NOTHING, status=200, *, at=None, lasts=0.1, headers=None
    ):
        url = target if "://" in target else ORIGIN + target
        entry = {
            "time": lasts * 1000,
            "request": {"method": method, "url": url, "headers": []},
            "response": {
                "status": status,
                "headers": [{"name": name, "value": value} for name, value in (headers or {}).items()],
                "content": _content(reply),
            },
        }
        if sent is not NOTHING:
            entry["request"] |= {"postData": _content(sent), "bodySize": _content(sent)["size"]}
        if self._timed:
            started = START + timedelta(seconds=self.seconds if at is None else at)
            entry["startedDateTime"] = started.isoformat()
        self.calls.append((method, target, sent, reply, status))
        self.entries.append(entry)
        return len(self.entries) - 1

    def get(self, target, reply, status=200, **more):
        return self.call("GET", target, NOTHING, reply, status, **more)

    def gone(self, target, **more):
        return self.get(target, NOT_FOUND, 404, **more)

    def post(self, target, sent=NOTHING, reply=NOTHING, status=201, **more):
        return self.call("POST", target, sent, reply, status, **more)

    def patch(self, target, sent, reply=NOTHING, status=None, **more):
        return self.call("PATCH", target, sent, reply, status or _usual(reply), **more)

    def put(self, target, sent, reply=NOTHING, status=None, **more):
        return self.call("PUT", target, sent, reply, status or _usual(reply), **more)

    def delete(self, target, reply=NOTHING, status=None, **more):
        return self.call("DELETE", target, NOTHING, reply, status or _usual(reply), **more)

    def act(self, target, status=200, **more):
        """A write that no plan can model."""
        return self.post(target, {}, {"ok": True}, status, **more)

    def har(self):
        return json.dumps({"log": {"version": "1.2", "entries": self.entries}}).encode()

    def save(self, folder):
        path = folder / "capture.har"
        path.write_bytes(self.har())
        return path

    def manifest(self, **options):
        return manifest_evidence(parse_capture(self.har()), Options(**options)).normalized_result

    def learned(self, **options):
        return Learned(state_evidence(parse_capture(self.har()), Options(rules="core", **options)))

    def model(self, rules="core", keep=(), **options):
        return learn([parse_capture(self.har(), keep=keep)], Options(rules=rules, **options))

    def twin(self, rules="core", *, replay_only=False, keep=()):
        return rea.Environment(self.model(rules, keep), replay_only=replay_only)


class Learned:
    """The `environment-state` view, indexed."""

    def __init__(self, evidence):
        self.evidence, self.result = evidence, evidence.normalized_result
        self.types = {found["collection_template"]: found for found in self.result["types"]}
        self.entities = {f"{found['collection']}/{found['id']}": found for found in self.result["entities"]}
        self.views = {view["tool"]: view for view in self.result["views"]}
        self.writes = {plan["tool"]: plan for plan in self.result["writes"]}

    def shape(self, tool):
        """The view's shape, or the reason why it is recorded."""
        return self.views[tool].get("reason") or self.views[tool]["shape"]

    def verdict(self, tool):
        plan = self.writes[tool]
        assert plan["served"] is (plan["reason"] is None)
        return plan["reason"] or "served"

    def rules(self, tool):
        return {rule["field"]: rule["rule"] for rule in self.writes[tool]["rules"]}

    def checks(self, tool):
        return self.writes[tool]["checked_record_ordinals"]


def refused(twin, tool, **arguments):
    """The refusal that the call meets, which must leave the state as it was."""
    before = twin.state()
    with pytest.raises(rea.Refusal) as caught:
        twin.call(tool, arguments)
    assert twin.state() == before
    return caught.value


def ids(answer, field="id"):
    return [item[field] for item in answer.body]


def _usual(reply):
    return 204 if reply is NOTHING else 200


def _content(body):
    if body is NOTHING:
        return {"size": 0, "mimeType": "", "text": ""}
    body = body if isinstance(body, Raw) else Raw(json.dumps(body))
    if body.text is None:
        return {"size": 64, "mimeType": body.content_type}
    return {"size": len(body.text), "mimeType": body.content_type, "text": body.text}
