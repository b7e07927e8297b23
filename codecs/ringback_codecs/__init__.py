"""Telephone audio: μ-law, streaming resampling, framing, levels and audio files."""

from ringback_codecs.pcm import FRAME, RATE, Pcm, samples, silence

__all__ = ["FRAME", "RATE", "Pcm", "samples", "silence"]
