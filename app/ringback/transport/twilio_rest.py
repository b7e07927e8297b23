"""Twilio's REST API, through its SDK's async client."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ringback.settings import Settings


class TwilioRest:
    async def send_sms(self, to: str, sender: str, body: str) -> None:
        """Raises `ToolError` if it surely was not sent, and `TimeoutError` if that is unknown."""
        raise NotImplementedError


@asynccontextmanager
async def open_twilio(settings: Settings) -> AsyncIterator[TwilioRest]:
    yield TwilioRest()
