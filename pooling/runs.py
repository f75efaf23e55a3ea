"""The result lists of one system for one query set in one query language."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

ORIGINAL_QUERIES = "original"


class ResultList(NamedTuple):
    records: list[str]  # Best first. This order is final: nothing later looks at scores.
    hits: int | None = None  # How many the search found in all, where that is known.


@dataclass
class Run:
    name: str
    system: str
    language: str
    query_set: str = ORIGINAL_QUERIES
    source: str = ""  # The language that the queries were translated from.
    lists: dict[str, ResultList] = field(default_factory=dict)
    asked: Collection[str] | None = None  # The topics that its query set has a query for, where that is known.


def condition_name(system: str, query_set: str) -> str:
    """A condition is a system with one query set, over its query languages: the thing that is compared."""
    return system if query_set == ORIGINAL_QUERIES else f"{system} / {query_set}"
