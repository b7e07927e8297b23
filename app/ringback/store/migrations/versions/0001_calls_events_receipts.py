"""Calls, events and receipts."""

from alembic import op
from sqlalchemy import BigInteger, Column, DateTime, ForeignKeyConstraint, Integer, PrimaryKeyConstraint, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    row_id = BigInteger().with_variant(Integer, "sqlite")
    op.create_table(
        "calls",
        Column("id", Text, nullable=False),
        Column("started", DateTime, nullable=False),
        Column("agent", Text),
        Column("caller", Text),
        Column("dialled", Text),
        Column("duration_ms", Integer),
        Column("end_reason", Text),
        PrimaryKeyConstraint("id", name="pk_calls"),
    )
    op.create_index("ix_calls_started", "calls", ["started"])
    op.create_table(
        "events",
        Column("id", row_id, nullable=False),
        Column("call_id", Text, nullable=False),
        Column("seq", Integer, nullable=False),
        Column("type", Text, nullable=False),
        Column("body", Text, nullable=False),
        PrimaryKeyConstraint("id", name="pk_events"),
        ForeignKeyConstraint(["call_id"], ["calls.id"], name="fk_events_call_id", ondelete="CASCADE"),
    )
    op.create_index("ix_events_call_id", "events", ["call_id"])
    op.create_table(
        "receipts",
        Column("id", row_id, nullable=False),
        Column("call_id", Text, nullable=False),
        Column("turn_id", Text, nullable=False),
        Column("outcome", Text, nullable=False),
        Column("caller_text", Text, nullable=False),
        Column("heard", Text, nullable=False),
        Column("wait_ms", Integer),
        Column("longest_silence_ms", Integer, nullable=False),
        PrimaryKeyConstraint("id", name="pk_receipts"),
        ForeignKeyConstraint(["call_id"], ["calls.id"], name="fk_receipts_call_id", ondelete="CASCADE"),
    )
    op.create_index("ix_receipts_call_id", "receipts", ["call_id"])
