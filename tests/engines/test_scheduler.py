import asyncio
import threading

import pytest

from ringback.engines.scheduler import ThreadScheduler, Urgency
from ringback.replay.clock import ModelledScheduler, run_virtual


def behind_a_running_job(act):
    """Runs `act(scheduler, blocker)` while a recognition job is in its thread, and then lets that job end."""

    async def main():
        scheduler, finish, told = ThreadScheduler(), threading.Event(), []
        blocker = asyncio.create_task(scheduler.run("recognise", lambda stop: (finish.wait(30), told.append(stop()))))
        await asyncio.sleep(0)
        tasks = await act(scheduler, blocker)
        finish.set()
        await asyncio.gather(blocker, *tasks, return_exceptions=True)
        await scheduler.run("recognise", lambda _: None, Urgency.SPECULATIVE)
        assert scheduler.backlog("recognise") == 0
        scheduler.close()
        return told[0]

    return asyncio.run(main())


def test_a_waiting_caller_comes_first_speculation_last_and_cancelled_work_never():
    ran = []

    async def act(scheduler, _):
        jobs = {"guess": Urgency.SPECULATIVE, "soon": Urgency.SOON, "gone": Urgency.WAITING, "now": Urgency.WAITING}
        tasks = {
            name: asyncio.create_task(scheduler.run("recognise", lambda _, name=name: ran.append(name), urgency))
            for name, urgency in jobs.items()
        }
        await asyncio.sleep(0)
        tasks["gone"].cancel()
        assert scheduler.backlog("recognise") == 4
        return tasks.values()

    assert behind_a_running_job(act) is False
    assert ran == ["now", "soon", "guess"]


def test_a_running_job_is_told_that_it_was_cancelled_and_speech_does_not_wait_for_it():
    async def act(scheduler, blocker):
        blocker.cancel()
        assert await scheduler.run("speak", lambda _: "audio") == "audio"
        return []

    assert behind_a_running_job(act) is True


def test_a_jobs_error_reaches_its_caller_and_frees_the_lane():
    async def main():
        scheduler = ThreadScheduler()
        with pytest.raises(ZeroDivisionError):
            await scheduler.run("speak", lambda _: 1 / 0)
        assert await scheduler.run("speak", lambda _: 2) == 2
        scheduler.close()

    asyncio.run(main())


def test_the_backlog_rises_while_callers_jobs_queue_and_fades_when_idle():
    async def main():
        scheduler = ModelledScheduler({"recognise": 0.5})
        await scheduler.run("recognise", lambda _: None)
        assert scheduler.backlog_secs() == pytest.approx(0)
        await asyncio.gather(*(scheduler.run("recognise", lambda _: None) for _ in range(10)))
        assert 2.5 < scheduler.backlog_secs() < 4.5
        await asyncio.sleep(30)
        assert scheduler.backlog_secs() < 0.25

    run_virtual(main())


@pytest.mark.parametrize(("urgency", "counts"), [(Urgency.WAITING, True), (Urgency.SPECULATIVE, False)])
def test_a_stuck_lane_shows_as_backlog_only_if_a_caller_waits_behind_it(urgency, counts):
    async def main():
        scheduler = ModelledScheduler({"recognise": 20})
        jobs = asyncio.gather(*(scheduler.run("recognise", lambda _: None, urgency) for _ in range(2)))
        await asyncio.sleep(10)
        assert (scheduler.backlog_secs() > 2) is counts
        await jobs

    run_virtual(main())
