"""The application's own routes, so that its real clients work unchanged."""

import re
from urllib.parse import quote

from rea.engine.answers import Answer
from rea.errors import Refusal
from rea.serve.episodes import Episodes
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
        # Its default port may be written out, and a longer port or name is another origin.
        origin = episodes.root.model.origin
        self._recorded_origin = re.compile(rf"(?<![^<\s,]){re.escape(origin)}(?::80|:443)?(?![\w.:@-])")

    async def reply(self, request: Request) -> Reply:
        target, content = _target_of(request), await request.body()
        _as_text(content, "body")  # A form too: what cannot be read must not be stored.
        id = request.headers.get(EPISODE_HEADER)
        environment = self._episodes.root if id is None else self._episodes.use(id.decode("latin-1"))
        content_type = request.headers.get(b"content-type", b"").decode("latin-1")
        try:
            answer = environment.answer_request(request.scope["method"], target, content, content_type)
            return self._as_reply(answer, request.origin)
        except Refusal as refusal:
            return error_reply(400 if refusal.malformed else 501, refusal, REFUSED)

    def _as_reply(self, answer: Answer, base: str) -> Reply:
        if not 200 <= answer.status <= 599:
            raise Refusal(f"the recorded answer has the status {answer.status}, which cannot be replayed")
        # A client that follows a link to the next page must stay with the twin.
        headers = {
            name: self._recorded_origin.sub(base, value)
            for name, value in answer.headers.items()
            if _HEADER_NAME.fullmatch(name)
        }
        headers["rea-source"] = answer.state["source"]
        body = b""
        if answer.content_type and answer.status not in (204, 304):
            headers["content-type"] = _OTHER_CHARSET.sub("charset=utf-8", answer.content_type)
            is_text = type(answer.body) is str and not _JSON_TYPE.match(answer.content_type)
            body = answer.body.encode() if is_text else exact.encode(answer.body)
        encoded = (
            (name.encode(), quote(value.strip(), _PRINTABLE).encode()) for name, value in headers.items()
        )
        return Reply(answer.status, body, tuple(encoded))


def _target_of(request: Request) -> str:
    path, query = request.scope["raw_path"], request.scope["query_string"]
    return _as_text(path + b"?" + query if query else path, "URL")


def _as_text(data: bytes, what: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Rejected(400, "invalid_text", f"the request's {what} is not UTF-8") from None
