"""Paired tests and robustness, against SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from pooling.statistics.effectiveness import evaluate, rank_against, summary
from pooling.statistics.measures import parse_measure
from pooling.statistics.robustness import Standings, exposure, kendall_tau, leniency, robustness, without_unique_pairs
from pooling.statistics.significance import holm, significance
from tests.pooling.test_measures import qrels_of, run_of


def scores_of(languages=("en",), **conditions):
    rows = [
        (name, code, f"T{i}", value)
        for name, own in conditions.items()
        for code in languages
        for i, value in enumerate(own)
    ]
    return pd.DataFrame(rows, columns=["condition", "language", "topic", "value"]).assign(measure="AP")


@pytest.mark.parametrize(("topics", "seed"), [(6, 1), (9, 2), (30, 3), (50, 4), (80, 5)])
def test_the_tests_equal_scipys(topics, seed):
    random = np.random.default_rng(seed)
    a, b = random.integers(1, 11, topics), random.integers(0, 10, topics)
    row = significance(scores_of(a=a / 10, b=b / 10), baseline="b").iloc[0]
    flipped = stats.permutation_test([a - b], np.mean, permutation_type="samples", n_resamples=50_000, rng=random)
    assert row["p_t"] == pytest.approx(stats.ttest_rel(a, b).pvalue)
    assert row["p_wilcoxon"] == pytest.approx(stats.wilcoxon((a - b)[a != b]).pvalue)
    assert row["p_randomisation"] == pytest.approx(flipped.pvalue, abs=0.02 if topics > 13 else 1e-12)
    assert list(row[["wins", "ties", "losses"]]) == [sum(a > b), sum(a == b), sum(a < b)]
    interval = stats.bootstrap([(a - b) / 10], np.mean, method="percentile", rng=random).confidence_interval
    assert (row["low"], row["high"]) == pytest.approx(interval, abs=0.04)


@pytest.mark.parametrize("p", [[0.3], [0.01, 0.04, 0.03, 0.005], [0.02, 0.02, 0.9, 0.6, 0.021, 0, 1]])
def test_holm_equals_statsmodels(p):
    assert holm(np.array([*p, np.nan]))[:-1] == pytest.approx(multipletests(p, method="holm")[1])


def test_four_wordings_of_a_topic_are_one_observation():
    values = {"a": [0.9, 0.5, 0.7, 0.2, 0.6], "b": [0.5, 0.6, 0.4, 0.1, 0.3]}
    one, four = (significance(scores_of(codes, **values)).iloc[0] for codes in (["en"], ["en", "de", "fr", "es"]))
    assert (four["topics"], four["p_t"], four["verdict"]) == (5, pytest.approx(one["p_t"]), "not shown")


def test_conditions_meet_only_on_the_languages_that_they_share():
    scores = pd.concat(
        [scores_of(["en"], a=[0.5, 0.5], b=[0.4, 0.2]), scores_of(["de"], a=[0, 0]), scores_of(["fr"], c=[1, 1])]
    )
    (row,) = significance(scores).to_dict("records")
    assert (row["a"], row["b"], row["languages"], row["difference"]) == ("a", "b", "en", pytest.approx(0.2))


def test_no_verdict_comes_of_equal_systems_one_topic_or_a_constant_gap_on_three():
    assert list(
        significance(scores_of(a=[0.1, 0.7], b=[0.1, 0.7])).iloc[0][["p_t", "p_wilcoxon", "p_randomisation"]]
    ) == [1, 1, 1]
    for a, b in [([1], [0]), ([0.3, 0.4, 0.5], [0.1, 0.2, 0.3])]:
        row = significance(scores_of(a=a, b=b)).iloc[0]
        assert np.isnan(row["p_t"]) and row["verdict"] == "not shown"


def test_a_clear_winner_survives_the_correction_among_many_and_noise_does_not():
    noise = np.random.default_rng(0).random((20, 40)) / 2
    table = significance(scores_of(winner=noise[0] + 0.5, **{f"s{i}": own for i, own in enumerate(noise[1:])}))
    assert (
        set(table.loc[table["verdict"] != "not shown", "a"]) == {"winner"}
        and (table["verdict"] == "a is better").sum() == 19
    )


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=9))
def test_tau_equals_scipys(cells):
    a, b = np.array(cells).T / 10
    assert kendall_tau(a, b) == pytest.approx(stats.kendalltau(a, b).statistic, nan_ok=True)


@given(
    st.lists(
        st.tuples(*map(st.sampled_from, ["st", ["en", "de"], ["", "fr"], ["a", "x a", "x"], ["a", "x"]])),
        min_size=1,
        max_size=6,
    )
)
def test_standings_are_the_conditions_means(drawn):
    runs = [
        run_of(str(i), code, system, source=source, T1=one, **({"T2": two} if code == "en" else {}))
        for i, (system, code, source, one, two) in enumerate(drawn)
    ]
    qrels, asked = qrels_of(T1={"a": 1}, T2={"a": 1}), {"T1": ["en", "de"], "T2": ["en"]}
    rankings, grades = rank_against(runs, qrels, asked)
    standings = Standings(rankings, parse_measure("RR"))
    expected = summary(evaluate(runs, qrels, "RR", asked)).set_index("condition")["RR"].to_dict()
    assert dict(zip(standings.names, standings.means(grades), strict=True)) == pytest.approx(expected)


def test_a_system_is_left_out_with_all_its_runs():
    runs = [
        run_of("s.en", "en", "s", T="a b"),
        run_of("s.de", "de", "s", T="a b"),
        run_of("t", T="b c a"),
        run_of("late", T="a c"),
    ]
    rankings, grades = rank_against(runs, qrels_of(T={"a": 1, "b": 1, "c": 0}))
    table = without_unique_pairs(Standings(rankings, parse_measure("P@2")), grades, 2, ["s.en", "s.de", "t"]).set_index(
        "condition"
    )
    assert table[["unique_pairs", "unique_relevant", "score", "without"]].T.to_dict("list") == {
        "s": [1, 1, 1, 0.5],
        "t": [1, 0, 0.5, 0.5],
        "late": [0, 0, 0.5, 0.5],
    }


def test_robustness_from_dataframes():
    rows = [("T", key, name, int((key == "a") == (name != "cem"))) for key in "ab" for name in ("anna", "ben", "cem")]
    taus, reuse = robustness(
        [run_of("r", T="a"), run_of("s", T="b")],
        pd.DataFrame(rows, columns=["topic", "record", "assessor", "grade"]),
        "RR",
    )
    final = taus[taus["a"] == "Rule: median"].set_index("b")["tau"]
    assert (final["Assessor: anna"], final["Assessor: cem"], list(reuse["change"])) == (1, -1, [-1, 0])


def test_leniency_and_who_judged_the_top():
    rows = [
        ("T", "a", "anna", 2, "de"),
        ("T", "a", "ben", 0, "de"),
        ("T", "b", "anna", 1, "de"),
        ("T", "b", "ben", 1, "de"),
        ("T", "c", "fleur", 0, "fr"),
    ]
    grades = pd.DataFrame(rows, columns=["topic", "record", "assessor", "grade", "language"])
    assert leniency(grades).set_index("assessor")["leniency"].to_dict() == {"anna": 50, "ben": -50}
    rankings, _ = rank_against([run_of(T="a c b")], grades.drop_duplicates("record"))
    table = exposure(Standings(rankings, parse_measure("AP")), grades, 2)
    assert table[["assessor", "percent_of_top", "percent_relevant"]].to_numpy().tolist() == [
        ["anna", 25, 100],
        ["ben", 25, 0],
        ["fleur", 50, 0],
    ]
