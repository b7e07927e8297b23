"""The browser phone and the call inspector."""

from starlette.routing import BaseRoute

from ringback.settings import Settings
from ringback.web.service import Service


def install(service: Service, settings: Settings) -> list[BaseRoute]:
    return []
