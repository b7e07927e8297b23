"""When each word ends, for a voice that doesn't say."""

from collections.abc import Sequence

import numpy as np

from ringback_codecs import Pcm
from ringback_codecs.levels import active_rms, frame_levels

_STEP = 80  # 10 ms
_PAUSE_RATIO = 0.06  # 24 dB under the speech
_LINGER = 10  # steps of quiet that still count as talking: a stop consonant, or an "s" that the telephone lost
_REACH = 10  # steps that an end may move: about half a syllable, so it doesn't jump to the next word's dip
_WORD_WEIGHT = 1.0  # in letters: a short word takes longer than its spelling suggests
_LAST_WEIGHT = 2.5  # and a word before a pause is drawn out


def word_ends(pcm: Pcm, words: Sequence[str]) -> tuple[int, ...]:
    """The sample at which each word ends: the talking is shared out by letters, then cut at the nearest dips."""
    levels = frame_levels(pcm, _STEP) / max(active_rms(pcm), 1e-9)
    weights = np.cumsum([_weight(word) for word in words])
    if not len(levels) or not weights.any():
        return (len(pcm),) * len(words)
    talked = np.cumsum(np.convolve(levels > _PAUSE_RATIO, np.ones(_LINGER))[: len(levels)] > 0)
    loudness = np.log(np.maximum(levels, _PAUSE_RATIO))
    ends, step, previous = [], 0, 0.0
    for weight in weights:
        if previous < weight < weights[-1]:
            guess = max(int(np.searchsorted(talked, talked[-1] * weight / weights[-1])), step)
            near = np.arange(max(guess - _REACH, step), min(guess + _REACH + 1, len(levels)))
            step = int(near[np.argmin(loudness[near] + 2 * ((near - guess) / _REACH) ** 2)])
        ends.append(step * _STEP if weight < weights[-1] else len(pcm))
        previous = weight
    return tuple(ends)


def _weight(word: str) -> float:
    letters = sum(character.isalnum() for character in word)
    return letters + _WORD_WEIGHT + _LAST_WEIGHT * (not word[-1].isalnum()) if letters else 0
