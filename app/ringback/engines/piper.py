"""Piper's voices."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
import piper

from ringback.engines.hub import fetch
from ringback.engines.protocols import Cancelled, Phrase, Sound
from ringback_codecs import FRAME, RATE, levels
from ringback_codecs.resample import resample


class PiperVoice:
    tags: frozenset[str] = frozenset()
    joins_words = False

    def __init__(self, voice: str, cache_dir: Path, *, deterministic: bool = False, threads: int = 1) -> None:
        model, config = Path(voice), Path(f"{voice}.json")
        if not voice.endswith(".onnx"):
            locale, name, quality = voice.split("-")
            file = f"{locale.partition('_')[0]}/{locale}/{name}/{quality}/{voice}.onnx"
            model, config = fetch("rhasspy/piper-voices", file), fetch("rhasspy/piper-voices", f"{file}.json")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._piper = piper.PiperVoice(session, piper.PiperConfig.from_dict(json.loads(config.read_bytes())))
        self._noise = 0.0 if deterministic else None
        self.key = f"piper-plain:{voice}:{deterministic}"

    def speak(self, phrase: Phrase, cancelled: Cancelled) -> Iterator[Sound]:
        config = piper.SynthesisConfig(None, 1 / phrase.rate, self._noise, self._noise)
        chunks = [c.audio_float_array for c in self._piper.synthesize(phrase.text.replace("[", " "), config)]
        if not chunks:
            return
        pcm = levels.level_speech(resample(np.concatenate(chunks), self._piper.config.sample_rate, RATE))
        loud = np.flatnonzero(levels.frame_levels(pcm) > 0.003)
        pcm = pcm[loud[0] * FRAME : (loud[-1] + 1) * FRAME]
        weights = np.cumsum([len(word) for word in phrase.text.split()])
        yield Sound(pcm, tuple(int(w * len(pcm) // weights[-1]) for w in weights))
