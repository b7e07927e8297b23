"""The sentences that Ringback itself says. None states a fact, so all can be rendered ahead of time."""

import random
from collections.abc import Mapping, Sequence
from typing import Literal

Kind = Literal[
    "offer", "next_step", "confirm", "say_again", "trouble", "tool_failed", "tool_timeout", "tool_unknown",
    "tool_started", "tool_empty", "idle", "idle_goodbye", "goodbye", "filler", "working", "partial", "composing",
    "bridge", "lead_in", "calm_presence", "prime_counting", "playful_check_in", "curious_observation", "one_at_a_time",
    "identify", "new_caller", "ask_pin", "pin_length", "no_match", "too_many_tries", "identified", "cant_identify",
    "records_down", "say_date", "take_your_time", "left_alone", "consent", "consent_voice", "consent_ask", "choose_pin",
    "pin_again", "pins_differ", "other_pin", "enrolled", "learning_voice", "known_already", "cant_enrol", "remembered",
    "not_remembered", "nothing_known", "erase_ask", "erased", "lost_pin", "in_company", "conversation_mode",
    "meeting_mode", "dictation_mode", "meeting_over", "dictation_over", "nothing_dictated", "ask_meeting",
    "ask_dictation", "attention", "not_listening", "listening", "brain_lost", "brain_gone", "transferring",
    "nobody_available", "transfer_failed", "emergency_failed", "time_limit", "server_stopping",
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
    "one_at_a_time": ("Sorry, I can hear two people at once. One at a time, please. Who's first?",),
    "identify": (
        "First I need to check who's calling.",
        "For that I need to know who you are.",
        "That's personal, so I have to be sure it's you.",
        "Before I do that, let me confirm who I'm speaking to.",
        "I can only do that once I know who's on the line.",
    ),
    "new_caller": ("If you're new, say remember me.",),
    "ask_pin": ("Please key in your PIN, then press hash.", "Enter your PIN on the keypad, followed by hash."),
    "pin_length": ("A PIN has four to twelve digits. Please key it in, then press hash.",),
    "no_match": ("Sorry, that doesn't match.",),
    "too_many_tries": (
        "Sorry, that's too many tries for now. Please try again later. I can still answer general questions.",
    ),
    "identified": ("Thank you. How can I help?",),
    "cant_identify": ("Sorry, I can't check who's calling from this number, so I can't do that.",),
    "records_down": ("Sorry, I can't get to any personal records just now.",),
    "say_date": ("Please give the day, the name of the month, and the year in full.",),
    "take_your_time": ("Take your time.",),
    "left_alone": ("Okay, I'll leave that. How else can I help?",),
    "consent": (
        "With a PIN, I can know you on this number, and keep notes of your calls and of what you ask me to remember.",
    ),
    "consent_voice": ("I would keep a print of your voice, to recognise you by.",),
    "consent_ask": ("You can have it all erased at any time. Do you agree?",),
    "choose_pin": ("Choose a PIN of four to twelve digits. Key it in, then press hash.",),
    "pin_again": ("Key it in once more, then press hash.",),
    "pins_differ": ("Those two were different. Key in your new PIN, then press hash.",),
    "other_pin": ("That PIN can't be used. Key in a different one, then press hash.",),
    "enrolled": ("You're all set.",),
    "learning_voice": ("Thank you. I'll learn your voice from the rest of this call.",),
    "known_already": ("I already know who you are. Only our staff can change a PIN.",),
    "lost_pin": ("I'm afraid that only our staff can reset a PIN.",),
    "cant_enrol": ("Sorry, I can't set that up on this call.",),
    "remembered": ("I'll remember that you said:",),
    "not_remembered": ("Sorry, I have no room to keep that.",),
    "nothing_known": ("I have no notes about you yet.",),
    "erase_ask": (
        "That erases my notes about you, and any PIN or voiceprint, for good. "
        "The logs of past calls stay. Shall I erase it?",
    ),
    "erased": ("It's done. I've forgotten you.",),
    "in_company": ("I can't go into anything personal during a meeting.",),
    "conversation_mode": ("Back to conversation.",),
    "meeting_mode": ("I'm taking notes. Say my name if you need me.",),
    "dictation_mode": ("Go ahead, I'm taking it down. Press the hash key when you've finished.",),
    "meeting_over": ("I've stopped taking notes, and saved them.",),
    "dictation_over": ("Got it. That's saved.",),
    "nothing_dictated": ("I have nothing written down.",),
    "ask_meeting": ("Shall I listen and take notes?",),
    "ask_dictation": ("Shall I take a dictation?",),
    "attention": ("Yes, I'm here.",),
    "not_listening": ("I've stopped listening. Press any key when you want me back.",),
    "listening": ("I'm listening again.",),
    "brain_lost": ("Sorry, I've lost my connection to the assistant. Please try again.",),
    "brain_gone": ("Sorry, I still can't reach the assistant.",),
    "transferring": ("One moment, I'm putting you through.",),
    "nobody_available": ("Sorry, there's nobody I can put you through to just now.",),
    "transfer_failed": ("Sorry, I couldn't get through to anyone.",),
    "emergency_failed": ("If this is an emergency, please hang up and call emergency services.",),
    "time_limit": ("I'm sorry, this call has reached its time limit. Goodbye.",),
    "server_stopping": ("I'm sorry, I have to end this call. Please call again. Goodbye.",),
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
