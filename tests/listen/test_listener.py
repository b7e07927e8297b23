import pytest

from rig import COUNTING, Model, agent, call, tool_then, use, virtual
from ringback.engines.protocols import Transcript
from ringback.replay.exchange import Conditions


class Careful:
    def __init__(self, text, garbled=False):
        self.text, self.garbled, self.jobs = text, garbled, 0

    def transcribe(self, pcm, hints, cancelled):
        self.jobs += 1
        return Transcript(self.text, garbled=self.garbled)


@virtual
async def test_the_answer_is_prepared_during_the_pause_and_released_when_the_turn_ends():
    async with call(chat=(model := Model("We open at nine."))) as caller:
        await caller.ask("tell me your hours")
    assert len(model.requests) == 1
    assert 700 <= caller.last.wait_ms <= 800
    assert list(caller.last.stages_ms) == ["pause", "recognition", "memory", "model", "voice", "end_of_turn", "playout"]


@virtual
async def test_a_guess_that_the_caller_talks_past_leaves_no_trace():
    async with call(chat=(model := Model("Certainly."))) as caller:
        await caller.say("i want to, uhh")
        await caller.phone.wait(1)
        await caller.ask("change my booking")
    assert len(model.requests) == 2
    assert caller.turns == ["i want to, uhh change my booking"]
    assert model.conversation == [("assistant", "Hello there."), ("user", caller.turns[0])]
    assert len(caller.of("tts_submitted")) == 2


@pytest.mark.parametrize("ending", ["<abrupt>", "<fragment>"])
@virtual
async def test_a_doubtful_full_stop_or_a_voice_that_stops_at_full_strength_is_given_longer(ending):
    async with call() as caller:
        await caller.say(f"i want it. {ending}")
        await caller.phone.wait(0.9)
        await caller.ask("large coffee")
    assert caller.turns == ["i want it. large coffee"]


@virtual
async def test_two_passes_that_differ_on_the_last_word_give_the_caller_longer():
    async with call(careful=Careful("i want a latte."), latencies={"recheck": 0.1}) as caller:
        await caller.ask("i want a lot. <unsure>")
    assert caller.last.wait_ms >= 1100


@virtual
async def test_a_number_read_in_groups_is_one_turn():
    async with call() as caller:
        for group in ("four one five", "six five six"):
            await caller.say(group)
            await caller.phone.wait(0.9)
        await caller.ask("zero one three two")
    assert caller.turns == ["four one five six five six zero one three two"]
    assert caller.last.wait_ms <= 800


@virtual
async def test_words_while_the_agent_thinks_cancel_the_reply_and_the_new_turn_carries_both():
    async with call(chat=(model := Model(lambda messages: f"You said {messages[-1]['content']}.", delay=2))) as caller:
        await caller.say("book tuesday")
        await caller.phone.wait(1)
        await caller.ask("no, wednesday")
    assert [receipt.heard for receipt in caller.of("receipt")][1:] == ["", "You said book tuesday no, wednesday."]
    assert model.conversation == [("assistant", "Hello there."), ("user", "book tuesday no, wednesday")]


@pytest.mark.parametrize("sound", ["<cough>", "okay"])
@virtual
async def test_a_cough_or_an_okay_while_the_agent_thinks_only_holds_the_reply(sound):
    async with call(chat=Model("Booked.", delay=1.2)) as caller:
        await caller.say("book tuesday")
        await caller.phone.wait(1.2)
        began = caller.phone.now
        await caller.say(sound, 0.8)
        assert caller.phone.sounds()[-1][1] < began
        await caller.answered()
    assert caller.turns == ["book tuesday"]
    assert caller.last.heard == "Booked."


