"""G.711 μ-law by table, since `audioop` left the standard library in Python 3.13."""

import numpy as np

from ringback_codecs.pcm import Pcm

_BIAS = 132  # G.711 adds this so that every segment starts on a power of two

_inverted = ~np.arange(256) & 0xFF
_magnitude = ((((_inverted & 0x0F) << 3) + _BIAS) << ((_inverted >> 4) & 7)) - _BIAS
_DECODE = (np.where(_inverted & 0x80, -_magnitude, _magnitude) / 32768).astype(np.float32)

_linear = np.arange(-32768, 32768)
_biased = np.minimum(np.abs(_linear) + _BIAS, 32767)
_segment = np.log2(_biased).astype(int) - 7
_ENCODE = (~((_linear < 0) << 7 | _segment << 4 | (_biased >> (_segment + 3)) & 0x0F)).astype(np.uint8)


def decode(data: bytes) -> Pcm:
    return np.asarray(_DECODE[np.frombuffer(data, np.uint8)], np.float32)


def encode(pcm: Pcm) -> bytes:
    """Samples past full scale are clipped."""
    return bytes(_ENCODE[np.clip(np.rint(pcm * 32768) + 32768, 0, 65535).astype(np.intp)])
