"""A tool's result and arguments as text, for a chat model or for the ear."""

import json
import re
import textwrap

from pydantic_core import to_jsonable_python

from ringback.words import words

LONGEST_RESULT = 4000  # characters: a thousand tokens is already more than can be read out
LONGEST_SPOKEN = 600
LARGEST_RESULT = 100_000  # past this, the start of a result says too little about it to be used


class OversizedError(Exception):
    pass


def result_text(value: object) -> str:
    """Raises `OversizedError` as soon as it is past the limit, without encoding the rest."""
    if value is None:
        return "Done."
    encoder = json.JSONEncoder(ensure_ascii=False, default=lambda v: to_jsonable_python(v, serialize_unknown=True))
    pieces, length = [], 0
    for piece in [value] if isinstance(value, str) else encoder.iterencode(value):
        length += len(piece)
        if length > LARGEST_RESULT:
            raise OversizedError(f"its result is over the limit of {LARGEST_RESULT:,} characters")
        pieces.append(piece)
    text = "".join(pieces).encode(errors="replace").decode()
    return text if length <= LONGEST_RESULT else f"{text[:LONGEST_RESULT]} (cut short)"


def valid_arguments(arguments: str) -> str:
    """Servers refuse a history that holds malformed arguments, even those that their own model wrote."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def as_speech(result: str) -> str:
    """For when there is no chat model to put a result into words. JSON is never read out as it stands."""
    try:
        value = json.loads(result)
    except (ValueError, RecursionError):
        value = None
    text = spoken_value(value) if isinstance(value, dict | list) else result
    return textwrap.shorten(text, LONGEST_SPOKEN, placeholder=".")


def spoken_name(identifier: str) -> str:
    return " ".join(words(identifier.replace("_", " ")))


def spoken_value(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{spoken_name(name)} {spoken_value(inner)}" for name, inner in value.items())
        case list():
            return " and ".join(map(spoken_value, value))
        case None:
            return "none"
    # Text in brackets is dropped from speech as markup, and no part of an argument may go unheard.
    return " ".join(re.sub(r"[<>\[\]{}`]", " ", str(value)).split())
