"""Calls, events and receipts in SQL. Every method blocks, so keep them off the event loop."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel
from sqlalchemy import URL, Connection, Engine, create_engine, delete, func, insert, select, update
from sqlalchemy.event import listen
from sqlalchemy.exc import DBAPIError

from ringback.errors import RingbackError
from ringback.events import CallEnded, CallStarted, Event, IdentityChanged, MessageTaken, Receipt, parse_event
from ringback.settings import Settings
from ringback.store.migrate import migrate
from ringback.store.schema import calls, events, receipts
from ringback_codecs import Pcm

FILE_NAME = "ringback.db"


class CallSummary(BaseModel):
    id: str
    started: datetime
    agent: str | None
    caller: str | None
    dialled: str | None
    duration_ms: int | None  # this and `end_reason` are None until the call ends
    end_reason: str | None
    turns: int
    messages: list[MessageTaken]


class Store:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls.open(settings.data_dir)

    @classmethod
    def open(cls, data_dir: Path) -> Self:
        """Create or upgrade the SQLite database in `data_dir`, for this user's eyes only."""
        path = data_dir / FILE_NAME
        # Parameters are hidden because errors are logged, and they hold what callers said.
        engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)
        listen(engine, "connect", _configure_sqlite)
        try:
            data_dir.mkdir(0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)
            migrate(engine)
        except (OSError, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror
            raise RingbackError(f"can't open {path}: {cause}. Set RINGBACK_DATA_DIR to another folder") from error
        return cls(engine)

    def close(self) -> None:
        self._engine.dispose()

    def add(self, batch: Sequence[Event]) -> None:
        """In one transaction."""
        with self.transaction() as db:
            _ensure_calls(db, batch)
            rows = [{"call_id": e.call_id, "seq": e.seq, "type": e.type, "body": e.model_dump_json()} for e in batch]
            db.execute(insert(events), rows)
            for event in batch:
                this_call = update(calls).where(calls.c.id == event.call_id)
                match event:
                    case CallStarted():
                        db.execute(this_call.values(_columns(event, "agent", "caller", "dialled")))
                    case CallEnded():
                        db.execute(this_call.values(duration_ms=event.at_ms, end_reason=event.reason))
                    case Receipt():
                        db.execute(insert(receipts).values(_columns(event, *receipts.c.keys()[1:])))

    def recent(self, limit: int) -> list[CallSummary]:
        """Newest first."""
        turns = select(func.count()).where(receipts.c.call_id == calls.c.id).scalar_subquery().label("turns")
        newest = select(calls, turns).order_by(calls.c.started.desc(), calls.c.id.desc()).limit(limit)
        with self.transaction() as db:
            found = {
                row["id"]: CallSummary(**{**row, "started": row["started"].replace(tzinfo=UTC), "messages": []})
                for row in db.execute(newest).mappings()
            }
            taken = select(events.c.body).where(events.c.type == "message_taken", events.c.call_id.in_(found))
            for message in map(MessageTaken.model_validate_json, db.scalars(taken.order_by(events.c.id))):
                found[message.call_id].messages.append(message)
        return list(found.values())

    def call_ids(self, prefix: str = "") -> list[str]:
        """Oldest first."""
        matching = select(calls.c.id).where(calls.c.id.startswith(prefix, autoescape=True))
        with self.transaction() as db:
            return list(db.scalars(matching.order_by(calls.c.started, calls.c.id)))

    def events_of(self, call_id: str) -> list[Event]:
        with self.transaction() as db:
            bodies = db.scalars(select(events.c.body).where(events.c.call_id == call_id).order_by(events.c.id))
            return [parse_event(body) for body in bodies]

    def audio_of(self, call_id: str) -> tuple[Pcm, Pcm] | None:
        """The caller's side and the agent's, from the start of the call, if it was recorded."""
        return None

    def calls_of(self, agent: str, speaker: str) -> list[str]:
        """Those in which the speaker was known, whether or not they still have a record."""
        changes = select(events.c.body).join(calls).where(events.c.type == "identity_changed", calls.c.agent == agent)
        with self.transaction() as db:
            found = map(IdentityChanged.model_validate_json, db.scalars(changes))
            return sorted({change.call_id for change in found if change.speaker == speaker})

    def delete_calls(self, call_ids: Sequence[str]) -> None:
        with self.transaction() as db:
            db.execute(delete(calls).where(calls.c.id.in_(call_ids)))
        self.scrub()

    def scrub(self) -> None:
        """Deleted rows are zeroed in the database, but would linger in its write-ahead log."""
        with self.transaction() as db:
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            raise RingbackError(f"{self._engine.url.database}: {error.orig}") from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # With a write-ahead log, `ringback calls` can read while the server writes, and a commit needs no disk flush.
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _ensure_calls(db: Connection, batch: Sequence[Event]) -> None:
    """Any event opens its call's row, so that losing `call_started` to a full disk doesn't lose the rest."""
    first = {event.call_id: event for event in reversed(batch)}
    for call_id in first.keys() - set(db.scalars(select(calls.c.id).where(calls.c.id.in_(first)))):
        db.execute(insert(calls).values(id=call_id, started=first[call_id].time.astimezone(UTC).replace(tzinfo=None)))


def _columns(event: Event, *names: str) -> dict[str, Any]:
    """PostgreSQL refuses a NUL in text. The event's JSON keeps it, escaped."""
    fields = event.model_dump(include=set(names))
    return {name: value.replace("\0", "") if isinstance(value, str) else value for name, value in fields.items()}
