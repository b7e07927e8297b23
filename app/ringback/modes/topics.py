"""Finds where a meeting's talk moves to another topic."""

import re

import numpy as np
from numpy.typing import NDArray

from ringback.memory.wording import keywords
from ringback.modes.prose import HAN

THRESHOLD = 0.15
ALPHA = 0.3
FEWEST_KEYWORDS = 3

Vector = NDArray[np.float32]


def weighs(text: str) -> bool:
    """Whether an utterance says enough to show its topic."""
    return len(keywords(text)) + len(re.findall(f"[{HAN}]", text)) // 3 >= FEWEST_KEYWORDS


class Topics:
    def __init__(self, threshold: float = THRESHOLD) -> None:
        self._threshold = threshold
        self._centroid: Vector | None = None

    def add(self, vector: Vector) -> int:
        """0 if the topic goes on, or else how many of the latest utterances, this one included, begin a new one."""
        if self._centroid is None:
            self._centroid = vector
            return 0
        if vector @ self._centroid < self._threshold * np.linalg.norm(self._centroid):
            self._centroid = vector
            return 1
        self._centroid = (1 - ALPHA) * self._centroid + ALPHA * vector
        return 0

    def reset(self) -> None:
        self._centroid = None
