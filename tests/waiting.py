"""Waiting in real time for what another thread or process does. The deadline is for a machine that is very busy."""

import asyncio
import functools
import inspect
import time

_DEADLINE_S = 180.0


def real(test):
    """Runs an async test on the real clock."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def eventually(check):
    """What `check` returns, once that is true."""
    deadline = time.monotonic() + _DEADLINE_S
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


async def soon(check):
    """The same on the event loop, where `check` may be async."""
    async with asyncio.timeout(_DEADLINE_S):
        while True:
            found = check()
            if found := await found if inspect.isawaitable(found) else found:
                return found
            await asyncio.sleep(0.02)
