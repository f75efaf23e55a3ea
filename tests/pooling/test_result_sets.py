"""Comparisons that need no judgments."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.runs import ResultList, Run
from pooling.statistics.result_sets import ResultSets
from tests.pooling.test_measures import run_of

LISTS = st.lists(st.sampled_from("abcdefgh"), unique=True, min_size=1)


@given(LISTS, LISTS)
def test_overlap_and_rbo_follow_their_definitions(a, b):
    short, long = sorted([a[:5], b[:5]], key=len)
    s, n, p = len(short), len(long), 0.9
    x = [len({*short[:d]} & {*long[:d]}) for d in range(n + 1)]
    seen = sum(x[d] / d * p**d for d in range(1, n + 1)) + sum(
        x[s] * (d - s) / (s * d) * p**d for d in range(s + 1, n + 1)
    )
    rbo = (1 - p) / p * seen + ((x[n] - x[s]) / n + x[s] / s) * p**n
    (row,) = ResultSets([run_of("a", T=" ".join(a)), run_of("b", T=" ".join(b))], 5).overlaps().to_dict("records")
    assert (row["rbo"], row["overlap"], row["only_a"]) == (pytest.approx(rbo), x[n] / n, len({*a[:5]} - {*b[:5]}))


def test_equal_lists_overlap_fully_an_empty_one_not_at_all_and_two_empty_ones_do_not_count():
    table = ResultSets([run_of("a", T1="x y", T2="x", T3=""), run_of("b", T1="x y", T2="", T3="")]).overlaps()
    assert list(table.iloc[0][["topics", "overlap", "rbo"]]) == pytest.approx([2, 0.5, 0.5])


@pytest.fixture
def youth_unemployment():
    """106, 126, 3 and 4 records, and 181 merged, as in the CLuBS evaluation."""
    spans = {"en": (0, 106), "de": (50, 176), "fr": (176, 179), "es": (177, 181)}
    ids = {(f"base.{code}", "T"): [f"k{i}" for i in range(*span)] for code, span in spans.items()}
    runs = [Run(name, "base", name[-2:], lists={"T": ResultList(own[:10], len(own))}) for (name, _), own in ids.items()]
    return ResultSets(runs), ids


def test_the_merged_list_needs_whole_sets_and_a_union_of_tops_never_stands_beside_hits(youth_unemployment):
    sets, ids = youth_unemployment
    whole, cut = sets.merged("base", ids), sets.merged("base")
    assert (list(whole["hits"]), set(whole["merged"])) == ([106, 126, 3, 4], {181})
    assert set(cut["union_of_top_10"]) == {25} and not {"hits", "merged"} & set(cut)


def test_a_language_far_behind_its_sisters_is_named(youth_unemployment):
    sets, _ = youth_unemployment
    assert sets.laggards()[["language", "found", "median_of_sisters"]].to_numpy().tolist() == [
        ["fr", 3, 106],
        ["es", 4, 106],
    ]
    assert list(sets.sizes()["hits"]) == [106, 126, 3, 4]


def test_the_length_of_a_cut_list_is_not_taken_for_its_hits():
    many = " ".join(f"k{i}" for i in range(100))
    sets = ResultSets(
        [run_of("en", "en", "s", T1=many, T2=many), run_of("de", "de", "s", T1="a b c")],
        asked={"T1": ["en", "de"], "T2": ["en", "de"]},
    )
    assert sets.sizes()["hits"].isna().all() and list(sets.sizes()["without_result"]) == [0, 1]
    assert list(sets.laggards()["topic"]) == ["T2"]
