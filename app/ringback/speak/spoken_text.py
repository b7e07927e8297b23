"""Answer text as a person would say it, with a map from the spoken words back to the written ones."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from ringback.speak.spoken_text_markup import ACTION, BRACKETED, UNSPOKEN, XML, is_said
from ringback.speak.spoken_text_numbers import INNER_DOT, MONTHS, NUMBER_RULES, OPENERS, STREETS, Match, Rule, digits


@dataclass(frozen=True)
class Rendering:
    text: str  # exactly what the engine gets; empty if there is nothing to say
    word_counts: tuple[int, ...]  # for each written word, how many spoken ones have been said when it is complete


def render(answer_text: str, pronunciations: Mapping[str, str], language: str = "en") -> Rendering:
    """A pronunciation replaces whole words, in any case unless its key has capitals."""
    words = answer_text.split()
    text = unicodedata.normalize("NFC", " ".join(words)).translate(_TYPOGRAPHY)
    text = _apply(_MARKUP, text)
    if pronunciations:
        text = _apply(_pronouncing(tuple(pronunciations.items())), text)
    english = language.lower().startswith("en")
    if english:
        text = _apply(_ADDRESSES + _NAMES + (_NUMBERS if re.search(r"\d", text) else ()) + _SYMBOLS, text)
    spoken: list[str] = []
    counts = []
    for written in text.split(" ")[: len(words)]:
        before = len(spoken)
        for word in _speakable(written, "" if english else _READ_BY_THE_ENGINE).split():
            _append(spoken, word)
        counts.append(len(spoken) - before)
    return Rendering(" ".join(spoken), tuple(accumulate(counts)))


# While the rules run, a space parts two written words and a tab parts the spoken words that one has become.
_Compiled = tuple[tuple[re.Pattern[str], str | Callable[[Match], str]], ...]


def _apply(rules: _Compiled, text: str) -> str:
    def replace(match: Match) -> str:
        return _respace(match[0], match.expand(say) if isinstance(say, str) else say(match))

    for pattern, say in rules:  # noqa: B007 (read by `replace`)
        text = pattern.sub(replace, text)
    return text


def _respace(written: str, said: str) -> str:
    """`said` with as many spaces as `written`, its words shared evenly between the written ones."""
    if said == written:
        return said
    words, inner = re.split(r"\s+", said), written.strip(" ")
    slots = inner.count(" ") + 1
    edges = [-(-len(words) * slot // slots) for slot in range(slots + 1)]
    body = " ".join("\t".join(words[start:end]) for start, end in pairwise(edges))
    lead = len(written) - len(written.lstrip(" "))
    return " " * lead + body + " " * (len(written) - len(inner) - lead)


def _compile(*rules: Rule) -> _Compiled:
    # A space in a pattern also stands for a tab, so a rule can go on from an earlier one's words.
    return tuple((re.compile(_SPACE.sub(_either_space, pattern)), say) for pattern, say in rules)


def _either_space(match: Match) -> str:
    return r"[ \t]" if match[0] == " " else match[0].replace(" ", r"\t ")


@lru_cache(maxsize=64)
def _pronouncing(entries: tuple[tuple[str, str], ...]) -> _Compiled:
    said = {" ".join(key.translate(_TYPOGRAPHY).split()): value for key, value in entries if key.strip()}
    keys = [f"(?i:{re.escape(key)})" if key.islower() else re.escape(key) for key in sorted(said, key=len)[::-1]]
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(keys)})(?![^\W_])")
    return ((pattern, lambda match: said.get(match[0], said.get(match[0].lower(), match[0]))),)


def _speakable(text: str, also: str) -> str:
    """Letters, digits and the punctuation that shapes a sentence. Engines read out or choke on the rest."""
    if text.isalpha():
        return text
    kept = "".join(c if c in _PUNCTUATION or c in also or _is_script(c) else " " for c in text)
    return _STRAY.sub(" ", kept)


def _is_script(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] == "L" or category in ("Nd", "Mn", "Mc")


def _append(spoken: list[str], word: str) -> None:
    """Punctuation is never a word: it joins the word before, unless that has some already."""
    if any(character.isalnum() or character in _READ_BY_THE_ENGINE for character in word):
        spoken.append(word)
    elif spoken and word[0] in _PAUSES and (spoken[-1][-1] not in _PAUSES or word[0] in ".!?"):
        spoken[-1] = spoken[-1].rstrip(_PAUSES) + word[0]


def _address(match: Match) -> str:
    text = re.sub(r"^https?://|/$|/?[?#].*", "", match[0], flags=re.I)
    text = re.sub(r"^www\b", "W.W.W", re.sub(r"[-._/@+:]", lambda m: f" {_IN_ADDRESS[m[0]]} ", text), flags=re.I)
    text = re.sub(r"(?<=dot )(?:uk|io|ai|edu|ca|de|fr|us|au|nz|tv)\b", lambda m: ".".join(m[0].upper()), text)
    return re.sub(r"\d+", lambda m: f" {digits(m[0])} ", text).strip()


def _full(names: tuple[str, ...]) -> Callable[[Match], str]:
    return lambda match: next(name for name in names if name.startswith(match[0][:3]))


def _either(table: Mapping[str, str]) -> str:
    return "(" + "|".join(map(re.escape, table)) + ")"


_SPACE = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]| ")
_PAUSES = ".,!?;:\u3001\u3002\uff01\uff0c\uff1f\u060c\u061f\u0964"
_PUNCTUATION = _PAUSES + "'-¡¿"
_READ_BY_THE_ENGINE = "$€£¥₹%°+=@&/"  # in a language that has no rules here
_STRAY = re.compile(r"(?<!\w)['-]|['-](?!\w)|(?<![^\s])[.,;:](?=\w)|(?<=[!?,;:])[!?,;:]+|(?<=\.\.\.)\.+")
_TYPOGRAPHY = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u2010": "-", "\u2011": "-", "…": "...", "½": "\t1/2", "¼": "\t1/4", "¾": "\t3/4"}
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufe0e\ufe0f\ufeff")
)
_IN_ADDRESS = {".": "dot", "@": "at", "/": "slash", "-": "dash", "_": "underscore", "+": "plus", ":": "colon"}
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ANY_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_TITLES = {
    "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Dr": "Doctor", "Prof": "Professor", "St": "Saint", "Mt": "Mount",
    "Rev": "Reverend", "Capt": "Captain", "Sgt": "Sergeant",
}  # fmt: skip
_PLACES = {"St": "Street", "Dr": "Drive", "Ave": "Avenue", "Rd": "Road", "Blvd": "Boulevard", "Ln": "Lane"}
_COMPASS = {"N": "North", "S": "South", "E": "East", "W": "West"}
_SHORT = {
    "e.g": "for example", "i.e": "that is", "etc": "et cetera", "vs": "versus", "approx": "approximately",
    "appt": "appointment", "dept": "department", "ext": "extension", "Apt": "Apartment", "Ste": "Suite",
    "Hwy": "Highway", "Ave": "Avenue", "Blvd": "Boulevard", "Jr": "Junior", "Sr": "Senior", "Inc": "Incorporated",
    "Ltd": "Limited", "Dept": "Department", "Approx": "Approximately", "Ext": "Extension", "E.g": "For example",
    "w/o": "without", "N/A": "not applicable", "and/or": "and or", "ASAP": "as soon as possible",
    "incl": "including", "excl": "excluding", "a.k.a": "also known as",
}  # fmt: skip
_PER = {"hr": "hour", "h": "hour", "mo": "month", "yr": "year", "wk": "week", "lb": "pound", "kg": "kilogram"}
_PER |= {unit: unit for unit in ("hour", "day", "night", "week", "month", "year", "person", "mile", "minute")}
_SIGNS = {
    "&": "and", "@": "at", "%": "percent", "+": "plus", "=": "equals", "°": "degrees", "\u00d7": "times",
    "÷": "divided by", "±": "plus or minus", "→": "to",
}  # fmt: skip
_NAME = rf"(?!(?:{OPENERS})\b)[A-Z][a-z]{{1,20}}"  # "St" and "Dr" are titles before one, and streets after one
_HOST = r"(?:[\w-]{1,63}\.){1,6}"
_DOMAINS = "com|org|net|edu|gov|io|ai|app|dev|info|biz|co|uk|ca|de|fr|au|nz|example"
_PATH = r"""(?:[/?#:](?:[^\s<>"()*]{0,500}[\w/])?(?<![?:]))?"""

_MARKUP = _compile(
    (rf"(?is)<({UNSPOKEN})\b.*?(?:</\1>|$)|```.*?(?:```|$)", " "),
    (XML, lambda m: "" if m[0].startswith("</") else " "),
    (BRACKETED, lambda m: m["label"] if is_said(m) else "! " if m[0].startswith("!") else " "),
    (ACTION, " "),
    (r"\*\*+|`|~~|(?<![^\W_])_|_(?![^\W_])", ""),
    (r"&(amp|nbsp|quot|lt|gt|#39);", lambda m: {"amp": "&", "#39": "'"}.get(m[1], " ")),
    (r" ?(?:\u2014|--+) ?", ", "),
)
_ADDRESSES = _compile(
    (rf"(?<![\w.+-])[\w.+-]{{1,64}}@{_HOST}[A-Za-z]{{2,24}}", _address),
    (rf"(?<![\w.-])(?:(?i:https?://|www\.)(?:{_HOST})?[\w-]{{1,63}}|{_HOST}(?:{_DOMAINS})\b){_PATH}", _address),
)
_NAMES = _compile(
    (rf"\b(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri)\b{INNER_DOT}", _full(_DAYS)),
    # "Sat" and "Sun" are words too, so they need another day or a number beside them.
    (rf"\b(?:Sat|Sun)\b\.?(?=[:,]? \d|:| ?(?:[-\u2013/&,]|and|to) ?{_ANY_DAY}| closed)", _full(_DAYS)),
    (r"\b(?:Sat|Sun)\b\.?(?= at \d|, [A-Z][a-z]{2,8}\.? \d)", _full(_DAYS)),
    (r"(day ?(?:[-\u2013/&,]|and|or|to|through) ?)(Sat|Sun)\b", lambda m: m[1] + _DAYS[5 + (m[2] == "Sun")]),
    (rf"(?<=day)/(?={_ANY_DAY})", " and "),
    (rf"(?<=day) ?[-\u2013] ?(?={_ANY_DAY})", " to "),
    (r"\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?(?= \d)", _full(MONTHS)),
    (rf"(?<=\d )([NSEW])\.?(?= [A-Z\d])(?= \w{{1,20}} (?:{STREETS})\b)", lambda m: _COMPASS[m[1]]),
    (
        rf"(\b(?:{_NAME}|\d{{1,3}}[snrt][tdh]) ){_either(_PLACES)}\b(?!\.? {_NAME}){INNER_DOT}",
        lambda m: m[1] + _PLACES[m[2]],
    ),
    (rf"\b{_either(_TITLES)}\b\.?(?= [A-Z])", lambda m: _TITLES[m[1]]),
    (r"\b[Nn]o\.(?= ?\d)", "number "),
)
_NUMBERS = _compile((rf"(?<=\d)/{_either(_PER)}\b", lambda m: f" per {_PER[m[1]]}"), *NUMBER_RULES)
_SYMBOLS = _compile(
    (rf"\b{_either(_SHORT)}\b{INNER_DOT}", lambda m: _SHORT[m[1]]),
    (r"\bw/(?= )", "with"),
    (r"(?<=[Pp]ress )[*#]", lambda m: "star" if m[0] == "*" else "pound"),
    (_either(_SIGNS), lambda m: f" {_SIGNS[m[0]]} "),
    (r"\(s\)", "s"),
    (r"(?<=\w) [-\u2013] | ?\(|\)(?= \w)|\|", ", "),
)
