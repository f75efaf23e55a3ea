import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.errors import InputError
from pooling.formats.options import Options
from pooling.formats.output import render
from pooling.formats.runs import read_pool, read_runs, run_table, trec_lines
from pooling.pools import pool
from pooling.runs import ResultList, Run

GERMAN = Options(language="de")


@pytest.fixture
def lists(write):
    def lists(content):
        (run,) = read_runs(write("run", content), GERMAN)
        return {topic: found.records for topic, found in run.lists.items()}

    return lists


def test_ties_fall_by_descending_id_and_the_rank_column_is_ignored(lists):
    found = lists("T1 Q0 k1 1 5 t\nT1 Q0 k2 2 5 t\nT1 Q0 k3 3 5 t\n")
    assert found == {"T1": ["k3", "k2", "k1"]}
    assert pool(found.items(), 2).best_ranks == {"T1": {"k3": 1, "k2": 2}}


@pytest.mark.parametrize(
    ("high", "low"), [("12.00000002", "12.00000001"), ("0.30000000000000004", "0.3"), ("-1e-3", "-2")]
)
def test_scores_are_compared_as_doubles(lists, high, low):
    assert lists(f"T1 Q0 k2 1 {low} t\nT1 Q0 k1 2 {high} t\n") == {"T1": ["k1", "k2"]}


@pytest.mark.parametrize(
    "content",
    [
        "007 Q0 rec#4 1 2.5 t\n7 Q0 1e5 1 1 t\n007 Q0 NA 2 1.5 t\n",
        gzip.compress(b"# made today\r\n007\tQ0\trec#4\t0\t  2.5\tt junk\r\n\r\n 007 0 NA 0 1.5 t \r\n7 Q0 1e5 0 1 t"),
        "007 Q0 NA 1 1,5\n007 Q0 rec#4 2 2,5\n7 Q0 1e5 1 1\n",
        "Query ID;DocNo;Score\n007;NA;1,5\n007;rec#4;2,5\n7;1e5;1\n",
        "007;Q0;NA;1;1,5;t\n007;Q0;rec#4;2;2,5;t\n7;Q0;1e5;1;1;t\n",
        "qid,docid,rank\n007,NA,10\n007,rec#4,9\n7,1e5,1\n",
        '{"qid": "007", "docid": "rec#4", "rank": 1}\n{"qid": "007", "docid": "NA", "rank": 2}\n{"qid": 7, "docid": "1e5", "rank": 1}',
    ],
)
def test_each_form_gives_the_same_lists_with_ids_untouched(lists, content):
    assert lists(content) == {"007": ["rec#4", "NA"], "7": ["1e5"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("T1 Q0 k1 1 3 t\nT1 Q0 k2 2 2 t\nT1 Q0 k1 3 1 t\n", "'k1' twice, on line 1 and line 3"),
        ("T1 Q0 k1 1 3 t\nT1 Q0 k2 2 t\n", "line 2.*5 columns"),
        ("T1 Q0 k1 1 3 0\n\nT1 Q0 k2 2 0\n", "line 3.*5 columns"),
        ("T1 Q0 k1 1 0\nT1 Q0 k2 2 1 0\n", "line 1.*5 columns"),
        ("T1 Q0 k1 1\nT1 Q0 k2 2\n", "line 1.*4 columns"),
        ("T1 Q0 k1 1 3 t\nT1 Q0 k2 2 NaN t\n", "line 2, column 'score'"),
        ("T1 Q0 my doc 1 3 t\n", "line 1, column 'rank'"),
        ("topic,record,rank\nT1,k1,1\nT1,k2,1\n", "rank '1' twice"),
        ("topic,record,rank\nT1,k1,1\nT1,,2\n", "line 3.*record id is missing"),
        ("topic;record;score\nT1;k1;1,234\nT1;k2;999.5\n", "line 2.*thousands"),
        ("topic,record\nT1,k1\n", "--column rank="),
        ("T1\tk1\t1\n", "No header"),
    ],
)
def test_a_broken_run_is_refused_with_its_line(lists, content, message):
    with pytest.raises(InputError, match=message):
        lists(content)


def test_a_table_can_hold_several_runs_with_hits_and_empty_searches(write):
    text = "system;query language;topic;record;rank;num_found\nbase;ger;T1;k1;1;1.234\nbase;fre;T1;;;0\n"
    assert read_runs(write("r", text)) == [
        Run("base.de", "base", "de", lists={"T1": ResultList(["k1"], 1234)}),
        Run("base.fr", "base", "fr", lists={"T1": ResultList([], 0)}),
    ]


@pytest.mark.parametrize(
    "content", ["T1 k1\nT1 k2\n", "T1,k1\nT1,k2\n", "docno\tqid\nk1\tT1\nk2\tT1\n", "T1 0 k1 -1\nT1 0 k2 -1\n"]
)
def test_a_ready_made_pool_in_each_form(write, content):
    assert read_pool(write("p", content)).to_numpy().tolist() == [["T1", "k1"], ["T1", "k2"]]


IDS = st.text("07e.-=#NA'\",;é", min_size=1, max_size=4)
LISTS = st.dictionaries(
    IDS.filter(lambda key: key[0] != "#"), st.lists(IDS, min_size=1, max_size=5, unique=True), min_size=1, max_size=3
)


@given(found=LISTS)
def test_a_written_run_reads_back(write, found):
    run = Run("r", "r", "de", lists={topic: ResultList(records) for topic, records in found.items()})
    assert read_runs(write("r.run", "".join(trec_lines(run))), GERMAN) == [run]
    run.lists["empty"], run.source = ResultList([], 0), "fr"
    assert read_runs(write("other.csv", render(run_table([run]), "csv"))) == [run]


@given(scores=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_the_order_is_by_score_then_id_both_descending(lists, scores):
    hits = [(score, f"k{i}") for i, score in enumerate(scores)]
    text = "".join(f"T1 Q0 {key} 0 {score!r} t\n" for score, key in hits)
    assert lists(text) == {"T1": [key for _, key in sorted(hits, reverse=True)]}


def test_a_column_of_the_records_languages_does_not_split_the_run(lists, write):
    text = "topic,rank,doc_id,language\nT1,1,k1,de\nT1,2,k2,en\nT1,3,k3,de\n"
    assert lists(text) == {"T1": ["k1", "k2", "k3"]}
    with pytest.raises(InputError, match="queries or of the records"):
        read_runs(write("r", text))
    assert len(read_runs(write("r", text.replace("2,k2", "1,k2")))) == 2


def test_docno_is_the_record_and_a_row_number_is_not(lists):
    assert lists("qid,docid,docno,rank\nT1,17,k1,0\n") == lists("topic,id,rank\nT1,k1,1\n") == {"T1": ["k1"]}
    with pytest.raises(InputError, match=r"'accession'.*--column record="):
        lists("id,topic,accession,rank\n1,T1,k1,1\n")
