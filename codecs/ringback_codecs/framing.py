"""Equal frames from pieces of any size."""

import numpy as np

from ringback_codecs.pcm import FRAME, Pcm, silence


class Framer:
    def __init__(self, size: int = FRAME) -> None:
        self._size = size
        self._rest = silence(0)

    def feed(self, pcm: Pcm) -> list[Pcm]:
        joined = np.concatenate([self._rest, pcm])
        whole = len(joined) - len(joined) % self._size
        self._rest = joined[whole:]
        return list(joined[:whole].reshape(-1, self._size))
