"""Takes our own voice out of what the caller's line sends back, and leaves a clean line alone."""

import math
from dataclasses import dataclass

import numpy as np

from ringback.listen.echo_path import EchoPath, power
from ringback.listen.echo_search import CEILING, HISTORY, WINDOW, Suspicion, find_delay
from ringback_codecs import FRAME, RATE, Pcm, silence

_PROVEN = 6.0  # evidence: the natural log of the power taken out, summed over frames
_MOST_EVIDENCE = 20.0  # so an echo that has gone is forgotten within a word or two
_TRIAL_FRAMES = 25


@dataclass(frozen=True, slots=True)
class Cleaned:
    pcm: Pcm  # the frame with the echo taken out
    echo_level: float  # the RMS that leftover echo may reach in it, margin included


class EchoCanceller:
    """The echo stage of one call.

    Sound that the known path doesn't explain is searched for our own voice. A match puts a new path on trial, and
    only one that predicts frames it hasn't seen gets to touch the audio.
    """

    def __init__(self) -> None:
        self._played, self._heard, self._left = silence(HISTORY), silence(WINDOW), silence(WINDOW)
        self._suspicion = Suspicion()
        self._path: EchoPath | None = None
        self._trial: EchoPath | None = None
        self._noise_rms = 0.003
        self._silent = HISTORY  # samples since anything played
        self._unexplained = self._tried = 0  # frames

    @property
    def delay_ms(self) -> int | None:
        """How late the echo comes, or None while none is known."""
        return max(0, round(self._path.delay * 1000 / RATE)) if self._path else None

    def process(self, heard: Pcm, played: Pcm) -> Cleaned:
        """Take the next frame from the caller, and the frame that was sounding at their ear meanwhile."""
        heard_rms = power(heard) ** 0.5
        self._noise_rms = min(max(heard_rms, 2e-4), self._noise_rms * 1.005)
        self._silent = 0 if played.any() else self._silent + FRAME
        if self._silent > HISTORY + WINDOW:
            return Cleaned(heard, 0.0)
        self._played = np.concatenate((self._played[FRAME:], played))
        self._heard = np.concatenate((self._heard[FRAME:], heard))
        if self._path:
            pcm, level = self._cancel(self._path, heard)
            explained = level
        else:
            pcm, level, explained = (
                heard,
                self._suspicion.level(heard_rms, power(played) ** 0.5 - 1e-4, self._noise_rms),
                0.0,
            )
        self._left = np.concatenate((self._left[FRAME:], pcm))
        if self._trial:
            level = max(level, self._try(self._trial, heard, pcm))
        elif power(pcm) ** 0.5 > max(3 * self._noise_rms, min(explained, 0.5 * heard_rms)):
            level = max(level, self._search())
        return Cleaned(pcm, level)

    def _cancel(self, path: EchoPath, heard: Pcm) -> tuple[Pcm, float]:
        left, level = path.cancel(heard, self._played, self._noise_rms)
        path.evidence = min(path.evidence + _gained(heard, left), _MOST_EVIDENCE)
        if path.evidence < 0:
            self._path, self._suspicion = None, Suspicion()
        return (left if power(left) < 2 * power(heard) else heard), level

    def _try(self, trial: EchoPath, heard: Pcm, pcm: Pcm) -> float:
        left, level = trial.cancel(heard, self._played, self._noise_rms)
        trial.evidence += _gained(pcm, left)
        self._tried += 1
        if trial.evidence > _PROVEN:
            self._path, self._trial = trial, None
        elif trial.evidence < -1.5 or self._tried > _TRIAL_FRAMES:
            self._trial = None
        return level if trial.evidence > 0.5 else min(level, CEILING)

    def _search(self) -> float:
        self._unexplained += 1
        if self._unexplained % 2 or (delay := find_delay(self._left, self._played)) is None:
            return 0.0
        self._trial, self._tried = EchoPath(delay, self._heard, self._played), 0
        return CEILING


def _gained(before: Pcm, after: Pcm) -> float:
    """Bounded, so that no one frame proves or condemns a path."""
    return max(-1.0, min(1.5, math.log(power(before) / power(after))))
