"""The operator's routes, under `/api`."""

import asyncio
import hmac
from collections.abc import Sequence

from pydantic import BaseModel, ValidationError
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ringback.errors import explain
from ringback.settings import Settings, Verbosity
from ringback.web.incoming import read_body
from ringback.web.service import Service

MOST_CALLS = 1000  # in one answer: about 200 kB
_NO_STORE = "The store is not open: see /readyz."


class _Level(BaseModel):
    level: Verbosity


class Operator:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._service = service
        self._token = settings.operator_token.get_secret_value() if settings.operator_token else ""

    def mount(self) -> Mount:
        routes = [
            Route("/verbosity", self._verbosity, methods=["GET", "POST"]),
            Route("/calls", self._calls),
            Route("/calls/{call_id}/events", self._events),
        ]
        return Mount("/api", routes=routes, middleware=[Middleware(self._guard)])

    def _guard(self, app: ASGIApp) -> ASGIApp:
        """Loopback gets no pass, since a tunnel's traffic arrives from there."""

        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
            await (refusal or app)(scope, receive, send)

        return guarded

    def _refusal(self, headers: Headers) -> Response | None:
        if not self._token:
            return _error(403, "Operator routes are off because RINGBACK_OPERATOR_TOKEN is not set.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), self._token.encode()):
            return None
        refusal = _error(401, "Send RINGBACK_OPERATOR_TOKEN as 'Authorization: Bearer TOKEN'.")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal

    async def _verbosity(self, request: Request) -> Response:
        if request.method == "POST":
            try:
                self._service.runtime.verbosity = _Level.model_validate_json(await read_body(request)).level
            except ValidationError as error:
                return _error(400, explain(error))
        return JSONResponse({"verbosity": self._service.runtime.verbosity})

    async def _calls(self, request: Request) -> Response:
        if not (store := self._service.store):
            return _error(503, _NO_STORE)
        limit = request.query_params.get("limit", "50")
        if not (limit.isdecimal() and len(limit) <= len(str(MOST_CALLS)) and 1 <= int(limit) <= MOST_CALLS):
            return _error(400, f"limit should be a number from 1 to {MOST_CALLS}.")
        return await asyncio.to_thread(lambda: _listing("calls", store.recent(int(limit))))

    async def _events(self, request: Request) -> Response:
        if not (store := self._service.store):
            return _error(503, _NO_STORE)
        events = await asyncio.to_thread(store.events_of, request.path_params["call_id"])
        return await asyncio.to_thread(_listing, "events", events) if events else _error(404, "There is no such call.")


def _listing(name: str, records: Sequence[BaseModel]) -> Response:
    return JSONResponse({name: [record.model_dump(mode="json") for record in records]})


def _error(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)
