"""One call: the wiring between its line, listener, turns and coordinator."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ringback.agent import Agent
from ringback.engines.protocols import Chat, Embedder
from ringback.engines.scheduler import Scheduler
from ringback.engines.speaker import SpeakerEncoder
from ringback.events import CallEnded, CallStarted, EndReason, Failure, Journal, KeyPressed
from ringback.handover import Ending, Handover
from ringback.identity.desk import Desk
from ringback.identity.state import Identity, IdentityKit
from ringback.identity.summary import summarise
from ringback.identity.voices import Voices
from ringback.listen.listener import Listener
from ringback.listen.overlap import OverlapDetector
from ringback.listen.recognition import Ears
from ringback.memory.protocol import Memory
from ringback.recording import AudioSink
from ringback.settings import Verbosity
from ringback.speak.coordinator import Coordinator
from ringback.speak.sounds import Sounds
from ringback.think.history import History
from ringback.think.narrator import Narrator
from ringback.think.orchestrator import Orchestrator
from ringback.think.rounds import Rounds
from ringback.think.route import Route
from ringback.think.runner import ToolRunner
from ringback.think.tools.tool import Tool
from ringback.think.turns import TurnManager
from ringback.transport.line import Audio, CallInfo, HangUp, Key, Line, Mark, Typed

log = logging.getLogger(__name__)

TICK_S = 0.02


@dataclass(frozen=True)
class Kit:
    """Everything that one agent's calls share."""

    agent: Agent
    scheduler: Scheduler
    ears: Ears | None  # None where turns can only be typed
    memory: Memory
    chat: Chat | None
    tools: Mapping[str, Tool]
    sounds: Sounds
    debug: bool = False
    identity: IdentityKit | None = None
    encoder: SpeakerEncoder | None = None
    overlap: OverlapDetector | None = None
    embedder: Embedder | None = None  # for a meeting's topics
    send_sms: Callable[[str, str, str], Awaitable[None]] | None = None  # to, from, text


class Call:
    def __init__(
        self,
        kit: Kit,
        line: Line,
        info: CallInfo,
        journal: Journal,
        verbosity: Verbosity,
        audio: AudioSink | None = None,
        resume: Handover | None = None,
    ) -> None:
        agent = kit.agent
        self._kit, self._line, self._info, self._journal, self._verbosity = kit, line, info, journal, verbosity
        self._group = asyncio.TaskGroup()
        spoken_waits = agent.wait_style == "spoken" and verbosity != "silent"
        self._coordinator = Coordinator(agent, kit.sounds, kit.scheduler, line, journal, spoken_waits=spoken_waits)
        voices, self._history = Voices(kit.encoder, kit.overlap, kit.scheduler, self._group), History()
        self._identity = identity = Identity(
            kit.identity, agent.slug, kit.memory, kit.scheduler, kit.sounds.cache, voices, info, journal
        )
        self._runner = ToolRunner(kit.tools, agent, info, identity, self._coordinator.report)
        desk = Desk(agent, identity, self._coordinator, self._runner)
        route = Route(kit.memory, identity, desk, self._history, has_chat=kit.chat is not None)
        rounds = Rounds(self._runner, self._coordinator, Narrator(agent, kit.chat, self._coordinator))
        orchestrator = Orchestrator(
            agent, verbosity, route, kit.chat, self._history, self._runner, rounds, self._coordinator
        )
        self._turns = TurnManager(agent, journal, orchestrator, voices, self._group)
        self._listener = kit.ears and Listener(
            agent, kit.ears, kit.scheduler, self._turns, self._coordinator.playout, self._group, debug=kit.debug
        )

    def describe(self) -> dict[str, Any]:
        info, started = self._info, self._journal.began.isoformat()
        parties = {"agent": self._kit.agent.slug, "caller": info.caller, "dialled": info.dialled}
        return {"id": info.call_id, **parties, "direction": info.direction, "started": started, "brain": "builtin"}

    async def command(self, name: str, arguments: dict[str, Any]) -> Any:
        raise NotImplementedError

    def wind_up(self) -> None:
        raise NotImplementedError

    async def run(self) -> Ending:
        info, agent, voice = self._info, self._kit.agent.slug, self._kit.sounds.voice.key
        self._journal.emit(
            CallStarted(agent=agent, caller=info.caller, dialled=info.dialled, voice=voice, verbosity=self._verbosity)
        )
        reason: EndReason = "line_dropped"
        try:
            try:
                reason = await self._converse()
            finally:
                await self._hang_up(hears_out=reason == "caller_hung_up")
            today = self._kit.agent.local(self._journal.wall_time())
            await self._identity.close(lambda: summarise(self._history.turns, self._identity.id, today))
            await self._runner.writes_settled(delegated=True)
        finally:
            self._runner.close()
            self._journal.emit(CallEnded(reason=reason))
        return Ending(reason)

    async def _hang_up(self, *, hears_out: bool) -> None:
        """People leave a message and put the phone down, well before a pause has ended their turn."""
        self._turns.hang_up()
        last_words = ""
        try:
            if hears_out and self._listener:
                last_words = await self._listener.last_words()
        finally:
            self._turns.close(last_words)

    async def _converse(self) -> EndReason:
        """Whichever loop finds the call over raises `_Over`, and the group cancels the rest."""
        reason: EndReason = "failed"
        try:
            async with self._group as group:
                group.create_task(self._receive(), name="line")
                group.create_task(self._keep_time(), name="clock")
                group.create_task(self._coordinator.tts.run(), name="tts queue")
                if self._kit.chat:
                    group.create_task(self._kit.chat.warm(), name="warm chat")
                self._turns.greet()
        except* _Over as endings:
            reason = endings.exceptions[0].args[0]
        except* Exception as errors:
            log.error("call %s failed", self._info.call_id, exc_info=errors)
            self._journal.emit(Failure(source="call", cause=repr(errors.exceptions[0])))
        return reason

    async def _receive(self) -> None:
        while True:
            match await self._line.receive():
                case Audio() as audio if self._listener:
                    self._listener.hear(audio, self._journal.now())
                case Mark(name):
                    self._coordinator.mark(name)
                case Typed(text):
                    self._turns.typed(text)
                case Key(digit):
                    self._journal.emit(KeyPressed())
                    self._turns.key(digit)
                case HangUp(dropped):
                    raise _Over("line_dropped" if dropped else "caller_hung_up")

    async def _keep_time(self) -> None:
        while not self._turns.ended:
            await asyncio.sleep(TICK_S)
            if self._listener:
                self._listener.tick(self._journal.now())
            self._turns.tick()
        raise _Over("agent_hung_up")


class _Over(Exception):
    pass
