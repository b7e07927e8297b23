"""The set phrases of an English telephone call, and the words in a question that carry its meaning."""

import re
from typing import Literal

Move = Literal[
    "repeat", "goodbye", "done", "no", "yes", "thanks", "robot", "how_are_you", "hello", "ask", "hold", "okay"
]

LONGEST_TURN = 4000  # characters, which is over four minutes of speech

_NOISE = r"um+|uh+|er+m?|ah+|oh|hm+|mm+|well|so|and|but|actually|please|then|now|just|sir|madam|again"
_MOVES: dict[Move, str] = {  # where a turn has several, the first here decides
    "repeat": r"((can|could|would|will) you )?(please )?(say (that|it) (again|one more time)|say again"
    r"|repeat( (that|it|yourself|the last (bit|part)))?)( for me)?( more slowly| slower)?|come again|one more time"
    r"|(i beg your )?pardon( me)?|what (was that|did you (just )?say)|i (didnt|did not|couldnt) (quite )?"
    r"(catch|hear|get|understand)( that| you| it)?|i missed that|^(sorry )?(what|huh)$|^(sorry|excuse me)$",
    "robot": r"(are you|is this|am i (talking|speaking) (to|with)) (an? )?(real |live |actual )?"
    r"(robot|bot|machine|computer|recording|ai|person|human( being)?|real|automated( system)?)"
    r"( or (an? )?(real )?\w+)?|who (is this|is that|are you|am i (talking|speaking) (to|with))"
    r"|whos (this|that|speaking)|(whats|what is) your name",
    "goodbye": r"(good ?)?bye|good night|see you( later| soon| then)?|take care|talk to you later|you too"
    r"|have a (good|nice|great|lovely) \w+|i (have|need|got) to go|(i )?gotta go|hang up|end the call|wrong number",
    "ask": r"(i have|ive got|i had|i got) (a|one|another|a few|some) (quick |more |other )?questions?( for you)?"
    r"|(can|could|may) i ask( you)? (something( else)?|(a|another) question)|(a )?quick question|something else"
    r"|one more (thing|question)"
    r"|(can|could) you help( me)?|i need (some )?help|help|what can you (do|help( me)? with)",
    "hold": r"(hold|hang) on( a (second|sec|moment|minute))?|wait|let me (think|see|check)"
    r"|(wait|give me|one|just)( a| one)? (second|sec|moment|minute)",
    "done": r"(i think )?(thats|that is|that was|thatll be|that will be) (all|it|everything)( i (needed"
    r"|wanted)( to know)?)?"
    r"( for (now|today))?|nothing (else|more)( today)?|(im|i am|were) (all )?(done|set|finished)|all set",
    "no": r"no|nope|nah|not (really|now|right now|today|at the moment)|no need|nothing|i dont think so|never ?mind"
    r"|(im|i am) (good|fine|okay|ok)|neither( one)?( of (them|those))?|none( of (them|those))?",
    "yes": r"yes|yeah|yep|yup|sure|of course|absolutely|correct|exactly|thats (right|correct|the one)|go ahead"
    r"|i (would|do|did)( like (to|that))?|id (like|love) (to|that)|that would be (great|good|nice)|why not"
    r"|^please( do)?$",
    "thanks": r"(thanks?( you)?|many thanks|cheers)( (very|so) much| a lot)?( anyway)?"
    r"( for (your|the|all the) (help|time|information|info)| for that)?|(i )?appreciate (it|that)"
    r"|(thats|that was|youve been) (very |really |so )?helpful",
    "how_are_you": r"how are (you|things)( doing)?( today)?|hows it going",
    "hello": r"(hello|hi|hey|hiya|howdy)( there)?|(good )?(morning|afternoon|evening)|can you hear me"
    r"|(are you|is (anyone|anybody)) (still )?there",
    "okay": r"ok|okay|all ?right|right|i see|got it|uh huh|mm hmm|mhm|sorry|makes sense"
    r"|((thats|sounds) )?(great|good|fine|perfect|cool|awesome|wonderful|excellent|lovely|brilliant)",
}
_PATTERNS = {move: re.compile(rf"(?:{pattern})(?: |$)") for move, pattern in _MOVES.items()}
_FILLER = re.compile(rf"(?:{_NOISE})(?: |$)")

