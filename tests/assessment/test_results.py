"""Results, from files to the commands, the pages and the download."""

import csv
import html
import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment import worker
from assessment.management.sample import load_sample
from assessment.models import Campaign, Duplicate
from assessment.reports.results.choices import REPORTS
from assessment.workflows.decisions import adjudicate
from assessment.workflows.runs import store_runs
from pooling.runs import ResultList, Run
from tests.benchmarks.surfaces import PAGES
from tests.cast import Desk, campaign_of, ids, lead_of
from tests.conftest import missing

COMMANDS = ["evaluate", "significance", "robustness", "agreement", "compare", "translations"]
RESULTS = "/campaigns/c/manage/results/"


def rows(result):
    return list(csv.DictReader(io.StringIO(result.out)))


@pytest.fixture
def study(quadrel, write):
    """Runs as `topic record score` parted by commas; grades as `topic record assessor grade`."""

    def study(runs, grades, *options):
        quadrel("create_campaign", "c", "--languages", "en", *options)
        quadrel("import_topics", "c", write("t", "id,query\nT1,one\nT2,two\nT9,nine"))
        for name, hits in runs.items():
            lines = "".join("{} Q0 {} 0 {} x\n".format(*hit.split()) for hit in hits.split(","))
            quadrel("import_runs", "c", write("run", lines), "--name", name)
        lines = "".join(",".join(grade.split()) + "\n" for grade in grades.split(","))
        quadrel("import_judgments", "c", write("j", "topic,record,assessor,grade\n" + lines))
        return Campaign.objects.get()

    return study


def mean(quadrel, measure, *options):
    return float(rows(quadrel("evaluate", "c", "--format", "csv", "--measures", measure, *options))[0]["value"])


@pytest.mark.parametrize(
    ("run", "grades", "measure", "value"),
    [
        ("T1 k1 1, T1 k2 1, T1 k3 1", "T1 k1 a 1", "RR", 0.3333),
        ("T1 k1 1, T1 k2 1, T1 k3 1", "T1 k1 a 1", "RR@10", 0.3333),
        ("T1 k1 1, T1 k2 1, T1 k3 1", "T1 k1 a 1", "Judged@2", 0),
        ("T1 k1 12.00000002, T1 k2 12.00000001", "T1 k1 a 1", "RR", 1),
        ("T1 k1 12.00000002, T1 k2 12.00000001", "T1 k1 a 1", "IPrec@1.0", 1),
        ("T1 k1 1", "T1 k1 a 1, T2 k1 a 1", "AP", 0.5),
        ("T1 k1 1, T9 k1 1", "T1 k1 a 1", "AP", 1),
        ("T1 k2 2, T1 k1 1", "T1 k1 a 2, T1 k2 a 1, T1 k1 b 2, T1 k2 b 1", "nDCG@10", 0.8597),
        ("T1 k1 1", "T1 k1 a 1, T1 k2 a 2", "nDCG@10", 0.3801),
        ("T1 k1 2, T1 k2 1", "T1 k1 a 1, T1 k2 a 2", "AP", 1),
        ("T1 k1 2, T1 k2 1", "T1 k1 a 1, T1 k2 a 2", "AP(rel=2)", 0.5),
        ("T1 k1 1", "T1 k1 a 2, T1 k2 a 0, T1 k3 a 0, T1 k4 a 0", "CappedR@10", 1),
        ("T1 k9 2, T1 k1 1", "T1 k1 a 2, T1 k2 a 1", "Bpref", 0.5),
    ],
)
def test_scores_where_other_tools_went_wrong(study, quadrel, run, grades, measure, value):
    study({"r": run}, grades)
    assert mean(quadrel, measure) == pytest.approx(value, abs=5e-5)


