"""The turn manager: the only part that makes a turn current or stale."""

import asyncio
import itertools
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any, Literal

from ringback.agent import Agent
from ringback.events import Interruption, Journal, MessageTaken, SoundDismissed, TurnStarted
from ringback.identity.keypad import Keypad
from ringback.identity.voices import Heard, Voices
from ringback.listen.verdict import Floor, is_stop
from ringback.memory.messages import left_unfinished
from ringback.receipts import receipt
from ringback.think.floor import floor_of
from ringback.think.idle import IdlePolicy
from ringback.think.orchestrator import Orchestrator
from ringback.turn import HIDDEN, Source, Turn
from ringback.words import plain
from ringback_codecs import Pcm

LONGEST_TURN = 4000  # characters, of typed text or of utterances carried forward
OFFER_AFTER_S = 1.0  # of silence, before a delegated result is brought up


class TurnManager:
    def __init__(
        self, agent: Agent, journal: Journal, orchestrator: Orchestrator, voices: Voices, group: asyncio.TaskGroup
    ) -> None:
        self.journal = journal
        self.ended = False  # the agent has said goodbye, and that was heard
        self._agent, self._orchestrator, self._group = agent, orchestrator, group
        self._coordinator, self._history = orchestrator.coordinator, orchestrator.history
        self._identity, self._desk, self._voices = orchestrator.route.identity, orchestrator.route.desk, voices
        self._keypad = Keypad()
        self._ids = itertools.count(1)
        self._idle = IdlePolicy(agent.idle_secs)
        self._current: Turn | None = None
        self._guess: tuple[object, Turn] | None = None  # with everything that its answer depends on
        self._thinking: dict[Turn, asyncio.Task[None]] = {}
        self._carried = ""  # the words of a turn that was cancelled before any reply
        self._caller_heard_at = 0.0  # or when the agent last took a turn of its own: silence is counted from here
        self._caller_has_floor = False
        self._longest_silence = 0.0
        self._last_words = ""  # of the latest caller turn, without any that were carried into it
        self._identity.on_lost.append(self._forget_speaker)
        voices.listeners.append(self._voice_checked)

    @property
    def floor(self) -> Floor:
        return floor_of(self._current, self._history, self.journal.now())

    @property
    def speaking_since(self) -> float | None:
        return self._current.times.get("playout") if self._current else None

    def shown(self, text: str) -> str:
        """What a record or a log may have of the caller's words."""
        due = self._orchestrator.route.number_due
        secret = any(self._desk.is_secret(each, number_due=due) for each in (text, self._with_carried(text)))
        return HIDDEN if secret and not is_stop(text, self._agent.stop_phrases) else text

    def greet(self) -> None:
        turn = self._begin(Turn(self.journal, "agent"))
        self._coordinator.say(turn, self._agent.notice, "notice")
        self._coordinator.say(turn, self._agent.greeting, "greeting")

    def caller_sound(self, at: float) -> None:
        """The caller's side is making what may be a turn, which stays open until `commit` or `dismiss`."""
        self._caller_heard_at, self._caller_has_floor = at, True

    def hold(self) -> None:
        if self._current and not self._coordinator.playout.paused and not self.floor.protected:
            self._current.may_act.clear()
            self._coordinator.pause()

    def play_on(self) -> None:
        """Speech can be stopped again and a tool can't, so tools stay held."""
        if self._current and self._coordinator.playout.paused:
            self._coordinator.resume()

    def dismiss(self, verdict: str, text: str) -> None:
        self._caller_has_floor = False
        self.withdraw()
        (self._current or self.journal).emit(SoundDismissed(verdict=verdict, text=self.shown(text)))
        if self._current:
            self._current.may_act.set()
        self.play_on()

    def interrupt(self) -> None:
        if turn := self._current:
            self._coordinator.pause()
            turn.emit(Interruption(action="cancelled"))
            self._stop(turn)
            unanswered = turn.source != "agent" and not turn.heard and not turn.uses
            self._carried = turn.asking if unanswered and not turn.doubtful else ""
            self._finish(turn, "interrupted", remember=not unanswered)

    def guess(self, text: str, audio: Sequence[Pcm], echoed: bool) -> None:
        """Start on the answer to what the caller has said so far, in case that is all."""
        self._voices.begin(audio, echoed)
        if self._current is None and self.shown(text) != HIDDEN:
            self._think(text, "speech")

    def withdraw(self) -> None:
        if self._guess:
            (_, turn), self._guess = self._guess, None
            self._stop(turn)

    def commit(
        self,
        text: str,
        times: Mapping[str, float],
        source: Source = "speech",
        audio: Sequence[Pcm] = (),
        echoed: bool = False,
    ) -> None:
        self.interrupt()
        shown = self._last_words = HIDDEN if source == "keypad" else self.shown(text)
        crowded = self._voices.begin(audio, echoed)
        if is_stop(text, self._agent.stop_phrases):
            turn = self._caller_turn(Turn(self.journal, source, self._with_carried(text)), times)
            turn.doubtful = True  # so that two people saying stop get no more than that
            self._desk.let_pass()
            turn.ends_call = self._agent.stop_ends_call
            self._orchestrator.runner.abandon_all()
            self._coordinator.say(turn, self._agent.acknowledgement_text, "acknowledgement")
        elif crowded:
            turn = self._caller_turn(Turn(self.journal, source, shown, doubtful=True), times)
            self._ask_for_one(turn)
        elif shown == HIDDEN:
            turn = self._caller_turn(Turn(self.journal, source, HIDDEN, secret=text), times)
            self._spawn(turn, self._orchestrator.answer(turn))
        else:
            turn = self._think(text, source)
            turn.text, self._guess = self._with_carried(text), None
            self._caller_turn(turn, times)
        self._voices.commit(turn)

    def key(self, key: str) -> None:
        if self._identity.kit and not self.floor.protected:
            if self._desk.wants_keys and key != "#":
                self.interrupt()
            self._idle.turn_ended(now := self.journal.now())
            self._keyed(self._keypad.press(key, now))

    def typed(self, text: str) -> None:
        if self.floor.protected:
            self.dismiss("protected", text[:LONGEST_TURN])
        elif text := " ".join(text[:LONGEST_TURN].split()):
            self._caller_heard_at = now = self.journal.now()
            self.commit(text, {"caller": now}, "typed")

    def not_understood(self, times: Mapping[str, float], failure: str = "", rest: str = "") -> None:
        """The caller spoke, but the recogniser looped or, with `failure`, broke on all but the `rest`."""
        self.interrupt()
        text = self._with_carried("" if self.shown(rest) == HIDDEN else rest)
        turn = self._caller_turn(Turn(self.journal, "speech", text), times)
        if failure:
            self._spawn(turn, self._orchestrator.fail(turn, "recogniser", failure))
        else:
            self._coordinator.say_phrase(turn, "say_again", "clarification")

    def tick(self) -> None:
        self._keyed(self._keypad.tick(self.journal.now()))
        self._coordinator.advance()
        turn, quiet = self._current, self._coordinator.quiet(self._caller_heard_at)
        if turn and turn.over and turn.may_act.is_set():
            self.ended = turn.ends_call
            self._finish(turn, "failed" if turn.failed else "completed")
        elif turn or self._caller_has_floor:
            self._longest_silence = max(self._longest_silence, quiet)
            self._coordinator.keep_waiting(quiet)
        else:
            self._use_silence(quiet)

    def hang_up(self) -> None:
        self.withdraw()
        if turn := self._current:
            self._stop(turn, hung_up=True)
            self._finish(turn, "hung_up")

    def close(self, last_words: str) -> None:
        """After a hang-up, with what the caller had said that was not yet a turn."""
        if shown := self.shown(last_words):
            self.journal.emit(SoundDismissed(verdict="hung_up", text=shown))
        self._save_message("" if shown == HIDDEN else self._with_carried(last_words))

    def _save_message(self, last_words: str = "") -> None:
        if (message := left_unfinished(self._history.last_reply, last_words)).get("message"):
            self.journal.emit(MessageTaken.model_validate(message))

    def _keyed(self, entry: str) -> None:
        if entry and self._desk.takes(entry):
            self._caller_heard_at = now = self.journal.now()
            self.commit(entry, {"caller": now}, "keypad")

    def _forget_speaker(self) -> None:
        """Whoever speaks next starts with nothing of the call so far."""
        self._save_message()
        self._history.clear()
        self._orchestrator.runner.forget()
        self._orchestrator.rounds.forget()
        self._carried = ""
        if (turn := self._current) and turn.text not in ("", self._last_words):
            turn.request = self._last_words

    def _voice_checked(self, turn: Turn, heard: Heard) -> None:
        """Two people, found only after the turn had begun."""
        if heard.crowded and not turn.doubtful:
            turn.doubtful = True
            if heard.stops and (current := self._current) and current.text.startswith(turn.text):
                current.doubtful = True
                self.interrupt()
                self._ask_for_one(self._begin(Turn(self.journal, "agent")))

    def _ask_for_one(self, turn: Turn) -> None:
        turn.private = True
        self._coordinator.say_phrase(turn, "one_at_a_time", "one_at_a_time")

    def _use_silence(self, quiet: float) -> None:
        rounds = self._orchestrator.rounds
        if rounds.delivered and quiet >= OFFER_AFTER_S and not (self._voices.unsettled or self._desk.wants_keys):
            turn = self._begin(Turn(self.journal, "agent", record=[rounds.recount()]))
            self._spawn(turn, self._orchestrator.answer(turn))
        elif self._orchestrator.runner.busy:
            self._coordinator.keep_waiting(quiet)
        elif prompt := self._idle.next(self.journal.now()):
            turn = self._begin(Turn(self.journal, "agent", ends_call=prompt == "idle_goodbye"))
            self._coordinator.say_phrase(turn, prompt, "farewell" if turn.ends_call else "idle_prompt")

    def _think(self, text: str, source: Source) -> Turn:
        """The guess at hand if it still holds, or else a new one."""
        text = self._with_carried(text)
        key = (plain(text), source, self._history.version, self._orchestrator.runner.identity)
        if not self._guess or self._guess[0] != key:
            self.withdraw()
            turn = Turn(self.journal, source, text)
            self._guess = key, turn
            self._spawn(turn, self._orchestrator.answer(turn))
        return self._guess[1]

    def _with_carried(self, text: str) -> str:
        return f"{self._carried} {text}".strip()[-LONGEST_TURN:]

    def _caller_turn(self, turn: Turn, times: Mapping[str, float]) -> Turn:
        self.withdraw()
        self._carried, self._caller_has_floor = "", False
        self._idle.caller_spoke()
        turn.times.update(times, end_of_turn=self.journal.now())
        return self._begin(turn)

    def _begin(self, turn: Turn) -> Turn:
        self._current = turn
        if turn.source == "agent":
            self._caller_heard_at = self.journal.now()
        turn.commit(f"t{next(self._ids)}", TurnStarted(source=turn.source, text=turn.text))
        self._coordinator.open(turn)
        return turn

    def _spawn(self, turn: Turn, work: Coroutine[Any, Any, None]) -> None:
        def done(_: object) -> None:
            turn.thinking = False
            del self._thinking[turn]

        turn.thinking = True
        self._thinking[turn] = self._group.create_task(work, name="orchestrator")
        self._thinking[turn].add_done_callback(done)

    def _stop(self, turn: Turn, *, hung_up: bool = False) -> None:
        if task := self._thinking.get(turn):
            task.cancel()
        self._orchestrator.runner.abandon(turn)
        self._coordinator.drop(turn, hung_up=hung_up)

    def _finish(
        self, turn: Turn, outcome: Literal["completed", "interrupted", "failed", "hung_up"], *, remember: bool = True
    ) -> None:
        self._coordinator.close()
        turn.longest_silence, self._longest_silence = self._longest_silence, 0
        turn.speaker = self._identity.speaker
        turn.emit(receipt(turn, outcome))
        if remember:
            self._history.add(turn)
        self._current = None
        self._idle.turn_ended(self.journal.now())
