import numpy as np
import pytest

from ringback.engines.protocols import Transcript
from ringback.listen.pieces import Joiner, Piece, read_whole
from ringback_codecs import RATE, samples, silence


def joined(first, second):
    joiner, pcm = Joiner(), silence(samples(12))
    parts = joiner.add(Piece(pcm, 0, 12, breaks_off=True), first), joiner.add(Piece(pcm, 12, 21, repeats=True), second)
    return " ".join(parts)


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("We need to find a way to fake...", "Eed to find a way to fix that.", "We need to find a way to fix that."),
        ("Your balance is eighty.", "Balance is $81 today.", "Your balance is $81 today."),
        ("It is one two three four.", "", "It is one two three four."),
        ("Have a great day.", "I lost my card.", "Have a great day. I lost my card."),
        (
            "It is fossil gas. What do you next do to your",
            "is fossil gas. Thank you for calling. Bye.",
            "It is fossil gas. What do you next do to your Thank you for calling. Bye.",
        ),
        ("我们今天讨论一下明年的预算问提", "明年的预算问题和招聘计划", "我们今天讨论一下明年的预算 问题和招聘计划"),
    ],
)
def test_a_forced_cut_loses_and_doubles_no_word(first, second, whole):
    assert joined(first, second) == whole


def test_a_reading_that_stops_after_a_sign_off_is_done_again_in_halves():
    pcm = np.concatenate([np.full(samples(3), 0.1), silence(samples(0.3)), np.full(samples(3), 0.2)])
    said = {0.1: "Thank you for calling, goodbye.", 0.2: "Now the next item, please."}

    def read(part):
        return Transcript(said[round(float(part[np.flatnonzero(part)[0]]), 1)])

    assert read_whole(pcm, read).text == " ".join(said.values())
    assert read_whole(pcm[: 3 * RATE], read).text == said[0.1]
