"""From files to a pool, through the commands."""

import json

import pytest
from django.core.management import CommandError

from assessment.models import Campaign, Import, Judgment, Pair, Record, ResultList, Revision, Run, Task, Topic
from assessment.workflows import records
from tests.cast import Desk, assert_counters_are_true, qrels
from tests.pooling.formats.test_tables import workbook


def lines(*objects):
    return "".join(json.dumps(item) + "\n" for item in objects)


@pytest.fixture
def campaign(quadrel, write):
    quadrel("create_campaign", "c", "--languages", "de,fr", "--depth", "2")
    quadrel("import_topics", "c", write("t.csv", "id,query_de,query_fr\nT1,Angst,peur\nT2,Schlaf,sommeil\n"))
    return Campaign.objects.get()


@pytest.fixture
def load(campaign, quadrel, write):
    """Imports one file's text."""

    def load(kind, text, *options, name="file.txt"):
        return quadrel(f"import_{kind}", "c", write(name, text), *options).err

    return load


def run_of(topic, *keys):
    return "".join(f"{topic} Q0 {key} {rank} {-rank} tag\n" for rank, key in enumerate(keys, 1))


def pool_of(quadrel):
    return [line.split(",")[:3] for line in quadrel("export", "pool", "c").out.splitlines()[1:]]


def test_the_pool_is_one_pair_per_topic_and_record_and_says_what_happened(load, quadrel):
    load("records", lines({"id": "k1", "language": "de", "title": "A"}, {"id": "k2", "language": "fr", "title": "B"}))
    load("runs", run_of("T1", "k1", "k2", "k3") + run_of("T2", "k1"), "--language", "de", name="a.run")
    load("runs", run_of("T1", "k2", "k9"), "--language", "fr", name="b.run")
    said = quadrel("build_pool", "c").err
    assert pool_of(quadrel) == [["T1", "k1", "de"], ["T1", "k2", "fr"], ["T1", "k9", ""], ["T2", "k1", "de"]]
    for part in [
        "5 hits",
        "1 duplicate",
        "4 pairs",
        "2 German, 1 French",
        "Missing: 1 record",
        "0.1 hours",
        "Nobody reads French",
    ]:
        assert part in said


def test_records_that_come_after_the_pool_open_its_tasks(campaign, load):
    load("pool", "topic,record\nT1,k1\nT1,k1\n")
    anna = Desk(campaign, "anna")
    assert anna.open().records == []
    said = load(
        "records", lines(*({"id": key, "title": "A"} for key in ("k1", "k2"))), "--language", "de", "--pooled-only"
    )
    assert anna.open().records == ["k1"]
    assert Record.objects.count() == 1 and "not pooled: 1" in said


def test_importing_again_and_one_more_run_keeps_judgments_and_adds_only_new_pairs(campaign, load, quadrel):
    def load_all():
        load("records", lines(*({"id": key, "language": "de", "title": key} for key in ("k1", "k2", "k3"))))
        load("runs", run_of("T1", "k1", "k2"), "--language", "de", name="a.run")
        return quadrel("build_pool", "c").err

    load_all()
    anna = Desk(campaign, "anna")
    anna.finish(2)
    assert "0 of them new" in load_all()
    load("runs", run_of("T1", "k3", "k1"), "--language", "de", name="b.run")
    assert "3 pairs, 1 of them new" in quadrel("build_pool", "c").err
    assert qrels(campaign) == {("T1", "k1"): 2, ("T1", "k2"): 2} and anna.open().records == ["k3"]


def test_a_shallower_pool_withdraws_open_work_and_loses_no_grade(campaign, load, quadrel):
    load("records", lines(*({"id": key, "language": "de", "title": key} for key in ("k1", "k2", "k3"))))
    load("runs", run_of("T1", "k1", "k2", "k3"), "--language", "de")
    quadrel("build_pool", "c", "--depth", "3")
    anna = Desk(campaign, "anna").open()
    on_screen = next(card for card in anna.deck if card["record"] == "k3")
    assert "2 pairs left the pool" in quadrel("build_pool", "c", "--depth", "1").err
    anna.give(on_screen, grade=1)
    assert anna.records == ["k1"] and qrels(campaign) == {("T1", "k3"): 1}
    quadrel("build_pool", "c", "--depth", "3")
    assert sorted(anna.open().records) == ["k1", "k2"]
    assert_counters_are_true(campaign)


def test_one_bad_file_among_good_ones_changes_nothing(campaign, quadrel, write):
    good, bad = write("good.run", run_of("T1", "k1")), write("bad.run", "T1 Q0 k1 1 2.0 tag\nT1 Q0 k2 2 tag\n")
    with pytest.raises(CommandError, match=r"bad\.run, line 2"):
        quadrel("import_runs", "c", good, bad, "--language", "de")
    many = lines(*({"id": f"k{i}", "language": "de", "title": "A"} for i in range(2500)))
    with pytest.raises(CommandError, match="line 2501"):
        quadrel("import_records", "c", write("r.jsonl", many + "{broken\n"))
    assert not any(model.objects.exists() for model in (Run, Record, Import))