def test_the_csv_has_its_columns_coverage_and_full_precision_and_left_out_topics_are_named(study, quadrel, write):
    study({"r": "T1 k1 3, T1 k2 2, T1 k3 1, T9 k1 1"}, "T1 k3 a 1")
    quadrel("import_runs", "c", write("none.csv", "topic,record,rank\nT2,,\nT1,k3,1"))
    quadrel("build_pool", "c")
    result = quadrel("evaluate", "c", "--format", "csv", "--per-topic", "--measures", "RR")
    assert result.out.splitlines()[:5] == [
        "run,system,query_set,language,measure,topic,value",
        f"r,r,original,en,RR,T1,{1 / 3}",
        "r,r,original,en,RR,T2,0.0",
        f"r,r,original,en,RR,all,{1 / 6}",
        f"r,r,original,en,Judged@10,T1,{1 / 3}",
    ]
    assert re.search(r"(?s)Provisional.*lack of judgments: 1 topic, 'T9'.*'T2'.*trec_eval would omit", result.err)
    assert "Provisional" in quadrel("evaluate", "c", "--format", "latex").out


def test_the_lowest_grade_is_not_relevant_whatever_its_number(study, quadrel):
    study({"r": "T1 k1 2, T1 k2 1"}, "T1 k1 a 1, T1 k2 a 2", "--grades", "1,2,3")
    assert mean(quadrel, "RR") == 0.5


def test_a_repeat_of_a_publication_gains_nothing_on_request(study, quadrel):
    campaign = study({"r": "T1 k1 2, T1 k2 1"}, "T1 k1 a 1")
    Duplicate.objects.create(campaign=campaign, keys=["k1", "k2"], state="confirmed")
    assert (mean(quadrel, "P@2"), mean(quadrel, "P@2", "--by-publication")) == (1, 0.5)


def test_an_assessor_who_turns_the_ranking_round_is_shown_and_a_model_stays_apart(study, quadrel, write):
    study({"r": "T1 k1 1", "s": "T1 k2 1"}, "T1 k1 a 1, T1 k1 b 1, T1 k1 c 0, T1 k2 a 0, T1 k2 b 0, T1 k2 c 1")
    quadrel("import_judgments", "c", write("llm", "T1 0 k1 0\nT1 0 k2 2\nT1 0 k3 2"), "--model")
    table = {row["qrels"]: (row["tau"], row["best"]) for row in rows(quadrel("robustness", "c", "--format", "csv"))}
    assert (table["Assessor: a"], table["Assessor: c"], table["Model: llm"], table["Rule: min"]) == (
        ("1.0", "r"),
        ("-1.0", "s"),
        ("-1.0", "s"),
        ("", "r"),
    )
    assert (mean(quadrel, "RR"), mean(quadrel, "RR", "--assessor", "llm")) == (1, 0)
    assert (
        "llm"
        not in quadrel("agreement", "c", "--table", "pairs").out + quadrel("agreement", "c", "--table", "rest").out
    )
    assert [row["a"] + row["b"] for row in rows(quadrel("agreement", "c", "--table", "models", "--format", "csv"))] == [
        "allm",
        "bllm",
        "cllm",
    ]


def test_the_published_intra_assessor_tables_and_agreement_per_rendition(study, quadrel, write):
    study({}, "T1 k a 1")
    published = {"German": [43, 11, 0, 7, 13, 1, 2, 10, 13], "Spanish": [44, 5, 3, 4, 25, 3, 2, 4, 10]}
    lines = ["topic,record,assessor,grade,task_round,rendition"]
    for name, matrix in published.items():
        for i, cell in enumerate(cell for cell, size in enumerate(matrix) for _ in range(size)):
            lines += [f"T2,k{i},{name},{2 - cell % 3},main,", f"T2,k{i},{name},{2 - cell // 3},main,en"]
    quadrel("import_judgments", "c", write("j", "\n".join(lines)))
    table = rows(quadrel("agreement", "c", "--table", "intra", "--format", "csv"))
    found = [float(row[name]) for row in table for name in ("kappa", "pi", "binary_kappa", "binary_pi")]
    assert found == pytest.approx([0.494, 0.488, 0.594, 0.586, 0.653, 0.653, 0.554, 0.554], abs=5.01e-4)
    inter = {
        (row["rendition"], row["n"])
        for row in rows(quadrel("agreement", "c", "--format", "csv"))
        if row["kind"] == "inter"
    }
    assert inter == {("original", "100"), ("en", "100")}


