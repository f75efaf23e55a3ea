"""Measures, against published values and against trec_eval."""

import random

import ir_measures
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.errors import InputError
from pooling.runs import PackedLists, ResultList, Run
from pooling.statistics.effectiveness import clir_ratios, evaluate, summary
from pooling.statistics.measures import parse_measures


def run_of(name="r", language="en", system=None, query_set="original", source="", **lists):
    found = {topic: ResultList(ids.split()) for topic, ids in lists.items()}
    return Run(name, system or name, language, query_set, source, found)


def qrels_of(**topics):
    rows = [(topic, record, grade) for topic, grades in topics.items() for record, grade in grades.items()]
    return pd.DataFrame(rows, columns=["topic", "record", "grade"])


def means(runs, qrels, measures, **more):
    return evaluate(runs, qrels, measures, **more).groupby("measure")["value"].mean().to_dict()


@pytest.mark.parametrize(
    ("grades", "capped", "jk", "ndcg"), [("2121222012", 0.9, 0.7638, 0.7806), ("2210212202", 0.8, 0.7480, 0.7447)]
)
def test_the_published_clubs_example(grades, capped, jk, ndcg):
    qrels = {f"g{grade}-{i}": grade for grade, size in [(2, 15), (1, 50), (0, 10)] for i in range(size)}
    run = run_of(T=" ".join(f"g{grade}-{i}" for i, grade in enumerate(grades)))
    expected = dict.fromkeys(["P@10", "CappedRprec@10", "CappedR@10"], capped) | {"nDCG_JK@10": jk, "nDCG@10": ndcg}
    assert means([run], qrels_of(T=qrels), expected) == pytest.approx(expected | {"Judged@10": 1}, abs=5e-5)


def test_the_capped_measures_differ_where_few_records_are_relevant():
    found = means(
        [run_of(T="a x b")],
        qrels_of(T={"a": 2, "b": 1}),
        "CappedRprec@10 CappedR@10 CappedR(rel=2)@10 CappedR(rel=3)@10",
    )
    assert found == pytest.approx(
        {"CappedRprec@10": 0.5, "CappedR@10": 1, "CappedR(rel=2)@10": 1, "CappedR(rel=3)@10": 0, "Judged@10": 2 / 3}
    )


IDS = st.sampled_from("abcdefghijkl")
TOPICS = st.sampled_from(["T1", "007", "7"])
STANDARD = "P@1 P@5 P(rel=2)@3 R@4 AP AP@3 AP(rel=2) RR RR@2 Rprec Rprec(rel=2) Success@2 nDCG nDCG@3 Judged@10 Judged@2 Bpref SetF infAP P(judged_only=True)@2"


@given(
    st.lists(st.dictionaries(TOPICS, st.lists(IDS, min_size=1, unique=True), min_size=1), min_size=1, max_size=3),
    st.dictionaries(TOPICS, st.dictionaries(IDS, st.sampled_from([0, 1, 3]), min_size=1), min_size=1),
)
def test_standard_measures_equal_ir_measures(runs, qrels):
    own = [run_of(str(i), **{topic: " ".join(ids) for topic, ids in lists.items()}) for i, lists in enumerate(runs)]
    found = evaluate(own, qrels_of(**qrels), STANDARD).set_index(["run", "measure", "topic"])["value"].to_dict()
    expected = {
        (str(i), name, metric.query_id): metric.value
        for i, lists in enumerate(runs)
        for name in STANDARD.split()
        for metric in ir_measures.iter_calc(
            [ir_measures.parse_measure(name)],
            qrels,
            {t: {key: 99.0 - rank for rank, key in enumerate(ids)} for t, ids in lists.items()},
        )
    }
    assert found == pytest.approx(expected)


def test_many_packed_runs_score_as_each_does_alone():
    chance, topics, records = random.Random(1), [f"T{i}" for i in range(40)], [f"r{i}" for i in range(12)]
    qrels = qrels_of(**{topic: {own: chance.randrange(3) for own in records[:8]} for topic in topics})
    texts = [{topic: " ".join(chance.sample(records, 7)) for topic in chance.sample(topics, 35)} for _ in range(60)]
    packed = [
        Run(f"r{i}", f"r{i}", "en", lists=PackedLists({topic: (text, None) for topic, text in own.items()}))
        for i, own in enumerate(texts)
    ]
    alone = pd.concat(evaluate([run_of(f"r{i}", **own)], qrels, ["AP"]) for i, own in enumerate(texts))
    together, keys = evaluate(packed, qrels, ["AP"]), ["run", "measure", "topic"]
    assert together.set_index(keys)["value"].to_dict() == alone.set_index(keys)["value"].to_dict()


