"""Real PostgreSQL for tests. `.ci/run` starts a cluster, and names it in TEST_POSTGRES_URL."""

import asyncio
import os
import secrets
import socket
import subprocess
import threading
from contextlib import asynccontextmanager, contextmanager, suppress

import pytest
from sqlalchemy import make_url


def _needed(variable):
    if not (value := os.environ.get(variable)):
        reason = f"{variable} is not set. `.ci/postgres COMMAND` runs a command with a cluster of its own"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return value


@asynccontextmanager
async def cluster_stopped():
    """As if its machine had lost power."""
    control = _needed("TEST_POSTGRES_CTL")
    await asyncio.to_thread(subprocess.run, [control, "stop", "-m", "immediate"], check=True)
    try:
        yield
    finally:
        await asyncio.to_thread(subprocess.run, [control, "start"], check=True)


@contextmanager
def new_database():
    """The address of an empty database, as a Procfile host would write it."""
    cluster = _needed("TEST_POSTGRES_URL")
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
                far = socket.socket()
                if not self._plugged or far.connect_ex((self._target.host, self._target.port)):
                    near.close()
                    far.close()
                    continue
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
