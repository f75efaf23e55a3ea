"""Dividing one language's open work among those who read it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple


class Reader(NamedTuple):
    done: int
    most: int  # Nobody judges a pair twice, so each has a ceiling.


def share_left(reader: Reader, readers: Sequence[Reader], remaining: int) -> int:
    """What is left for one of the `readers` if all are to end with the same total, as far as they can."""

    def work_at(level: int) -> int:
        return sum(max(0, min(level, most) - done) for done, most in readers)

    if len(readers) == 1:
        return min(remaining, reader.most - reader.done)
    ceiling = max(most for _, most in readers)
    level = bisect_left(range(ceiling), remaining, key=work_at)
    return max(0, min(level, reader.most) - reader.done)
