import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.errors import InputError
from pooling.formats.judgments import qrels_text, read_judgments, read_mapping


@pytest.fixture
def read(write):
    def read(content, **options):
        rows = read_judgments(write("anna.qrels", content), **options)
        return rows[["topic", "record", "assessor", "grade"]].to_numpy().tolist()

    return read


@pytest.mark.parametrize(
    "content",
    [
        "# round one\n1 0 k1 2\n1 0.5 k2 0\n1 Q0 k3 -2\n1 0 k1 2\n",
        '"1","0","k1","2"\n"1","0","k2","0"\n"1","0","k3","-1"\n',
        "query-id\tcorpus-id\tscore\n1\tk1\t2\n1\tk2\t0\n1\tk3\t-1\n",
        "1\tk1\t2\n1\tk2\t0\n1\tk3\t-1\n",
        "Topic;Document;Judge;Relevance\n1;k1;anna;2,0\n1;k2;anna;0,0\n1;k3;anna;\n",
        "topic,record,label\n1,k1,Highly relevant\n1,k2,NOT_RELEVANT\n1,k3,\n",
    ],
)
def test_each_form_gives_the_same_grades_and_negative_is_unjudged(read, content):
    assert read(content) == [["1", "k1", "anna", 2], ["1", "k2", "anna", 0], ["1", "k3", "anna", None]]


def test_labels_and_other_scales_go_through_a_mapping(read):
    rows = read("topic,record,grade\n1,a,Sehr gut\n1,b,3\n1,c,?\n1,d,1\n", mapping=read_mapping("sehr gut=2, 3=0,?=-1"))
    assert [row[3] for row in rows] == [2, 0, None, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 0 k1 2\n1 0 k2 1.5\n", "line 2, column 'grade'.*'1.5'"),
        ("topic,record,grade\n1,k1,relevant\n", "'relevant' is not on"),
        ("1 0 k1 2\n1 0 k1 0\n", "as 2 on line 1 and as 0 on line 2"),
        ("1 0 k1\n1 0 k2 1\n", "line 1.*3 columns"),
        ("1 0 1\n1 0 2\n", "line 1.*3 columns"),
        ("1 0 k1 2\n1 0 my doc 1\n", "line 2.*5 columns"),
        ("1 Q0 k1 1 2.5 run\n", "line 1.*6 columns"),
        ("topic,record,assessor,grade\n1,k1,,2\n", "line 2.*--assessor"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


IDS = st.text("07e.-=NA'\",;é", min_size=1, max_size=4)


@given(grades=st.dictionaries(st.tuples(IDS, IDS), st.integers(0, 2), min_size=1, max_size=6))
def test_written_qrels_read_back(read, grades):
    table = pd.DataFrame([(*pair, grade) for pair, grade in grades.items()], columns=["topic", "record", "grade"])
    assert {(topic, record): grade for topic, record, _, grade in read(qrels_text(table))} == grades
