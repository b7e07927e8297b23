"""One round of tool calls: what runs together, what is read back first, and what the caller hears meanwhile."""

import asyncio
import itertools
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from ringback.engines.protocols import ToolCall
from ringback.events import TaskStatus
from ringback.speak.coordinator import Coordinator
from ringback.speak.phrases import Kind
from ringback.think.confirm import read_back
from ringback.think.narrator import Narrator
from ringback.think.runner import FAILURES, MOST_RUNNING, Job, ToolRunner
from ringback.turn import ToolUse, Turn

_APOLOGIES: dict[TaskStatus, Kind] = {"error": "tool_failed", "timeout": "tool_timeout", "unknown": "tool_unknown"}
_UNCONFIRMED = (
    "Not run yet. Its details were read back, and it runs by itself if the caller answers with a plain yes. "
    "If they change anything, call it again."
)
_DELEGATED = "Started in the background. Its result will come later; go on with the conversation."


class Rounds:
    def __init__(self, runner: ToolRunner, coordinator: Coordinator, narrator: Narrator) -> None:
        self.delivered: deque[ToolUse] = deque(maxlen=MOST_RUNNING)  # delegated results that await a silence
        self._runner, self._coordinator, self._narrator = runner, coordinator, narrator
        self._ids: set[str] = set()

    async def run(self, turn: Turn, calls: Sequence[ToolCall], *, confirmed: bool = False) -> list[ToolUse]:
        await turn.may_act.wait()  # a guess is committed or cancelled by the end of the caller's turn
        uses = [ToolUse(self._own_id(call)) for call in calls]
        turn.record.append(uses)
        jobs = [job for use in uses if (job := self._runner.prepare(turn, use))]
        unconfirmed = [job for job in jobs if job.tool.confirm and not confirmed]
        jobs = [job for job in jobs if job not in unconfirmed]
        for use in uses:
            self.tell(turn, use)
        if any(job.tool.speed != "fast" for job in jobs):
            self._coordinator.cue("dispatch", turn)
        async with self._narrator.narrating(turn, jobs):
            for writes, run in itertools.groupby(jobs, lambda job: job.tool.writes):
                for batch in [[job] for job in run] if writes else [list(run)]:
                    await self._together(turn, batch)
        self._read_back(turn, unconfirmed)
        return uses

    def recount(self) -> list[ToolUse]:
        """The delegated results, as new calls with their results: the one form that every chat server takes."""
        uses = [replace(use, call=self._own_id(use.call)) for use in self.delivered]
        self.delivered.clear()
        return uses

    async def _together(self, turn: Turn, jobs: Sequence[Job]) -> None:
        await turn.may_act.wait()
        pending = {}
        for job in jobs:
            if job.tool.delegated:
                self._delegate(job)
            else:
                self._runner.start(job)
                pending[job.done] = job.use
        while pending:
            await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            for done in [done for done in pending if done.done()]:
                self.tell(turn, pending.pop(done))

    def _delegate(self, job: Job) -> None:
        stand_in, job.use = job.use, ToolUse(job.use.call)
        stand_in.status, stand_in.result = "ok", _DELEGATED
        self._runner.start(job)
        job.done.add_done_callback(lambda _: self._deliver(job.use))

    def _deliver(self, use: ToolUse) -> None:
        if use.status != "cancelled":
            self.delivered.append(use)

    def tell(self, turn: Turn, use: ToolUse) -> None:
        """The caller learns of a failure before the model does, and hears each apology once a turn."""
        if use.status in FAILURES:
            self._coordinator.cue("error" if use.status == "error" else "timeout", turn)
            if use.status not in turn.apologised:
                turn.apologised.add(use.status)
                self._coordinator.say_phrase(turn, _APOLOGIES[use.status], "apology")

    def _read_back(self, turn: Turn, jobs: Sequence[Job]) -> None:
        for job in jobs:
            self._runner.settle(turn, job.use, "unconfirmed", _UNCONFIRMED)
            items = self._coordinator.say(turn, read_back(job.tool, job.arguments), "confirmation")
            turn.unconfirmed.append((job.use.call, items))
        if jobs:
            self._coordinator.say_phrase(turn, "confirm", "confirmation")

    def _own_id(self, call: ToolCall) -> ToolCall:
        """Some servers give no id, or the same one every time. Nine letters and digits suit the strictest."""
        if not call.id or call.id in self._ids:
            call = replace(call, id=f"task{len(self._ids) + 1:05}")
        self._ids.add(call.id)
        return call
