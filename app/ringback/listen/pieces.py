"""Cuts long speech into pieces that Whisper can take, and joins their texts. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from ringback.listen.utterance import LONGEST_GAP
from ringback.words import plain
from ringback_codecs import FRAME, RATE, Pcm

# In frames of 20 ms.
END_PAUSE = 30  # ends an utterance
SHORT_PAUSE = 10  # longer than any silence inside a word, so a cut here spoils none
LONG_PIECE = 300  # from 6 s, a piece ends at a short pause
LONGEST_PIECE = 600  # with none by 12 s it is cut anyway, and the next one hears the join again
OVERLAP = 150

UNSURE_WORDS = 2  # at a forced cut: the word that was cut, and the one before, which Whisper may have rounded off
_SEARCHED = 18  # words: more than anyone says in an overlap


@dataclass(frozen=True)
class Piece:
    pcm: Pcm
    start: float
    end: float  # of its speech
    repeats: bool = False  # it begins with the last one's ending
    breaks_off: bool = False  # and the next one will do the same


class Cutter:
    """One utterance's."""

    def __init__(self, lead_in: Iterable[Pcm], start: float) -> None:
        self._frames, self._start, self._end = list(lead_in), start, start
        self._repeats, self._has_speech = False, True

    def add(self, frame: Pcm, pause: int, at: float) -> Piece | None:
        """`at` is when the frame ends."""
        if pause > LONGEST_GAP and len(self._frames) > LONGEST_GAP // 2:
            del self._frames[-LONGEST_GAP // 2]
        self._frames.append(frame)
        if not pause:
            self._start = self._start if self._has_speech else at - FRAME / RATE
            self._end, self._has_speech = at, True
        if pause == SHORT_PAUSE and len(self._frames) >= LONG_PIECE:
            return self.cut(keep=SHORT_PAUSE // 2)
        if len(self._frames) < LONGEST_PIECE:
            return None
        piece = Piece(np.concatenate(self._frames), self._start, self._end, self._repeats, breaks_off=True)
        self._frames, self._start, self._repeats = self._frames[-OVERLAP:], self._end, True
        return piece

    def cut(self, keep: int = 0) -> Piece | None:
        """All that is in hand. The last `keep` frames, which are quiet, also lead into whatever follows."""
        piece = Piece(np.concatenate(self._frames), self._start, self._end, self._repeats) if self._has_speech else None
        self._frames, self._repeats, self._has_speech = self._frames[len(self._frames) - keep :], False, False
        return piece


class Joiner:
    def __init__(self) -> None:
        self._tail: list[str] = []  # of a piece that broke off; its last words have been kept back

    def add(self, piece: Piece, text: str) -> str:
        """The words of `text` that are new and sure."""
        said, tail = _split(text), self._tail
        new = said
        if piece.repeats and tail:
            place = _resumes_at(tail, said, OVERLAP * FRAME / len(piece.pcm))
            new = tail[-UNSURE_WORDS:] if place is None else said[place:]
        self._tail = new[-_SEARCHED:] if piece.breaks_off else []
        return "".join(new[:-UNSURE_WORDS] if piece.breaks_off else new).strip()


def _split(text: str) -> list[str]:
    """Words with the space before them, or characters in a script that has no spaces."""
    return [f" {word}" for word in text.split()] if text.count(" ") * 12 >= len(text) or text.isascii() else list(text)


def _resumes_at(tail: list[str], said: list[str], overlap: float) -> int | None:
    """Where in `said` the words that were kept back from `tail` begin. `overlap` is the share that was heard twice."""
    if not said:
        return None
    kept_back = max(len(tail) - UNSURE_WORDS, 0)
    expected = max(round(len(said) * overlap), UNSURE_WORDS)
    old, new = ([plain(word) for word in part] for part in (tail, said[:_SEARCHED]))

    def fit(shift: int) -> tuple[int, int]:
        """How well they agree if `tail` ends at `said[shift]`. Repeated words may agree at several places."""
        pairs = zip(reversed(old), reversed(new[:shift]), strict=False)
        return sum(a == b for a, b in pairs), -abs(shift - expected)

    shift = max(range(1, len(new) + 1), key=fit)
    first = max(len(old) - shift - UNSURE_WORDS, 0)
    runs = SequenceMatcher(None, old[first:], new[: shift + UNSURE_WORDS], autojunk=False).get_matching_blocks()
    anchors = [run for run in runs if run.size and first + run.a <= kept_back]
    place = anchors[-1].b + kept_back - first - anchors[-1].a if anchors else shift - UNSURE_WORDS
    return min(max(place, 0), len(said))
