"""The application's own routes, so that its real clients work unchanged."""

import json
import re
from urllib.parse import quote

from rea.engine.answers import Answer
from rea.errors import Refusal
from rea.serve.conditions import PRECONDITION_FAILED, RouteCall, answer_call
from rea.serve.episode_paths import EPISODE_PREFIX, IN_EPISODE, EpisodePaths, in_header, without_episode
from rea.serve.episodes import Episodes
from rea.serve.links import RecordedLinks
from rea.serve.messages import Headers, Rejected, Reply, Request, error_reply
from rea.values import exact

EPISODE_HEADER = b"rea-episode"
REFUSED: Headers = ((b"rea-source", b"refused"),)

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PRINTABLE = "".join(map(chr, range(32, 127)))
_JSON_TYPE = re.compile(r"[^;]*(/|\+|/x-)json\s*(;|$)", re.IGNORECASE)
_OTHER_CHARSET = re.compile(r"charset=(?!\"?utf-?8)[^;]*", re.IGNORECASE)


class RestRoutes:
    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes
        self._links = RecordedLinks(episodes.root.model)
        self._paths = EpisodePaths(episodes.root.model)

    async def reply(self, request: Request) -> Reply:
        content, origin = await request.body(), request.origin
        _as_text(content, "body")  # A form too: what cannot be read must not be stored.
        id, prefix, target = _addressed(request)
        environment = self._episodes.root if id is None else self._episodes.use(id.decode("latin-1"))
        base = origin.encode() if id is None else origin.encode() + EPISODE_PREFIX + id
        call = RouteCall(
            request.scope["method"],
            _as_text(self._links.from_twin(without_episode(target), origin), "URL"),
            content and self._links.from_twin(without_episode(content), origin),
            request.headers.get(b"content-type", b"").decode("latin-1"),
            request.listed(b"if-match"),
            request.listed(b"if-none-match"),
        )
        try:
            return self._as_reply(answer_call(environment, call), base, prefix)
        except Refusal as refusal:
            status = 412 if refusal.code == PRECONDITION_FAILED else 400 if refusal.malformed else 501
            refused = error_reply(status, refusal, REFUSED)
            return Reply(refused.status, self._links.to_twin(refused.body, base), refused.headers)

    def _as_reply(self, answer: Answer, base: bytes, prefix: bytes) -> Reply:
        if not 200 <= answer.status <= 599:
            raise Refusal(f"the recorded answer has the status {answer.status}, which cannot be replayed")
        headers = [(b"rea-source", answer.state["source"].encode())]
        for name in ("unknown", "assumed"):
            if name in answer.state:
                headers.append((f"rea-{name}".encode(), json.dumps(answer.state[name]).encode()))
        for name, text in answer.headers.items():
            if name == "set-cookie":
                headers += [(b"set-cookie", _header_value(line)) for line in text.splitlines()]
            elif _HEADER_NAME.fullmatch(name):
                value = self._links.to_twin(_header_value(text), base)
                headers.append((name.encode(), in_header(name, value, prefix) if prefix else value))
        body = b""
        if answer.content_type and answer.status not in (204, 304):
            content_type = _OTHER_CHARSET.sub("charset=utf-8", answer.content_type)
            headers.append((b"content-type", _header_value(content_type)))
            is_text = type(answer.body) is str and not _JSON_TYPE.match(answer.content_type)
            body = self._links.to_twin(answer.body.encode() if is_text else exact.encode(answer.body), base)
            if prefix and not is_text:
                body = self._paths.in_json(body, prefix)
        return Reply(answer.status, body, tuple(headers))


def _addressed(request: Request) -> tuple[bytes | None, bytes, bytes]:
    """The episode's id, the prefix that names it in the path, and the application's own path and query."""
    path, query = request.scope["raw_path"], request.scope["query_string"]
    id, prefix = request.headers.get(EPISODE_HEADER), b""
    if found := IN_EPISODE.match(path):
        if id not in (None, found[2]):
            raise Rejected(400, "two_episodes", "the URL names one episode, and `Rea-Episode` another")
        id, prefix, path = found[2], found[1], path[found.end() :] or b"/"
    return id, prefix, path + b"?" + query if query else path


def _header_value(text: str) -> bytes:
    return quote(text.strip(), _PRINTABLE).encode()


def _as_text(data: bytes, what: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Rejected(400, "invalid_text", f"the request's {what} is not UTF-8") from None
