import subprocess
import sys
from pathlib import Path

import pytest

from ringback_codecs.files import read_audio
from ringback_codecs.levels import SPEECH_RMS, active_rms


@pytest.fixture
def ringback(tmp_path):
    def run(*arguments, typed=""):
        command = [Path(sys.executable).with_name("ringback"), *arguments]
        return subprocess.run(command, input=typed, capture_output=True, text=True, cwd=tmp_path, timeout=300)

    return run


def test_chat_answers_each_typed_line_and_ends_at_goodbye(ringback):
    done = ringback("chat", typed="how much to mend a puncture\n\nbye\nnever read\n")
    assert done.returncode == 0, done.stderr
    assert [line[:4] for line in done.stdout.splitlines()] == ["Sam:", "You:", "Sam:", "You:", "Sam:"]
    assert "fifteen dollars" in done.stdout


def test_chat_takes_a_dictation_a_line_at_a_time(ringback):
    agent = Path(__file__).parents[2] / "examples" / "assistant.yaml"
    done = ringback("chat", "--agent", agent, typed="Start dictation.\nBuy milk.\nAnd eggs.\nStop dictation.\n")
    assert "not stored: Buy milk" in done.stdout
    assert "eggs." in done.stdout.rpartition("not stored")[2]


def test_say_writes_levelled_telephone_audio(ringback, tmp_path):
    done = ringback("say", "**That is** $4.50. See you at 3pm.")
    assert "That is four dollars" in done.stdout
    assert active_rms(read_audio(tmp_path / "say.wav")) == pytest.approx(SPEECH_RMS, rel=0.35)


def test_a_users_mistake_is_one_line_and_no_traceback(ringback):
    done = ringback("chat", "--agent", "missing.yaml")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "missing.yaml" in done.stderr
