"""The sentences that Ringback itself says. None states a fact, so all can be rendered ahead of time."""

import random
from collections.abc import Mapping, Sequence
from typing import Literal

Kind = Literal[
    "offer", "next_step", "confirm", "say_again", "trouble", "tool_failed", "tool_timeout", "tool_unknown",
    "tool_started", "tool_empty", "idle", "idle_goodbye", "goodbye", "filler", "working", "partial", "composing",
    "bridge", "lead_in", "calm_presence", "prime_counting", "playful_check_in", "curious_observation",
]  # fmt: skip

PHRASES: dict[Kind, Sequence[str]] = {
    "offer": ("Anything else?", "Can I help with anything else?", "Is there anything else?"),
    "next_step": ("Would you like to leave a message?",),
    "confirm": ("Is that right?",),
    "say_again": ("Sorry, I didn't catch that. Could you say it again?", "Sorry, could you repeat that?"),
    "trouble": ("Sorry, something went wrong on my side. Could you say that again?",),
    "tool_failed": ("Sorry, that didn't work.",),
    "tool_timeout": ("Sorry, that's taking too long.",),
    "tool_unknown": ("Sorry, I can't tell whether that went through.",),
    "tool_started": ("I've started on that, and I'll tell you when it's done.",),
    "tool_empty": ("I found nothing.",),
    "idle": ("Are you still there?", "I'm still here if you need me."),
    "idle_goodbye": ("I can't hear you, so I'll hang up now. Goodbye.",),
    "goodbye": ("Thanks for calling. Goodbye.",),
    "filler": ("One moment.", "Just a second.", "Let me see."),
    "working": ("I'm still looking.", "Still checking on that.", "Bear with me."),
    "partial": ("I have part of it.", "Some of that is back now."),
    "composing": ("I'm putting that together for you.", "I'm working on your answer."),
    "bridge": ("That's back. Let me go through it.", "I've heard back. One second."),
    "lead_in": ("Thanks for waiting.", "Right, I'm back with you."),
    "calm_presence": ("I'm still here with you.", "I haven't gone anywhere.", "I'm here, and still working on it."),
    "prime_counting": ("I'll count primes while we wait. Two, three, five, seven, eleven, thirteen.",),
    "playful_check_in": ("Still with me? You're very good at waiting.", "No hold music, I'm afraid. Just me."),
    "curious_observation": ("Funny how a few seconds feel longer on the phone.",),
}

WAITING: tuple[Kind, ...] = (
    "filler", "working", "partial", "composing", "bridge", "lead_in", "calm_presence", "prime_counting",
    "playful_check_in", "curious_observation",
)  # fmt: skip


class Phrasebook:
    """One call's choices: varied, never the same twice running, and the same again for the same seed."""

    def __init__(self, own: Mapping[Kind, Sequence[str]], seed: str) -> None:
        self._phrases = {**PHRASES, **own}
        self._random = random.Random(seed)
        self._last: dict[Kind, str] = {}

    def pick(self, kind: Kind) -> str:
        fresh = [text for text in self._phrases[kind] if text != self._last.get(kind)]
        self._last[kind] = self._random.choice(fresh or self._phrases[kind])
        return self._last[kind]
