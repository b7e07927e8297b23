"""Reaches a live call, whichever server has it."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ringback.runtime import Runtime


class NotLiveError(Exception):
    """The call has ended, or never was."""


class Switchboard:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime

    async def live(self) -> list[dict[str, Any]]:
        """`Call.describe()` of each, oldest first."""
        return [call.describe() for call in self._runtime.calls.values()]

    async def command(self, call_id: str, name: str, arguments: dict[str, Any]) -> Any:
        """As `Call.command`. Raises `NotLiveError` or `ToolError`."""
        if not (call := self._runtime.calls.get(call_id)):
            raise NotLiveError(f"call {call_id[:64]!r} is not live")
        return await call.command(name, arguments)
