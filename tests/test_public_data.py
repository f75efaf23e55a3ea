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
        (
            "assessors/llmjudge-topics.tsv",
            "assessors/*human* assessors/*umbrela1*",
            "0,1,2,3",
            [0.2840, 0.2840, 0.4918, 0.2863, 0.3963, 0.5044, 0.4161],
        ),
    ],
)
def test_agreement(public_data, quadrel, topics, judgments, grades, published):
    quadrel("create_campaign", "c", "--languages", "en", "--grades", grades)
    quadrel("import_topics", "c", public_data / topics)
    quadrel("import_judgments", "c", *(path for pattern in judgments.split() for path in public_data.glob(pattern)))
    found = {}
    for row in csv.DictReader(io.StringIO(quadrel("agreement", "c", "--format", "csv").out)):
        found.setdefault((row["scale"], row["statistic"]), float(row["value"]))
    names = ["fleiss_kappa", "alpha_nominal", "alpha_ordinal", "cohen_kappa", "kappa_linear", "kappa_quadratic"]
    assert [*(found["graded", name] for name in names), found["binary", "cohen_kappa"]] == pytest.approx(
        published, abs=5e-5
    )


def trec_eval_output(path):
    return {(name, topic): value for name, topic, value in map(str.split, path.read_text().splitlines())}


def scores(quadrel, *measures):
    table = quadrel("evaluate", "c", "--per-topic", "--format", "csv", "--measures", *measures).out
    return {
        (row["run"], row["measure"], row["topic"]): float(row["value"]) for row in csv.DictReader(io.StringIO(table))
    }


def test_all_ehealth_runs_match_the_organisers_scores_on_every_topic(public_data, quadrel):
    folder, pattern = public_data / "ehealth2015", ["--topic-pattern", r"(\d+)$"]
    quadrel("create_campaign", "c", "--languages", "en")
    quadrel("import_topics", "c", folder / "topics/clef2015.test.queries-EN.txt", *pattern)
    quadrel("import_runs", "c", *folder.glob("runs/*"), *pattern)
    quadrel("import_judgments", "c", folder / "qrels.eng.clef2015.qtest.graded.txt", *pattern)
    found, names = scores(quadrel, "P@10", "AP", "nDCG@10"), {"P_10": "P@10", "map": "AP", "ndcg_cut_10": "nDCG@10"}
    expected = {
        (re.sub(r"\.(bin|graded)\..*", "", path.name), names[name], topic.removeprefix("qtest.")): float(value)
        for path in folder.glob("expected/*")
        for (name, topic), value in trec_eval_output(path).items()
        if name in names
    }
    assert len(expected) == 11 * 3 * 67
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=5.01e-5)


@pytest.mark.parametrize(
    ("output", "qrels", "run", "rel"),
    [
        ("aq", "qrels.test", "results.test", 1),
        ("aqc", "qrels.test", "results.trunc", 1),
        ("aql", "qrels.rel_level", "results.test", 2),
    ],
)
def test_trec_evals_own_expected_output(public_data, quadrel, write, output, qrels, run, rel):
    folder = public_data / "trec_eval"
    quadrel("create_campaign", "c", "--languages", "en", "--grades", "0,1,2,3,4")
    quadrel("import_topics", "c", write("t", "id,query\n301,a\n302,b\n303,c"))
    quadrel("import_runs", "c", folder / run, "--name", "r")
    quadrel("import_judgments", "c", folder / qrels)
    names = {
        "map": "AP",
        "Rprec": "Rprec",
        "bpref": "Bpref",
        "recip_rank": "RR",
        "success_5": "Success@5",
        "set_P": "SetP",
    }
    names |= {"set_F": "SetF", "set_recall": "SetR", "iprec_at_recall_0.50": "IPrec@0.5"}
    names |= {
        f"{trec}_{k}": f"{own}@{k}"
        for trec, own in [("P", "P"), ("recall", "R"), ("map_cut", "AP")]
        for k in (5, 100, 1000)
    }
    names = {trec: re.sub(r"^\w+", r"\g<0>(rel=2)", own) if rel == 2 else own for trec, own in names.items()}
    names |= {"ndcg": "nDCG", "ndcg_cut_10": "nDCG@10", "ndcg_cut_200": "nDCG@200"}
    if rel == 2:
        del names["iprec_at_recall_0.50"]
    found = scores(quadrel, *names.values())
    expected = {
        ("r", names[name], topic): float(value)
        for (name, topic), value in trec_eval_output(folder / f"out.test.{output}").items()
        if name in names
    }
    assert len(expected) >= 3 * len(names)
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=5.01e-5)
