"""`ringback say` and `ringback warm`: an agent's voice, outside a call."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ringback.cli.chat import AgentOption
from ringback.errors import RingbackError

if TYPE_CHECKING:
    from ringback.agent import Agent
    from ringback.settings import Settings
    from ringback.speak.sounds import Sounds

LONGEST_TEXT = 3000


def say(
    text: Annotated[str, typer.Argument(help="What to say.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The WAV file to write.")] = Path("say.wav"),
    agent: AgentOption = None,
) -> None:
    """Write TEXT as a caller would hear it."""
    import numpy as np

    from ringback.loading import load_agents
    from ringback.settings import Settings
    from ringback.speak.tts_queue import speak
    from ringback_codecs import RATE, silence
    from ringback_codecs.files import over_the_phone, write_wav

    if len(text) > LONGEST_TEXT:
        raise RingbackError(f"the text has {len(text)} characters, and the limit is {LONGEST_TEXT}")
    settings = Settings.load()
    speaker = load_agents(agent or settings.agent)[0]
    sounds, _ = _sounds(speaker, settings)
    if not (items := sounds.items(speaker, text)):
        raise RingbackError(f"there is nothing to say in {text!r}")
    pieces = []
    for item in items:
        stretches = speak(sounds.voice, item.phrase, sounds.cache if item.fixed else None, lambda: False)
        pieces += [silence(item.pause_before), *(sound.pcm for sound in stretches)]
    pcm = over_the_phone(np.concatenate(pieces[1:]))
    try:
        write_wav(out, pcm)
    except OSError as error:
        raise RingbackError(f"can't write {out}: {error.strerror}") from error
    typer.echo(f"Wrote {out} ({len(pcm) / RATE:.1f} s): {' '.join(item.phrase.text for item in items)}")


def warm(agent: AgentOption = None) -> None:
    """Render all of an agent's fixed sentences into the audio cache."""
    from rich.progress import track

    from ringback.loading import load_agents
    from ringback.settings import Settings

    settings = Settings.load()
    for speaker in load_agents(agent or settings.agent):
        sounds, texts = _sounds(speaker, settings)
        phrases = sounds.phrases(speaker, texts)
        missing = [phrase for phrase in phrases if not sounds.cache.get(sounds.voice.key, phrase)]
        for phrase in track(missing, speaker.slug, transient=True):
            sounds.prerender(phrase)
        typer.echo(f"{speaker.slug}: {len(phrases)} sentences are in the cache, {len(missing)} of them new.")


def _sounds(agent: "Agent", settings: "Settings") -> "tuple[Sounds, list[str]]":
    """With every text that the agent says word for word."""
    from ringback.engines import models
    from ringback.engines.scheduler import ThreadScheduler
    from ringback.memory.embedded import EmbeddedMemory
    from ringback.memory.knowledge import read_knowledge
    from ringback.speak.sounds import fixed_texts, load_sounds

    logging.basicConfig(format="%(message)s")
    logging.getLogger("ringback").setLevel(logging.INFO)
    entries = read_knowledge(agent.knowledge) if agent.knowledge else []
    replies = EmbeddedMemory(
        entries, models.embedder(settings.embedder), ThreadScheduler(), agent.name
    ).fixed_sentences()
    sounds = load_sounds(agent, *models.voices(agent, settings), models.audio_cache(settings), replies)
    return sounds, [*fixed_texts(agent), *replies]
