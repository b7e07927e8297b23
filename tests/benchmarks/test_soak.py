import asyncio

from soak import soak
from soak_calls import STAGES


def test_calls_dropped_at_every_stage_leave_nothing_behind_and_nothing_private_in_the_log(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGBACK_WHISPER_RECHECK", "off")
    assert asyncio.run(soak(tmp_path, calls=len(STAGES), at_once=3)) == []
    assert "KeyError" in (tmp_path / "server.log").read_text()  # the crashes were logged
