"""Making the heavy pages and downloads in a process of their own.

In the server they would hold Python's lock against the assessors, and their memory would never be given back.
"""

import io
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from importlib import import_module
from queue import SimpleQueue
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from django.conf import settings

from assessment import processes

RENEW_AFTER = 120  # Seconds without a request. A fresh process is small, and has its libraries loaded for the next.
_IN_MEMORY = 8 * 2**20  # Bytes of a response. A larger one waits on disk for a slow reader.
_FAILED = b"This could not be made, perhaps for lack of memory or disk space. Nothing is lost. Try again.\n"
log = logging.getLogger(__name__)


class Reporter:
    """A WSGI application for requests without a body. The process starts with the first of them."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: threading.Timer | None = None

    def __call__(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        body = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - the server closes it
        with self._turn:
            if self._timer:
                self._timer.cancel()
            try:
                start_response(*self._ask({name: own for name, own in environ.items() if isinstance(own, str)}, body))
            except Exception as error:  # Whatever it was, the rest of this reply must not reach the next person.
                log.error("%r could not be made: %r", environ["PATH_INFO"], error)
                self._stop()
                with suppress(OSError):
                    body.close()
                start_response("503 Service Unavailable", [("Content-Type", "text/plain")])
                return [_FAILED]
            self._timer = threading.Timer(RENEW_AFTER, self._renew)
            self._timer.daemon = True
            self._timer.start()
        return cast(Iterable[bytes], environ["wsgi.file_wrapper"](body))

    def _ask(self, request: dict[str, str], body: IO[bytes]) -> Any:
        """Fills `body`, and returns status and headers."""
        process = self._process if self._process and self._process.poll() is None else self._start()
        assert process.stdin and process.stdout
        _send(process.stdin, (request, settings.ALLOWED_HOSTS))
        while isinstance(part := pickle.load(process.stdout), bytes):
            body.write(part)
        body.seek(0)
        return part

    def _renew(self) -> None:
        with self._turn, suppress(OSError):
            if self._timer is threading.current_thread():  # Else a request came just in time.
                self._start()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._stop()
        command = processes.calling(__name__, "answer_the_server")
        # In a group of its own, so that Ctrl+C reaches only the server.
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
        return self._process

    def _stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process as process:
                process.kill()
        self._process = None


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _read_requests(requests: "SimpleQueue[Any]") -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # The server has ended, so nobody waits for the report that may be under way.


def answer_the_server() -> None:
    """The other process."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_read_requests, args=[requests], daemon=True).start()
    head: list[Any] = []
    try:
        from assessment.wsgi import application

        for module in ("urls", "reports.dashboard", "reports.results.exhibits"):
            import_module(f"assessment.{module}")
        if hasattr(os, "nice"):
            os.nice(10)  # Where cores are few, assessors come first.
        while True:
            request, settings.ALLOWED_HOSTS = requests.get()
            response = application(request | {"wsgi.input": io.BytesIO()}, lambda *both: head.append(both))
            with closing(response):
                for chunk in response:
                    _send(replies, chunk)
            _send(replies, head.pop())
    except BrokenPipeError:
        pass
    except Exception:
        log.exception("The reporter failed")
    finally:
        os._exit(1)  # An orderly exit would wait for the thread that reads.