def test_the_methods_claim_only_what_is_known_and_an_excluded_assessor_decides_nothing(study, quadrel):
    campaign = study(
        {"r": "T1 k1 1", "s": "T1 k2 1"}, "T1 k1 a 1, T1 k1 b 1, T1 k1 c 0, T1 k2 a 0, T1 k2 b 0, T1 k2 c 1"
    )
    lead = lead_of(campaign)
    campaign.assessors.filter(name="a").update(user=lead.user)
    campaign.assessors.filter(name="c").update(excluded=True)
    adjudicate(campaign.pairs.first(), lead.user, 1, 1)
    methods = lead.get(RESULTS + "report/", headers={"HX-Request": "true"}).text
    assert (
        "imported 4 grades" in methods
        and "differed on 0" in methods
        and not re.search("They read|disagreement", methods)
    )
    robust = quadrel("robustness", "c", "--table", "rankings")
    assert "Excluded: c" in robust.out and "depends on" not in robust.err


def test_counts_of_the_qrels_do_not_depend_on_the_run_and_the_librarys_failure_is_a_message(study, quadrel):
    study({"r": "T1 k1 2, T1 k3 1"}, "T1 k1 a 5, T2 k1 a 1, T2 k2 a 1", "--grades", "0,1,5")
    assert (mean(quadrel, "NumRel"), mean(quadrel, "NumQ"), mean(quadrel, "NumRet")) == (1.5, 1, 1)
    with pytest.raises(CommandError, match="cannot compute ERR@10"):
        mean(quadrel, "ERR@10")


def test_records_are_counted_by_language_and_database(study, quadrel, write):
    study({"r": "T1 k1 3, T1 k2 2, T1 k3 1, T2 k1 1"}, "T1 k1 a 1")
    quadrel("import_records", "c", write("r.csv", "id,language,title,DB\nk1,de,Eins,PSYNDEX\nk2,fr,Deux,PASCAL"))
    assert (
        quadrel("compare", "c", "--table", "languages", "--format", "csv").out
        == "run,query_language,German,French,No record\nr,en,2,1,1\n"
    )
    assert (
        quadrel("compare", "c", "--table", "sources", "--format", "csv", "--depth", 2).out
        == "run,query_language,PSYNDEX,PASCAL\nr,en,2,1\n"
    )


@pytest.mark.parametrize("stage", ["empty", "runs", "grades", "one pair"])
def test_every_report_answers_at_every_stage(stage, quadrel, write, tmp_path):
    quadrel("create_campaign", "c", "--languages", "en")
    if stage != "empty":
        quadrel("import_topics", "c", write("t", "id,query\nT1,one"))
    if stage in ("runs", "one pair"):
        quadrel("import_runs", "c", write("r", "T1 Q0 k1 1 1 x"), write("s", "T1 Q0 k1 1 1 x"))
    if stage in ("grades", "one pair"):
        quadrel("import_judgments", "c", write("a", "T1 0 k1 0"), write("b", "T1 0 k1 0"), write("c", "T1 0 k1 0"))
    lead = lead_of(Campaign.objects.get())
    texts = [result.out + result.err for command in COMMANDS for result in [quadrel(command, "c")]]
    quadrel("report", "c", "--output", tmp_path / "r.zip")
    texts += [zipfile.ZipFile(tmp_path / "r.zip").read("c-report/report.html").decode()]
    for page in (lead.get(f"{RESULTS}{name}/") for name in [*REPORTS, "lists", "report"]):
        assert page.status_code == 200
        texts.append(page.text)
    assert not [text for text in texts if re.search(r"\b(nan|NaN|None|NA)\b", text)]
    assert ("no runs to score" in texts[0]) == (stage in ("empty", "grades"))


def test_a_wrong_choice_is_named_by_command_and_page(study, quadrel):
    lead = lead_of(study({"r": "T1 k1 1", "s": "T1 k2 1"}, "T1 k1 a 1"))
    for command, option, value in [
        ("evaluate", "measures", "Foo"),
        ("evaluate", "baseline", "Foo"),
        ("compare", "table", "Foo"),
        ("compare", "source-field", "Foo"),
    ]:
        with pytest.raises(CommandError, match="'Foo'"):
            quadrel(command, "c", f"--{option}", value)
    for address in (
        "effectiveness/?measures=Foo",
        "significance/?a=r&b=Foo",
        "lists/?a=Foo",
        "comparison/?baseline=Foo",
    ):
        page = lead.get(RESULTS + address)
        assert page.status_code == 400 and "Foo" in page.text


