"""A Solr core or SolrCloud collection. Only its search handler and /get are used."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from pooling.engines import queries
from pooling.engines.interface import ALL_IDS_LIMIT, EngineError, Found, Search, for_language
from pooling.engines.solr_http import Address, Connection
from pooling.errors import InputError, quote, some
from pooling.formats.objects import id_text
from pooling.formats.options import Options
from pooling.formats.record_fields import make_record
from pooling.formats.values import check_id
from pooling.records import Record

BATCH = 100
PAGE = 10_000
_OWN_PARAMETERS = {"q", "rows", "start", "fl", "wt", "cursorMark", "search_handler", "self"}


class Solr:
    def __init__(
        self,
        address: Address,
        parameters: Sequence[Sequence[str]] = (),
        mapping: Sequence[Sequence[str]] = (),
        raw: bool = False,
        timeout: float = 30,
    ) -> None:
        """`mapping` holds `(Quadrel's field, Solr's field)`. With `raw`, queries are in Solr's own syntax."""
        if taken := _OWN_PARAMETERS.intersection(key.rpartition(":")[2] for key, _ in parameters):
            raise InputError(f"Quadrel sets {some(sorted(taken))} itself. For the length of the lists, use --rows.")
        self.handler = address.handler.strip("/") or "select"
        if not re.fullmatch(r"\w[\w/-]*", self.handler):
            raise InputError(f"{quote(address.handler)} is not the name of a handler, such as select.")
        self.connection = Connection(address, timeout)
        self.parameters, self.raw = parameters, raw
        self.mapping = tuple((field, source) for field, source in mapping)
        self.id_field = dict(self.mapping).get("id", "id")

    def _parameters(self, search: Search) -> dict[str, Any]:
        query = search.query if self.raw else queries.solr_syntax(queries.parse(search.query))
        own = {"fl": self.id_field, "rows": search.rows, "wt": "json"}
        return {"q": query, "defType": "edismax", **for_language(self.parameters, search.language), **own}

    def request(self, search: Search) -> str:
        return f"{self.connection.address.url}/{self.handler}?{urlencode(self._parameters(search), doseq=True)}"

    def search(self, search: Search) -> Found:
        parameters = self._parameters(search)
        response = self.connection.ask(self.handler, parameters)["response"]
        records, hits = self._ids(response["docs"]), response.get("numFound")
        if not isinstance(hits, int) or len(records) < min(hits, search.rows):
            raise EngineError(
                f"Solr counts {hits} hits, but sent {len(records)} of the {search.rows} asked for. "
                "If its handler caps the rows, lower --rows."
            )
        if len(set(records)) < len(records):
            raise EngineError(f"Solr lists a record twice. Is {quote(self.id_field)} its unique key?")
        exact = hits if response.get("numFoundExact", True) else None
        if not search.all_ids:
            return Found(records[: search.rows], exact)
        everything = sorted(records) if exact == len(records) else self._all_ids(parameters, hits)
        if exact not in (None, len(everything)):
            raise EngineError(f"Solr counts {hits:,} hits, but listed {len(everything):,}. Is the index changing?")
        return Found(records[: search.rows], len(everything), everything)

    def _all_ids(self, parameters: dict[str, Any], hits: int) -> list[str]:
        # A cursor has to sort by id, which would reorder ties; so the ranked list is asked for apart.
        paging = {"sort": f"{self.id_field} asc", "rows": PAGE, "cursorMark": "*"}
        ids: set[str] = set()
        while max(hits, len(ids)) <= ALL_IDS_LIMIT:
            reply = self.connection.ask(self.handler, parameters | paging)
            before = len(ids)
            ids.update(self._ids(reply["response"]["docs"]))
            if len(ids) == before or "nextCursorMark" not in reply:
                return sorted(ids)
            paging["cursorMark"] = reply["nextCursorMark"]
        raise EngineError(f"It has more than {ALL_IDS_LIMIT:,} hits, the limit of --all-ids.")

    def _ids(self, documents: list[dict[str, Any]]) -> list[str]:
        if any(self.id_field not in document for document in documents):
            raise EngineError(
                f'Solr\'s documents have no field {quote(self.id_field)}. Name it in a --mapping: {{"id": "FIELD"}}.'
            )
        try:
            return [check_id(id_text(document[self.id_field]), "record") for document in documents]
        except InputError as error:
            raise EngineError(str(error)) from None

    def records(self, ids: Sequence[str], languages: Sequence[str]) -> Iterator[Record]:
        """Those of the records that Solr has."""
        options = Options(languages=tuple(languages), columns=self.mapping)
        remaining = iter(ids)
        while batch := list(islice(remaining, BATCH)):
            listed = ",".join(re.sub(r"[,\\{]", r"\\\g<0>", key) for key in batch)
            documents = self.connection.ask("get", {"q": "", "ids": listed})["response"]["docs"]
            for key, document in zip(self._ids(documents), documents, strict=True):
                stored = {name: value for name, value in document.items() if not re.fullmatch("_.*_", name)}
                try:
                    yield make_record(stored, options)
                except InputError as error:
                    raise EngineError(f"Record {quote(key)} from Solr: {error}") from None
