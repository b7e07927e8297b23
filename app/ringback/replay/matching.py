"""Finding a fixture's words in what was said, and its values among a tool's arguments."""

import json
import re

_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGITS = {name: str(digit) for digit, name in enumerate(_NAMES)}


def contains(text: str, phrase: str) -> bool:
    """Whole words in order, whatever their case, punctuation or spacing. `a | b` is either.

    A digit equals its name, so "four one five" is in "415-555", as a recogniser may write either.
    """
    spaced = " ".join(_words(text))
    choices = (" ?".join("".join(_words(choice))) for choice in phrase.split("|"))
    return any(re.search(rf"\b{choice}\b", spaced) for choice in choices)


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", text.casefold()))
    return [_DIGITS.get(word, word) for word in words]


def matches(value: object, written: object) -> bool:
    """Whether a JSON value is what the fixture wrote, which is all strings. A mapping may have further keys."""
    if isinstance(written, dict):
        return isinstance(value, dict) and all(key in value and matches(value[key], written[key]) for key in written)
    if isinstance(written, list):
        return isinstance(value, list) and len(value) == len(written) and all(map(matches, value, written))
    return written == (value if isinstance(value, str) else json.dumps(value))