def test_the_pages_lead_from_a_difference_to_the_two_lists(study, quadrel):
    lead = lead_of(study({"r": "T1 k1 2, T1 k3 1, T2 k1 1", "s": "T1 k2 2, T1 k3 1, T2 k1 1"}, "T1 k1 a 2, T2 k1 a 0"))
    assert (
        lead.get(RESULTS + "significance/?file=tests.csv").getvalue().decode()
        == quadrel("significance", "c", "--format", "csv").out
    )
    figure = lead.get(RESULTS + "significance/?file=differences.html").text
    assert "style" not in figure
    left, right = lead.get(html.unescape(re.search(r'<a href="(.+?)"', figure)[1])).context["rows"][0]
    assert [(hit.record, hit.grade, hit.only_here) for hit in left.top + right.top] == [
        ("k1", 2, True),
        ("k3", None, False),
        ("k2", None, True),
        ("k3", None, False),
    ]


HOSTILE = ["=1+1", r"[a_b] 100% & \input{x} $^~#", "<script>alert(1)</script>", "*Prüfung -- 日本語 فارسی Ж"]


def test_the_download_holds_everything_keeps_text_as_text_and_its_latex_compiles(transactional_db, quadrel, tmp_path):
    load_sample()
    campaign = Campaign.objects.get()
    for run, name in zip(campaign.runs.all(), HOSTILE, strict=False):
        campaign.runs.filter(id=run.id).update(name=name, system=name)
    lead = lead_of(campaign)
    job = lead.post("/campaigns/demo/manage/results/report/", {"measures": "nDCG_JK@10 AP(rel=2)"}).url
    worker.work()
    zipfile.ZipFile(io.BytesIO(lead.get(job + "?download").getvalue())).extractall(tmp_path)
    folder = tmp_path / "demo-report"
    page = (folder / "report.html").read_text()
    assert "<script" not in page and not re.search(r'(src|href)="[^#]', page) and "Provisional" in page
    assert (folder / "demo.qrels").read_text() == quadrel("export", "qrels", "demo").out
    assert [path.read_bytes()[:4] for path in folder.glob("figures/*")] == [b"%PDF"] * page.count("<svg") != []
    cells = [cell for sheet in openpyxl.load_workbook(folder / "tables.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert "\n'=1+1," in (folder / "csv/effectiveness-scores.csv").read_text()
    methods = (folder / "methods.txt").read_text()
    assert all(
        fact in methods
        for fact in [
            "6 topics",
            "top 10 of 19 runs",
            "166 grades, from 6 sources",
            "nDCG_JK@10 and AP(rel=2) over 3 topics",
            "imported",
        ]
    )
    assert "original language" not in methods  # Nobody knows how imported grades were made.
    if not shutil.which("pdflatex"):
        missing("pdflatex with booktabs")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all-tables.tex"],
        cwd=folder / "latex",
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout[-2000:]


def test_no_page_of_a_lead_needs_more_statements_for_more_topics_records_and_grades(db):
    def statements(slug, topics, records):
        campaign = campaign_of({topic: ids(records) for topic in ids(topics, "T")}, slug, judgments_per_pair=2)
        lists = {topic: ResultList(ids(records)) for topic in ids(topics, "T")}
        store_runs(campaign, [("", Run(name, name, "de", lists=lists)) for name in "rs"], "runs")
        for grade, name in enumerate(("anna", "ben")):
            Desk(campaign, name).finish(grade)
        lead, counts = lead_of(campaign), {}
        for path in [
            "",
            *(f"{page}/" for page in PAGES.split() if "/" not in page),
            *(f"results/{name}/" for name in [*REPORTS, "lists"]),
        ]:
            with CaptureQueriesContext(connection) as queries:
                assert lead.get(f"/campaigns/{slug}/manage/{path}").status_code == 200
            counts[path] = len(queries)
        return counts

    small = statements("small", 2, 2)
    assert statements("large", 5, 6) == small and max(small.values()) <= 40
