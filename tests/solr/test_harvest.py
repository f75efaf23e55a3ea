"""From a real Solr to a pool."""

import csv
import io
import json
from pathlib import Path

import pytest
import requests
from django.core.management import CommandError

from assessment import worker
from assessment.models import Campaign, Harvested, Import, Pair, Record, ResultList, Run, System
from pooling.engines import solr as solr_engine
from tests.cast import Desk, signed_in
from tests.solr.server import StandIn, fill

PUBPSYCH = Path(__file__).parents[2] / "docs" / "pubpsych-mapping.json"
TOPICS = "id,query_de,query_fr\nT1,Ängste,peurs\nT2,Schlaf,rien\n"
DOCUMENTS = [
    *({"id": f"d{i}", "language": "de", "title_de": "Angst " + "Wort " * i} for i in range(23)),
    {
        "id": "f,1\\${x}",
        "language": "French",
        "title_fr": ["La peur", "Une étude"],
        "keywords": ["a", "b"],
        "authors": "Roy, A.",
    },
    {"id": "s", "language": "de", "title_de": "Schlaf"},
]


@pytest.fixture
def core(solr):
    return fill(f"{solr}/stemmed", DOCUMENTS)


@pytest.fixture
def harvest(quadrel, write, core):
    quadrel("create_campaign", "c", "--languages", "de,fr", "--depth", "20")
    quadrel("import_topics", "c", write("t", TOPICS))

    def harvest(*options, url=core, system="base"):
        return quadrel("harvest", "c", "--system", system, "--url", url, "--param", "qf=title_{lang}", *options).err

    return harvest


def lists():
    rows = ResultList.objects.values_list("run__name", "topic__key", "hits", "records")
    return {(run, topic): (hits, records.split()) for run, topic, hits, records in rows}


def assert_stored_lists_are_solrs(quadrel, expected):
    searches = list(csv.DictReader(io.StringIO(quadrel("export", "searches", "c").out)))
    stored = lists()
    assert len(searches) == expected
    for search in searches:
        direct = requests.get(search["request"], timeout=10).json()["response"]
        assert stored[search["run"], search["topic"]] == (direct["numFound"], [doc["id"] for doc in direct["docs"]])


def test_all_hits_are_stored_and_counted_and_the_depth_is_pooled_with_its_records(harvest, quadrel):
    assert "base.fr: 2 queries, 1 without a hit" in harvest()
    assert lists()["base.de", "T1"] == (23, [f"d{i}" for i in range(23)]) and lists()["base.fr", "T2"] == (0, [])
    assert_stored_lists_are_solrs(quadrel, 4)
    quadrel("build_pool", "c")
    assert Pair.objects.filter(topic__key="T1", language="de").count() == 20 and Record.objects.count() == 22
    assert "3 records: 3 new" in quadrel("build_pool", "c", "--depth", "30").err


def test_a_multi_valued_title_is_shown_as_text(harvest, quadrel):
    harvest()
    quadrel("build_pool", "c")
    page = Desk(Campaign.objects.get(), "fleur", "fr").open().page
    assert "La <mark>peur</mark> / Une étude</h2>" in page and "<li>a</li> <li>b</li>" in page and "Roy, A." in page


def test_a_parameter_can_differ_by_language_and_is_remembered(harvest, quadrel):
    harvest("--param", "German:qf=title_fr")
    assert lists()["base.de", "T1"][0] == 0 and lists()["base.fr", "T1"][0] == 1
    assert quadrel("harvest", "c", "--system", "base").err.count("Unchanged") == 2


