"""Which of the server's threads answers a request."""

from typing import Any

from django.urls import Resolver404, resolve
from waitress.task import ThreadedTaskDispatcher

from assessment.urls import HEAVY_PAGES

JUDGING_LANES, OTHER_THREADS = 3, 4
_SMALL = 2**20  # Bytes. A larger body would keep a whole campaign waiting while it is read.


def is_heavy(method: str, path: str) -> bool:
    return method in ("GET", "HEAD") and _page(path) in HEAVY_PAGES


def _page(path: str) -> str | None:
    try:
        return resolve(path).url_name
    except Resolver404:
        return None


class Lanes:
    """In place of waitress's one queue, so that a grade never waits behind a report, an upload or a password's hash.

    A campaign's grades all go to one thread. They are stored one by one anyway, and threads that work side by side
    are slower: they pass Python's lock to and fro, and each commit empties the others' SQLite caches.
    """

    def __init__(self) -> None:
        self._judging = [_lane(1) for _ in range(JUDGING_LANES)]
        self._heavy, self._other = _lane(1), _lane(OTHER_THREADS)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        if request.error:  # It may have no path.
            lane = self._other
        elif request.command == "POST" and request.path.endswith("/judge/") and request.body_bytes_received < _SMALL:
            lane = self._judging[hash(request.path) % JUDGING_LANES]
        else:
            lane = self._heavy if is_heavy(request.command, request.path) else self._other
        lane.add_task(channel)

    def shutdown(self) -> None:
        for lane in (*self._judging, self._other):
            lane.shutdown()
        self._heavy.set_thread_count(0)  # A report changes nothing, so it is not waited for.


def _lane(threads: int) -> Any:
    lane = ThreadedTaskDispatcher()
    lane.set_thread_count(threads)
    return lane
