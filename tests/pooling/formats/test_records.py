import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.errors import InputError
from pooling.formats.options import Options
from pooling.formats.records import json_line, read_records
from pooling.formats.values import clean_text
from pooling.records import Record
from tests.pooling.formats.samples import ABSTRACT, FLAT, MEDLINE, PUBMED, RECORDS, TITLE


@pytest.fixture
def read(write):
    def read(content, **options):
        content = json.dumps(content) if isinstance(content, dict) else content
        return [record for _, record in read_records(write("records.txt", content), Options(**options))]

    return read


@pytest.mark.parametrize("form", RECORDS)
def test_each_format_gives_the_same_record(read, form):
    (record,) = read(RECORDS[form])
    described = {name: FLAT[name] for name in ("authors", "source", "year")}
    record.further = {name: record.further[name] for name in described}
    assert record == Record("k1", "de", {"de": TITLE}, {"de": ABSTRACT}, {"de": FLAT["keywords"]}, further=described)


@pytest.mark.parametrize("content", [MEDLINE, PUBMED], ids=["text", "XML"])
def test_pubmed_gives_the_vernacular_title_and_abstract_as_the_original(read, content):
    (record,) = read(content)
    assert (record.id, record.language, record.shown_language) == ("1", "de", "de")
    assert record.title == {"en": "Test anxiety at university", "de": TITLE}
    assert record.abstract == {"en": "AIM: We study half.", "de": ABSTRACT}
    assert record.keywords == {"en": ["Anxiety"]}
    assert [record.further[name] for name in ("authors", "year", "doi")] == [["Müller, Anna"], "2019", "10.1/x"]


def test_no_ris_record_is_dropped_for_a_missing_end_or_a_number_before_it(read):
    text = "1.\nTY  - JOUR\nTI  - A\n\nTY  - JOUR\nTI  - B\nER  -\n\n3.\nTY - JOUR\nTI - C\nER -"
    assert [record.title["de"] for record in read(text, language="de")] == ["A", "B", "C"]


def test_beir_and_further_fields_are_kept(read):
    (record,) = read({"_id": 7, "title": "", "text": "Fear.", "metadata": {"n": [1, None]}}, languages=("en",))
    assert record == Record("7", "en", abstract={"en": "Fear."}, further={"metadata": {"n": [1, None]}})


def test_a_missing_language_is_detected_and_marked(read):
    (record,) = read({"id": "1", "title": "La ansiedad ante los exámenes"}, languages=("de", "es"))
    assert (record.language, record.language_detected, list(record.title)) == ("es", True, ["es"])


def test_a_stated_language_that_names_none_is_not_guessed(read):
    (record,) = read({"id": "1", "language": "Other", "title": TITLE}, language="de")
    assert (record.language, record.further["stated_language"]) == ("und", "Other")


def test_a_machine_translation_never_decides_the_language_shown(read):
    (record,) = read(
        {"id": "1", "language": "de", "title": {"de": "A", "en": "B"}, "machine_translated": {"title": ["ger"]}}
    )
    assert (record.machine_translated, record.shown_language) == ({"title": ["de"]}, "en")


def test_a_missing_id_depends_on_the_publication_alone(read):
    items = [{"title": "A", "exported": "May"}, {"exported": "June", "title": "a."}, {"title": "B"}]
    first, again, other = (read(item, language="de")[0].id for item in items)
    assert first == again != other


def test_a_mapping_joins_several_fields_per_language(read):
    item = {"ID": "1", "LA": "German", "TI_D": ["Angst"], "CTDH": ["a", "b"], "CTDL": "c", "PY": 2019}
    (record,) = read(item, columns=(("title_de", "TI_D"), ("keywords_de", "CTDH"), ("keywords_de", "CTDL")))
    assert record == Record("1", "de", {"de": "Angst"}, keywords={"de": ["a", "b", "c"]}, further={"year": 2019})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"id": "1", "title": "A"}\n\n{"id": "2", "title": }\n', "line 3: This is not valid JSON"),
        ('[\n{"id": "1", "title": "A"},\n]', "line 3: This is not valid JSON"),
        ('{"id": "1", "title": "A"}\n[1]\n', "line 2: An object"),
        ('{"id": 1e5, "title": "A"}', "double quotes"),
        ('{"id": "1", "title": {"main": "A"}}', "'main' is not a known language"),
        ('{"id": "1", "heading": "A"}', "'heading'.*--column title="),
        ('{"id": "1", "title": "Prüfung"}'.encode("cp1252"), "line 1: JSON must be UTF-8"),
        ("@article{a, title = {A}}\n\n@article{b, title = {B}\n@article{c, title = {C}}", "line 3: The entry"),
        ("TY  - JOUR\nTI  - A\nER  - \nTI  - B\nER  - \n", "before its TY"),
        ("<DOC><DOCNO>1</DOCNO><TEXT>A</TEXT></DOC>\n<DOC><DOCNO>2", "line 2.*never closed"),
        ("id,title,year\n,,(years)\n1,A,2019\n", "line 2: This has no id, title or abstract"),
        (PUBMED[:-60], "ill-formed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, language="de")


TEXT = st.text(max_size=8).map(clean_text).filter(bool)
CODES = st.sampled_from(["de", "en", "zh", "und"])
TEXTS = st.dictionaries(CODES, TEXT, max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT, lambda inner: st.lists(inner, max_size=2), max_leaves=3
)


@given(
    record=st.builds(
        Record,
        st.sampled_from(["007", "NA", "rec#4", "1e5"]),
        CODES,
        TEXTS.filter(bool),
        TEXTS,
        st.dictionaries(CODES, st.lists(TEXT, min_size=1, max_size=4, unique=True), max_size=2),
        language_detected=st.booleans(),
        further=st.dictionaries(st.sampled_from(["domain", "text", "key", "x y"]), VALUES, max_size=2),
    ),
    marked=st.booleans(),
)
def test_a_written_record_reads_back(read, record, marked):
    record.machine_translated = {"title": list(record.title)[:1]} if marked else {}
    assert read(json_line(record)) == [record]


@pytest.mark.parametrize(
    ("content", "key", "abstract"),
    [
        ("<DOC><DOCNO>LA-1</DOCNO><DOCID>1</DOCID><TEXT>A</TEXT></DOC>", "LA-1", "A"),
        ("TY  - JOUR\nID  - r\nAB  - Aim: A.\nAB  - Result: B.\nER  - \n", "r", "Aim: A.\n\nResult: B."),
        (
            r"@misc{b, abstract = {$500 or $1,200; ~50%, {\textless}5, \texttt{x}, $2 \times 3$, $\alpha$}}",
            "b",
            "$500 or $1,200; ~50%, <5, x, 2 × 3, α",
        ),
        (
            "p1\tWe coded author, title, year, and source.\np2\tStress, workload, pay.",
            "p1",
            "We coded author, title, year, and source.",
        ),
        ("<dbpedia:Fear>\tAn emotion.", "<dbpedia:Fear>", "An emotion."),
        ("id,language,abstract_de,abstract_en\nNA,NA,NA,Text\n", "NA", "Text"),
    ],
)
def test_no_id_or_text_is_mistaken_or_dropped(read, content, key, abstract):
    record = read(content, language="en")[0]
    assert (record.id, record.language, record.abstract) == (key, "en", {"en": abstract})
