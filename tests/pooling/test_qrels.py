import statistics

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.qrels import merge
from pooling.shares import share_left

CANDIDATES = {
    "median": lambda own: {statistics.median_low(own), statistics.median_high(own)},
    "majority": statistics.multimode,
    "min": lambda own: {min(own)},
    "max": lambda own: {max(own)},
}


@pytest.mark.parametrize("rule", CANDIDATES)
@given(pairs=st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=5), min_size=1, max_size=5))
def test_the_earliest_slot_wins_among_the_grades_that_the_rule_allows(rule, pairs):
    rows = [("T", f"k{i}", grade, slot) for i, own in enumerate(pairs) for slot, grade in enumerate(own)]
    merged = merge(pd.DataFrame(rows[::-1], columns=["topic", "record", "grade", "precedence"]), rule)
    assert merged["grade"].tolist() == [next(grade for grade in own if grade in CANDIDATES[rule](own)) for own in pairs]
    assert merged["disputed"].tolist() == [len(set(own)) > 1 for own in pairs]


@pytest.mark.parametrize(
    ("readers", "remaining", "left"),
    [
        ([(0, 100), (0, 100)], 100, [50, 50]),
        ([(10, 100), (0, 100)], 90, [40, 50]),
        ([(70, 100), (0, 100)], 30, [0, 30]),
        ([(0, 10), (0, 100)], 100, [10, 90]),
        ([(100, 100)], 100, [0]),
    ],
)
def test_shares_even_out_the_totals_as_far_as_each_reader_can(readers, remaining, left):
    assert [share_left(reader, readers, remaining) for reader in readers] == left


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=5), st.integers(0, 50))
def test_shares_are_what_dealing_round_by_round_would_give(spans, remaining):
    readers = [(done, done + room) for done, room in spans]
    dealt = [0] * len(readers)
    for total in range(20):
        if sum(dealt) < remaining:
            dealt = [own + (done <= total < most) for own, (done, most) in zip(dealt, readers, strict=True)]
    assert [share_left(reader, readers, remaining) for reader in readers] == dealt
