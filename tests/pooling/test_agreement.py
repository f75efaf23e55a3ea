import math

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from pooling.statistics.agreement import Comparison, agreement, band


def grades_of(**given):
    """Each assessor's grades for the same records; None where they gave none."""
    rows = [
        (f"T{i % 5}", f"k{i}", name, grade)
        for name, own in given.items()
        for i, grade in enumerate(own)
        if grade is not None
    ]
    return pd.DataFrame(rows, columns=["topic", "record", "assessor", "grade"])


def values(table, a="a"):
    return {(row.scale, row.statistic): row.value for row in table.itertuples() if row.a == a}


@pytest.mark.parametrize(
    ("matrix", "published"),
    [
        ([[43, 11, 0], [7, 13, 1], [2, 10, 13]], [0.494, 0.488, 0.594, 0.586]),
        ([[44, 5, 3], [4, 25, 3], [2, 4, 10]], [0.653, 0.653, 0.554, 0.554]),
    ],
)
def test_the_published_clubs_tables(matrix, published):
    cells = [(2 - row, 2 - column) for (row, column), number in np.ndenumerate(matrix) for _ in range(number)]
    found = values(agreement(grades_of(a=[a for a, _ in cells], b=[b for _, b in cells])))
    figures = [found[scale, name] for scale in ("graded", "binary") for name in ("cohen_kappa", "scott_pi")]
    assert figures == pytest.approx(published, abs=5e-4)


def test_alpha_with_missing_cells_is_that_of_krippendorffs_worked_example():
    # "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units.
    observers = {"a": "123321412...", "b": "1233224125.3", "c": ".3332342251.", "d": "12332441251."}
    given = {name: [None if mark == "." else int(mark) for mark in marks] for name, marks in observers.items()}
    found = values(agreement(grades_of(**given), scale=range(1, 6), threshold=3), a="all")
    assert [found["graded", "alpha_nominal"], found["graded", "alpha_ordinal"]] == pytest.approx(
        [0.743, 0.815], abs=5e-4
    )


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 3])] * 2), min_size=2, max_size=30))
def test_kappa_equals_scikit_learns(cells):
    a, b = zip(*cells, strict=True)
    assume(len({*a, *b}) > 1)
    found = values(agreement(grades_of(a=a, b=b), scale=[0, 1, 3]))
    for name, weights in [("cohen_kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")]:
        assert found["graded", name] == pytest.approx(
            cohen_kappa_score(a, b, labels=[0, 1, 3], weights=weights), abs=1e-9
        )


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 3])] * 3), min_size=2, max_size=30))
def test_fleiss_kappa_equals_statsmodels(cells):
    assume(len({grade for cell in cells for grade in cell}) > 1)
    found = values(agreement(grades_of(**dict(zip("abc", zip(*cells, strict=True), strict=True))), [0, 1, 3]), a="all")
    assert found["graded", "fleiss_kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(cells)[0]), abs=1e-9)


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 3, None])] * 4), min_size=2, max_size=30))
def test_alpha_with_missing_cells_equals_krippendorffs(cells):
    assume(len({grade for cell in cells if cell.count(None) < 3 for grade in cell} - {None}) > 1)
    found = values(agreement(grades_of(**dict(zip("abcd", zip(*cells, strict=True), strict=True))), [0, 1, 3]), a="all")
    for level in ("nominal", "ordinal"):
        expected = krippendorff.alpha(np.array(cells, float).T, value_domain=[0, 1, 3], level_of_measurement=level)
        assert found["graded", f"alpha_{level}"] == pytest.approx(expected, abs=1e-9)


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2])] * 3), min_size=2, max_size=20))
def test_one_against_the_rest_is_kappa_on_all_their_meetings(cells):
    a, b, c = zip(*cells, strict=True)
    assume(len({*a, *b, *c}) > 1)
    found = values(Comparison(grades_of(a=a, b=b, c=c), [0, 1, 2]).rest_table(), a="b")
    assert found["graded", "cohen_kappa"] == pytest.approx(cohen_kappa_score(b + b, a + c, labels=[0, 1, 2]), abs=1e-9)


def test_intervals_resample_topics_not_pairs():
    # Perfect agreement on four topics and none on the fifth: a third of all resamples miss that one.
    a = [i // 5 % 2 for i in range(500)]
    b = [1 - grade if i % 5 == 0 else grade for i, grade in enumerate(a)]
    row = agreement(grades_of(a=a, b=b)).iloc[0]
    assert (row["value"], row["high"], row["n"]) == (pytest.approx(0.6), 1, 500) and row["low"] < 0.3


@pytest.mark.parametrize(
    ("value", "word"),
    [
        (-0.1, "poor"),
        (0.2, "slight"),
        (0.21, "fair"),
        (0.6, "moderate"),
        (0.8, "substantial"),
        (0.81, "almost perfect"),
        (math.nan, "undefined"),
    ],
)
def test_landis_and_koch_bands(value, word):
    assert band(value) == word
