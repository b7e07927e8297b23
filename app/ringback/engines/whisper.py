"""Whisper on a short encoder window."""

import math
from pathlib import Path
from typing import Literal

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from ringback.engines.protocols import Cancelled, Hints, Transcript
from ringback.engines.whisper_convert import model_folder, read_tokenizer
from ringback.errors import RingbackError
from ringback_codecs import RATE, Pcm
from ringback_codecs.resample import resample


class WhisperTranscriber:
    def __init__(self, model: str, cache_dir: Path, device: Literal["auto", "cpu", "cuda"] = "auto") -> None:
        folder = model_folder(model, cache_dir)
        self._model = ctranslate2.models.Whisper(str(folder), device, compute_type="auto")
        self._vocabulary = read_tokenizer(folder / "tokenizer.json")
        self._features = FeatureExtractor(self._model.n_mels)

    def transcribe(self, pcm: Pcm, hints: Hints, cancelled: Cancelled) -> Transcript:
        try:
            tokenizer = Tokenizer(self._vocabulary, self._model.is_multilingual, "transcribe", hints.language)
        except ValueError as error:
            raise RingbackError(f"language: {error}") from error
        seconds = len(pcm) / RATE
        audio = np.zeros(round(min(30, max(10, seconds + 3))) * 16000, np.float32)
        speech = resample(pcm, RATE, 16000)[: len(audio)]
        audio[: len(speech)] = speech
        features = np.ascontiguousarray(self._features(audio, padding=0)[None])
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
        if cancelled():
            return Transcript("", 0.0)
        (result,) = self._model.generate(
            encoded,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]],
            beam_size=1,
            max_length=2 * round(10 + 7 * seconds),
            return_scores=True,
            return_no_speech_prob=True,
        )
        if result.no_speech_prob > 0.6:
            return Transcript("")
        confidence = math.exp(result.scores[0])
        return Transcript(tokenizer.decode(result.sequences_ids[0]).strip(), confidence, confidence < 0.7)
