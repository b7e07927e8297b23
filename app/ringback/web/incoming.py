"""What routes need from a request: a body of bounded size, and the address that its sender used."""

import asyncio
import re

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request

MAX_BODY = 64 * 1024  # a Twilio webhook is a few kilobytes at most
_BODY_DEADLINE_S = 10.0  # Twilio itself gives up after 15 s
_FORWARDED_HOST = re.compile(r'\bhost="?([^";]+)', re.IGNORECASE)


async def read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_DEADLINE_S):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY:
                    raise HTTPException(413, f"The body is over {MAX_BODY} bytes.")
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The body never arrived.") from None
    return bytes(body)


def public_roots(connection: HTTPConnection, public_url: str | None) -> list[str]:
    """Where the outside world may know this app to be, likeliest first.

    Anyone can set the forwarded headers, so trust a root only once a signature over it has been checked.
    """
    mount = _mount(connection)
    if public_url:
        host_and_path = public_url.partition("://")[2]
        return [public_url if host_and_path.endswith(mount) else public_url + mount]

    def header(name: str) -> str:
        return connection.headers.get(name, "").partition(",")[0].strip()  # the first proxy's is the public one

    forwarded = _FORWARDED_HOST.search(header("forwarded"))
    host = header("x-forwarded-host") or (forwarded[1] if forwarded else header("host"))
    prefix = header("x-forwarded-prefix").rstrip("/")
    path = mount if mount.startswith(prefix) else prefix + mount
    # Not every proxy that ends TLS says so, and the signature tells which scheme it was.
    return [f"{scheme}://{host}{path}" for scheme in ("https", "http")]


def route_with_query(connection: HTTPConnection) -> str:
    """The rest of the address after the app's root, with the query exactly as it was sent."""
    route: str = connection.scope["path"].removeprefix(_mount(connection))
    query = connection.scope["query_string"].decode("latin-1")
    return f"{route}?{query}" if query else route


def _mount(connection: HTTPConnection) -> str:
    return str(connection.scope.get("root_path", "")).rstrip("/")
