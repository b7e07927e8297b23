"""Telling a PIN or a verifier's answer from other talk, and reading it, in English."""

import re
from contextlib import suppress
from datetime import date

from num2words import num2words

from ringback.identity.wording import declines, to_remember
from ringback.memory.messages import digits, wants_message
from ringback.memory.wording import moves, plain

_REQUEST = re.compile(
    r"((actually|sorry|oh|um|well|first|never mind|but) )*"
    r"((what|whats|when|where|why|how|which) \w+|(do|are|can|could) (you|i)|is (there|the|it)|tell me"
    r"|(id|i would) like|i (want|need)|(im|i am) (a )?new)\b(?!.*\b(\w*name|spel\w+|born|birth\w*|its)\b)"
)
_SOUND_ALIKES = {"for": "four", "to": "two", "too": "two", "won": "one", "ate": "eight", "oh": "zero", "o": "zero"}
_AROUND_PIN = re.compile(
    r"\b(um|uh|yes|yeah|sure|okay|ok|sorry|right|so|well|it|its|is|was|thats|and|then|double|triple|i think"
    r"|let me see|should be|please|hash|pound)\b"
)
_MY_PIN = re.compile(r"\bmy (new )?(p[ie]n|pass ?code|password)\b")
_CODE = re.compile(r"\b(?:my code|pin)(?: number| code)?(?: is| was)? (\w+)")
_LEAD_IN = re.compile(
    r"^(\W*\b(um|uh|oh|yes|yeah|sure|okay|it's|it is|that's|i was born( on)?|my [\w ]{1,25} is)\b(?=\W+\w))*\W*",
    re.IGNORECASE,
)
_SPELLED = re.compile(r"(?:^|[,.:] (?:that's |spelled |spelt )?)(\w(?:[ ,.-]+\w){2,})$", re.IGNORECASE)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905


def is_no_answer(text: str) -> bool:
    """Whether a turn is plainly something other than the answer to a verifier's question."""
    aside = bool(moves(text)) and not re.search(r"(?i)name|it's|i'm", text)
    return aside or declines(text) or (not figures(text) and is_request(text))


def is_request(text: str) -> bool:
    return wants_message(text) or bool(_REQUEST.match(plain(text)))


def figures(text: str) -> int:
    """How many there are in all, in digits or in words."""
    return max(sum(map(str.isdecimal, text)), sum(len(digits(word)) for word in plain(text).split()))


def only_figures(text: str) -> bool:
    """But for an "okay, it's" and the like. A price or a time is not."""
    said = _AROUND_PIN.sub("", plain(text)).split()
    return bool(said) and all(digits(word) or word in _SOUND_ALIKES for word in said) and not re.search("[$£€:]", text)


def names_pin(text: str, *, surely: bool) -> bool:
    """Unless `surely`, "my code is 4821" counts too, though it could be a voucher's."""
    said = plain(text)
    loosely = not surely and not to_remember(text) and any(map(pin_in, _CODE.findall(said)))
    return loosely or bool(_MY_PIN.search(said))


def pin_in(text: str) -> str:
    said = plain(re.sub(r"^\W*oh,", "", text, flags=re.IGNORECASE)).split()
    return digits(" ".join(_SOUND_ALIKES.get(word, word) for word in said))


def answer_in(text: str) -> str:
    """Smith, from "It's Smith." and, but for its case, from "Smyth, S-M-I-T-H"."""
    bare = _LEAD_IN.sub("", text).strip(" .,!?")
    return re.sub(r"\W", "", spelled[1]) if (spelled := _SPELLED.search(bare)) else bare


def date_in(text: str) -> str | None:
    """As 2030-01-31. It needs the month's name, since 03/04 is March to some callers and April to others."""
    with suppress(ValueError):
        return date.fromisoformat(text).isoformat()
    said = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", plain(text))
    for day in range(31, 0, -1):
        said = re.sub(rf"\b{plain(num2words(day, to='ordinal'))}\b", str(day), said)
    months = [number for number, name in enumerate(_MONTHS, 1) if re.search(rf"\b({name}|{name[:3]})\b", said)]
    days, years = re.findall(r"\b\d{1,2}\b", said), re.findall(r"\b\d{4}\b", said)
    with suppress(ValueError):
        ((year, month, day),) = zip(map(int, years), months, map(int, days), strict=True)
        return date(year, month, day).isoformat()
    return None
