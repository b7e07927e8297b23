"""Real PostgreSQL for tests. `.ci/run` starts a cluster, and names it in TEST_POSTGRES_URL."""

import os
import secrets
import socket
import threading
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import make_url


@contextmanager
def new_database():
    """The address of an empty database, as a Procfile host would write it."""
    if not (cluster := os.environ.get("TEST_POSTGRES_URL")):
        reason = "TEST_POSTGRES_URL is not set. `.ci/postgres COMMAND` runs a command with a cluster of its own"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    import psycopg

    name = f"ringback_{secrets.token_hex(6)}"
    with psycopg.connect(cluster, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(cluster).set(drivername="postgres", database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(cluster, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Cable:
    """A relay to the test's database, which can be unplugged or made to hang."""

    def __init__(self, database_url):
        self._target = make_url(database_url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = self._target.set(port=self._listener.getsockname()[1]).render_as_string(hide_password=False)
        self._sockets, self._plugged, self._flowing = [], True, threading.Event()
        self._flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def hang(self):
        self._flowing.clear()

    def unplug(self):
        self._plugged = False
        while self._sockets:
            _shut(self._sockets.pop())

    def mend(self):
        self._plugged = True
        self._flowing.set()

    def close(self):
        _shut(self._listener)
        self.unplug()
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if not self._plugged:
                    near.close()
                    continue
                far = socket.create_connection((self._target.host, self._target.port))
                self._sockets += [near, far]
                for pair in ((near, far), (far, near)):
                    pair[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing.wait()
                sink.sendall(data)
        _shut(sink)


def _shut(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
