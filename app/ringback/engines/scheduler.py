"""Runs every model job off the event loop, most urgent first."""

import asyncio
import heapq
import itertools
import math
import os
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from enum import IntEnum
from functools import partial
from typing import Literal, Protocol, TypeVar, get_args

from ringback.engines.protocols import Cancelled

T = TypeVar("T")
Work = Literal["recognise", "recheck", "speak", "embed", "voiceprint", "store", "hash", "load"]

# Each kind of work has a lane that runs one job at a time, which also keeps a shared model to one thread. They don't
# share one because Whisper's encoder can't be stopped, and speech that waited behind it would break off mid-word.
# On a busy core, audio frames and speech go first. A model's own threads inherit from the one that loaded it.
_NICENESS = {"recognise": 5, "load": 5, "voiceprint": 10, "recheck": 12}
MOST_WAITING = 256
_ANSWERING: tuple[Work, ...] = ("recognise", "embed", "speak")  # a turn goes through these, one after another
_SMOOTHING = 0.25  # the latest job's share of a lane's usual wait
_FORGETS_S = 10.0  # with no jobs, that wait falls to a third in this time


class Urgency(IntEnum):
    WAITING = 0  # a caller is waiting for it
    SOON = 1
    SPECULATIVE = 2


class OverloadedError(RuntimeError):
    pass


class Scheduler(Protocol):
    async def run(self, work: Work, job: Callable[[Cancelled], T], urgency: Urgency = Urgency.WAITING) -> T:
        """Cancelling takes a waiting job off the queue, and tells a running one to stop if it can."""

    def backlog(self, work: Work) -> int:
        """How many jobs of that lane are running or waiting."""

    def backlog_secs(self) -> float:
        """How long a turn has lately stood in the queues. Only `Urgency.WAITING` jobs count."""


class LaneScheduler(ABC):
    """The queueing. A subclass says where a job runs once its turn has come."""

    def __init__(self) -> None:
        self._lanes = {work: _Lane() for work in get_args(Work)}

    async def run(self, work: Work, job: Callable[[Cancelled], T], urgency: Urgency = Urgency.WAITING) -> T:
        return await self._lanes[work].run(partial(self._start, work, job), urgency)

    def backlog(self, work: Work) -> int:
        lane = self._lanes[work]
        return lane.busy + sum(not turn.done() for *_, turn in lane.waiting)

    def backlog_secs(self) -> float:
        return sum(self._lanes[work].delay.secs() for work in _ANSWERING)

    @abstractmethod
    def _start(self, work: Work, job: Callable[[Cancelled], T], cancelled: Cancelled) -> asyncio.Future[T]: ...


class ThreadScheduler(LaneScheduler):
    def __init__(self) -> None:
        super().__init__()
        self._threads = {
            name: ThreadPoolExecutor(1, f"ringback-{name}", _lower_priority, (_NICENESS.get(name, 0),))
            for name in self._lanes
        }

    def close(self) -> None:
        for thread in self._threads.values():
            thread.shutdown(wait=False, cancel_futures=True)

    def _start(self, work: Work, job: Callable[[Cancelled], T], cancelled: Cancelled) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._threads[work].submit(job, cancelled))


class _Delay:
    """How long a lane's jobs have lately queued, on the loop's clock."""

    def __init__(self) -> None:
        self._usual, self._at = 0.0, -math.inf
        self._queued: list[float] = []  # since when, oldest first
        self._clock: Callable[[], float] = time.monotonic

    def secs(self) -> float:
        now, oldest = self._clock(), self._queued[:1]
        # Jobs behind one that is stuck must show before their turn comes.
        return max(self._faded(now), _SMOOTHING * (now - oldest[0]) if oldest else 0)

    @contextmanager
    def measured(self) -> Iterator[None]:
        self._clock = asyncio.get_running_loop().time
        self._queued.append(began := self._clock())
        try:
            yield
        finally:
            self._queued.remove(began)
            now = self._clock()
            self._usual, self._at = (1 - _SMOOTHING) * self._faded(now) + _SMOOTHING * (now - began), now

    def _faded(self, now: float) -> float:
        return self._usual * math.exp(min(self._at - now, 0) / _FORGETS_S)


class _Lane:
    def __init__(self) -> None:
        self.waiting: list[tuple[Urgency, int, asyncio.Future[None]]] = []
        self.busy = False
        self.delay = _Delay()
        self._order = itertools.count()

    async def run(self, start: Callable[[Cancelled], asyncio.Future[T]], urgency: Urgency) -> T:
        with self.delay.measured() if urgency is Urgency.WAITING else nullcontext():
            if self.busy:
                await self._wait(urgency)
        self.busy = True
        cancelled = threading.Event()
        running = start(cancelled.is_set)
        running.add_done_callback(self._finished)
        try:
            return await asyncio.shield(running)
        finally:
            cancelled.set()

    async def _wait(self, urgency: Urgency) -> None:
        if len(self.waiting) >= MOST_WAITING:
            raise OverloadedError(f"{MOST_WAITING} model jobs are waiting already")
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self.waiting, (urgency, next(self._order), turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # the lane was handed over just as the job was given up
                self._hand_over()
            raise

    def _finished(self, running: asyncio.Future[T]) -> None:
        if not running.cancelled():
            running.exception()  # nobody else reads the failure of a job that was given up
        self._hand_over()

    def _hand_over(self) -> None:
        while self.waiting:
            *_, turn = heapq.heappop(self.waiting)
            if not turn.done():
                turn.set_result(None)
                return
        self.busy = False


def _lower_priority(niceness: int) -> None:
    if niceness and sys.platform == "linux":  # only there is it the thread's alone, and its children's
        os.nice(niceness)
