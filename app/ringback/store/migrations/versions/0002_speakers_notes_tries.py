"""Speakers, what is noted about them, and tries at their secrets."""

from alembic import op
from sqlalchemy import BigInteger, Column, DateTime, ForeignKeyConstraint, Integer, PrimaryKeyConstraint, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    row_id = BigInteger().with_variant(Integer, "sqlite")
    op.create_table(
        "speakers",
        Column("agent", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("name", Text),
        Column("number", Text),
        Column("pin_hash", Text),
        Column("voiceprint", Text),
        Column("consent", Text),
        PrimaryKeyConstraint("agent", "id", name="pk_speakers"),
    )
    op.create_index("ix_speakers_number", "speakers", ["number"])
    op.create_table(
        "notes",
        Column("id", row_id, nullable=False),
        Column("agent", Text, nullable=False),
        Column("speaker", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("question", Text, nullable=False),
        Column("text", Text, nullable=False),
        Column("source", Text, nullable=False),
        PrimaryKeyConstraint("id", name="pk_notes"),
        ForeignKeyConstraint(
            ["agent", "speaker"], ["speakers.agent", "speakers.id"], name="fk_notes_agent", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_notes_speaker", "notes", ["speaker"])
    op.create_table(
        "tries",
        Column("id", row_id, nullable=False),
        Column("target", Text, nullable=False),
        Column("at", DateTime, nullable=False),
        PrimaryKeyConstraint("id", name="pk_tries"),
    )
    op.create_index("ix_tries_target", "tries", ["target"])
