"""Whisper as a transcriber: what it is told, and what is made of its answer."""

import logging
import math
import struct
from pathlib import Path
from typing import Literal

import ctranslate2
from faster_whisper.tokenizer import Tokenizer

from ringback.engines.protocols import Cancelled, Hints, Transcript
from ringback.engines.whisper_convert import model_folder, read_tokenizer
from ringback.engines.whisper_cpu import CpuWhisper
from ringback.engines.whisper_cuda import CudaWhisper
from ringback.engines.whisper_decoding import CONTEXT, MODEL_RATE, WINDOW_S, Backend
from ringback.errors import RingbackError
from ringback_codecs import RATE, Pcm
from ringback_codecs.resample import resample

log = logging.getLogger(__name__)

Device = Literal["auto", "cpu", "cuda"]

TOKENS_PER_S, SPARE_TOKENS = 9, 10  # a fast talker needs 7 a second; a decoder that wants more has lost its way
MOST_HINT_TOKENS = 96  # each costs time on every turn
NO_SPEECH = 0.6
DOUBTFUL = 0.7


class WhisperTranscriber:
    def __init__(self, model: str, cache_dir: Path, device: Device = "auto") -> None:
        folder = model_folder(model, cache_dir)
        self._name = model
        self._vocabulary = read_tokenizer(folder / "tokenizer.json")
        self._backend = _backend(folder, cache_dir, device)

    def transcribe(self, pcm: Pcm, hints: Hints, cancelled: Cancelled) -> Transcript:
        tokenizer = self._tokenizer(hints.language)
        speech = resample(pcm[: WINDOW_S * RATE], RATE, MODEL_RATE)
        most = min(SPARE_TOKENS + round(TOKENS_PER_S * len(speech) / MODEL_RATE), CONTEXT // 2)
        decode = self._backend.encode(speech, cancelled)
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        decoded = decode(tokenizer, prompt, most)
        if decoded.no_speech > NO_SPEECH:
            return Transcript("")
        confidence = math.exp(decoded.logprob)
        text = tokenizer.decode(decoded.tokens).strip()
        return Transcript(
            text, confidence, doubtful=confidence < DOUBTFUL or not decoded.ended, garbled=not decoded.ended
        )

    def _tokenizer(self, language: str) -> Tokenizer:
        if not self._backend.multilingual and language != "en":
            raise RingbackError(f"language: {self._name} knows only English, and the agent's language is {language!r}")
        try:
            return Tokenizer(self._vocabulary, self._backend.multilingual, "transcribe", language)
        except ValueError as error:
            raise RingbackError(f"language: {error}") from error


def _backend(folder: Path, cache_dir: Path, device: Device) -> Backend:
    if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
        try:
            return CudaWhisper(folder)
        except (RuntimeError, ValueError) as error:
            if device == "cuda":
                raise RingbackError(f"RINGBACK_DEVICE is cuda, but Whisper can't run there: {error}") from error
            log.warning("Whisper runs on the CPU, since it can't use the GPU: %s", error)
    try:
        return CpuWhisper(folder, cache_dir)
    except (ValueError, KeyError, IndexError, struct.error) as error:
        raise RingbackError(f"{folder / 'model.bin'} is not a whole Whisper model ({error}): fetch it again") from error
