"""A call's two sides of μ-law, in the forms that the inspector draws and plays."""

import numpy as np

from ringback_codecs import FRAME


def interleaved(caller: bytes, agent: bytes) -> bytes:
    return np.stack([np.frombuffer(side, np.uint8) for side in (caller, agent)], axis=1).tobytes()


def peaks(caller: bytes, agent: bytes) -> bytes:
    """Each side's greatest magnitude in every 20 ms, from 0 to 127 on μ-law's own scale, interleaved."""
    starts = np.arange(0, len(caller), FRAME)
    sides = (np.maximum.reduceat(~np.frombuffer(side, np.uint8) & 0x7F, starts) for side in (caller, agent))
    return interleaved(*(side.tobytes() for side in sides))
