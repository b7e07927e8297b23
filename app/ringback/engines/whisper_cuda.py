"""Whisper through CTranslate2 on its whole 30 s window, which a GPU has time for."""

from functools import partial
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from ringback.engines.protocols import Cancelled
from ringback.engines.whisper_decoding import CONTEXT, MODEL_RATE, WINDOW_S, Decode, Decoded, loops
from ringback_codecs import Pcm


class CudaWhisper:
    def __init__(self, folder: Path, device: str = "cuda") -> None:
        self._model = ctranslate2.models.Whisper(str(folder), device, compute_type="auto")
        self._mel = FeatureExtractor(self._model.n_mels)
        self.multilingual: bool = self._model.is_multilingual
        self.encode(np.zeros(1, np.float32), lambda: False)  # a missing cuBLAS or cuDNN only shows on first use

    def encode(self, audio: Pcm, cancelled: Cancelled) -> Decode:
        mel = self._mel(np.pad(audio, (0, WINDOW_S * MODEL_RATE - len(audio))), padding=0)
        encoded = self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(mel[None])))
        return partial(self._decode, encoded, cancelled)

    def _decode(
        self,
        encoded: ctranslate2.StorageView,
        cancelled: Cancelled,
        _: Tokenizer,
        prompt: list[int],
        most: int,
        _draft: list[int],
    ) -> Decoded:
        if cancelled():
            return Decoded([], 0.0, 0.0, 1.0, ended=False)
        length = min(CONTEXT, max(2 * most, len(prompt) + most))  # at most half of it is written
        (result,) = self._model.generate(
            encoded, [prompt], beam_size=1, max_length=length, return_scores=True, return_no_speech_prob=True
        )
        tokens = result.sequences_ids[0]
        looped = any(loops(tokens[: end + 1]) for end in range(len(tokens)))
        logprob = result.scores[0] * len(tokens) / (len(tokens) + 1)
        # CTranslate2 gives no token its own score, so the mean stands in for the last two.
        return Decoded(tokens, logprob, 2 * logprob, result.no_speech_prob, ended=len(tokens) < most and not looped)
