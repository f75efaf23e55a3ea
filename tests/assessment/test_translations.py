"""From lexicons and imported translations to runs and their comparison."""

import csv
import io
import json

import pytest
from django.core.management import CommandError

from assessment import worker
from assessment.models import Campaign, Job, Lexicon, Query, Term
from assessment.workflows import lexicons
from tests.cast import Desk, lead_of

TOPICS = "id,query_de,query_en,description_en\n1,Angst,anxiety,Any.\n2,Schlaf,sleep,Any.\n3,Bindung,attachment,Any.\n"
RECORDS = [
    ("e1", "en", "anxiety", "Fear"),
    ("e2", "en", "sleep", "Sleep"),
    ("e3", "en", "attachment", ""),
    ("d1", "de", "Furcht im Alltag", "Angst"),
]


def rows(result):
    return list(csv.DictReader(io.StringIO(result.out)))


@pytest.fixture
def lexicon(quadrel, write):
    quadrel("create_campaign", "c", "--languages", "de,en,fr")
    quadrel("import_topics", "c", write("topics", TOPICS))
    quadrel("import_records", "c", write("records", "id,language,title,keywords\n" + "\n".join(map(",".join, RECORDS))))
    return write("terms.csv", "de,en\nAngst,anxiety\nSchlaf,sleep\nBindung,binding\n")


def harvest(quadrel, *options, system="s"):
    quadrel("harvest", "c", "--system", system, *options)
    return {
        (row["run"], row["topic"], row["record"]) for row in rows(quadrel("export", "runs", "c", "--format", "csv"))
    }


def test_a_bad_translation_stands_beside_what_it_cost(lexicon, quadrel, write):
    assert "3 de>en, 3 en>de" in quadrel("translate", "c", "--lexicon", lexicon, "--name", "lex").err
    harvest(quadrel)
    assert {
        ("s.lex.de-en", "1", "e1"),
        ("s.lex.de-en", "3", ""),
        ("s.lex.en-de", "1", "d1"),
        ("s.de", "2", ""),
    } <= harvest(quadrel, "--query-set", "lex")
    unjudged = rows(quadrel("translations", "c", "--table", "costs", "--source", "de", "--format", "csv"))
    assert [(row["topic"], row["overlap"]) for row in unjudged] == [("3", "0.0"), ("1", "1.0"), ("2", "1.0")]
    quadrel("import_judgments", "c", write("q", "1 0 e1 1\n2 0 e2 1\n3 0 e3 1\n"))
    worst = rows(quadrel("translations", "c", "--table", "costs", "--measures", "RR", "--format", "csv"))[0]
    assert [worst[name] for name in ("topic", "run", "translation", "human", "loss")] == [
        "3",
        "s.lex.de-en",
        "binding",
        "attachment",
        "1.0",
    ]
    quality = rows(quadrel("translations", "c", "--format", "csv"))
    assert [float(row[name]) for row in quality for name in ("percent_of_terms", "BLEU-1")] == pytest.approx(
        [100, 200 / 3, 200 / 3, 200 / 3]
    )
    directions = rows(quadrel("evaluate", "c", "--table", "directions", "--measures", "RR", "--format", "csv"))
    assert [(row["source"], row["language"], float(row["RR"])) for row in directions] == [
        ("de", "en", pytest.approx(2 / 3)),
        ("en", "de", pytest.approx(1 / 3)),  # "attachment" is no key, so it is copied and still finds its record.
    ]


