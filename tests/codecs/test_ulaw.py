import numpy as np
import pytest

from ringback_codecs import levels, ulaw


@pytest.mark.parametrize(
    ("code", "value"), [(0x00, -32124), (0x0F, -16764), (0x7E, -8), (0x7F, 0), (0x80, 32124), (0xEF, 132), (0xFF, 0)]
)
def test_codes_have_the_values_of_g711(code, value):
    assert ulaw.decode(bytes([code]))[0] * 32768 == value


def test_every_code_survives_a_round_trip_but_minus_zero():
    codes = bytes(range(256))
    assert ulaw.encode(ulaw.decode(codes)) == codes.replace(b"\x7f", b"\xff")


def test_a_louder_sample_never_comes_back_softer():
    ramp = np.linspace(-1, 1, 65537, dtype=np.float32)
    assert (np.diff(ulaw.decode(ulaw.encode(ramp))) >= 0).all()


@pytest.mark.parametrize("peak", [0.02, 0.1, 0.9])
def test_noise_stays_30_db_under_the_signal(peak):
    tone = (peak * np.sin(np.arange(8000) * 0.3)).astype(np.float32)
    assert levels.rms(ulaw.decode(ulaw.encode(tone)) - tone) < levels.rms(tone) * levels.gain(-30)


def test_samples_past_full_scale_are_clipped_not_wrapped():
    assert ulaw.encode(np.array([1, 7, -1, -7], np.float32)) == b"\x80\x80\x00\x00"


def test_nothing_is_converted_to_nothing():
    assert ulaw.encode(ulaw.decode(b"")) == b""
