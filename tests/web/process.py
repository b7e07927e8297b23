"""A real `ringback serve`, whose voice is tones so that it starts quickly."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

SERVE = """
from functools import partial
from ringback import cli, runtime
runtime.Runtime = partial(runtime.Runtime, speech=False, words_per_second=10)
cli.main()
"""


@contextmanager
def serving(folder, drain_secs=0):
    (folder / "agent.yaml").write_text("{greeting: Hello., idle_secs: 0}")
    environment = os.environ | {"TWILIO_AUTH_TOKEN": "12345", "RINGBACK_DRAIN_SECS": str(drain_secs)}
    command = [sys.executable, "-c", SERVE, "serve", "--host", "127.0.0.1", "--port", "0", "--agent", "agent.yaml"]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            printed = ""
            while "INFO ready for calls" not in printed:
                line = process.stdout.readline()
                assert line, printed
                printed += line
            yield process, re.search(r"http://127.0.0.1:\d+", printed)[0]
        finally:
            process.kill()
