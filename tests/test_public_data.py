"""Published files import whole, and give the published figures. Each count is taken without Quadrel's readers."""

import csv
import gzip
import io
import json
import re

import pytest
from django.core.management import CommandError

from assessment.models import Judgment, Record, ResultList, Topic


def text_of(path):
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode("utf-8-sig")


def lines(text):
    return sum(bool(line.strip()) and not line.startswith("#") for line in text.split("\n"))


def matches(pattern):
    return lambda text: len(re.findall(pattern, text, re.MULTILINE))


def distinct_ids(text):
    return len({item.get("id") or item["_id"] for item in map(json.loads, filter(None, text.split("\n")))})


TOPIC_FILES = {
    "clubs/topics.csv": lambda text: lines(text) - 1,
    "*/*topics.tsv": lines,
    "topics/*clef06*": lines,
    "topics/hc4-dev.jsonl": lines,
    "beir/queries.jsonl": lines,
    "topics/*.xml": matches("<topic[ >]"),
    "topics/topics.[fr]*.txt": matches("<num>"),
    "ehealth2015/topics/*": matches("<num>"),
}
RECORD_FILES = {
    "records/*.jsonl": distinct_ids,
    "cystic-fibrosis/records.jsonl": distinct_ids,
    "beir/corpus.jsonl": distinct_ids,
    "records/*.ris": matches("^(TY  -|PMID-)"),
    "records/pubmed*.xml": matches("<PubmedArticle>"),
    "records/cranfield*": matches("<docno>"),
    "records/*.bib": matches("^@"),
    "records/zotero.csv": lambda text: len(list(csv.DictReader(io.StringIO(text)))),
    "records/solr-response.json": matches('"id":'),
}
FAULTY = {
    "clef2015.test.queries-FR-auto.xml": "line 160: The XML is ill-formed",
    "llmjudge-model-RMITIR-llama70B.qrels": "line 2449.*'5'",
}


@pytest.fixture
def each(public_data, quadrel, write):
    """Imports each file into a campaign of its own, and yields the campaign's slug and the file's text."""

    def each(kind, pattern, grades="0,1,2,3,4"):
        paths = sorted(public_data.glob(pattern))
        assert paths
        for number, path in enumerate(paths):
            slug, text = f"c{number}", text_of(path)
            quadrel("create_campaign", slug, "--languages", "en", "--grades", grades)
            if kind in ("runs", "judgments"):
                topics = set(re.findall(r"(?m)^[^\s#,]+", text))
                quadrel("import_topics", slug, write("t", "id\tquery\n" + "".join(f"{key}\tq\n" for key in topics)))
            if path.name in FAULTY:
                with pytest.raises(CommandError, match=FAULTY[path.name]):
                    quadrel(f"import_{kind}", slug, path)
            else:
                quadrel(f"import_{kind}", slug, path)
                yield slug, text

    return each


@pytest.mark.parametrize("pattern", TOPIC_FILES)
def test_topics(each, pattern):
    for slug, text in each("topics", pattern):
        assert Topic.objects.filter(campaign__slug=slug).count() == TOPIC_FILES[pattern](text)


@pytest.mark.parametrize("pattern", RECORD_FILES)
def test_records(each, pattern):
    for slug, text in each("records", pattern):
        assert Record.objects.filter(campaign__slug=slug).count() == RECORD_FILES[pattern](text)


@pytest.mark.parametrize("pattern", ["ehealth2015/runs*/*", "trec_eval/results.*"])
def test_runs(each, pattern):
    for slug, text in each("runs", pattern):
        stored = ResultList.objects.filter(run__campaign__slug=slug).values_list("records", flat=True)
        assert sum(len(records.split()) for records in stored) == lines(text)


@pytest.mark.parametrize("pattern", ["*/*qrels*", "cystic-fibrosis/judgments.csv"])
def test_judgments(each, pattern):
    for slug, text in each("judgments", pattern):
        assert Judgment.objects.filter(pair__campaign__slug=slug).count() == matches(r"[\s,]\d\s*$")(text)


@pytest.mark.parametrize(
    ("topics", "judgments", "grades", "published"),
    [
        (
            "cystic-fibrosis/topics.tsv",
            "cystic-fibrosis/judgments.csv",
            "0,1,2",
            [0.2040, 0.2040, 0.4269, 0.4003, 0.5659, 0.7202, 0.4955],
        ),
        (
            "assessors/dl19-topics.tsv",
            "assessors/dl19-assessor*",
            "0,1,2,3",
            [0.2279, 0.2284, 0.4534, 0.3624, 0.5031, 0.6292, 0.4759],
        ),
    ],
)
def test_agreement(public_data, quadrel, topics, judgments, grades, published):
    quadrel("create_campaign", "c", "--languages", "en", "--grades", grades)
    quadrel("import_topics", "c", public_data / topics)
    quadrel("import_judgments", "c", *public_data.glob(judgments))
    found = {}
    for row in csv.DictReader(io.StringIO(quadrel("agreement", "c", "--format", "csv").out)):
        found.setdefault((row["scale"], row["statistic"]), float(row["value"]))
    names = ["fleiss_kappa", "alpha_nominal", "alpha_ordinal", "cohen_kappa", "kappa_linear", "kappa_quadratic"]
    assert [*(found["graded", name] for name in names), found["binary", "cohen_kappa"]] == pytest.approx(
        published, abs=5e-5
    )
