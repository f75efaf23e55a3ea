"""Sending a file."""

import mimetypes
from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def attachment(name: str, chunks: Iterable[str | bytes]) -> StreamingHttpResponse:
    kind = mimetypes.guess_type(name)[0] or "text/plain"
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(
        chunks, content_type=kind + "; charset=utf-8" * kind.startswith("text/"), headers=headers
    )
