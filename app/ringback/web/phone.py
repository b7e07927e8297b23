"""The routes that Twilio calls: `/voice`, then the `/media` socket, then `/after`."""

import asyncio
import logging
import time
from contextlib import suppress
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ringback.settings import Settings
from ringback.transport import twilio_webhook as webhook
from ringback.transport.line import CallInfo
from ringback.transport.stream_token import StreamTokens
from ringback.transport.twilio_line import TwilioLine, wait_for_start
from ringback.web.incoming import public_roots, read_body, route_with_query
from ringback.web.service import Service

log = logging.getLogger(__name__)

REMEMBERED_ENDINGS = 1000  # `/after` follows its socket within seconds, so this is far more than are ever awaited
_CLOSE_DEADLINE_S = 5.0  # a dead peer never answers the closing handshake
_NORMAL, _REFUSED = 1000, 1008  # WebSocket close codes


class Phone:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._service, self._public_url = service, settings.public_url
        self._auth_token = settings.twilio_auth_token.get_secret_value() if settings.twilio_auth_token else ""
        self._tokens = StreamTokens(self._auth_token)
        self._ended_well: dict[str, None] = {}  # CallSids, oldest first

    def routes(self) -> list[BaseRoute]:
        # A stray slash in Twilio's console is served too, since a redirect would lose the fields.
        return [
            *(Route(path, self._voice, methods=["GET", "POST"]) for path in ("/voice", "/voice/")),
            *(WebSocketRoute(path, self._media) for path in ("/media", "/media/")),
            Route("/after", self._after, methods=["GET", "POST"]),
        ]

    async def _voice(self, request: Request) -> Response:
        root, info = await self._authenticate(request)
        if not self._service.ready:
            log.warning("call %s was asked to ring again: the models are not ready", info.call_id)
            return _twiml(webhook.hang_up_twiml(webhook.NOT_READY))
        return _twiml(webhook.connect_twiml(_stream_url(root), f"{root}/after", self._tokens.issue(info, time.time())))

    async def _after(self, request: Request) -> Response:
        _, info = await self._authenticate(request)
        return _twiml(webhook.hang_up_twiml("" if info.call_id in self._ended_well else webhook.APOLOGY))

    async def _authenticate(self, request: Request) -> tuple[str, CallInfo]:
        """The public root that Twilio signed, and the call that it asks about."""
        if not self._auth_token:
            raise _refusal("TWILIO_AUTH_TOKEN is not set, so no request can be shown to come from Twilio.")
        body = await read_body(request) if request.method == "POST" else b""
        form = ImmutableMultiDict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
        signature, route = request.headers.get(webhook.SIGNATURE_HEADER, ""), route_with_query(request)
        roots = public_roots(request, self._public_url)
        root = next((root for root in roots if webhook.is_signed(self._auth_token, signature, root + route, form)), "")
        if not root:
            raise _refusal(_why_unsigned(request, roots[0] + route.partition("?")[0]))
        info = webhook.call_info(form if request.method == "POST" else request.query_params)
        if info is None:
            raise HTTPException(400, "CallSid is missing or malformed.")
        return root, info

    async def _media(self, socket: WebSocket) -> None:
        signature = socket.headers.get(webhook.SIGNATURE_HEADER, "")
        urls = [_stream_url(root) for root in public_roots(socket, self._public_url)]
        if not self._auth_token or not any(webhook.is_signed_upgrade(self._auth_token, signature, u) for u in urls):
            return await _refuse_stream(socket, f"it is not signed with TWILIO_AUTH_TOKEN for {urls[0]!r}")
        if not self._service.ready:
            return await _refuse_stream(socket, "the models are not ready")
        await socket.accept()
        text = _TextFrames(socket)
        start = await wait_for_start(text)
        if start is None:
            return await _refuse_stream(socket, "it never sent `start`")
        info = self._tokens.redeem(start.token, start.call_sid, time.time())
        if info is None:
            return await _refuse_stream(socket, "its token is missing, expired, already used or another call's")
        await self._answer(TwilioLine(text, start.stream_sid), info)
        return await _close(socket, _NORMAL)

    async def _answer(self, line: TwilioLine, info: CallInfo) -> None:
        """Run the call, and note how it ended before the socket closes and Twilio asks `/after`."""
        self._ended_well.pop(info.call_id, None)
        try:
            async with line:
                reason = (await self._service.answer(line, info)).reason
        except Exception:
            log.exception("call %s failed", info.call_id)
            return
        if reason in {"agent_hung_up", "caller_hung_up"}:
            self._ended_well[info.call_id] = None
            if len(self._ended_well) > REMEMBERED_ENDINGS:
                del self._ended_well[next(iter(self._ended_well))]


def install(service: Service, settings: Settings) -> list[BaseRoute]:
    return Phone(service, settings).routes()


class _TextFrames:
    """Starlette's own `receive_text` fails on a binary frame, which would end the call."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket

    async def receive_text(self) -> str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise ConnectionError
        return message.get("text") or ""

    async def send_text(self, text: str) -> None:
        await self._socket.send_text(text)


def _stream_url(root: str) -> str:
    return f"wss://{root.partition('://')[2]}/media"


def _twiml(xml: str) -> Response:
    return Response(xml, media_type="text/xml")


def _why_unsigned(request: Request, url: str) -> str:
    if webhook.SIGNATURE_HEADER not in request.headers:
        return "There is no X-Twilio-Signature header. Only Twilio may call this route."
    if webhook.SHARED_KEY_HEADER in request.headers:
        return "This was signed with a shared key. Have Twilio sign this webhook with the account's auth token."
    return f"The signature does not match {url!r}. Check TWILIO_AUTH_TOKEN and RINGBACK_PUBLIC_URL."


def _refusal(reason: str) -> HTTPException:
    log.warning("refused a webhook: %s", reason)
    return HTTPException(403, reason)


async def _refuse_stream(socket: WebSocket, reason: str) -> None:
    log.warning("refused a stream: %s", reason)
    await _close(socket, _REFUSED)


async def _close(socket: WebSocket, code: int) -> None:
    with suppress(Exception):  # each ASGI server has its own way to say that the peer closed first
        async with asyncio.timeout(_CLOSE_DEADLINE_S):
            await socket.close(code)
