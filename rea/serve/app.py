"""The ASGI application behind both ports."""

import asyncio
import logging

from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.serve import cors
from rea.serve.card import CARD_PATH, DATA_PATH, MCP_PATH, card
from rea.serve.data_plane import DataPlane
from rea.serve.episode_paths import EPISODE_PREFIX
from rea.serve.episodes import Episodes
from rea.serve.guard import Guard
from rea.serve.intake import Intake
from rea.serve.links import host_and_port
from rea.serve.mcp_endpoint import McpEndpoint
from rea.serve.messages import Event, Receive, Rejected, Reply, Request, Send, error_reply, json_reply
from rea.serve.rest import REFUSED, RestRoutes
from rea.serve.settings import Settings
from rea.values import exact

EPISODES_PATH = "/episodes"
_EPISODE_PREFIX = EPISODES_PATH + "/"


class App:
    """The engine is synchronous and runs on the event loop, so each call is atomic without a lock."""

    def __init__(self, root: Environment, settings: Settings, guard: Guard, rest_port: int | None) -> None:
        self._name = settings.name
        self._tools_only = settings.tools_only
        self._guard = guard
        self._rest_port = rest_port
        self._episodes = Episodes(root, most=settings.max_episodes, idle_seconds=settings.idle_seconds)
        self._mcp = McpEndpoint(settings.name)
        self._data = DataPlane(Intake(settings.data_dir, allow_download=settings.allow_download))
        self._rest = RestRoutes(self._episodes)

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        is_rest = scope["server"][1] == self._rest_port
        page = None  # the origin that may read the reply
        try:
            self._guard.check(request)
            page = request.headers.get(b"origin") if is_rest else None
            if page and cors.is_preflight(request):
                reply = cors.preflight(request)
            else:
                reply = await (self._rest.reply(request) if is_rest else self._route(request))
        except Rejected as rejected:
            reply = error_reply(rejected.status, rejected, rejected.headers + (REFUSED if is_rest else ()))
        except asyncio.CancelledError:
            return  # The server is stopping, and has hung up.
        except Exception:
            logging.getLogger("rea").exception("%s %a failed", scope["method"], scope["path"])
            fault = ReaError("this is a fault in rea; the server's log has the details", "internal_error")
            reply = error_reply(500, fault, REFUSED if is_rest else ())
        await (cors.shared_with(page, reply) if page else reply).send(send)

    async def _route(self, request: Request) -> Reply:
        path, environment = request.scope["path"].removesuffix("/"), self._episodes.root
        if self._tools_only and path != MCP_PATH:
            raise Rejected(404, "unknown_route", f"this port serves only {MCP_PATH}")
        if path == EPISODES_PATH:
            return await self._begin_episode(request)
        if path.startswith(_EPISODE_PREFIX):
            id, slash, rest = path.removeprefix(_EPISODE_PREFIX).partition("/")
            path, environment = slash + rest, self._episodes.use(id)
            if not path:
                request.require("DELETE")
                await _expect_no_options(request)
                self._episodes.end(id)
                return Reply(204)
        if path == MCP_PATH:
            return await self._mcp.reply(environment, request)
        if path == DATA_PATH:
            return await self._data.reply(environment, request)
        if path == CARD_PATH:
            request.require("GET")
            return json_reply(200, card(self._name, environment))
        raise Rejected(
            404,
            "unknown_route",
            f"this port serves {MCP_PATH}, {DATA_PATH}, {EPISODES_PATH} and {CARD_PATH}; "
            "the application's own routes are on --rest-port",
        )

    async def _begin_episode(self, request: Request) -> Reply:
        request.require("POST")
        await _expect_no_options(request)
        id = self._episodes.begin()
        begun = {"id": id, "url": request.origin + _EPISODE_PREFIX + id}
        if self._rest_port is not None:
            host, _ = host_and_port(request.origin.removeprefix("http://"))
            begun["rest_url"] = f"http://{host}:{self._rest_port}{EPISODE_PREFIX.decode()}{id}"
        return json_reply(201, begun)


async def _expect_no_options(request: Request) -> None:
    """Whoever sends some expects them to count."""
    try:
        if exact.parse(await request.body() or b"{}") != {}:
            raise BadInput("this route takes no body; load a state with data/add", "unknown_argument")
    except BadInput as error:
        raise Rejected(400, error.code, error.message) from None
