"""Ringback: a self-hosted voice agent for the telephone."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ringback.agent import Agent
    from ringback.errors import RingbackError
    from ringback.server import create_app
    from ringback.think.tools.tool import ToolContext, ToolError

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime reads it once, when it is imported

__all__ = ["Agent", "RingbackError", "ToolContext", "ToolError", "create_app"]

_HOMES = {
    "Agent": "agent",
    "RingbackError": "errors",
    "ToolContext": "think.tools.tool",
    "ToolError": "think.tools.tool",
    "create_app": "server",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that `ringback --help` doesn't wait for the server's libraries."""
    if name not in _HOMES:
        raise AttributeError(f"module 'ringback' has no attribute {name!r}")
    return getattr(import_module(f"ringback.{_HOMES[name]}"), name)
