"""The system's own sounds, as 8 kHz μ-law that is ready to send."""

from ringback_cues.clips import NAMES, CueError, load, load_file

__all__ = ["NAMES", "CueError", "load", "load_file"]
