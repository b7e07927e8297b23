import base64
import json

import numpy as np
import pytest

from ringback.errors import RingbackError
from ringback.replay.clips import read_log
from ringback.replay.fixture import load_fixture


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "steps: Field required"),
        ("steps: [{say: Hi}, {say: Hi, siad: x}]", r"steps 2: unknown key 'siad' \(did you mean 'said'\?\)$"),
        ("steps: [{say: Hi, keys: 1}]", "steps 1: a step should have exactly one of say"),
        ("steps: [{say: Hi, over: 1, after: 1}]", "either over or after"),
        ("steps: [{keys: one}]", "keys: should be digits"),
        ("steps: [{say: Hi, said: '?'}]", "said 1: should have a word"),
        ("steps: [{say: Hi, said: }]", "steps 1: said is empty"),
        ("steps: [{say: Hi}]\nexpect:\n  clear:", "expect: clear is empty"),
        ("steps: [{wait: nan}]", "steps 1, wait"),
        ("steps: {say: Hi}", "steps: should be a list"),
        ("line: {echo: -20}\nsteps: [{say: Hi}]", "line, echo: unknown key"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    path = tmp_path / "call.yaml"
    path.write_text(text)
    with pytest.raises(RingbackError, match=f"call.yaml: .*{message}"):
        load_fixture(path)


def media(ms, track="inbound"):
    payload = base64.b64encode(bytes(160)).decode()
    return {"event": "media", "media": {"track": track, "timestamp": str(ms), "payload": payload}}


def test_a_log_is_placed_by_timestamp_with_its_gaps_and_keys(tmp_path):
    ours = {"event": "media", "media": {"payload": "AAAA"}}
    messages = [media(100), {"event": "dtmf", "dtmf": {"digit": "7"}}, ours, media(500, "outbound"), media(1100)]
    (path := tmp_path / "call.jsonl").write_text("\n".join(map(json.dumps, messages)))
    clip = read_log(path)
    assert (len(clip.pcm), np.count_nonzero(clip.pcm)) == (8160, 320)
    assert (clip.keys, clip.gaps) == (((0.02, "7"),), ((0.02, 1.0),))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([json.dumps(media(0)), "{oops"], "line 2"),
        (['{"event": "connected"}'], "none of Twilio's media"),
        ([json.dumps(media(0)), json.dumps(media(10**15))], "longer than the limit"),
    ],
)
def test_a_bad_log_is_refused(tmp_path, lines, message):
    (path := tmp_path / "call.jsonl").write_text("\n".join(lines))
    with pytest.raises(RingbackError, match=message):
        read_log(path)
