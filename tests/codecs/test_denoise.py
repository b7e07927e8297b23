import numpy as np
import pytest

from ringback_codecs import RATE, samples, silence
from ringback_codecs.denoise import denoised
from ringback_codecs.levels import rms

TONE = np.concatenate([silence(samples(0.3)), 0.1 * np.sin(2 * np.pi * 440 * np.arange(RATE + 7) / RATE)], dtype="f4")


@pytest.mark.parametrize("pcm", [TONE, TONE[-100:], silence(RATE), silence(0)])
def test_a_clean_line_comes_through_unchanged(pcm):
    assert denoised(pcm) == pytest.approx(pcm, abs=1e-5)


def test_hiss_is_at_least_halved():
    hiss = np.random.default_rng(0).normal(0, 0.01, len(TONE)).astype(np.float32)
    assert rms(denoised(TONE + hiss) - TONE) < rms(hiss) / 2
