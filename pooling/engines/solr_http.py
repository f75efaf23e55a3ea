"""Talking to Solr: its address, and the faults between here and there."""

import json
import threading
import time
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import pysolr
import requests

from pooling.engines.interface import EngineError
from pooling.errors import InputError, quote

PAUSES = (0.5, 1, 2, 4)  # Seconds before each further try.
REPLY_LIMIT = 256 * 2**20


class Address(NamedTuple):
    url: str
    handler: str = ""
    user: str = ""
    password: str = ""


def read_address(text: str) -> Address:
    """Also as copied from Solr's admin pages, with `/select` at the end, or with credentials inside."""
    # The text may hold a password, so no message repeats it.
    mistake = InputError("--url must look like http://host:8983/solr/CORE; give parameters with --param.")
    try:
        parts = urlsplit(text.strip())
        parts.port  # noqa: B018 - raises if it is no number
    except ValueError:
        raise mistake from None
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
        raise mistake
    path, handler = parts.path.rstrip("/"), ""
    if parts.fragment.startswith("/"):
        path += "/" + parts.fragment.split("/")[1]
    elif path.endswith("/select"):
        path, handler = path.removesuffix("/select"), "select"
    url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
    return Address(url, handler, unquote(parts.username or ""), unquote(parts.password or ""))


class _PassingError(EngineError):
    """Worth another try."""


class _Session(requests.Session):
    """Judges each reply before pysolr does, which would follow redirects and lose the status."""

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        options.update(allow_redirects=False, stream=True)
        try:
            reply = super().request(method, url, *args, **options)
            body = bytearray()
            for chunk in reply.iter_content(2**20):
                body += chunk
                if len(body) > REPLY_LIMIT:
                    raise EngineError(f"The reply is larger than the limit of {REPLY_LIMIT // 2**20} MB.")
            reply._content = bytes(body)
        except requests.Timeout:
            raise _PassingError(f"No answer within {options['timeout']:g} seconds.") from None
        except requests.exceptions.SSLError:
            raise EngineError("Its TLS certificate is not trusted. REQUESTS_CA_BUNDLE can name your own.") from None
        except requests.RequestException as error:
            raise _PassingError(f"The connection failed or was cut ({type(error).__name__}).") from None
        status = reply.status_code
        if status == 200:
            return reply
        if 300 <= status < 400:
            raise EngineError(f"It redirects (HTTP {status}), and redirects are not followed. Give the final address.")
        if status in (401, 403):
            raise EngineError(f"It refuses the credentials (HTTP {status}). Check --user and QUADREL_SOLR_PASSWORD.")
        try:
            cause = " ".join(str(reply.json()["error"]["msg"]).split())[:300]
        except (ValueError, LookupError, TypeError):
            cause = "Check the core's name and the handler." if status == 404 else reply.reason
        raise (_PassingError if status >= 500 or status in (408, 429) else EngineError)(f"HTTP {status}: {cause}")


class Connection:
    def __init__(self, address: Address, timeout: float) -> None:
        self.address, self.timeout = address, timeout
        self._threads = threading.local()

    def ask(self, handler: str, parameters: dict[str, Any]) -> dict[str, Any]:
        """A whole, complete reply with a list of documents; or else an EngineError."""
        try:
            for pause in PAUSES:
                try:
                    return self._ask(handler, parameters)
                except _PassingError:
                    time.sleep(pause)
            return self._ask(handler, parameters)
        except EngineError as error:
            tries = f" It was tried {len(PAUSES) + 1} times." if isinstance(error, _PassingError) else ""
            raise EngineError(f"Solr at {self.address.url}/{handler} failed. {error}{tries}") from None

    def _ask(self, handler: str, parameters: dict[str, Any]) -> dict[str, Any]:
        if not hasattr(self._threads, "client"):
            url, _, user, password = self.address
            auth = (user.encode(), password.encode()) if user else None
            self._threads.client = pysolr.Solr(url, timeout=self.timeout, auth=auth, session=_Session())
        try:
            reply = self._threads.client.search(search_handler=handler, **parameters).raw_response
        except json.JSONDecodeError as error:
            start = error.doc.lstrip()
            if start[:1] in ("", "{"):
                raise _PassingError("The reply was cut short.") from None
            raise EngineError(f"The reply is not Solr's JSON; it starts with {quote(start)}.") from None
        except (AttributeError, TypeError):
            reply = {}
        header, response = reply.get("responseHeader", {}), reply.get("response")
        if header.get("partialResults") or header.get("segmentTerminatedEarly"):
            raise _PassingError("It gave only partial results, as when a shard is down or timeAllowed ran out.")
        documents = response.get("docs") if isinstance(response, dict) else None
        if not isinstance(documents, list) or not all(isinstance(document, dict) for document in documents):
            raise EngineError("The reply has no list of documents. Is this a search handler, without grouping?")
        return dict(reply)