def test_a_lexicon_is_read_once_and_replaced_whole(lexicon, quadrel, write, monkeypatch):
    quadrel("import_lexicon", "c", lexicon)
    assert "known already" in quadrel("translate", "c", "--lexicon", lexicon, "--name", "a").err
    lexicon.write_text("de,en\nBindung,attachment\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lexicons.MemoryLexicon, "all_postings", lambda _: (interrupt() for _ in "x"))
        quadrel("import_lexicon", "c", lexicon)
    quadrel("translate", "c", "--lexicon", "terms", "--name", "b", "--concepts", 1)
    quadrel("translate", "c", "--lexicon", lexicon, "--name", "c")
    assert list(
        Query.objects.filter(topic__key="3", source="de").order_by("query_set").values_list("text", flat=True)
    ) == ["binding", "binding", "attachment"]
    assert (Lexicon.objects.count(), Term.objects.count()) == (1, 2) and "Unfinished" not in quadrel(
        "progress", "c"
    ).err


def test_a_refused_translation_replaces_no_lexicon(lexicon, quadrel, write):
    quadrel("import_lexicon", "c", lexicon)
    with pytest.raises(CommandError, match="No query can go"):
        quadrel("translate", "c", "--lexicon", write("other/terms.csv", "it,pt\nansia,ansiedade"), "--name", "x")
    assert Lexicon.objects.get().size == 6


def interrupt():
    raise KeyboardInterrupt


def test_queries_that_have_runs_change_only_on_request_and_the_originals_never(lexicon, quadrel, write):
    before = quadrel("export", "topics", "c").out
    quadrel("translate", "c", "--lexicon", lexicon, "--name", "lex")
    harvest(quadrel, "--query-set", "lex")
    better = [
        "translate",
        "c",
        "--lexicon",
        write("field.txt", "Bindung|||en:attachment\nattachment|||de:Bindung"),
        lexicon,
        "--name",
    ]
    for name, message in [("lex", "would change, and it has runs"), ("Original", "own queries")]:
        with pytest.raises(CommandError, match=message):
            quadrel(*better, name)
    assert "Harvest it again" in quadrel(*better, "lex", "--replace").err
    with pytest.raises(CommandError, match="another mode"):
        quadrel(*better, "lex", "--mode", "multilingual")
    with pytest.raises(CommandError, match="No French query can go"):
        quadrel(*better, "x", "--source", "fr")
    with pytest.raises(CommandError, match="these are translations"):
        quadrel("import_topics", "c", write("mt", quadrel("export", "topics", "c", "--query-set", "lex").out))
    assert quadrel("export", "topics", "c").out == before


@pytest.mark.parametrize("mode", ["single", "multilingual", "pivot"])
def test_a_query_set_reads_back(lexicon, quadrel, write, mode):
    quadrel("translate", "c", "--lexicon", lexicon, "--name", "made", "--mode", mode)
    quadrel("import_queries", "c", write("again.csv", quadrel("export", "topics", "c", "--query-set", "made").out))
    made, again = (
        set(Query.objects.filter(query_set=name).values_list("topic", "source", "language", "text"))
        for name in ("made", "again")
    )
    assert made == again and len(made) == 6


def test_imported_translations_are_harvested_by_direction_and_a_topic_that_they_lack_is_missing(
    lexicon, quadrel, write
):
    quadrel(
        "import_queries",
        "c",
        write("mt.csv", "qid;Source language;Target language;Translation\n1;German;en;anxiety\n1;fr;en;dread\n"),
    )
    quadrel(
        "import_queries",
        "c",
        write("more.tsv", "2\tsleep\n"),
        "--query-set",
        "mt",
        "--source",
        "de",
        "--language",
        "en",
    )
    assert harvest(quadrel, "--query-set", "mt") == {
        ("s.mt.de-en", "1", "e1"),
        ("s.mt.de-en", "2", "e2"),
        ("s.mt.fr-en", "1", ""),
    }
    quadrel("import_judgments", "c", write("q", "1 0 e1 1\n2 0 e2 1\n3 0 e3 1\n"))
    assert [
        row["value"]
        for row in rows(quadrel("evaluate", "c", "--measures", "RR", "--format", "csv"))
        if row["measure"] == "RR"
    ] == ["1.0", "0.0"]
    with pytest.raises(CommandError, match="lacks 1 topic"):
        quadrel("import_queries", "c", write("odd", "id,query_en\n1,a\n9,b"))


def test_mapped_keywords_are_searched_on_request_exported_and_never_shown(lexicon, quadrel, write):
    assert "Of 3 records with keywords, 2 gained 2" in quadrel("map_keywords", "c", "--lexicon", lexicon).err
    harvest(quadrel)
    found = harvest(quadrel, "--param", "renditions=original,mapped", system="m")
    assert {("m.en", "1", "d1"), ("m.de", "2", "e2")} <= found and ("s.en", "1", "d1") not in found
    assert json.loads(quadrel("export", "solr", "c").out)[3] == {
        "id": "d1",
        "language": "de",
        "title_de": "Furcht im Alltag",
        "keywords_de": ["Angst"],
        "mapped_keywords_en": ["anxiety"],
    }
    exported = quadrel("export", "records", "c").out
    quadrel("create_campaign", "d", "--languages", "de,en")
    quadrel("import_records", "d", write("again", exported))
    assert quadrel("export", "records", "d").out == exported
    quadrel("import_pool", "c", write("pool", "topic,record\n2,d1"))
    page = Desk(Campaign.objects.get(slug="c"), "anna", "de,en").open().page
    assert "Furcht im Alltag" in page and "anxiety" not in page


def test_the_browser_leads_from_an_upload_to_a_translated_run(transactional_db, lexicon):
    lead, manage = lead_of(Campaign.objects.get()), "/campaigns/c/manage/"

    def done(response):
        worker.work()
        assert Job.objects.latest("id").state == "done", Job.objects.latest("id").result
        return lead.get(response.url).text

    with lexicon.open("rb") as file:
        job = lead.post(manage + "upload/lexicon/", {"files": file})
    assert "6 entries" in done(job) and not Lexicon.objects.exists()
    done(lead.post(job.url, {"confirm": ""}))
    stored = Lexicon.objects.get().id
    form = {
        "action": "translate",
        "translate-lexicon_0": stored,
        "translate-name": "<lex>",
        "translate-mode": "multilingual",
    }
    assert "6 queries" in done(lead.post(manage + "translations/", form))
    assert "2 gained" in done(lead.post(manage + "translations/", {"action": "map", "map-lexicon_0": stored}))
    system = lead.post(manage + "systems/embedded/", {"action": "save", "name": "s"}).url
    assert "s.&lt;lex&gt;.de-de: 3 queries, 1 without a hit" in done(
        lead.post(system, {"action": "harvest", "rows": 10, "query_set": "<lex>"})
    )
    page = lead.get(manage + "results/translation/").text
    assert "Angst OR anxiety" in page and "Bindung → binding (terms)" in page and "<lex>" not in page

    other = Campaign.objects.create(slug="other", languages=["de"], levels=[[0, "", ""], [1, "", ""]])
    other.lexicons.create(name="theirs", digest="x", size=0, directions=[])
    assert (
        lead_of(other).post("/campaigns/other/manage/translations/", form).status_code == 200
        and not other.jobs.exists()
    )
