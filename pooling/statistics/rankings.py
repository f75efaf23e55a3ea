"""Runs reduced to what scoring needs: the ranks at which they placed the graded pairs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat

import numpy as np
import pandas as pd

from pooling.runs import Run

LABELS = ["run", "system", "query_set", "language", "source"]
_LISTS_AT_ONCE = 1000
# The languages in which each topic has a query. Without it, every run is taken to have been asked every topic.
Asked = Mapping[str, Collection[str]] | None


def was_asked(run: Run, topic: str, asked: Asked) -> bool:
    if run.asked is not None:
        return topic in run.lists or topic in run.asked
    return topic in run.lists or asked is None or (run.source or run.language) in asked.get(topic, ())


def labels_of(run: Run) -> tuple[str, ...]:
    return run.name, run.system, run.query_set, run.language, run.source


def _groups(runs: Iterable[Run]) -> Iterator[list[Run]]:
    group: list[Run] = []
    for run in runs:
        group.append(run)
        if sum(len(own.lists) + 1 for own in group) >= _LISTS_AT_ONCE:
            yield group
            group = []
    yield group


def _ranks_and_pairs(records: list[str], numbers: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    found = np.fromiter(map(numbers.get, records, repeat(-1)), np.int32, len(records))
    positions = np.flatnonzero(found >= 0)
    return positions + 1, found[positions]


class Rankings:
    """The runs are read once, a few at a time, and can then be scored under any grades for the same `pairs`.

    A cell is a run and a topic. `cell`, `rank` and `pair` describe one placement each, by cell and then by rank.
    """

    def __init__(self, runs: Iterable[Run], pairs: pd.DataFrame, asked: Asked = None) -> None:
        self.pairs = pd.MultiIndex.from_frame(pairs[["topic", "record"]])
        numbers: dict[str, dict[str, int]] = {}
        for number, (topic, record) in enumerate(zip(pairs["topic"].tolist(), pairs["record"].tolist(), strict=True)):
            numbers.setdefault(topic, {})[record] = number
        heads: list[Run] = []
        placed = []
        lengths: list[dict[str, int]] = []
        for group in _groups(runs):
            first = len(heads)
            heads += [replace(run, lists={}) for run in group]
            lengths += [dict.fromkeys(run.lists, 0) for run in group]
            # Topic by topic, its ids stay in the processor's cache, and looking them up is three times as fast.
            for topic in {topic for run in group for topic in run.lists}:
                for position, run in enumerate(group, first):
                    if topic in run.lists:
                        records = run.lists[topic].records
                        lengths[position][topic] = len(records)
                        if own := numbers.get(topic):
                            placed.append((position, topic, *_ranks_and_pairs(records, own)))

        searched = dict.fromkeys(topic for own in lengths for topic in own)
        known = dict.fromkeys([*(asked or ()), *numbers, *searched])
        # Nothing could be judged for these, but finding nothing is a result.
        self.barren = [t for t in searched if t not in numbers and not any(own.get(t) for own in lengths)]
        self.topics = [topic for topic in known if topic in numbers or topic in self.barren]
        column = {topic: number for number, topic in enumerate(self.topics)}
        self.left_out = [topic for topic in known if topic not in column]

        self.runs = pd.DataFrame(map(labels_of, heads), columns=LABELS, dtype=object)
        self.shape = (len(heads), len(self.topics))
        self.length = np.array([[own.get(t, 0) for t in self.topics] for own in lengths], int).reshape(self.shape)
        self.present = np.array(
            [
                [t in own or was_asked(run, t, asked) for t in self.topics]
                for run, own in zip(heads, lengths, strict=True)
            ],
            bool,
        ).reshape(self.shape)
        self.topic_of_pair = pd.Index(self.topics, dtype=object).get_indexer(pd.Index(pairs["topic"], dtype=object))
        placed.sort(key=lambda own: (own[0], column[own[1]]))
        cells = np.array([run * len(column) + column[topic] for run, topic, _, _ in placed], int)
        self.cell = np.repeat(cells, [len(own[2]) for own in placed])
        self.rank, self.pair = (np.concatenate([np.zeros(0, int), *(own[part] for own in placed)]) for part in (2, 3))
        self._within: dict[float, np.ndarray] = {}

    def down_to(self, rank: float) -> np.ndarray:
        """The placements' numbers. They are kept, since an estimate scores the same runs hundreds of times."""
        if rank not in self._within:
            self._within[rank] = np.flatnonzero(self.rank <= rank)
        return self._within[rank]

    @property
    def run(self) -> np.ndarray:
        """Of each placement."""
        return np.asarray(self.cell // max(self.shape[1], 1))

    def grades(self, qrels: pd.DataFrame) -> np.ndarray:
        """One per pair, and NaN where `qrels` has none."""
        places = self.pairs.get_indexer(pd.MultiIndex.from_frame(qrels[["topic", "record"]]))
        grades = np.full(len(self.pairs), np.nan)
        grades[places[places >= 0]] = qrels["grade"].to_numpy(float)[places >= 0]
        return grades
