"""The operator's token."""

import hmac

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ringback.settings import Settings


def is_operator(given: str, settings: Settings) -> bool:
    token = settings.operator_token.get_secret_value() if settings.operator_token else ""
    return bool(token) and hmac.compare_digest(given.strip().encode("latin-1", "replace"), token.encode())


def operator_only(settings: Settings) -> list[Middleware]:
    """For an HTTP route or a mount. Loopback gets no pass, since a tunnel's traffic arrives from there."""

    def guard(app: ASGIApp) -> ASGIApp:
        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            refusal = _refusal(Headers(scope=scope), settings) if scope["type"] == "http" else None
            await (refusal or app)(scope, receive, send)

        return guarded

    return [Middleware(guard)]


def error_response(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)


def _refusal(headers: Headers, settings: Settings) -> Response | None:
    if not settings.operator_token:
        return error_response(403, "Operator routes are off because RINGBACK_OPERATOR_TOKEN is not set.")
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and is_operator(given, settings):
        return None
    refusal = error_response(401, "Send RINGBACK_OPERATOR_TOKEN as 'Authorization: Bearer TOKEN'.")
    refusal.headers["WWW-Authenticate"] = "Bearer"
    return refusal
