"""When a caller is handed to a person by rule, ahead of the chat model. No I/O."""

import re
from collections.abc import Iterable, Sequence

from ringback.line_options import Destination
from ringback.memory.messages import wants_message, wants_person
from ringback.turn import Turn
from ringback.words import plain

_NOT = re.compile(r"\b(don't|do not|no need|not|never|rather not|without)( \w+){0,3} (speak|talk|transfer|put|connect)")
_PAST = re.compile(r"\b(did|had to|got to|used to)( \w+)? (speak|talk)\b")
_BARE = re.compile(
    r"((can|could) i (have|get) |(get|give) me |i (want|need) )?(an? |the )?(real |live |actual )?"
    r"(human( being)?|person|operator|representative|agent|manager|receptionist)( please)?"
)
_PUT_THROUGH = (
    r"\b(speak|talk|through|transfer( me)?|connect me|get me)( (to|with))?( (someone|somebody) (in|at|from))?"
)
_FRUSTRATED = re.compile(
    r"\b(not what i (said|asked|meant)|you('re| are)? (not|don't|do not|didn't) (understand|listen|get)\w*"
    r"|you misunderstood|i already (said|told you))\b"
)


def names_emergency(text: str, phrases: Iterable[str]) -> bool:
    """Even after a "not": a transfer too many costs less than one too few."""
    said = plain(text)
    return any(
        phrase and (f" {phrase} " in f" {said} " or (not phrase.isascii() and phrase in said))
        for phrase in map(plain, phrases)
    )


def asks_for_person(text: str) -> bool:
    said = plain(text)
    return (wants_person(text) or bool(_BARE.fullmatch(said))) and not _declines(text)


def asks_for(text: str, destinations: Sequence[Destination]) -> Destination | None:
    said = plain(text)
    for each in destinations if not _declines(text) else ():
        if re.search(rf"{_PUT_THROUGH}( (the|your))? {re.escape(plain(each.name.replace('_', ' ')))}\b", said):
            return each
    return None


def complains(text: str) -> bool:
    return bool(_FRUSTRATED.search(plain(text)))


def misses_in_a_row(turns: Sequence[Turn]) -> int:
    """A "no" to the offer of a message, or a prompt of our own, doesn't break the run."""
    count = 0
    for turn in reversed(turns):
        if turn.missed:
            count += 1
        elif turn.source != "agent" and not (turn.reply and turn.reply.kind == "small_talk"):
            break
    return count


def _declines(text: str) -> bool:
    last = plain(re.split(r"[.!?,;](?=.*\b(?:speak|talk|transfer|put|connect))", text)[-1])  # "I don't care, put me…"
    return bool(_NOT.search(last) or _PAST.search(last)) or wants_message(text)
