"""The live application behind a twin's tools. Calls are given with the twin's ids, and sent with its own."""

from rea.compare.calls import Call
from rea.engine.answers import Answer
from rea.engine.arguments import Signatures
from rea.explore.client import Client
from rea.explore.trials.identities import Disagreement, Identities
from rea.rules.layouts import PLAIN
from rea.tasks.generation.stage import Stage
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class Application:
    def __init__(self, client: Client, stage: Stage) -> None:
        self._client, self._model = client, stage.twin.model
        self._signatures = Signatures(self._model)
        self.identities = Identities(stage)

    def request_for(self, name: str, arguments: JsonObject) -> Call:
        tool = self._model.tool[name]
        call = self._signatures.from_arguments(tool, self.identities.translated(tool, arguments))
        if call.body is ABSENT:
            return Call(tool.method, call.path, call.query)
        return Call(tool.method, call.path, call.query, exact.encode(call.body).decode(), "application/json")

    def answer(self, name: str, arguments: Json) -> Answer:
        """Raises `Disagreement` for a call that cannot be made."""
        is_read = not self._model.tool[name].changes_state
        reply = self._client.send(self.request_for(name, arguments), is_read=is_read)
        if reply is None:
            raise Disagreement(f"{name} was not sent: it concerns a credential, or was turned away with 429")
        headers = {header.lower(): text for header, text in reply.traffic.response.headers}
        return Answer(reply.traffic.status, "", headers, None if reply.json is ABSENT else reply.json, {}, {})

    def inside(self, name: str, answer: Answer, pointer: str) -> Json:
        """What a tool's answer, the twin's or the application's, has at a place of its plain arrangement."""
        return pointers.get(self._model.reply_layouts.get(name, PLAIN).plain(answer.body), pointer)