def test_all_ids_are_kept_beside_the_list_and_never_pooled(harvest, quadrel, monkeypatch):
    monkeypatch.setattr(solr_engine, "PAGE", 10)
    harvest("--rows", "5", "--all-ids")
    stored = ResultList.objects.get(run__name="base.de", topic__key="T1")
    assert (len(stored.records.split()), set(stored.all_ids.split())) == (5, {f"d{i}" for i in range(23)})
    assert "Harvest again with --rows 20" in quadrel("build_pool", "c").err
    assert Pair.objects.count() == 7
    for rows in ("20", "3"):
        assert harvest("--rows", rows).count("Unchanged") == 2
    stored = ResultList.objects.get(run__name="base.de", topic__key="T1")
    assert (len(stored.records.split()), len(stored.all_ids.split())) == (20, 23)


def test_a_changed_index_is_shown_and_replaces_a_pooled_run_only_on_request(harvest, quadrel, core):
    harvest()
    fill(core, DOCUMENTS[1:])
    assert "It is replaced" in harvest()
    quadrel("build_pool", "c")
    before = lists()
    fill(core, DOCUMENTS[2:])
    with pytest.raises(CommandError, match=r"(?s)The index has changed.*topic T1 from 22 to 21.*--replace"):
        harvest()
    with pytest.raises(CommandError, match="settings"):
        harvest("--param", "fq=id:s")
    assert lists() == before and len(System.objects.get().parameters) == 1 and not Import.objects.exists()
    harvest("--replace")
    assert lists()["base.de", "T1"][0] == 21


def test_records_come_from_the_original_and_machine_translations_from_another(harvest, quadrel, solr):
    original = {"ID": "p1", "LA": "German", "TI_D": "Ängste", "ABHR_D": "Eins.", "ABNHR_D": "Zwei.", "TI_E": "Fears"}
    original |= {
        "CTDH": ["Angst", "Schule"],
        "ITDL": "Prüfung",
        "AU": ["Muster, E."],
        "PY": "2019",
        "JT": "Z",
        "DB": "PSYNDEX",
    }
    core = fill(f"{solr}/pubpsych", [original])
    options = ["--mapping", PUBPSYCH, "--param", "de:qf=TI_D"]

    def translated(handler, _, body):
        return "/get" in handler.path and handler.answer(body.replace(b'"TI_E"', b'"TI_F": ["Peurs"], "TI_E"'))

    def exported():
        return json.loads(quadrel("export", "records", "c").out)

    with pytest.raises(CommandError, match=r"no field 'id'.*--mapping"):
        harvest("--param", "de:qf=TI_D", url=core)
    with StandIn(core, translated) as other:
        harvest(*options, url=other.url, system="translated")
        assert "fr" in exported()["title"] and "machine_translated" not in exported()
        harvest(*options, "--original", url=core)
        assert "fr" not in exported()["title"]
        harvest(*options, "--translations", url=other.url, system="translated")
    assert exported() == {
        "id": "p1",
        "language": "de",
        "title": {"de": "Ängste", "en": "Fears", "fr": "Peurs"},
        "abstract": {"de": "Eins.\n\nZwei."},
        "keywords": {"de": ["Angst", "Schule", "Prüfung"]},
        "machine_translated": {"title": ["fr"]},
        "authors": ["Muster, E."],
        "year": "2019",
        "source": "Z",
        "DB": ["PSYNDEX"],
    }


def test_records_without_a_mapping_are_refused_and_those_from_a_file_are_kept(harvest, quadrel, core, write):
    fill(core, [{"id": key, "heading": "Schlaf"} for key in ("k1", "k2")])
    quadrel("import_records", "c", write("r", '{"id": "k1", "language": "de", "title": "From the file"}'))
    with pytest.raises(CommandError, match=r"runs are stored.*'heading'.*--mapping"):
        harvest("--param", "qf=heading")
    harvest("--param", "qf=heading", "--mapping", write("m", '{"title_de": "heading"}'))
    assert [record.content.title["de"] for record in Record.objects.order_by("key")] == ["From the file", "Schlaf"]


