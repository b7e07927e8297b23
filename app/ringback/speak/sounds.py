"""What an agent's calls are voiced with, and rendering its fixed sentences ahead of time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import ringback_cues
from ringback.agent import Agent
from ringback.engines.audio_cache import AudioCache
from ringback.engines.protocols import Phrase, Voice
from ringback.errors import RingbackError
from ringback.events import Cue
from ringback.memory.protocol import Entry
from ringback.speak.activities import Pastime, read_tracks
from ringback.speak.delivery import DIRECT
from ringback.speak.item import SpeechItem
from ringback.speak.phrases import PHRASES, WAITING, Kind
from ringback.speak.qra import variants
from ringback.speak.script import Script, cut
from ringback.speak.tts_queue import speak

_CUES: tuple[Cue, ...] = ("dispatch", "waiting", "timeout", "error")


@dataclass(frozen=True)
class Sounds:
    voice: Voice
    live: bool  # it renders faster than it speaks
    fallback: Voice | None
    cache: AudioCache
    fixed: frozenset[str]  # the chunks that are the same on every call, and so may go to disk
    cues: Mapping[Cue, bytes]
    tracks: Sequence[Pastime]

    def items(self, agent: Agent, text: str) -> list[SpeechItem]:
        """`text` in the ordinary delivery."""
        return Script(agent, self.voice, self.fixed, live=self.live).whole(text, "answer", DIRECT)

    def phrases(self, agent: Agent, texts: Iterable[str]) -> list[Phrase]:
        return list(dict.fromkeys(item.phrase for text in texts for item in self.items(agent, text)))

    def approved_phrases(self, agent: Agent, entries: Sequence[Entry]) -> Iterator[Phrase]:
        """Every variant of the entries' answers, with repeats, since some variants sound alike."""
        script = Script(agent, self.voice, self.fixed, live=self.live)
        for entry in entries:
            for variant in variants(entry) if not (entry.passage or entry.tool) else ():
                yield from (item.phrase for item in script.whole(entry.answer, "answer", variant))

    def prerender(self, phrase: Phrase) -> int:
        """Blocks, and gives the size of the audio in bytes."""
        return sum(sound.pcm.nbytes for sound in speak(self.voice, phrase, self.cache, lambda: False))


def load_sounds(
    agent: Agent, voice: Voice, live: bool, fallback: Voice | None, cache: AudioCache, replies: Iterable[str]
) -> Sounds:
    """Blocks."""
    fixed = frozenset(chunk.text for text in (*fixed_texts(agent), *replies) for chunk in cut(text, agent, voice))
    try:
        cues = {
            cue: ringback_cues.load_file(agent.cues[cue]) if cue in agent.cues else ringback_cues.load(cue)
            for cue in _CUES
        }
    except ValueError as error:
        raise RingbackError(f"cues: {error}") from error
    return Sounds(
        voice, live, fallback, cache, fixed, cues, read_tracks(agent.wait_tracks) if agent.wait_tracks else ()
    )


def fixed_texts(agent: Agent) -> list[str]:
    own = (agent.acknowledgement_text, agent.voicemail, agent.escalation.emergency_text)
    return [*_openings(agent), *own, *(each.announcement for each in agent.transfers), *_texts(agent, PHRASES)]


def urgent_texts(agent: Agent) -> list[str]:
    """Those that must be in memory before a call: its opening, and what is said when the voice is slow or broken."""
    kinds: tuple[Kind, ...] = ("trouble", *(WAITING if agent.wait_style == "spoken" else ()))
    return [*_openings(agent), *_texts(agent, kinds)]


def _openings(agent: Agent) -> list[str]:
    return [agent.recording_notice if agent.record else "", agent.notice, agent.greeting, agent.closed_greeting]


def _texts(agent: Agent, kinds: Iterable[Kind]) -> list[str]:
    return [text for kind in kinds for text in agent.phrases.get(kind, PHRASES[kind])]
