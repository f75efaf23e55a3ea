"""The web server."""

import ctypes
import errno
import logging
import platform
import threading
from typing import Any

import waitress
from django.conf import settings
from django.urls import get_resolver

from assessment import links, worker
from assessment.workflows.jobs import UPLOAD_LIMIT
from pooling.errors import InputError

BODY_LIMIT = UPLOAD_LIMIT + 2**20


def listen(host: str, port: int) -> Any:
    """A server that holds its port already, so that what is printed next is true. Its `run` serves."""
    from assessment.wsgi import application

    if platform.libc_ver()[0] == "glibc":
        # One heap for all threads (M_ARENA_MAX). Else each keeps the memory of the largest report that it has made.
        ctypes.CDLL(None).mallopt(-8, 1)
    if not 0 <= port <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    everywhere = host in ("0.0.0.0", "::")
    address = "127.0.0.1" if everywhere or host == "localhost" else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(address)
    try:
        server = waitress.create_server(
            application,
            host="127.0.0.1" if host == "localhost" else host,
            port=port,
            threads=settings.SERVER_THREADS,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=BODY_LIMIT,
            ident="Quadrel",
        )
    except (OSError, ValueError) as error:
        remedy = "Choose another with --port." if getattr(error, "errno", 0) == errno.EADDRINUSE else "Check --host."
        raise InputError(
            f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}. {remedy}"
        ) from None
    if everywhere and not settings.QUADREL_URL:
        logging.warning("Other machines are refused until QUADREL_URL gives the site's public address.")
    get_resolver().url_patterns  # noqa: B018 - loads the views now, so that the first visitor does not wait
    links.remember(f"http://{address}:{getattr(server, 'effective_port', port)}")
    threading.Thread(target=worker.supervise, daemon=True).start()
    return server