@virtual
async def test_barge_in_clears_within_a_quarter_second_and_history_ends_at_the_last_word_heard():
    async with call(chat=(model := Model(COUNTING))) as caller:
        await caller.say("count")
        await caller.hears(1.55)
        began = caller.phone.now
        await caller.ask("wait what")
    assert 0 < caller.phone.clears[0] - began <= 0.25
    assert model.conversation[2:] == [("assistant", "One two three four five"), ("user", "wait what")]
    cut = caller.of("receipt")[1]
    assert (cut.outcome, cut.cancelled) == ("interrupted", "six.")
    assert cut.skipped == COUNTING.partition(". ")[2]


@pytest.mark.parametrize("sound", ["mm-hm", "right", "<cough>"])
@virtual
async def test_the_answer_goes_on_after_a_backchannel_or_a_cough(sound):
    async with call(chat=Model(COUNTING)) as caller:
        await caller.say("count")
        await caller.hears(1)
        began = caller.phone.now
        await caller.ask(sound)
    assert caller.turns == ["count"]
    assert caller.last.heard == COUNTING
    assert [event.action for event in caller.of("interruption")] == ["paused", "resumed"]
    assert caller.longest_silence(began) < 0.7


@virtual
async def test_a_burst_too_short_to_stop_playback_is_still_heard():
    async with call(chat=Model(lambda messages: COUNTING if len(messages) == 3 else "Sorry.")) as caller:
        await caller.say("count")
        await caller.hears(1)
        await caller.say("no", 0.12)
        await caller.phone.wait(0.2)
        assert not caller.phone.clears
        await caller.answered()
    assert caller.turns == ["count", "no"]


@virtual
async def test_the_grace_period_delays_a_barge_in_but_keeps_its_words():
    async with call(chat=Model(COUNTING)) as caller:
        await caller.say("count")
        await caller.hears(0)
        began = caller.phone.now
        await caller.ask("hold on please")
    assert 0.45 <= caller.phone.clears[0] - began <= 0.6
    assert caller.turns == ["count", "hold on please"]


@pytest.mark.parametrize("ends_call", [False, True])
@virtual
async def test_stop_is_acknowledged_without_the_model(ends_call):
    async with call(agent(stop_ends_call=ends_call), model := Model(COUNTING)) as caller:
        await caller.say("count")
        await caller.hears(1)
        await caller.ask("please stop")
    assert len(model.requests) == 1
    assert caller.last.heard == "Okay, I've stopped."
    assert caller.last.spoken[0].envelope.delivery_stage == "interrupted"
    assert caller.phone.ended_by == ("agent" if ends_call else "caller")


@virtual
async def test_yes_over_the_end_of_a_question_is_an_answer():
    async with call(chat=Model("Shall I book you in for Tuesday?")) as caller:
        await caller.say("book")
        await caller.hears(1.5)
        await caller.ask("yes")
    assert caller.turns == ["book", "yes"]


@virtual
async def test_a_notice_plays_in_full_and_what_was_said_over_it_gets_no_reply():
    notice = "This call is recorded for training and quality."
    async with call(agent(notice=notice), greeted=False) as caller:
        await caller.ask("hello anyone there")
    assert not caller.phone.clears
    assert [receipt.heard for receipt in caller.of("receipt")] == [f"{notice} Hello there."]


@virtual
async def test_the_clock_ends_a_turn_when_frames_stop():
    async with call(line=Conditions(frames_in_silence=False)) as caller:
        await caller.ask("first question")
        await caller.ask("second question")
    assert caller.turns == ["first question", "second question"]
    assert caller.last.wait_ms <= 1100


@virtual
async def test_speech_during_a_slow_recognition_is_kept_in_order():
    async with call(latencies={"recognise": 3}) as caller:
        await caller.say("first part")
        await caller.phone.wait(1)
        await caller.say("second part")
        await caller.hears(2)
    assert caller.turns == ["first part second part"]
    assert "waiting" in caller.cues


