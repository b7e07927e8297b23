import pytest
from measures import answer_onset, audible, longest_gap, percentiles, share, silent_at, word_errors

SOUNDS = [(0.0, 1.0), (3.0, 3.2), (5.0, 9.0)]  # a greeting, a cue and an answer


def test_only_the_overlap_with_a_stretch_counts_as_audible():
    assert audible(SOUNDS, 0.5, 6.0) == pytest.approx(1.7)
    assert audible(SOUNDS, 1.0, 3.0) == 0


def test_a_cue_is_not_taken_for_the_answer():
    assert answer_onset(SOUNDS, 2.0) == 5.0


def test_an_answer_under_way_begins_at_once_unless_it_is_nearly_over():
    assert answer_onset(SOUNDS, 6.0) == 6.0
    assert answer_onset(SOUNDS, 8.5) is None


def test_silence_comes_when_the_interrupted_sound_ends():
    assert silent_at([(0.0, 6.25), (8.0, 9.0)], 6.0) == 6.25


def test_a_bot_that_stopped_between_words_is_not_charged_for_its_next_reply():
    assert silent_at([(0.0, 5.9), (8.0, 9.0)], 6.0) == 6.0


def test_gaps_before_the_stretch_are_left_out():
    assert longest_gap(SOUNDS, 0.0) == 2.0
    assert longest_gap(SOUNDS, 2.0) == pytest.approx(1.8)
    assert longest_gap(SOUNDS, 6.0) == 0


def test_case_punctuation_and_digit_grouping_are_not_word_errors():
    assert word_errors([("my number is four one five two", "My number is 41-52.")]) == 0


def test_errors_are_pooled_and_a_missed_turn_loses_every_word():
    assert word_errors([("red green blue", "red grin blue"), ("yes", ""), ("", "not labelled")]) == 50
    assert word_errors([("", "not labelled")]) is None


def test_figures_are_in_milliseconds_and_percent():
    assert percentiles("wait", [n / 10 for n in range(11)]) == {"wait_p50_ms": 500, "wait_p90_ms": 900}
    assert percentiles("wait", []) == {"wait_p50_ms": None, "wait_p90_ms": None}
    assert share([True, False, False]) == 33.3
