"""One echo path: a filter fitted by least squares, and a delay that follows the playout ledger's slips."""

from collections import deque
from statistics import median_low
from typing import Any

import numpy as np
from numpy.fft import irfft, rfft
from numpy.typing import NDArray

from ringback_codecs import FRAME, Pcm
from ringback_codecs.levels import frame_levels, rms

Spectrum = NDArray[np.complexfloating[Any, Any]]

_BLOCK = 576  # a quick FFT size: the played samples that one frame of echo comes from
_TAPS = _BLOCK - FRAME  # 52 ms
_LEAD = 128  # taps before the strongest reflection, which need not be the first
_SLIP = 1168  # 146 ms either way between one burst and the next; makes another quick FFT size
_NOW = (_SLIP + _TAPS - _LEAD) // FRAME  # among the frames within a slip, the one that is echoing
_EDGE = 5  # frames by which the ledger can misplace a start or a stop
_MEMORY = 24  # frames that the filter is fitted to
_YOUNG = 120  # frames for which a path is fitted harder: a greeting holds few of a voice's sounds
_MARGIN = 3.5  # over the median leftover
_LEAST_LEAK = 0.04  # -28 dB: a sound that the filter hasn't met yet leaves more than the usual
_UNCANCELLED = 2.0  # a room returns some sounds 6 dB louder than others
_TINY = 1e-8  # the power of μ-law's smallest step


def power(pcm: Pcm) -> float:
    return float(pcm @ pcm) / len(pcm) + _TINY


