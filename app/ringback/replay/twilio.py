"""A call as Twilio places it: the signed webhook, its TwiML, the media stream, and the TwiML after that."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import httpx
from starlette.types import ASGIApp
from twilio.request_validator import RequestValidator
from websockets.exceptions import ConnectionClosed, WebSocketException

from ringback.errors import RingbackError
from ringback.replay.exchange import Conditions
from ringback.replay.media_stream import ACCOUNT_SID, MediaStream
from ringback.replay.phone import Phone
from ringback.replay.sockets import Socket, asgi_socket, network_socket

CALLER, DIALLED = "+15005550001", "+15005550006"  # from Twilio's range for tests
IN_PROCESS_URL = "https://ringback.invalid"
_WEBHOOK_DEADLINE_S = 15.0  # Twilio's own
_LONGEST_PARAMETER = 500  # Twilio's limit on a name plus its value
_LAST_VERBS = frozenset({"Hangup", "Reject", "Dial", "Redirect"})  # the simulator follows a call no further


class CallRefusedError(RingbackError):
    """Twilio would not have got as far as the stream, or could not have gone on after it."""


@asynccontextmanager
async def dial(
    server: str | ASGIApp,
    auth_token: str,
    *,
    public_url: str | None = None,
    conditions: Conditions | None = None,
    caller: str = CALLER,
    dialled: str = DIALLED,
    call_sid: str | None = None,
) -> AsyncIterator[Phone]:
    """Phone a server, by its address or as an ASGI app, and hang up on leaving.

    Requests are signed for `public_url`, as if a proxy stood there, but only ever go to `server`.
    """
    phone = Phone(call_sid or "CA" + secrets.token_hex(16), conditions)
    fields = {
        "AccountSid": ACCOUNT_SID, "ApiVersion": "2010-04-01", "CallSid": phone.call_sid, "Direction": "inbound",
        "From": caller, "FromCity": "", "To": dialled,
    }  # fmt: skip
    transport = None if isinstance(server, str) else httpx.ASGITransport(server)
    async with httpx.AsyncClient(transport=transport, timeout=_WEBHOOK_DEADLINE_S, trust_env=False) as http:
        site = _Site(server, public_url, auth_token, http)
        verbs = iter(await site.twiml("voice", {**fields, "CallStatus": "ringing"}))
        connect = _run_verbs(verbs, phone)
        if connect is None:
            raise CallRefusedError(f"the webhook's TwiML has no <Connect><Stream>, only {phone.verbs}")
        async with _stream(site, connect, phone):
            yield phone
        if phone.ended_by == "agent":
            if action := connect.get("action"):
                verbs = iter(await site.twiml(action, {**fields, "CallStatus": "in-progress"}))
            if _run_verbs(verbs, phone) is not None:
                phone.verbs.append(("Connect", ""))


class _Site:
    """A server, as seen through its public address."""

    def __init__(self, server: str | ASGIApp, public_url: str | None, auth_token: str, http: httpx.AsyncClient) -> None:
        self._app = None if isinstance(server, str) else server
        self._root = _root(server if isinstance(server, str) else public_url or IN_PROCESS_URL)
        self._public = _root(public_url or self._root)
        self._signer, self._http = RequestValidator(auth_token), http

    async def twiml(self, address: str, fields: dict[str, str]) -> Element:
        url = urljoin(f"{self._public}/", address)
        local = self._local(url) + (f"?{query}" if (query := urlsplit(url).query) else "")
        try:
            reply = await self._http.post(local, data=fields, headers=self._signed(url, fields))
        except httpx.HTTPError as error:
            raise CallRefusedError(f"can't reach {local}: {error!r}. Is the server running?") from error
        if not reply.is_success:
            raise CallRefusedError(f"{local} answered {reply.status_code}: {reply.text[:300]!r}")
        if reply.headers.get("content-type", "").partition(";")[0] not in {"text/xml", "application/xml"}:
            raise CallRefusedError(f"{local} did not answer as text/xml, so Twilio would read the answer aloud")
        with suppress(ElementTree.ParseError):
            if (root := ElementTree.fromstring(reply.content)).tag == "Response":
                return root
        raise CallRefusedError(f"{local} did not answer with TwiML: {reply.text[:300]!r}")

    def socket(self, url: str) -> AbstractAsyncContextManager[Socket]:
        url = url.partition("?")[0]  # Twilio drops the query
        local, headers = "ws" + self._local(url).removeprefix("http"), self._signed(url, {})
        return network_socket(local, headers) if self._app is None else asgi_socket(self._app, local, headers)

    def _local(self, url: str) -> str:
        return self._root + urlsplit(url).path.removeprefix(urlsplit(self._public).path)

    def _signed(self, url: str, fields: dict[str, str]) -> dict[str, str]:
        return {"X-Twilio-Signature": self._signer.compute_signature(url, fields)}


def _root(url: str) -> str:
    with suppress(httpx.InvalidURL):
        if (parsed := httpx.URL(url)).scheme in {"http", "https"} and parsed.host:
            return url.rstrip("/")
    raise RingbackError(f"{url!r} should be a server's address, such as http://127.0.0.1:8000")


def _run_verbs(verbs: Iterator[Element], phone: Phone) -> Element | None:
    """Note each verb up to the next `<Connect>`, and return that."""
    for verb in verbs:
        if verb.tag == "Connect":
            return verb
        phone.verbs.append((verb.tag, "".join(verb.itertext()).strip()))
        if verb.tag in _LAST_VERBS:
            break
    return None


@asynccontextmanager
async def _stream(site: _Site, connect: Element, phone: Phone) -> AsyncIterator[None]:
    element = connect.find("Stream")
    if element is None or not (url := element.get("url", "")).startswith("wss://"):
        raise CallRefusedError("the webhook's <Connect> has no <Stream> with a wss:// address")
    parameters = {item.get("name", ""): item.get("value", "") for item in element.iter("Parameter")}
    if any(len(name + value) >= _LONGEST_PARAMETER for name, value in parameters.items()):
        raise CallRefusedError(f"a <Parameter>'s name and value must be under {_LONGEST_PARAMETER} characters")
    stream = MediaStream(phone.call_sid, phone)

    async def transmit(socket: Socket) -> None:
        with suppress(ConnectionClosed):
            for message in stream.opening(parameters):
                await socket.send(message)
            await phone.run(lambda inbound: socket.send(stream.write(inbound)))
            if phone.ended_by == "caller" and not phone.dropped:
                await socket.send(stream.stop())

    async def receive(socket: Socket) -> None:
        try:
            with suppress(ConnectionClosed):
                while True:
                    stream.read(await socket.recv())
        finally:
            phone.end("agent")

    async with AsyncExitStack() as stack:
        try:
            socket = await stack.enter_async_context(site.socket(url))
        except (OSError, WebSocketException) as error:
            raise CallRefusedError(f"can't open the stream at {url!r}: {error}") from error
        sending = asyncio.create_task(transmit(socket), name="phone-transmit")
        receiving = asyncio.create_task(receive(socket), name="phone-receive")
        try:
            yield
        finally:
            phone.hang_up()
            try:
                await asyncio.wait_for(sending, _WEBHOOK_DEADLINE_S)
            finally:
                receiving.cancel()
                await asyncio.wait([receiving])
