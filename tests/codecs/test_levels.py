import numpy as np
import pytest

from ringback_codecs import levels, silence

TONE = np.sin(np.arange(8000) * np.pi / 8).astype(np.float32)


@pytest.mark.parametrize("peak", [0.003, 1])
def test_speech_is_levelled_by_its_words_not_its_pauses(peak):
    levelled = levels.level_speech(np.concatenate([TONE * peak, silence(24000)]))
    assert levels.rms(levelled[:8000]) == pytest.approx(levels.SPEECH_RMS, rel=0.01)


@pytest.mark.parametrize("length", [0, 1, 800])
def test_silence_has_no_level_and_stays_silent(length):
    assert levels.active_rms(silence(length)) == levels.peak(levels.level_speech(silence(length))) == 0


def test_the_limiter_bends_only_the_peaks():
    ramp = np.linspace(-3, 3, 601, dtype=np.float32)
    limited = levels.limit(ramp)
    assert levels.peak(limited) <= 1
    assert (np.diff(limited) > -1e-6).all()
    np.testing.assert_array_equal(limited[abs(ramp) < 0.7], ramp[abs(ramp) < 0.7])


def test_a_fade_changes_only_the_ends_of_a_copy():
    pcm = np.ones(7, np.float32)
    assert levels.fade(pcm, rise=3, fall=2).tolist() == [0, 0.5, 1, 1, 1, 1, 0]
    assert levels.fade(pcm).tolist() == pcm.tolist() == [1] * 7


def test_a_fade_can_be_longer_than_the_sound():
    assert levels.fade(np.ones(3, np.float32), rise=80, fall=80).tolist() == [0, 0.25, 0]


def test_decibels_convert_both_ways():
    assert levels.gain(-20) == pytest.approx(0.1)
    assert levels.dbfs(0.1) == pytest.approx(-20)
