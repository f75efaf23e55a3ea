"""What a harvest needs of an engine."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple, Protocol

from pooling.errors import InputError

ALL_IDS_LIMIT = 1_000_000


class EngineError(InputError):
    """The engine gave no usable answer. This never stands for an empty list."""


class Search(NamedTuple):
    topic: str
    language: str
    query: str
    rows: int
    all_ids: bool = False
    source: str = ""  # The language that the query was translated from.


class Found(NamedTuple):
    records: list[str]  # Best first.
    hits: int | None  # None where the engine only estimated.
    all_ids: list[str] | None = None


class Engine(Protocol):
    def request(self, search: Search) -> str:
        """Exactly what `search` will ask, without secrets. On a frozen index, equal requests get equal answers."""

    def search(self, search: Search) -> Found: ...


def search_all(engine: Engine, searches: Sequence[Search], workers: int) -> Iterator[tuple[Search, Found]]:
    """Answers as they come. The first search goes alone, so that a mistake in the set-up costs one request."""

    def answer(search: Search) -> tuple[Search, Found]:
        try:
            return search, engine.search(search)
        except EngineError as error:
            raise EngineError(f"Topic {search.topic}, {search.language}: {error}") from None

    yield from map(answer, searches[:1])
    threads = ThreadPoolExecutor(workers)
    try:
        for future in as_completed([threads.submit(answer, search) for search in searches[1:]]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def for_language(parameters: Iterable[Sequence[str]], language: str) -> dict[str, list[str]]:
    """`{lang}` in a value becomes the query's language, and `de:KEY` replaces `KEY` for German queries."""
    general: dict[str, list[str]] = {}
    own: dict[str, list[str]] = {}
    for key, value in parameters:
        code, _, name = key.rpartition(":")
        if code in ("", language):
            (own if code else general).setdefault(name, []).append(value.replace("{lang}", language))
    return general | own