@pytest.mark.parametrize(("sentences", "longest"), [(True, 5), (False, 8)])
@virtual
async def test_a_long_turn_is_recognised_piecewise_with_no_word_lost_or_doubled(sentences, longest):
    phrases = [" ".join(f"w{n}x{m}" for m in range(5)) for n in range(10)]
    async with call() as caller:
        for phrase in phrases:
            await caller.say(phrase)
            await caller.phone.wait(0.5 if sentences else 0.2)  # a sentence's pause is long enough to hear its end
        await caller.answered()
    assert caller.turns == [" ".join(phrases)]
    assert max(caller.tones.jobs) < longest


@virtual
async def test_talk_with_no_pause_is_cut_into_bounded_pieces_and_in_the_end_answered():
    async with call() as caller:
        await caller.say("on and " * 160)
        await caller.answered()
    assert max(caller.tones.jobs) <= 10
    assert len(" ".join(caller.turns).split()) >= 319


@pytest.mark.parametrize(("second", "requests"), [("Book Tuesday.", 1), ("Book Thursday.", 2)])
@virtual
async def test_a_second_pass_overrules_a_doubtful_first_and_costs_a_request_only_if_it_differs(second, requests):
    async with call(chat=(model := Model("Booked.")), careful=Careful(second)) as caller:
        await caller.ask("book tuesday <unsure>")
    assert caller.turns == [second]
    assert len(model.requests) == requests


@virtual
async def test_the_receipt_charges_a_second_pass_that_changed_the_words_for_its_time():
    async with call(careful=Careful("my debit card"), latencies={"recheck": 0.5}) as caller:
        await caller.ask("my david cod <unsure>")
    assert (caller.last.stages_ms["recheck"], caller.last.stages_ms["memory"]) == (500, 0)


@virtual
async def test_a_second_pass_that_loops_leaves_the_first_standing():
    async with call(careful=Careful("8 8 8 8", garbled=True)) as caller:
        await caller.ask("table for eight <unsure>")
    assert caller.turns == ["table for eight"]


@virtual
async def test_a_word_too_short_to_stop_playback_stops_it_without_waiting_for_the_second_pass():
    async with call(chat=Model(COUNTING), careful=Careful("wait"), latencies={"recheck": 1.5}) as caller:
        await caller.say("count for me")
        await caller.hears(1)
        began = caller.phone.now
        await caller.say("wait <unsure>", word_s=0.06)
        await caller.answered()
    assert caller.phone.clears[0] - began < 0.7


@virtual
async def test_a_sign_off_is_not_believed_of_a_sound_too_short_to_be_one():
    async with call() as caller:
        await caller.say("Bye-bye.", word_s=0.08)
        await caller.phone.wait(3)
        await caller.ask("Bye.")
    assert caller.turns == ["Bye."]


@virtual
async def test_a_sign_off_is_not_believed_of_a_sound_that_silero_doubts(monkeypatch):
    monkeypatch.setattr(
        "rig.Detector.detect", lambda _, frame, hushed: (frame.max() > 0.01, 0.3 * (frame.max() > 0.01))
    )
    async with call() as caller:
        await caller.say("Thank you.")
        await caller.phone.wait(3)
        await caller.ask("No.")
    assert caller.turns == ["No."]


@virtual
async def test_a_confident_first_pass_is_not_rechecked():
    async with call(careful=(careful := Careful("wrong"))) as caller:
        await caller.ask("book tuesday")
    assert (caller.turns, careful.jobs) == (["book tuesday"], 0)


@virtual
async def test_a_second_pass_can_turn_a_backchannel_into_a_stop():
    async with call(chat=Model(COUNTING), careful=Careful("Stop.")) as caller:
        await caller.say("count")
        await caller.hears(1)
        await caller.ask("yep <unsure>")
    assert caller.last.heard == "Okay, I've stopped."


@virtual
async def test_a_looping_transcript_is_rejected_and_the_caller_is_asked_again():
    async with call(chat=(model := Model("No."))) as caller:
        await caller.ask("one <loop>")
    assert not model.requests
    assert caller.last.spoken[0].envelope.delivery_role == "clarification"