def test_an_interrupted_import_shows_and_completes_when_repeated(load, quadrel, monkeypatch):
    text = lines(*({"id": f"k{i}", "language": "de", "title": "A"} for i in range(2500)))
    store = records._store
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def first_chunk_only(campaign, rows, *rest):
            if Record.objects.exists():
                raise KeyboardInterrupt
            return store(campaign, rows, *rest)

        patch.setattr(records, "_store", first_chunk_only)
        load("records", text)
    assert "Unfinished: import_records file.txt" in quadrel("progress", "c").err
    assert "500 new, 2,000 known" in load("records", text)
    assert "Unfinished" not in quadrel("progress", "c").err


def test_ids_that_never_meet_are_refused_with_both_spellings_and_the_remedy(load):
    with pytest.raises(CommandError, match=r"'qtest\.1'.*'T1'.*--topic-pattern"):
        load("runs", run_of("qtest.1", "k1"), "--language", "de")
    load("runs", run_of("qtest.1", "k1"), "--language", "de", "--topic-pattern", r"(\d+)$")
    assert ResultList.objects.get().topic.key == "T1"


def test_unknown_topics_are_named_in_a_run_and_refused_in_judgments(load):
    assert "1 unknown topic: 'T9'" in load("runs", run_of("T1", "k1") + run_of("T9", "k1"), "--language", "de")
    with pytest.raises(CommandError, match=r"line 2.*'T9'"):
        load("judgments", "T1 0 k1 1\nT9 0 k1 1\n")
    assert not Pair.objects.exists()


def test_a_run_needs_a_language_and_is_replaced_only_on_request(load):
    with pytest.raises(CommandError, match="--language"):
        load("runs", run_of("T1", "k1"))
    load("runs", run_of("T1", "k1"), "--language", "de", name="bm25.v2.run.gz")
    with pytest.raises(CommandError, match="--replace"):
        load("runs", run_of("T1", "k2"), "--language", "de", name="bm25.v2.run.gz")
    load("runs", run_of("T1", "k2"), "--language", "de", "--replace", name="bm25.v2.run.gz")
    run = Run.objects.get()
    assert (run.name, run.system, run.lists.get().records) == ("bm25.v2", "bm25.v2", "k2")


def test_a_repeated_record_id_is_one_record_and_a_conflict_is_told(load):
    a, b = ({"id": "k1", "language": "de", "title": title} for title in "AB")
    said = load("records", lines(a, dict(reversed(a.items())), b))
    assert "counted once: 1" in said and "line 1 and" in said and "line 3" in said
    assert "stored text is kept" in load("records", lines(b))
    assert Record.objects.get().content.title == {"de": "A"}
    load("records", lines(b), "--replace")
    assert Record.objects.get().content.title == {"de": "B"}


def test_topic_files_merge_by_id_and_a_change_keeps_the_earlier_wording(load):
    assert "0 new, 0 changed" in load("topics", "T1\tAngst\n", "--language", "de")
    load("topics", "id,description\nT1,Alles\n", "--language", "de")
    assert "Text is replaced in 'T1'" in load("topics", "T1\tFurcht\n", "--language", "de")
    topic = Topic.objects.get(key="T1")
    assert (topic.queries, topic.descriptions, topic.revision) == ({"de": "Furcht", "fr": "peur"}, {"de": "Alles"}, 3)
    assert Revision.objects.get(revision=2).queries["de"] == "Angst"


def test_imported_grades_need_no_records_and_close_pooled_tasks(campaign, load):
    load("records", lines(*({"id": key, "language": "de", "title": key} for key in ("k1", "k2"))))
    load("pool", "T1 k1\nT1 k2\n")
    assert "unjudged (a negative or empty grade): 1" in load("judgments", "T1 0 k1 2\nT1 0 k2 -1\nT2 0 unloaded 0\n")
    assert qrels(campaign) == {("T1", "k1"): 2, ("T2", "unloaded"): 0}
    assert Desk(campaign, "anna").open().records == ["k2"]
    assert_counters_are_true(campaign)


def test_importing_judgments_again_undoes_no_correction(campaign, load):
    load("records", lines({"id": "k1", "language": "de", "title": "A"}))
    load("judgments", "T1 0 k1 2\n", name="anna.qrels")
    anna = Desk(campaign, "anna")
    anna.open(f"?task={Task.objects.get().id}").give(grade=0)
    assert "0 new, 1 known" in load("judgments", "T1 0 k1 2\n", name="anna.qrels")
    assert qrels(campaign) == {("T1", "k1"): 0} and Judgment.objects.count() == 2
    assert_counters_are_true(campaign)


def test_model_labels_stay_out_of_qrels_and_fill_no_slot(campaign, load, quadrel):
    load("records", lines({"id": "k1", "language": "de", "title": "A"}))
    load("pool", "T1 k1\n")
    load("judgments", "T1 0 k1 2\n", "--model", name="llm.qrels")
    assert qrels(campaign) == {}
    Desk(campaign, "anna").open().give(grade=0)
    assert qrels(campaign) == {("T1", "k1"): 0}
    assert quadrel("export", "qrels", "c", "--assessor", "llm").out == "T1 0 k1 2\n"
    assert {line.split(",")[0] for line in quadrel("agreement", "c", "--format", "csv").out.splitlines()} == {
        "kind",
        "model",
    }
    with pytest.raises(CommandError, match="is a model"):
        load("judgments", "T1 0 k2 2\n", name="llm.qrels")