class EchoPath:
    """Predicts each frame's echo before learning from it, so what it takes out is evidence that it is right."""

    def __init__(self, delay: int, heard: Pcm, played: Pcm, before: "EchoPath | None") -> None:
        self.delay = delay  # samples
        self._least_leak: float = before._least_leak if before else _LEAST_LEAK
        self._filter: Spectrum = np.zeros(_BLOCK // 2 + 1, np.complex64)
        self._known = np.zeros(_BLOCK // 2 + 1, np.float32)  # how well earlier fits pinned down each frequency
        self._memory: deque[tuple[Spectrum, Pcm]] = deque(maxlen=_MEMORY)
        self._leaks = deque([1.0], maxlen=40)  # leftover over echo, in recent frames without the caller
        self._misfit = np.zeros(2 * _SLIP + 1)  # of each slip, lately
        self._gain = self._envelope = 0.0
        self._learned = self._next_fit = self._doubt = 0  # frames
        levels = frame_levels(heard)
        for at in np.flatnonzero(levels >= 0.1 * levels.max()) * FRAME:  # quieter frames may be from before the echo
            self._memory.append((rfft(self._source(played, int(at) + FRAME - len(heard))), heard[at : at + FRAME]))
        self._fit(5)

    def cancel(self, heard: Pcm, played: Pcm, noise_rms: float) -> tuple[Pcm, float]:
        """The frame less its echo, and the RMS that leftover echo may reach. `played` ends with this frame."""
        self._envelope *= 0.7  # 3 dB a frame, for reflections later than the filter's end
        share = self._share()
        around = self._source(played, margin=_SLIP)
        if not around.any():
            return heard, share * self._envelope
        source = self._source(played)
        echo = self._echo(spectrum := rfft(source))
        if power(heard - echo) < max(min(share**2, 0.25) * power(echo), 4 * noise_rms**2):
            self._misfit *= 0.7
        elif self._learned > 8 and self._realign(heard, around):
            source = self._source(played)
            echo = self._echo(spectrum := rfft(source))
        left = heard - echo
        expected = max(rms(echo), self._gain * rms(source[:-_LEAD]))
        self._envelope = max(self._envelope, expected)
        level = share * self._envelope
        kept = power(left) / power(heard)
        if expected > 2 * noise_rms:
            excess = max(power(left) - 1.5 * noise_rms**2, 0) ** 0.5
            callerless = excess < level or kept < 0.1
            # Only a frame that was mostly echo says how well echo is cancelled.
            if callerless and kept < 0.5:
                self._leaks.append(excess / self._envelope)
                self._least_leak = max(0.993 * self._least_leak, _LEAST_LEAK)  # 3 dB a second
            if callerless or self._learned < _MEMORY:
                self._learn(spectrum, heard)
        # A filter that adds sound is out of step.
        self._doubt = _EDGE if kept > 2 and rms(echo) > 3 * noise_rms else self._doubt - 1
        return left, max(level, self._caution(around))

    def distrust(self) -> None:
        """Expect more leftover for some seconds: a path that has let our voice through may be on the move."""
        self._least_leak = min(4 * self._least_leak, _UNCANCELLED / _MARGIN)
        self._next_fit = min(self._next_fit, self._learned + 8)

    def _share(self) -> float:
        """How much of the echo may be left. Distortion leaves most in the few loud frames, so those count too."""
        leaks = sorted(self._leaks)
        usual, high = leaks[(len(leaks) - 1) // 2], leaks[(len(leaks) - 1) * 7 // 8]
        return min(_MARGIN * max(usual, high / 2, self._least_leak), _UNCANCELLED)

    def _caution(self, around: Pcm) -> float:
        """The whole echo's level, where playback starts or stops or the filter has just been wrong; else 0."""
        near = around[(_NOW - _EDGE) * FRAME : (_NOW + _EDGE + 1) * FRAME]
        if self._doubt <= 0 and near.reshape(-1, FRAME)[: _EDGE + 1].any(axis=1).all():
            return 0.0
        return _UNCANCELLED * self._gain * float(frame_levels(near).max())

    def _source(self, played: Pcm, shift: int = 0, margin: int = 0) -> Pcm:
        """The played samples behind a frame's echo, with zeros for those not yet played or forgotten."""
        start = len(played) - self.delay + _LEAD + shift - _BLOCK - margin
        source = np.zeros(_BLOCK + 2 * margin, np.float32)
        known = played[max(start, 0) : max(start + len(source), 0)]
        source[max(-start, 0) :][: len(known)] = known
        return source

    def _echo(self, sources: Spectrum) -> Pcm:
        return irfft(sources * self._filter)[..., _TAPS:].astype(np.float32, copy=False)

    def _realign(self, heard: Pcm, around: Pcm) -> bool:
        """Move to the delay that has best explained the last few frames, if it is clearly better."""
        size = len(around) + FRAME
        echo = irfft(rfft(around, size) * rfft(irfft(self._filter)[:_TAPS], size))[_TAPS : len(around)]
        # Differencing flattens the spectrum, so that a slip of one pitch period doesn't fit as well.
        echo, heard = np.diff(echo), np.diff(heard)
        energy = np.concatenate(([0], np.cumsum(echo**2, dtype=float)))
        whole = float(heard @ heard) + _TINY
        error = 1.01 + (energy[len(heard) :] - energy[: -len(heard)] - 2 * np.correlate(echo, heard)) / whole
        error = np.maximum(error, 0.01)
        # A slip has to beat both the present delay and no cancelling at all.
        self._misfit = 0.85 * self._misfit + np.log(error / min(error[_SLIP], 1))
        best = int(self._misfit.argmin())
        if self._misfit[best] > -1.5 or error[best] > 1:
            return False
        self.delay -= best - _SLIP
        self._misfit[:] = 0
        self._doubt = _EDGE - 1
        return True

    def _learn(self, source: Spectrum, heard: Pcm) -> None:
        """Remember the frame, and refit less often as the path becomes known."""
        self._memory.append((source, heard))
        self._learned += 1
        young = self._learned < _YOUNG
        if young and self._leaks[-1] > 0.1:
            self._next_fit -= 3
        if self._learned >= self._next_fit:
            self._next_fit = self._learned + min(1 + self._learned // 3, 2 * _MEMORY)
            self._fit(5 if young else 3)

    def _fit(self, steps: int) -> None:
        """Improve the filter by conjugate gradients, which need only FFTs: a matrix solver wakes BLAS's threads."""
        sources, heard = (np.array(column) for column in zip(*self._memory, strict=True))
        error = heard - self._echo(sources)
        misfit = (error**2).mean(axis=1, keepdims=True)
        # A frame that fits badly probably has the caller in it.
        weights = 1 / (misfit + 0.3 * median_low(misfit[:, 0]) + _TINY)
        played = np.abs(sources) ** 2
        self._known = 0.5 * self._known + (weights * played).sum(axis=0)
        scale = 1 / (self._known + 3e-3 * self._known.mean() + _TINY)
        padded = np.zeros((len(heard), _BLOCK), np.float32)
        direction, previous = np.zeros_like(self._filter), np.inf
        for _ in range(steps):
            padded[:, _TAPS:] = weights * error
            slope = irfft((sources.conj() * rfft(padded)).sum(axis=0))[:_TAPS]
            step = irfft(rfft(slope, _BLOCK) * scale)[:_TAPS]
            promise = float(slope @ step) + _TINY
            direction = rfft(step, _BLOCK) + promise / previous * direction
            change = irfft(sources * direction)[:, _TAPS:]
            size = promise / (float((weights * change**2).sum()) + _TINY)
            self._filter = self._filter + size * direction
            error, previous = error - size * change, promise
        self._gain = float(((heard - error) ** 2).mean() / (played.mean() / _BLOCK + _TINY)) ** 0.5
