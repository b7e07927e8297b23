"""An outside agent that takes Ringback's calls over MCP. Put your own model in `reply`.

Start the server with `--agent examples/external.yaml`, set the same RINGBACK_OPERATOR_TOKEN here, and run:

    python examples/mcp_agent.py http://127.0.0.1:8000/mcp
"""

import asyncio
import os
import sys
from contextlib import suppress
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class RefusedError(Exception):
    """The tool did nothing. Most often the caller has just hung up."""


async def use(client: Client, tool: str, **arguments: Any) -> Any:
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RefusedError(result.content[0].text)
    return result.structured_content


def reply(kind: str, words: str) -> tuple[str, dict[str, str]]:
    """The tool to use, and its arguments."""
    if kind == "dictation":
        return "voice_speak", {"text": f"I have written down: {words}"}
    if "bye" in words.lower():
        return "end_call", {"text": "Thanks for calling. Goodbye."}
    if "note" in words.lower():
        return "voice_mode", {"mode": "dictation"}
    return "voice_speak", {"text": f"You said: {words} You can ask me to take a note, or say goodbye."}


async def take_call(client: Client, call_id: str) -> None:
    while (news := await use(client, "wait_for_speech", call_id=call_id))["active"]:
        for item in news["items"]:
            print(item["text"])
            if item["kind"] in ("utterance", "dictation"):
                tool, arguments = reply(item["kind"], item["text"].partition("]: ")[2])
                try:
                    print(f"  {tool}: {await use(client, tool, call_id=call_id, **arguments)}")
                except RefusedError as refusal:
                    print(f"  {refusal}")
    print((await use(client, "call_results", call_id=call_id, format="markdown"))["result"])


async def serve(url: str, token: str) -> None:
    taken: dict[str, asyncio.Task[None]] = {}
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=300) as http,  # voice_speak lasts as long as its speech
        Client(streamable_http_client(url, http_client=http)) as client,
        asyncio.TaskGroup() as group,
    ):
        print("Waiting for calls.")
        while True:
            # A short wait, since a call that comes back from a transfer has an id that is being ignored.
            if call := (await use(client, "wait_for_call", ignore=list(taken), timeout=2))["call"]:
                work = take_call(client, call["id"]) if call["brain"] == "external" else asyncio.sleep(60)
                taken[call["id"]] = group.create_task(work)
            taken = {call_id: task for call_id, task in taken.items() if not task.done()}


if __name__ == "__main__":
    if not (operator_token := os.environ.get("RINGBACK_OPERATOR_TOKEN")):
        sys.exit("Set RINGBACK_OPERATOR_TOKEN to the server's.")
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8000/mcp", operator_token))
