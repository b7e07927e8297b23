"""What the text rules of both modes share: sentences, and one bounded question to the chat model."""

import asyncio
import re
from contextlib import aclosing

from ringback.engines.protocols import Chat, ChatError

DEADLINE_S = 20.0
HAN = "\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces, as a range for a character class
STOPS = ".?!\u2026\u3002\uff1f\uff01"
ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e")

_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in ABBREVIATIONS)
_BREAK = re.compile(
    rf"(?<=[.?!]){_NOT_ABBREVIATED}(?!(?<=\b[ap]\.m\.) (?-i:[a-z]))\s+|(?<=[\u3002\uff1f\uff01])|\n", re.IGNORECASE
)
_HANGS = re.compile(r"\b(?:the|an?|to|and|but|or|of|with|my|our|your|their|will|because|by|not|don't)\.+$")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def sentences(text: str) -> list[str]:
    return [sentence for piece in _BREAK.split(text) if (sentence := piece.strip())]


def whole_sentences(text: str, longest: int) -> list[str]:
    """A fragment that a pause cut short stays with the next, until it is `longest` characters."""
    whole: list[str] = []
    for sentence in sentences(text):
        if whole and len(whole[-1]) < longest and _HANGS.search(whole[-1]):
            whole[-1] += f" {sentence}"
        else:
            whole.append(sentence)
    return whole


async def ask(chat: Chat, instructions: str, data: str, longest: int) -> str:
    """The model's whole answer. Any failure is a `ChatError`."""
    answer = ""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
    try:
        async with asyncio.timeout(DEADLINE_S), aclosing(chat.stream(messages, ())) as pieces:
            async for piece in pieces:
                answer += piece if isinstance(piece, str) else ""
                if len(answer) > longest:
                    raise ChatError(f"the chat model wrote more than {longest} characters")
    except TimeoutError:
        raise ChatError(f"the chat model took more than {DEADLINE_S:g} s") from None
    except ChatError:
        raise
    except Exception as error:  # its message might quote the caller
        raise ChatError(f"the chat client failed with {type(error).__name__}") from error
    return answer.rpartition("</think>")[2].strip()
