"""Selection and estimates, on simulated runs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from pooling.budget import model
from pooling.budget.estimates import Belief, Estimate
from pooling.budget.replay import curve, rounds
from pooling.runs import ResultList, Run
from pooling.statistics.measures import parse_measure
from pooling.statistics.rankings import Rankings
from pooling.statistics.robustness import Standings

SCALE = [0, 1, 2]


def simulated(seed, topics=20, runs=6):
    """Each run sees the records' worth through more noise than the one before. Returns them, and the pool's grades."""
    random = np.random.default_rng(seed)
    worth = random.normal(size=(topics, 80))
    grades = np.digitize(worth + random.normal(0, 0.6, (topics, 1)) + random.normal(0, 0.4, worth.shape), [1, 1.8])
    made = [
        Run(
            f"r{run}",
            f"r{run}",
            "en",
            lists={
                f"T{t}": ResultList([f"k{i}" for i in np.argsort(-seen)[:40]])
                for t, seen in enumerate(worth + random.normal(0, 0.8 + run / 4, worth.shape))
            },
        )
        for run in range(runs)
    ]
    pool = sorted({(topic, key) for run in made for topic, found in run.lists.items() for key in found.records[:10]})
    return made, pd.DataFrame(
        [(t, key, grades[int(t[1:]), int(key[1:])]) for t, key in pool], columns=["topic", "record", "grade"]
    )


def prepared(seed, measure="P@10", **size):
    runs, qrels = simulated(seed, **size)
    rankings = Rankings(runs, qrels)
    return Standings(rankings, parse_measure(measure)), model.features(rankings, 10), qrels["grade"].to_numpy(float)


def test_the_posteriors_peak_is_scikit_learns_penalised_fit():
    _, features, grades = prepared(1, topics=5)
    posterior = model.Posterior(features, (grades > 0) * 1.0)
    shared, own = features.spread[0], posterior._precision**-0.5
    member = [np.isin(np.arange(len(grades)), pairs)[:, None] for pairs in features.by_topic]
    design = np.hstack([features.values * shared, *(features.values * own * inside for inside in member)])
    expected = (
        LogisticRegression(fit_intercept=False, tol=1e-9, max_iter=5000)
        .fit(design, grades > 0)
        .decision_function(design)
    )
    mean, variance = posterior.logits()
    assert mean == pytest.approx(expected, abs=0.01)
    curvature = design.T * (model.chance(mean) * model.chance(-mean)) @ design + np.eye(design.shape[1])
    assert variance == pytest.approx(np.einsum("ij,jk,ik->i", design, np.linalg.inv(curvature), design), rel=0.02)


@pytest.mark.parametrize("measure", ["P@10", "nDCG@10"])
def test_selection_and_estimate_cannot_see_a_hidden_grade(measure):
    standings, features, final = prepared(2, measure)
    *_, first = rounds(standings, features, final, SCALE, [40, 80, 120], 0)
    hidden = first.belief.open
    *_, second = rounds(standings, features, np.where(hidden, (final + 1) % 3, final), SCALE, [40, 80, 120], 0)
    assert (~hidden).sum() == 120 and (second.belief.open == hidden).all() and (second.draws == first.draws).all()
    # Whereas the grades that it was shown do steer it.
    *_, third = rounds(standings, features, np.where(hidden, final, 2 - final), SCALE, [40, 80, 120], 0)
    assert (third.belief.open != hidden).any()


@settings(max_examples=15)
@given(
    st.integers(0, 999),
    st.sampled_from(["P@10", "P(rel=2)@3", "nDCG@10", "nDCG_JK@5"]),
    st.sampled_from([0, 0.3, 0.9, 1]),
)
def test_no_grades_can_take_a_score_past_its_hard_bounds(seed, measure, share):
    standings, features, final = prepared(seed, measure, topics=2, runs=3)
    random = np.random.default_rng(seed)
    known = random.random(len(final)) < share
    estimate = Estimate(Belief(features, np.where(known, final, np.nan), SCALE), standings)
    least, most = estimate.bounds()
    for rest in [0, 2, *(random.choice(SCALE, len(final), p=random.dirichlet([0.3] * 3)) for _ in range(20))]:
        means = standings.means(np.where(known, final, rest))
        assert (least - 1e-9 <= means).all() and (means <= most + 1e-9).all()
    assert share < 1 or (least == pytest.approx(most) and estimate.mean == pytest.approx(most))


def test_a_third_of_the_pool_beats_random_order_and_the_intervals_hold():
    rows = []
    for seed in range(6):
        standings, features, final = prepared(seed)
        table = curve(standings, features, final, SCALE, judged := len(final) // 3, seed).set_index("judged")
        assert table.iloc[-1][["kendall_tau", "random_order", "rank_order"]].tolist() == pytest.approx([1, 1, 1])
        rows.append(table.loc[judged])
    mean = pd.DataFrame(rows).mean()
    assert mean["kendall_tau"] > max(0.85, mean["random_order"]) and mean["percent_in_interval"] >= 90


def test_good_model_labels_narrow_the_estimate_and_bad_ones_do_not_mislead_it():
    standings, plain, final = prepared(3)
    shown = np.where(np.random.default_rng(0).random(len(final)) < 0.3, final, np.nan)

    def width_and_error(features):
        estimate = Estimate(Belief(features, shown, SCALE), standings)
        return np.ptp(estimate.interval(), axis=0).mean(), np.abs(estimate.mean - standings.means(final)).mean()

    good, junk = (
        model.features(standings.rankings, 10, [own / 2])
        for own in (final, np.random.default_rng(1).permutation(final))
    )
    assert width_and_error(good)[0] < 0.8 * width_and_error(plain)[0]
    assert width_and_error(junk) == pytest.approx(width_and_error(plain), abs=0.02)
