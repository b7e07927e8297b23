"""Deleting calls from the database and from every server's disk. Every function blocks."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlalchemy import delete, func, select

from ringback.store import values
from ringback.store.database import Store, zoneless
from ringback.store.jsonl import log_path
from ringback.store.schema import calls

Erased = Literal["call", "speaker"]

BATCH = 100  # calls
_TOLD_FOR_S = 7 * 24 * 3600  # a server that is off for longer keeps its files


def delete_old_calls(store: Store, data_dir: Path, before: datetime) -> int:
    """Up to `BATCH` of those that ended before then."""
    cutoff = zoneless(before)
    old = calls.c.started < cutoff, func.coalesce(calls.c.changed, calls.c.started) < cutoff, calls.c.server.is_(None)
    with store.transaction() as db:
        call_ids = db.scalars(select(calls.c.id).where(*old).order_by(calls.c.started).limit(BATCH)).all()
    for call_id in call_ids:
        with store.transaction() as db:
            deleted = db.execute(delete(calls).where(calls.c.id == call_id, *old)).rowcount  # unless it has resumed
        if deleted:
            log_path(data_dir, call_id).unlink(missing_ok=True)
    if call_ids:
        store.scrub()
    return len(call_ids)


def delete_old_logs(store: Store, data_dir: Path, before: datetime) -> None:
    """Those whose calls another server has deleted, or the database never had."""
    with store.transaction() as db:
        live = {log_path(data_dir, each) for each in db.scalars(select(calls.c.id).where(calls.c.server.is_not(None)))}
    for path in (data_dir / "calls").glob("*.jsonl"):
        try:
            if path not in live and path.stat().st_mtime < before.timestamp():
                path.unlink()
        except FileNotFoundError:  # another server has the same folder
            continue


def erase_calls(store: Store, data_dir: Path, call_ids: Sequence[str]) -> None:
    tell_erased(store, "call", call_ids)
    for call_id in call_ids:
        log_path(data_dir, call_id).unlink(missing_ok=True)
    store.delete_calls(call_ids)


def tell_erased(store: Store, kind: Erased, ids: Collection[str]) -> None:
    """Other machines have a call's log, or a speaker's cached audio, on disks of their own."""
    now = time.time()
    for each in ids if store.networked else ():
        values.write(store, f"erased {kind} {each}", values.Value("", now, now + _TOLD_FOR_S))


def erased_elsewhere(store: Store, kind: Erased) -> list[str]:
    return values.keys(store, f"erased {kind} ")
