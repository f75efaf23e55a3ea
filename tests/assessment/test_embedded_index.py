"""Topics and records alone are enough for a pool."""

import pytest
from django.core.management import CommandError

from assessment.models import Campaign, Pair, ResultList, System
from assessment.workflows.records import store_records
from tests.cast import ids, record

RECORDS = [
    record("de", title={"de": "Prüfungen"}, abstract={"de": "Über Ängste vor der Prüfung."}),
    record("keyword", title={"de": "Anderes"}, keywords={"de": ["Angst"]}),
    record("source", "fr", title={"fr": "La peur", "de": "Die Angst"}),
    record("machine", "fr", title={"fr": "La crainte", "de": "Die Angst"}, machine_translated={"title": ["de"]}),
    record("english", "en", title={"en": "Teenage angst"}),
    record("author", further={"authors": ["Angst, J."]}),
    record("zh", "zh", title={"zh": "考试焦虑研究"}),
]


@pytest.fixture
def search(quadrel, write):
    quadrel("create_campaign", "c", "--languages", "de")

    def search(query, *parameters, records=RECORDS, rows=100):
        quadrel("import_topics", "c", write("t", f"T1\t{query}\n"))
        store_records(Campaign.objects.get(), [("", item) for item in records], "records")
        quadrel("harvest", "c", "--system", "bm25", "--rows", rows, *(f"--param={text}" for text in parameters))
        return ResultList.objects.get().records.split()

    return search


@pytest.mark.parametrize(
    ("query", "parameters", "expected"),
    [
        ("die Angst", [], "de keyword source english author"),
        ("Angst", ["renditions=original"], "de keyword english author"),
        ("Angst", ["renditions=original,source,machine", "qf=title", "languages={lang}"], "source machine"),
        ("Angst Prüfung", ["q.op=AND"], "de"),
        ("焦虑", [], "zh"),
        ("die ?", [], ""),
    ],
)
def test_fields_renditions_and_languages_can_be_chosen(search, query, parameters, expected):
    assert sorted(search(query, *parameters)) == sorted(expected.split())


def test_a_weight_decides_the_order(search):
    assert search("Angst", "qf=keywords^50 abstract") == ["keyword", "de"]
    assert search("Angst", "qf=keywords abstract^50") == ["de", "keyword"]


def test_ties_at_the_cut_fall_by_id_and_all_hits_are_counted(search, quadrel):
    keys = ids(300)
    found = search("Angst", records=[record(key, title={"de": "Angst"}) for key in keys], rows=5)
    assert found == sorted(keys, reverse=True)[:5] and ResultList.objects.get().hits == 300
    quadrel("build_pool", "c")
    assert Pair.objects.filter(language="de").count() == 5


@pytest.mark.parametrize(
    ("parameters", "records", "message"),
    [(["qf=titel"], RECORDS, "qf is a choice"), (["mm=2"], RECORDS, "no parameter 'mm'"), ([], [], "there are none")],
)
def test_a_mistake_is_named(search, parameters, records, message):
    with pytest.raises(CommandError, match=message):
        search("Angst", *parameters, records=records)
    assert not System.objects.exists()
