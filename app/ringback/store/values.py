"""Short-lived text by key. Every function blocks."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select

from ringback.store.connect import upsert
from ringback.store.database import Store
from ringback.store.schema import shared


class Value(NamedTuple):
    value: str
    written: float
    expires: float


def read(store: Store, key: str) -> Value | None:
    with store.transaction() as db:
        row = db.execute(select(shared.c.value, shared.c.written, shared.c.expires).where(shared.c.key == key)).first()
    return None if row is None else Value(*row)


def keys(store: Store, prefix: str) -> list[str]:
    """Without the prefix."""
    with store.transaction() as db:
        found = db.scalars(select(shared.c.key).where(shared.c.key.startswith(prefix, autoescape=True)))
        return [key.removeprefix(prefix) for key in found]


def write(store: Store, key: str, new: Value) -> bool:
    """Unless the key has a newer value."""
    return _replace(store, key, new, shared.c.written <= new.written)


def write_first(store: Store, key: str, new: Value) -> bool:
    """Unless the key has any value."""
    return _replace(store, key, new, shared.c.expires <= new.written)


def expire(store: Store, now: float) -> bool:
    """Whether any text was deleted."""
    with store.transaction() as db:
        if not db.scalar(select(shared.c.key).where(shared.c.expires <= now).limit(1)):
            return False  # without having queued behind SQLite's writer
        return any(db.scalars(delete(shared).where(shared.c.expires <= now).returning(shared.c.value != "")).all())


def _replace(store: Store, key: str, new: Value, condition: ColumnElement[bool]) -> bool:
    with store.transaction() as db:
        adding = upsert(db, shared).values(key=key, **new._asdict())
        return (
            db.execute(
                adding.on_conflict_do_update(index_elements=["key"], set_=new._asdict(), where=condition)
            ).rowcount
            > 0
        )