@virtual
async def test_a_broken_recogniser_gets_a_cue_and_an_apology_and_the_call_goes_on():
    async with call() as caller:
        await caller.ask("<crash>")
        assert (caller.cues, caller.last.outcome) == (["error"], "failed")
        await caller.ask("hours")
    assert "out of memory" in caller.of("failure")[0].cause
    assert caller.last.heard == "We open at nine."


@virtual
async def test_a_cough_and_then_silence_gets_two_prompts_and_a_goodbye():
    async with call() as caller:
        await caller.say("<cough>", 0.4)
        await caller.phone.wait(60)
    roles = [receipt.spoken[0].envelope.delivery_role for receipt in caller.of("receipt")]
    assert roles == ["greeting", "idle_prompt", "idle_prompt", "farewell"]
    assert caller.phone.ended_by == "agent"


def test_debug_prints_each_decision(capsys):
    @virtual
    async def converse():
        async with call(debug=True) as caller:
            await caller.ask("hours")

    converse()
    printed = capsys.readouterr().err
    assert all(word in printed for word in ("floor=", "level=", "trigger", "grace=", "verdict=words"))


@pytest.mark.parametrize(("second", "ran"), [("Stop.", []), ("Yep.", ["book"])])
@virtual
async def test_a_tool_waits_for_the_second_pass_on_what_seemed_a_backchannel(second, ran):
    answering = agent()

    @answering.tool(writes=True)
    async def book() -> str:
        """Book it."""
        return "Booked."

    async with call(answering, Model(tool_then([use("book")]), delay=1.2), careful=Careful(second)) as caller:
        await caller.say("book tuesday")
        await caller.phone.wait(1.2)
        await caller.ask("yep <unsure>")
    assert [task.tool for task in caller.of("task_started")] == ran


@virtual
async def test_a_second_pass_that_hears_nothing_leaves_a_confident_word_standing():
    async with call(careful=Careful("")) as caller:
        await caller.ask("no <unsure>")
    assert caller.turns == ["no"]


@virtual
async def test_a_piece_that_loops_does_not_lose_the_rest_of_the_turn():
    good = " ".join(f"w{n}" for n in range(12))
    async with call(chat=(model := Model("Fine."))) as caller:
        await caller.say(good)
        await caller.phone.wait(0.5)
        await caller.ask("<loop>")
        await caller.ask("friday")
    assert ("user", good) in model.conversation


@virtual
async def test_on_a_clean_line_a_caller_can_pick_a_choice_in_our_own_words():
    async with call(chat=Model("Would you like Tuesday morning or Wednesday afternoon?")) as caller:
        await caller.say("book")
        await caller.hears(2)
        await caller.ask("tuesday morning")
    assert caller.turns == ["book", "tuesday morning"]


@pytest.mark.parametrize(("after", "turns"), [(2.2, ["book", "yes"]), (3.8, ["book"])])
@virtual
async def test_yes_answers_a_question_that_is_not_the_last_sentence(after, turns):
    async with call(chat=Model(f"Would you like the Tuesday slot? {COUNTING}")) as caller:
        await caller.say("book")
        await caller.hears(after)
        await caller.ask("yes")
    assert caller.turns == turns


@pytest.mark.parametrize("pause", [0, 0.45])
@virtual
async def test_words_just_before_a_hang_up_are_recorded_and_a_message_among_them_is_taken(pause):
    said = "please call me back about the blue bike"
    async with call() as caller:
        await caller.say(said)
        await caller.phone.wait(pause)
    assert [(event.verdict, event.text) for event in caller.of("sound_dismissed")] == [("hung_up", said)]
    assert [event.message for event in caller.of("message_taken")] == [said]


@pytest.mark.parametrize(("first", "turn"), [("book tuesday", "book tuesday"), ("call 4155550132", "Second pass.")])
@virtual
async def test_a_slow_second_pass_is_waited_for_only_at_a_number(first, turn):
    async with call(careful=Careful("Second pass."), latencies={"recheck": 1.5}) as caller:
        await caller.ask(f"{first} <unsure>")
    assert caller.turns == [turn]
