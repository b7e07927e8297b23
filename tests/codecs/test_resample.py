import numpy as np
import pytest

from ringback_codecs import levels
from ringback_codecs.resample import Resampler, resample

RATES = [(8000, 16000), (22050, 8000), (48000, 8000)]


def tone(pitch, rate):
    return (0.5 * np.sin(2 * np.pi * pitch / rate * np.arange(rate))).astype(np.float32)


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize(("source", "target"), RATES)
def test_frames_one_at_a_time_give_the_same_samples_as_one_piece(source, target, quick):
    pcm, resampler = tone(440, source), Resampler(source, target, quick=quick)
    pieces = [resampler.feed(frame) for frame in np.split(pcm, 50)] + [resampler.feed(pcm[:0], last=True)]
    joined = np.concatenate(pieces)
    assert len(joined) == target
    np.testing.assert_allclose(joined, Resampler(source, target, quick=quick).feed(pcm, last=True), atol=1e-5)


@pytest.mark.parametrize(("source", "target"), RATES)
def test_a_tone_keeps_its_pitch_level_and_phase(source, target):
    np.testing.assert_allclose(
        resample(tone(440, source), source, target)[400:-400], tone(440, target)[400:-400], atol=1e-3
    )


def test_the_quick_filter_holds_back_under_two_milliseconds():
    assert len(Resampler(8000, 16000, quick=True).feed(tone(440, 8000)[:160])) > 320 - 32


def test_sound_above_the_telephones_band_does_not_fold_into_it():
    assert levels.rms(Resampler(22050, 8000).feed(tone(6000, 22050), last=True)[400:-400]) < 1e-4
