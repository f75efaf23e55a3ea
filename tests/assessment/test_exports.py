"""What comes out, and that it reads back."""

import csv
import gzip
import io
import json

import ir_measures
import pytest
from django.core.management import CommandError

from assessment.management.sample import load_sample
from assessment.models import Campaign, Task
from tests.cast import Desk, campaign_of, ids, lead_of, record

pytestmark = pytest.mark.django_db


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def judged():
    campaign = campaign_of({"T1": ["k1", "k2", record("f1", "fr")], "007": ["rec#4"]}, judgments_per_pair=2)
    for name, codes, given in [
        ("anna", "de", {"k1": 2, "k2": 1, "rec#4": 0}),
        ("ben", "de,fr", {"k1": 0, "k2": 1, "rec#4": 0, "f1": 2}),
    ]:
        desk = Desk(campaign, name, codes).open()
        while desk.deck:
            desk.give(grade=given[desk.records[0]], note=f"=says {name}", seconds=12.5)
    return campaign


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "007 0 rec#4 0|T1 0 f1 2|T1 0 k1 2|T1 0 k2 1"),
        (["--rule", "min"], "007 0 rec#4 0|T1 0 f1 2|T1 0 k1 0|T1 0 k2 1"),
        (["--binary"], "007 0 rec#4 0|T1 0 f1 1|T1 0 k1 1|T1 0 k2 1"),
        (["--threshold", "2"], "007 0 rec#4 0|T1 0 f1 1|T1 0 k1 1|T1 0 k2 0"),
        (["--assessor", "ben", "--language", "German"], "007 0 rec#4 0|T1 0 k1 0|T1 0 k2 1"),
        (["--language", "fr", "--per-query-language"], "T1_de 0 f1 2|T1_en 0 f1 2|T1_fr 0 f1 2"),
    ],
)
def test_qrels_come_in_each_form(judged, quadrel, options, expected):
    assert quadrel("export", "qrels", "study", *options).out == expected.replace("|", "\n") + "\n"


def test_an_export_counts_unsettled_disagreements_and_open_pairs(judged, quadrel):
    Task.objects.filter(pair__record="f1").release()
    said = quadrel("export", "qrels", "study").err
    assert "disagree on 1 " in said and "Provisional: no grade yet for 1 pooled pair" in said


@pytest.mark.parametrize("change", [{"round": "practice"}, {"rendition": "en"}])
def test_practice_and_machine_translations_stay_out_of_qrels(judged, quadrel, change):
    Task.objects.filter(pair__topic__key="T1").update(**change)
    assert quadrel("export", "qrels", "study").out == "007 0 rec#4 0\n"


def test_two_assessors_give_one_qrels_line_per_pair_that_ir_measures_reads(quadrel, write):
    campaign = campaign_of({"T1": ["k1", "k2"]})
    quadrel("import_judgments", "study", *(write(name, "T1 0 k1 2\nT1 0 k2 1\n") for name in "ab"))
    loaded = list(
        ir_measures.read_trec_qrels(lead_of(campaign).get("/campaigns/study/manage/export/qrels/").getvalue().decode())
    )
    measure = ir_measures.nDCG @ 10
    assert len(loaded) == 2
    assert measure.calc_aggregate(loaded, {"T1": {"k2": 2.0, "k1": 1.0}}) == pytest.approx(0.8597, abs=5e-5)


def test_imported_disagreements_fall_by_lot_whichever_file_came_first(quadrel, write):
    files = [write(name, "".join(f"T1 0 {key} {grade}\n" for key in ids(200))) for name, grade in [("a", 0), ("b", 2)]]
    results = []
    for slug, order in [("one", files), ("two", files[::-1])]:
        campaign_of({"T1": ["k1"]}, slug)
        for path in order:
            quadrel("import_judgments", slug, path)
        results.append(quadrel("export", "qrels", slug).out)
    assert results[0] == results[1] and 75 < results[0].count(" 2\n") < 125


def test_a_note_is_never_a_formula(judged, quadrel):
    assert rows(quadrel("export", "judgments", "study").out)[0]["note"] == "'=says anna"


@pytest.mark.parametrize("what", ["judgments", "history"])
def test_pseudonyms_leave_no_name_and_give_the_same_qrels(judged, quadrel, write, what):
    text = quadrel("export", what, "study", "--pseudonyms").out
    assert "anna" not in text and "ben" not in text
    assert {row["assessor"] for row in rows(text)} == {"assessor-1", "assessor-2"}
    campaign_of({"T1": ["k1"], "007": ["k1"]}, "copy")
    quadrel("import_judgments", "copy", write("j.csv", text))
    assert quadrel("export", "qrels", "copy").out == quadrel("export", "qrels", "study").out


def test_a_history_reads_back_with_its_corrections(quadrel, write):
    anna = Desk(campaign_of({"T1": ids(3)}), "anna").open()
    corrected = anna.give(grade=2)
    anna.give(corrected, grade=0)
    anna.give(corrected, grade=2)
    anna.give(anna.give(grade=1), flag="undecided")
    anna.give(skip="1")
    history = quadrel("export", "history", "study").out
    assert [row["event"] for row in rows(history)] == ["grade"] * 4 + ["flag", "skip"]
    campaign_of({"T1": ids(3)}, "copy")
    quadrel("import_judgments", "copy", write("h.csv", history))
    assert [row["grade"] for row in rows(quadrel("export", "history", "copy").out)] == ["2", "0", "2"]
    assert quadrel("export", "qrels", "copy").out == f"T1 0 {corrected['record']} 2\n"


