"""How calls end, as the caller and the log see it."""

import logging

import pytest

from rig import Model, agent, use, virtual
from web.whole import serving

GOODBYE = "Thank you for calling us today, and have a very good day."


def complaints(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("marks", ["returned", "withheld"])
@virtual
async def test_the_line_is_closed_soon_after_the_goodbye_and_never_before(marks):
    async with serving(agent(), Model([GOODBYE, use("end_call")])) as server, server.dial() as phone:
        if marks == "withheld":
            phone.mark = lambda name: None
        await phone.wait(4)
        phone.say(server.tones.speech("bye."))
        await phone.wait(60)
    began, ended = phone.sounds()[-1]
    assert (phone.ended_by, phone.verbs, server.of("receipt")[-1].heard) == ("agent", [("Hangup", "")], GOODBYE)
    assert ended - began > 3.9
    assert phone.now - ended < 3


@pytest.mark.parametrize("stop", [True, False], ids=["hung up", "dropped"])
@virtual
async def test_a_caller_who_leaves_at_any_stage_leaves_no_error_task_or_place(stop, caplog):
    async with serving(agent(greeting=""), Model("We open at nine on most days.")) as server:
        for number in range(25):  # more than a server admits at once
            async with server.dial(f"CA{number}") as phone:
                phone.say(server.tones.speech("hours."))
                await phone.wait(0.1 + number * 0.1)
                phone.hang_up(stop=stop)
    assert phone.sounds()
    endings = [event.reason for event in server.events if event.type == "call_ended"]
    assert (endings, complaints(caplog)) == (["caller_hung_up" if stop else "line_dropped"] * 25, [])


@virtual
async def test_a_transferred_call_is_left_to_twilio(caplog):
    async with serving(agent(transfers={"desk": "+15005550007"}), None) as server, server.dial() as phone:
        await phone.wait(2)
        phone.press("0")
        await phone.wait(60)
    assert (phone.verbs, complaints(caplog)) == ([("Dial", "+15005550007"), ("Hangup", "")], [])
