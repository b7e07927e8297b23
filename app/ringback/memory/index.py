"""Finds the entries that a question is about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ringback.engines.protocols import Embedder
from ringback.memory.protocol import Entry, Match
from ringback.memory.wording import days, keywords

Vectors = NDArray[np.float32]

SHORTLIST = 12  # entries that get the closer, word by word look
MOST_MATCHES = 4
MOST_KEYWORDS = 12  # bounds the time that a rambling turn takes

# Set on the `tune` questions of benchmarks/retrieval.py, with all-MiniLM-L6-v2.
ANSWER_WEIGHT = 0.3  # of the similarity to the answer, beside that to the nearest phrasing
UNRELATED, SYNONYM = 0.3, 0.8  # similarities between two words
COVER_WEIGHT = 0.3  # what an entry loses when it has nothing like any of the question's words
FOCUS = 2.0
DAY_BONUS = 0.1
WRONG_DAY = 0.5
RELEVANT = 0.15  # under this an entry is not worth a chat model's attention


@dataclass(frozen=True)
class Search:
    vector: Vectors
    matches: tuple[Match, ...]


class Index:
    """Scores an entry by its likeness to the whole question, less what it leaves out.

    "Do you sell kayaks?" is very like "Do you sell helmets?" as a sentence. Its telling word is like none of that
    entry's, though, so each of the question's words is looked for as well.
    """

    def __init__(self, entries: Sequence[Entry], embedder: Embedder) -> None:
        self._entries, self._embedder = entries, embedder
        self._questions = embedder.embed([question for entry in entries for question in entry.questions])
        self._starts = np.cumsum([0, *(len(entry.questions) for entry in entries)])[:-1]
        self._answers = embedder.embed([entry.answer or entry.questions[0] for entry in entries])
        self._vocabulary: dict[str, int] = {}
        self._words_of = [
            [self._vocabulary.setdefault(word, len(self._vocabulary)) for word in keywords(_whole(entry))]
            for entry in entries
        ]
        self._words = embedder.embed(list(self._vocabulary))

    def search(self, question: str) -> Search:
        """Blocks, for one call to the embedder."""
        words = keywords(question)[-MOST_KEYWORDS:] if self._entries else []
        new = [word for word in words if word not in self._vocabulary]
        vectors = self._embedder.embed([question, *new])
        vector = vectors[0]
        if not self._entries:
            return Search(vector, ())
        known = self._words[[self._vocabulary[word] for word in words if word in self._vocabulary]]
        asked = np.concatenate([vectors[1:], known])
        weights = np.maximum(asked @ vector, 0.05) ** FOCUS  # a word matters as far as it shapes the sentence

        nearest = np.maximum.reduceat(_likeness(self._questions, vector), self._starts)
        scores = nearest + ANSWER_WEIGHT * np.maximum(_likeness(self._answers, vector) - nearest / 2, 0)
        named = days(question)
        matches = []
        for row in np.argsort(-scores)[:SHORTLIST]:
            entry, score = self._entries[row], float(scores[row])
            if words:
                closest = (asked @ self._words[self._words_of[row]].T).max(axis=1, initial=0)
                missing = np.clip((SYNONYM - closest) / (SYNONYM - UNRELATED), 0, 1)
                score -= COVER_WEIGHT * float(np.average(missing, weights=weights))
            score += _day_fit(named, entry)
            if score >= RELEVANT:
                matches.append(Match(entry, score))
        return Search(vector, tuple(sorted(matches, key=lambda match: -match.score)[:MOST_MATCHES]))


def _likeness(rows: Vectors, vector: Vectors) -> Vectors:
    """`rows @ vector` without BLAS, whose threads would spin on the cores that hear and speak."""
    return np.asarray(np.einsum("ij,j->i", rows, vector))


def _whole(entry: Entry) -> str:
    return " ".join((*entry.questions, entry.answer))


def _day_fit(named: frozenset[str], entry: Entry) -> float:
    each = [days(question) for question in entry.questions]
    about = frozenset().union(*each) if all(each) else frozenset()
    if not named:
        return -DAY_BONUS if about else 0
    if about:
        return DAY_BONUS if named <= about else 0 if named & about else -WRONG_DAY
    covered = days(entry.answer)
    return DAY_BONUS / 2 if named <= covered else 0
