"""The web app."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from starlette.applications import Starlette

from ringback.events import Sink
from ringback.settings import Settings
from ringback.web.phone import Phone
from ringback.web.service import Service

if TYPE_CHECKING:
    from ringback.runtime import Runtime


def build_app(runtime: "Runtime", settings: Settings, sinks: Sequence[Sink] = ()) -> Starlette:
    """The routes around a runtime that is already entered, with no store and no threads, as replay needs."""
    return Starlette(routes=Phone(Service(runtime, sinks), settings).routes())
