"""Whether the line echoes what we play, and how late."""

import numpy as np
from numpy.fft import irfft, rfft
from numpy.typing import NDArray

from ringback_codecs import FRAME, Pcm

HISTORY = 9216  # samples of played audio: a quick FFT size that holds WINDOW and 950 ms of delay
WINDOW = 10 * FRAME  # of heard audio; short, since a new echo has to be found before it barges in

_TAPER = np.minimum(1, np.minimum(np.arange(WINDOW), np.arange(WINDOW)[::-1]) / 64).astype(np.float32)
_BLOCK = 16  # samples over which power counts as steady: less than a pitch period
_SIGNIFICANT = 6.0  # standard deviations; unrelated speech seldom gets there

_LAGS = 46  # frames: 800 ms of delay, and the ledger's error
_LOUDEST_ECHO = 0.5  # -6 dB
_FAINTEST_ECHO = 0.008  # -42 dB: a room can take 12 dB more off one sound of a -30 dB echo
_VOWEL = 0.04  # -28 dBFS: if this leaves no trace above the noise, no echo matters
_MARGIN = 4.0  # the gain's bound comes from the sound that echoed least
CEILING = 0.028  # -31 dBFS, which the vowels of a caller at -26 dBFS clear


def find_delay(heard: Pcm, played: Pcm) -> int | None:
    """The lag in samples at which WINDOW of `heard` repeats HISTORY of `played`, if any. Both end now."""
    near, far = _whiten(heard * _TAPER), _whiten(played)
    lags = HISTORY - WINDOW
    match = irfft(far * near.conj())[lags:0:-1]
    # Speech comes in pulses, so what chance alone gives differs from lag to lag.
    near_power, far_power = ((irfft(s) ** 2).reshape(-1, _BLOCK).sum(axis=1) for s in (near, far))
    chance = np.correlate(far_power, near_power[: WINDOW // _BLOCK])[::-1] / _BLOCK
    chance = np.maximum(chance[:-1], chance[1:]) + 0.05 * chance.max() + 1e-20
    score = match**2 / np.repeat(chance, _BLOCK)
    lag = int(score.argmax())
    return lag if score[lag] > _SIGNIFICANT**2 else None


def _whiten(pcm: Pcm) -> NDArray[np.complex64]:
    """Flattened finely enough to lose the harmonics, which would match at every pitch period."""
    spectrum = rfft(pcm, HISTORY)
    size = np.convolve(np.abs(spectrum), np.ones(9, np.float32), "same")
    return np.asarray(spectrum / (size + 0.02 * size.mean() + 1e-9))


class Suspicion:
    """How loud an echo that nobody has found yet could be: each quiet frame rules out some delays."""

    def __init__(self) -> None:
        self._gains = np.full(_LAGS, _LOUDEST_ECHO)
        self._played = np.zeros(_LAGS + 1)  # newest first

    @property
    def remains(self) -> bool:
        return bool(self._gains.any())

    def level(self, heard_rms: float, played_rms: float, noise_rms: float) -> float:
        """The RMS that an echo could reach in this frame, up to CEILING; 0 once the line has shown itself clean."""
        if not self.remains:
            return 0.0
        self._played[1:] = self._played[:-1]
        self._played[0] = played_rms
        # A delay is seldom a whole number of frames, so an echo comes from two of them.
        least = np.minimum(self._played[1:], self._played[:-1])
        most = np.maximum(self._played[1:], self._played[:-1])
        self._gains = np.minimum(self._gains, (heard_rms + 1e-5) / (least + 1e-9))
        self._gains[(self._gains < _FAINTEST_ECHO) | ((least > _VOWEL) & (heard_rms <= 1.5 * noise_rms))] = 0
        return min(CEILING, _MARGIN * float((self._gains * most).max()))
