"""Pooling: the union of the top of every result list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Generic, TypeVar

T = TypeVar("T")  # Whatever identifies a topic.

PAIRS_PER_HOUR = 50  # An expert's pace on abstracts in the CLuBS evaluation.


def judgments_in(hours: float) -> int:
    """0 for what is no number of hours."""
    return int(hours * PAIRS_PER_HOUR + 1e-9) if 0 < hours < 1e12 else 0


@dataclass
class Pool(Generic[T]):
    best_ranks: dict[T, dict[str, int]] = field(default_factory=dict)  # By topic, then record.
    hits: int = 0


def pool(lists: Iterable[tuple[T, Sequence[str]]], depth: int) -> Pool[T]:
    """Pool `(topic, record ids)` lists, from whichever systems and query languages."""
    result: Pool[T] = Pool()
    for topic, records in lists:
        best = result.best_ranks.setdefault(topic, {})
        top = records[:depth]
        result.hits += len(top)
        for rank, record in enumerate(top, 1):
            if best.get(record, depth + 1) > rank:
                best[record] = rank
    return result


def lot(*names: str) -> int:
    """A number below 2**30 that looks random but depends only on the names, not on the order of arrival."""
    return int.from_bytes(blake2b("\t".join(names).encode(), digest_size=4).digest()) >> 2
