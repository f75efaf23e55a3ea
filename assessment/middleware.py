"""Headers that every page carries."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRedirect

View = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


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
