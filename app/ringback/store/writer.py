"""The sink that saves events without ever making a call wait."""

import json
import logging
import queue
import threading
from collections.abc import Sequence
from pathlib import Path

from ringback.errors import RingbackError
from ringback.events import Event, parse_event
from ringback.store.database import Store
from ringback.store.jsonl import log_path, to_lines, write_private

log = logging.getLogger(__name__)

BACKLOG = 10_000  # events: several hundred turns, in some tens of megabytes
_BATCH_S = 0.25  # the most that a killed process loses; saving no more often leaves the interpreter to the calls
_FLUSH_DEADLINE_S = 10.0  # within the 30 s that most platforms allow between SIGTERM and SIGKILL


class EventWriter:
    """A `Sink`. Its thread saves to the store and to each call's log; if one of them fails, the other goes on."""

    def __init__(self, store: Store, data_dir: Path) -> None:
        self._store, self._data_dir = store, data_dir
        self._queue: queue.Queue[Event] = queue.Queue(BACKLOG)
        self._overflowing = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="event-writer", daemon=True)
        self._thread.start()

    def __call__(self, event: Event) -> None:
        try:
            self._queue.put_nowait(event)
            self._overflowing = False
        except queue.Full:
            if not self._overflowing:
                log.error("events are being lost: the disk under %s is not keeping up", self._data_dir)
            self._overflowing = True

    def close(self) -> None:
        """Blocks until what is queued has been saved."""
        self._closing.set()
        self._thread.join(_FLUSH_DEADLINE_S)
        if self._thread.is_alive():
            log.error("gave up waiting for the disk under %s: the last events are lost", self._data_dir)

    def _run(self) -> None:
        last = False
        while not last:
            last = self._closing.wait(_BATCH_S)
            if batch := [self._queue.get_nowait() for _ in range(self._queue.qsize())]:
                for save in (self._append_logs, self._store.add):
                    try:
                        save([_encodable(event) for event in batch])
                    except Exception as error:
                        foreseen = isinstance(error, OSError | RingbackError)
                        log.error("can't save %d events: %s", len(batch), error, exc_info=not foreseen)

    def _append_logs(self, batch: Sequence[Event]) -> None:
        for call_id in {event.call_id for event in batch}:
            path = log_path(self._data_dir, call_id)
            path.parent.mkdir(0o700, exist_ok=True)
            write_private(path, to_lines(event for event in batch if event.call_id == call_id), "a")


def _encodable(event: Event) -> Event:
    """A model or a tool can hand us half a surrogate pair, which would cost the whole batch."""
    try:
        event.model_dump_json()
    except ValueError:
        return parse_event(json.dumps(event.model_dump(), ensure_ascii=False, default=str).encode(errors="replace"))
    return event
