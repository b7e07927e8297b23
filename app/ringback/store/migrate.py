"""Bringing a database up to this version's tables."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine

from ringback.errors import RingbackError

_one_at_a_time = threading.Lock()  # Alembic keeps the running migration in module globals


def migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    with _one_at_a_time, engine.begin() as connection:
        found = MigrationContext.configure(connection).get_current_revision()
        if found == scripts.get_current_head():
            return
        if found and found not in {script.revision for script in scripts.walk_revisions()}:
            raise RingbackError(
                f"{engine.url.database} was written by a newer Ringback (schema {found}). "
                "Upgrade Ringback, or set RINGBACK_DATA_DIR to another folder"
            )
        if engine.dialect.name == "sqlite":  # its driver would commit each table alone, and a crash leave half
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
