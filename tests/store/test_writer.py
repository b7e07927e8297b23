import stat
import threading
from contextlib import closing

import pytest

from ringback.errors import RingbackError
from ringback.events import MessageTaken
from ringback.store.database import Store
from ringback.store.jsonl import log_path, read_events
from ringback.store.writer import BACKLOG, EventWriter
from web.stand_ins import call_events


@pytest.fixture
def store(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        yield store


def write(store, data_dir, events):
    with closing(EventWriter(store, data_dir)) as writer:
        for event in events:
            writer(event)


def test_closing_saves_each_call_to_the_store_and_its_own_private_log(store, tmp_path):
    first, second = call_events("CA1"), call_events("CA2", heard="one\u2028line")
    write(store, tmp_path, [event for pair in zip(first, second, strict=True) for event in pair])
    assert store.events_of("CA1") == read_events(tmp_path / "calls" / "CA1.jsonl") == first
    assert store.events_of("CA2") == read_events(tmp_path / "calls" / "CA2.jsonl") == second
    assert stat.S_IMODE((tmp_path / "calls" / "CA1.jsonl").stat().st_mode) == 0o600


def test_odd_call_ids_get_distinct_files_inside_the_folder(tmp_path):
    paths = {log_path(tmp_path, call_id) for call_id in ("../a", "..\\a", "___a", "", "x" * 999, "x" * 998)}
    assert len(paths) == 6
    assert all(path.parent == tmp_path / "calls" and len(path.name) < 100 for path in paths)


def test_a_failing_log_is_reported_and_the_store_goes_on(store, tmp_path, caplog):
    (tmp_path / "calls").write_text("in the way")
    write(store, tmp_path, call_events())
    assert store.events_of("CA1") == call_events()
    assert "can't save" in caplog.text


def test_a_failing_store_is_reported_and_the_log_goes_on(tmp_path, caplog):
    class Full:
        def add(self, batch):
            raise RingbackError("database or disk is full")

    write(Full(), tmp_path, call_events())
    assert read_events(log_path(tmp_path, "CA1")) == call_events()
    assert "disk is full" in caplog.text


def test_a_stuck_disk_loses_events_and_never_blocks_the_call(tmp_path, caplog):
    stuck, freed, saved = threading.Event(), threading.Event(), []

    class Stuck:
        def add(self, batch):
            stuck.set()
            freed.wait(30)
            saved.extend(batch)

    event = call_events()[0]
    with closing(EventWriter(Stuck(), tmp_path)) as writer:
        writer(event)
        stuck.wait(30)
        for _ in range(BACKLOG + 5):
            writer(event)
        freed.set()
    assert len(saved) == 1 + BACKLOG
    assert caplog.text.count("events are being lost") == 1


def test_half_a_surrogate_pair_costs_only_itself(store, tmp_path):
    write(store, tmp_path, call_events("CA1", MessageTaken(message="hi \ud83d")))
    assert store.events_of("CA1") == call_events("CA1", MessageTaken(message="hi ?"))
