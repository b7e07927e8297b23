"""How each cue is made. `python -m ringback_cues` writes the clips again after a change here."""

from dataclasses import dataclass

import numpy as np

from ringback_codecs import RATE, Pcm, levels, samples, silence

_GAP_S = 0.03  # between tones: two never sound together, so no cue can be a DTMF pair


@dataclass(frozen=True)
class Recipe:
    pitches_hz: tuple[int, ...]  # above the telephone's 300 Hz, and under DTMF's lowest tone at 697 Hz
    tone_s: float
    peak: float
    fade_s: float = 0.015

    def render(self) -> Pcm:
        time = np.arange(samples(self.tone_s)) / RATE
        fade = samples(self.fade_s)
        parts = []
        for pitch in self.pitches_hz:
            tone = (self.peak * np.sin(2 * np.pi * pitch * time)).astype(np.float32)
            parts += [levels.fade(tone, rise=fade, fall=fade), silence(samples(_GAP_S))]
        return np.concatenate(parts[:-1])


RECIPES = {
    "dispatch": Recipe((494, 622), tone_s=0.085, peak=0.044),
    "waiting": Recipe((440,), tone_s=0.22, peak=0.03, fade_s=0.05),
    "timeout": Recipe((330,), tone_s=0.48, peak=0.044, fade_s=0.04),
    "error": Recipe((554, 392), tone_s=0.165, peak=0.044),
}
