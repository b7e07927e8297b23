import asyncio
import json

import pytest
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute

from ringback.replay.clock import run_virtual
from ringback.replay.exchange import Exchange
from ringback.replay.media_stream import MediaStream
from ringback.replay.twilio import CallRefusedError, dial
from ringback.server import build_app
from ringback.settings import Settings
from ringback.transport.line import HangUp, Key
from ringback.transport.twilio_webhook import APOLOGY

STREAM = '<Connect><Stream url="wss://ringback.invalid/media?token=1"/></Connect>'


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"event": "clear", "streamSid": "MZ1", "sequenceNumber": "1"}, "extra field"),
        ({"event": "media", "streamSid": "MZ1", "media": {"payload": "////", "track": "outbound"}}, "extra field"),
        ({"event": "clear"}, "streamSid"),
        ({"event": "mark", "streamSid": "MZ2", "mark": {"name": "a"}}, "streamSid"),
        ({"event": "mark", "streamSid": "MZ1", "mark": {"name": 1}}, "not a whole"),
        ({"event": "sound_cue", "streamSid": "MZ1"}, "not a whole"),
        ({"event": "media", "streamSid": "MZ1", "media": {"payload": "UklGRgAA"}}, "bare μ-law"),
        ({"event": "media", "streamSid": "MZ1", "media": {"payload": ""}}, "bare μ-law"),
        ({"event": "media", "streamSid": "MZ1", "media": {"payload": "a b!"}}, "base64"),
        (b'{"event": "clear", "streamSid": "MZ1"}', "binary"),
    ],
)
def test_a_message_that_twilio_would_drop_is_a_fault_and_does_nothing(message, cause):
    exchange = Exchange()
    MediaStream("CA1", exchange).read(message if isinstance(message, bytes) else json.dumps(message))
    [fault] = exchange.faults
    assert cause in fault
    assert len(exchange.tick()) == 1  # the caller's frame, and no mark
    assert (exchange.clears, exchange.sounds()) == ([], [])


class Listener:
    """A runtime that keeps what is not audio, and ends the call on a key."""

    def __init__(self):
        self.got = []

    async def answer(self, line, info, sinks):
        self.info = info
        while not isinstance(inbound := await line.receive(), HangUp | Key):
            pass
        self.got.append(inbound)
        return {Key("1"): "agent_hung_up", Key("2"): "failed"}.get(inbound, "caller_hung_up")


def call(app, act=lambda phone: None, token="token", **options):
    async def main():
        async with dial(app, token, **options) as phone:
            await phone.wait(0.1)
            act(phone)
            await phone.wait(1)
        assert asyncio.all_tasks() == {asyncio.current_task()}
        return phone

    return run_virtual(main())


def ringback(runtime):
    return build_app(
        runtime, Settings(_env_file=None, TWILIO_AUTH_TOKEN="token", public_url="https://ringback.invalid")
    )


@pytest.mark.parametrize("stop", [True, False])
def test_the_caller_hangs_up_with_or_without_stop(stop):
    runtime = Listener()
    phone = call(ringback(runtime), lambda phone: phone.hang_up(stop=stop), caller="anonymous")
    assert (runtime.got, runtime.info.caller, phone.ended_by) == ([HangUp(dropped=not stop)], "anonymous", "caller")


@pytest.mark.parametrize(("key", "verbs"), [("1", [("Hangup", "")]), ("2", [("Say", APOLOGY), ("Hangup", "")])])
def test_the_action_is_followed_when_the_server_closes(key, verbs):
    phone = call(ringback(Listener()), lambda phone: phone.press(key))
    assert (phone.ended_by, phone.verbs) == ("agent", verbs)


def test_a_wrong_token_is_reported_with_the_servers_reason():
    with pytest.raises(CallRefusedError, match=r"403.*TWILIO_AUTH_TOKEN"):
        call(ringback(Listener()), token="wrong")


def serving(twiml, media_type="text/xml"):
    async def voice(request):
        return Response(f"<Response>{twiml}</Response>", media_type=media_type)

    async def media(socket):
        assert not socket.query_params
        await socket.accept()
        await socket.close()

    return Starlette(routes=[Route("/voice", voice, methods=["POST"]), WebSocketRoute("/media", media)])


def test_without_an_action_the_next_verbs_run_and_the_query_is_stripped():
    phone = call(serving(f"<Say>Hi</Say>{STREAM}<Say>Bye</Say><Hangup/><Say>Never</Say>"))
    assert phone.verbs == [("Say", "Hi"), ("Say", "Bye"), ("Hangup", "")]


@pytest.mark.parametrize(
    ("app", "cause"),
    [
        (serving(STREAM, "text/plain"), "read the answer aloud"),
        (serving("<Connect>"), "not answer with TwiML"),
        (serving(STREAM.replace("Connect", "Start")), "no <Connect>"),
        (serving(STREAM.replace("wss", "ws")), "wss://"),
        (serving(STREAM.replace("media", "nowhere")), "refused the upgrade"),
        (serving(STREAM.replace("/>", f'><Parameter name="a" value="{"x" * 499}"/></Stream>')), "under 500"),
    ],
)
def test_twiml_that_twilio_could_not_follow_is_refused(app, cause):
    with pytest.raises(CallRefusedError, match=cause):
        call(app)
