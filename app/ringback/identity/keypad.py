"""Gathers key presses into one entry."""

from ringback.memory.pins import LONGEST

PAUSE_S = 4.0  # ends an entry for a caller who forgets the hash key, and is longer than a hunt for the next digit
MOST_KEYS = 2 * LONGEST  # enough for an account number, and to tell that a PIN was too long


class Keypad:
    def __init__(self) -> None:
        self._keys, self._last_at = "", 0.0

    @property
    def busy(self) -> bool:
        return bool(self._keys)

    def press(self, key: str, now: float) -> str:
        """The entry, if this key ends it. Star starts again."""
        self._last_at = now
        if key == "#":
            return self._take()
        if key == "*":
            self._keys = ""
        elif key.isdecimal():
            self._keys = (self._keys + key)[:MOST_KEYS]
        return ""

    def tick(self, now: float) -> str:
        return self._take() if now - self._last_at >= PAUSE_S else ""

    def _take(self) -> str:
        entry, self._keys = self._keys, ""
        return entry