def test_a_dataframe_of_hits_is_ordered_as_a_file_is():
    hits = pd.DataFrame({"qid": 1, "docno": ["k1", "k2", "k3"], "score": 1.0})
    assert means(hits, qrels_of(**{"1": {"k1": 1}}), "RR")["RR"] == pytest.approx(1 / 3)
    with pytest.raises(InputError, match="twice, on line 1 and line 4"):
        evaluate(pd.concat([hits, hits]), qrels_of(T={"k1": 1}))
    with pytest.raises(InputError, match="several grades"):
        evaluate(hits, pd.concat([qrels_of(T={"k1": 1})] * 2))


def test_measures_are_read_as_people_type_them():
    typed = "ndcg@10, NDCG_cut_10 map P.5 p @ 20;MRR AP( rel = 2 ) cappedr@10 CVG@10 ndcg_jk@5"
    names = ["nDCG@10", "AP", "P@5", "P@20", "RR", "AP(rel=2)", "CappedR@10", "Judged@10", "nDCG_JK@5"]
    assert [measure.name for measure in parse_measures(typed)] == names


@pytest.mark.parametrize(
    "text",
    [
        "P",
        "P@0",
        "P@-1",
        "P@1.5",
        "P@9999999999999",
        "AP(rel=0)",
        "Foo@3",
        "P(x=1)@3",
        "__import__('os')",
        "nDCG_JK(gains={1:3})@3",
        "P@\0",
        "@",
        "alpha_nDCG@10",
    ],
)
def test_a_wrong_measure_is_named(text):
    with pytest.raises(InputError):
        evaluate([run_of(T="a")], qrels_of(T={"a": 1}), text)


def test_a_topic_without_a_query_in_the_runs_language_is_missing_and_one_with_a_query_scores_0():
    qrels, asked = qrels_of(T1={"a": 1}, T2={"a": 1}), {"T1": ["en", "de"], "T2": ["en"]}
    runs = [
        run_of("en", "en", T1="a"),
        run_of("de", "de", T1="a"),
        run_of("de-en", "en", query_set="mt", source="de", T1="a"),
    ]
    assert summary(evaluate(runs, qrels, "AP", asked), ["run"]).set_index("run")["AP"].to_dict() == {
        "en": 0.5,
        "de": 1,
        "de-en": 1,
    }


def test_a_condition_is_averaged_over_languages_first_and_never_across_query_sets():
    qrels, asked = qrels_of(T1={"a": 1}, T2={"a": 1}), {"T1": ["en", "de"], "T2": ["en"]}
    runs = [
        run_of("1", "en", "s", T1="a", T2="a"),
        run_of("2", "de", "s", T1="x"),
        run_of("3", "en", "s", "mt", T1="x"),
    ]
    # T1 is (1 + 0) / 2 and T2 is 1. The mean of the three searches would be 2/3, and that of the two runs 1/2.
    assert summary(evaluate(runs, qrels, "AP", asked)).set_index("condition")["AP"].to_dict() == {
        "s": 0.75,
        "s / mt": 0,
    }


def test_the_clir_ratio_takes_the_baseline_in_the_runs_language_or_else_as_a_whole():
    runs = [run_of("b.en", "en", "b", T="a"), run_of("b.de", "de", "b", T="x a")]
    runs += [run_of(f"s.{code}", code, "s", T="x y z a") for code in ("en", "de", "fr")]
    scores = evaluate(runs, qrels_of(T={"a": 1}), "RR")
    assert list(clir_ratios(scores, "b")["ratio"]) == pytest.approx([0.25, 0.5, 1 / 3])
    assert list(clir_ratios(scores, "b.en")["ratio"]) == pytest.approx([0.5, 0.25, 0.25, 0.25])
