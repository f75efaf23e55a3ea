"""What holds for every request."""

import logging
import shutil
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRedirect

from assessment.models import sql

View = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
ROOM_NEEDED = 2**20  # Bytes.
log = logging.getLogger(__name__)


def protect_pages(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 302 and request.headers.get("HX-Request"):
            # A part of a page that refreshes itself would otherwise be filled with the sign-in form.
            response = HttpResponseClientRedirect(response["Location"])
        response["Content-Security-Policy"] = POLICY
        # A page from the cache would show old grades, or the last person's on a shared computer.
        response["Cache-Control"] = "no-store"
        return response

    return middleware


class Availability:
    """Answers `/health/`, and turns a database that is away or full into status 503, which browsers retry.

    It comes before the check of the host's name, since a load balancer asks by number.
    """

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.rstrip("/") != "/health":
            return self.get_response(request)
        try:
            sql.rows("SELECT 1 FROM assessment_campaign LIMIT 1")
        except (OperationalError, InterfaceError) as error:
            return self._unavailable(error)
        # A full disk can still be read. PostgreSQL's cannot be seen from here.
        if connection.vendor == "sqlite" and shutil.disk_usage(settings.QUADREL_HOME).free < ROOM_NEEDED:
            return self._unavailable(OperationalError("the disk is full"))
        return HttpResponse("ok\n", "text/plain", headers={"Cache-Control": "no-store"})

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return self._unavailable(error) if isinstance(error, OperationalError | InterfaceError) else None

    def _unavailable(self, error: Exception) -> HttpResponse:
        log.error("The database cannot be used: %s", " ".join(str(error).split()))
        connection.close()
        text = gettext("Quadrel cannot reach its database just now. Nothing that was saved is lost. Try again soon.")
        return HttpResponse(text + "\n", "text/plain; charset=utf-8", status=503, headers={"Retry-After": "5"})