FAULTS = {
    "503": (lambda h, body: h.answer(b"busy", 503), "HTTP 503", True),
    "time-out": (lambda h, body: h.rfile.read(1) == b"", "No answer within", True),
    "partial": (
        lambda h, body: h.answer(body.replace(b'"status":0', b'"partialResults":true')),
        "partial results",
        True,
    ),
    "cut JSON": (lambda h, body: h.answer(body[:-20]), "cut short", True),
    "cut connection": (lambda h, body: h.answer(body[:-20], **{"Content-Length": len(body)}), "was cut", True),
    "HTML": (lambda h, body: h.answer(b"<html>Sign in</html>"), "not Solr's JSON", False),
    "other JSON": (lambda h, body: h.answer(b'{"status": "OK"}'), "no list of documents", False),
    "a list": (lambda h, body: h.answer(b"[]"), "no list of documents", False),
    "redirect": (lambda h, body: h.answer(b"", 302, Location=h.path), "redirects are not followed", False),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_error_that_changes_nothing_and_a_passing_one_is_tried_again(harvest, core, name):
    fault, message, passing = FAULTS[name]
    with (
        StandIn(core, lambda handler, _, body: fault(handler, body)) as relay,
        pytest.raises(CommandError, match=message),
    ):
        harvest("--timeout", "0.5" if name == "time-out" else "30", url=relay.url)
    assert len(relay.seen) == (3 if passing else 1)
    assert not any(model.objects.exists() for model in (Run, System, Harvested, Import))
    if passing:
        with StandIn(core, lambda handler, number, body: number < 3 and fault(handler, body)) as relay:
            harvest("--timeout", "1", url=relay.url)
        assert lists()["base.de", "T1"][0] == 23


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--handler", "capped", "--param", "qf=title_de"], "sent 5 of the 100"),
        (["--handler", "none"], "HTTP 404"),
        (["--param", "sort=nonsense"], "HTTP 400.*Sort"),
        (["--param", "rows=5"], "--rows"),
        (["--query-set", "other"], "no queries of the set"),
    ],
)
def test_a_mistake_in_the_set_up_is_named(harvest, options, message):
    with pytest.raises(CommandError, match=message):
        harvest(*options)


def test_an_interrupted_harvest_makes_no_run_and_resumes(harvest, quadrel, core):
    with StandIn(core, lambda handler, number, _: number > 2 and handler.answer(b"", 500)) as relay:
        with pytest.raises(CommandError, match="2 of 4 answers are kept"):
            harvest("--workers", "1", url=relay.url)
        assert not Run.objects.exists() and "Unfinished: harvest of base" in quadrel("progress", "c").err
        relay.fault = None
        assert "Resumed: 2 of 4" in harvest(url=relay.url)
        assert sum("ngste" in request.path for request in relay.seen) == 1
        assert_stored_lists_are_solrs(quadrel, 4)
    assert "Unfinished" not in quadrel("progress", "c").err


def test_answers_to_other_settings_are_not_resumed(harvest, core):
    with StandIn(core, lambda handler, number, _: number == 3 and handler.answer(b"", 400)) as relay:
        with pytest.raises(CommandError):
            harvest("--workers", "1", "--param", "fq=id:s", url=relay.url)
        assert "Resumed" not in harvest(url=relay.url)
    assert lists()["base.de", "T1"][0] == 23


def test_the_password_goes_to_its_solr_and_nowhere_else(harvest, quadrel, core, caplog):
    def guard(handler, *_):
        return handler.headers["Authorization"] != "Basic bGVhZDpzM2NyQHQ=" and handler.answer(b"", 401)

    with StandIn(core, guard) as relay, StandIn(core) as elsewhere:
        with pytest.raises(CommandError, match="credentials") as refusal:
            harvest(url=relay.url.replace("//", "//lead:s3cr-wrong@"))
        said = (
            harvest(url=relay.url.replace("//", "//lead:s3cr%40t@")) + quadrel("harvest", "c", "--system", "base").err
        )
        assert "s3cr" not in said + str(refusal.value) + caplog.text + quadrel("export", "searches", "c").out
        harvest(url=elsewhere.url)
    assert not any("Authorization" in request.headers for request in elsewhere.seen)


