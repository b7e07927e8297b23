"""What a caller says about identity and memory, in English."""

import re
from contextlib import suppress
from datetime import date
from typing import Literal

from num2words import num2words

from ringback.memory.messages import digits, wants_message
from ringback.memory.wording import moves, plain

Command = Literal["forget", "about_me", "enrol", "remember"]

FORGET = re.compile(
    r"(?<!n't )(?<!n\u2019t )(?<!dont )(?<!not )(?<!never )(?<!did you )\b(forget (all )?(about )?me\b"
    r"|(forget|delete|erase|remove) (everything|all|what(ever)?) (that )?(you (know|have|remember)|about me)"
    r"( (about|on) me)?"
    r"|(forget|delete|erase|remove) (all )?(of )?my (personal )?"
    r"(data|details|information|records?|voice ?print|voice)\b)",
    re.IGNORECASE,
)
_ABOUT_ME = re.compile(
    r"\bwhat( else| information| data)? (do you|you|have you) (know|remember|have|got|stored)( on (file|record))?"
    r" (about|on|for) me\b|\bdo you (know who i am|(remember|recogni[sz]e) me)\b|\bwho am i$"
)
_ENROL = re.compile(
    r"(?<!dont )(?<!not )\b(remember (me|my voice)( please| next time| from now on)?$|enroll? (me|my voice)\b"
    r"|(like|want) to enroll?$|(set ?up|create|choose) (a |my )?(new )?p[ie]n\b)"
)
_REMEMBER = re.compile(
    r"(?:^|[.,!?] |\b(?:please|and|also|just|(?:can|could|will|would) you|you to) )"
    r"(?:remember|make a note|keep in mind|don['\u2019]t forget)(?:,? (that)[,:]?|[,:]?(?= (?:i|my|we|our)\b)) (\w.+)",
    re.IGNORECASE,
)
_PREFERS = re.compile(r"\b(prefer|like|love|hate|rather|always|never|favou?rite|call me)\b")
_PERSONAL = re.compile(
    r"\b((whats|whens|wheres|whos|hows) my|(what|when|where|which|who|how much|how many)( \w+){0,3} "
    r"((is|are|was|were) (my|mine)|(do|did|have) i (have(?! to)|own|owe|ride|drive"
    r"|order|say|tell|told|prefer|like|ask|book|call)"
    r"|did (i|we)|am i booked)|(tell|remind|give|read) me (of |about )?my|remind me (what|when|where|which)"
    r"|do you (remember|(know|have) my)|my (account|balance|last call)|on (file|record) for me)\b"
)
_NO_PIN = re.compile(r"\b((dont|do not|havent|never) (have|had|got|know|remember)|cant remember|forgot(ten)?|no pin)\b")
_CANCEL = re.compile(r"((no|oh|um|uh|okay|actually|just) )*(cancel|forget|leave|skip)( it| that)?|id rather not( say)?")
_QUESTION = re.compile(
    r"(\W*\b(actually|sorry|oh|um|well|first|never mind)\b)*\W*"
    r"(what|when|where|how|which|do you|are you|can|could|is there)\b"
    r"(?!.*\b(\w*name|spel\w+|born|birth\w*|it's)\b)( ?[^\W\d]|['\u2019-]){8,}[?.]?",
    re.IGNORECASE,
)
_SOUND_ALIKES = {"for": "four", "to": "two", "too": "two", "won": "one", "ate": "eight", "oh": "zero", "o": "zero"}
_LEAD_IN = re.compile(
    r"^(\W*\b(um|uh|oh|yes|yeah|sure|okay|it's|it is|that's|i was born( on)?|my [\w ]{1,25} is)\b(?=\W+\w))*\W*",
    re.IGNORECASE,
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905


def command_in(text: str) -> Command | None:
    said = plain(text)
    if _ABOUT_ME.search(said) and not FORGET.search(text):
        return "about_me"
    if _ENROL.search(said):
        return "enrol"
    return "remember" if to_remember(text) else "forget" if FORGET.search(text) else None


def to_remember(text: str) -> str:
    """ "Can you remember my order?" asks, and "Can you remember that I moved?" tells."""
    match = _REMEMBER.search(text)
    return match[2].rstrip(" .?!") if match and (match[1] or not text.endswith("?")) else ""


def is_preference(text: str) -> bool:
    return bool(_PREFERS.search(plain(text)))


def is_personal(text: str) -> bool:
    """From the words alone, so that being asked for a PIN says nothing of what is stored."""
    return bool(_PERSONAL.search(plain(text)))


def has_no_pin(text: str) -> bool:
    return bool(_NO_PIN.search(plain(text)))


def declines(text: str) -> bool:
    return moves(text)[:1] in (["no"], ["done"]) or bool(_CANCEL.fullmatch(plain(text)))


def is_no_answer(text: str) -> bool:
    """Whether a turn is plainly something other than the answer to a verifier's question."""
    aside = moves(text)[:1] in (["repeat"], ["hold"], ["goodbye"], ["robot"]) and not re.search(
        r"(?i)name|it's|i'm", text
    )
    return aside or declines(text) or (not figures(text) and (wants_message(text) or bool(_QUESTION.fullmatch(text))))


def figures(text: str) -> int:
    """How many there are in all, in digits or in words."""
    return max(sum(map(str.isdecimal, text)), sum(len(digits(word)) for word in plain(text).split()))


def pin_in(text: str) -> str:
    said = plain(re.sub(r"^\W*oh,", "", text, flags=re.IGNORECASE)).split()
    return digits(" ".join(_SOUND_ALIKES.get(word, word) for word in said))


def answer_in(text: str) -> str:
    """ "It's Smith." is "Smith", and so is "S-M-I-T-H" but for its case."""
    bare = _LEAD_IN.sub("", text).strip(" .,!?")
    return re.sub(r"\W", "", bare) if re.fullmatch(r"\w(?:[ ,.-]+\w){2,}", bare) else bare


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