def test_another_scale_is_refused_until_it_is_mapped(campaign, load):
    text = "T1 0 k1 1\nT1 0 k2 2\nT1 0 k3 3\n"
    with pytest.raises(CommandError, match=r"line 3.*'3'.*--map"):
        load("judgments", text)
    load("judgments", text, "--map", "1=2,2=1,3=0")
    assert list(qrels(campaign).values()) == [2, 1, 0]


def test_two_files_of_one_name_that_disagree_are_refused(campaign, quadrel, write):
    with pytest.raises(CommandError, match="--assessor"):
        quadrel("import_judgments", "c", write("a/qrels.txt", "T1 0 k1 2\n"), write("b/qrels.txt", "T1 0 k1 0\n"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["bad slug", "--languages", "de"], "address"),
        (["x", "--languages", "Klingonish7"], "not a known language"),
        (["x", "--languages", "de", "--grades", "0,1,10"], "0 to 9"),
        (["x", "--languages", "de", "--depth", "0"], "depth"),
        (["c", "--languages", "de"], "exists already"),
    ],
)
def test_a_campaign_with_a_mistake_is_not_created(campaign, quadrel, options, cause):
    with pytest.raises(CommandError, match=cause):
        quadrel("create_campaign", *options)
    assert Campaign.objects.count() == 1


COMPA = "".join(
    "\t".join(row.split("|")) + "\n"
    for row in [
        "id|doc_id|doc_group|field_1|field_2|field_3|field_4|query_id|query|query_description|run_id|run_id_short"
        "|run_description|rank|num_found",
        '1|k2|fre|La "peur"|Roy, A.|Résumé.|peur; examen|T3|Furcht|Relevant are studies of the fear of exams.|b-de|bd|Base|2|57',
        "2|k1|ger|Angst||Text.||T3|Furcht|Relevant are studies of the fear of exams.|b-de|bd|Base|1|57",
        "3|k1|ger|Angst||Text.||T3|crainte|Relevant are studies of the fear of exams.|b-fr|bf|Base|1|3",
    ]
)
FIELDS = [f"--column={name}=field_{i}" for i, name in enumerate(["title", "authors", "abstract", "keywords"], 1)]
RUN_LANGUAGES = ["--run-language", "b-de=de", "--run-language", "bf=French"]


@pytest.mark.parametrize("text", [COMPA, COMPA.split("\n", 1)[1]], ids=["header", "none"])
def test_a_compa_file_brings_topics_records_and_runs(load, text):
    load("compa", text, *FIELDS, *RUN_LANGUAGES)
    topic, record = Topic.objects.get(key="T3"), Record.objects.get(key="k2").content
    assert (topic.queries, list(topic.descriptions)) == ({"de": "Furcht", "fr": "crainte"}, ["en"])
    assert (record.title, record.keywords) == ({"fr": 'La "peur"'}, {"fr": ["peur", "examen"]})
    assert record.further == {"authors": ["Roy, A."]} and Record.objects.count() == 2
    lists = ResultList.objects.values_list("run__name", "run__language", "records", "hits")
    assert set(lists) == {("b-de", "de", "k1 k2", 57), ("b-fr", "fr", "k1", 3)}


def test_a_refused_compa_file_says_what_to_give_and_leaves_nothing(load):
    load("runs", run_of("T1", "k1"), "--language", "de", name="b-de.run")
    for options, remedy in [
        ([], "--column title=field_1"),
        (FIELDS, "--run-language"),
        (FIELDS + RUN_LANGUAGES, "--replace"),
    ]:
        with pytest.raises(CommandError, match=remedy):
            load("compa", COMPA, *options)
    assert (Topic.objects.count(), Record.objects.count()) == (2, 0)


def test_a_sheet_names_its_assessor_and_a_replaced_grade_is_told(campaign, load):
    book = workbook(
        **{name: [["topic", "record", "grade"], ["T1", "k1", grade]] for name, grade in [("Anna", 2), ("Ben", 0)]}
    )
    assert all("Warning" not in load("judgments", book, "--sheet", name) for name in ("Anna", "Ben"))
    assert set(Judgment.objects.values_list("assessor__name", "grade")) == {("Anna", 2), ("Ben", 0)}
    assert "1 of the new ones replace a grade" in load("judgments", "T1 0 k1 1\n", "--assessor", "Anna")


def test_compa_descriptions_that_differ_by_run_are_in_their_runs_languages(load):
    load("compa", COMPA.replace("crainte\tRelevant are studies", "crainte\tLes études"), *FIELDS, *RUN_LANGUAGES)
    assert set(Topic.objects.get(key="T3").descriptions) == {"de", "fr"}
