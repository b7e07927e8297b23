import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine

from ringback.errors import RingbackError
from ringback.events import MessageTaken
from ringback.store.database import FILE_NAME, Store
from ringback.store.migrate import migrate
from ringback.store.schema import metadata
from ringback.store.speakers import Note, Person, Speakers
from web.stand_ins import call_events


@pytest.fixture
def store(tmp_path):
    with closing(Store.open(tmp_path / "data")) as store:
        yield store


def test_the_migrations_build_the_tables_of_the_schema():
    engine = create_engine("sqlite://")
    migrate(engine)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


def test_events_come_back_as_they_went_in(store):
    events = call_events("CA1", MessageTaken(message="'); DROP TABLE calls; --\0 é"), heard="a\0b")
    store.add(events[:2])
    store.add(events[2:])
    assert store.events_of("CA1") == events


def test_recent_calls_are_summed_up_newest_first(store):
    store.add(call_events("CA1", day=1) + call_events("CA2", MessageTaken(message="Ring me"), day=2))
    store.add(call_events("CA3", day=3)[:1])
    live, ended = store.recent(2)
    assert (live.id, live.end_reason, live.turns, live.messages) == ("CA3", None, 0, [])
    assert (ended.started, ended.duration_ms, ended.turns) == (datetime(2030, 1, 2, tzinfo=UTC), 5000, 1)
    assert [taken.message for taken in ended.messages] == ["Ring me"]


def test_a_call_whose_start_was_lost_keeps_the_rest(store):
    store.add(call_events()[1:])
    assert [(call.caller, call.end_reason) for call in store.recent(1)] == [(None, "caller_hung_up")]


def test_a_prefix_is_not_a_pattern(store):
    store.add(call_events("CA1"))
    assert (store.call_ids("CA"), store.call_ids("%"), store.call_ids("_A")) == (["CA1"], [], [])


def test_the_data_is_private(store, tmp_path):
    store.add(call_events())
    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "data").iterdir()} == {0o600}


def test_a_newer_schema_is_refused(store, tmp_path):
    with closing(sqlite3.connect(tmp_path / "data" / FILE_NAME)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(RingbackError, match="newer Ringback"):
        Store.open(tmp_path / "data")


def test_a_corrupt_file_and_an_impossible_folder_name_the_setting(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database " * 100)
    for data_dir in (tmp_path, tmp_path / FILE_NAME / "inside"):
        with pytest.raises(RingbackError, match="RINGBACK_DATA_DIR"):
            Store.open(data_dir)


def test_a_database_of_the_first_schema_opens_whole_and_gains_speakers(tmp_path):
    engine, config = create_engine(f"sqlite:///{tmp_path / FILE_NAME}"), Config()
    config.set_main_option("script_location", "ringback.store:migrations")
    with engine.begin() as config.attributes["connection"]:
        command.upgrade(config, "0001")
    events = call_events("CA1", MessageTaken(message="Ring me"))
    Store(engine).add(events)
    with engine.begin() as connection:
        added = "'$.speaker_status', '$.speaker', '$.recall_profile', '$.failed_closed', '$.qra'"
        connection.exec_driver_sql(f"UPDATE events SET body = json_remove(body, {added})")
    engine.dispose()
    with closing(Store.open(tmp_path)) as store:
        assert store.events_of("CA1") == events
        assert [(call.turns, len(call.messages)) for call in store.recent(5)] == [(1, 1)]
        Speakers(store, "shop").save([(Person("ann"), [Note("fact", "Red.")])])
        assert Speakers(store, "shop").notes("ann") == [Note("fact", "Red.")]
