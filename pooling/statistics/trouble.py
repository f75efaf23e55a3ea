"""Signs, early in a campaign, that something needs a lead's attention. These are rules of thumb, not tests."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from pooling.statistics.agreement import Comparison, cohen_kappa

ENOUGH = 20  # Grades or shared pairs, below which nothing is said.
FAR_FASTER = 3
KAPPA_GAP = 0.2
LOPSIDED = 0.05


class OutOfLine(NamedTuple):
    name: str
    pairs: int
    kappa: float
    rest: float  # The others' kappa among themselves.
    lean: float  # Mean steps above the others.
    other: str = ""  # With only two, one cannot tell which is off.


def far_faster(grades: pd.DataFrame) -> Iterator[tuple[str, float, float]]:
    """Each with their median `seconds`, and the median of the others' medians."""
    times = grades.astype({"seconds": float}).groupby("assessor")["seconds"]
    pace = times.median()[times.count() >= ENOUGH]
    for name, own in pace.items():
        if own * FAR_FASTER < (rest := pace.drop(name).median()):
            yield str(name), own, rest


def out_of_line(comparison: Comparison) -> Iterator[OutOfLine]:
    matrices = {(a, b): by_topic.sum(0) for a, b, by_topic in comparison.confusions()}
    empty = np.zeros((len(comparison.scale),) * 2)
    steps = np.arange(len(empty))
    named = set()
    for name in comparison.assessors:
        theirs = {
            b if a == name else a: matrix if a == name else matrix.T
            for (a, b), matrix in matrices.items()
            if name in (a, b)
        }
        own = sum(theirs.values(), empty)
        others = sum((matrix + matrix.T for two, matrix in matrices.items() if name not in two), empty)
        if own.sum() < ENOUGH:
            continue
        kappa, rest = float(cohen_kappa(own)), float(cohen_kappa(others))
        lean = float((own.sum(1) - own.sum(0)) @ steps / own.sum())
        found = OutOfLine(name, int(own.sum()), kappa, rest, lean)
        if len(theirs) == 1:
            (other,) = theirs
            if kappa < KAPPA_GAP and other not in named and sum(other in two for two in matrices) == 1:
                named.add(name)
                yield found._replace(other=other)
                continue
            if other in named:
                continue
        if others.sum() >= 2 * ENOUGH and kappa < rest - KAPPA_GAP:
            yield found


def lopsided_topics(grades: pd.DataFrame, threshold: int) -> tuple[list[str], list[str]]:
    """Topics with hardly anything relevant, and those with nearly everything."""
    relevant = grades["grade"] >= threshold
    by_pair = relevant.groupby([grades["topic"], grades["record"]], sort=False).mean().groupby("topic")
    share = by_pair.mean()[by_pair.size() >= ENOUGH]
    return list(share.index[share <= LOPSIDED]), list(share.index[share >= 1 - LOPSIDED])
