"""The result lists of one system for one query set in one query language."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

ORIGINAL_QUERIES = "original"


class ResultList(NamedTuple):
    records: list[str]  # Best first. This order is final: nothing later looks at scores.
    hits: int | None = None  # How many the search found in all, where that is known.


class PackedLists(Mapping[str, ResultList]):
    """Each topic's ids as one text, with its hits. A list is made on demand, so that many runs fit in memory."""

    def __init__(self, packed: dict[str, tuple[str, int | None]], depth: int | None = None) -> None:
        self._packed, self._depth = packed, depth

    def __getitem__(self, topic: str) -> ResultList:
        text, hits = self._packed[topic]
        return ResultList(text.split(None, self._depth or -1)[: self._depth], hits)

    def __contains__(self, topic: object) -> bool:
        return topic in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


@dataclass
class Run:
    name: str
    system: str
    language: str
    query_set: str = ORIGINAL_QUERIES
    source: str = ""  # The language that the queries were translated from.
    lists: Mapping[str, ResultList] = field(default_factory=dict)
    asked: Collection[str] | None = None  # The topics that its query set has a query for, where that is known.


def condition_name(system: str, query_set: str) -> str:
    """A condition is a system with one query set, over its query languages: the thing that is compared."""
    return system if query_set == ORIGINAL_QUERIES else f"{system} / {query_set}"
