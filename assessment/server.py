"""The web server."""

import errno
import logging
import threading
from typing import Any

import waitress
from django.conf import settings

from assessment import links, worker
from assessment.reporter import Reporter
from assessment.workflows.jobs import UPLOAD_LIMIT
from pooling.errors import InputError

BODY_LIMIT = UPLOAD_LIMIT + 2**20


def listen(host: str, port: int) -> Any:
    """A server that holds its port already, so that what is printed next is true. Its `run` serves."""
    from assessment.lanes import Lanes, is_heavy  # Loads the views now, so that the first visitor does not wait.
    from assessment.wsgi import application

    reporter = Reporter()

    def either(environ: Any, start_response: Any) -> Any:
        heavy = is_heavy(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        return (reporter if heavy else application)(environ, start_response)

    if not 0 <= port <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    everywhere = host in ("0.0.0.0", "::")
    address = "127.0.0.1" if everywhere or host == "localhost" else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(address)
    try:
        server = waitress.create_server(
            either,
            _dispatcher=Lanes(),
            host="127.0.0.1" if host == "localhost" else host,
            port=port,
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
    links.remember(f"http://{address}:{getattr(server, 'effective_port', port)}")
    threading.Thread(target=worker.supervise, daemon=True).start()
    return server
