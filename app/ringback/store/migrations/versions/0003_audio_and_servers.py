"""Recordings, which server has a call, and what servers share."""

from alembic import op
from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Double,
    ForeignKeyConstraint,
    LargeBinary,
    PrimaryKeyConstraint,
    Text,
)

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("calls", Column("direction", Text, nullable=False, server_default="inbound"))
    op.add_column("calls", Column("server", Text))
    op.add_column("calls", Column("changed", DateTime))
    op.create_index("ix_calls_server", "calls", ["server"])
    # No server has this name, so the calls that earlier crashes left open will be marked as cut off.
    op.execute("UPDATE calls SET server = 'earlier' WHERE end_reason IS NULL")
    op.create_table(
        "audio",
        Column("call_id", Text, nullable=False),
        Column("start", BigInteger, nullable=False),
        Column("caller", LargeBinary, nullable=False),
        Column("agent", LargeBinary, nullable=False),
        PrimaryKeyConstraint("call_id", "start", name="pk_audio"),
        ForeignKeyConstraint(["call_id"], ["calls.id"], name="fk_audio_call_id", ondelete="CASCADE"),
    )
    op.create_table(
        "shared",
        Column("key", Text, nullable=False),
        Column("value", Text, nullable=False),
        Column("written", Double, nullable=False),
        Column("expires", Double, nullable=False),
        PrimaryKeyConstraint("key", name="pk_shared"),
    )
    op.create_index("ix_shared_expires", "shared", ["expires"])
    op.create_table(
        "servers",
        Column("id", Text, nullable=False),
        Column("beat", Double, nullable=False),
        Column("calls", Text, nullable=False, server_default="[]"),
        PrimaryKeyConstraint("id", name="pk_servers"),
    )
    op.create_table(
        "commands",
        Column("id", Text, nullable=False),
        Column("server", Text, nullable=False),
        Column("sent", Double, nullable=False),
        Column("request", Text, nullable=False),
        Column("taken", Double),
        Column("reply", Text),
        PrimaryKeyConstraint("id", name="pk_commands"),
    )
    op.create_index("ix_commands_server", "commands", ["server"])
