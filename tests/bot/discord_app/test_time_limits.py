"""A request that passes its time limit ends in TimeoutError, and any other cancellation stays one."""

import asyncio

import pytest

from bot.discord_app import time_limits
from bot.discord_app.time_limits import TimeLimits
from tests.support.waiting import PATIENCE_SECONDS


@pytest.fixture
def limits(monkeypatch):
    monkeypatch.setattr(time_limits, "WATCH_SECONDS", 0.001)
    return TimeLimits()


async def request(limits, seconds, answer):
    task = limits.start(seconds)
    try:
        return await answer
    finally:
        limits.stop(task)


async def test_a_late_request_times_out_beside_a_patient_one_and_can_be_made_again(limits):
    answer = asyncio.Future()
    patient = asyncio.create_task(request(limits, PATIENCE_SECONDS, answer))
    for _ in range(2):
        with pytest.raises(TimeoutError):
            await request(limits, 0.002, asyncio.Future())
    answer.set_result(7)
    assert (await patient, asyncio.current_task().cancelling()) == (7, 0)


async def test_a_limit_that_was_lifted_cancels_nothing(limits):
    limits.stop(limits.start(0.002))
    assert await asyncio.sleep(0.02, 7) == 7


async def test_a_late_request_that_is_also_cancelled_is_not_made_again(limits):
    answer = asyncio.Future()
    # This runs once the limit has cancelled the answer, and before the request has noticed.
    answer.add_done_callback(lambda _: late.cancel())
    late = asyncio.create_task(request(limits, 0.002, answer))
    await asyncio.wait([late])
    assert late.cancelled()
