import numpy as np
import pytest

from audio_server import spoken
from ringback.listen import vad
from ringback_codecs import FRAME, samples, silence
from ringback_codecs.levels import rms


def test_hearing_hushed_frames_late_takes_fewer_runs_and_changes_no_probability_that_matters(monkeypatch):
    pcm = np.concatenate([silence(samples(1)), spoken("Yes."), silence(samples(4)), spoken("No.") / 4])
    pcm += np.random.default_rng(0).normal(0, 2e-4, len(pcm)).astype(np.float32)
    frames, session, runs = pcm[: len(pcm) // FRAME * FRAME].reshape(-1, FRAME), vad.silero(), []
    monkeypatch.setattr(vad, "silero", lambda: runs.append(1) or session)

    def probabilities(hushed_under):
        runs.clear()
        detector = vad.VoiceDetector()
        every = [detector.detect(frame, rms(frame) < hushed_under)[1] for frame in frames]
        return [each for each, frame in zip(every, frames, strict=True) if rms(frame) >= 1e-3], len(runs)

    (prompt, prompt_runs), (late, late_runs) = probabilities(0), probabilities(1e-3)
    assert max(prompt) > 0.5
    assert late == pytest.approx(prompt, abs=1e-3)
    assert late_runs < prompt_runs / 2
