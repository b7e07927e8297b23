"""The last few seconds at the caller's ear, by the sample: the echo reference."""

import numpy as np

from ringback_codecs import Pcm, samples, silence

LENGTH = samples(4)  # playout's lead, plus the latest that a caller's frame can plausibly arrive


class Tape:
    def __init__(self) -> None:
        self._ring = silence(LENGTH)
        self.end = 0  # nothing is queued past this sample

    def write(self, start: int, pcm: Pcm) -> None:
        """`start` is at or after `end`; the gap between them is silence."""
        self._ring[np.arange(max(self.end, start - LENGTH), start) % LENGTH] = 0
        self.end = start + len(pcm)
        self._ring[np.arange(start, self.end) % LENGTH] = pcm

    def cut(self, at: int) -> None:
        self._ring[np.arange(at, self.end) % LENGTH] = 0
        self.end = min(self.end, at)

    def read(self, start: int, length: int) -> Pcm:
        if start >= self.end:
            return silence(length)
        places = np.arange(start, start + length)
        kept = (places < self.end) & (places >= self.end - LENGTH)
        return np.asarray(self._ring[places % LENGTH] * kept, np.float32)