def test_the_address_of_the_admin_page_works_too(harvest, core):
    harvest(url=core.replace("/stemmed", "/#/stemmed/query"))
    assert System.objects.get().url == core


def test_a_collection_of_two_shards_needs_only_its_address(harvest, quadrel, start_solr):
    with start_solr(cloud=True) as base:
        harvest("--all-ids", "--rows", "20", url=fill(f"{base}/cloud", DOCUMENTS))
        assert_stored_lists_are_solrs(quadrel, 4)
    assert lists()["base.de", "T1"][0] == 23 and Record.objects.count() == 22


def test_the_real_queries_from_two_cores_equal_direct_requests(public_data, quadrel, solr):
    documents = {}
    for path in (public_data / "records").glob("*.jsonl"):
        for item in map(json.loads, path.open()):
            texts = {
                f"{name}_{code}": text
                for name in ("title", "abstract", "keywords")
                for code, text in item[name].items()
            }
            documents[item["id"]] = {"id": item["id"], "language": item["language"], **texts}
    quadrel("create_campaign", "c", "--languages", "en,de,fr,es")
    quadrel("import_topics", "c", public_data / "clubs" / "topics.csv")
    for name, fields in [("stemmed", "title_{lang}^2 abstract_{lang} keywords_{lang}"), ("unstemmed", "title_{lang}")]:
        quadrel(
            "harvest",
            "c",
            "--system",
            name,
            "--url",
            fill(f"{solr}/{name}", documents.values()),
            "--param",
            f"qf={fields}",
        )
    assert_stored_lists_are_solrs(quadrel, 400)
    quadrel("build_pool", "c")
    assert Pair.objects.count() > 1000 and not Pair.objects.filter(language="").exists()


@pytest.mark.django_db(transaction=True)
def test_an_administrator_registers_tries_and_harvests_in_the_browser(harvest, core):
    admin = signed_in("admin", is_superuser=True)
    form = {"action": "save", "name": "base", "url": core, "parameters": "qf=title_{lang}\r\n"}
    assert "--rows" in admin.post("/campaigns/c/manage/systems/solr/", form | {"parameters": "rows=5"}).text
    page = admin.post("/campaigns/c/manage/systems/solr/", form).url
    trial = admin.post(page, {"action": "try", "query": "peurs", "language": "fr"}).url
    worker.work()
    assert "La peur / Une étude" in admin.get(trial).text and not Record.objects.exists()
    admin.post(page, {"action": "harvest", "rows": 100})
    admin.post("/campaigns/c/manage/pool/", {"depth": 20})
    worker.work()
    assert Pair.objects.exclude(language="").count() == 22


def test_exported_records_with_mapped_keywords_go_into_solr_and_a_multilingual_query_finds_both_languages(
    solr, harvest, quadrel, write
):
    quadrel("import_records", "c", write("r", "id,language,title,keywords\nd1,de,Nachts,Schlaf\nf1,fr,Le sommeil,\n"))
    quadrel("map_keywords", "c", "--lexicon", write("terms", "de,fr\nSchlaf,sommeil\n"))
    quadrel("translate", "c", "--lexicon", "terms", "--name", "both", "--source", "de", "--mode", "multilingual")
    core = fill(f"{solr}/stemmed", json.loads(quadrel("export", "solr", "c").out))
    quadrel(
        "harvest",
        "c",
        "--system",
        "s",
        "--url",
        core,
        "--param",
        "qf=title_fr mapped_keywords_fr",
        "--query-set",
        "both",
    )
    assert sorted(ResultList.objects.get(run__name="s.both.de-de", topic__key="T2").records.split()) == ["d1", "f1"]
