import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assessment.settings")
_django = get_wsgi_application()


def application(environ: Any, start_response: Any) -> Any:
    # The public address says whether TLS is in use, so no header of a proxy has to be trusted.
    environ["wsgi.url_scheme"] = settings.QUADREL_URL.partition(":")[0] or "http"
    return _django(environ, start_response)
