"""The operator's routes, under `/api`."""

import asyncio
from collections.abc import Sequence

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from ringback.errors import explain
from ringback.settings import Settings, Verbosity
from ringback.web.guard import error_response, operator_only
from ringback.web.incoming import read_body
from ringback.web.service import Service

MOST_CALLS = 1000  # in one answer: about 200 kB
_NO_STORE = "The store is not open: see /readyz."


class _Level(BaseModel):
    level: Verbosity


class Operator:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._service, self._settings = service, settings

    def mount(self) -> Mount:
        routes = [
            Route("/verbosity", self._verbosity, methods=["GET", "POST"]),
            Route("/calls", self._calls),
            Route("/calls/{call_id}/events", self._events),
        ]
        return Mount("/api", routes=routes, middleware=operator_only(self._settings))

    async def _verbosity(self, request: Request) -> Response:
        if request.method == "POST":
            try:
                self._service.runtime.verbosity = _Level.model_validate_json(await read_body(request)).level
            except ValidationError as error:
                return error_response(400, explain(error))
        return JSONResponse({"verbosity": self._service.runtime.verbosity})

    async def _calls(self, request: Request) -> Response:
        if not (store := self._service.store):
            return error_response(503, _NO_STORE)
        limit = request.query_params.get("limit", "50")
        if not (limit.isdecimal() and len(limit) <= len(str(MOST_CALLS)) and 1 <= int(limit) <= MOST_CALLS):
            return error_response(400, f"limit should be a number from 1 to {MOST_CALLS}.")
        return await asyncio.to_thread(lambda: _listing("calls", store.recent(int(limit))))

    async def _events(self, request: Request) -> Response:
        if not (store := self._service.store):
            return error_response(503, _NO_STORE)
        events = await asyncio.to_thread(store.events_of, request.path_params["call_id"])
        return (
            await asyncio.to_thread(_listing, "events", events)
            if events
            else error_response(404, "There is no such call.")
        )


def _listing(name: str, records: Sequence[BaseModel]) -> Response:
    return JSONResponse({name: [record.model_dump(mode="json") for record in records]})


def install(service: Service, settings: Settings) -> list[BaseRoute]:
    return [Operator(service, settings).mount()]
