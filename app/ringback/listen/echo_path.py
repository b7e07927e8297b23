"""One echo path: a filter fitted by least squares, and a delay that follows the ledger's slips."""

from collections import deque

import numpy as np

from ringback_codecs import FRAME, Pcm

_BLOCK = 576  # a quick FFT size: the played samples that one frame of echo comes from
_TAPS = _BLOCK - FRAME  # 52 ms
_LEAD = 128  # taps before the strongest reflection, which need not be the first
_SLIP = 1168  # 146 ms either way between one burst and the next; with _BLOCK and a frame, a quick FFT size
_MEMORY = 32  # frames that the filter is fitted to
_MARGIN = 2.5  # over the share of the echo that is usually left
_TINY = 1e-8  # the power of μ-law's smallest step


def power(pcm: Pcm) -> float:
    return float(pcm @ pcm) / len(pcm) + _TINY


class EchoPath:
    """Predicts each frame's echo before learning from it, so what it takes out is evidence that it is right."""

    def __init__(self, delay: int, heard: Pcm, played: Pcm) -> None:
        self.delay = delay  # samples
        self.evidence = 0.0
        self.age = 0  # frames with an echo to predict
        self._filter = np.zeros(_BLOCK // 2 + 1, np.complex64)
        self._memory: deque[tuple[np.ndarray, Pcm]] = deque(maxlen=_MEMORY)
        self._leaks = deque([1.0], maxlen=40)  # leftover over echo, in recent frames without the caller
        self._misfit = np.zeros(2 * _SLIP + 1, np.float32)  # of each slip, lately
        self._gain = self._envelope = 0.0
        self._unsure = self._unfitted = 0
        for ago in range(0, len(heard), FRAME):
            self._memory.append((np.fft.rfft(self._source(played, -ago)), heard[len(heard) - ago - FRAME :][:FRAME]))
        self._memory.reverse()
        self._fit(4)
        self._fit(4)

    def cancel(self, heard: Pcm, played: Pcm, noise_rms: float) -> tuple[Pcm, float]:
        """The frame less its echo, and the RMS that leftover echo may reach. `played` ends with this frame."""
        around = self._source(played, 0, _SLIP)
        self._envelope *= 0.7  # 3 dB a frame, for reflections later than the filter's end
        if not around.any():
            self._misfit[:] = 0
            return heard, _MARGIN * self._envelope * self._leaks[-1]
        frames = (around[-(len(around) // FRAME) * FRAME :].reshape(-1, FRAME) ** 2).mean(axis=1) ** 0.5
        source = np.fft.rfft(self._source(played))
        echo = self._echo(source)
        leak = sorted(self._leaks)[len(self._leaks) * 4 // 5]
        if self.age > 8 and power(heard - echo) > max(0.03 * power(echo), 4 * noise_rms**2):
            self._realign(heard, around)
            source = np.fft.rfft(self._source(played))
            echo = self._echo(source)
        else:
            self._misfit *= 0.7
        left = heard - echo
        expected = max(power(echo), self._gain**2 * power(self._source(played)[:-_LEAD])) ** 0.5
        self._envelope = max(self._envelope, expected)
        level = _MARGIN * leak * self._envelope
        if expected > 2 * noise_rms:
            self.age += 1
            excess = max(power(left) - 1.5 * noise_rms**2, 0) ** 0.5
            if excess < level:
                self._leaks.append(min(1.0, max(excess / self._envelope, 0.02)))
            if excess < level or self.age < _MEMORY:
                self._learn(source, heard)
        # Where playback starts or stops, the ledger may be wrong about what was sounding.
        if not frames[:10].all():
            level = max(level, 2 * self._gain * float(frames.max()))
        elif not frames[:14].all():
            level = max(level, 2 * self._gain * float(frames[7:].max()))
        return left, level

    def _source(self, played: Pcm, shift: int = 0, margin: int = 0) -> Pcm:
        """The played samples behind a frame's echo, with zeros for those not yet played or forgotten."""
        start = len(played) - self.delay + _LEAD + shift - _BLOCK - margin
        source = np.zeros(_BLOCK + 2 * margin, np.float32)
        known = played[max(start, 0) : max(start + len(source), 0)]
        source[max(-start, 0) :][: len(known)] = known
        return source

    def _echo(self, source: np.ndarray) -> Pcm:
        return np.fft.irfft(source * self._filter)[..., _TAPS:].astype(np.float32, copy=False)

    def _realign(self, heard: Pcm, around: Pcm) -> None:
        """Move to the delay that has best explained the last few frames, if it is clearly better."""
        taps = np.fft.irfft(self._filter)[:_TAPS]
        size = len(around) + FRAME
        echo = np.fft.irfft(np.fft.rfft(around, size) * np.fft.rfft(taps, size))[_TAPS : len(around)]
        # Differencing flattens the spectrum, so that a slip of one pitch period doesn't fit as well.
        echo, heard = np.diff(echo), np.diff(heard)
        energy = np.concatenate(([0], np.cumsum(echo**2, dtype=float)))
        error = heard @ heard - 2 * np.correlate(echo, heard) + energy[len(heard) :] - energy[: -len(heard)]
        misfit = np.log(np.maximum(error, 0) + 0.01 * (heard @ heard) + _TINY)
        self._misfit = 0.85 * self._misfit + misfit - misfit[_SLIP]
        best = int(self._misfit.argmin())
        if self._misfit[best] < -1.5 and error[best] < heard @ heard:
            self.delay -= best - _SLIP
            self._misfit = np.zeros_like(self._misfit)

    def _learn(self, source: np.ndarray, heard: Pcm) -> None:
        self._memory.append((source, heard))
        self._unfitted += 1
        if self._unfitted >= min(1 + self.age // 6, 16):
            self._fit(4)

    def _fit(self, steps: int) -> None:
        """Improve the filter by conjugate gradients, which need FFTs only: a matrix solver would wake BLAS's threads."""
        self._unfitted = 0
        sources, heard = (np.array(column) for column in zip(*self._memory, strict=True))
        error = heard - self._echo(sources)
        # A frame that fits badly probably has the caller in it.
        misfit = (error**2).mean(axis=1, keepdims=True)
        weights = 1 / (misfit + 0.3 * np.median(misfit) + _TINY)
        spectrum = (weights * np.abs(sources) ** 2).sum(axis=0)
        spectrum += 1e-3 * spectrum.mean() + _TINY
        padded = np.zeros((len(heard), _BLOCK), np.float32)
        direction, previous = np.zeros_like(self._filter), np.inf
        for _ in range(steps):
            padded[:, _TAPS:] = weights * error
            slope = np.fft.irfft((sources.conj() * np.fft.rfft(padded)).sum(axis=0))[:_TAPS]
            step = np.fft.irfft(np.fft.rfft(slope, _BLOCK) / spectrum)[:_TAPS]
            promise = float(slope @ step) + 1e-20
            direction = np.fft.rfft(step, _BLOCK) + promise / previous * direction
            change = np.fft.irfft(sources * direction)[:, _TAPS:]
            size = promise / (float((weights * change**2).sum()) + 1e-12)
            self._filter = self._filter + size * direction
            error, previous = error - size * change, promise
        played = (np.abs(sources) ** 2).mean(axis=1, keepdims=True) / _BLOCK
        echo = ((heard - error) ** 2).mean(axis=1, keepdims=True)
        self._gain = float(echo.sum() / (played.sum() + _TINY)) ** 0.5
