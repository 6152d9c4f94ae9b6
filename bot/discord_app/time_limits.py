"""Time limits for requests that share one timer, as `asyncio.timeout` for each would slow every roll."""

import asyncio
import time
from typing import Any

# A task is stopped at most this long after its time is up.
WATCH_SECONDS = 0.25


class TimeLimits:
    def __init__(self) -> None:
        self._deadlines: dict[asyncio.Task[Any], float] = {}
        self._late: set[asyncio.Task[Any]] = set()
        self._is_watching = False

    def start(self, seconds: float) -> asyncio.Task[Any]:
        """Have the current task cancelled unless it is given to `stop` in time."""
        task = asyncio.current_task()
        assert task
        self._deadlines[task] = time.monotonic() + seconds
        if not self._is_watching:
            self._watch()
        return task

    def stop(self, task: asyncio.Task[Any]) -> None:
        """Lift a task's limit. Raises TimeoutError if the limit has cancelled it, and nothing else has."""
        self._deadlines.pop(task, None)
        if task in self._late:
            self._late.remove(task)
            if not task.uncancel():
                raise TimeoutError

    def _watch(self) -> None:
        now = time.monotonic()
        for task in [task for task, deadline in self._deadlines.items() if deadline < now]:
            del self._deadlines[task]
            self._late.add(task)
            task.cancel()
        self._is_watching = bool(self._deadlines)
        if self._is_watching:
            asyncio.get_running_loop().call_later(WATCH_SECONDS, self._watch)
