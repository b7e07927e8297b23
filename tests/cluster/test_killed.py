import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cluster.server import PUBLIC, TOKEN, Server
from ringback.replay.site import CallRefusedError
from ringback.replay.twilio import dial
from waiting import real, soon


@pytest.fixture
def webhook():
    """The settings that name it, and the calls that it has been told of."""
    told = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            told.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["data"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.serve_forever).start()
        url = f"http://127.0.0.1:{receiver.server_port}/"
        yield {"RINGBACK_WEBHOOK_URL": url, "RINGBACK_WEBHOOK_SECRET": "whsec_" + "c2VjcmV0" * 4}, told
        receiver.shutdown()


async def killed_in_a_call(server):
    """The call's id. Its second turn was the last to finish."""
    with pytest.raises(CallRefusedError, match="can't reach"):  # Twilio asks the dead server what to do next
        async with dial(server.url, TOKEN, public_url=PUBLIC) as phone:
            await soon(lambda: any(event.type == "receipt" for event in server.logged(phone.call_sid)))
            await server.command(phone.call_sid, "voice_speak", text="Last words.")

            async def saved():
                return [event["type"] for event in await server.events(phone.call_sid)].count("receipt") == 2

            await soon(saved)
            server.close()
            await phone.until(lambda: phone.ended_by)
    return phone.call_sid


async def assert_cut_off(server, call_id, told):
    await soon(lambda: told)
    events = await server.events(call_id)
    assert [event["heard"] for event in events if event["type"] == "receipt"] == ["Hello.", "Last words."]
    assert [event["reason"] for event in events if event["type"] == "call_ended"] == ["cut_off"]
    assert [(call["id"], call["end_reason"]) for call in told] == [(call_id, "cut_off")]


@real
async def test_a_restarted_server_marks_its_calls_as_cut_off(tmp_path, webhook):
    settings, told = webhook
    with closing(Server(tmp_path / "data", **settings)) as server:
        await soon(server.ready)
        call_id = await killed_in_a_call(server)
    with closing(Server(tmp_path / "data", **settings)) as server:
        await soon(server.ready)
        assert server.logged(call_id)[-1].reason == "cut_off"
        await assert_cut_off(server, call_id, told)


@real
async def test_another_server_marks_a_dead_ones_calls_and_not_its_own(tmp_path, postgres_url, webhook):
    settings, told = webhook
    with (
        closing(Server(tmp_path / "a", postgres_url)) as doomed,
        closing(Server(tmp_path / "b", postgres_url, SILENCE_S="4", **settings)) as survivor,
    ):
        await soon(doomed.ready)
        await soon(survivor.ready)
        async with dial(survivor.url, TOKEN, public_url=PUBLIC) as bystander:
            call_id = await killed_in_a_call(doomed)
            await assert_cut_off(survivor, call_id, told)
            live = (await survivor.request("GET", "/api/live")).json()["calls"]
            assert [call["id"] for call in live] == [bystander.call_sid]
            assert (await survivor.command(call_id, "voice_status")).status_code == 404