@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
def test_the_whole_demo_reads_back_unchanged(quadrel, tmp_path, form):
    load_sample()
    Desk(Campaign.objects.get(), "anna").open().give(grade=2, note='-1; "so"\nsecond line', seconds=3)
    quadrel("create_campaign", "copy", "--languages", "en,de,fr,es")
    for what in ("topics", "records", "runs", "judgments"):
        path = tmp_path / f"{what}.{'jsonl' if what == 'records' else form}"
        quadrel("export", what, "demo", "--output", path)
        quadrel(f"import_{what}", "copy", path)
    quadrel("build_pool", "copy")
    for what, *options in [["topics"], ["records"], ["runs", "--format", "csv"], ["pool"], ["judgments"], ["qrels"]]:
        assert quadrel("export", what, "copy", *options).out == quadrel("export", what, "demo", *options).out


def test_runs_go_to_a_folder_or_one_stream_and_read_back(quadrel, tmp_path, write):
    load_sample()
    stream = quadrel("export", "runs", "demo").out
    quadrel("export", "runs", "demo", "--output", tmp_path / "runs")
    for slug, files in [("a", list((tmp_path / "runs").iterdir())), ("b", [write("all.txt", stream)])]:
        campaign_of({str(topic): ["k1"] for topic in range(101, 107)}, slug)
        quadrel("import_runs", slug, *files, "--language", "en")
        assert sorted(quadrel("export", "runs", slug).out.splitlines()) == sorted(stream.splitlines())
    assert len(list((tmp_path / "runs").iterdir())) == 19


def test_a_runs_name_cannot_lead_out_of_the_folder(judged, quadrel, tmp_path, write):
    quadrel("import_runs", "study", write("r", "T1 Q0 k1 1 1 t\n"), "--language", "de", "--name", "../up")
    quadrel("export", "runs", "study", "--output", tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["_._up.run"]


def test_the_beir_layout_reads_back(judged, quadrel, tmp_path):
    quadrel("export", "beir", "study", "--output", tmp_path)
    first = json.loads((tmp_path / "corpus.jsonl").read_text().splitlines()[0])
    assert (first["_id"], first["title"], first["text"]) == ("k1", "Title k1", "Abstract k1.")
    assert (tmp_path / "qrels/test.tsv").read_text().startswith("query-id\tcorpus-id\tscore\n007_de\trec#4\t0\n")
    quadrel("create_campaign", "copy", "--languages", "en,de,fr")
    joined = ["--topic-pattern", r"(.+)_\w+$"]
    quadrel("import_topics", "copy", tmp_path / "queries.jsonl", *joined)
    quadrel("import_records", "copy", tmp_path / "corpus.jsonl")
    quadrel("import_judgments", "copy", tmp_path / "qrels/test.tsv", *joined)
    for what in ("topics", "records", "qrels"):
        assert quadrel("export", what, "copy").out == quadrel("export", what, "study").out


def test_an_option_that_does_not_apply_is_refused(judged, quadrel):
    with pytest.raises(CommandError, match="--pseudonyms does not apply to qrels"):
        quadrel("export", "qrels", "study", "--pseudonyms")


def test_the_overview_and_the_commands_give_the_same_figures(judged, quadrel):
    # anna 2 1 0 and ben 0 1 0: they agree on 2 of 3, and chance gives 1/3 (Cohen) or 14/36 (Scott).
    table = {
        (row["scale"], row["statistic"]): float(row["value"])
        for row in rows(quadrel("agreement", "study", "--format", "csv").out)
    }
    assert table["graded", "cohen_kappa"] == pytest.approx(0.5) and table["graded", "scott_pi"] == pytest.approx(
        10 / 22
    )
    response = lead_of(judged).get("/campaigns/study/manage/")
    assert "0.500" in response.text and "0.455" in response.text and "4 of 4" in response.text
    assert response.context["agreement"][0].confusion == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    by_language = rows(quadrel("progress", "study", "--format", "csv").out)
    assert [list(row.values()) for row in by_language] == [
        ["de", "3", "3", "0", "0.0", "2"],
        ["fr", "1", "1", "1", "0.0", "1"],
    ]
    assert {row["topic"] for row in rows(quadrel("agreement", "study", "--by", "topic", "--format", "csv").out)} == {
        "T1",
        "007",
    }


def test_kappa_on_one_grade_only_is_called_undefined(quadrel):
    campaign = campaign_of({"T1": ids(3)}, judgments_per_pair=2)
    for name in ("anna", "ben"):
        Desk(campaign, name).finish(2)
    result = quadrel("agreement", "study", "--format", "csv")
    values = {row["statistic"]: row["value"] for row in rows(result.out)}
    assert (values["cohen_kappa"], values["percent"]) == ("", "100.0") and "undefined" in result.err
    page = lead_of(campaign).get("/campaigns/study/manage/").text
    assert "undefined: both gave one grade only" in page and "100%" in page


def test_an_empty_campaign_has_every_report(quadrel):
    quadrel("create_campaign", "c", "--languages", "de")
    for what in ("qrels", "records", "runs"):
        assert quadrel("export", what, "c").out == ""
    for command in [
        *(["export", what] for what in ("pool", "judgments", "history", "topics")),
        ["progress"],
        ["agreement"],
    ]:
        assert len(quadrel(*command, "c").out.splitlines()) == 1
    assert "set-up checklist" in lead_of(Campaign.objects.get()).get("/campaigns/c/manage/").text


def test_an_outputs_extension_tells_the_truth(judged, quadrel, tmp_path):
    quadrel("export", "qrels", "study", "--output", tmp_path / "q.gz")
    assert gzip.decompress((tmp_path / "q.gz").read_bytes()).startswith(b"007 0 rec#4 0")
    with pytest.raises(CommandError, match="no table"):
        quadrel("export", "qrels", "study", "--output", tmp_path / "q.xlsx")