_NAME = r"(?:[^\W\d]|['-])+"
_INTRODUCTION = re.compile(
    rf"\b(?:(?i:my name is|my name's) ({_NAME}(?: (?!I\b)[A-Z]{_NAME}| {_NAME}(?=[,.]|$))?)"
    rf"|(?i:this is|it's|i'm) (?!\w+day|OK)([A-Z]{_NAME}(?: [A-Z]{_NAME})?)"
    r"(?: here| calling| speaking)?(?=[,.!]| and |$))"
)
_LEAD_IN = re.compile(
    r"^(?:\W*(?:(?:hello|hi|hey)(?: there)?|good (?:morning|afternoon|evening)|um+|uh+|er+m?|oh|well|so|and|but|also"
    r"|actually|ok|okay|all ?right|yes|yeah|(?:no|right|great|perfect|wait|stop)(?=[,.!])|sorry(?: to bother you)?"
    r"|excuse me|please|thanks|thank you|how are you(?: doing)?(?: today)?|one more (?:thing|question)"
    r"|(?:i have |i've got |just )?(?:a |another )?(?:quick )?question(?: about)?|i meant?"
    r"|(?:i was |i'm |i am )?(?:just )?(?:wondering|wondered)(?: if| whether)?|(?:can"
    r"|could) you (?:please )?tell me(?: if)?"
    r"|(?:i'd like|i would like|i (?:just )?(?:want|wanted|need)|(?:i'm |i am )?(?:just )?calling) to "
    r"(?:know|ask|find out|check|see)(?: if| whether| about)?|do you (?:happen to )?know(?: if)?)\b(?!['-]))+\W*",
    re.IGNORECASE,
)
_RULED_OUT = re.compile(
    r"(?:\bi (?:don't|do not|didn't) (?:want|need|mean)|\bi'm not (?:asking|calling) about|(?:^|(?<=, ))not)\b[^,.;?]*",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(not|never|no|without|closed|shut|cannot|(do|does|is|are|ca|wo)nt)\b")
_TOPICS = {  # what is asked about a thing, which a sentence's embedding makes little of
    "price": re.compile(r"\b(how (much|expensive)|costs?|prices?|pricing|charges?|fees?|dollars|pounds|euros)\b"),
    "duration": re.compile(r"\b(how (long|soon|quickly|fast|many (days|hours|weeks))|turnaround( time)?)\b"),
    "include": re.compile(
        r"\b(includ(e[sd]?|ing)|involve[sd]?|consists? of|what comes with"
        r"|what (do|would|will) (i|you) get (with|for|in))\b"
    ),
    "repair": re.compile(r"\b(fix(es|ed|ing)?|mend(ed)?|repair(s|ed|ing)|work on)\b"),
}
_DEALINGS = {  # a business that does one of these with a thing need not do the others
    "sell": re.compile(r"\b(sell(s|ing)?|sold|sale|stock|buy(ing)?|purchase)\b"),
    "rent": re.compile(r"\b(rent(s|als?|ing)?|hire|borrow)\b"),
    "repair": _TOPICS["repair"],
}
_WANTED = re.compile(
    r"\b(?:you(?: guys| also)? (?:sell|stock|carry|rent|hire|repair|fix|service|offer|do|make|serve|treat"
    r"|remove|install"
    r"|have|got)|(?:need|want|looking for) (?:an?|some)"
    r"|i (?:rent|hire|buy|order)|how much (?:is|are|for|does)|price (?:of|for)|(?:when|what time) does|where(?: is|s)) "
    r"(.+?)(?: (?:for|in|on|at|to|with|and|or|if|that|there|here|please|today|going|open|close|cost|i|\w+ed"
    r"|available|left)\b|$)"
)
_COMMON_WORDS = """
a about after all also am an and another any anybody anyone anything anywhere are around as at back be because been
before being but by call called calling came can cant come could did didnt do does doesnt doing done dont down else
ever folks for from get gets getting give go going gonna got guys had has have having he hello her here hi him his how
i id if ill im in into is isnt it its ive just kind know let like look looking make many may me might mine more much
my need needs no not now of off offer ok okay on one or our out over people please possible really right say she
should so some somebody someone something somewhere sort still take tell than thank thanks that thats the their them
then there theres these they thing things think this those to too uh um up us very want wanted was way we well were
what whats when where wheres whether which who why will with wont would yes yet you youd your youre yours
"""
_THE_BUSINESS = ("shop", "store", "office", "business", "place")  # "When does the shop open?" is not about shops
_COMMON = frozenset((*_COMMON_WORDS.split(), *_THE_BUSINESS))

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = r"(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|(?:s|nes|rs|ur)?days?)?"
_SPANS = {"weekend": _WEEK[5:], "weekday": _WEEK[:5], "every day": _WEEK, "daily": _WEEK, "seven days a week": _WEEK}


def plain(text: str) -> str:
    """Lower-case words with single spaces, since a recogniser's punctuation can't be relied on."""
    return " ".join(re.findall(r"\w+", re.sub("['\u2019]", "", text.casefold())))


def prepare(text: str, agent_name: str) -> str:
    """A turn of bounded length, with the agent's name gone where it is only being addressed."""
    text = text[-LONGEST_TURN:].replace("\u2019", "'")
    address = rf"\b(hello|hi|hey|there|morning|afternoon|thanks|thank you|bye|goodbye),? {re.escape(agent_name)}\b"
    return re.sub(address, r"\1", text, flags=re.IGNORECASE).strip()


def moves(text: str) -> list[Move]:
    """What a turn does, most telling first, if it is set phrases and nothing else."""
    introduced = _INTRODUCTION.search(text)
    words = plain(_INTRODUCTION.sub("", text))
    found: set[Move] = {"hello"} if introduced else set()
    at = 0
    while at < len(words):
        ends = {move: match.end() for move, pattern in _PATTERNS.items() if (match := pattern.match(words, at))}
        if ends:
            found.add(longest := max(ends, key=ends.__getitem__))
            at = ends[longest]
        elif filler := _FILLER.match(words, at):
            at = filler.end()
        else:
            return []
    return [move for move in _MOVES if move in found] or ["hold"]


def name_in(text: str) -> str:
    match = _INTRODUCTION.search(text)
    return (match[1] or match[2]) if match else ""


def gist(text: str) -> str:
    """The question itself: no greeting, introduction or lead-in, and nothing that the caller rules out."""
    asked = _INTRODUCTION.sub("", text)
    if keywords(kept := _RULED_OUT.sub("", asked)):
        asked = kept
    asked = _LEAD_IN.sub("", asked).strip(" ,")
    return asked if plain(asked) else text


def keywords(text: str) -> list[str]:
    words = re.sub(r"\be (?=\w\w)", "e", plain(text))  # an e-bike is not just a bike
    for topic, pattern in _TOPICS.items():
        words = pattern.sub(topic, words)
    return [_singular(word) for word in dict.fromkeys(words.split()) if word not in _COMMON and len(word) > 1]


def wanted(text: str) -> list[str]:
    """The keywords of the thing asked for: "cargo" and "trailer" in "Do you sell cargo trailers for towing?"."""
    match = _WANTED.search(plain(text))
    return [word for word in keywords(match[1]) if word not in _TOPICS] if match else []


def dealings(text: str) -> set[str]:
    words = plain(text)
    return {dealing for dealing, pattern in _DEALINGS.items() if pattern.search(words)}


def with_subject(text: str, earlier: str) -> str:
    """A bare follow-up such as "How much is that?", with the subject of the `earlier` question in it."""
    subject = wanted(earlier) or [word for word in keywords(earlier) if word not in _TOPICS]
    if not subject or len(keywords(text)) != 1:
        return text
    return re.sub(r"\b(it|that|they|those)( one)?\b(?!')", " ".join(subject), text, count=1)


def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w[^siu])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))


def negated(text: str) -> bool:
    return bool(_NEGATION.search(plain(text)))


def days(text: str) -> frozenset[str]:
    """The days of the week that a text covers. An embedding barely tells one from another."""
    lower, short = text.casefold(), [day[:3] for day in _WEEK]
    found = {day for day in _WEEK if day in lower}
    found.update(day for span, covered in _SPANS.items() if span in lower for day in covered)
    found.update(_WEEK[short.index(day.lower())] for day in re.findall(r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)s?\b", text))
    for first, last in re.findall(rf"\b{_DAY} ?(?:to|through|thru|until|till|[-\u2013]) ?{_DAY}\b", lower):
        start = short.index(first)
        found.update((_WEEK * 2)[start : start + (short.index(last) - start) % 7 + 1])
    return frozenset(found)
